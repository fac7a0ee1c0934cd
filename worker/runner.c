#include "worker/runner.h"

#include "base/files.h"
#include "protocol/wire/message.h"
#include "worker/sandbox/launcher.h"

/* With less, an engine may not start, and what it says then sounds like a fault of the run's. */
#define AMPLE_MEMORY_MB 512

bool runner_check(struct runner *runner, GError **error)
{
    if (!runner->limits.sandbox)
        return true;
    g_autofree char *folder = g_build_filename(cache_scratch_folder(runner->cache), "check", NULL);
    struct workspace workspace = {folder, runner->cache, runner->limits, &runner->cancel};
    struct launch launch = {.argv = (GStrv)(const char *[]){"/bin/true", NULL}};
    struct launch_result result = {0};
    g_autoptr(GError) cause = NULL;
    bool works = launcher_add_text(&workspace, text_of(""), "in/empty", &cause) &&
                 launcher_run(&workspace, &launch, &result, &cause) &&
                 process_succeeded(&result.process);
    launch_result_fini(&result);
    files_remove_tree(folder);
    return works || error_input(error,
                                "the sandbox does not work here (%s); install bubblewrap and allow "
                                "user namespaces, or give --no-sandbox if you trust every JIT",
                                cause ? cause->message : "a trial run failed");
}

static json_t *run_in(struct runner *runner, const char *folder, GError **error)
{
    json_auto_t *job = json_from_text(text_of(runner->job), error);
    if (!job || !files_make_folder(folder, 0700, error))
        return NULL;
    struct workspace workspace = {folder, runner->cache, runner->limits, &runner->cancel};
    json_auto_t *result = runner->run_job(job, &workspace, error);
    if (result && json_dumpb(result, NULL, 0, JSON_COMPACT) > MESSAGE_PAYLOAD_MAX_BYTES) {
        error_input(error, "the result is larger than the limit of %zu KiB",
                    MESSAGE_PAYLOAD_MAX_BYTES >> 10);
        return NULL;
    }
    return json_incref(result);
}

static void run(uv_work_t *work)
{
    struct runner *runner = work->data;
    g_autofree char *folder =
        g_build_filename(cache_scratch_folder(runner->cache), key_random_id().hex, NULL);
    g_autoptr(GError) error = NULL;
    int64_t start_us = g_get_monotonic_time();
    json_t *result = run_in(runner, folder, &error);
    json_int_t elapsed_ms = (g_get_monotonic_time() - start_us) / 1000;
    files_remove_tree(folder);

    if (result) {
        runner->outcome = json_pack("{s:o, s:I}", "result", result, "elapsed_ms", elapsed_ms);
        return;
    }
    unsigned memory_mb = runner->limits.memory_bytes >> 20;
    if (memory_mb > 0 && memory_mb < AMPLE_MEMORY_MB)
        g_prefix_error(&error, "(the worker allows an engine only %u MB) ", memory_mb);
    if (!runner->cancel)
        cache_trim(runner->cache); /* in case the disk is full */
    runner->outcome =
        json_pack("{s:o, s:b, s:I}", "failure", message_string(error->message), "impossible",
                  error_code_of(error) == ERROR_INPUT, "elapsed_ms", elapsed_ms);
}

static void finish(uv_work_t *work, int status G_GNUC_UNUSED)
{
    struct runner *runner = work->data;
    runner->is_busy = false;
    g_clear_pointer(&runner->job, g_free);
    runner->on_finished(g_steal_pointer(&runner->outcome), runner->data);
}

void runner_start(struct runner *runner, uv_loop_t *loop, const char *job)
{
    g_assert(!runner->is_busy);
    runner->is_busy = true;
    runner->cancel = false;
    runner->job = g_strdup(job);
    runner->work.data = runner;
    uv_queue_work(loop, &runner->work, run, finish);
}

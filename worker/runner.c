#include "worker/runner.h"

#include "base/files.h"
#include "base/log.h"
#include "base/loop.h"
#include "protocol/wire/message.h"
#include "worker/sandbox/launcher.h"

bool runner_check(struct runner *runner, GError **error)
{
    if (!runner->limits.sandbox)
        return true;
    g_autofree char *folder = g_build_filename(cache_scratch_folder(runner->cache), "check", NULL);
    g_autoptr(GError) cause = NULL;
    return launcher_try(folder, runner->limits, &cause) ||
           error_input(error,
                       "the sandbox does not work here (%s); install bubblewrap and allow "
                       "user namespaces, or give --no-sandbox if you trust every JIT",
                       cause->message);
}

static json_t *run_in(struct runner *runner, const char *folder, GError **error)
{
    json_auto_t *job = json_from_text(text_of(runner->job), error);
    if (!job || !files_make_folder(folder, 0700, error))
        return NULL;
    struct workspace workspace =
        workspace_of(folder, runner->cache, runner->limits, &runner->cancel);
    json_auto_t *result = runner->run_job(job, &workspace, error);
    /* What an engine says when it is short of memory sounds like a fault of the JIT's. */
    if (!result && error_code_of(*error) == ERROR_INPUT && workspace_lacks_memory(&workspace)) {
        log_line("the engine failed: %s", (*error)->message);
        g_clear_error(error);
        error_input(error,
                    "the engine failed, and the worker allows an engine only %u MB; raise its "
                    "--memory-limit-mb to at least %d",
                    (unsigned)(runner->limits.memory_bytes >> 20), WORKSPACE_AMPLE_MEMORY_MB);
    }
    if (result && json_dumpb(result, NULL, 0, JSON_COMPACT) > MESSAGE_PAYLOAD_MAX_BYTES) {
        error_input(error, "the result is larger than the limit of %zu KiB",
                    MESSAGE_PAYLOAD_MAX_BYTES >> 10);
        return NULL;
    }
    return json_incref(result);
}

static void run(struct runner *runner)
{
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
    if (!runner->cancel)
        cache_trim(runner->cache); /* in case the disk is full */
    runner->outcome =
        json_pack("{s:o, s:b, s:I}", "failure", message_string(error->message), "impossible",
                  error_code_of(error) == ERROR_INPUT, "elapsed_ms", elapsed_ms);
}

static void *run_thread(void *data)
{
    struct runner *runner = data;
    run(runner);
    uv_async_send(runner->ended);
    return NULL;
}

static void finish(uv_async_t *ended)
{
    struct runner *runner = ended->data;
    g_thread_join(runner->thread);
    loop_free_handle(g_steal_pointer(&runner->ended));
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
    runner->ended = g_new(uv_async_t, 1);
    uv_async_init(loop, runner->ended, finish);
    runner->ended->data = runner;
    /* Not libuv's pool, whose four threads would limit the jobs. */
    runner->thread = g_thread_new("job", run_thread, runner);
}

/* How many shards a second a real coordinator accepts, durably, from real worker processes whose
 * jobs take no time. Each shard is three tasks; with --files each task also uploads a new file. */
#include <curl/curl.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "coordinator/http/listener.h"
#include "coordinator/service/service.h"
#include "jit/engines/engines.h"
#include "protocol/results/comparison.h"
#include "worker/worker.h"

#define POLL_US 5000

static int shard_count = 3000, worker_count = 32;
static gboolean uploads_files;

/* Any blob will do as a pack, since the coordinator reads only comparisons. */
static json_t *run_job(const json_t *job, const struct workspace *workspace, GError **error)
{
    static struct digest file;
    if (uploads_files || !digest_is_set(&file)) {
        struct comparison_writer *writer = comparison_writer_new();
        comparison_writer_add_notice(writer, NOTICE_NOTE, json_digest(job).hex);
        g_autoptr(GBytes) bytes = comparison_writer_bytes(writer);
        comparison_writer_free(writer);
        json_auto_t *named = json_object();
        if (!workspace_publish(workspace, bytes, named, "file", error) ||
            !json_to_digest(json_object_get(named, "file"), &file))
            return NULL;
    }
    return json_pack("{s:s, s:s, s:b}", "pack", file.hex, "comparison", file.hex, "reusable", true);
}

static pid_t start_worker(const char *folder, unsigned port, const struct farm_key *key)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    struct worker_config config = {.url = g_strdup_printf("http://127.0.0.1:%u", port),
                                   .key = key,
                                   .name = "bench",
                                   .cache_folder = g_strdup_printf("%s/cache%d", folder, getpid()),
                                   .cache_limit_bytes = (uint64_t)1 << 30,
                                   .run_job = run_job};
    _exit(!worker_run(&config, NULL));
}

static struct plan *make_plan(void)
{
    struct plan *plan = plan_new();
    plan->use_cache = uploads_files; /* or shards with the same packs would share a comparison */
    plan_add_collection(plan)->name = g_strdup("bench");
    FOR_EACH_SIDE (side) {
        struct plan_toolchain *planned = plan_add_toolchain(plan);
        planned->side = side;
        planned->host = g_strdup(target_host()->name);
        planned->toolchain = (struct toolchain){.engine = engines[0],
                                                .target = target_host(),
                                                .program = g_strdup("none"),
                                                .jit = g_strdup_printf("none%d", side)};
    }
    for (int i = 0; i < shard_count; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        struct plan_shard *shard = plan_add_shard(plan);
        *shard = (struct plan_shard){.toolchains = {SIDE_BASE, SIDE_DIFF}, .cost_ms = 1};
        FOR_EACH_SIDE (side)
            shard->inputs[side] =
                (struct shard_input){.name = g_strdup(name), .content = digest_of(text_of(name))};
    }
    return plan;
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool measure(const struct coordinator *coordinator, GError **error)
{
    for (int joined = 0; joined < worker_count; g_usleep(POLL_US)) {
        json_auto_t *farm = dispatcher_snapshot(coordinator->dispatcher);
        joined = (int)json_array_size(json_object_get(farm, "workers"));
    }
    int64_t id, start_us = g_get_monotonic_time();
    double start_cpu_s = cpu_seconds();
    if (!run_manager_submit(coordinator->manager, make_plan(), NULL, &id, error))
        return false;
    struct run_progress progress;
    while (run_manager_progress(coordinator->manager, id, &progress) &&
           progress.state == RUN_RUNNING && run_manager_check(coordinator->manager, NULL))
        g_usleep(POLL_US);
    if (progress.state != RUN_COMPLETE)
        return error_system(error, "the run did not complete");
    printf(
        "%d shards from %d workers: %.0f a second; %.0f for each CPU second of the coordinator\n",
        shard_count, worker_count, shard_count * 1e6 / (double)(g_get_monotonic_time() - start_us),
        shard_count / (cpu_seconds() - start_cpu_s));
    return true;
}

static bool bench(const char *folder, GError **error)
{
    struct service_config config = {.state_folder = folder, .host = "127.0.0.1"};
    config.retention = retention_default;
    g_autofree char *key_file = g_build_filename(folder, "farm.key", NULL);
    struct farm_key key;
    int fd = listener_open(config.host, &config.task_port, error);
    int other = fd < 0 ? -1 : listener_open(config.host, &config.port, error);
    if (other < 0 || close(fd) || close(other) || !key_load_or_create(key_file, &key, error))
        return false;

    /* Before any thread starts. */
    g_autofree pid_t *workers = g_new(pid_t, worker_count);
    for (int i = 0; i < worker_count; i++)
        workers[i] = start_worker(folder, config.port, &key);
    struct service service;
    bool ok =
        service_start(&service, &config, error) && measure(&service.routes.coordinator, error);
    for (int i = 0; i < worker_count; i++)
        if (workers[i] > 0 && kill(workers[i], SIGTERM) == 0)
            waitpid(workers[i], NULL, 0);
    service_stop(&service);
    return ok;
}

int main(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"shards", 0, 0, G_OPTION_ARG_INT, &shard_count, "How many shards (3000)", "N"},
        {"workers", 0, 0, G_OPTION_ARG_INT, &worker_count, "How many workers (32)", "N"},
        {"files", 0, 0, G_OPTION_ARG_NONE, &uploads_files, "Upload a file for each task", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("- works in $TMPDIR");
    g_option_context_add_main_entries(context, entries, NULL);
    signal(SIGPIPE, SIG_IGN);
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return ERROR_SYSTEM;
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = NULL;
    bool ok = g_option_context_parse(context, &argc, &argv, &error) &&
              (folder = g_dir_make_tmp("jitfarm-bench-XXXXXX", &error)) && bench(folder, &error);
    if (folder)
        files_remove_tree(folder);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return ok ? 0 : ERROR_SYSTEM;
}

#include "coordinator/launch/local.h"

#include "coordinator/launch/pool.h"
#include "coordinator/runs/progress.h"

struct local {
    struct worker_group group;
    unsigned size;
    GStrv worker_flags;
    struct pool *pool;
};

/* A task that would outlast the others may use the cores that they leave idle. Otherwise threads
 * only cost time. */
static unsigned choose_threads(const struct run_progress *progress, unsigned workers)
{
    return 2 * progress->work_longest_ms * workers > progress->work_total_ms ? workers : 1;
}

/* These workers run the user's own JITs on the user's machine: no sandbox, no memory limit. */
static bool start(struct worker_group *group, const struct worker_group_setup *setup,
                  GError **error)
{
    struct local *local = (struct local *)group;
    g_autofree char *threads =
        g_strdup_printf("--threads=%u", choose_threads(setup->progress, local->size));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "worker", "--farm", setup->url, "--key-file", setup->key_file,
                            "--cache", "cache", "--no-sandbox", "--memory-limit-mb=0", "--quiet",
                            "--max-tries=3", threads, NULL);
    g_strv_builder_addv(builder, (const char **)local->worker_flags);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    local->pool =
        pool_start(setup->loop, local->size, (const char *const *)arguments, setup->folder);
    return pool_check(local->pool, error);
}

static bool check(struct worker_group *group, GError **error)
{
    return pool_check(((struct local *)group)->pool, error);
}

static void stop(struct worker_group *group)
{
    pool_stop(((struct local *)group)->pool);
}

static void destroy(struct worker_group *group)
{
    struct local *local = (struct local *)group;
    pool_free(local->pool);
    g_strfreev(local->worker_flags);
    g_free(local);
}

struct worker_group *local_workers_new(unsigned size, const char *const *worker_flags)
{
    struct local *local = g_new(struct local, 1);
    *local = (struct local){
        .group = {.start = start, .check = check, .stop = stop, .destroy = destroy},
        .size = size,
        .worker_flags = g_strdupv((GStrv)worker_flags),
    };
    return &local->group;
}

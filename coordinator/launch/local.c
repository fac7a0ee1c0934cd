#include "coordinator/launch/local.h"

#include "coordinator/launch/pool.h"

struct local {
    struct crew crew;
    unsigned size;
    GStrv worker_flags;
    struct pool *pool;
};

/* They run the user's own JITs on the user's own machine: no sandbox, no memory limit. */
static bool start(struct crew *crew, const struct crew_call *call, GError **error)
{
    struct local *local = (struct local *)crew;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "worker", "--farm", call->url, "--key-file", call->key_file,
                            "--cache", "cache", "--no-sandbox", "--memory-limit-mb=0", "--quiet",
                            NULL);
    g_strv_builder_addv(builder, (const char **)local->worker_flags);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    local->pool = pool_start(call->loop, local->size, (const char *const *)arguments, call->folder);
    return pool_check(local->pool, error);
}

static bool check(struct crew *crew, GError **error)
{
    return pool_check(((struct local *)crew)->pool, error);
}

static void stop(struct crew *crew)
{
    pool_stop(((struct local *)crew)->pool);
}

static void destroy(struct crew *crew)
{
    struct local *local = (struct local *)crew;
    pool_free(local->pool);
    g_strfreev(local->worker_flags);
    g_free(local);
}

struct crew *local_crew_new(unsigned size, const char *const *worker_flags)
{
    struct local *local = g_new(struct local, 1);
    *local = (struct local){
        .crew = {.start = start, .check = check, .stop = stop, .destroy = destroy},
        .size = size,
        .worker_flags = g_strdupv((GStrv)worker_flags),
    };
    return &local->crew;
}

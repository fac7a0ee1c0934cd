/* Plans a workload, or two builds of one: a shard for each target. */
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"
#include "jit/engines/coreclr/workload_build.h"

/* A guess, and high, so that a workload starts before shorter shards. */
#define COST_MS 10000

/* `builds` has each side's, which may be one and the same. */
static bool plan_targets(struct collection_host *host,
                         struct workload_build *const builds[SIDE_COUNT], GError **error)
{
    for (unsigned i = 0; i < MAX(host->targets->len, 1); i++) {
        const struct target *target = host->targets->len ? host->targets->pdata[i] : target_host();
        if (!runtime_check_target(target, error) || !host->use_target(host, target, error))
            return false;
        FOR_EACH_SIDE (side)
            if (!workload_build_check_needs(host, builds[side], side, error) ||
                (!builds[side]->input.settings &&
                 !workload_build_store(host, builds[side], side, NULL, error)))
                return false;
        host->add_piece_of_builds(
            host, (const struct shard_input[]){builds[SIDE_BASE]->input, builds[SIDE_DIFF]->input},
            COST_MS);
    }
    return true;
}

bool workload_cut(struct collection_host *host, const char *command, GError **error)
{
    struct workload_build base = {0};
    struct workload_build diff = {0};
    const char *other = host->diff_collection;
    bool done = workload_build_open(&base, command, error) &&
                (!other || workload_build_open(&diff, other, error));
    if (done) {
        g_autofree char *name = workload_describe(base.input.name, base.words + 1);
        host->add_collection(host, name, command, base.folder);
    }
    if (done && other) {
        host->set_diff_path(host, diff.folder);
        collection_notice(host, NOTICE_NOTE, "The base runs %s, and the diff %s.", command, other);
    }
    done = done &&
           plan_targets(host, (struct workload_build *[]){&base, other ? &diff : &base}, error);
    workload_build_fini(&base);
    workload_build_fini(&diff);
    return done;
}

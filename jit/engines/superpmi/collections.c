#include "jit/engines/superpmi/collections.h"

#include "base/files.h"
#include "jit/engines/superpmi/cutter.h"
#include "coordinator/planning/toolchains.h"
#include "jit/engines/superpmi/context_list.h"
#include "jit/engines/superpmi/mch.h"

#define SLICE_NAME "slice.mch" /* the same for all, so that renaming a file keeps it cached */
#define CONTEXT_COST_MS 4

GStrv replays_find(const char *named)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_auto(GStrv) names = files_list(named, NULL);
    if (!names && mch_is_named(named))
        g_strv_builder_add(paths, named);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(named, *name, NULL);
        if (g_str_has_suffix(*name, ".mch"))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

/* A collection is for the target in its name, unless the user chose only others. */
static GPtrArray *choose_targets(const struct planning *planning, const char *path,
                                 const char *name)
{
    const struct target *own = mch_named_target(path);
    GPtrArray *chosen = planning->targets;
    GPtrArray *targets = g_ptr_array_new();
    if (chosen->len == 0 || g_ptr_array_find(chosen, own, NULL)) {
        g_ptr_array_add(targets, (void *)(own ? own : target_host()));
        return targets;
    }
    if (own)
        plan_add_notice(planning->plan, NOTICE_WARNING,
                        "%s was recorded for %s, so expect misses under a JIT for another target.",
                        name, own->name);
    g_ptr_array_extend(targets, chosen, NULL, NULL);
    return targets;
}

static bool get_toolchains(struct planning *planning, const struct target *target,
                           unsigned indexes[SIDE_COUNT], GError **error)
{
    if (!toolchains_get(planning, ENGINE_SUPERPMI, target, indexes, error))
        return false;
    if (target->arch == ARCH_X86 || target->arch == ARCH_ARM)
        plan_add_notice(planning->plan, NOTICE_WARNING,
                        "%s is a 32-bit target. A 64-bit superpmi cannot replay all of such a "
                        "collection: expect misses and asserts that a 32-bit host would not have.",
                        target->name);
    return true;
}

/* Those of the slice's contexts that are in the list, or NULL if there are none. */
static char *select_in(const struct context_list *list, const struct shard_input *input)
{
    GString *selection = g_string_new(NULL);
    for (uint32_t i = 0; i < input->context_count; i++)
        if (context_list_has(list, input->first_context + i))
            g_string_append_printf(selection, "%s%u", selection->len ? "," : "",
                                   input->first_context + i);
    return g_string_free(selection, selection->len == 0);
}

static bool add_shards(struct planning *planning, const struct plan_shard *model,
                       const struct slices *slices, const struct context_list *list, GError **error)
{
    uint32_t first = 1;
    for (unsigned i = 0; i < slices->list->len; i++) {
        const struct stored_slice *slice = slices->list->pdata[i];
        struct shard_input input = {.content = slice->content,
                                    .first_context = first,
                                    .context_count = slice->context_count};
        first += slice->context_count;
        if (list && !(input.selection = select_in(list, &input)))
            continue;
        struct plan_shard *shard = plan_add_shard(planning->plan);
        *shard = *model;
        shard->input = input;
        shard->input.name = g_strdup(SLICE_NAME);
        shard->cost_ms = (uint64_t)input.context_count * CONTEXT_COST_MS;
    }
    const struct plan_collection *collection =
        planning->plan->collections->pdata[model->collection];
    return !list || context_list_highest(list) < first ||
           error_input(error, "%s has no context %u: it has %u", collection->name,
                       context_list_highest(list), first - 1);
}

static void describe_comparing(struct plan *plan, enum comparing comparing)
{
    g_free(plan->joint_job);
    plan->joint_job = g_strdup(comparing == COMPARE_BINARY    ? JOB_BINARY
                               : comparing == COMPARE_NOTHING ? JOB_REPLAY
                                                              : NULL);
    if (comparing == COMPARE_NOTHING)
        plan_add_notice(plan, NOTICE_NOTE,
                        "This is a replay of one JIT, shown as both sides. Nothing was compared.");
    if (comparing == COMPARE_BINARY)
        plan_add_notice(plan, NOTICE_NOTE,
                        "The verdicts are superpmi's own. Only changed contexts were listed, so "
                        "the totals of spills and instructions cover only them.");
}

static bool plan_slices(struct planning *planning, unsigned collection, const char *path,
                        const struct context_list *list, GError **error)
{
    const struct plan_collection *planned = planning->plan->collections->pdata[collection];
    g_autoptr(GPtrArray) targets = choose_targets(planning, path, planned->name);
    struct slices slices = {0};
    bool done = true;
    for (unsigned i = 0; done && i < targets->len; i++) {
        /* The JITs first: a mistake there should not wait for gigabytes to be read. */
        struct plan_shard model = {.collection = collection};
        done = get_toolchains(planning, targets->pdata[i], model.toolchains, error) &&
               (i > 0 || slices_get(&slices, path, planning->state_folder, error)) &&
               add_shards(planning, &model, &slices, list, error);
    }
    if (slices.toc_problem)
        plan_add_notice(planning->plan, NOTICE_WARNING, "%s.", slices.toc_problem);
    slices_fini(&slices);
    return done;
}

bool replays_plan(struct planning *planning, const char *path, GError **error)
{
    const char *contexts = planning->request->contexts;
    struct context_list *list = contexts ? context_list_parse(contexts, error) : NULL;
    if (contexts && !list)
        return false;
    describe_comparing(planning->plan, planning->request->comparing);
    g_autofree char *name = g_path_get_basename(path);
    unsigned collection = planning_add_collection(planning, name, path, path);
    bool done = plan_slices(planning, collection, path, list, error);
    context_list_free(list);
    return done;
}

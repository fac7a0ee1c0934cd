/* Plans SuperPMI collections: a piece for each slice of an .mch and each of its targets. */
#include "jit/engines/superpmi/context_list.h"
#include "jit/engines/superpmi/cutter.h"
#include "jit/engines/superpmi/engine.h"
#include "jit/engines/superpmi/mch.h"

#define SLICE_NAME "slice.mch" /* the same for all, so that renaming a file keeps it cached */
#define CONTEXT_COST_MS 4

/* A collection is replayed for the target in its name. If the user named targets and that one is
 * not among them, it is replayed for each of theirs. */
static GPtrArray *choose_targets(struct collection_host *host, const char *path, const char *name)
{
    const struct target *own = mch_named_target(path);
    GPtrArray *chosen = host->targets;
    GPtrArray *targets = g_ptr_array_new();
    if (chosen->len == 0 || g_ptr_array_find(chosen, own, NULL)) {
        g_ptr_array_add(targets, (void *)(own ? own : target_host()));
        return targets;
    }
    if (own)
        collection_notice(
            host, NOTICE_WARNING,
            "%s was recorded for %s, so expect misses under a JIT for another target.", name,
            own->name);
    g_ptr_array_extend(targets, chosen, NULL, NULL);
    return targets;
}

static bool use_target(struct collection_host *host, const struct target *target, GError **error)
{
    if (!host->use_target(host, target, error))
        return false;
    if (target->arch == ARCH_X86 || target->arch == ARCH_ARM)
        collection_notice(
            host, NOTICE_WARNING,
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

static bool add_pieces(struct collection_host *host, const char *name, const struct slices *slices,
                       const struct context_list *list, GError **error)
{
    uint32_t first = 1;
    for (unsigned i = 0; i < slices->list->len; i++) {
        const struct stored_slice *slice = slices->list->pdata[i];
        struct shard_input input = {.name = g_strdup(SLICE_NAME),
                                    .content = slice->content,
                                    .first_context = first,
                                    .context_count = slice->context_count};
        first += slice->context_count;
        if (!list || (input.selection = select_in(list, &input)))
            host->add_piece(host, &input, (uint64_t)input.context_count * CONTEXT_COST_MS);
        shard_input_fini(&input);
    }
    return !list || context_list_highest(list) < first ||
           error_input(error, "%s has no context %u: it has %u", name, context_list_highest(list),
                       first - 1);
}

static bool plan_slices(struct collection_host *host, const char *name, const char *path,
                        const struct context_list *list, GError **error)
{
    g_autoptr(GPtrArray) targets = choose_targets(host, path, name);
    struct slices slices = {0};
    bool done = true;
    for (unsigned i = 0; done && i < targets->len; i++) {
        /* The JITs first: a mistake there should not wait for gigabytes to be read. */
        done = use_target(host, targets->pdata[i], error) &&
               (i > 0 || slices_get(&slices, path, host, error)) &&
               add_pieces(host, name, &slices, list, error);
    }
    if (slices.toc_problem)
        collection_notice(host, NOTICE_WARNING, "%s.", slices.toc_problem);
    slices_fini(&slices);
    return done;
}

bool superpmi_cut(struct collection_host *host, const char *path, GError **error)
{
    if (host->modes & MODE_MINOPTS)
        return error_input(error,
                           "--mode is for assemblies; a context of an .mch has its own tier");
    struct context_list *list = host->contexts ? context_list_parse(host->contexts, error) : NULL;
    if (host->contexts && !list)
        return false;
    g_autofree char *base_name = g_path_get_basename(path);
    bool done =
        plan_slices(host, host->add_collection(host, base_name, path, path), path, list, error);
    context_list_free(list);
    return done;
}

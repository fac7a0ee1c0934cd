#include "jit/analysis/namesakes.h"

/* A context that is `same` or nearly so has the right partner already. */
static bool is_unsettled(const struct analysis_context *context)
{
    return context->row.status <= STATUS_CHANGED;
}

static char *name_of(const struct analysis_context *context)
{
    return g_strconcat(context->row.method, "\n", context->row.tier, NULL);
}

/* NULL if that side has no whole listing. */
static char *name_and_size(const struct analysis_context *context, enum side side)
{
    const struct figure *bytes = metrics_find(&context->row.sides[side].metrics, METRIC_BYTES);
    if (!bytes)
        return NULL;
    g_autofree char *name = name_of(context);
    return g_strdup_printf("%s\n%" G_GUINT64_FORMAT, name, (uint64_t)(bytes->value / FIXED_ONE));
}

/* A name is doubtful if one context's base is as large as another's diff, so that the two may be
 * the same code. */
static GHashTable *find_doubtful_names(const GPtrArray *contexts)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* From a name and size to the only context whose base has them, or to NULL for several. */
    g_autoptr(GHashTable) bases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < contexts->len; i++) {
            struct analysis_context *context = contexts->pdata[i];
            g_autofree char *key = is_unsettled(context) ? name_and_size(context, side) : NULL;
            void *other = NULL;
            bool seen = key && g_hash_table_lookup_extended(bases, key, NULL, &other);
            if (side == SIDE_BASE && key)
                g_hash_table_insert(bases, g_steal_pointer(&key), seen ? NULL : context);
            else if (seen && other != context)
                g_hash_table_add(names, name_of(context));
        }
    }
    return names;
}

bool namesakes_remove_doubtful(GPtrArray *contexts, GHashTable *ordinals[SIDE_COUNT])
{
    g_autoptr(GHashTable) names = find_doubtful_names(contexts);
    if (g_hash_table_size(names) == 0)
        return false;
    FOR_EACH_SIDE (side)
        ordinals[side] = g_hash_table_new(NULL, NULL);
    for (unsigned i = contexts->len; i-- > 0;) {
        const struct analysis_context *context = contexts->pdata[i];
        g_autofree char *name = is_unsettled(context) ? name_of(context) : NULL;
        if (!name || !g_hash_table_contains(names, name))
            continue;
        FOR_EACH_SIDE (side)
            g_hash_table_add(ordinals[side], GUINT_TO_POINTER(context->places[side].ordinal));
        g_ptr_array_remove_index_fast(contexts, i);
    }
    return true;
}

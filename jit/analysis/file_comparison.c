#include "jit/analysis/file_comparison.h"

#include "base/files.h"
#include "base/scan.h"
#include "jit/analysis/pairing.h"

struct comparison {
    struct analysis_file *file;
    const struct analysis *analysis;
    const struct analysis_spec *spec;
    struct comparer *comparer;
    /* Of the last context, which the next nearly always shares. */
    const char *os;
    enum arch arch;
    const char *target;
};

static const char *name_target(struct comparison *comparison, const struct listing *listing)
{
    static const char *const arch_names[] = {
        [ARCH_UNKNOWN] = "unknown", [ARCH_X64] = "x64", [ARCH_ARM64] = "arm64",
        [ARCH_X86] = "x86",         [ARCH_ARM] = "arm",
    };
    bool says_nothing = listing->arch == ARCH_UNKNOWN && listing->state != LISTING_WHOLE;
    if (comparison->target &&
        (says_nothing || (listing->os == comparison->os && listing->arch == comparison->arch)))
        return comparison->target;
    g_autofree char *name = g_strconcat(listing->os ? listing->os : "", listing->os ? "-" : "",
                                        arch_names[listing->arch], NULL);
    comparison->os = listing->os;
    comparison->arch = listing->arch;
    return comparison->target = g_intern_string(name);
}

static void drop_memory_figures(struct metrics *metrics)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < metrics->count; i++)
        if (!g_str_has_prefix(metrics->figures[i].metric, "memory"))
            metrics->figures[kept++] = metrics->figures[i];
    metrics->count = kept;
}

static size_t string_size(const char *string)
{
    return string ? strlen(string) + 1 : 0;
}

/* Copies to *room, and moves it on. */
static void *place(char **room, const void *data, size_t size)
{
    if (size == 0)
        return NULL;
    *room += size;
    return memcpy(*room - size, data, size);
}

/* A million of these are kept, so each is one block, and equal sides share their figures. */
static struct analysis_context *pack(const struct row *row, bool identical)
{
    size_t sizes[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        sizes[side] = row->sides[side].metrics.count * sizeof(struct figure);
    if (identical)
        sizes[SIDE_DIFF] = 0;
    size_t head =
        (sizeof(struct analysis_context) + sizeof(fixed) - 1) / sizeof(fixed) * sizeof(fixed);
    struct analysis_context *context =
        g_malloc0(head + sizes[SIDE_BASE] + sizes[SIDE_DIFF] + string_size(row->method) +
                  string_size(row->tier) + string_size(row->pattern));
    char *room = (char *)context + head;
    struct row *copy = &context->row;
    *copy = *row;
    FOR_EACH_SIDE (side) {
        copy->sides[side].metrics.figures =
            place(&room, row->sides[side].metrics.figures, sizes[side]);
        copy->sides[side].note = (char *)g_intern_string(row->sides[side].note);
    }
    if (identical)
        copy->sides[SIDE_DIFF].metrics = copy->sides[SIDE_BASE].metrics;
    copy->method = place(&room, row->method, string_size(row->method));
    copy->tier = place(&room, row->tier, string_size(row->tier));
    copy->pattern = place(&room, row->pattern, string_size(row->pattern));
    return context;
}

static bool same_but_for_blanks(struct text one, struct text other)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < one.length && g_ascii_isspace(one.data[i]))
            i++;
        while (j < other.length && g_ascii_isspace(other.data[j]))
            j++;
        if (i == one.length || j == other.length || one.data[i] != other.data[j])
            return i == one.length && j == other.length;
    }
}

static bool add_context(const struct stream_listing pair[SIDE_COUNT], void *data, GError **error)
{
    struct comparison *comparison = data;
    struct text texts[SIDE_COUNT] = {pair[SIDE_BASE].text, pair[SIDE_DIFF].text};
    struct row row = {0};
    FOR_EACH_SIDE (side)
        row.sides[side].outcome = pair[side].place.ordinal ? OUTCOME_COMPILED : OUTCOME_ABSENT;
    comparer_fill_row(comparison->comparer, &row, texts);
    if (!row.method)
        row.method = g_strdup("");
    if (!comparison->spec->keep_memory_figures)
        FOR_EACH_SIDE (side)
            drop_memory_figures(&row.sides[side].metrics);

    const struct listing *base = comparer_last_listing(comparison->comparer, SIDE_BASE);
    const struct listing *diff = comparer_last_listing(comparison->comparer, SIDE_DIFF);
    struct analysis_context *context = pack(&row, base == diff);
    row_fini(&row);
    g_ptr_array_add(comparison->file->contexts, context);
    context->text_differs =
        context->row.status != STATUS_SAME ||
        (base != diff && !same_but_for_blanks(texts[SIDE_BASE], texts[SIDE_DIFF]));
    context->target = name_target(comparison, base->method ? base : diff);
    context->targets_differ = base->arch && diff->arch && base->arch != diff->arch;
    FOR_EACH_SIDE (side) {
        context->places[side] = pair[side].place;
        if (comparison->spec->keep_listings && context->text_differs &&
            !spool_write(comparison->analysis->spool, texts[side], &context->listings[side], error))
            return false;
    }
    return true;
}

static void mark_damage(struct analysis_file *file, const struct stream *stream, enum side side)
{
    for (unsigned i = 0; i < file->contexts->len; i++) {
        struct analysis_context *context = file->contexts->pdata[i];
        struct row_side *result = &context->row.sides[side];
        if (stream_was_interleaved(stream, context->places[side].ordinal)) {
            *result = (struct row_side){
                .outcome = OUTCOME_DAMAGED,
                .note = (char *)listing_describe_damage(LISTING_TORN),
            };
            row_set_status(&context->row, STATUS_DAMAGED);
        }
        file->damaged[side] |= result->outcome == OUTCOME_DAMAGED;
    }
}

static uint64_t position(const struct analysis_context *context)
{
    uint32_t in_base = context->places[SIDE_BASE].ordinal;
    return in_base ? in_base : (uint64_t)UINT32_MAX + context->places[SIDE_DIFF].ordinal;
}

static int compare_positions(const void *one_entry, const void *other_entry)
{
    uint64_t one = position(*(struct analysis_context *const *)one_entry);
    uint64_t other = position(*(struct analysis_context *const *)other_entry);
    return one < other ? -1 : one > other;
}

static bool compare_once(struct analysis_file *file, const struct analysis *analysis,
                         const struct analysis_spec *spec, struct comparer *comparer,
                         bool matches_code, GError **error)
{
    struct comparison comparison = {
        .file = file, .analysis = analysis, .spec = spec, .comparer = comparer};
    bool excerpts = spec->take_excerpts && !analysis->by_file_name;
    struct pairing_spec pairing = {
        .streams = {stream_new(file->paths[SIDE_BASE], excerpts),
                    stream_new(file->paths[SIDE_DIFF], excerpts)},
        .spool = analysis->spool,
        .lone_pair_ignores_tier = analysis->by_file_name,
        .lone_pair_ignores_name = excerpts,
        .matches_code = matches_code,
        .on_pair = add_context,
        .data = &comparison,
    };
    bool paired = pairing_run(&pairing, error);
    FOR_EACH_SIDE (side) {
        mark_damage(file, pairing.streams[side], side);
        stream_free(pairing.streams[side], &file->findings[side]);
        file->damaged[side] |= file->findings[side].path_without_start != NULL;
    }
    g_ptr_array_sort(file->contexts, compare_positions);
    return paired;
}

/* NULL unless that side's listing could have a better partner than the one that it got. */
static char *namesake_key(const struct analysis_context *context, enum side side)
{
    const struct row *row = &context->row;
    const struct figure *bytes = metrics_find(&row->sides[side].metrics, METRIC_BYTES);
    if (!bytes || row->status > STATUS_CHANGED)
        return NULL;
    return g_strdup_printf("%s\n%s\n%" G_GUINT64_FORMAT, row->method, row->tier ? row->tier : "",
                           (uint64_t)(bytes->value / FIXED_ONE));
}

/* Whether a listing that is changed or unpaired has the name and size of another such listing on
 * the other side, so that the two may be the same code. */
static bool may_be_mispaired(const struct analysis_file *file)
{
    /* From a key to its only context in the base, or to NULL if it has several. */
    g_autoptr(GHashTable) in_base = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < file->contexts->len; i++) {
            void *context = file->contexts->pdata[i];
            g_autofree char *key = namesake_key(context, side);
            void *other = NULL;
            bool seen = key && g_hash_table_lookup_extended(in_base, key, NULL, &other);
            if (side == SIDE_BASE && key)
                g_hash_table_insert(in_base, g_steal_pointer(&key), seen ? NULL : context);
            else if (seen && other != context)
                return true;
        }
    }
    return false;
}

static bool can_read_twice(const struct analysis_file *file)
{
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < file->paths[side]->len; i++) {
            const char *path = file->paths[side]->pdata[i];
            if (g_str_equal(path, "-") || !files_is_plain(path))
                return false;
        }
    }
    return true;
}

/* Pairing by order is quick and nearly always right, so it is tried first where that is possible.
 */
bool file_comparison_run(struct analysis_file *file, const struct analysis *analysis,
                         const struct analysis_spec *spec, struct comparer *comparer,
                         GError **error)
{
    if (can_read_twice(file)) {
        if (!compare_once(file, analysis, spec, comparer, false, error))
            return false;
        if (!may_be_mispaired(file))
            return true;
        g_ptr_array_set_size(file->contexts, 0);
        FOR_EACH_SIDE (side) {
            metrics_fini(&file->findings[side].memory.figures);
            file->damaged[side] = false;
        }
    }
    return compare_once(file, analysis, spec, comparer, true, error);
}

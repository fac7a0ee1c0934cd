#include "jit/analysis/file_comparison.h"

#include "base/files.h"
#include "base/scan.h"
#include "jit/analysis/namesakes.h"
#include "jit/analysis/pairing.h"

struct comparison {
    struct analysis_file *file;
    const struct analysis *analysis;
    const struct analysis_spec *spec;
    struct comparer *comparer;
    /* The last context's target, kept because the next one's is nearly always the same. */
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

/* Copies `data` to *room, advances *room past it, and returns the copy. */
static void *place(char **room, const void *data, size_t size)
{
    if (size == 0)
        return NULL;
    *room += size;
    return memcpy(*room - size, data, size);
}

/* There may be a million contexts, so each is one allocation, and equal sides share their figures.
 */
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

/* `pairing` says how to pair; the rest of it is filled in here. */
static bool compare_listings(struct comparison *comparison, struct pairing_spec pairing,
                             GError **error)
{
    struct analysis_file *file = comparison->file;
    const struct analysis *analysis = comparison->analysis;
    bool excerpts = comparison->spec->take_excerpts && !analysis->by_file_name;
    FOR_EACH_SIDE (side)
        pairing.streams[side] = stream_new(file->paths[side], excerpts);
    pairing.spool = analysis->spool;
    pairing.lone_pair_ignores_tier = analysis->by_file_name;
    pairing.lone_pair_ignores_name = excerpts;
    pairing.on_pair = add_context;
    pairing.data = comparison;
    bool paired = pairing_run(&pairing, error);
    FOR_EACH_SIDE (side) {
        mark_damage(file, pairing.streams[side], side);
        metrics_fini(&file->findings[side].memory.figures);
        stream_free(pairing.streams[side], &file->findings[side]);
        file->damaged[side] |= file->findings[side].path_without_start != NULL;
    }
    g_ptr_array_sort(file->contexts, compare_positions);
    return paired;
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

/* Pairing by order is quick and nearly always right. So it goes first, and only the namesakes that
 * it may have got wrong are read again and paired by their code. */
bool file_comparison_run(struct analysis_file *file, const struct analysis *analysis,
                         const struct analysis_spec *spec, struct comparer *comparer,
                         GError **error)
{
    struct comparison comparison = {
        .file = file, .analysis = analysis, .spec = spec, .comparer = comparer};
    struct pairing_spec by_code = {.matches_code = true};
    if (!can_read_twice(file))
        return compare_listings(&comparison, by_code, error);
    if (!compare_listings(&comparison, (struct pairing_spec){0}, error))
        return false;
    if (!namesakes_remove_doubtful(file->contexts, by_code.only))
        return true;
    bool compared = compare_listings(&comparison, by_code, error);
    FOR_EACH_SIDE (side)
        g_hash_table_unref(by_code.only[side]);
    return compared;
}

#include "dashboards/jit_analyze/memory.h"

#include "dashboards/format/format.h"
#include "dashboards/format/text_table.h"
#include "dashboards/jit_analyze/deltas.h"

struct kind {
    const char *metric;
    struct pair bytes;
};

/* A kind that one JIT does not have took no memory there. */
static struct pair pair_of(const struct memstats *sides, const char *metric)
{
    const struct figure *base = metrics_find(&sides[SIDE_BASE].figures, metric);
    const struct figure *diff = metrics_find(&sides[SIDE_DIFF].figures, metric);
    return (struct pair){base && diff, base ? base->value : 0, diff ? diff->value : 0};
}

static int compare_kinds(const void *one_entry, const void *other_entry)
{
    const struct kind *one = one_entry;
    const struct kind *other = other_entry;
    fixed one_size = ABS(pair_delta(one->bytes));
    fixed other_size = ABS(pair_delta(other->bytes));
    return one_size != other_size ? (one_size > other_size ? -1 : 1)
                                  : strcmp(one->metric, other->metric);
}

static GArray *changed_kinds(const struct memstats *sides)
{
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(struct kind));
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < sides[side].figures.count; i++) {
            const char *metric = sides[side].figures.figures[i].metric;
            struct kind kind = {metric, pair_of(sides, metric)};
            bool seen = side == SIDE_DIFF && kind.bytes.known;
            if (g_str_has_prefix(metric, METRIC_MEMORY_PREFIX) && !seen && pair_delta(kind.bytes))
                g_array_append_val(kinds, kind);
        }
    }
    g_array_sort(kinds, compare_kinds);
    return kinds;
}

static void add_row(struct text_table *table, const char *title, struct pair pair)
{
    text_table_add(table, (const char *[]){title, format_amount(pair.base, METRIC_BYTES).text,
                                           format_amount(pair.diff, METRIC_BYTES).text,
                                           format_delta(pair_delta(pair), METRIC_BYTES).text,
                                           format_change(pair.base, pair.diff).text});
}

/* Rounded down, as the JIT's own averages are. */
static fixed average(fixed total, uint64_t methods)
{
    return total / FIXED_ONE / methods * FIXED_ONE;
}

static void append_totals(GString *out, const struct memstats *sides)
{
    static const struct {
        const char *metric;
        const char *title;
        bool has_average;
    } totals[] = {
        {METRIC_MEMORY_BYTES, "Bytes allocated", true},
        {METRIC_MEMORY_ALLOCATIONS, "Allocations", true},
        {METRIC_MEMORY_LARGEST, "Largest allocation", false},
        {METRIC_MEMORY_RESERVED, "Arena bytes (allocateMemory)", true},
        {METRIC_MEMORY_USED, "Arena bytes used (nraUsed)", true},
    };
    struct text_table *table = text_table_new("Total|>Base|>Diff|>Delta|>Change");
    add_row(table, "Methods",
            (struct pair){true, sides[SIDE_BASE].methods * FIXED_ONE,
                          sides[SIDE_DIFF].methods * FIXED_ONE});
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++) {
        struct pair pair = pair_of(sides, totals[i].metric);
        if (!pair.known)
            continue;
        add_row(table, totals[i].title, pair);
        if (totals[i].has_average)
            add_row(table, "  per method",
                    (struct pair){true, average(pair.base, sides[SIDE_BASE].methods),
                                  average(pair.diff, sides[SIDE_DIFF].methods)});
    }
    text_table_append_indented(table, "    ", out);
    text_table_free(table);
}

void memory_append(GString *out, const struct memstats sides[SIDE_COUNT])
{
    if (!sides[SIDE_BASE].methods || !sides[SIDE_DIFF].methods) {
        const char *who = sides[SIDE_BASE].methods   ? "the diff printed no"
                          : sides[SIDE_DIFF].methods ? "the base printed no"
                                                     : "neither side printed any";
        g_string_append_printf(out,
                               "JIT memory is not available (n/a): %s memory statistics. "
                               "They need a Checked JIT with JitMemStats=1.\n",
                               who);
        return;
    }
    g_autoptr(GArray) kinds = changed_kinds(sides);
    g_string_append(out, kinds->len ? "JIT memory by kind, in bytes:\n"
                                    : "JIT memory: no kind changed in size.\n");
    if (kinds->len) {
        struct text_table *table = text_table_new("Kind|>Base|>Diff|>Delta|>Change");
        for (unsigned i = 0; i < kinds->len; i++) {
            const struct kind *kind = &g_array_index(kinds, struct kind, i);
            add_row(table, kind->metric + strlen(METRIC_MEMORY_PREFIX), kind->bytes);
        }
        text_table_append_indented(table, "    ", out);
        text_table_free(table);
    }
    g_string_append_c(out, '\n');
    append_totals(out, sides);
    if (sides[SIDE_BASE].methods != sides[SIDE_DIFF].methods)
        g_string_append(out, "\nThe sides compiled different numbers of methods: compare the "
                             "averages, not the sums.\n");
}

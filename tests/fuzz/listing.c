/* Two sides' output, parted by a form feed, through the comparer, the diff and `analyze`. */
#include "tests/fuzz/fuzz.h"

#include "base/scan.h"
#include "dashboards/jit_analyze/accounting.h"
#include "dashboards/jit_analyze/exports.h"
#include "dashboards/jit_analyze/layout.h"
#include "dashboards/jit_analyze/memory.h"
#include "jit/analysis/compare.h"
#include "jit/listing/listing_check.h"
#include "jit/normal/listing_diff.h"

static enum status compare(struct text base, struct text diff)
{
    static struct comparer *comparer;
    comparer = comparer ? comparer : comparer_new(true);
    struct row row = {.sides = {{.outcome = OUTCOME_COMPILED}, {.outcome = OUTCOME_COMPILED}}};
    comparer_fill_row(comparer, &row, (struct text[]){base, diff});
    g_assert(!row.method || g_utf8_validate(row.method, -1, NULL));
    g_assert(!row.pattern || g_utf8_validate(row.pattern, -1, NULL));
    enum status status = row.status;
    row_fini(&row);
    return status;
}

static void print_analysis(const struct analysis *analysis, const struct named_metric *metric)
{
    struct deltas deltas;
    struct layout layout;
    struct memstats memory[SIDE_COUNT] = {0};
    deltas_init(&deltas, analysis, metric, true);
    layout_init(&layout, analysis, &deltas, &(struct layout_options){.count = 3});
    accounting_append_damage(layout.details, analysis);
    accounting_append_statuses(layout.details, analysis, 3);
    FOR_EACH_SIDE (side)
        analysis_sum_memory(analysis, side, &memory[side]);
    memory_append(layout.details, memory);
    g_assert(g_utf8_validate(layout.head->str, -1, NULL));
    g_assert(g_utf8_validate(layout.details->str, -1, NULL));

    char *json = NULL;
    size_t length;
    FILE *out = open_memstream(&json, &length);
    exports_write_json(out, &deltas, 1);
    int closed = fclose(out);
    g_assert(closed == 0);
    json_auto_t *parsed = json_loads(json, 0, NULL);
    g_assert(parsed);
    free(json);
    FOR_EACH_SIDE (side)
        metrics_fini(&memory[side].figures);
    layout_fini(&layout);
    deltas_fini(&deltas);
}

static void analyse(const struct text sides[SIDE_COUNT], size_t choice)
{
    struct fuzz_file files[] = {fuzz_file_of(sides[SIDE_BASE]), fuzz_file_of(sides[SIDE_DIFF])};
    struct analysis_spec spec = {
        .paths = {files[SIDE_BASE].path, files[SIDE_DIFF].path},
        .mask_addresses = true,
        .take_excerpts = choice % 5 == 0,
    };
    struct analysis *analysis = analysis_run(&spec, NULL);
    if (analysis)
        print_analysis(analysis, &named_metrics[choice % NAMED_METRIC_COUNT]);
    analysis_free(analysis);
    FOR_EACH_SIDE (side)
        close(files[side].fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *start = (const char *)data;
    const char *parting = memchr(start, '\f', size);
    if (!parting)
        return 0;
    /* A copy, so that reading past the base's end is caught too. */
    g_autofree char *base = g_memdup2(start, MAX((size_t)(parting - start), 1));
    struct text sides[] = {{base, (size_t)(parting - start)},
                           scan_range(parting + 1, start + size)};

    (void)listing_adds_up(sides[SIDE_BASE]);
    enum status status = compare(sides[SIDE_BASE], sides[SIDE_DIFF]);
    g_assert(status == compare(sides[SIDE_DIFF], sides[SIDE_BASE]));
    g_autofree char *hunks = listing_diff(sides, size % 16, 1);
    g_assert(g_utf8_validate(hunks, -1, NULL));
    analyse(sides, size);
    return 0;
}

#include "jit/listing/listing_figures.h"

#include "base/scan.h"
#include "jit/listing/memstats.h"

static void read_after(struct metrics *metrics, const char *metric, struct text *text,
                       const char *needle)
{
    fixed value;
    if (scan_figure_after(text, needle, &value))
        metrics_set(metrics, metric, value, false);
}

/* "Total Spill Count: 3    Weighted: 300", later "Total SpillCount : 3   Weighted: 300.0" */
static void read_lsra_total(struct metrics *metrics, struct text line)
{
    bool spills = text_starts_with(line, "Total Spill");
    if (!spills && !text_starts_with(line, "Total ResolutionMov"))
        return;
    read_after(metrics, spills ? METRIC_SPILLS : METRIC_RESOLUTIONS, &line, ":");
    read_after(metrics, spills ? METRIC_SPILL_WEIGHT : METRIC_RESOLUTION_WEIGHT, &line, ":");
}

void listing_figures_read_preamble(struct metrics *metrics, struct text preamble,
                                   struct text method)
{
    const char *block = scan_find_last(preamble, LISTING_LSRA_TITLE);
    if (!block)
        return;
    struct text rest = scan_range(block, scan_end(preamble));
    struct text line = scan_first_line(rest);
    if (scan_past(&line, " : ") && !scan_same(line, method))
        return;
    while (text_next_line(&rest, &line))
        read_lsra_total(metrics, scan_trim(line));
}

bool listing_figures_read_footer(struct metrics *metrics, struct text figures)
{
    /* In the order of printing. */
    static const struct {
        const char *words;
        const char *metric;
    } fields[] = {
        {"prolog size ", METRIC_PROLOG_BYTES},
        {"PerfScore ", METRIC_PERFSCORE},
        {"perf score ", METRIC_PERFSCORE},
        {"instruction count ", METRIC_INSTRUCTIONS},
        {"allocated bytes for code ", METRIC_ALLOCATED_BYTES},
        {"SpillCount ", METRIC_SPILLS},
        {"SpillCountWt ", METRIC_SPILL_WEIGHT},
        {"ResolutionMovs ", METRIC_RESOLUTIONS},
        {"ResolutionMovsWt ", METRIC_RESOLUTION_WEIGHT},
    };
    uint64_t size;
    if (!scan_integer(&figures, 10, &size) || size > UINT32_MAX ||
        (figures.length && !text_starts_with(figures, ", ") && !text_starts_with(figures, " (")))
        return false;
    fixed bytes = fixed_from_int((int64_t)size);
    metrics_set(metrics, METRIC_BYTES, bytes, false);
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && figures.length; i++)
        read_after(metrics, fields[i].metric, &figures, fields[i].words);
    const struct figure *allocated = metrics_find(metrics, METRIC_ALLOCATED_BYTES);
    if (allocated)
        metrics_set(metrics, METRIC_UNUSED_BYTES, allocated->value - bytes, false);
    return true;
}

void listing_figures_scale_weights(struct metrics *metrics, fixed calls)
{
    enum {
        UNIT_WEIGHT = 100
    };
    static const char *const weights[] = {METRIC_SPILL_WEIGHT, METRIC_RESOLUTION_WEIGHT};
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++) {
        const struct figure *raw = metrics_find(metrics, weights[i]);
        if (raw)
            metrics_set(
                metrics, weights[i],
                MIN((raw->value * UNIT_WEIGHT * FIXED_ONE + calls / 2) / calls, FIXED_FIGURE_MAX),
                false);
    }
}

/* JitMemStats also prints blocks for methods that have no listing, so the name must match. */
static void read_memory(struct metrics *metrics, struct text trailer, struct text method)
{
    struct text name = trailer;
    if (!scan_past(&name, MEMSTATS_METHOD_TITLE) || name.length < method.length ||
        !scan_same((struct text){name.data, method.length}, method))
        return;
    struct text rest = scan_range(name.data - strlen(MEMSTATS_METHOD_TITLE), scan_end(trailer));
    struct memstats_reader reader = {0};
    struct text line;
    while (text_next_line(&rest, &line) &&
           !(reader.per_method.methods && text_starts_with(line, MEMSTATS_METHOD_TITLE)))
        memstats_read_line(&reader, line);
    metrics_set_all(metrics, &reader.per_method.figures);
    memstats_reader_fini(&reader);
}

void listing_figures_read_trailer(struct metrics *metrics, struct text trailer, struct text method)
{
    struct text rest = trailer;
    if (scan_past(&rest, "; Variable debug info")) {
        struct text line = scan_first_line(rest);
        read_after(metrics, METRIC_DEBUG_RANGES, &line, ":");
        read_after(metrics, METRIC_DEBUG_VARIABLES, &line, ",");
    }
    read_memory(metrics, trailer, method);
}

#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

static struct short_text compared(struct markdown *md, const struct summary *summary,
                                  enum opts opts)
{
    return markdown_coloured(md, COLOUR_COUNT,
                             format_count(summary_compared_count(summary, SCOPE_ALL, opts)));
}

static struct short_text missed(struct markdown *md, const struct summary *summary, enum side side)
{
    uint64_t count = summary_outcome_count(summary, side, OUTCOME_MISSED);
    return markdown_coloured(md, count ? COLOUR_MISSED : COLOUR_BETTER,
                             format_share(count, summary_context_count(summary)));
}

static void add_misses(struct markdown *md, const struct summary *summary)
{
    uint64_t base = summary_outcome_count(summary, SIDE_BASE, OUTCOME_MISSED);
    uint64_t diff = summary_outcome_count(summary, SIDE_DIFF, OUTCOME_MISSED);
    if (base == 0 && diff == 0)
        return;
    markdown_printf(md, "%s contexts: ",
                    markdown_coloured(md, COLOUR_MISSED, short_text_printf("MISSED")).text);
    /* Equal counts are shown once only if both sides missed the same contexts. */
    if (base == diff && summary_new_miss_count(summary) == 0)
        markdown_printf(md, "%s\n\n", missed(md, summary, SIDE_BASE).text);
    else
        markdown_printf(md, "base: %s, diff: %s\n\n", missed(md, summary, SIDE_BASE).text,
                        missed(md, summary, SIDE_DIFF).text);

    const struct outcome_pair *lost = &summary->outcomes[OUTCOME_COMPILED][OUTCOME_MISSED];
    if (lost->count)
        markdown_printf(md,
                        "Newly missed by the diff: %s, holding %s bytes of the base's code.\n\n",
                        format_count_of(lost->count, "context").text,
                        format_amount(lost->bytes[SIDE_BASE], METRIC_BYTES).text);
}

static void add_options(struct markdown *md, const struct report *report, const char *target,
                        enum side side)
{
    for (unsigned i = 0; i < report->jits->len; i++) {
        const struct report_jit *jit = report->jits->pdata[i];
        if (jit->side != side || g_strcmp0(jit->target, target) != 0 || !jit->options[0])
            continue;
        g_autofree char *options = g_strjoinv(";", jit->options);
        markdown_printf(md, "%s JIT options: ", side == SIDE_BASE ? "Base" : "Diff");
        markdown_text(md, options);
        markdown_printf(md, "\n\n");
        return;
    }
}

void section_contexts(struct markdown *md, const struct report *report,
                      const struct report_target *target)
{
    const struct summary *summary = target->summary;
    markdown_printf(md, "Diffs are based on %s contexts (%s MinOpts, %s FullOpts).\n\n",
                    compared(md, summary, OPTS_ALL).text, compared(md, summary, OPTS_MIN).text,
                    compared(md, summary, OPTS_FULL).text);
    add_misses(md, summary);
    FOR_EACH_SIDE (side)
        add_options(md, report, target->name, side);
}

static void add_statistics(struct markdown *md, const struct report_target *target,
                           unsigned headline, enum scope scopes)
{
    struct measure measure = headline_measure(headline);
    struct tally tally = summary_tally(target->summary, measure, OPTS_ALL);
    struct statistics all = statistics_of(&tally, &target->spreads[headline], scopes);
    if (all.falls.count + all.rises.count == 0)
        return;
    if (scopes != SCOPE_ALL && all.sums.count == tally_sums(&tally, SCOPE_ALL, MOVE_ANY).count)
        return;
    markdown_row(md, format_measure(measure).text);
    markdown_printf(md, "%s %s|", format_count(all.sums.count).text,
                    scopes == SCOPE_ALL ? "compared" : "with diffs");
    markdown_cell(md, format_amount(all.sums.base, measure.metric));
    markdown_cell(md, markdown_signed(md, format_delta(sums_delta(all.sums), measure.metric)));
    markdown_cell(md, format_split(sums_delta(all.falls), sums_delta(all.rises), measure.metric));
    markdown_cell(md, format_change(all.sums.base, all.sums.diff));
    markdown_cell(md, format_percent(all.geomean));
    markdown_cell(md, format_percent(all.median));
    markdown_cell(md, format_count(tally_sums(&tally, scopes & SCOPE_CODEGEN, MOVE_DOWN).count));
    markdown_cell(md, format_count(tally_sums(&tally, scopes & SCOPE_CODEGEN, MOVE_UP).count));
    markdown_end_row(md);
}

void section_statistics(struct markdown *md, const struct report_target *target)
{
    size_t start = md->out->len;
    markdown_header(md, "Metric|Contexts|Base|Net|Down/up|Sum|Geomean|Median|Better|Worse", 1);
    size_t rows = md->out->len;
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++) {
        add_statistics(md, target, headline, SCOPE_ALL);
        add_statistics(md, target, headline, SCOPE_DIFFS);
    }
    if (md->out->len == rows)
        g_string_truncate(md->out, start);
    else
        markdown_printf(md, "\n");
}

/* Size is listed wherever there are diffs, as in an asmdiffs report; the others where they moved.
 */
static bool is_listed(const struct tally *tally, unsigned headline)
{
    return tally_sums(tally, SCOPE_ALL, MOVE_EITHER).count ||
           (headline_metric(headline) == HEADLINE_SIZE &&
            tally_sums(tally, SCOPE_DIFFS, MOVE_ANY).count);
}

static void open_totals(struct markdown *md, const char *group, const struct tally *tally,
                        unsigned headline)
{
    struct measure measure = headline_measure(headline);
    const char *mark = estimate_mark(measure);
    struct short_text net = markdown_signed(
        md, format_delta(sums_delta(tally_sums(tally, SCOPE_ALL, MOVE_ANY)), measure.metric));
    struct short_text geomean =
        markdown_signed(md, format_percent(sums_geomean(tally_sums(tally, SCOPE_DIFFS, MOVE_ANY))));
    struct short_text title = short_text_printf("%s (%s bytes)%s", group, net.text, mark);
    struct short_text header =
        short_text_printf("Base size (bytes)|Diff size (bytes)|PerfScore in Diffs");
    if (headline_metric(headline) == HEADLINE_PERFSCORE) {
        title = short_text_printf("%s (%s PerfScore in diffs)%s", group, geomean.text, mark);
        header =
            short_text_printf("Base PerfScore%s|Diff PerfScore%s|PerfScore in Diffs", mark, mark);
    } else if (headline_metric(headline) == HEADLINE_SPILLS) {
        title = short_text_printf("%s (%s spills)%s", group, net.text, mark);
        header = short_text_printf("Base spills%s|Diff spills%s|PerfScore in Diffs", mark, mark);
    }
    markdown_open(md, title.text);
    markdown_header(md, short_text_printf("Collection|%s", header.text).text, 1);
}

static void add_totals(struct markdown *md, const struct report_target *target, unsigned headline,
                       enum opts opts, const char *group)
{
    struct tally tally = headline_tally(target->summary, headline, opts);
    if (!is_listed(&tally, headline))
        return;
    open_totals(md, group, &tally, headline);
    const char *metric = headline_measure(headline).metric;
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        tally = headline_tally(collection->summary, headline, opts);
        if (!is_listed(&tally, headline))
            continue;
        struct sums all = tally_sums(&tally, SCOPE_ALL, MOVE_ANY);
        markdown_row(md, collection->name);
        markdown_cell(md, format_amount(all.base, metric));
        markdown_cell(md, markdown_signed(md, format_delta(sums_delta(all), metric)));
        markdown_cell(md, markdown_signed(
                              md, describe_metric(collection->summary, HEADLINE_PERFSCORE, opts)));
        markdown_end_row(md);
    }
    markdown_close(md);
}

void section_totals(struct markdown *md, const struct report_target *target, unsigned headline)
{
    add_totals(md, target, headline, OPTS_ALL, "Overall");
    add_totals(md, target, headline, OPTS_MIN, "MinOpts");
    add_totals(md, target, headline, OPTS_FULL, "FullOpts");
}

void section_distinct_totals(struct markdown *md, const struct report_target *target,
                             unsigned headline)
{
    struct tally tally = headline_tally(target->summary, headline, OPTS_ALL);
    if (tally_sums(&tally, SCOPE_ALL, MOVE_EITHER).count == 0)
        return;
    if (summary_compared_count(target->summary, SCOPE_ALL, OPTS_MIN) &&
        summary_compared_count(target->summary, SCOPE_ALL, OPTS_FULL))
        section_totals(md, target, headline);
    else if (target->collections->len > 1)
        add_totals(md, target, headline, OPTS_ALL, "Overall");
}

#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

typedef void (*cells_fn)(struct markdown *md, const struct summary *summary, unsigned headline);

static bool has_moves(const struct summary *summary, unsigned headline)
{
    struct tally tally = headline_tally(summary, headline, OPTS_ALL);
    return tally_sums(&tally, SCOPE_DIFFS, MOVE_EITHER).count > 0;
}

/* A row for each collection and, if there are several, an unnamed one for their total. */
static void add_rows(struct markdown *md, const struct report_target *target, cells_fn add_cells,
                     unsigned headline, bool only_moves)
{
    unsigned count = target->collections->len;
    for (unsigned i = 0; i < count + (count > 1); i++) {
        const struct report_collection *collection =
            i < count ? target->collections->pdata[i] : NULL;
        if (only_moves && collection && !has_moves(collection->summary, headline))
            continue;
        markdown_row(md, collection ? collection->name : "");
        add_cells(md, collection ? collection->summary : target->summary, headline);
        markdown_end_row(md);
    }
    markdown_printf(md, "\n---\n\n");
}

static struct short_text geomean_of_moves(struct sums sums)
{
    return format_percent(sums.count ? sums_geomean(sums) : (struct percent){true, 0});
}

static void add_move_cells(struct markdown *md, const struct summary *summary, unsigned headline)
{
    bool is_score = headline_metric(headline) == HEADLINE_PERFSCORE;
    markdown_cell(md, format_count(summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL)));
    if (!headline_is_known(summary, headline)) {
        markdown_printf(md, "n/a|n/a|n/a|n/a|n/a|%s", is_score ? "n/a|" : "");
        return;
    }
    struct tally tally = headline_tally(summary, headline, OPTS_ALL);
    struct sums falls = tally_sums(&tally, SCOPE_DIFFS, MOVE_DOWN);
    struct sums rises = tally_sums(&tally, SCOPE_DIFFS, MOVE_UP);
    struct sums still = tally_sums(&tally, SCOPE_DIFFS, MOVE_NONE);
    markdown_cell(md, markdown_coloured(md, COLOUR_BETTER, format_count(falls.count)));
    markdown_cell(md, markdown_coloured(md, COLOUR_WORSE, format_count(rises.count)));
    markdown_cell(md, markdown_coloured(md, COLOUR_SAME, format_count(still.count)));
    if (!is_score) {
        const char *metric = headline_measure(headline).metric;
        markdown_cell(md, markdown_signed(md, format_delta(sums_delta(falls), metric)));
        markdown_cell(md, markdown_signed(md, format_delta(sums_delta(rises), metric)));
        return;
    }
    markdown_cell(md, markdown_signed(md, geomean_of_moves(falls)));
    markdown_cell(md, markdown_signed(md, geomean_of_moves(rises)));
    tally = headline_tally(summary, headline, OPTS_FULL);
    struct percent overall = sums_geomean(tally_sums(&tally, SCOPE_ALL, MOVE_ANY));
    markdown_cell(md, markdown_signed(md, format_fine_percent(overall)));
}

static void add_moves(struct markdown *md, const struct report_target *target, unsigned headline,
                      bool only_moves)
{
    static const char *const headers[] = {
        [HEADLINE_SIZE] = "Same size|Improvements (bytes)|Regressions (bytes)",
        [HEADLINE_PERFSCORE] = ("Same PerfScore|Improvements (PerfScore)|Regressions (PerfScore)|"
                                "PerfScore Overall in FullOpts"),
        [HEADLINE_SPILLS] = "Same spills|Improvements (spills)|Regressions (spills)",
    };
    markdown_printf(md, "#### %s improvements/regressions per collection\n\n",
                    format_measure(headline_measure(headline)).text);
    struct short_text header =
        short_text_printf("Collection|Contexts with diffs|Improvements|Regressions|%s",
                          headers[headline_metric(headline)]);
    markdown_header(md, header.text, 1);
    add_rows(md, target, add_move_cells, headline, only_moves);
}

void section_moves(struct markdown *md, const struct report_target *target, unsigned headline)
{
    if (headline_is_known(target->summary, headline))
        add_moves(md, target, headline, false);
}

void section_own_moves(struct markdown *md, const struct report_target *target, unsigned headline)
{
    if (has_moves(target->summary, headline))
        add_moves(md, target, headline, true);
}

static void add_context_cells(struct markdown *md, const struct summary *summary,
                              unsigned headline G_GNUC_UNUSED)
{
    markdown_cell(md, format_count(summary_compared_count(summary, SCOPE_ALL, OPTS_ALL)));
    markdown_cell(md, format_count(summary_compared_count(summary, SCOPE_ALL, OPTS_MIN)));
    markdown_cell(md, format_count(summary_compared_count(summary, SCOPE_ALL, OPTS_FULL)));
    FOR_EACH_SIDE (side)
        markdown_cell(md, format_share(summary_outcome_count(summary, side, OUTCOME_MISSED),
                                       summary_context_count(summary)));
}

void section_context_information(struct markdown *md, const struct report_target *target)
{
    markdown_printf(md, "#### Context information\n\n");
    markdown_header(md, "Collection|Diffed contexts|MinOpts|FullOpts|Missed, base|Missed, diff", 1);
    add_rows(md, target, add_context_cells, 0, false);
}

static void add_status_cells(struct markdown *md, const struct summary *summary,
                             unsigned headline G_GNUC_UNUSED)
{
    for (enum status status = 0; status < STATUS_COUNT; status++)
        markdown_cell(md, format_count(summary_status_count(summary, status, OPTS_ALL)));
    markdown_cell(md, format_count(summary_context_count(summary)));
}

static void add_outcome_pair(struct markdown *md, const char *base, const char *diff,
                             struct outcome_pair pair)
{
    markdown_printf(md, "|%s|%s|%s|", base, diff, format_count(pair.count).text);
    FOR_EACH_SIDE (side)
        markdown_cell(md, pair.bytes[side] ? format_amount(pair.bytes[side], METRIC_BYTES)
                                           : short_text_printf("n/a"));
    markdown_end_row(md);
}

void section_accounts(struct markdown *md, const struct report_target *target)
{
    g_autoptr(GString) header = g_string_new("Collection|");
    for (enum status status = 0; status < STATUS_COUNT; status++)
        g_string_append_printf(header, "%s|", status_name(status));
    g_string_append(header, "Total");
    markdown_printf(md, "#### Contexts by status\n\n");
    markdown_header(md, header->str, 1);
    add_rows(md, target, add_status_cells, 0, false);

    if (summary_compared_count(target->summary, SCOPE_ALL, OPTS_ALL) ==
        summary_context_count(target->summary))
        return;
    markdown_printf(md, "#### Paired and unpaired bytes\n\n"
                        "Totals cover only what both sides compiled.\n\n");
    markdown_header(md, "Base|Diff|Contexts|Base bytes|Diff bytes", 2);
    struct outcome_pair total = {0};
    for (enum outcome base = 0; base < OUTCOME_COUNT; base++)
        for (enum outcome diff = 0; diff < OUTCOME_COUNT; diff++) {
            struct outcome_pair pair = target->summary->outcomes[base][diff];
            if (pair.count)
                add_outcome_pair(md, outcome_name(base), outcome_name(diff), pair);
            total.count += pair.count;
            FOR_EACH_SIDE (side)
                total.bytes[side] += pair.bytes[side];
        }
    add_outcome_pair(md, "all", "all", total);
    markdown_printf(md, "\n");
}

void section_passed_over(struct markdown *md, const struct report_target *target, unsigned most)
{
    unsigned total = 0;
    for (unsigned i = 0; i < target->problems.sorted->len; i++) {
        const struct problem *problem = target->problems.sorted->pdata[i];
        if (outcome_is_failure(problem->outcome) || total++ >= most)
            continue;
        if (total == 1) {
            markdown_printf(md, "#### Damaged, missed and unstable contexts\n\n");
            markdown_header(md, "Side|Outcome|Reason|For example|Contexts", 4);
        }
        const struct row *first = &problem->first.entries[0].kept->row;
        markdown_printf(md, "|%s|%s|", side_name(problem->side), outcome_name(problem->outcome));
        markdown_code_cell(md, problem->note);
        markdown_code_cell(md, first->method ? first->method : first->context);
        markdown_printf(md, "%s|\n", format_count(problem->count).text);
    }
    markdown_printf(md, "%s", total ? "\n" : "");
    section_rest(md, total, most, "reason");
}

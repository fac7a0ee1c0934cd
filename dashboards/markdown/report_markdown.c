#include "dashboards/markdown/report_markdown.h"

#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/tables/join_view.h"

#define COUNTER_ROWS 100

enum depth {
    DEPTH_VERDICT,    /* the first table */
    DEPTH_OVERVIEW,   /* and the remarks and JITs */
    DEPTH_STATISTICS, /* and each target's own totals */
    DEPTH_TOTALS,     /* and its Overall, MinOpts and FullOpts tables */
    DEPTH_DETAILS,    /* and everything else */
};

struct detail {
    enum depth depth;
    unsigned examples; /* of each collection */
    unsigned lines;    /* of each list */
};

/* Levels of detail, fullest first. A document uses the first level that fits. */
static const struct detail details[] = {
    {DEPTH_DETAILS, EXAMPLES_MAX, 10},
    {DEPTH_DETAILS, 8, 5},
    {DEPTH_DETAILS, 6, 5},
    {DEPTH_DETAILS, 4, 5},
    {DEPTH_DETAILS, 2, 5},
    {DEPTH_DETAILS, 2, 3},
    {DEPTH_DETAILS, 1, 3},
    {DEPTH_DETAILS, 0, 3},
    {DEPTH_DETAILS, 0, 1},
    {DEPTH_TOTALS, 0, 3},
    {DEPTH_STATISTICS, 0, 3},
    {DEPTH_OVERVIEW, 0, 3},
    {DEPTH_OVERVIEW, 0, 1},
    {DEPTH_VERDICT, 0, 1},
    {DEPTH_VERDICT, 0, 0},
};

static bool has_diffs(const struct report_target *target)
{
    return summary_compared_count(target->summary, SCOPE_DIFFS, OPTS_ALL) > 0;
}

static void add_lack_of_diffs(struct markdown *md, const struct report_target *target)
{
    uint64_t addresses = summary_status_count(target->summary, STATUS_ADDRESS_ONLY, OPTS_ALL);
    if (summary_compared_count(target->summary, SCOPE_ALL, OPTS_ALL) == 0)
        markdown_printf(md, "No data: no context was compiled by both sides.\n\n");
    else if (target->summary->is_inconclusive)
        markdown_printf(
            md, "No data: too little was compared. The compared contexts have no diffs.\n\n");
    else if (addresses)
        markdown_printf(md, "No diffs found. In %s, only addresses differ.\n\n",
                        format_count_of(addresses, "context").text);
    else
        markdown_printf(md, "No diffs found.\n\n");
}

static void add_details(struct markdown *md, const struct report_target *target, unsigned lines)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        section_top_lists(md, target, headline, lines);
    section_worth_timing(md, target, 5 * lines);
    section_counters(md, target, COUNTER_ROWS);
    section_memory(md, target, COUNTER_ROWS);

    markdown_open(md, "Details");
    for (unsigned headline = 0; has_diffs(target) && headline < HEADLINE_RANKED_COUNT; headline++)
        section_moves(md, target, headline);
    section_context_information(md, target);
    section_accounts(md, target);
    section_passed_over(md, target, lines);
    section_uncompared(md, target);
    markdown_close(md);
}

static void add_target(struct markdown *md, const struct report *report,
                       const struct report_target *target, const struct detail *detail)
{
    markdown_printf(md, "## ");
    markdown_text(md, target->name);
    markdown_printf(md, "\n\n");
    section_contexts(md, report, target);
    if (has_diffs(target))
        section_statistics(md, target);
    else
        add_lack_of_diffs(md, target);
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (detail->depth >= DEPTH_TOTALS)
            section_totals(md, target, headline);
    if (detail->depth < DEPTH_DETAILS)
        return;
    section_groups(md, target, 3 * detail->lines);
    section_patterns(md, target, detail->examples, detail->lines);
    section_examples(md, target, detail->examples);
    add_details(md, target, detail->lines);
}

static void add_omissions(struct markdown *md, const struct report *report, enum depth depth)
{
    uint64_t examples = 0;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++) {
            const struct report_collection *collection = target->collections->pdata[j];
            examples += collection->examples.count;
        }
    }
    if (depth < DEPTH_DETAILS)
        markdown_printf(md, "Left out to fit: %s, the top lists and further tables.\n",
                        format_count_of(examples, "example").text);
}

static void add_report(struct markdown *md, const struct report *report,
                       const struct detail *detail)
{
    unsigned notices = detail->lines * detail->lines;
    markdown_printf(md, "# JIT diff: %s\n\n", describe_verdict(report).text);
    section_failures(md, report, 2 * detail->lines);
    if (report_has_failures(report))
        markdown_printf(md, "## Summary\n\n");
    section_notices(md, report, NOTICE_GATE_CROSSED, notices);
    section_targets(md, report);
    if (detail->depth >= DEPTH_OVERVIEW)
        section_remarks(md, report);
    for (unsigned i = 0; detail->depth >= DEPTH_OVERVIEW && i < report->joins->len; i++)
        join_view_markdown(md, report->joins->pdata[i], detail->lines);
    section_notices(md, report, NOTICE_WARNING, notices);
    section_notices(md, report, NOTICE_SKIP, 2 * detail->lines);
    section_notices(md, report, NOTICE_NOTE, notices);
    section_notices(md, report, NOTICE_GATE_HELD, notices);
    if (detail->depth >= DEPTH_OVERVIEW)
        section_jits(md, report);
    for (unsigned i = 0; detail->depth >= DEPTH_STATISTICS && i < report->targets->len; i++)
        add_target(md, report, report->targets->pdata[i], detail);
    add_omissions(md, report, detail->depth);
}

/* The fullest document that fits in `max_bytes`, or the briefest if none does. */
static GString *fit_report(const struct report *report, bool colour, size_t max_bytes)
{
    struct markdown md = {g_string_new(""), colour};
    for (size_t i = 0; i == 0 || (md.out->len > max_bytes && i < G_N_ELEMENTS(details)); i++) {
        g_string_truncate(md.out, 0);
        add_report(&md, report, &details[i]);
    }
    return md.out;
}

char *report_markdown(const struct report *report)
{
    return g_string_free(fit_report(report, true, REPORT_MAX_BYTES), false);
}

char *report_comment(const struct report *report, size_t max_bytes, GError **error)
{
    g_autoptr(GString) comment = fit_report(report, false, max_bytes);
    if (comment->len <= max_bytes)
        return g_string_free(g_steal_pointer(&comment), false);
    error_input(error, "the totals alone take %zu bytes, and the comment may have %zu",
                comment->len, max_bytes);
    return NULL;
}

static void add_short_summary(struct markdown *md, const struct report *report,
                              const struct report_target *target)
{
    section_failures(md, report, details[0].lines);
    section_contexts(md, report, target);
    if (has_diffs(target))
        section_totals(md, target, headline_of(HEADLINE_SIZE, false));
    else
        add_lack_of_diffs(md, target);
}

char *report_diff_short_summary(const struct report *report, const struct report_target *target)
{
    struct markdown md = {g_string_new(""), true};
    if (verdict_of(target->summary) != VERDICT_NO_DIFFS || report_has_failures(report))
        add_short_summary(&md, report, target);
    return g_string_free(md.out, false);
}

char *report_diff_summary(const struct report *report, const struct report_target *target)
{
    struct markdown md = {g_string_new(""), true};
    add_short_summary(&md, report, target);
    section_examples(&md, target, EXAMPLES_MAX);
    markdown_open(&md, "Details");
    for (unsigned headline = 0; has_diffs(target) && headline < HEADLINE_RANKED_COUNT; headline++)
        section_moves(&md, target, headline);
    section_context_information(&md, target);
    if (has_diffs(target))
        markdown_printf(&md, "#### jit-analyze output\n\n");
    for (unsigned i = 0; i < target->collections->len; i++)
        section_collection_lists(&md, target->collections->pdata[i]);
    markdown_close(&md);
    return g_string_free(md.out, false);
}

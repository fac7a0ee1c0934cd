#include "dashboards/markdown/report_markdown.h"

#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/tables/join_view.h"

#define COUNTER_ROWS 100
/* A target that tells the story of an earlier one has this many times fewer examples. */
#define ALIKE_DIVISOR 4
#define COMMENT_DIFF_LINES 24
#define WHOLE_DIFF UINT_MAX

enum depth {
    DEPTH_OPENING,
    DEPTH_OVERVIEW,   /* and the failures, notices, other patterns and JITs */
    DEPTH_STATISTICS, /* and each target's own totals */
    DEPTH_TOTALS,     /* and its Overall, MinOpts and FullOpts tables */
    DEPTH_DETAILS,    /* and everything else */
};

struct detail {
    enum depth depth;
    unsigned examples; /* of each collection, and of the patterns */
    unsigned lines;    /* of each list */
    enum brevity brevity;
};

/* Levels of detail, fullest first. A document uses the first level that fits. */
static const struct detail details[] = {
    {DEPTH_DETAILS, EXAMPLES_MAX, 10, BREVITY_NONE},
    {DEPTH_DETAILS, 8, 5, BREVITY_NONE},
    {DEPTH_DETAILS, 4, 5, BREVITY_NONE},
    {DEPTH_DETAILS, 2, 5, BREVITY_NONE},
    {DEPTH_DETAILS, 2, 3, BREVITY_NONE},
    {DEPTH_DETAILS, 1, 3, BREVITY_NONE},
    {DEPTH_DETAILS, 0, 3, BREVITY_NONE},
    {DEPTH_DETAILS, 0, 1, BREVITY_NONE},
    {DEPTH_TOTALS, 0, 3, BREVITY_NONE},
    {DEPTH_STATISTICS, 0, 3, BREVITY_NONE},
    {DEPTH_OVERVIEW, 0, 3, BREVITY_NONE},
    {DEPTH_OVERVIEW, 0, 1, BREVITY_NONE},
    {DEPTH_OPENING, 0, 0, BREVITY_NONE},
    {DEPTH_OPENING, 0, 0, BREVITY_NO_CODE},
    {DEPTH_OPENING, 0, 0, BREVITY_TOTALS},
};
/* A comment starts at this level, even if more would fit. */
#define COMMENT_DETAIL 3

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

    if (summary_context_count(target->summary) == 0)
        return;
    markdown_open(md, "Details");
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        section_own_moves(md, target, headline);
    if (target->collections->len > 1)
        section_context_information(md, target);
    section_accounts(md, target);
    section_passed_over(md, target, lines);
    section_uncompared(md, target);
    markdown_close(md);
}

/* An earlier target with the same verdict and the same commonest pattern; or NULL. */
static const struct report_target *find_alike(const struct report *report,
                                              const struct report_target *target)
{
    const struct family *family = families_commonest_in(&report->families, target->name);
    for (unsigned i = 0; family && report->targets->pdata[i] != target; i++) {
        const struct report_target *other = report->targets->pdata[i];
        if (verdict_of(other->summary) == verdict_of(target->summary) &&
            families_commonest_in(&report->families, other->name) == family)
            return other;
    }
    return NULL;
}

static void add_target(struct markdown *md, const struct report *report,
                       const struct report_target *target, const struct detail *detail,
                       bool is_comment)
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
            section_distinct_totals(md, target, headline);
    if (detail->depth < DEPTH_DETAILS)
        return;
    section_builds(md, target, 3 * detail->lines);
    section_groups(md, target, 3 * detail->lines);
    const struct report_target *alike = find_alike(report, target);
    if (alike) {
        markdown_printf(md, "The verdict and the commonest pattern are those of ");
        markdown_text(md, alike->name);
        markdown_printf(md, ".%s\n\n",
                        is_comment ? " This target's lists are left to report.md." : "");
        if (is_comment)
            return;
    }
    if (!is_comment)
        section_patterns(md, target, detail->lines);
    section_examples(md, target, detail->examples / (alike ? ALIKE_DIVISOR : 1),
                     is_comment ? COMMENT_DIFF_LINES : WHOLE_DIFF);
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

/* Makes a part of the text from `start` on: a fold in a comment, and else a section. */
static void end_part(struct markdown *md, size_t start, const char *title, bool is_comment)
{
    if (md->out->len == start)
        return;
    g_autofree char *head = is_comment
                                ? g_strdup_printf("<details>\n<summary>%s</summary>\n\n", title)
                                : g_strdup_printf("## %s\n\n", title);
    g_string_insert(md->out, (gssize)start, head);
    markdown_printf(md, "%s", is_comment ? "</details>\n" : "");
}

static void add_report(struct markdown *md, const struct report *report,
                       const struct detail *detail, bool is_comment)
{
    struct opening opening = opening_write(md->out, report, detail->brevity);
    if (detail->depth == DEPTH_OPENING) {
        add_omissions(md, report, detail->depth);
        return;
    }
    size_t start = md->out->len;
    section_failed_contexts(md, report, 2 * detail->lines);
    section_unshown(md, report, &opening, detail->lines * detail->lines);
    end_part(md, start, "More failures, notices and remarks", is_comment);

    start = md->out->len;
    section_families(md, report, &opening, 2 * detail->lines, 2 * detail->examples,
                     is_comment ? COMMENT_DIFF_LINES : WHOLE_DIFF);
    end_part(md, start, "More patterns and examples", is_comment);

    start = md->out->len;
    section_jits(md, report);
    for (unsigned i = 0; i < report->joins->len; i++)
        join_view_markdown(md, report->joins->pdata[i], detail->lines);
    if (!is_comment)
        end_part(md, start, "JITs and targets", false);
    for (unsigned i = 0; detail->depth >= DEPTH_STATISTICS && i < report->targets->len; i++)
        add_target(md, report, report->targets->pdata[i], detail, is_comment);
    add_omissions(md, report, detail->depth);
    if (is_comment)
        end_part(md, start, "The JITs, and each target in detail", true);
}

/* The fullest document that fits in `max_bytes`, or the briefest if none does. */
static GString *fit_report(const struct report *report, bool is_comment, size_t max_bytes)
{
    struct markdown md = {g_string_new(""), !is_comment};
    size_t level = is_comment ? COMMENT_DETAIL : 0;
    do {
        g_string_truncate(md.out, 0);
        add_report(&md, report, &details[level], is_comment);
    } while (md.out->len > max_bytes && ++level < G_N_ELEMENTS(details));
    return md.out;
}

char *report_markdown(const struct report *report)
{
    return g_string_free(fit_report(report, false, REPORT_MAX_BYTES), false);
}

char *report_comment(const struct report *report, size_t max_bytes, GError **error)
{
    g_autoptr(GString) comment = fit_report(report, true, max_bytes);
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
    section_examples(&md, target, EXAMPLES_MAX, WHOLE_DIFF);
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

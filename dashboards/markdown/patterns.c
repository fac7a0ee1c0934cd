#include "base/printable.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

static bool has_column(const struct report_target *target, unsigned headline)
{
    struct tally tally = headline_tally(target->summary, headline, OPTS_ALL);
    return tally_sums(&tally, SCOPE_DIFFS, MOVE_EITHER).count > 0;
}

/* `titles` names the leading columns. A column for each measure that moved follows them. */
static void add_header(struct markdown *md, const struct report_target *target, const char *titles,
                       unsigned text_columns)
{
    g_autoptr(GString) all = g_string_new(titles);
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (has_column(target, headline))
            g_string_append_printf(all, "|%s", format_measure(headline_measure(headline)).text);
    markdown_header(md, all->str, text_columns);
}

static struct short_text change_of(const struct markdown *md, struct sums sums, unsigned headline)
{
    if (sums.count == 0)
        return short_text_printf("n/a");
    struct short_text delta = format_delta(sums_delta(sums), headline_measure(headline).metric);
    if (headline_metric(headline) != HEADLINE_PERFSCORE)
        return markdown_signed(md, delta);
    return short_text_printf("%s (%s)", delta.text,
                             markdown_signed(md, format_percent(sums_geomean(sums))).text);
}

static void add_counts(struct markdown *md, const struct report_target *target,
                       const struct group_totals *totals)
{
    uint64_t with_diffs = summary_compared_count(target->summary, SCOPE_DIFFS, OPTS_ALL);
    markdown_cell(md, format_share(totals->contexts, with_diffs));
    markdown_cell(md, format_count(totals->methods));
}

static void end_with_changes(struct markdown *md, const struct report_target *target,
                             const struct group_totals *totals)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (has_column(target, headline))
            markdown_cell(md, change_of(md, totals->sums[headline], headline));
    markdown_end_row(md);
}

static void add_pattern_table(struct markdown *md, const struct report_target *target,
                              unsigned shown)
{
    const struct groups *groups = &target->patterns.groups;
    add_header(md, target, "Edit|Contexts|Methods|Wholly explained", 1);
    for (unsigned i = 0; i < shown; i++) {
        const struct group *group = groups_at(groups, i);
        markdown_printf(md, "|");
        markdown_code_cell(md, group->key);
        add_counts(md, target, &group->totals);
        markdown_cell(md, format_share(group->totals.wholes, group->totals.contexts));
        end_with_changes(md, target, &group->totals);
    }
    struct group_totals rest = groups_remainder(groups, shown);
    if (rest.contexts > 0) {
        markdown_row(md, "Remainder");
        add_counts(md, target, &rest);
        markdown_code_cell(md, NULL);
        end_with_changes(md, target, &rest);
    }
    markdown_printf(md, "\n");
}

static void append_regressions(GString *text, const struct report_target *target,
                               enum regression regression, unsigned most)
{
    const struct regressions *regressions = &target->patterns.unexplained[regression];
    if (regressions->count == 0)
        return;
    g_string_append_printf(text, "%s%s rose in %s:\n", text->len ? "\n" : "",
                           regression == REGRESSION_SIZE ? "Size" : "PerfScore",
                           format_count_of(regressions->count, "context").text);
    for (unsigned i = 0; i < MIN(regressions->worst.count, most); i++) {
        const struct kept_row *kept = regressions->worst.entries[i].kept;
        struct pair pairs[HEADLINE_COUNT];
        headline_pairs(&kept->row, pairs);
        unsigned headline = regression_headline(regression, pairs);
        section_list_line(text, kept, headline, target->collections->len > 1);
        g_string_append_printf(text, "%12s context ", "");
        printable_append(text, text_of(kept->row.context));
        g_string_append(text, headline_measure(headline).estimated ? ", est." : "");
        g_string_append(text, kept->row.pattern ? ": " : "");
        printable_append(text, text_of(kept->row.pattern ? kept->row.pattern : ""));
        g_string_append_c(text, '\n');
    }
}

static void add_unexplained(struct markdown *md, const struct report_target *target, unsigned most)
{
    g_autoptr(GString) text = g_string_new("");
    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++)
        append_regressions(text, target, regression, most);
    if (text->len == 0)
        return;
    markdown_open(md, "Regressions that no common pattern explains");
    markdown_fence(md, "", text->str);
    markdown_close(md);
}

void section_patterns(struct markdown *md, const struct report_target *target, unsigned lines)
{
    unsigned shown = MIN(target->patterns.common_count, 2 * lines);
    if (shown == 0)
        return;
    markdown_open(md, "Variations of the patterns");
    markdown_printf(md, "Each context with diffs counts once, under its principal edit. "
                        "PerfScore's percentage is a geomean.\n\n");
    add_pattern_table(md, target, shown);
    markdown_close(md);
    add_unexplained(md, target, lines);
}

static void add_group_table(struct markdown *md, const struct report_target *target,
                            enum grouping grouping, unsigned most)
{
    const struct groups *groups = &target->groups[grouping];
    unsigned shown = MIN(groups->sorted->len, most);
    add_header(md, target, short_text_printf("%s|Contexts|Methods", grouping_title(grouping)).text,
               1);
    for (unsigned i = 0; i < shown; i++) {
        markdown_printf(md, "|");
        markdown_code_cell(md, groups_at(groups, i)->key);
        add_counts(md, target, &groups_at(groups, i)->totals);
        end_with_changes(md, target, &groups_at(groups, i)->totals);
    }
    if (shown < groups->sorted->len) {
        struct group_totals rest = groups_remainder(groups, shown);
        markdown_row(md, "Remainder");
        add_counts(md, target, &rest);
        end_with_changes(md, target, &rest);
    }
    markdown_printf(md, "\n");
}

void section_groups(struct markdown *md, const struct report_target *target, unsigned most)
{
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        if (!target->groups[grouping].by_key)
            continue;
        g_autofree char *title = g_ascii_strdown(grouping_title(grouping), -1);
        markdown_printf(md, "### By %s\n\n", title);
        add_group_table(md, target, grouping, most);
    }
}

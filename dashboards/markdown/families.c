/* The patterns of the whole run, in words and with examples. */
#include "dashboards/markdown/opening.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/shared.h"
#include "jit/pattern/family.h"
#include "jit/pattern/pattern.h"

static bool has_column(const struct families *families, unsigned headline)
{
    for (unsigned i = 0; i < families->sorted->len; i++)
        if (sums_delta(families_at(families, i)->totals.sums[headline]) != 0)
            return true;
    return false;
}

static void end_with_figures(struct markdown *md, const struct families *families,
                             const struct group_totals *totals)
{
    markdown_cell(md, describe_share(totals->contexts, families->all.contexts));
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (has_column(families, headline))
            markdown_cell(md, describe_change(totals->sums[headline], headline));
    markdown_end_row(md);
}

static unsigned count_targets_with_diffs(const struct report *report)
{
    unsigned count = 0;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        count += summary_compared_count(target->summary, SCOPE_DIFFS, OPTS_ALL) > 0;
    }
    return count;
}

/* What a pattern removes and adds. Its remarks would only repeat the family's words. */
static char *steps_of(const char *pattern)
{
    const char *remark = *pattern == '~' ? pattern : strstr(pattern, PATTERN_SEPARATOR "~ ");
    return remark ? g_strndup(pattern, remark - pattern) : g_strdup(pattern);
}

static void add_family(struct markdown *md, const struct report *report, unsigned index)
{
    const struct family *family = families_at(&report->families, index);
    const char *cause = family_usual_cause(family->words);
    markdown_printf(md, "|%u|**", index + 1);
    markdown_text(md, family->words);
    markdown_printf(md, "**%s%s", cause ? ", as when " : "", cause ? cause : "");
    if (family->targets->len < count_targets_with_diffs(report)) {
        g_autofree char *names = shared_names(family->targets);
        markdown_printf(md, " (only on ");
        markdown_text(md, names);
        markdown_printf(md, ")");
    }
    markdown_printf(md, "|");
    g_autofree char *steps = steps_of(family->commonest);
    markdown_code_cell(md, steps);
    end_with_figures(md, &report->families, &family->totals);
}

/* The families from `first` up to `end`, and a row for all that follow them. */
static void add_table(struct markdown *md, const struct report *report, unsigned first,
                      unsigned end)
{
    const struct families *families = &report->families;
    g_autoptr(GString) header = g_string_new("#|Pattern|Most often|Contexts");
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (has_column(families, headline))
            g_string_append_printf(header, "|%s", format_measure(headline_measure(headline)).text);
    markdown_header(md, header->str, 3);
    for (unsigned i = first; i < end; i++)
        add_family(md, report, i);
    struct group_totals rest = families_remainder(families, end);
    if (rest.contexts) {
        markdown_printf(md, "||all other diffs||");
        end_with_figures(md, families, &rest);
    }
    markdown_printf(md, "\n");
}

static void add_caption(struct markdown *md, const struct kept_row *kept)
{
    g_autofree char *method = describe_method(&kept->row);
    section_name(md, method);
    markdown_printf(md, " on ");
    markdown_text(md, kept->source.target);
    markdown_printf(md, ". ");
    section_context_figures(md, &kept->row);
}

static void add_excerpt(struct markdown *md, const char *text, unsigned lines)
{
    g_autofree char *excerpt = example_excerpt(text, lines);
    markdown_fence(md, "diff", excerpt);
}

/* For diffs that have no pattern, such as those of GC info alone. */
static void add_any_example(struct markdown *md, const struct report *report, unsigned lines)
{
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++) {
            const struct report_collection *collection = target->collections->pdata[j];
            if (collection->examples.count == 0)
                continue;
            markdown_printf(md, "For example, ");
            add_caption(md, collection->examples.chosen[0].kept);
            add_excerpt(md, collection->examples.chosen[0].text, lines);
            markdown_printf(md, "\n");
            return;
        }
    }
}

void opening_patterns(struct markdown *md, const struct report *report, unsigned most,
                      unsigned diff_lines, struct opening *opening)
{
    const struct families *families = &report->families;
    opening->patterns = MIN(families->leading_count, most);
    if (opening->patterns) {
        markdown_printf(md, "### What changed%s\n",
                        count_targets_with_diffs(report) > 1 ? ", summed over the targets" : "");
        add_table(md, report, 0, opening->patterns);
    }
    if (diff_lines == 0)
        return;
    const struct family *first = opening->patterns ? families_at(families, 0) : NULL;
    if (!first || !first->text) {
        add_any_example(md, report, diff_lines);
        return;
    }
    opening->has_whole_example = count_lines(first->text) <= diff_lines;
    markdown_printf(md, "Pattern 1 in ");
    add_caption(md, first->example);
    add_excerpt(md, first->text, diff_lines);
    markdown_printf(md, "\n");
}

void section_families(struct markdown *md, const struct report *report,
                      const struct opening *opening, unsigned most, unsigned examples,
                      unsigned diff_lines)
{
    const struct families *families = &report->families;
    unsigned end = MIN(families->sorted->len, most);
    if (end > opening->patterns)
        add_table(md, report, opening->patterns, end);
    for (unsigned i = opening->has_whole_example; i < MIN(end, examples); i++) {
        const struct family *family = families_at(families, i);
        if (!family->text)
            continue;
        markdown_begin_title(md);
        markdown_printf(md, "Example of pattern %u: ", i + 1);
        markdown_text(md, family->words);
        markdown_end_title(md);
        markdown_printf(md, "In ");
        add_caption(md, family->example);
        add_excerpt(md, family->text, diff_lines);
        markdown_close(md);
    }
}

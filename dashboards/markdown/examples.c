#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

static void add_title(struct markdown *md, const struct example *example)
{
    const struct row *row = &example->kept->row;
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(row, pairs);
    struct pair pair = pairs[example->headline];
    struct measure measure = headline_measure(example->headline);

    markdown_begin_title(md);
    if (headline_metric(example->headline) != HEADLINE_SIZE)
        markdown_printf(md, "%s ", format_measure(measure).text);
    if (pair.known)
        markdown_printf(
            md, "%s (%s) : ",
            markdown_signed(md, format_delta(pair.diff - pair.base, measure.metric)).text,
            markdown_signed(md, format_change(pair.base, pair.diff)).text);
    g_autofree char *place = describe_place(example->kept);
    g_autofree char *method = describe_method(row);
    markdown_text(md, place);
    markdown_printf(md, " - ");
    markdown_code(md, method);
    markdown_printf(md, "%s", row->status == STATUS_GC_ONLY ? ", GC info only" : "");
    markdown_end_title(md);
}

void section_context_figures(struct markdown *md, const struct row *row)
{
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(row, pairs);
    markdown_printf(md, "Context ");
    markdown_code(md, row->context);
    for (unsigned headline = 0; headline < headline_of(HEADLINE_INSTRUCTIONS, false); headline++) {
        struct pair pair = pairs[headline];
        struct measure measure = headline_measure(headline);
        if (pair.base != 0 || pair.diff != 0)
            markdown_printf(md, ". %s %s -> %s", format_measure(measure).text,
                            format_amount(pair.base, measure.metric).text,
                            format_amount(pair.diff, measure.metric).text);
    }
    markdown_printf(md, ".\n\n");
}

static void add_collection(struct markdown *md, const struct examples *examples, unsigned most,
                           unsigned diff_lines)
{
    /* Take the first `most`, which are the most informative, and show them grouped by metric. */
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (unsigned i = 0; i < MIN(examples->count, most); i++) {
            const struct example *example = &examples->chosen[i];
            if (example->headline != headline)
                continue;
            add_title(md, example);
            section_context_figures(md, &example->kept->row);
            g_autofree char *excerpt = example_excerpt(example->text, diff_lines);
            markdown_fence(md, "diff", excerpt);
            markdown_close(md);
        }
}

void section_examples(struct markdown *md, const struct report_target *target, unsigned most,
                      unsigned diff_lines)
{
    unsigned total = 0;
    unsigned shown = 0;
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        unsigned count = MIN(collection->examples.count, most);
        total += collection->examples.count;
        if (count == 0)
            continue;
        if (shown == 0) {
            markdown_open(md, "Example diffs");
            markdown_printf(md, "`jitfarm show` prints the whole diff of any context or method.\n");
        }
        shown += count;
        markdown_begin_title(md);
        markdown_text(md, collection->name);
        markdown_end_title(md);
        add_collection(md, &collection->examples, most, diff_lines);
        markdown_close(md);
    }
    if (shown)
        markdown_close(md);
    section_rest(md, total, shown, "example");
}

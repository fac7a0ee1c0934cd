/* The table of the worst regressions. */
#include "dashboards/markdown/opening.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/worst.h"
#include "jit/pattern/family.h"

static void add_regression(struct markdown *md, const struct report *report,
                           const struct worst_entry *entry)
{
    const struct kept_row *kept = entry->kept;
    g_autofree char *method = describe_method(&kept->row);
    g_autofree char *words = kept->row.pattern ? family_words(kept->row.pattern) : NULL;
    markdown_printf(md, "|%s|", describe_rise(&kept->row, entry->headline).text);
    section_name(md, method);
    markdown_printf(md, "|");
    markdown_text(md, words ? words : "");
    markdown_printf(md, "|");
    markdown_code(md, kept->row.context);
    if (report_has_several_collections(report)) {
        markdown_printf(md, " in ");
        markdown_text(md, kept->source.collection);
    }
    if (report->targets->len > 1) {
        markdown_printf(md, " on ");
        markdown_text(md, kept->source.target);
    }
    markdown_printf(md, "|\n");
}

void opening_regressions(struct markdown *md, const struct report *report, unsigned most)
{
    struct worst worst = worst_of(report, most);
    if (worst.count == 0)
        return;
    markdown_printf(md, "### Worst regressions\n");
    markdown_header(md, "Rise|Method|Pattern|Context", 4);
    for (unsigned i = 0; i < worst.count; i++)
        add_regression(md, report, &worst.entries[i]);
    markdown_printf(md, "\n");
}

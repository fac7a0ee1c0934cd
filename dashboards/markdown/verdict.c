/* The title, and one sentence: what was compared with what, and why the verdict is what it is. */
#include "dashboards/markdown/opening.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/shared.h"

#define STORIES_MAX 4

static const struct report_jit *first_jit(const struct report *report, enum side side)
{
    for (unsigned i = 0; i < report->jits->len; i++) {
        const struct report_jit *jit = report->jits->pdata[i];
        if (jit->side == side)
            return jit;
    }
    return NULL;
}

/* Appends the options and arguments of `jit` that `other` lacks, if there are any. */
static void add_settings(struct markdown *md, const char *lead, const struct report_jit *jit,
                         const struct report_jit *other)
{
    g_autoptr(GString) own = g_string_new("");
    for (GStrv option = jit->options; *option; option++)
        if (!g_strv_contains((const char *const *)other->options, *option))
            g_string_append_printf(own, "%s ", *option);
    if (!g_strv_equal((const char *const *)jit->arguments, (const char *const *)other->arguments))
        for (GStrv argument = jit->arguments; *argument; argument++)
            g_string_append_printf(own, "%s ", *argument);
    if (own->len == 0)
        return;
    markdown_printf(md, "%s", lead);
    section_name(md, g_strchomp(own->str));
    markdown_printf(md, ", ");
}

/* Starts in lower case, and is empty if nothing tells the sides apart. */
static void add_sides(struct markdown *md, const struct report *report)
{
    const struct report_jit *base = first_jit(report, SIDE_BASE);
    const struct report_jit *diff = first_jit(report, SIDE_DIFF);
    if (!base || !diff)
        return;
    if (base->label && diff->label && !g_str_equal(base->label, diff->label)) {
        markdown_printf(md, "from ");
        section_name(md, base->label);
        markdown_printf(md, " to ");
        section_name(md, diff->label);
        markdown_printf(md, ", ");
    }
    add_settings(md, "with ", diff, base);
    add_settings(md, "without ", base, diff);
}

static void add_stories(struct markdown *md, const struct report *report)
{
    g_autoptr(GPtrArray) stories = shared_new();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        shared_add(stories, target->name, describe_reason(target->summary).text, "", "");
    }
    if (stories->len == 0)
        markdown_printf(md, "nothing was compared");
    for (unsigned i = 0; i < MIN(stories->len, STORIES_MAX); i++) {
        const struct shared *story = stories->pdata[i];
        g_autofree char *place = shared_place(report, story->targets);
        markdown_printf(md, "%s%s on ", i ? "; " : "", story->before);
        markdown_text(md, place);
    }
    markdown_printf(md, "%s", stories->len > STORIES_MAX ? "; the other targets differ again" : "");
}

static void add_usual_edit(struct markdown *md, const struct families *families)
{
    if (families->sorted->len == 0 ||
        2 * families_at(families, 0)->totals.contexts <= families->all.contexts)
        return;
    markdown_printf(md, ". Most diffs are one edit: ");
    markdown_text(md, families_at(families, 0)->words);
}

void opening_verdict(struct markdown *md, const struct report *report)
{
    markdown_printf(md, "# JIT diff: %s\n\n", describe_verdict(report).text);
    size_t start = md->out->len;
    add_sides(md, report);
    add_stories(md, report);
    add_usual_edit(md, &report->families);
    md->out->str[start] = g_ascii_toupper(md->out->str[start]);
    markdown_printf(md, ".\n\n");
}

/* The methods and assemblies that only one build of a library has. */
#include "dashboards/report/builds.h"

#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

void opening_builds(struct markdown *md, const struct report *report, unsigned most)
{
    for (unsigned i = 0; i < MIN(report->targets->len, most); i++) {
        const struct report_target *target = report->targets->pdata[i];
        struct builds builds;
        if (!builds_of(target, &builds))
            continue;
        g_autofree char *text = builds_describe(&builds);
        markdown_printf(md, "On ");
        markdown_text(md, target->name);
        markdown_printf(md, ", %s.\n\n", text);
    }
}

static void add_assemblies(struct markdown *md, const struct report_target *target, enum side side,
                           unsigned most)
{
    g_autoptr(GPtrArray) files = builds_lone_files(target, side);
    if (files->len == 0)
        return;
    markdown_header(
        md, side == SIDE_BASE ? "Removed assembly|Methods|Bytes" : "New assembly|Methods|Bytes", 1);
    for (unsigned i = 0; i < MIN(files->len, most); i++) {
        const struct report_file *file = files->pdata[i];
        markdown_row(md, file->name);
        markdown_cell(md, format_count(file->lone_contexts[side]));
        markdown_cell(md, format_amount(file->lone_bytes[side], METRIC_BYTES));
        markdown_end_row(md);
    }
    markdown_printf(md, "\n");
    section_rest(md, files->len, most, "file");
}

static void add_methods(struct markdown *md, const struct ranking *largest, enum side side,
                        uint64_t count, unsigned most)
{
    if (largest->count == 0)
        return;
    markdown_header(md, side == SIDE_BASE ? "Removed method|In|Bytes" : "New method|In|Bytes", 2);
    unsigned shown = MIN(largest->count, most);
    for (unsigned i = 0; i < shown; i++) {
        const struct ranked *entry = &largest->entries[i];
        g_autofree char *method = describe_method(&entry->kept->row);
        g_autofree char *place = describe_place(entry->kept);
        markdown_printf(md, "|");
        markdown_code_cell(md, method);
        markdown_text(md, place);
        markdown_printf(md, "|");
        markdown_cell(md, format_amount(entry->rank.amount, METRIC_BYTES));
        markdown_end_row(md);
    }
    markdown_printf(md, "\n");
    section_rest(md, count, shown, "method");
}

void section_builds(struct markdown *md, const struct report_target *target, unsigned most)
{
    struct builds builds;
    if (!builds_of(target, &builds))
        return;
    markdown_printf(md, "### New and removed code\n\n");
    const enum side sides[] = {SIDE_DIFF, SIDE_BASE};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        add_assemblies(md, target, sides[i], most);
        add_methods(md, &target->lone_methods[sides[i]], sides[i], builds.methods[sides[i]], most);
    }
}

/* The table of totals. Targets with equal figures share a row, and what did not move has no row or
 * column. */
#include "dashboards/markdown/opening.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/shared.h"

#define COLUMN_COUNT (HEADLINE_SPILLS + 1)

enum column {
    COLUMN_UNKNOWN,
    COLUMN_STILL,
    COLUMN_UNSURE, /* still, but for unsure estimates */
    COLUMN_MOVED,
};

static const char *const metric_names[COLUMN_COUNT] = {"size", "PerfScore", "spills"};

static enum column column_in(const struct summary *summary, enum headline_metric metric)
{
    enum column column = COLUMN_UNKNOWN;
    bool has_diffs = summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL) > 0;
    for (int estimated = 0; estimated < 2; estimated++) {
        struct tally tally = headline_tally(summary, headline_of(metric, estimated), OPTS_ALL);
        if (tally_sums(&tally, metric == HEADLINE_SIZE ? SCOPE_ALL : SCOPE_DIFFS, MOVE_EITHER)
                .count)
            return COLUMN_MOVED;
        if (tally_sums(&tally, has_diffs ? SCOPE_DIFFS : SCOPE_ALL, MOVE_ANY).count)
            column = MAX(column, COLUMN_STILL);
        if (tally.unsure)
            column = COLUMN_UNSURE;
    }
    return column;
}

static bool has_row(const struct summary *summary)
{
    return summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL) > 0 ||
           column_in(summary, HEADLINE_SIZE) == COLUMN_MOVED;
}

static GPtrArray *rows_of(const struct report *report, const enum column columns[COLUMN_COUNT])
{
    GPtrArray *rows = shared_new();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        if (!has_row(target->summary))
            continue;
        g_autoptr(GString) cells = g_string_new("");
        g_string_append_printf(cells, "**%s**|%s|", verdict_name(verdict_of(target->summary)),
                               describe_diffs(target->summary).text);
        for (enum headline_metric metric = 0; metric < COLUMN_COUNT; metric++)
            if (columns[metric] == COLUMN_MOVED)
                g_string_append_printf(cells, "%s|",
                                       describe_metric(target->summary, metric, OPTS_ALL).text);
        shared_add(rows, target->name, cells->str, "", "");
    }
    return rows;
}

/* Names the metrics that have no column for this reason. */
static void add_absent(struct markdown *md, const enum column columns[COLUMN_COUNT],
                       enum column reason, const char *lead)
{
    unsigned count = 0;
    for (enum headline_metric metric = 0; metric < COLUMN_COUNT; metric++)
        if (columns[metric] == reason)
            markdown_printf(md, "%s%s", count++ ? ", " : lead, metric_names[metric]);
    markdown_printf(md, "%s", count ? "." : "");
}

static void add_table(struct markdown *md, const GPtrArray *rows,
                      const enum column columns[COLUMN_COUNT], unsigned most)
{
    static const char *const titles[COLUMN_COUNT] = {"|Size (bytes)", "|PerfScore in diffs",
                                                     "|Spills"};
    g_autoptr(GString) header = g_string_new("Target|Verdict|Contexts with diffs");
    for (enum headline_metric metric = 0; metric < COLUMN_COUNT; metric++)
        g_string_append(header, columns[metric] == COLUMN_MOVED ? titles[metric] : "");
    markdown_header(md, header->str, 2);
    bool has_estimates = false;
    for (unsigned i = 0; i < MIN(rows->len, most); i++) {
        const struct shared *row = rows->pdata[i];
        g_autofree char *names = shared_names(row->targets);
        markdown_row(md, names);
        markdown_printf(md, "%s\n", row->before);
        has_estimates |= strstr(row->before, " est.") != NULL;
    }
    markdown_printf(md, "\nLower is better.%s%s",
                    columns[HEADLINE_PERFSCORE] == COLUMN_MOVED ? " PerfScore is a geomean." : "",
                    has_estimates ? " Figures marked est. are estimated from the machine code."
                                  : "");
    add_absent(md, columns, COLUMN_STILL, " No change in ");
    add_absent(md, columns, COLUMN_UNSURE, " No sure change in ");
    add_absent(md, columns, COLUMN_UNKNOWN, " No figures (n/a) for ");
    if (rows->len > most)
        markdown_printf(md, " Not shown here: %s of targets.",
                        format_count_of(rows->len - most, "row").text);
}

/* The verdict's sentence has named these targets. */
static void add_unchanged(struct markdown *md, const struct report *report, const char *lead)
{
    uint64_t compared = 0;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        uint64_t count = summary_compared_count(target->summary, SCOPE_ALL, OPTS_ALL);
        if (count && !has_row(target->summary)) {
            compared += count;
            g_ptr_array_add(targets, (void *)target->name);
        }
    }
    if (compared == 0)
        return;
    g_autofree char *names = shared_names(targets);
    markdown_printf(md, "%sNo diffs in the %s compared on ", lead,
                    format_count_of(compared, "context").text);
    markdown_text(md, names);
    markdown_printf(md, ".");
}

void opening_totals(struct markdown *md, const struct report *report, unsigned most_rows)
{
    enum column columns[COLUMN_COUNT] = {COLUMN_UNKNOWN};
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (enum headline_metric metric = 0; has_row(target->summary) && metric < COLUMN_COUNT;
             metric++)
            columns[metric] = MAX(columns[metric], column_in(target->summary, metric));
    }
    size_t start = md->out->len;
    g_autoptr(GPtrArray) rows = rows_of(report, columns);
    if (rows->len)
        add_table(md, rows, columns, most_rows);
    add_unchanged(md, report, rows->len ? " " : "");
    markdown_printf(md, "%s", md->out->len > start ? "\n\n" : "");
}

static void add_unsure(struct markdown *md, const struct report *report)
{
    uint64_t with_diffs = 0;
    uint64_t unsure[COLUMN_COUNT] = {0};
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        with_diffs += summary_compared_count(target->summary, SCOPE_DIFFS, OPTS_ALL);
        for (enum headline_metric metric = 0; metric < COLUMN_COUNT; metric++)
            unsure[metric] +=
                headline_tally(target->summary, headline_of(metric, true), OPTS_ALL).unsure;
    }
    unsigned count = 0;
    for (enum headline_metric metric = 0; metric < COLUMN_COUNT; metric++)
        if (unsure[metric])
            markdown_printf(md, "%s%s in %s",
                            count++ ? " and " : "- **Unsure estimates, left out:** ",
                            metric_names[metric], format_count(unsure[metric]).text);
    if (count)
        markdown_printf(md, " of the %s with diffs\n", format_count_of(with_diffs, "context").text);
}

void opening_remarks(struct markdown *md, const struct report *report, unsigned most,
                     struct opening *opening)
{
    size_t start = md->out->len;
    add_unsure(md, report);
    g_autoptr(GPtrArray) remarks = shared_remarks(report, false);
    opening->remarks = MIN(remarks->len, most);
    for (unsigned i = 0; i < opening->remarks; i++)
        section_remark(md, remarks->pdata[i]);
    if (remarks->len > most)
        markdown_printf(md, "- **Not shown here:** %s on the totals\n",
                        format_count_of(remarks->len - most, "remark").text);
    markdown_printf(md, "%s", md->out->len > start ? "\n" : "");
}

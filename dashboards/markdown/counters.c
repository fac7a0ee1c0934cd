#include "dashboards/markdown/sections.h"

struct counter {
    struct measure measure;
    struct statistics statistics;
};

static bool is_memory(struct measure measure)
{
    return g_str_has_prefix(measure.metric, METRIC_MEMORY_PREFIX);
}

/* The counters that moved, in order of name: the kinds of memory, or else all the others. */
static GArray *moved_counters(const struct summary *summary, bool memory)
{
    GArray *counters = g_array_new(false, false, sizeof(struct counter));
    for (unsigned i = 0; i < summary->tallies->len; i++) {
        struct measure measure = summary_measure(summary, i);
        struct tally tally = summary_tally(summary, measure, OPTS_ALL);
        struct counter counter = {measure, statistics_of(&tally, NULL, SCOPE_ALL)};
        bool moved = memory ? sums_delta(counter.statistics.sums) != 0
                            : counter.statistics.falls.count || counter.statistics.rises.count;
        bool adds_up = strcmp(measure.metric, METRIC_MEMORY_LARGEST) != 0;
        if (moved && adds_up && is_memory(measure) == memory && !metric_is_headline(measure.metric))
            g_array_append_val(counters, counter);
    }
    return counters;
}

static void add_table(struct markdown *md, const char *title, const GArray *counters, unsigned most)
{
    if (counters->len == 0)
        return;
    markdown_open(md, title);
    markdown_header(md, "Counter|Base|Net|Down/up|Sum|Contexts down|Contexts up", 1);
    for (unsigned i = 0; i < MIN(counters->len, most); i++) {
        const struct counter *counter = &g_array_index(counters, struct counter, i);
        const struct statistics *all = &counter->statistics;
        const char *metric = counter->measure.metric;
        markdown_row(md, format_measure(counter->measure).text +
                             (is_memory(counter->measure) ? strlen(METRIC_MEMORY_PREFIX) : 0));
        markdown_cell(md, format_amount(all->sums.base, metric));
        /* No colours: more of a counter, such as loops cloned, need not be worse. */
        markdown_cell(md, format_delta(sums_delta(all->sums), metric));
        markdown_cell(md, format_split(sums_delta(all->falls), sums_delta(all->rises), metric));
        markdown_cell(md, format_change(all->sums.base, all->sums.diff));
        markdown_cell(md, format_count(all->falls.count));
        markdown_cell(md, format_count(all->rises.count));
        markdown_end_row(md);
    }
    markdown_printf(md, "\n");
    section_rest(md, counters->len, most, "row");
    markdown_close(md);
}

void section_counters(struct markdown *md, const struct report_target *target, unsigned most)
{
    g_autoptr(GArray) counters = moved_counters(target->summary, false);
    add_table(md, "Other counters that moved", counters, most);
}

static int compare_by_net(const void *one, const void *other)
{
    fixed one_net = sums_delta(((const struct counter *)one)->statistics.sums);
    fixed other_net = sums_delta(((const struct counter *)other)->statistics.sums);
    return (ABS(other_net) > ABS(one_net)) - (ABS(other_net) < ABS(one_net));
}

void section_memory(struct markdown *md, const struct report_target *target, unsigned most)
{
    g_autoptr(GArray) kinds = moved_counters(target->summary, true);
    g_array_sort(kinds, compare_by_net); /* stable, so ties stay by name */
    add_table(md, "JIT memory by kind", kinds, most);
}

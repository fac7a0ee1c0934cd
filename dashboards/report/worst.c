#include "dashboards/report/worst.h"

static char *definition_of(const struct row *row)
{
    return row->method ? grouping_key(GROUPING_GENERIC, row) : g_strdup(row->context);
}

static bool is_taken(const struct worst *worst, const struct kept_row *kept)
{
    g_autofree char *definition = definition_of(&kept->row);
    for (unsigned i = 0; i < worst->count; i++) {
        g_autofree char *taken = definition_of(&worst->entries[i].kept->row);
        if (g_str_equal(taken, definition))
            return true;
    }
    return false;
}

static void take_next(struct worst *worst, const struct report *report, unsigned headline)
{
    bool by_percent = headline_metric(headline) == HEADLINE_PERFSCORE;
    struct ranking all = {.capacity = TOP_CHANGES_PER_LIST, .distinct_methods = true};
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        ranking_merge(&all, by_percent ? &target->top_changes.by_percent[headline][true]
                                       : &target->top_changes.by_amount[headline][true]);
    }
    for (unsigned i = 0; i < all.count; i++)
        if (!is_taken(worst, all.entries[i].kept)) {
            worst->entries[worst->count++] = (struct worst_entry){all.entries[i].kept, headline};
            break;
        }
    ranking_fini(&all);
}

struct worst worst_of(const struct report *report, unsigned most)
{
    struct worst taken = {0};
    most = MIN(most, WORST_MAX);
    for (unsigned round = 0; round < most; round++)
        for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT && taken.count < most;
             headline++)
            take_next(&taken, report, headline);

    struct worst by_metric = {0};
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (unsigned i = 0; i < taken.count; i++)
            if (taken.entries[i].headline == headline)
                by_metric.entries[by_metric.count++] = taken.entries[i];
    return by_metric;
}

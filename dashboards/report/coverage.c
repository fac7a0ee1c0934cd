#include "dashboards/report/coverage.h"

#include "dashboards/format/format.h"

/* The share that must be covered, leaving out the contexts that both sides missed: the engine
 * cannot compile those. */
#define LEAST_PERCENT 90
/* The share of all contexts that must be covered. */
#define LEAST_PERCENT_OF_ALL 10

char *coverage_shortfall(const struct report_collection *collection, enum coverage_extra extra)
{
    const struct summary *summary = collection->summary;
    uint64_t damaged = summary_status_count(summary, STATUS_DAMAGED, OPTS_ALL);
    if (collection->damaged_files > 0)
        return g_strdup_printf("%s could not be read",
                               format_count_of(collection->damaged_files, "file").text);
    if (damaged > 0)
        return g_strdup_printf("the listings of %s are damaged",
                               format_count_of(damaged, "context").text);

    if (extra == COVERAGE_WITH_FAILED && summary->screened_out > 0)
        return g_strdup_printf("asserts were not looked for in %s screened out",
                               format_count_of(summary->screened_out, "context").text);

    uint64_t all = summary_context_count(summary);
    uint64_t missed_by_both = summary->outcomes[OUTCOME_MISSED][OUTCOME_MISSED].count;
    if (collection->incomplete_files > 0 && missed_by_both > 0)
        return g_strdup_printf("the references of %s are incomplete",
                               format_count_of(collection->incomplete_files, "file").text);
    uint64_t compared = summary_compared_count(summary, SCOPE_ALL, OPTS_ALL);
    uint64_t covered = compared;
    if (extra == COVERAGE_WITH_FAILED)
        covered += summary_status_count(summary, STATUS_FAILED, OPTS_ALL);
    if (extra == COVERAGE_WITH_MISSED)
        covered += summary_status_count(summary, STATUS_MISSED, OPTS_ALL) - missed_by_both;
    /* Two builds, or a program on two runtimes, need not have the same methods. */
    if (collection->has_two_builds || collection->is_workload)
        FOR_EACH_SIDE (side)
            all -= summary_lone(summary, side)->count;
    if (100 * covered >= LEAST_PERCENT * (all - missed_by_both) &&
        100 * covered >= LEAST_PERCENT_OF_ALL * all)
        return NULL;
    return g_strdup_printf("only %s of %s could be compared", format_count(compared).text,
                           format_count_of(all, "context").text);
}

static char *describe(const struct report_target *target,
                      const struct report_collection *collection)
{
    g_autofree char *shortfall = coverage_shortfall(collection, COVERAGE_COMPARED_ONLY);
    return shortfall
               ? g_strdup_printf("in %s for %s, %s", collection->name, target->name, shortfall)
               : NULL;
}

static void check_collection(struct report *report, const struct report_target *target,
                             const struct report_collection *collection)
{
    g_autofree char *shortfall = describe(target, collection);
    if (!shortfall)
        return;
    target->summary->is_inconclusive = collection->summary->is_inconclusive = true;
    uint64_t all = summary_context_count(collection->summary);
    bool has_missed_all =
        all > 0 && summary_status_count(collection->summary, STATUS_MISSED, OPTS_ALL) == all;
    g_autofree char *text = has_missed_all
                                ? g_strdup_printf("Every context of %s missed for %s, so nothing "
                                                  "in it was compared. Either it was recorded "
                                                  "for another target or JIT-EE version, or the "
                                                  "JIT now asks the runtime something new and "
                                                  "needs a new collection.",
                                                  collection->name, target->name)
                                : g_strdup_printf("There is no verdict, since %s.", shortfall);
    report_add_notice(report, NOTICE_WARNING, text);
}

void coverage_check(struct report *report)
{
    for (unsigned i = 0; !report_is_partial(report) && i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++)
            check_collection(report, target, target->collections->pdata[j]);
    }
}

char *coverage_first_shortfall(const struct report *report)
{
    char *shortfall = NULL;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; !shortfall && j < target->collections->len; j++)
            shortfall = describe(target, target->collections->pdata[j]);
    }
    return shortfall;
}

/* One list of what a reader must know before believing the totals. What has no room is counted in
 * its last line. */
#include "dashboards/markdown/opening.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/shared.h"

struct alerts {
    struct markdown *md;
    const struct report *report;
    unsigned most;
    struct opening *opening;
    GString *rest; /* "3 warnings, 1 note" */
};

static void count_rest(struct alerts *alerts, unsigned count, const char *noun)
{
    if (count)
        g_string_append_printf(alerts->rest, "%s%s", alerts->rest->len ? ", " : "",
                               format_count_of(count, noun).text);
}

static void add_notices(struct alerts *alerts, enum notice_kind kind)
{
    g_autoptr(GPtrArray) notices = shared_notices(alerts->report, kind);
    unsigned shown = MIN(notices->len, alerts->most);
    for (unsigned i = 0; i < shown; i++)
        section_notice(alerts->md, kind, notices->pdata[i]);
    alerts->opening->notices[kind] = shown;
    count_rest(alerts, notices->len - shown, section_notice_noun(kind));
}

static int compare_problems(const void *one_entry, const void *other_entry)
{
    const struct problem *one = *(struct problem *const *)one_entry;
    const struct problem *other = *(struct problem *const *)other_entry;
    if (one->side != other->side)
        return one->side == SIDE_DIFF ? -1 : 1;
    return (one->count < other->count) - (one->count > other->count);
}

/* One problem for each way of failing, on whichever targets: the diff's, and the frequent, first.
 */
static GPtrArray *distinct_failures(const struct report *report)
{
    GPtrArray *failures = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->problems.sorted->len; j++) {
            struct problem *problem = target->problems.sorted->pdata[j];
            if (outcome_is_failure(problem->outcome) &&
                g_hash_table_add(seen, g_strdup_printf("%d %d %s", problem->side, problem->outcome,
                                                       problem->note ? problem->note : "")))
                g_ptr_array_add(failures, problem);
        }
    }
    g_ptr_array_sort(failures, compare_problems); /* stable, so ties keep their order */
    return failures;
}

static void add_failure(struct markdown *md, const struct problem *problem)
{
    const struct kept_row *first = problem->first.entries[0].kept;
    markdown_printf(md, "  - %s in the %s", outcome_name(problem->outcome),
                    side_name(problem->side));
    if (problem->note) {
        markdown_printf(md, ": ");
        markdown_code(md, problem->note);
    }
    markdown_printf(md, ", as in ");
    section_name(md, first->row.method ? first->row.method : first->row.context);
    markdown_printf(md, " on ");
    markdown_text(md, first->source.target);
    markdown_printf(md, "\n");
}

static void add_failed_contexts(struct alerts *alerts)
{
    const struct report *report = alerts->report;
    uint64_t failed = report_status_count(report, STATUS_FAILED);
    if (failed == 0)
        return;
    uint64_t new_failures = 0;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        new_failures += summary_new_failure_count(target->summary);
    }
    markdown_printf(alerts->md, "- **Failed:** %s, %s of them in the diff alone\n",
                    format_count_of(failed, "context").text, format_count(new_failures).text);
    g_autoptr(GPtrArray) failures = distinct_failures(report);
    unsigned shown = MIN(failures->len, alerts->most);
    for (unsigned i = 0; i < shown; i++)
        add_failure(alerts->md, failures->pdata[i]);
    count_rest(alerts, failures->len - shown, "failure message");
}

static void add_uncompared(struct markdown *md, const struct report *report)
{
    g_autoptr(GPtrArray) list = shared_uncompared(report);
    for (unsigned i = 0; i < list->len; i++) {
        const struct shared *shared = list->pdata[i];
        bool is_everywhere =
            shared->targets->len > 1 && shared->targets->len == report->targets->len;
        g_autofree char *names = shared_names(shared->targets);
        markdown_printf(md, "%s%s%s on %s", i ? "; " : "- **Not compared:** ", shared->before,
                        shared->after,
                        shared->targets->len > 1 && !is_everywhere ? "each of " : "");
        markdown_text(md, is_everywhere ? "each target" : names);
    }
    markdown_printf(md, "%s", list->len ? "\n" : "");
}

void opening_alerts(struct markdown *md, const struct report *report, unsigned most,
                    struct opening *opening)
{
    g_autoptr(GString) rest = g_string_new("");
    struct alerts alerts = {md, report, most, opening, rest};
    size_t start = md->out->len;
    add_notices(&alerts, NOTICE_GATE_CROSSED);
    add_notices(&alerts, NOTICE_GATE_HELD);
    add_notices(&alerts, NOTICE_FAILURE);
    add_failed_contexts(&alerts);
    add_uncompared(md, report);
    add_notices(&alerts, NOTICE_WARNING);
    add_notices(&alerts, NOTICE_SKIP);
    add_notices(&alerts, NOTICE_NOTE);
    if (rest->len)
        markdown_printf(md, "- **Not shown here:** %s\n", rest->str);
    markdown_printf(md, "%s", md->out->len > start ? "\n" : "");
}

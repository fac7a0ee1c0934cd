/* Reads and checks the words of a query. */
#include "base/names.h"
#include "coordinator/query/query.h"
#include "coordinator/results/result.h"

bool query_parse_direction(struct query *query, const char *text, GError **error)
{
    static const char *const names[] = {"either", "worse", "better", NULL};
    int chosen = text ? names_choose("direction", text, names, error) : (int)query->direction;
    query->direction = MAX(chosen, 0);
    return chosen >= 0;
}

bool query_parse_order(struct query *query, const char *text, GError **error)
{
    static const char *const names[] = {"delta", "percent", "base", "method", "place", NULL};
    int chosen = text ? names_choose("order", text, names, error) : (int)query->order;
    query->order = MAX(chosen, 0);
    return chosen >= 0;
}

bool query_parse_statuses(struct query *query, const char *text, GError **error)
{
    const char *names[STATUS_SAME + 1] = {0};
    for (enum status status = 0; status < STATUS_SAME; status++)
        names[status] = status_name(status);
    g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);
    for (GStrv word = words; *word; word++) {
        int status = names_choose("status", g_strstrip(*word), names, error);
        if (status < 0)
            return false;
        query->statuses |= QUERY_STATUS(status);
    }
    return true;
}

bool query_parse_figures(struct query *query, const char *text, GError **error)
{
    static const char *const names[] = {"any", "printed", "estimated", NULL};
    int chosen = text ? names_choose("figures", text, names, error) : (int)query->figures;
    query->figures = MAX(chosen, 0);
    return chosen >= 0;
}

bool query_parse_bucket(struct query *query, const char *text, GError **error)
{
    guint64 index;
    if (!text)
        return true;
    if (!g_ascii_string_to_unsigned(text, 10, 0, DISTRIBUTION_BUCKETS - 1, &index, NULL))
        return error_input(error, "a bucket is a number from 0 to %d, not '%s'",
                           DISTRIBUTION_BUCKETS - 1, text);
    query->bucket = index + 1;
    return true;
}

bool query_parse_least(struct query *query, const char *text, GError **error)
{
    if (!text)
        return true;
    bool is_percent = g_str_has_suffix(text, "%");
    fixed least;
    if (!fixed_parse((struct text){text, strlen(text) - is_percent}, &least) || least < 0)
        return error_input(error, "the least change is a number such as 16 or 2.5%%, not '%s'",
                           text);
    *(is_percent ? &query->least_percent : &query->least_delta) = fixed_to_double(least);
    return true;
}

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (void *)name);
}

bool query_check_metric(const struct stored_run *run, const char *metric, GError **error)
{
    if (!metric)
        return true;
    struct report *report = report_new();
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    bool is_known = result_add_totals(run, report, error);
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->summary->tallies->len; j++)
            add_once(metrics, summary_measure(target->summary, j).metric);
    }
    g_ptr_array_add(metrics, NULL);
    is_known = is_known && names_choose("metric", metric, (void *)metrics->pdata, error) >= 0;
    report_free(report);
    return is_known;
}

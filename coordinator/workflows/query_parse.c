/* Reads and checks the words of a query. */
#include "coordinator/workflows/query.h"

/* -1, with an error that lists the choices, if it is none of them. */
static int choose(const char *what, const char *text, const char *const *names, GError **error)
{
    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], text))
            return i;
    g_autofree char *choices = g_strjoinv(", ", (GStrv)names);
    error_input(error, "there is no %s '%s'; choose from: %s", what, text, choices);
    return -1;
}

bool query_parse_direction(struct query *query, const char *text, GError **error)
{
    static const char *const names[] = {"either", "worse", "better", NULL};
    int chosen = text ? choose("direction", text, names, error) : (int)query->direction;
    query->direction = MAX(chosen, 0);
    return chosen >= 0;
}

bool query_parse_order(struct query *query, const char *text, GError **error)
{
    static const char *const names[] = {"delta", "percent", "base", "method", "place", NULL};
    int chosen = text ? choose("order", text, names, error) : (int)query->order;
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
        int status = choose("status", g_strstrip(*word), names, error);
        if (status < 0)
            return false;
        query->statuses |= QUERY_STATUS(status);
    }
    return true;
}

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (void *)name);
}

bool query_check_place(const struct plan *plan, const char *target, const char *collection,
                       GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GPtrArray) collections = g_ptr_array_new();
    for (unsigned shard = 0; shard < plan->shards->len; shard++) {
        add_once(targets, plan_source_of(plan, shard).target);
        add_once(collections, plan_source_of(plan, shard).collection);
    }
    g_ptr_array_add(targets, NULL);
    g_ptr_array_add(collections, NULL);
    return (!target || choose("target", target, (void *)targets->pdata, error) >= 0) &&
           (!collection ||
            choose("collection", collection, (void *)collections->pdata, error) >= 0);
}

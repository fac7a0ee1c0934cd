#include "dashboards/report/gates.h"

#include "jit/model/target.h"

static void clear_gate(void *data)
{
    struct gate *gate = data;
    g_free(gate->text);
    g_free(gate->metric);
    g_free(gate->target);
    g_free(gate->collection);
}

static bool parse_metric(struct gate *gate, const char *name, GError **error)
{
    if (!metric_name_is_valid(name))
        return error_input(error, "it must start with a metric, as in bytes=0.1%%");
    bool is_size = !g_ascii_strcasecmp(name, "size") || !g_ascii_strcasecmp(name, "CodeSize");
    gate->metric = g_strdup(is_size ? METRIC_BYTES : name);
    if (g_ascii_strcasecmp(name, METRIC_PERFSCORE) == 0)
        gate->statistic = GATE_GEOMEAN;
    return true;
}

static bool parse_limit(struct gate *gate, const char *limit, GError **error)
{
    gate->is_percent = g_str_has_suffix(limit, "%");
    struct text number = {limit, strlen(limit) - gate->is_percent};
    if (text_starts_with(number, "+"))
        number = text_after(number, 1);
    return (fixed_parse(number, &gate->limit) && gate->limit >= 0) ||
           error_input(error, "the limit must be zero or more, such as 100 or 0.1%%");
}

static bool parse_statistic(struct gate *gate, const char *name, GError **error)
{
    static const char *const names[GATE_STATISTIC_COUNT] = {"sum", "geomean", "geomean-all",
                                                            "worst"};
    for (gate->statistic = 0; gate->statistic < GATE_STATISTIC_COUNT; gate->statistic++)
        if (strcmp(names[gate->statistic], name) == 0)
            return true;
    return error_input(error, "by= takes sum, geomean, geomean-all or worst");
}

static bool parse_setting(struct gate *gate, const char *setting, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    const char *key = pair[0] && pair[1] && *pair[1] ? pair[0] : "";
    if (strcmp(key, "by") == 0)
        return parse_statistic(gate, pair[1], error);
    if (strcmp(key, "target") == 0 && !gate->target) {
        gate->target = g_strdup(pair[1]);
        return strpbrk(gate->target, "*?") || target_find(gate->target, error);
    }
    if (strcmp(key, "collection") == 0 && !gate->collection) {
        gate->collection = g_strdup(pair[1]);
        return true;
    }
    return error_input(error,
                       "after a comma come by=, target= and collection=, once each, not '%s'; "
                       "write a decimal with a point, and give each gate a flag of its own",
                       setting);
}

static bool check_gate(const struct gate *gate, GError **error)
{
    bool counts =
        g_str_equal(gate->metric, GATE_FAILURES) || g_str_equal(gate->metric, GATE_MISSES);
    if (counts && gate->statistic != GATE_SUM)
        return error_input(error, "%s are counted, so by= does not apply", gate->metric);
    bool is_geomean = gate->statistic == GATE_GEOMEAN || gate->statistic == GATE_GEOMEAN_ALL;
    return !is_geomean || gate->is_percent || gate->limit == 0 ||
           error_input(error, "a geomean needs a limit in percent; for an amount, add by=sum");
}

static bool parse_gate(struct gate *gate, GError **error)
{
    size_t head_length = strcspn(gate->text, ",");
    g_autofree char *head = g_strndup(gate->text, head_length);
    char *limit = strchr(head, '=');
    if (limit)
        *limit++ = '\0';
    if (!parse_metric(gate, head, error) || (limit && !parse_limit(gate, limit, error)))
        return false;
    g_auto(GStrv) parts = g_strsplit(gate->text, ",", 0);
    for (char **setting = parts + 1; *setting; setting++)
        if (!parse_setting(gate, *setting, error))
            return false;
    return check_gate(gate, error);
}

GArray *gates_parse(GStrv texts, GError **error)
{
    g_autoptr(GArray) gates = g_array_new(false, true, sizeof(struct gate));
    g_array_set_clear_func(gates, clear_gate);
    for (unsigned i = 0; texts && texts[i]; i++) {
        struct gate *gate = &g_array_index(g_array_set_size(gates, i + 1), struct gate, i);
        gate->text = g_strdup(texts[i]);
        if (!parse_gate(gate, error)) {
            g_prefix_error(error, "the gate '%s': ", texts[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&gates);
}

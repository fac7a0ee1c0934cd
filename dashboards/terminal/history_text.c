#include "dashboards/terminal/history_text.h"

#include "base/printable.h"
#include "dashboards/format/text_table.h"

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static struct short_text integer_at(const json_t *object, const char *key)
{
    return short_text_printf("%" JSON_INTEGER_FORMAT,
                             json_integer_value(json_object_get(object, key)));
}

static struct short_text date_at(const json_t *object, const char *key)
{
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_utc(json_integer_value(json_object_get(object, key)) / 1000);
    g_autofree char *date = time ? g_date_time_format(time, "%Y-%m-%d %H:%M") : NULL;
    return short_text_printf("%s", date ? date : "");
}

char *history_text_list(const json_t *list)
{
    struct text_table *table = text_table_new("Series|>Nights|>Last run|Started (UTC)");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *series = json_array_get(list, i);
        text_table_add(table,
                       (const char *[]){text_at(series, "name"), integer_at(series, "nights").text,
                                        integer_at(series, "last_run").text,
                                        date_at(series, "last_time_ms").text});
    }
    GString *out =
        g_string_new(json_array_size(list) ? "" : "No series yet; see 'jitfarm nightly'.\n");
    text_table_append_text(table, out);
    text_table_free(table);
    return g_string_free(out, FALSE);
}

static struct measure measure_of(const json_t *trend)
{
    const char *metric = text_at(trend, "metric");
    return (struct measure){metric ? metric : "",
                            json_is_true(json_object_get(trend, "estimated"))};
}

static struct short_text amount_at(const json_t *trend, const json_t *point, const char *key)
{
    return format_amount(fixed_from_double(json_number_value(json_object_get(point, key))),
                         measure_of(trend).metric);
}

static struct short_text step_of(const json_t *point)
{
    const json_t *percent = json_object_get(point, "percent");
    return json_is_number(percent)
               ? format_percent((struct percent){true, json_number_value(percent)})
               : short_text_printf("new");
}

static char *title_of(const json_t *trend)
{
    GString *title = g_string_new(format_measure(measure_of(trend)).text);
    const char *const keys[] = {"target", "collection", "context", "method"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (text_at(trend, keys[i]))
            g_string_append_printf(title, ", %s", text_at(trend, keys[i]));
    return g_string_free(title, FALSE);
}

static const json_t *night_of(const json_t *history, const json_t *point)
{
    const json_t *nights = json_object_get(history, "nights");
    for (size_t i = json_array_size(nights); i-- > 0;)
        if (json_equal(json_object_get(json_array_get(nights, i), "run"),
                       json_object_get(point, "run")))
            return json_array_get(nights, i);
    return NULL;
}

static bool is_flagged(const json_t *point)
{
    return json_is_true(json_object_get(point, "flagged"));
}

static void append_trend(GString *out, const json_t *history, const json_t *trend)
{
    struct text_table *table = text_table_new(">Run|Started (UTC)|>Base|>Diff|>Step||>Level|JIT");
    const json_t *points = json_object_get(trend, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        const json_t *night = night_of(history, point);
        g_autofree char *jit =
            g_strjoin(" ", text_at(night, "jit"), text_at(night, "options"), NULL);
        fixed level = fixed_from_double(json_number_value(json_object_get(point, "level")));
        text_table_add(table, (const char *[]){
                                  integer_at(point, "run").text, date_at(night, "time_ms").text,
                                  amount_at(trend, point, "base").text,
                                  amount_at(trend, point, "diff").text, step_of(point).text,
                                  is_flagged(point) ? "!" : "", fixed_format(level, 2).text, jit});
    }
    g_autofree char *title = title_of(trend);
    g_string_append(out, out->len ? "\n" : "");
    printable_append(out, text_of(title));
    g_string_append_c(out, '\n');
    text_table_append_text(table, out);
    text_table_free(table);
}

char *history_text_flags(const json_t *history)
{
    struct text_table *table = text_table_new(">Run|>Step|Stands out in");
    const json_t *trends = json_object_get(history, "trends");
    for (size_t i = 0; i < json_array_size(trends); i++) {
        const json_t *trend = json_array_get(trends, i);
        const json_t *points = json_object_get(trend, "points");
        g_autofree char *title = title_of(trend);
        for (size_t j = 0; text_at(trend, "collection") && j < json_array_size(points); j++) {
            const json_t *point = json_array_get(points, j);
            if (is_flagged(point))
                text_table_add(table, (const char *[]){integer_at(point, "run").text,
                                                       step_of(point).text, title});
        }
    }
    GString *out = g_string_new(NULL);
    text_table_append_text(table, out);
    text_table_free(table);
    return g_string_free(out, FALSE);
}

char *history_text(const json_t *history, bool every_collection)
{
    GString *out = g_string_new(NULL);
    const json_t *trends = json_object_get(history, "trends");
    for (size_t i = 0; i < json_array_size(trends); i++)
        if (every_collection || !text_at(json_array_get(trends, i), "collection"))
            append_trend(out, history, json_array_get(trends, i));
    g_autofree char *flags = every_collection ? NULL : history_text_flags(history);
    if (flags && *flags)
        g_string_append_printf(out, "\n%s", flags);
    return g_string_free(out, FALSE);
}

#include "dashboards/terminal/bisect_text.h"

#include "base/printable.h"
#include "dashboards/tables/row_list.h"

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* 0 for null. */
static unsigned count_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static fixed figure_at(const json_t *object, const char *key)
{
    return fixed_from_double(json_number_value(json_object_get(object, key)));
}

/* A sort key that is equal for the regressions under one heading. Those that no JIT has come
 * last. */
static uint64_t group_of(const json_t *regression)
{
    return (uint64_t)(count_at(regression, "jit") - 1) << 32 | count_at(regression, "earliest_jit");
}

static int compare_regressions(const void *left, const void *right)
{
    const json_t *one = *(json_t *const *)left;
    const json_t *other = *(json_t *const *)right;
    if (group_of(one) != group_of(other))
        return group_of(one) < group_of(other) ? -1 : 1;
    int order = json_is_true(json_object_get(other, "failure")) -
                json_is_true(json_object_get(one, "failure"));
    fixed excess = (figure_at(other, "diff") - figure_at(other, "base")) -
                   (figure_at(one, "diff") - figure_at(one, "base"));
    return order ? order : (excess > 0) - (excess < 0);
}

static void append_heading(GString *out, const json_t *bisect, const json_t *regression,
                           unsigned count)
{
    unsigned number = count_at(regression, "jit");
    const char *finding = text_at(regression, "finding");
    const json_t *jits = json_object_get(bisect, "jits");
    g_string_append_printf(out, "%s ", format_count_of(count, "regression").text);
    if (g_str_equal(finding, "in-none"))
        g_string_append(out, "in no JIT that was tried, the last included");
    else if (g_str_equal(finding, "undecided"))
        g_string_append_printf(out, "undecided, as JITs %u to %u gave no result%s",
                               count_at(regression, "earliest_jit"),
                               number ? number - 1 : (unsigned)json_array_size(jits),
                               number ? "; seen in" : "");
    else
        g_string_append(out, number == 1 ? "already in" : "first in");
    if (number) {
        const json_t *jit = json_array_get(jits, number - 1);
        g_string_append_printf(out, " JIT %u (run %u): ", number, count_at(jit, "run"));
        printable_append(out, text_of(text_at(jit, "side")));
    }
    g_string_append_c(out, '\n');
}

static struct short_text change_to(const json_t *bisect, const json_t *regression, fixed figure)
{
    struct measure measure = {text_at(bisect, "metric"),
                              json_is_true(json_object_get(regression, "estimated"))};
    return json_is_true(json_object_get(regression, "failure"))
               ? short_text_printf("fails")
               : row_list_change(measure, figure_at(regression, "base"), figure);
}

static void add_regression(struct text_table *table, const json_t *bisect, const json_t *regression)
{
    struct short_text there = {""};
    const json_t *seen = json_object_get(regression, "seen");
    for (size_t i = 0; i < json_array_size(seen); i++)
        if (count_at(json_array_get(seen, i), "jit") == count_at(regression, "jit"))
            there = change_to(bisect, regression, figure_at(json_array_get(seen, i), "figure"));
    unsigned fall = count_at(regression, "falls_at");
    text_table_add(
        table, (const char *[]){there.text,
                                change_to(bisect, regression, figure_at(regression, "diff")).text,
                                fall ? short_text_printf("falls at JIT %u", fall).text : "",
                                text_at(regression, "target"), text_at(regression, "context"),
                                text_at(regression, "method")});
}

static void append_group(GString *out, const json_t *bisect, void *const *regressions,
                         unsigned count, unsigned most)
{
    append_heading(out, bisect, regressions[0], count);
    unsigned listed = most ? MIN(count, most) : count;
    struct text_table *table = text_table_new(">In that JIT|>In the run||Target|Context|Method");
    for (unsigned i = 0; i < listed; i++)
        add_regression(table, bisect, regressions[i]);
    text_table_append_text(table, out);
    text_table_free(table);
    if (listed < count)
        g_string_append_printf(out, "and %s more\n", format_count(count - listed).text);
    g_string_append_c(out, '\n');
}

static void append_totals(GString *out, const json_t *bisect, const GPtrArray *regressions)
{
    unsigned most_compiles = 0;
    unsigned falling = 0;
    for (unsigned i = 0; i < regressions->len; i++) {
        most_compiles = MAX(most_compiles, count_at(regressions->pdata[i], "compiles"));
        falling += count_at(regressions->pdata[i], "falls_at") > 0;
    }
    if (falling)
        g_string_append_printf(out,
                               "Not monotone: %s fell again in a later JIT. An earlier one may "
                               "have regressed too, unless --every tried them all.\n",
                               format_count_of(falling, "regression").text);
    g_string_append_printf(
        out, "%s over %s: %s of an assembly or a slice, and at most %u for any one regression.\n",
        format_count_of(regressions->len, "regression").text,
        format_count_of(json_array_size(json_object_get(bisect, "jits")), "JIT").text,
        format_count_of(count_at(bisect, "compiles"), "compile").text, most_compiles);
}

char *bisect_text(const json_t *bisect, unsigned most)
{
    const json_t *list = json_object_get(bisect, "regressions");
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(sorted, json_array_get(list, i));
    g_ptr_array_sort(sorted, compare_regressions);

    GString *out = g_string_new(NULL);
    for (unsigned start = 0, end = 0; start < sorted->len; start = end) {
        while (end < sorted->len && group_of(sorted->pdata[end]) == group_of(sorted->pdata[start]))
            end++;
        append_group(out, bisect, sorted->pdata + start, end - start, most);
    }
    append_totals(out, bisect, sorted);
    return g_string_free(out, FALSE);
}

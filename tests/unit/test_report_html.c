#include "dashboards/web/report_html.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

#define DATA_START "<script type=\"application/json\" id=\"report\">"

static json_t *data_of(const char *page)
{
    const char *start = strstr(page, DATA_START) + strlen(DATA_START);
    assert_string_equal(strchr(start, '<'), "</script>\n");
    json_t *data = json_loadb(start, strcspn(start, "<"), 0, NULL);
    assert_non_null(data);
    return data;
}

static char *long_diff(const struct report_source *source G_GNUC_UNUSED,
                       const struct row *row G_GNUC_UNUSED, unsigned context_lines G_GNUC_UNUSED,
                       void *data G_GNUC_UNUSED)
{
    char *text = g_strnfill(2 * (size_t)EMBEDDED_DIFF_MAX_BYTES, '+');
    for (size_t i = 99; i < 2 * (size_t)EMBEDDED_DIFF_MAX_BYTES; i += 100)
        text[i] = '\n';
    return text;
}

static void long_names_diffs_and_lists_are_cut_to_the_limit(void **state G_GNUC_UNUSED)
{
    g_autofree char *name = g_strnfill(3000, 'x');
    struct report *report = report_new();
    struct report_source source = {"linux-x64", "sample.mch", NULL, 0};
    struct row_sketch sketches[200];
    for (size_t i = 0; i < G_N_ELEMENTS(sketches); i++)
        sketches[i] = (struct row_sketch){name, STATUS_CHANGED, "bytes=10", "bytes=12", NULL};
    report_add_sketches(report, &source, sketches, G_N_ELEMENTS(sketches));
    for (int i = 0; i < 2000; i++) {
        g_autofree char *notice = g_strdup_printf("%04d %s", i, name);
        report_add_notice(report, NOTICE_SKIP, notice);
    }
    report_finish(report, long_diff, NULL);

    g_autofree char *page = report_html(report);
    assert_in_range(strlen(page), REPORT_HTML_MAX_BYTES / 2, REPORT_HTML_MAX_BYTES);
    json_auto_t *data = data_of(page);
    assert_int_equal(json_integer_value(json_object_get(data, "lists_cut_at")), 512);
    const json_t *contexts = json_object_get(data, "contexts");
    assert_in_range(json_array_size(contexts), 50, G_N_ELEMENTS(sketches) - 1);
    const json_t *first = json_array_get(contexts, 0);
    assert_true(json_is_true(json_object_get(first, "is_cut")));
    assert_true(g_str_has_suffix(json_string_value(json_object_get(first, "hunks")), "+\n"));
    report_free(report);
}

static void a_small_report_is_whole_and_no_name_ends_its_element(void **state G_GNUC_UNUSED)
{
    const struct row_sketch sketches[] = {
        {"</script><!--<script>", STATUS_CHANGED, "bytes=10", "bytes=12", NULL},
        {"A:B()", STATUS_SAME, "bytes=10", "assert:</script>", NULL},
    };
    struct report *report = REPORT_OF(sketches);
    g_autofree char *page = report_html(report);
    json_auto_t *data = data_of(page);
    assert_true(json_is_null(json_object_get(data, "lists_cut_at")));
    const char *failed, *changed;
    assert_int_equal(json_unpack(data, "{s[{s{ss}} {s{ss}}!]}", "contexts", "row", "method",
                                 &failed, "row", "method", &changed),
                     0);
    assert_string_equal(failed, sketches[1].method);
    assert_string_equal(changed, sketches[0].method);
    report_free(report);
}

static void a_move_on_an_edge_is_in_the_bucket_past_it(void **state G_GNUC_UNUSED)
{
    const int moves[][2] = {{1000, 991}, {1000, 990}, {1000, 1499}, {1000, 1500}, {0, 1}, {7, 7}};
    struct distribution size = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        distribution_add(
            &size, headline_of(HEADLINE_SIZE, false),
            (struct pair){true, fixed_from_int(moves[i][0]), fixed_from_int(moves[i][1])});
    const struct distribution expected = {1, {{1, 1}, {[5] = 1, 2}}};
    assert_memory_equal(&size, &expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_names_diffs_and_lists_are_cut_to_the_limit),
        cmocka_unit_test(a_small_report_is_whole_and_no_name_ends_its_element),
        cmocka_unit_test(a_move_on_an_edge_is_in_the_bucket_past_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Users' text in Markdown, on a terminal and in a spreadsheet, and the comment's size. */
#include "base/printable.h"
#include "dashboards/data/contexts_csv.h"
#include "dashboards/format/markdown.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/terminal/terminal.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

UNIT_TEST(markup_in_a_name_is_escaped)
{
    static const char *const names[][2] = {
        {"A`1[B`1[int]]:M[int](int)", "A&#96;1[B&#96;1[int]]:M[int]&#40;int)"},
        {"<<Main>$>g__Run|0_1", "&lt;&lt;Main&gt;&#36;&gt;g__Run&#124;0_1"},
        {"System.__Canon,int*,int&", "System.&#95;&#95;Canon,int&#42;,int&amp;"},
        {"@a clo@1", "@<!---->a clo@1"},
        {"a\nb\\", "a&#92;x0Ab&#92;"},
        {"www.a http://b ~c~", "www&#46;a http&#58;//b &#126;c&#126;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) out = g_string_new("");
        markdown_text(&(struct markdown){out, false}, names[i][0]);
        assert_string_equal(out->str, names[i][1]);
    }
}

UNIT_TEST(no_line_closes_a_fence)
{
    g_autoptr(GString) out = g_string_new("");
    markdown_fence(&(struct markdown){out, false}, "diff", " ````\n`");
    assert_string_equal(out->str, "`````diff\n ````\n`\n`````\n");
}

UNIT_TEST(control_characters_are_spelled_out)
{
    g_autofree char *text = printable("a\033[2J\xC2\x9B\xFF \xE2\x80\x9Cq\xE2\x80\x9D");
    assert_string_equal(text, "a\\x1B[2J\\u009B\\xFF \xE2\x80\x9Cq\xE2\x80\x9D");

    static const struct row_sketch rows[] = {{"M\033[1m", 0, "bytes=4", "crash:\033[0m\n", NULL}};
    struct report *report = REPORT_OF(rows);
    g_autofree char *summary = terminal_summary(report, false);
    assert_holds(summary, "crash in 1 context, 1 M\\x1B[1m: \\x1B[0m\\x0A\n");
    assert_lacks(summary, "\033");
    report_free(report);
}

static unsigned count_of(const char *text, const char *part)
{
    unsigned count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

UNIT_TEST(a_comment_fits_any_cap_and_keeps_the_totals)
{
    static const struct row_sketch rows[] = {
        {"A`1[B`1[int]]:Take()", STATUS_CHANGED, "bytes=60", "bytes=30", NULL},
        {"A:<Main>g__Go|0_1()", STATUS_CHANGED, "bytes=20", "bytes=25", NULL},
        {"A:Put(System.__Canon)", STATUS_CHANGED, "bytes=20", "bytes=15", NULL},
    };
    struct report *report = REPORT_OF(rows);
    for (size_t cap = 400; cap < 5000; cap += 50) {
        g_autofree char *comment = report_comment(report, cap, NULL);
        assert_in_range(strlen(comment), 1, cap);
        assert_holds(comment, "|3 of 3|-30 (-30.00%)|");
        assert_int_equal(count_of(comment, "<details>"), count_of(comment, "</details>"));
        assert_int_equal(count_of(comment, "```") % 2, 0);
        unsigned examples = count_of(comment, "-context ");
        assert_int_equal(count_of(comment, "+call "), examples);
        if (examples < 3)
            assert_holds(comment, format_count_of(3 - examples, "example").text);
    }
    g_autoptr(GError) error = NULL;
    assert_null(report_comment(report, 100, &error));
    assert_holds(error->message, "the totals alone take");
    report_free(report);
}

static void the_csv_keeps_names_and_leaves_the_unknown_empty(void **state)
{
    static const struct row_sketch rows[] = {
        {"<Module>:Say\"a,b\"()", STATUS_CHANGED, "bytes=8 perfscore=~1.5 memory.A=7",
         "bytes=4 perfscore=2 Clones=-1", NULL},
        {"=1+1", 0, "bytes=8", "assert:-x", "Tier0"},
    };
    g_autofree char *path = g_build_filename(*state, "contexts.csv", NULL);
    struct report *report = REPORT_OF(rows);
    struct contexts_csv *csv = contexts_csv_open(path, report, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct row row;
        row_from_sketch(&row, &rows[i], i + 1);
        contexts_csv_add(csv, &(struct report_source){"linux-x64", "app", "A.dll", 0}, &row);
        row_fini(&row);
    }
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    assert_true(contexts_csv_close(csv, NULL));
    contexts_csv_abandon(contexts_csv_open(path, report, NULL));

    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(
        text,
        "collection,target,context,method,tier,status,base_bytes,diff_bytes,base_perfscore,"
        "diff_perfscore,base_spills,diff_spills,estimated,base_Clones,diff_Clones,base_memory.A,"
        "diff_memory.A,estimated_columns,file,minopts,outcome_base,outcome_diff,note_base,"
        "note_diff,pattern,unsure\n"
        "app,linux-x64,1,\"<Module>:Say\"\"a,b\"\"()\",FullOpts,changed,8,4,1.5,2,,,true,,-1,7,,"
        "base_perfscore,A.dll,false,compiled,compiled,,,,\n"
        "app,linux-x64,2,'=1+1,Tier0,failed,8,,,,,,false,,,,,,A.dll,true,compiled,assert,,'-x,,\n");

    g_autoptr(GError) error = NULL;
    g_autofree char *nowhere = g_build_filename(*state, "missing", "contexts.csv", NULL);
    assert_null(contexts_csv_open(nowhere, report, &error));
    assert_holds(error->message, "cannot write");
    report_free(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_in_a_name_is_escaped),
        cmocka_unit_test(no_line_closes_a_fence),
        cmocka_unit_test(control_characters_are_spelled_out),
        cmocka_unit_test(a_comment_fits_any_cap_and_keeps_the_totals),
        cmocka_unit_test_setup_teardown(the_csv_keeps_names_and_leaves_the_unknown_empty,
                                        folder_setup, folder_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

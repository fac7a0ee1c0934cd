/* An unsure estimate is counted and marked, and decides nothing. */
#include "dashboards/report/describe.h"
#include "dashboards/report/gates.h"
#include "dashboards/report/remarks.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

static const struct row_sketch rows[] = {
    {"Sure", STATUS_CHANGED, "bytes=10 perfscore=~100", "bytes=9 perfscore=~90", NULL},
    {"Cloned", STATUS_CHANGED, "bytes=10 perfscore=~?100", "bytes=10 perfscore=~?900", NULL},
    {"Peeled", STATUS_CHANGED, "bytes=10 perfscore=~?100", "bytes=10 perfscore=~?800", NULL},
};

UNIT_TEST(it_sets_no_verdict_and_leads_no_list)
{
    struct report *report = REPORT_OF(rows);
    const struct report_target *target = report->targets->pdata[0];
    assert_int_equal(report_verdict(report), VERDICT_IMPROVED);
    assert_string_equal(describe_metric(target->summary, HEADLINE_PERFSCORE, OPTS_ALL).text,
                        "-10.00% est.");
    assert_int_equal(target->top_changes.by_amount[headline_of(HEADLINE_PERFSCORE, true)][1].count,
                     0);
    report_free(report);
}

UNIT_TEST(it_is_less_worth_timing_than_a_sure_score_that_stood_still)
{
    static const struct row_sketch benchmarks[] = {
        {"Cloned", STATUS_CHANGED, "bytes=10 perfscore=~?100", "bytes=90 perfscore=~?900", NULL},
        {"Still", STATUS_CHANGED, "bytes=10 perfscore=~100", "bytes=9 perfscore=~100", NULL},
    };
    struct report *report = report_new();
    struct report_source source = {.target = "linux-x64", .collection = "benchmarks.mch"};
    report_add_sketches(report, &source, benchmarks, G_N_ELEMENTS(benchmarks));
    report_finish(report, sketch_diff, NULL);
    const struct report_target *target = report->targets->pdata[0];
    assert_string_equal(target->worth_timing.entries[0].kept->row.method, "Still");
    report_free(report);
}

UNIT_TEST(a_gate_holds_and_says_how_little_it_saw)
{
    for (size_t first = 0; first < 2; first++) {
        struct report *report = report_of_sketches(rows + first, G_N_ELEMENTS(rows) - first);
        g_autoptr(GArray) gates = gates_parse(
            (char *[]){(char *)"perfscore=1%", (char *)"perfscore,by=worst", NULL}, NULL);
        gates_check(gates, report);
        assert_false(report_has_crossed_gates(report));
        assert_holds(report->notices[NOTICE_GATE_HELD]->pdata[0], "unsure in 2 of");
        assert_int_equal(report->notices[NOTICE_WARNING]->len, 2);
        assert_holds(report->notices[NOTICE_WARNING]->pdata[0], "says little");
        report_free(report);
    }
}

UNIT_TEST(a_stored_summary_keeps_the_count)
{
    struct report *report = REPORT_OF(rows);
    const struct report_target *target = report->targets->pdata[0];
    json_auto_t *json = summary_to_json(target->summary);
    struct summary *read = summary_from_json(json, NULL);
    g_autoptr(GArray) remarks = remarks_of_summary(read);
    g_autoptr(GString) texts = g_string_new(NULL);
    for (unsigned i = 0; i < remarks->len; i++)
        g_string_append(texts, g_array_index(remarks, struct remark, i).before);
    assert_holds(texts->str, "PerfScore (est.): the estimate is unsure in 2 of 3 contexts");
    summary_free(read);
    report_free(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_sets_no_verdict_and_leads_no_list),
        cmocka_unit_test(it_is_less_worth_timing_than_a_sure_score_that_stood_still),
        cmocka_unit_test(a_gate_holds_and_says_how_little_it_saw),
        cmocka_unit_test(a_stored_summary_keeps_the_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

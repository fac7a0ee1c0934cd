#include "dashboards/report/gates.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

#define EMPTY_METHODS 32

static const struct row_sketch libraries[] = {
    {"Big", STATUS_CHANGED, "bytes=1000 perfscore=~1000 spills=4",
     "bytes=1030 perfscore=~900 spills=4", NULL},
    {"Tiny", STATUS_CHANGED, "bytes=10 perfscore=~10 spills=0", "bytes=20 perfscore=~40 spills=1",
     NULL},
    {"Peek", STATUS_ADDRESS_ONLY, "bytes=90", "bytes=190", NULL},
    {"Same", STATUS_SAME, "bytes=900 perfscore=~5", "bytes=900 perfscore=~5", NULL},
    {"Lost", 0, "bytes=8", "missed", NULL},
    {"Never", 0, "missed", "missed", NULL},
    {"Always", 0, "crash", "crash", NULL},
};
static const struct row_sketch benchmarks[] = {
    {"Wins", STATUS_CHANGED, "bytes=2000 Clones=1", "bytes=1964 Clones=2", NULL},
};

/* The notices of one gate, each on a line that starts with "crossed" or "held". */
static char *check(const char *gate, unsigned shards_left)
{
    struct report *report = report_new();
    report_add_sketches(report, &(struct report_source){"linux-x64", "libraries", NULL, 0},
                        libraries, G_N_ELEMENTS(libraries));
    report_add_sketches(report, &(struct report_source){"linux-x64", "benchmarks", NULL, 0},
                        benchmarks, G_N_ELEMENTS(benchmarks));
    /* So many more that the few which were not compared leave the gates checkable. */
    for (int i = 0; i < EMPTY_METHODS; i++)
        report_add_sketches(report, &(struct report_source){"linux-x64", "libraries", NULL, 0},
                            &(struct row_sketch){"Empty", STATUS_SAME, "bytes=0", "bytes=0", NULL},
                            1);
    report_set_progress(report, 2, 2 + shards_left);
    g_autoptr(GArray) gates = gates_parse((char *[]){(char *)gate, NULL}, NULL);
    gates_check(gates, report);

    GString *text = g_string_new("");
    for (int kind = NOTICE_GATE_CROSSED; kind <= NOTICE_GATE_HELD; kind++)
        for (unsigned i = 0; i < report->notices[kind]->len; i++)
            g_string_append_printf(text, "%s%s\n", kind == NOTICE_GATE_HELD ? "held" : "crossed",
                                   (char *)report->notices[kind]->pdata[i] + strlen(gate));
    assert_int_equal(report_has_crossed_gates(report), g_str_has_prefix(text->str, "crossed"));
    report_free(report);
    return g_string_free(text, false);
}

UNIT_TEST(each_gate_says_what_it_found)
{
    static const char *const cases[][2] = {
        {"bytes", "crossed on linux-x64: Size moved by +4 (+0.10%)\n"},
        {"bytes=0.1%", "held"},
        {"bytes=0.09%", "crossed"},
        {"size=4", "held"},
        {"bytes=3,target=linux-*", "crossed"},
        {"bytes=1%,collection=*", "crossed on linux-x64, libraries: Size moved by +40 (+2.00%)\n"
                                  "held on linux-x64, benchmarks: Size moved by -36 (-1.80%)\n"},
        {"bytes=29,by=worst", "crossed on linux-x64: Size moved by +30 (+3.00%) in Big\n"},
        {"bytes=100%,by=worst", "held on linux-x64: Size moved by +10 (+100.00%) in Tiny\n"},
        {"bytes,by=worst,collection=bench*", "held on linux-x64, benchmarks: Size rose in no"},
        {"spills=900%,by=worst", "crossed on linux-x64: Spills moved by +1 (new) in Tiny\n"},
        {"PerfScore=60%", "crossed on linux-x64: the geomean of PerfScore (est.) over 2 contexts "
                          "with diffs is +89.7367%\n"},
        {"perfscore=60%,by=geomean-all", "held"},
        {"perfscore,by=sum", "held on linux-x64: PerfScore (est.) moved by -70.00"},
        {"clones", "crossed on linux-x64: Clones moved by +1"},
        {"misses", "crossed on linux-x64: 1 (2.50%) of the contexts newly missed\n"},
        {"misses=2.5%", "held"},
        {"failures", "held on linux-x64: 0 (0.00%) of the contexts newly failed\n"},
        {"byts=1%", "crossed on linux-x64: it cannot be checked"},
        {"bytes=9%,target=linux-arm64", "crossed on this run: it cannot be checked"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *notices = check(cases[i][0], 0);
        if (!g_str_has_prefix(notices, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], notices);
    }
}

UNIT_TEST(figures_yet_to_come_cross_no_gate)
{
    g_autofree char *notices = check("spill_weight", 1);
    assert_string_equal(notices, "");
}

UNIT_TEST(a_malformed_gate_is_refused_with_the_reason)
{
    static const char *const cases[][2] = {
        {"", "start with a metric"},
        {"0.1%", "start with a metric"},
        {"bytes=", "zero or more"},
        {"bytes=-1", "zero or more"},
        {"bytes=0,1%", "decimal with a point"},
        {"bytes=1,spills=2", "a flag of its own"},
        {"bytes=1,", "after a comma"},
        {"bytes=1,by=mean", "sum, geomean"},
        {"bytes=1,target=x64", "linux-x64"},
        {"perfscore=5", "in percent"},
        {"misses,by=worst", "counted"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(gates_parse((char *[]){(char *)cases[i][0], NULL}, &error));
        assert_int_equal(error_code_of(error), ERROR_INPUT);
        assert_holds(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gate_says_what_it_found),
        cmocka_unit_test(figures_yet_to_come_cross_no_gate),
        cmocka_unit_test(a_malformed_gate_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

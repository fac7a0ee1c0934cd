/* What a report says of the results that are easy to get wrong. */
#include "base/json.h"
#include "dashboards/data/report_json.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/terminal/terminal.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

/* The report's Markdown without colours, its terminal summary and its JSON. Frees the report. */
static char *views_of(struct report *report)
{
    g_autofree char *markdown = report_comment(report, COMMENT_MAX_BYTES, NULL);
    g_autofree char *terminal = terminal_summary(report, false);
    json_auto_t *json = report_to_json(report);
    g_autofree char *json_text = json_to_text(json);
    report_free(report);
    return g_strconcat(markdown, terminal, json_text, NULL);
}

UNIT_TEST(a_rise_from_zero_is_new_and_tops_the_list)
{
    static const struct row_sketch rows[] = {
        {"Still", STATUS_SAME, "bytes=20 spills=0", "bytes=20 spills=0", NULL},
        {"Starts", STATUS_CHANGED, "bytes=20 spills=0", "bytes=30 spills=1", NULL},
        {"Triples", STATUS_CHANGED, "bytes=50 spills=2", "bytes=60 spills=6", NULL},
        {"Eases", STATUS_CHANGED, "bytes=50 spills=8", "bytes=40 spills=6", NULL},
    };
    g_autofree char *text = views_of(REPORT_OF(rows));
    assert_holds(text, "|Spills|4 compared|10|+3|-2/+5|+30.00%|+22.47%|0.00%|1|2|");
    assert_holds(text, "Top method regressions (percentages):\n"
                       "          +1 (new) : 2.dasm - Starts (FullOpts)\n"
                       "          +4 (+200.00% of base) : 3.dasm - Triples (FullOpts)\n");
    assert_holds(text, "No figures (n/a) for PerfScore.");
}

UNIT_TEST(a_small_change_survives_beside_huge_scores)
{
    static const struct row_sketch rows[] = {
        {"Deep", STATUS_SAME, "perfscore=70000000000000008", "perfscore=70000000000000008", NULL},
        {"Small", STATUS_CHANGED, "perfscore=8", "perfscore=6", NULL},
        {"A", STATUS_SAME, "perfscore=1.25", "perfscore=1.25", NULL},
        {"B", STATUS_SAME, "perfscore=1", "perfscore=1", NULL},
        {"C", STATUS_SAME, "perfscore=1", "perfscore=1", NULL},
    };
    g_autofree char *text = views_of(REPORT_OF(rows));
    assert_holds(text, "|5 compared|70,000,000,000,000,019.25|-2.00|-2.00/+0.00|-0.00%|-5.59%|");
    assert_holds(text, "|1 with diffs|8.00|-2.00|-2.00/+0.00|-25.00%|-25.00%|-25.00%|");
    assert_holds(text, "\"diff\":\"70000000000000017.25\"");
    assert_holds(text, "Deep is 100.00% of the base's sum. Without it: 11.25 -> 9.25 (-17.78%).");
}

UNIT_TEST(an_outlier_that_turns_the_sum_is_named)
{
    static const struct row_sketch rows[] = {
        {"Loop", STATUS_CHANGED, "perfscore=1000", "perfscore=1100", NULL},
        {"A", STATUS_CHANGED, "perfscore=10", "perfscore=5", NULL},
        {"B", STATUS_CHANGED, "perfscore=10", "perfscore=5", NULL},
    };
    g_autofree char *text = views_of(REPORT_OF(rows));
    assert_holds(text, "# JIT diff: improved\n");
    assert_holds(text, "the sum (+8.82%) and the geomean (-34.97%) over contexts with diffs "
                       "disagree. <code>Loop</code> (+100.00) is the whole of the rise. "
                       "Without it: 20.00 -> 10.00 (-50.00%).");
    assert_holds(text, "\"sum_and_geomean_disagree\":true");
}

UNIT_TEST(contexts_of_one_name_do_not_cancel)
{
    static const struct row_sketch rows[] = {
        {"Twin", STATUS_CHANGED, "bytes=20", "bytes=28", "Tier1"},
        {"Twin", STATUS_CHANGED, "bytes=40", "bytes=32", "Tier1"},
        {"Twin", STATUS_SAME, "bytes=90", "bytes=90", "Tier0"},
    };
    struct report *report = report_new();
    report_add_sketches(report, &(struct report_source){"linux-x64", "app", "App.dll", 0}, rows, 3);
    report_finish(report, NULL, NULL);
    g_autofree char *text = views_of(report);
    assert_holds(text, "|**mixed**|2 of 3|+0 (0.00%)|\n");
    assert_holds(text, "There are diffs, but no clear change");
    assert_holds(text, "3 contexts (1 MinOpts, 2 FullOpts)");
    assert_holds(text, "+0 : App.dll (0.00% of base, -8/+8)");
    assert_holds(text, "<summary>FullOpts (+0 bytes)");
    assert_lacks(text, "<summary>MinOpts");
}

UNIT_TEST(failures_lead_and_totals_leave_out_what_one_side_lacks)
{
    static const struct row_sketch rows[] = {
        {"Grows", STATUS_CHANGED, "bytes=100", "bytes=110", NULL},
        {"Stays", STATUS_SAME, "bytes=900", "bytes=900", "Tier0"},
        {"Lost", 0, "bytes=300", "missed", NULL},
        {"Found", 0, "missed", "bytes=70", NULL},
        {"Dies2", 0, "bytes=20", "assert:a | b", NULL},
        {"Dies1", 0, "bytes=10", "assert:a | b", NULL},
        {"Old", 0, "crash", "crash", NULL},
        {"Gone", 0, "bytes=5", "absent", NULL},
    };
    struct report *report = REPORT_OF(rows);
    assert_true(report_has_failures(report));
    g_autofree char *text = views_of(report);
    assert_true(g_str_has_prefix(text, "# JIT diff: regressed, with failures\n\n"
                                       "Size got worse on linux-x64.\n\n"
                                       "- **Failed:** 3 contexts, 2 of them in the diff alone\n"));
    assert_holds(text, "|diff|assert|<code>a &#124; b</code>|<code>Dies1 (FullOpts)</code> in "
                       "sample.mch, context <code>6</code>|2|");
    assert_holds(text, "|1 of 2|+10 (+1.00%)|\n");
    assert_holds(text, "3 failed, 2 missed, 1 base-only (1 missed by the diff alone) on linux-x64");
    assert_holds(text, "MISSED contexts: base: 1 (12.50%), diff: 1 (12.50%)");
    assert_holds(text, "Newly missed by the diff: 1 context, holding 300 bytes");
    assert_holds(text, "|all|all|8|1,335|1,080|");
}

UNIT_TEST(printed_and_estimated_figures_never_share_a_sum)
{
    static const struct row_sketch rows[] = {
        {"Printed", STATUS_CHANGED, "perfscore=10", "perfscore=9", NULL},
        {"Guessed", STATUS_CHANGED, "perfscore=~100", "perfscore=~80", NULL},
        {"Neither", STATUS_CHANGED, "perfscore=1000 spills=1", "perfscore=~1 spills=~9", NULL},
    };
    g_autofree char *text = views_of(REPORT_OF(rows));
    assert_holds(text, "|3 of 3|-10.00%; -20.00% est.|\n");
    assert_holds(text, "|PerfScore|1 compared|10.00|-1.00|");
    assert_holds(text, "|PerfScore (est.)|1 compared|100.00|-20.00|");
    assert_holds(text, "Top method improvements (PerfScore, est.)");
}

UNIT_TEST(an_address_only_delta_is_true_but_no_win)
{
    static const struct row_sketch rows[] = {
        {"Peek", STATUS_ADDRESS_ONLY, "bytes=40", "bytes=36", NULL},
    };
    g_autofree char *text = views_of(REPORT_OF(rows));
    assert_holds(text, "|**no diffs**|0 of 1|-4 (-10.00%)|");
    assert_holds(text, "Size: -4 is in 1 context where only addresses differ");
    assert_lacks(text, "Top method");
}

UNIT_TEST(counters_and_memory_move_in_same_rows)
{
    static const struct row_sketch rows[] = {
        {"M", STATUS_SAME, "Clones=2 Idle=1 memory.A=50 memory.B=900 memory.C=7",
         "Clones=3 Idle=1 memory.A=60 memory.B=100 memory.C=7", NULL},
    };
    g_autofree char *text = views_of(REPORT_OF(rows));
    assert_holds(text, "|Clones|2|+1|-0/+1|+50.00%|0|1|\n\n");
    assert_holds(text, "|B|900|-800|-800/+0|-88.89%|1|0|\n|A|50|+10|-0/+10|+20.00%|0|1|\n\n");
}

UNIT_TEST(the_verdict_follows_the_rule)
{
    static const struct row_sketch rows[] = {
        {"no data", 0, "missed", "bytes=4", NULL},
        {"no diffs", STATUS_SAME, "perfscore=4", "perfscore=8", NULL},
        {"mixed", STATUS_GC_ONLY, "bytes=4", "bytes=4", NULL},
        {"improved", STATUS_CHANGED, "bytes=8 perfscore=2", "bytes=4 perfscore=2", NULL},
        {"regressed", STATUS_CHANGED, "bytes=8 spills=~0", "bytes=8 spills=~1", NULL},
        {"mixed", STATUS_CHANGED, "bytes=8 perfscore=2", "bytes=4 perfscore=3", NULL},
        {"improved", STATUS_CHANGED, "bytes=8 perfscore=1e6", "bytes=4 perfscore=1000001", NULL},
        {"improved", STATUS_CHANGED, "bytes=8 spills=~200", "bytes=4 spills=~201", NULL},
        {"mixed", STATUS_CHANGED, "bytes=8 spills=200", "bytes=4 spills=201", NULL},
        {"improved", STATUS_CHANGED, "bytes=8 perfscore=~2000", "bytes=4 perfscore=~2001", NULL},
        {"improved", STATUS_CHANGED, "spills=1 spill_weight=8", "spills=2 spill_weight=1", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct report *report = report_of_sketches(&rows[i], 1);
        assert_string_equal(verdict_name(report_verdict(report)), rows[i].method);
        report_free(report);
    }
    assert_int_equal(verdict_join(VERDICT_IMPROVED, VERDICT_REGRESSED), VERDICT_MIXED);
    assert_int_equal(verdict_join(VERDICT_NO_DIFFS, VERDICT_REGRESSED), VERDICT_REGRESSED);
    assert_int_equal(verdict_join(VERDICT_NO_DIFFS, VERDICT_NO_DATA), VERDICT_NO_DATA);
}

UNIT_TEST(a_report_of_nothing_yet_is_partial)
{
    struct report *report = report_new();
    report_add_collection(report, "linux-x64", "app");
    report_set_progress(report, 0, 7);
    report_finish(report, NULL, NULL);
    g_autofree char *text = views_of(report);
    assert_holds(text, "# JIT diff: no data so far (partial: 0 of 7 shards)");
    assert_lacks(text, "|app|");
    assert_holds(text, "\"partial\":{\"shards_done\":0,\"shards_total\":7}");
}

UNIT_TEST(the_superpmi_summaries_keep_its_layout)
{
    static const struct row_sketch rows[] = {
        {"M", STATUS_CHANGED, "bytes=2000 perfscore=10", "bytes=1964 perfscore=9", NULL},
        {"N", STATUS_SAME, "bytes=8 perfscore=1", "bytes=8 perfscore=1", NULL},
    };
    struct report *report = REPORT_OF(rows);
    g_autofree char *brief = report_diff_short_summary(report, report->targets->pdata[0]);
    g_autofree char *full = report_diff_summary(report, report->targets->pdata[0]);
    report_free(report);
    assert_true(g_str_has_prefix(full, brief));
    assert_holds(brief,
                 "\n<details>\n<summary>Overall (<span style=\"color:green\">-36</span> bytes)"
                 "</summary>\n<div style=\"margin-left:1em\">\n\n"
                 "|Collection|Base size (bytes)|Diff size (bytes)|PerfScore in Diffs|\n"
                 "|---|--:|--:|--:|\n|sample.mch|2,008|");
    assert_lacks(brief, "Example diffs");
    assert_holds(full, "```diff\n-context 1\n+call M\n```\n");
    assert_holds(full, "-5.1317%");
    assert_holds(full, "Total bytes of delta: -36 (-1.79% of base)");

    report = report_of_sketches(&rows[1], 1);
    g_autofree char *empty = report_diff_short_summary(report, report->targets->pdata[0]);
    assert_string_equal(empty, "");
    report_free(report);
}

/* The contexts of the first collection's examples, run together. Frees the report. */
static char *example_contexts(struct report *report)
{
    const struct report_target *target = report->targets->pdata[0];
    const struct report_collection *collection = target->collections->pdata[0];
    GString *contexts = g_string_new("");
    for (unsigned i = 0; i < collection->examples.count; i++)
        g_string_append(contexts, collection->examples.chosen[i].kept->row.context);
    report_free(report);
    return g_string_free(contexts, false);
}

UNIT_TEST(examples_prefer_an_edit_not_yet_shown)
{
    static const char *const patterns[] = {"-mov", "-mov", "-lea"};
    struct report *report = report_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(patterns); i++) {
        char method[] = {(char)('A' + i), '\0'};
        struct row row;
        row_from_sketch(
            &row, &(struct row_sketch){method, STATUS_CHANGED, "bytes=9", "bytes=6", NULL}, i);
        row.pattern = g_strdup(patterns[i]);
        report_add_row(report, &(struct report_source){"linux-x64", "app", NULL, 0}, &row);
        row_fini(&row);
    }
    report_finish(report, sketch_diff, NULL);
    g_autofree char *contexts = example_contexts(report);
    assert_string_equal(contexts, "021");
}

UNIT_TEST(examples_prefer_short_diffs_and_distinct_methods)
{
    static const struct row_sketch rows[] = {
        {"Halves", STATUS_CHANGED, "bytes=1000", "bytes=500", NULL},
        {"Twin", STATUS_CHANGED, "bytes=100", "bytes=90", NULL},
        {"Twin", STATUS_CHANGED, "bytes=100", "bytes=80", NULL},
        {"Slight", STATUS_CHANGED, "bytes=100", "bytes=99", NULL},
        {"Swaps", STATUS_CHANGED, "bytes=100", "bytes=100", NULL},
    };
    g_autofree char *contexts = example_contexts(REPORT_OF(rows));
    assert_string_equal(contexts, "3415");

    g_autofree char *cut = example_cut(g_strnfill(2 * EXAMPLE_MAX_LINES, '\n'));
    assert_string_equal(cut + EXAMPLE_MAX_LINES, "...\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rise_from_zero_is_new_and_tops_the_list),
        cmocka_unit_test(a_small_change_survives_beside_huge_scores),
        cmocka_unit_test(an_outlier_that_turns_the_sum_is_named),
        cmocka_unit_test(contexts_of_one_name_do_not_cancel),
        cmocka_unit_test(failures_lead_and_totals_leave_out_what_one_side_lacks),
        cmocka_unit_test(printed_and_estimated_figures_never_share_a_sum),
        cmocka_unit_test(an_address_only_delta_is_true_but_no_win),
        cmocka_unit_test(counters_and_memory_move_in_same_rows),
        cmocka_unit_test(the_verdict_follows_the_rule),
        cmocka_unit_test(a_report_of_nothing_yet_is_partial),
        cmocka_unit_test(the_superpmi_summaries_keep_its_layout),
        cmocka_unit_test(examples_prefer_an_edit_not_yet_shown),
        cmocka_unit_test(examples_prefer_short_diffs_and_distinct_methods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

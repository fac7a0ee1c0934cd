/* The first screen of the comment, for runs of any size, and the terminal's commands. */
#include "dashboards/format/format.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/terminal/terminal.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

/* Posting adds a marker, an empty line and a link. */
#define UNFOLDED_MAX (80 - 3)
#define FRAMEWORK_CONTEXTS 267000

static const char *const targets[] = {"linux-x64",   "linux-arm64", "windows-x64",
                                      "windows-x86", "linux-arm",   "osx-arm64"};
static const char *const tails[] = {"+ <epilog>", "- jmp IG; + <epilog>", "+ jmp IG",
                                    "+ mov reg, imm; + <store> [mem]; + jmp IG"};

/* Far longer than the first screen, with its one change in the middle. */
static char *long_diff(const struct report_source *source G_GNUC_UNUSED, const struct row *row,
                       unsigned context_lines G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    GString *text = g_string_new("@@ -1,100 +1,101 @@\n");
    for (unsigned i = 0; i < 100; i++)
        g_string_append_printf(text, "%s       nop\n", i == 50 ? "+       ret\n " : " ");
    g_string_append_printf(text, " ; %s\n", row->context);
    return g_string_free(text, false);
}

struct run {
    unsigned targets;
    unsigned contexts; /* of each target */
    unsigned failures; /* of each target, every one with its own message */
    bool targets_differ;
};

/* One context in four changes: two in three of those by a variation of one edit, and the others
 * each in their own way. */
static void make_row(struct row *row, const struct run *run, unsigned target, unsigned number)
{
    unsigned change = number / 4;
    bool changes = number % 4 == 0;
    unsigned growth = changes ? 1 + change % 7 + (run->targets_differ ? target : 0) : 0;
    g_autofree char *method = g_strdup_printf("Type`1[int]:Method%u()", number);
    g_autofree char *diff =
        number >= run->contexts
            ? g_strdup_printf("assert:number %u", number)
            : g_strdup_printf("bytes=%u perfscore=~%u spills=~%u", 100 + growth, 50 + growth,
                              number == 0 ? 9 + target : number < 40 && number % 8 == 4);
    row_from_sketch(row,
                    &(struct row_sketch){method, changes ? STATUS_CHANGED : STATUS_SAME,
                                         "bytes=100 perfscore=~50 spills=~0", diff, NULL},
                    number);
    if (row->status == STATUS_CHANGED)
        row->pattern = change % 3 < 2 ? g_strdup(tails[change % G_N_ELEMENTS(tails)])
                                      : g_strdup_printf("+ op%u reg", change % 500);
}

static struct report *report_of_run(struct run run)
{
    struct report *report = report_new();
    for (unsigned target = 0; target < run.targets; target++) {
        struct report_source source = {targets[target], "a b's.mch", NULL, 0};
        struct summary *summary = summary_new();
        for (unsigned number = 0; number < run.contexts + run.failures; number++) {
            struct row row;
            make_row(&row, &run, target, number);
            summary_add_row(summary, &row);
            report_add_row(report, &source, &row);
            row_fini(&row);
        }
        report_add_summary(report, &source, summary);
        summary_free(summary);
    }
    report_finish(report, long_diff, NULL);
    return report;
}

/* Every line outside a fold, and the three that make each fold. */
static unsigned count_unfolded(const char *comment)
{
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    unsigned count = 0;
    unsigned depth = 0;
    for (GStrv line = lines; line[1]; line++) {
        if (g_str_equal(*line, "<details>"))
            count += depth++ ? 0 : 3;
        else if (g_str_equal(*line, "</details>"))
            depth--;
        else
            count += depth == 0;
    }
    assert_int_equal(depth, 0);
    return count;
}

/* Checks what holds of every run, frees the report, and returns what precedes the first fold. */
static char *first_screen(struct report *report)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *comment = report_comment(report, COMMENT_MAX_BYTES, &error);
    g_autofree char *page = report_markdown(report);
    report_free(report);
    assert_in_range(count_unfolded(comment), 1, UNFOLDED_MAX);
    char *screen = g_strndup(comment, strstr(comment, "<details>") - comment);
    assert_true(g_str_has_prefix(page, screen));

    static const char *const in_order[] = {
        "# JIT diff: regressed",         "got worse on ",  "|Target|Verdict|",
        "|1|**more returns and jumps**", "```diff\n...\n", "+       ret\n",
        "### Worst regressions",         "|Size +",
    };
    const char *at = screen;
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++) {
        assert_holds(at, in_order[i]);
        at = strstr(at, in_order[i]);
    }
    return screen;
}

UNIT_TEST(a_small_run_shows_its_diff)
{
    g_autofree char *screen =
        first_screen(report_of_run((struct run){.targets = 1, .contexts = 1}));
    assert_holds(screen, "|1 (100%)|+1|");
    assert_lacks(screen, "all other diffs");
}

UNIT_TEST(a_whole_framework_takes_no_more_room)
{
    g_autofree char *screen = first_screen(
        report_of_run((struct run){2, FRAMEWORK_CONTEXTS / 2, .targets_differ = true}));
    assert_holds(screen, "|33,375 of 133,500|");
    assert_holds(screen, "|44,500 (67%)|");
    assert_holds(screen, "||all other diffs||22,250 (33%)|");
}

UNIT_TEST(six_targets_share_what_they_have_in_common)
{
    g_autofree char *apart =
        first_screen(report_of_run((struct run){6, 400, .targets_differ = true}));
    assert_holds(apart, "got worse on all 6 targets. Most diffs are one edit: more returns");
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        assert_holds(apart, short_text_printf("\n|%s|**regressed**|", targets[i]).text);

    struct report *report = report_of_run((struct run){.targets = 2, .contexts = 400});
    report_add_notice(report, NOTICE_WARNING, "For linux-x64, look.");
    report_add_notice(report, NOTICE_WARNING, "For linux-arm64, look.");
    report_add_notice(report, NOTICE_WARNING, "For a.linux-x64.mch, look.");
    report_add_notice(report, NOTICE_WARNING, "For a.linux-arm64.mch, look.");
    g_autofree char *alike = first_screen(report);
    assert_holds(alike, "For linux-arm64 and linux-x64, look.");
    assert_holds(alike, "For a.linux-x64.mch, look.");
}

UNIT_TEST(many_gates_failures_and_notices_are_counted)
{
    struct report *report = report_of_run((struct run){6, 400, 30, true});
    for (enum notice_kind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        for (unsigned i = 0; i < 200; i++)
            report_add_notice(report, kind, short_text_printf("number %u\nof many", i).text);
    g_autofree char *screen = first_screen(report);
    g_autofree char *alerts = g_strndup(screen, strstr(screen, "|Target|") - screen);
    assert_holds(alerts, "- **Gate crossed:** number 0");
    assert_holds(alerts, "- **Failed:** 180 contexts, 180 of them in the diff alone\n"
                         "  - assert in the diff: <code>number 400</code>");
    assert_holds(alerts, "- **Not compared:** 30 failed on each target\n");
    assert_holds(alerts, "199 crossed gates, 199 held gates, 199 failures, 29 failure messages, "
                         "199 warnings, 199 skipped files, 199 notes\n");
    assert_holds(screen, " remarks on the totals\n");
}

UNIT_TEST(what_did_not_move_has_no_row_or_column)
{
    static const struct row_sketch changed[] = {{"M", STATUS_CHANGED,
                                                 "bytes=8 perfscore=2 spills=1",
                                                 "bytes=4 perfscore=2 spills=1", NULL}};
    static const struct row_sketch same[] = {{"M", STATUS_SAME, "bytes=8", "bytes=8", NULL}};
    struct report *report = report_new();
    for (unsigned i = 0; i < 3; i++)
        report_add_sketches(report, &(struct report_source){targets[i], "app", NULL, 0},
                            i < 2 ? changed : same, 1);
    report_finish(report, sketch_diff, NULL);
    g_autofree char *page = report_markdown(report);
    report_free(report);
    assert_holds(page, "Size got better on linux-x64 and linux-arm64; the code is unchanged on "
                       "windows-x64.\n");
    assert_holds(page, "\n|linux-x64 and linux-arm64|**improved**|1 of 1|-4 (-50.00%)|\n\n");
    assert_holds(page, "No change in PerfScore, spills. No diffs in the 1 context compared on "
                       "windows-x64.");
    assert_lacks(page, "|Spills|");
    assert_lacks(page, "|PerfScore|");
}

UNIT_TEST(unsure_estimates_are_counted_and_claim_nothing)
{
    static const struct row_sketch rows[] = {
        {"A", STATUS_CHANGED, "bytes=8 perfscore=~2 spills=~1", "bytes=4 perfscore=~2 spills=~1",
         NULL},
        {"B", STATUS_CHANGED, "bytes=8 perfscore=~?2 spills=~1", "bytes=4 perfscore=~?9 spills=~1",
         NULL},
    };
    struct report *report = REPORT_OF(rows);
    g_autofree char *page = report_markdown(report);
    report_free(report);
    assert_holds(
        page, "No change in spills. No sure change in PerfScore.\n\n"
              "- **Unsure estimates, left out:** PerfScore in 1 of the 2 contexts with diffs\n\n");
    assert_lacks(page, "Worst regressions");
}

UNIT_TEST(instantiations_of_a_method_are_one_regression)
{
    static const struct row_sketch rows[] = {
        {"A`1[int]:Go()", STATUS_CHANGED, "bytes=10", "bytes=90", NULL},
        {"A`1[long]:Go()", STATUS_CHANGED, "bytes=10", "bytes=80", NULL},
        {"B:Go()", STATUS_CHANGED, "bytes=10", "bytes=11", NULL},
    };
    struct report *report = REPORT_OF(rows);
    g_autofree char *summary = terminal_summary(report, false);
    report_free(report);
    assert_holds(summary, "regression: Size +80 (+800.00%) in A`1[int]:Go() (FullOpts)\n"
                          "regression: Size +1 (+10.00%) in B:Go() (FullOpts)\nverdict");
}

UNIT_TEST(the_terminal_quotes_its_commands)
{
    struct report *report = report_of_run((struct run){.targets = 2, .contexts = 1});
    report_add_collection(report, targets[0], "other");
    report->run = 12;
    g_auto(GStrv) words = g_strsplit("--state,/my $HOME", ",", -1);
    report->source_words = words;
    g_autofree char *summary = terminal_summary(report, false);
    report_free(report);
    assert_holds(summary,
                 "pattern: more returns and jumps, in 2 (100%) of the contexts with diffs, "
                 "+2 bytes\n    jitfarm show --run 12 --state '/my $HOME' "
                 "--target linux-x64 --collection 'a b'\\''s.mch' 0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_run_shows_its_diff),
        cmocka_unit_test(a_whole_framework_takes_no_more_room),
        cmocka_unit_test(six_targets_share_what_they_have_in_common),
        cmocka_unit_test(many_gates_failures_and_notices_are_counted),
        cmocka_unit_test(what_did_not_move_has_no_row_or_column),
        cmocka_unit_test(unsure_estimates_are_counted_and_claim_nothing),
        cmocka_unit_test(instantiations_of_a_method_are_one_regression),
        cmocka_unit_test(the_terminal_quotes_its_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

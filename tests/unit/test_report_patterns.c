#include "tests/support/unit.h"

#include "dashboards/data/report_json.h"
#include "dashboards/markdown/report_markdown.h"
#include "tests/support/rows.h"

static const struct report_source source = {"linux-x64", "sample.mch", NULL, 0};

static struct report *report_of_rows(const struct row *rows, const unsigned *order, unsigned count)
{
    struct report *report = report_new();
    struct summary *summary = summary_new();
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        report->groupings[grouping] = true;
    for (unsigned i = 0; i < count; i++) {
        summary_add_row(summary, &rows[order ? order[i] : i]);
        report_add_row(report, &source, &rows[order ? order[i] : i]);
    }
    report_add_summary(report, &source, summary);
    summary_free(summary);
    report_finish(report, sketch_diff, NULL);
    return report;
}

static fixed bytes_of(const struct group_totals *totals)
{
    return sums_delta(totals->sums[headline_of(HEADLINE_SIZE, false)]);
}

UNIT_TEST(patterns_are_counted_and_the_rest_is_kept_apart)
{
    static const struct {
        struct row_sketch sketch;
        const char *pattern;
        bool whole;
    } cases[] = {
        {{"A:Twice()", STATUS_CHANGED, "bytes=50", "bytes=52", "Tier1"}, "+ <epilog>", true},
        {{"A:Twice()", STATUS_CHANGED, "bytes=40", "bytes=42", "Tier0"}, "+ <epilog>", true},
        {{"A:Small()", STATUS_CHANGED, "bytes=10", "bytes=19", "Tier1"}, "+ <epilog>", false},
        {{"A:Odd()", STATUS_CHANGED, "bytes=30", "bytes=35", "Tier1"}, "+ jcc IG", true},
        {{"A:Slow()", STATUS_CHANGED, "bytes=9 perfscore=2", "bytes=8 perfscore=4", "Tier1"},
         "+ div reg",
         true},
        {{"A:Gc()", STATUS_GC_ONLY, "bytes=30", "bytes=30", "Tier1"}, NULL, false},
        {{"A:Gc2()", STATUS_GC_ONLY, "bytes=30", "bytes=30", "Tier1"}, NULL, false},
    };
    struct row rows[G_N_ELEMENTS(cases)];
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        row_from_sketch(&rows[i], &cases[i].sketch, i + 1);
        rows[i].pattern = g_strdup(cases[i].pattern);
        rows[i].pattern_is_whole = cases[i].whole;
    }
    struct report *report = report_of_rows(rows, NULL, G_N_ELEMENTS(rows));

    g_autofree char *markdown = report_markdown(report);
    g_autofree char *comment = report_comment(report, COMMENT_MAX_BYTES, NULL);
    assert_holds(comment, "|<code>+ &lt;epilog&gt;</code>|3 (43%)|+13|n/a|\n");
    assert_holds(comment, "||all other diffs||2 (29%)|+0|n/a|\n");
    assert_holds(markdown, "|<code>+ &lt;epilog&gt;</code>|3 (42.86%)|2|2 (66.67%)|");
    assert_holds(markdown, "|Remainder|4 (57.14%)|4||");
    assert_holds(comment, "|<code>Tier0</code>|1 (14.29%)|1|+2|n/a|\n");
    /* The example is one that the pattern wholly explains, though another is smaller. */
    assert_holds(comment, "Pattern 1 in <code>A:Twice() (Tier0)</code>");

    const struct patterns *patterns =
        &((struct report_target *)report->targets->pdata[0])->patterns;
    assert_string_equal(patterns->common[0].smallest->row.method, "A:Small()");
    const char *const worst[REGRESSION_COUNT] = {"A:Odd()", "A:Slow()"};
    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++) {
        const struct regressions *unexplained = &patterns->unexplained[regression];
        assert_int_equal(unexplained->count, 1);
        assert_string_equal(unexplained->worst.entries[0].kept->row.method, worst[regression]);
    }
    report_free(report);
    for (unsigned i = 0; i < G_N_ELEMENTS(rows); i++)
        row_fini(&rows[i]);
}

static void check_sums(const struct report_target *target, const struct groups *groups,
                       unsigned shown)
{
    struct group_totals rest = groups_remainder(groups, shown);
    uint64_t contexts = rest.contexts;
    fixed bytes = bytes_of(&rest);
    for (unsigned i = 0; i < shown; i++) {
        contexts += groups_at(groups, i)->totals.contexts;
        bytes += bytes_of(&groups_at(groups, i)->totals);
    }
    struct tally size =
        headline_tally(target->summary, headline_of(HEADLINE_SIZE, false), OPTS_ALL);
    assert_int_equal(contexts, summary_compared_count(target->summary, SCOPE_DIFFS, OPTS_ALL));
    assert_true(bytes == sums_delta(tally_sums(&size, SCOPE_DIFFS, MOVE_ANY)));
}

UNIT_TEST(any_order_of_rows_gives_the_same_patterns_and_they_add_up)
{
    enum {
        COUNT = 1500
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(20);
    g_autofree struct row *rows = g_new0(struct row, COUNT);
    unsigned order[COUNT];
    for (unsigned i = 0; i < COUNT; i++) {
        row_at_random(&rows[i], random, i + 1);
        if (rows[i].status == STATUS_CHANGED)
            rows[i].pattern = g_strdup_printf("+ op%d", g_rand_int_range(random, 0, 40));
        unsigned place = g_rand_int_range(random, 0, i + 1);
        order[i] = place < i ? order[place] : i;
        order[place] = i;
    }
    struct report *reports[] = {report_of_rows(rows, NULL, COUNT),
                                report_of_rows(rows, order, COUNT)};
    json_auto_t *first = report_to_json(reports[0]);
    json_auto_t *second = report_to_json(reports[1]);
    assert_true(json_equal(first, second));

    const struct report_target *target = reports[0]->targets->pdata[0];
    assert_int_equal(target->patterns.common_count, PATTERNS_MAX_COMMON);
    assert_true(target->patterns.unexplained[REGRESSION_SIZE].count > PATTERNS_MAX_UNEXPLAINED);
    check_sums(target, &target->patterns.groups, PATTERNS_MAX_COMMON);
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        check_sums(target, &target->groups[grouping], 1);

    report_free(reports[0]);
    report_free(reports[1]);
    for (unsigned i = 0; i < COUNT; i++)
        row_fini(&rows[i]);
}

UNIT_TEST(names_give_their_namespace_and_generic_definition)
{
    static const char *const cases[][3] = {
        {"System.Linq.Enumerable:Sum[int](System.Span`1[int]):int", "System.Linq",
         "System.Linq.Enumerable:Sum"},
        {"A.B.List`1+Enumerator[C.Pair`2[int,D.E[]]]:System.IDisposable.Dispose():this", "A.B",
         "A.B.List`1+Enumerator:System.IDisposable.Dispose"},
        {"A.B+<C.D.Run>d__3:MoveNext():this", "A", "A.B+<C.D.Run>d__3:MoveNext"},
        {"Regex:.ctor(ref):this", "(none)", "Regex:.ctor"},
        {"(dynamicClass):IL_STUB(int)", "(none)", "(dynamicClass):IL_STUB"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct row row = {.method = g_strdup(cases[i][0])};
        g_autofree char *namespace = grouping_key(GROUPING_NAMESPACE, &row);
        g_autofree char *definition = grouping_key(GROUPING_GENERIC, &row);
        g_autofree char *tier = grouping_key(GROUPING_TIER, &row);
        assert_string_equal(namespace, cases[i][1]);
        assert_string_equal(definition, cases[i][2]);
        assert_string_equal(tier, "(none)");
        row_fini(&row);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_are_counted_and_the_rest_is_kept_apart),
        cmocka_unit_test(any_order_of_rows_gives_the_same_patterns_and_they_add_up),
        cmocka_unit_test(names_give_their_namespace_and_generic_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

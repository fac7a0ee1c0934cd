/* The merge: exact, and the same whatever the order and the shards. */
#include "base/json.h"
#include "dashboards/data/report_json.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/terminal/terminal.h"
#include "tests/support/rows.h"
#include "tests/support/unit.h"

#define ROWS 400
#define SEEDS 8
#define SOURCES 4

static const struct report_source sources[SOURCES] = {
    {"linux-x64", "benchmarks.mch", NULL, 0},
    {"linux-x64", "framework", "A.dll", 0},
    {"linux-x64", "framework", "B.dll", 0},
    {"linux-arm64", "framework", "A.dll", 0},
};

struct sample {
    GRand *random;
    struct row rows[ROWS];
    unsigned order[ROWS];
};

static struct sample *sample_new(unsigned seed)
{
    struct sample *sample = g_new(struct sample, 1);
    sample->random = g_rand_new_with_seed(seed);
    for (unsigned i = 0; i < ROWS; i++) {
        row_at_random(&sample->rows[i], sample->random, i + 1);
        sample->order[i] = i;
    }
    return sample;
}

static void sample_free(struct sample *sample)
{
    for (unsigned i = 0; i < ROWS; i++)
        row_fini(&sample->rows[i]);
    g_rand_free(sample->random);
    g_free(sample);
}

static void shuffle(struct sample *sample)
{
    for (int i = 1; i < ROWS; i++) {
        int other = g_rand_int_range(sample->random, 0, i + 1);
        unsigned moved = sample->order[i];
        sample->order[i] = sample->order[other];
        sample->order[other] = moved;
    }
}

static struct summary *summary_of(const struct sample *sample)
{
    struct summary *summary = summary_new();
    for (unsigned i = 0; i < ROWS; i++)
        summary_add_row(summary, &sample->rows[i]);
    return summary;
}

/* Sends the summary as a worker would, and starts the next. */
static void end_shard(struct report *report, unsigned source, struct summary **shard)
{
    json_auto_t *json = summary_to_json(*shard);
    struct summary *received = summary_from_json(json, NULL);
    assert_non_null(received);
    report_add_summary(report, &sources[source], received);
    summary_free(received);
    summary_free(*shard);
    *shard = summary_new();
}

/* Every view of the sample, from shards of about `shard_rows` rows. */
static char *render(struct sample *sample, int shard_rows)
{
    struct report *report = report_new();
    struct summary *shards[SOURCES];
    for (unsigned source = 0; source < SOURCES; source++) {
        report_add_collection(report, sources[source].target, sources[source].collection);
        shards[source] = summary_new();
    }
    for (unsigned i = 0; i < ROWS; i++) {
        const struct row *row = &sample->rows[sample->order[i]];
        unsigned source = sample->order[i] % SOURCES;
        summary_add_row(shards[source], row);
        report_add_row(report, &sources[source], row);
        if (g_rand_int_range(sample->random, 0, shard_rows) == 0)
            end_shard(report, source, &shards[source]);
    }
    for (unsigned source = 0; source < SOURCES; source++) {
        end_shard(report, source, &shards[source]);
        summary_free(shards[source]);
    }
    report_finish(report, sketch_diff, NULL);

    json_auto_t *json = report_to_json(report);
    g_autofree char *json_text = json_to_text(json);
    g_autofree char *markdown = report_markdown(report);
    g_autofree char *superpmi = report_diff_summary(report, report->targets->pdata[0]);
    g_autofree char *terminal = terminal_summary(report, false);
    report_free(report);
    return g_strconcat(json_text, markdown, superpmi, terminal, NULL);
}

UNIT_TEST(order_and_sharding_change_no_byte)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct sample *sample = sample_new(seed);
        g_autofree char *whole = render(sample, 1000 * ROWS);
        shuffle(sample);
        g_autofree char *sharded = render(sample, 15);
        assert_string_equal(whole, sharded);
        assert_false(g_regex_match_simple("\\b(nan|inf)\\b", whole, G_REGEX_CASELESS, 0));
        sample_free(sample);
    }
}

static fixed total_of(const struct sample *sample, enum side side, struct measure measure)
{
    fixed total = 0;
    for (unsigned i = 0; i < ROWS; i++) {
        const struct figure *figure =
            metrics_find(&sample->rows[i].sides[side].metrics, measure.metric);
        if (figure && figure->estimated == measure.estimated)
            total += figure->value;
    }
    return total;
}

UNIT_TEST(paired_and_unpaired_figures_add_up_to_each_sides_total)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct sample *sample = sample_new(seed);
        struct summary *summary = summary_of(sample);
        assert_int_equal(summary_context_count(summary), ROWS);
        assert_int_equal(summary->tallies->len, 8);
        for (unsigned i = 0; i < summary->tallies->len; i++) {
            struct measure measure = summary_measure(summary, i);
            struct tally tally = summary_tally(summary, measure, OPTS_ALL);
            struct sums all = tally_sums(&tally, SCOPE_ALL, MOVE_ANY);
            assert_true(all.base + tally.unpaired[SIDE_BASE] ==
                        total_of(sample, SIDE_BASE, measure));
            assert_true(all.diff + tally.unpaired[SIDE_DIFF] ==
                        total_of(sample, SIDE_DIFF, measure));
        }
        summary_free(summary);
        sample_free(sample);
    }
}

static int compare_doubles(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

UNIT_TEST(the_median_is_that_of_a_sort)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 1; count < 60; count++) {
        struct tally tally = {0};
        struct spread spread = {0};
        double ratios[60];
        for (int i = 0; i < count; i++) {
            int base = g_rand_int_range(random, 1, 6 + count % 3 * 4);
            int diff = g_rand_int_range(random, 1, 10);
            ratios[i] = (double)diff / base;
            tally_add(&tally, STATUS_CHANGED, fixed_from_int(base), fixed_from_int(diff));
            spread_add(&spread, STATUS_CHANGED, fixed_from_int(base), fixed_from_int(diff));
        }
        qsort(ratios, count, sizeof *ratios, compare_doubles);
        struct percent median = statistics_of(&tally, &spread, SCOPE_ALL).median;
        assert_true(median.known);
        assert_float_equal(median.value, 50 * (ratios[count / 2] + ratios[(count - 1) / 2]) - 100,
                           1e-3);
        spread_fini(&spread);
    }
}

UNIT_TEST(a_median_among_unseen_pairs_is_unknown)
{
    struct tally tally = {0};
    tally_add(&tally, STATUS_SAME, fixed_from_int(4), fixed_from_int(8));
    assert_false(statistics_of(&tally, NULL, SCOPE_ALL).median.known);
}

UNIT_TEST(a_malformed_summary_is_refused)
{
    static const struct row_sketch sketch = {"M", STATUS_CHANGED, "bytes=8", "bytes=4", NULL};
    static const char *const edits[][2] = {
        {"\"version\":1", "\"version\":2"},
        {"\"changed\",1", "\"changed\",2"},
        {"\"changed\",1", "\"changed\",-1"},
        {"\"changed\"", "\"altered\""},
        {"\"compiled\",1", "\"built\",1"},
        {"[[0,0,1,", "[[3,0,1,"},
        {"[[0,0,1,", "[[0,0,2,"},
        {"\"8\"", "\"1e30\""},
        {"\"8\"", "8"},
        {"\"bytes\"", "\"by tes\""},
        {"false,1,\"M\"", "false,9,\"M\""},
        {"\"fates\"", "\"fete\""},
    };
    struct row row;
    row_from_sketch(&row, &sketch, 1);
    struct summary *summary = summary_new();
    summary_add_row(summary, &row);
    json_auto_t *json = summary_to_json(summary);
    g_autofree char *good = json_to_text(json);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) bad = g_string_new(good);
        assert_true(g_string_replace(bad, edits[i][0], edits[i][1], 0) > 0);
        json_auto_t *edited = json_from_text(text_of(bad->str), NULL);
        g_autoptr(GError) error = NULL;
        assert_null(summary_from_json(edited, &error));
        assert_holds(error->message, "summary");
    }
    summary_free(summary);
    row_fini(&row);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_and_sharding_change_no_byte),
        cmocka_unit_test(paired_and_unpaired_figures_add_up_to_each_sides_total),
        cmocka_unit_test(the_median_is_that_of_a_sort),
        cmocka_unit_test(a_median_among_unseen_pairs_is_unknown),
        cmocka_unit_test(a_malformed_summary_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

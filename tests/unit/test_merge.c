/* A report that is merged shard by shard, in any order, is the one that is built at once. */
#include "tests/support/unit.h"

#include "coordinator/results/merge.h"
#include "coordinator/results/result.h"
#include "dashboards/data/report_json.h"
#include "jit/engines/engines.h"
#include "protocol/blobs/folder.h"
#include "tests/support/rows.h"

#define SHARDS 6
#define ROWS_PER_SHARD 40
#define ORDERS 8

static struct plan *make_plan(void)
{
    struct plan *plan = plan_new();
    plan_add_collection(plan)->name = g_strdup("sample");
    FOR_EACH_SIDE (side) {
        struct plan_toolchain *planned = plan_add_toolchain(plan);
        planned->side = side;
        planned->label = g_strdup(side_name(side));
        planned->toolchain = (struct toolchain){
            .engine = engines[0], .target = target_host(), .jit = g_strdup("jit")};
    }
    for (unsigned i = 0; i < SHARDS; i++) {
        struct plan_shard *shard = plan_add_shard(plan);
        *shard = (struct plan_shard){.toolchains = {SIDE_BASE, SIDE_DIFF}};
        FOR_EACH_SIDE (side)
            shard->inputs[side].name = g_strdup_printf("%u.dll", i);
    }
    return plan;
}

/* Every other shard has a metric of its own, which adds a column to contexts.csv. */
static struct digest store_table(struct blobs *blobs, GRand *random, unsigned shard)
{
    struct comparison_writer *writer = comparison_writer_new();
    g_autofree char *metric = g_strdup_printf("Only%u", shard);
    for (unsigned i = 0; i < ROWS_PER_SHARD; i++) {
        struct row row;
        row_at_random(&row, random, shard * ROWS_PER_SHARD + i);
        if (shard % 2 && status_is_compared(row.status))
            FOR_EACH_SIDE (side)
                metrics_set(&row.sides[side].metrics, metric, FIXED_ONE, false);
        comparison_writer_add_row(writer, &row);
        row_fini(&row);
    }
    g_autoptr(GBytes) table = comparison_writer_bytes(writer);
    comparison_writer_free(writer);
    struct digest file;
    assert_true(blobs_put(blobs, text_of_bytes(table), BLOB_PLAIN, &file, NULL));
    return file;
}

/* Frees the report. */
static char *json_and_csv(struct report *report, const char *csv_path)
{
    json_auto_t *json = report_to_json(report);
    report_free(report);
    g_autofree char *text = json_dumps(json, REPORT_JSON_FLAGS);
    g_autofree char *csv = NULL;
    assert_true(g_file_get_contents(csv_path, &csv, NULL, NULL));
    return g_strconcat(text, csv, NULL);
}

static char *merge_at_random(struct stored_run *run, GRand *random, const char *csv_path)
{
    struct digest finals[SHARDS];
    for (unsigned i = 0; i < SHARDS; i++) {
        finals[i] = run->shards[i].final;
        run->shards[i].final = (struct digest){0};
    }
    struct merge *merge = merge_new(run, true);
    for (unsigned merged = 0, added; merged < SHARDS; merged += added) {
        for (int i = g_rand_int_range(random, 0, 3); i > 0; i--) {
            int shard = g_rand_int_range(random, 0, SHARDS);
            run->shards[shard].final = finals[shard];
        }
        assert_true(merge_catch_up(merge, run, SHARDS, &added, NULL));
    }
    struct report *report = merge_take_report(merge, run, false, NULL);
    assert_non_null(report);
    assert_true(merge_write_csv(merge, run, report, csv_path, NULL));
    merge_free(merge);
    return json_and_csv(report, csv_path);
}

static void the_order_of_shards_changes_nothing(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autofree char *csv_path = g_build_filename(*state, "contexts.csv", NULL);
    struct stored_run *run = g_new0(struct stored_run, 1);
    run->plan = make_plan();
    run->blobs = blobs_new(blob_folder_new(*state), NULL);
    run->shards = g_new0(struct stored_shard, SHARDS);
    for (unsigned i = 0; i < SHARDS; i++) {
        run->shards[i].final = store_table(run->blobs, random, i);
        stored_shard_set(&run->shards[i], RESULT_COMPARISON, &run->shards[i].final);
    }
    struct report *report = report_new();
    assert_true(result_add_totals(run, report, NULL));
    assert_true(result_add_rows_with_csv(run, report, ROWS_NOT_SAME, csv_path, NULL));
    g_autofree char *at_once = json_and_csv(report, csv_path);
    assert_holds(at_once, "base_Only5");

    for (int order = 0; order < ORDERS; order++) {
        g_autofree char *merged = merge_at_random(run, random, csv_path);
        assert_string_equal(merged, at_once);
    }
    stored_run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_order_of_shards_changes_nothing, folder_setup,
                                        folder_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

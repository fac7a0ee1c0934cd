#include <linux/perf_event.h>
#include <math.h>

#include "base/process.h"
#include "jit/listing/time_log.h"
#include "protocol/results/cost.h"
#include "tests/support/unit.h"
#include "worker/jobs/counter.h"

#define HEADER                                                                                     \
    "\"Method Name\",\"Assembly or SPMI Index\",\"Min Opts\",\"Importation\","                     \
    "\"Total Bytes Allocated\",\"Total Cycles\",\"CPS\"\n"
#define BLOCK(name, bytes)                                                                         \
    "Allocations for " name " (MethodHash=0badf00d)\ncount: 3, size: " bytes ", max = 8\n"         \
    "allocateMemory: 65536, nraUsed: 900\n\nAlloc'd bytes by kind:\n  kind | size | pct\n"         \
    "  -----+------+----\n  CSE | " bytes " | 100.00%\n\n"

#define ROUNDS 5
#define CONTEXTS 40
#define TRIALS 400

UNIT_TEST(a_log_is_read_by_its_header_and_gets_each_methods_memory)
{
    g_autoptr(GArray) rows = time_log_read(text_of(HEADER "\"A:F(int,int)\",2,0,5,65536,700,1.5\n"
                                                          "\"A:G()\",-1,1,5,131072,0,1.5\n"),
                                           NULL);
    time_log_add_memory(
        rows, text_of(BLOCK("A:F(int,int)", "10") BLOCK("A:GivenUp()", "20") BLOCK("A:G()", "30")));
    const struct time_log_row *row = (const struct time_log_row *)rows->data;
    assert_int_equal(rows->len, 2);
    assert_string_equal(row[0].method, "A:F(int,int)");
    assert_true(row[0].context == 2 && !row[0].minopts && row[0].cycles == fixed_from_int(700));
    assert_true(row[1].context == 0 && row[1].minopts);
    assert_true(row[1].reserved_bytes == fixed_from_int(131072));
    assert_true(metrics_find(&row[0].memory, "memory.CSE")->value == fixed_from_int(10));
    assert_true(metrics_find(&row[1].memory, "memory.CSE")->value == fixed_from_int(30));
}

UNIT_TEST(a_log_that_is_cut_anywhere_is_refused_or_read_right)
{
    const char *log = HEADER "\"A:F()\",2,0,5,65536,700,1.5\n";
    for (size_t length = 0; length <= strlen(log); length++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) rows = time_log_read((struct text){log, length}, &error);
        assert_true(!rows != !error);
        if (rows && rows->len)
            assert_true(g_array_index(rows, struct time_log_row, 0).cycles == fixed_from_int(700));
    }
}

/* Each process runs at a speed of its own, and now and then a context is interrupted. */
static struct cost simulate(GRand *random, double slowdown)
{
    double speeds[SIDE_COUNT][ROUNDS];
    FOR_EACH_SIDE (side)
        for (int round = 0; round < ROUNDS; round++)
            speeds[side][round] =
                (side ? slowdown : 1) * (1 - 0.02 * log(1 - g_rand_double(random)));
    struct cost_meter meter = {.rounds = ROUNDS};
    for (int context = 1; context <= CONTEXTS; context++) {
        double samples[SIDE_COUNT][ROUNDS];
        FOR_EACH_SIDE (side)
            for (int round = 0; round < ROUNDS; round++)
                samples[side][round] = 1000.0 * context * speeds[side][round] *
                                       (g_rand_int_range(random, 0, 20) ? 1 : 3);
        struct cost_samples found[SIDE_COUNT];
        cost_meter_add(&meter, (const double *const[]){samples[SIDE_BASE], samples[SIDE_DIFF]},
                       found);
    }
    return cost_meter_result(&meter);
}

static int count_beyond_noise(double slowdown)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct cost cost = simulate(random, slowdown);
        count += pow(cost.sums[SIDE_DIFF] - cost.sums[SIDE_BASE], 2) > cost.noise_squared;
    }
    return count;
}

UNIT_TEST(the_noise_covers_equal_sides_and_not_a_slower_one)
{
    assert_in_range(count_beyond_noise(1), 0, TRIALS * 8 / 100);
    assert_in_range(count_beyond_noise(1.1), TRIALS * 95 / 100, TRIALS);
}

static uint64_t count_shell_ns(const char *script)
{
    int counter = counter_open(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    if (counter < 0)
        skip();
    g_free(script ? process_capture((const char *[]){"sh", "-c", script, NULL}, NULL, NULL) : NULL);
    return counter_close(counter);
}

UNIT_TEST(one_tick_of_a_coarse_clock_is_within_the_noise)
{
    struct cost_meter meter = {.rounds = 3, .tick = 1};
    struct cost_samples found[SIDE_COUNT];
    cost_meter_add(&meter, (const double *const[]){(double[]){36, 36, 38}, (double[]){37, 37, 37}},
                   found);
    assert_float_equal(cost_meter_result(&meter).noise_squared, 2, 1e-9);
}

UNIT_TEST(a_counter_sees_children_and_not_this_process)
{
    assert_int_equal(count_shell_ns(NULL), 0);
    assert_true(count_shell_ns("true") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_is_read_by_its_header_and_gets_each_methods_memory),
        cmocka_unit_test(a_log_that_is_cut_anywhere_is_refused_or_read_right),
        cmocka_unit_test(the_noise_covers_equal_sides_and_not_a_slower_one),
        cmocka_unit_test(one_tick_of_a_coarse_clock_is_within_the_noise),
        cmocka_unit_test(a_counter_sees_children_and_not_this_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

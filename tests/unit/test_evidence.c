/* The verdict on a benchmark, from seeded, simulated rounds; and the file that keeps it. */
#include <math.h>

#include "protocol/results/evidence.h"
#include "tests/support/unit.h"

#define ROUNDS_MAX 30
#define TRIALS 1000

struct machine {
    double spread;       /* of the logarithm of a process's time */
    double stray_chance; /* that a process takes up to three times as long */
    double drift;        /* from one process to the next */
};

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static struct evidence simulate(GRand *random, struct machine machine, double ratio,
                                unsigned benchmarks)
{
    struct round rounds[ROUNDS_MAX];
    struct evidence evidence = {.status = BENCHMARK_INCONCLUSIVE};
    double pace = 100;
    for (unsigned i = 0; i < ROUNDS_MAX && evidence.status == BENCHMARK_INCONCLUSIVE; i++) {
        for (unsigned turn = 0; turn < SIDE_COUNT; turn++) {
            enum side side = (i + turn) % SIDE_COUNT;
            bool strays = g_rand_double(random) < machine.stray_chance;
            pace *= 1 + machine.drift;
            rounds[i].ns[side] = pace * exp(machine.spread * normal(random)) *
                                 (strays ? g_rand_double_range(random, 1, 3) : 1) *
                                 (side == SIDE_DIFF ? ratio : 1);
        }
        if (i % 2)
            evidence = evidence_weigh(rounds, i + 1, (struct evidence_rules){0.03, benchmarks});
    }
    return evidence;
}

static unsigned count_status(enum benchmark_status status, struct machine machine, double ratio,
                             unsigned benchmarks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(18);
    unsigned count = 0;
    for (int i = 0; i < TRIALS; i++)
        count += simulate(random, machine, ratio, benchmarks).status == status;
    return count;
}

static const struct machine quiet = {.spread = 0.01};

UNIT_TEST(critical_values_are_those_of_the_tables)
{
    assert_float_equal(evidence_critical_t(0.05, 1), 12.706, 0.001);
    assert_float_equal(evidence_critical_t(0.05, 2), 4.303, 0.001);
    assert_float_equal(evidence_critical_t(0.01, 5), 4.032, 0.001);
    assert_float_equal(evidence_critical_t(0.001, 30), 3.646, 0.001);
}

UNIT_TEST(noise_is_seldom_taken_for_a_change)
{
    static const struct machine noisy[] = {{0.3, 0, 0}, {0.02, 0.3, 0}, {0.02, 0, 0.1}};
    for (size_t i = 0; i < G_N_ELEMENTS(noisy); i++)
        assert_in_range(count_status(BENCHMARK_SLOWER, noisy[i], 1, 1) +
                            count_status(BENCHMARK_FASTER, noisy[i], 1, 1),
                        0, TRIALS / 100);
    assert_int_equal(count_status(BENCHMARK_NO_CHANGE, noisy[0], 1, 1), 0);
}

UNIT_TEST(a_quiet_machine_gives_clear_answers)
{
    assert_int_equal(count_status(BENCHMARK_SLOWER, quiet, 1.1, 40), TRIALS);
    assert_int_equal(count_status(BENCHMARK_FASTER, quiet, 0.9, 40), TRIALS);
    assert_int_equal(count_status(BENCHMARK_NO_CHANGE, quiet, 1, 40), TRIALS);
    assert_int_equal(count_status(BENCHMARK_NO_CHANGE, quiet, 1.05, 1), 0);
}

UNIT_TEST(a_finding_needs_fresh_rounds_that_agree)
{
    struct round rounds[8];
    struct evidence_rules rules = {0.03, 1};
    for (int i = 0; i < 8; i++)
        rounds[i] = (struct round){.ns = {100, 200 + i}};
    assert_int_equal(evidence_weigh(rounds, 6, rules).status, BENCHMARK_INCONCLUSIVE);
    assert_int_equal(evidence_weigh(rounds, 8, rules).status, BENCHMARK_SLOWER);
    rounds[7].ns[SIDE_DIFF] = 60;
    struct evidence doubted = evidence_weigh(rounds, 8, rules);
    assert_true(doubted.ratio.low > 1 && doubted.status == BENCHMARK_INCONCLUSIVE);
}

UNIT_TEST(more_benchmarks_widen_each_interval)
{
    struct round rounds[] = {{.ns = {10, 11}}, {.ns = {10, 9}}, {.ns = {9, 10}}, {.ns = {9, 8}}};
    assert_true(evidence_weigh(rounds, 4, (struct evidence_rules){0.03, 50}).ratio.high >
                evidence_weigh(rounds, 4, (struct evidence_rules){0.03, 1}).ratio.high);
}

UNIT_TEST(a_result_reads_back_and_a_cut_one_does_not)
{
    struct benchmark written = benchmark_new();
    struct round rounds[] = {{{1.5, 2}, {24, 30}}, {{2.5, 4}, {31, 32}}};
    g_array_append_vals(written.rounds, rounds, 2);
    written.comparison = g_bytes_new_static("rows", 4);
    g_autoptr(GBytes) file = benchmark_write(&written);
    for (size_t length = 0; length <= g_bytes_get_size(file); length++) {
        g_autoptr(GBytes) part = g_bytes_new_from_bytes(file, 0, length);
        g_autoptr(GError) error = NULL;
        struct benchmark read = benchmark_new();
        assert_int_equal(benchmark_read(&read, part, &error), length + 4 >= g_bytes_get_size(file));
        if (!error)
            assert_memory_equal(read.rounds->data, rounds, sizeof rounds);
        benchmark_fini(&read);
    }
    assert_int_equal(benchmark_allocation_change(&written), 0);
    g_array_index(written.rounds, struct round, 1).allocated[SIDE_BASE] = 24;
    assert_int_equal(benchmark_allocation_change(&written), 6);
    benchmark_fini(&written);
}

static void a_round_cancels_the_drift_that_both_sides_meet(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 100; trial++) {
        g_autoptr(GArray) base = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GArray) diff = g_array_new(FALSE, FALSE, sizeof(double));
        for (int turn = 0; turn < 24; turn++) {
            double ns = g_rand_double_range(random, 100, 200);
            g_array_append_vals(base, &(double){turn == trial % 24 ? 5 * ns : ns}, 1);
            g_array_append_vals(diff, &(double){1.1 * ns}, 1);
        }
        struct round round;
        evidence_time_round(&round, (const GArray *[]){base, diff});
        assert_float_equal(round.ns[SIDE_DIFF] / round.ns[SIDE_BASE], 1.1, 1e-6);
        assert_in_range(round.ns[SIDE_BASE], 100, 170);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_values_are_those_of_the_tables),
        cmocka_unit_test(noise_is_seldom_taken_for_a_change),
        cmocka_unit_test(a_quiet_machine_gives_clear_answers),
        cmocka_unit_test(a_finding_needs_fresh_rounds_that_agree),
        cmocka_unit_test(a_round_cancels_the_drift_that_both_sides_meet),
        cmocka_unit_test(more_benchmarks_widen_each_interval),
        cmocka_unit_test(a_result_reads_back_and_a_cut_one_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

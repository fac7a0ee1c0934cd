#include "coordinator/client/bisection.h"
#include "tests/support/unit.h"

#define JITS_MAX 70

/* Gives the search what it asks for, and returns how often it asked. */
static unsigned search(const struct probe_result *truth, struct probe_result *seen, unsigned count,
                       struct bisection *end)
{
    unsigned compiles = 0;
    for (; !(*end = bisection_of(seen, count)).is_done; compiles++) {
        assert_int_equal(seen[end->next].kind, PROBE_UNTRIED);
        seen[end->next] = truth[end->next];
    }
    return compiles;
}

UNIT_TEST(every_place_is_found_within_the_logarithm)
{
    for (unsigned count = 1; count <= JITS_MAX; count++) {
        for (unsigned culprit = 0; culprit <= count; culprit++) {
            struct probe_result truth[JITS_MAX] = {0}, seen[JITS_MAX] = {0};
            for (unsigned jit = 0; jit < count; jit++)
                truth[jit].kind = jit < culprit ? PROBE_GOOD : PROBE_BAD;
            struct bisection end;
            assert_in_range(search(truth, seen, count, &end), 1, g_bit_storage(count));
            assert_int_equal(end.low, culprit);
            assert_int_equal(end.high, culprit);
            assert_int_equal(bisection_first_fall(seen, count), count);
        }
    }
}

UNIT_TEST(whatever_the_jits_do_the_answer_is_borne_out_by_what_was_seen)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int trial = 0; trial < 3000; trial++) {
        unsigned count = g_rand_int_range(random, 1, 20);
        struct probe_result truth[JITS_MAX] = {0}, seen[JITS_MAX] = {0};
        for (unsigned jit = 0; jit < count; jit++) {
            truth[jit].kind = g_rand_int_range(random, PROBE_GOOD, PROBE_UNUSABLE + 1);
            if (g_rand_int_range(random, 0, 4) == 0)
                seen[jit] = truth[jit]; /* for another search's sake */
        }
        struct bisection end;
        search(truth, seen, count, &end);
        assert_true(end.high == count || seen[end.high].kind == PROBE_BAD);
        assert_true(end.low == 0 || seen[end.low - 1].kind == PROBE_GOOD);
        for (unsigned jit = 0; jit < end.high; jit++)
            assert_true(jit < end.low ? seen[jit].kind != PROBE_BAD
                                      : seen[jit].kind == PROBE_UNUSABLE);
    }
}

UNIT_TEST(a_partial_recovery_is_not_monotone)
{
    const struct probe_result seen[] = {
        {PROBE_GOOD, 10},   {PROBE_GOOD, 8}, {PROBE_BAD, 20},
        {PROBE_UNTRIED, 0}, {PROBE_BAD, 30}, {PROBE_BAD, 25},
    };
    assert_int_equal(bisection_first_fall(seen, 5), 5);
    assert_int_equal(bisection_first_fall(seen, 6), 5);
    assert_int_equal(bisection_first_fall(seen, 4), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_place_is_found_within_the_logarithm),
        cmocka_unit_test(whatever_the_jits_do_the_answer_is_borne_out_by_what_was_seen),
        cmocka_unit_test(a_partial_recovery_is_not_monotone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

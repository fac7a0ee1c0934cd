/* Things read on several threads are taken in order, and a failure stops the rest. */
#include "tests/support/unit.h"

#include "base/read_ahead.h"

#define COUNT 100

struct trial {
    unsigned unreadable;
    unsigned untakable;
    unsigned next;
};

/* Odd numbers have nothing, and later ones overtake earlier ones. */
static void *read_even(unsigned number, void *data, GError **error)
{
    const struct trial *trial = data;
    g_usleep(number % 3 ? 0 : 200);
    if (number == trial->unreadable)
        error_system(error, "cannot read %u", number);
    return number % 2 ? NULL : g_memdup2(&number, sizeof number);
}

static bool take_even(unsigned number, void *thing, void *data, GError **error)
{
    struct trial *trial = data;
    assert_int_equal(number, trial->next);
    assert_int_equal(*(unsigned *)thing, number);
    trial->next += 2;
    return number != trial->untakable || error_system(error, "cannot take %u", number);
}

static void assert_trial(struct trial start, unsigned next, const char *message)
{
    static const unsigned thread_counts[] = {0, 1, 3, 100};
    for (size_t i = 0; i < G_N_ELEMENTS(thread_counts); i++) {
        struct trial trial = start;
        struct read_ahead job = {read_even, take_even, g_free, &trial, thread_counts[i]};
        g_autoptr(GError) error = NULL;
        assert_int_equal(read_ahead_run(&job, COUNT, &error), !*message);
        assert_string_equal(error ? error->message : "", message);
        assert_int_equal(trial.next, next);
    }
}

UNIT_TEST(all_are_taken_in_order)
{
    assert_trial((struct trial){COUNT, COUNT, 0}, COUNT, "");
}

UNIT_TEST(the_first_failure_ends_it)
{
    assert_trial((struct trial){40, 42, 0}, 40, "cannot read 40");
    assert_trial((struct trial){43, 42, 0}, 44, "cannot take 42");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_are_taken_in_order),
        cmocka_unit_test(the_first_failure_ends_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

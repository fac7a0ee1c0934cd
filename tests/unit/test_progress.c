/* A run's time left, when it has had to wait. */
#include "coordinator/runs/progress.h"
#include "tests/support/unit.h"

static void finish(struct run_progress *progress, uint64_t age_ms, uint64_t elapsed_ms)
{
    run_progress_note_task(progress, age_ms, elapsed_ms);
    progress->work_done_ms += elapsed_ms;
    progress->work_done_at_ms = progress->age_ms = age_ms;
}

static void waits_do_not_change_the_time_left(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct run_progress progress = {.work_total_ms = 1000000};
    for (int task = 0; task < 100; task++) {
        uint64_t wait_ms = g_rand_boolean(random) ? g_rand_int_range(random, 1, 600000) : 0;
        uint64_t elapsed_ms = g_rand_int_range(random, 1, 9000);
        finish(&progress, progress.age_ms + wait_ms + elapsed_ms, elapsed_ms);
        uint64_t left_ms, true_ms = progress.work_total_ms - progress.work_done_ms;
        assert_true(run_progress_time_left(&progress, 0, &left_ms));
        assert_in_range(left_ms, true_ms - 1, true_ms + 1);
    }
}

static void a_long_task_shows_that_a_gap_was_no_wait(void **state G_GNUC_UNUSED)
{
    struct run_progress progress = {0};
    finish(&progress, 151, 1);
    assert_int_equal(progress.waited_ms, 150);
    finish(&progress, 160, 60);
    assert_int_equal(progress.waited_ms, 100);
}

static void a_waiting_run_has_no_time_left(void **state G_GNUC_UNUSED)
{
    struct run_progress progress = {.work_total_ms = 1000, .waiting = "the farm is busy"};
    finish(&progress, 10, 10);
    assert_false(run_progress_time_left(&progress, 0, &(uint64_t){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_do_not_change_the_time_left),
        cmocka_unit_test(a_long_task_shows_that_a_gap_was_no_wait),
        cmocka_unit_test(a_waiting_run_has_no_time_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

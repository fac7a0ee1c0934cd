#include "coordinator/launch/slurm.h"
#include "tests/support/unit.h"

static unsigned size_for(unsigned shards, uint64_t work_s, unsigned wanted)
{
    struct run_progress progress = {.shards_total = shards, .work_total_ms = work_s * 1000};
    return slurm_array_size(&progress, wanted, 1);
}

UNIT_TEST(the_array_grows_with_the_work)
{
    assert_int_equal(size_for(100, 5, 0), 1);
    assert_int_equal(size_for(100, 610, 0), 31);
    assert_int_equal(size_for(100000, 1000000, 0), 1000);
    assert_int_equal(size_for(100, 5, 64), 64);
}

UNIT_TEST(no_job_is_without_a_task)
{
    assert_int_equal(size_for(3, 100000, 0), 6);
    assert_int_equal(size_for(3, 1, 64), 6);
    struct run_progress comparisons_left = {
        .shards_total = 10, .shards_done = 6, .compiles_cached = 20};
    assert_int_equal(slurm_array_size(&comparisons_left, 64, 1), 4);
    assert_int_equal(slurm_array_size(&comparisons_left, 0, 1), 1);
}

UNIT_TEST(jobs_with_more_cpus_are_fewer)
{
    struct run_progress progress = {.shards_total = 100, .work_total_ms = 610000};
    assert_int_equal(slurm_array_size(&progress, 0, 8), 4);
    assert_int_equal(slurm_array_size(&progress, 64, 16), 13);

    assert_int_equal(slurm_cpus_per_job((const char *[]){"--mem-per-cpu=4G", NULL}), 1);
    assert_int_equal(slurm_cpus_per_job((const char *[]){"-c8", "--time=5", NULL}), 8);
    assert_int_equal(slurm_cpus_per_job((const char *[]){"--cpus-per-task", "6", NULL}), 6);
    assert_int_equal(slurm_cpus_per_job((const char *[]){"-c", "2", "--cpus-per-task=4", NULL}), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_array_grows_with_the_work),
        cmocka_unit_test(no_job_is_without_a_task),
        cmocka_unit_test(jobs_with_more_cpus_are_fewer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/support/shard_costs.h"
#include "tests/support/unit.h"

#define SEEDS 2000
#define SHARDS_MAX 12

static const char *const hosts[] = {"linux-x64", "linux-arm64", NULL};

static unsigned make_shards(GRand *random, struct simulated_shard *shards, unsigned *poison_count)
{
    unsigned count = g_rand_int_range(random, 1, SHARDS_MAX + 1);
    for (unsigned i = 0; i < count; i++) {
        shards[i] = (struct simulated_shard){.compile_ms = g_rand_int_range(random, 1, 1500),
                                             .compare_ms = g_rand_int_range(random, 0, 100),
                                             .host = hosts[g_rand_int_range(random, 0, 3)],
                                             .is_poison = g_rand_int_range(random, 0, 10) == 0};
        *poison_count += shards[i].is_poison;
    }
    return count;
}

/* The simulation itself aborts on a stuck run, a task that ends twice or a wrong host. */
UNIT_TEST(every_shard_ends_once_whatever_becomes_of_the_messages)
{
    unsigned sound_shards = 0, lost_shards = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct simulated_shard shards[SHARDS_MAX];
        unsigned poison_count = 0, count = make_shards(random, shards, &poison_count);
        unsigned broken_count = seed % 3;
        struct simulation *simulation = simulation_new(&(struct simulation_config){
            .seed = seed,
            .worker_count = g_rand_int_range(random, 2, 6) + broken_count,
            .hosts = hosts,
            .speed_spread = 0.5,
            .cost_error = 0.5,
            .broken_count = broken_count,
            .lease_ms = 3000,
            .reissue_stragglers = seed % 2,
            .loss_chance = g_rand_double_range(random, 0, 0.3),
            .repeat_chance = g_rand_double_range(random, 0, 0.3),
            .late_chance = g_rand_double_range(random, 0, 0.2),
            .death_chance = 0.02,
            .freeze_chance = 0.02,
        });
        struct simulation_result result = simulation_run(simulation, shards, count);
        simulation_free(simulation);

        assert_int_equal(result.failed_tasks - result.failed_sound_tasks, 2 * poison_count);
        unsigned lost = count - poison_count - result.finished_shards;
        assert_in_range(result.failed_sound_tasks, lost, 2 * lost);
        if (!broken_count)
            assert_int_equal(lost, 0);
        sound_shards += count - poison_count;
        lost_shards += lost;
    }
    /* A sound task can fail only while no worker that is alive looks better than a broken one. */
    print_message("%u of %u sound shards failed on broken workers\n", lost_shards, sound_shards);
    assert_in_range(lost_shards, 0, sound_shards / 10);
}

UNIT_TEST(broken_workers_fail_no_task_while_a_sound_one_lives)
{
    struct simulated_shard shards[100];
    for (size_t i = 0; i < G_N_ELEMENTS(shards); i++)
        shards[i] = (struct simulated_shard){.compile_ms = 1000 + 50 * i, .compare_ms = 10};
    struct simulation *simulation = simulation_new(
        &(struct simulation_config){.worker_count = 41, .broken_count = 40, .lease_ms = 30000});
    struct simulation_result result = simulation_run(simulation, shards, G_N_ELEMENTS(shards));
    simulation_free(simulation);
    assert_int_equal(result.finished_shards, G_N_ELEMENTS(shards));
}

/* The time is simulated, so this does not depend on the machine. */
UNIT_TEST(a_thousand_uneven_workers_come_close_to_the_ideal_time)
{
    g_autofree char *path = source_path("tests/bench/costs/superpmi.txt");
    g_autoptr(GArray) shards = shard_costs_load(path, 5000000, NULL);
    struct simulation *simulation =
        simulation_new(&(struct simulation_config){.seed = 1,
                                                   .worker_count = 1000,
                                                   .speed_spread = 0.5,
                                                   .cost_error = 0.1,
                                                   .lease_ms = 30000,
                                                   .reissue_stragglers = true});
    struct simulation_result result = simulation_run(simulation, (void *)shards->data, shards->len);
    simulation_free(simulation);
    assert_int_equal(result.finished_shards, 5000);
    assert_in_range(result.elapsed_ms, result.ideal_ms, result.ideal_ms * 115 / 100);
}

UNIT_TEST(shards_stay_with_their_workers_from_run_to_run)
{
    g_autofree char *path = source_path("tests/bench/costs/superpmi.txt");
    g_autoptr(GArray) shards = shard_costs_load(path, 500000, NULL);
    struct simulation *simulation = simulation_new(&(struct simulation_config){
        .seed = 1, .worker_count = 8, .speed_spread = 0.5, .cost_error = 0.1, .lease_ms = 30000});
    struct simulation_result first = simulation_run(simulation, (void *)shards->data, shards->len);
    struct simulation_result second = simulation_run(simulation, (void *)shards->data, shards->len);
    simulation_free(simulation);
    assert_in_range(first.fetches, shards->len, shards->len * 105 / 100);
    assert_in_range(second.fetches, 0, shards->len * 5 / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shard_ends_once_whatever_becomes_of_the_messages),
        cmocka_unit_test(broken_workers_fail_no_task_while_a_sound_one_lives),
        cmocka_unit_test(a_thousand_uneven_workers_come_close_to_the_ideal_time),
        cmocka_unit_test(shards_stay_with_their_workers_from_run_to_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

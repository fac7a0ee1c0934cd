/* Predicts a farm's wall time from measured shard costs, with the real scheduler. */
#include <stdio.h>

#include "coordinator/dispatch/dispatcher.h"
#include "tests/support/shard_costs.h"

/* The engine gives an assembly a thread for about this much work. */
#define MS_PER_THREAD 1000

/* Stands for each further thread of a compile by a shard with its share of the work and nothing to
 * compare. That leaves out that the threads share one machine, and wait for each other. */
static void spread_over_threads(GArray *shards, unsigned threads_max, double serial_share)
{
    for (unsigned i = shards->len; i-- > 0;) {
        struct simulated_shard *shard = &g_array_index(shards, struct simulated_shard, i);
        uint64_t threads = CLAMP(shard->compile_ms / MS_PER_THREAD, 1, threads_max);
        double share = (1 - serial_share) / (double)threads;
        struct simulated_shard part = {.compile_ms = (uint64_t)(share * (double)shard->compile_ms)};
        shard->compile_ms -= (threads - 1) * part.compile_ms;
        shard->compare_ms = (uint64_t)((serial_share + share) * (double)shard->compare_ms);
        while (--threads > 0)
            g_array_append_val(shards, part);
    }
}

static double total_ms(const GArray *shards)
{
    uint64_t total = 0;
    for (unsigned i = 0; i < shards->len; i++) {
        const struct simulated_shard *shard = &g_array_index(shards, struct simulated_shard, i);
        total += 2 * shard->compile_ms + shard->compare_ms;
    }
    return (double)total;
}

int main(int argc, char **argv)
{
    int workers = 1000, contexts = 5000000, runs = 2, seed = 1, threads = 1;
    double spread = 0.5, cost_error = 0.1, serial_share = 0.25;
    const GOptionEntry entries[] = {
        {"workers", 0, 0, G_OPTION_ARG_INT, &workers, "How many workers (1000)", "N"},
        {"contexts", 0, 0, G_OPTION_ARG_INT, &contexts, "Over all targets (5000000)", "N"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "Runs in a row on the same farm (2)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "The seed (1)", "N"},
        {"spread", 0, 0, G_OPTION_ARG_DOUBLE, &spread, "Speeds lie within 1 +- X (0.5)", "X"},
        {"cost-error", 0, 0, G_OPTION_ARG_DOUBLE, &cost_error, "Costs are off by X (0.1)", "X"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "The most for one task (1)", "N"},
        {"serial", 0, 0, G_OPTION_ARG_DOUBLE, &serial_share, "Threads cannot share X (0.25)", "X"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("COSTS-FILE");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) shards = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error) || argc != 2 ||
        !(shards = shard_costs_load(argv[1], contexts, &error))) {
        fprintf(stderr, "%s\n", error ? error->message : "name one file of shard costs");
        return ERROR_INPUT;
    }

    double even_ms = total_ms(shards) / workers;
    spread_over_threads(shards, MAX(threads, 1), serial_share);
    struct simulation *simulation =
        simulation_new(&(struct simulation_config){.seed = seed,
                                                   .worker_count = workers,
                                                   .speed_spread = spread,
                                                   .cost_error = cost_error,
                                                   .lease_ms = DISPATCHER_DEFAULT_LEASE_MS,
                                                   .reissue_stragglers = true});
    for (int run = 1; run <= runs; run++) {
        struct simulation_result result =
            simulation_run(simulation, (void *)shards->data, shards->len);
        printf("run %d: %u shards in %.1f s, %.3f times the ideal %.1f s, and %.3f times an "
               "even share of the work; %.2f fetches a shard, %" G_GUINT64_FORMAT
               " tasks reissued\n",
               run, result.finished_shards, (double)result.elapsed_ms / 1000,
               (double)result.elapsed_ms / (double)result.ideal_ms, (double)result.ideal_ms / 1000,
               (double)result.elapsed_ms / even_ms, (double)result.fetches / shards->len,
               result.reissues);
    }
    simulation_free(simulation);
    return 0;
}

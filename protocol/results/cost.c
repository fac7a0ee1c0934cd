#include "protocol/results/cost.h"

#include <math.h>

/* Student's t for a two-sided 95% interval with two degrees of freedom. More rounds add few
 * degrees: the jackknife of a minimum depends mostly on the gap between each side's two cheapest
 * rounds. */
#define STUDENT_T 4.30
/* Above any real cost, and low enough that sums of squares stay finite. */
#define FIGURE_MAX 1e60

const char *cost_metric(enum cost_kind kind)
{
    static const char *const names[COST_KIND_COUNT] = {
        METRIC_JIT_INSTRUCTIONS, "engine_instructions", "jit_cycles", "engine_ms"};
    return names[kind];
}

static int compare_samples(const void *left, const void *right)
{
    double one = *(const double *)left;
    double other = *(const double *)right;
    return (one > other) - (one < other);
}

void cost_meter_add(struct cost_meter *meter, const double *const samples[SIDE_COUNT],
                    struct cost_samples found[SIDE_COUNT])
{
    FOR_EACH_SIDE (side) {
        double sorted[COST_ROUNDS_MAX];
        memcpy(sorted, samples[side], meter->rounds * sizeof(double));
        qsort(sorted, meter->rounds, sizeof(double), compare_samples);
        found[side] = (struct cost_samples){sorted[0], sorted[meter->rounds / 2]};
        meter->sums[side] += sorted[0];
        for (unsigned round = 0; meter->rounds > 1 && round < meter->rounds; round++) {
            double cheapest_other = sorted[samples[side][round] == sorted[0]];
            meter->without[round] += side == SIDE_DIFF ? cheapest_other : -cheapest_other;
        }
    }
}

struct cost cost_meter_result(const struct cost_meter *meter)
{
    if (meter->sums[SIDE_BASE] <= 0 || meter->sums[SIDE_DIFF] <= 0)
        return (struct cost){0};
    unsigned rounds = meter->rounds;
    double mean = 0;
    double squares = 0;
    for (unsigned round = 0; round < rounds; round++)
        mean += meter->without[round];
    mean /= rounds;
    for (unsigned round = 0; round < rounds; round++)
        squares += pow(meter->without[round] - mean, 2);
    double noise_squared =
        pow(STUDENT_T, 2) * squares * (rounds - 1) / rounds + SIDE_COUNT * pow(meter->tick, 2);
    return (struct cost){1, {meter->sums[SIDE_BASE], meter->sums[SIDE_DIFF]}, noise_squared};
}

json_t *costs_to_json(const struct cost costs[COST_KIND_COUNT])
{
    json_t *json = json_object();
    for (enum cost_kind kind = 0; kind < COST_KIND_COUNT; kind++)
        if (costs[kind].shards)
            json_object_set_new(json, cost_metric(kind),
                                json_pack("{sf sf sf}", "base", costs[kind].sums[SIDE_BASE], "diff",
                                          costs[kind].sums[SIDE_DIFF], "noise_squared",
                                          costs[kind].noise_squared));
    return json;
}

static double figure_at(const json_t *cost, const char *key, double least)
{
    return CLAMP(json_number_value(json_object_get(cost, key)), least, FIGURE_MAX);
}

void costs_add_json(struct cost into[COST_KIND_COUNT], const json_t *json)
{
    for (enum cost_kind kind = 0; kind < COST_KIND_COUNT; kind++) {
        const json_t *cost = json_object_get(json, cost_metric(kind));
        if (!cost)
            continue;
        into[kind].shards++;
        FOR_EACH_SIDE (side)
            into[kind].sums[side] += figure_at(cost, side_name(side), 1);
        into[kind].noise_squared += figure_at(cost, "noise_squared", 0);
    }
}

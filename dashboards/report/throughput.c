#include "dashboards/report/throughput.h"

#define WORST_LISTED 10

struct sums throughput_sums(const struct throughput_part *part, const char *metric)
{
    struct tally tally =
        summary_tally(part->collection->summary, (struct measure){metric, false}, OPTS_ALL);
    return tally_sums(&tally, SCOPE_ALL, MOVE_ANY);
}

static const char *first_known(const struct throughput_part *part, const char *one,
                               const char *other)
{
    if (throughput_sums(part, one).count > 0)
        return one;
    return throughput_sums(part, other).count > 0 ? other : NULL;
}

struct throughput *throughput_new(const struct report *report, int64_t run, unsigned rounds)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct throughput_part));
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++) {
            struct throughput_part part = {.target = target,
                                           .collection = target->collections->pdata[j],
                                           .costliest.capacity = WORST_LISTED,
                                           .hungriest.capacity = WORST_LISTED};
            part.shards = part.collection->shards_with_costs;
            memcpy(part.costs, part.collection->costs, sizeof part.costs);
            part.context_cost_metric = first_known(&part, cost_metric(COST_JIT_INSTRUCTIONS),
                                                   cost_metric(COST_JIT_CYCLES));
            part.memory_metric = first_known(&part, METRIC_MEMORY_USED, METRIC_MEMORY_RESERVED);
            g_array_append_val(parts, part);
        }
    }
    return g_memdup2(&(struct throughput){report, run, rounds, parts}, sizeof(struct throughput));
}

void throughput_free(struct throughput *throughput)
{
    if (!throughput)
        return;
    for (unsigned i = 0; i < throughput->parts->len; i++) {
        struct throughput_part *part = &g_array_index(throughput->parts, struct throughput_part, i);
        ranking_fini(&part->costliest);
        ranking_fini(&part->hungriest);
    }
    g_array_unref(throughput->parts);
    g_free(throughput);
}

static struct throughput_part *part_of(const struct throughput *throughput,
                                       const struct report_source *source)
{
    for (unsigned i = 0; i < throughput->parts->len; i++) {
        struct throughput_part *part = &g_array_index(throughput->parts, struct throughput_part, i);
        if (g_str_equal(part->target->name, source->target) &&
            g_str_equal(part->collection->name, source->collection))
            return part;
    }
    g_assert_not_reached();
}

static void offer(struct ranking *ranking, const char *metric, struct candidate *candidate)
{
    const struct row_side *sides = candidate->row->sides;
    const struct figure *base = metric ? metrics_find(&sides[SIDE_BASE].metrics, metric) : NULL;
    const struct figure *diff = metric ? metrics_find(&sides[SIDE_DIFF].metrics, metric) : NULL;
    if (base && diff && diff->value > base->value)
        ranking_offer(ranking, (struct rank){.amount = diff->value - base->value}, candidate);
}

void throughput_add_row(struct throughput *throughput, const struct report_source *source,
                        const struct row *row)
{
    struct throughput_part *part = part_of(throughput, source);
    struct candidate candidate = {source, row, NULL};
    offer(&part->costliest, part->context_cost_metric, &candidate);
    offer(&part->hungriest, part->memory_metric, &candidate);
    candidate_fini(&candidate);
}

enum cost_kind throughput_cost_kind(const struct throughput_part *part)
{
    enum cost_kind kind = 0;
    while (kind < COST_KIND_COUNT && (!part->shards || part->costs[kind].shards < part->shards))
        kind++;
    return kind;
}

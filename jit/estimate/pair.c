#include "jit/estimate/pair.h"

#include <math.h>

#include "jit/estimate/matching.h"

/* Weights this near are one weight, as those of a loop and of its fast copy are. */
#define NEAR_SHARE 0.04
/* A change is sure if it outweighs these shares of all the gains and losses that make it up, and
 * of the score that the two sides first weighed differently. */
#define DOUBT_OF_TURNOVER 0.18
#define DOUBT_OF_CLASH 0.3
#define DOUBT_OF_MEASURED_PROFILE 2 /* times more */
/* Gains and losses that come to less than this share of the score cannot mislead. */
#define SLIGHT_SHARE 0.01

struct pair {
    struct flow *flows;
    uint32_t *partners[SIDE_COUNT];
};

static bool are_near(double a, double b)
{
    return fabs(a - b) <= NEAR_SHARE * MAX(a, b);
}

static bool loops_correspond(const struct pair *pair)
{
    uint32_t counts[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side) {
        const struct flow *flow = &pair->flows[side];
        const struct flow *other = &pair->flows[!side];
        for (uint32_t block = 0; block < graph_exit(&flow->graph); block++) {
            if (!flow_starts_loop(flow, block) || flow->slow_copy[block])
                continue;
            uint32_t partner = pair->partners[side][block];
            if (partner == NO_BLOCK || !flow_starts_loop(other, partner) ||
                flow->tested_at_end[block] != other->tested_at_end[partner])
                return false;
            counts[side]++;
        }
    }
    return counts[SIDE_BASE] == counts[SIDE_DIFF];
}

static bool has_twin(const struct pair *pair, enum side side, uint32_t block)
{
    uint32_t partner = pair->partners[side][block];
    return partner != NO_BLOCK && pair->partners[!side][partner] == block &&
           pair->flows[side].loops[block].depth == pair->flows[!side].loops[partner].depth;
}

/* Twins meet at the geometric mean, and another block follows its dominator if it weighed the
 * same. Adds to *clash the score that twins disagreed on. The caller frees the array. */
static double *joint_weights(const struct pair *pair, enum side side, double *clash)
{
    const struct flow *flow = &pair->flows[side];
    double *weights = g_new0(double, flow->graph.block_count);
    for (uint32_t i = 0; i < flow->dominators.reached_count; i++) {
        uint32_t block = flow->dominators.walk[i];
        uint32_t above = flow->dominators.nodes[block].immediate;
        double own = flow->weights[block];
        weights[block] = own;
        if (has_twin(pair, side, block)) {
            double other = pair->flows[!side].weights[pair->partners[side][block]];
            if (flow->code.profile == PROFILE_NONE && are_near(own, other))
                continue;
            weights[block] = sqrt(own * other);
            *clash += fabs(own - other) * flow->costs[block] / 2;
        } else if (above != NO_BLOCK && own > 0 && own == flow->weights[above] &&
                   flow->loops[above].header == flow->loops[block].header) {
            weights[block] = weights[above];
        }
    }
    return weights;
}

/* Returns the clash. */
static double join_weights(const struct pair *pair)
{
    double clash = 0;
    double *joint[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        joint[side] = joint_weights(pair, side, &clash);
    FOR_EACH_SIDE (side) {
        g_free(pair->flows[side].weights);
        pair->flows[side].weights = joint[side];
    }
    return clash;
}

static uint32_t find_root(uint32_t *links, uint32_t node)
{
    while (links[node] != node) {
        links[node] = links[links[node]];
        node = links[node];
    }
    return node;
}

static void unite(uint32_t *links, uint32_t one, uint32_t other)
{
    uint32_t root = find_root(links, one);
    links[root] = find_root(links, other);
}

/* `starts` says where each side's blocks are in `links`. */
static void link_block(const struct pair *pair, enum side side, uint32_t block, uint32_t *links,
                       const uint32_t starts[SIDE_COUNT])
{
    const struct flow *flow = &pair->flows[side];
    uint32_t partner = pair->partners[side][block];
    uint32_t above = flow->dominators.nodes[block].immediate;
    if (partner != NO_BLOCK && are_near(flow->weights[block], pair->flows[!side].weights[partner]))
        unite(links, starts[side] + block, starts[!side] + partner);
    if (above != NO_BLOCK && flow->weights[above] == flow->weights[block] &&
        (partner == NO_BLOCK || flow_continues_group(flow, block) ||
         flow_only_successor(flow, above) == block))
        unite(links, starts[side] + block, starts[side] + above);
}

/* Blocks whose weights must be right or wrong together form a region, which gains or loses as a
 * whole. This is the sum of all the gains and losses, without their signs. */
static double turnover(const struct pair *pair)
{
    const uint32_t starts[] = {
        [SIDE_BASE] = 0, [SIDE_DIFF] = pair->flows[SIDE_BASE].graph.block_count};
    uint32_t count = starts[SIDE_DIFF] + pair->flows[SIDE_DIFF].graph.block_count;
    g_autofree uint32_t *links = g_new0(uint32_t, count);
    g_autofree double *changes = g_new0(double, count);
    for (uint32_t i = 0; i < count; i++)
        links[i] = i;
    unite(links, starts[SIDE_BASE] + ENTRY_BLOCK, starts[SIDE_DIFF] + ENTRY_BLOCK);
    FOR_EACH_SIDE (side)
        for (uint32_t block = 0; block < graph_exit(&pair->flows[side].graph); block++)
            link_block(pair, side, block, links, starts);
    FOR_EACH_SIDE (side) {
        const struct flow *flow = &pair->flows[side];
        for (uint32_t block = 0; block < graph_exit(&flow->graph); block++)
            changes[find_root(links, starts[side] + block)] +=
                (side == SIDE_DIFF ? 1 : -1) * flow->weights[block] * flow->costs[block];
    }
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += fabs(changes[i]);
    return total;
}

static bool has_known_weights(const struct flow *flow)
{
    return flow->minopts || flow_first_step(flow, ENTRY_BLOCK)->printed_weight != NO_WEIGHT;
}

bool pair_reconcile(struct flow flows[SIDE_COUNT])
{
    const struct flow *base = &flows[SIDE_BASE];
    const struct flow *diff = &flows[SIDE_DIFF];
    if (has_known_weights(base) && has_known_weights(diff))
        return true;

    struct pair pair = {.flows = flows};
    matching_find(flows, pair.partners);
    bool joined = base->minopts == diff->minopts && loops_correspond(&pair);
    double clash = joined ? join_weights(&pair) : 0;
    double moved = turnover(&pair);
    FOR_EACH_SIDE (side)
        g_free(pair.partners[side]);

    /* A profile that only one side has changes its weights in ways that the code does not show. */
    bool measured = base->code.profile == PROFILE_MEASURED;
    if (measured != (diff->code.profile == PROFILE_MEASURED))
        return false;
    /* A new choice between loops may be a clone that was not recognised. */
    if (base->loop_count != diff->loop_count && base->loop_choices != diff->loop_choices)
        return false;
    double score = flow_score(base);
    if (joined && moved <= SLIGHT_SHARE * score)
        return true;
    double doubt = DOUBT_OF_TURNOVER * moved + DOUBT_OF_CLASH * clash;
    return fabs(flow_score(diff) - score) >= doubt * (measured ? DOUBT_OF_MEASURED_PROFILE : 1);
}

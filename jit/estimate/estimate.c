#include "jit/estimate/estimate.h"

#include "jit/estimate/pair.h"
#include "jit/estimate/spills.h"
#include "jit/estimate/weights.h"

/* What the JIT's own spill statistics count for a block that runs once. */
#define JIT_UNITY_WEIGHT 100

/* Each decoder is made when it is first needed. */
struct estimator {
    struct decoder *x64;
    struct decoder *arm64;
};

struct estimator *estimator_new(void)
{
    return g_new0(struct estimator, 1);
}

void estimator_free(struct estimator *estimator)
{
    if (!estimator)
        return;
    decoder_free(estimator->x64);
    decoder_free(estimator->arm64);
    g_free(estimator);
}

static struct decoder *decoder_for(struct estimator *estimator, enum arch arch)
{
    if (arch != ARCH_X64 && arch != ARCH_ARM64)
        return NULL;
    struct decoder **decoder = arch == ARCH_X64 ? &estimator->x64 : &estimator->arm64;
    if (!*decoder)
        *decoder = decoder_new(arch);
    return *decoder;
}

static fixed undecoded_bytes(const struct code *code)
{
    int64_t total = 0;
    for (uint32_t i = 0; i < code->steps->len; i++)
        total += code_step(code, i)->instruction.undecoded_bytes;
    return fixed_from_int(total);
}

static void add_estimate(struct metrics *metrics, const char *metric, fixed value)
{
    if (!metrics_find(metrics, metric))
        metrics_set(metrics, metric, value, true);
}

/* False, with nothing to free, if the listing needs no estimates or can have none. */
static bool read_flow(struct estimator *estimator, const struct listing *listing, struct flow *flow)
{
    const struct metrics *metrics = &listing->metrics;
    if (listing->state != LISTING_WHOLE ||
        (metrics_find(metrics, METRIC_PERFSCORE) && metrics_find(metrics, METRIC_SPILLS)))
        return false;
    struct decoder *decoder = decoder_for(estimator, listing->arch);
    if (!decoder || !flow_read(flow, decoder, listing))
        return false;
    weights_assign(flow);
    return true;
}

static struct spills add_estimates(struct metrics *metrics, const struct flow *flow)
{
    add_estimate(metrics, METRIC_PERFSCORE, fixed_from_double(flow_score(flow)));
    add_estimate(metrics, METRIC_UNDECODED_BYTES, undecoded_bytes(&flow->code));
    /* MinOpts keeps every local on the stack, so its spills cannot be told from its locals. */
    if (flow->minopts)
        return (struct spills){0};
    struct spills spills = spills_count(flow);
    add_estimate(metrics, METRIC_SPILLS, fixed_from_int(spills.count));
    add_estimate(metrics, METRIC_SPILL_WEIGHT, fixed_from_double(spills.weight * JIT_UNITY_WEIGHT));
    return spills;
}

void estimator_measure(struct estimator *estimator, struct listing *listing)
{
    struct flow flow;
    if (!read_flow(estimator, listing, &flow))
        return;
    add_estimates(&listing->metrics, &flow);
    flow_fini(&flow);
}

static void measure_together(struct listing *listings[SIDE_COUNT], struct flow flows[SIDE_COUNT])
{
    bool score_is_sure = pair_reconcile(flows);
    struct spills spills[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        spills[side] = add_estimates(&listings[side]->metrics, &flows[side]);
    bool spills_are_sure = flows[SIDE_BASE].minopts || flows[SIDE_DIFF].minopts ||
                           spills_change_is_sure(&spills[SIDE_BASE], &spills[SIDE_DIFF]);
    FOR_EACH_SIDE (side) {
        struct metrics *metrics = &listings[side]->metrics;
        if (!score_is_sure)
            metrics_mark_unsure(metrics, METRIC_PERFSCORE);
        if (!spills_are_sure) {
            metrics_mark_unsure(metrics, METRIC_SPILLS);
            metrics_mark_unsure(metrics, METRIC_SPILL_WEIGHT);
        }
    }
}

void estimator_measure_pair(struct estimator *estimator, struct listing *base, struct listing *diff)
{
    struct listing *listings[] = {[SIDE_BASE] = base, [SIDE_DIFF] = diff};
    struct flow flows[SIDE_COUNT];
    bool read[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        read[side] = read_flow(estimator, listings[side], &flows[side]);
    bool both = read[SIDE_BASE] && read[SIDE_DIFF];
    if (both)
        measure_together(listings, flows);
    FOR_EACH_SIDE (side) {
        if (!read[side])
            continue;
        if (!both)
            add_estimates(&listings[side]->metrics, &flows[side]);
        flow_fini(&flows[side]);
    }
}

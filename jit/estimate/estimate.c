#include "jit/estimate/estimate.h"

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

static fixed perfscore(const struct code *code, const struct graph *graph, const fixed *weights)
{
    fixed total = 0;
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        uint64_t cost = 0;
        for (uint32_t i = graph->first_steps[block]; i < graph->first_steps[block + 1]; i++)
            cost += code_step(code, i)->instruction.cost;
        total += weights[block] * cost;
    }
    return total / COST_CYCLE;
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

static void measure_code(const struct code *code, bool minopts, struct metrics *metrics)
{
    struct graph graph;
    struct dominators dominators;
    graph_build(&graph, code);
    dominators_find(&dominators, &graph);
    g_autofree fixed *weights = weights_assign(code, &graph, &dominators, minopts);

    add_estimate(metrics, METRIC_PERFSCORE, perfscore(code, &graph, weights));
    add_estimate(metrics, METRIC_UNDECODED_BYTES, undecoded_bytes(code));
    /* MinOpts keeps every local on the stack, so its spills cannot be told from its locals. */
    if (!minopts) {
        struct spills spills = spills_count(code, &graph, &dominators, weights);
        add_estimate(metrics, METRIC_SPILLS, fixed_from_int(spills.count));
        add_estimate(metrics, METRIC_SPILL_WEIGHT, spills.weight * JIT_UNITY_WEIGHT);
    }
    dominators_fini(&dominators);
    graph_fini(&graph);
}

void estimator_measure(struct estimator *estimator, struct listing *listing)
{
    struct metrics *metrics = &listing->metrics;
    if (listing->state != LISTING_WHOLE ||
        (metrics_find(metrics, METRIC_PERFSCORE) && metrics_find(metrics, METRIC_SPILLS)))
        return;
    struct decoder *decoder = decoder_for(estimator, listing->arch);
    struct code code;
    if (!decoder || !code_read(&code, decoder, listing_lines(listing)))
        return;

    measure_code(&code, listing->minopts, metrics);
    code_fini(&code);
}

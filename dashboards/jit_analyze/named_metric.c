#include "dashboards/jit_analyze/named_metric.h"

#define CHECKED "a Checked JIT"
#define WITH_LSRA_STATS "a Checked JIT with JitLsraStats=3"
#define WITH_DEBUG_DUMP "a Checked JIT with JitDebugDump=*"
#define OR_ESTIMATE ", or JitDisasmWithCodeBytes=1 for an estimate"

const struct named_metric named_metrics[NAMED_METRIC_COUNT] = {
    {"CodeSize", "Code Size", "byte", METRIC_BYTES, "whole listings on both sides"},
    {"PrologSize", "Prolog Size", "byte", METRIC_PROLOG_BYTES, CHECKED},
    {"PerfScore", "Perf Score", "PerfScoreUnit", METRIC_PERFSCORE, CHECKED OR_ESTIMATE},
    {"InstrCount", "Instruction Count", "Instruction", METRIC_INSTRUCTIONS, "whole listings"},
    {"AllocSize", "Allocation Size", "byte", METRIC_ALLOCATED_BYTES, CHECKED},
    {"ExtraAllocBytes", "Extra Allocation Size", "byte", METRIC_UNUSED_BYTES, CHECKED},
    {"DebugClauseCount", "Debug Clause Count", "Clause", METRIC_DEBUG_RANGES, WITH_DEBUG_DUMP},
    {"DebugVarCount", "Debug Variable Count", "Variable", METRIC_DEBUG_VARIABLES, WITH_DEBUG_DUMP},
    {"SpillCount", "Spill Count", "Count", METRIC_SPILLS, WITH_LSRA_STATS OR_ESTIMATE},
    {"SpillWeight", "Spill Weighted", "Count", METRIC_SPILL_WEIGHT, WITH_LSRA_STATS OR_ESTIMATE},
    {"ResolutionCount", "Resolution Count", "Count", METRIC_RESOLUTIONS, WITH_LSRA_STATS},
    {"ResolutionWeight", "Resolution Weighted", "Count", METRIC_RESOLUTION_WEIGHT, WITH_LSRA_STATS},
};

const struct named_metric *named_metric_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < NAMED_METRIC_COUNT; i++) {
        if (g_ascii_strcasecmp(named_metrics[i].name, name) == 0)
            return &named_metrics[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", named_metrics[i].name);
    }
    error_input(error, "Unknown metric '%s'. Available metrics: %s", name, names->str);
    return NULL;
}

bool named_metric_can_be_estimated(const struct named_metric *metric)
{
    return g_strv_contains(
        (const char *const[]){METRIC_PERFSCORE, METRIC_SPILLS, METRIC_SPILL_WEIGHT, NULL},
        metric->metric);
}

struct measure named_metric_measure(const struct named_metric *metric,
                                    const struct analysis *analysis)
{
    struct measure printed = {metric->metric, false};
    struct measure estimated = {metric->metric, true};
    bool has_estimates = false;
    for (unsigned i = 0; i < analysis->files->len && named_metric_can_be_estimated(metric); i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len; j++) {
            const struct analysis_context *context = file->contexts->pdata[j];
            if (!status_is_compared(context->row.status))
                continue;
            if (named_metric_pair(&context->row, printed).known)
                return printed;
            has_estimates |= named_metric_pair(&context->row, estimated).known ||
                             row_is_unsure(&context->row, metric->metric);
        }
    }
    return has_estimates ? estimated : printed;
}

struct fixed_text named_metric_format(const struct named_metric *metric, fixed value)
{
    return g_str_equal(metric->metric, METRIC_PERFSCORE) ? fixed_format(value, 2)
                                                         : fixed_format_exact(value);
}

struct pair named_metric_pair(const struct row *row, struct measure measure)
{
    fixed values[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side) {
        if (row->sides[side].outcome == OUTCOME_ABSENT)
            continue;
        const struct figure *figure = metrics_find(&row->sides[side].metrics, measure.metric);
        if (!figure || figure->estimated != measure.estimated || figure->unsure)
            return (struct pair){0};
        values[side] = figure->value;
    }
    return (struct pair){true, values[SIDE_BASE], values[SIDE_DIFF]};
}

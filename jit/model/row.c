#include "jit/model/row.h"

#include "base/names.h"

static const char *const outcome_names[OUTCOME_COUNT + 1] = {
    "absent", "compiled", "missed", "damaged", "unstable",
    "assert", "crash",    "hang",   "error",   "unreached",
};

static const char *const status_names[STATUS_COUNT + 1] = {
    "failed",  "damaged", "missed",       "base-only", "diff-only",
    "changed", "gc-only", "address-only", "same",      "unstable",
};

const char *side_name(enum side side)
{
    return side == SIDE_BASE ? "base" : "diff";
}

const char *outcome_name(enum outcome outcome)
{
    return outcome_names[outcome];
}

const char *status_name(enum status status)
{
    return status_names[status];
}

bool outcome_parse(const char *name, enum outcome *outcome)
{
    int index = names_find(outcome_names, name);
    *outcome = index < 0 ? OUTCOME_COUNT : index;
    return index >= 0;
}

bool status_parse(const char *name, enum status *status)
{
    int index = names_find(status_names, name);
    *status = index < 0 ? STATUS_COUNT : index;
    return index >= 0;
}

void row_set_status(struct row *row, enum status verdict)
{
    enum outcome base = row->sides[SIDE_BASE].outcome;
    enum outcome diff = row->sides[SIDE_DIFF].outcome;

    if (outcome_is_failure(base) || outcome_is_failure(diff))
        row->status = STATUS_FAILED;
    else if (base == OUTCOME_DAMAGED || diff == OUTCOME_DAMAGED)
        row->status = STATUS_DAMAGED;
    else if (base == OUTCOME_MISSED || diff == OUTCOME_MISSED)
        row->status = STATUS_MISSED;
    else if (base == OUTCOME_UNSTABLE || diff == OUTCOME_UNSTABLE)
        row->status = STATUS_UNSTABLE;
    else if (diff == OUTCOME_ABSENT)
        row->status = STATUS_BASE_ONLY;
    else if (base == OUTCOME_ABSENT)
        row->status = STATUS_DIFF_ONLY;
    else
        row->status = verdict;
}

bool row_is_unsure(const struct row *row, const char *metric)
{
    FOR_EACH_SIDE (side) {
        const struct figure *figure = metrics_find(&row->sides[side].metrics, metric);
        if (figure && figure->unsure)
            return true;
    }
    return false;
}

void row_copy(struct row *to, const struct row *from)
{
    *to = (struct row){
        .context = g_strdup(from->context),
        .method = g_strdup(from->method),
        .tier = g_strdup(from->tier),
        .pattern = g_strdup(from->pattern),
        .pattern_is_whole = from->pattern_is_whole,
        .minopts = from->minopts,
        .status = from->status,
    };
    FOR_EACH_SIDE (side) {
        to->sides[side].outcome = from->sides[side].outcome;
        to->sides[side].note = g_strdup(from->sides[side].note);
        metrics_set_all(&to->sides[side].metrics, &from->sides[side].metrics);
    }
}

void row_fini(struct row *row)
{
    g_free(row->context);
    g_free(row->method);
    g_free(row->tier);
    g_free(row->pattern);
    FOR_EACH_SIDE (side) {
        g_free(row->sides[side].note);
        metrics_fini(&row->sides[side].metrics);
    }
    *row = (struct row){0};
}

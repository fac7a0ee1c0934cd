#include "protocol/results/summary.h"

#include "protocol/results/screening.h"

static void free_tallies(void *data)
{
    struct measure_tallies *tallies = data;
    extremes_fini(&tallies->extremes);
    g_free(tallies);
}

struct summary *summary_new(void)
{
    struct summary *summary = g_new0(struct summary, 1);
    summary->tallies = g_ptr_array_new_with_free_func(free_tallies);
    return summary;
}

void summary_free(struct summary *summary)
{
    if (!summary)
        return;
    g_ptr_array_unref(summary->tallies);
    g_free(summary);
}

struct measure summary_measure(const struct summary *summary, unsigned index)
{
    const struct measure_tallies *tallies = summary->tallies->pdata[index];
    return tallies->measure;
}

/* NULL if the measure is not there; *index is then where it belongs. */
static struct measure_tallies *find_tallies(const struct summary *summary, struct measure measure,
                                            unsigned *index)
{
    unsigned end = summary->tallies->len;
    for (*index = 0; *index < end;) {
        unsigned middle = (*index + end) / 2;
        struct measure other = summary_measure(summary, middle);
        int order = strcmp(measure.metric, other.metric);
        if (order == 0)
            order = measure.estimated - other.estimated;
        if (order == 0)
            return summary->tallies->pdata[middle];
        if (order < 0)
            end = middle;
        else
            *index = middle + 1;
    }
    return NULL;
}

struct measure_tallies *summary_open_tallies(struct summary *summary, struct measure measure)
{
    unsigned index;
    struct measure_tallies *tallies = find_tallies(summary, measure, &index);
    if (!tallies) {
        tallies = g_new0(struct measure_tallies, 1);
        tallies->measure = (struct measure){g_intern_string(measure.metric), measure.estimated};
        g_ptr_array_insert(summary->tallies, (int)index, tallies);
    }
    return tallies;
}

struct tally summary_tally(const struct summary *summary, struct measure measure, enum opts opts)
{
    struct tally tally = {0};
    unsigned index;
    const struct measure_tallies *tallies = find_tallies(summary, measure, &index);
    for (int level = 0; tallies && level < SUMMARY_OPTS; level++)
        if (opts & (1U << level))
            tally_merge(&tally, &tallies->by_opts[level]);
    return tally;
}

const struct extremes *summary_extremes(const struct summary *summary, struct measure measure)
{
    static const struct extremes none;
    unsigned index;
    const struct measure_tallies *tallies = find_tallies(summary, measure, &index);
    return tallies ? &tallies->extremes : &none;
}

/* The other side's counterpart of this side's figure at `index`; NULL if the two cannot be
 * compared. */
static const struct figure *partner_of(const struct row *row, enum side side, unsigned index)
{
    if (!status_is_compared(row->status))
        return NULL;
    const struct figure *figure = &row->sides[side].metrics.figures[index];
    const struct metrics *other = &row->sides[side == SIDE_BASE ? SIDE_DIFF : SIDE_BASE].metrics;
    /* The sides nearly always list their figures in the same order. */
    const struct figure *partner =
        index < other->count && other->figures[index].metric == figure->metric
            ? &other->figures[index]
            : metrics_find(other, figure->metric);
    return partner && partner->estimated == figure->estimated ? partner : NULL;
}

static void add_figures(struct summary *summary, const struct row *row, enum side side)
{
    const struct metrics *metrics = &row->sides[side].metrics;
    for (unsigned i = 0; i < metrics->count; i++) {
        const struct figure *figure = &metrics->figures[i];
        const struct figure *partner = partner_of(row, side, i);
        if (partner && side == SIDE_DIFF)
            continue;
        struct measure measure = {figure->metric, figure->estimated};
        struct measure_tallies *tallies = summary_open_tallies(summary, measure);
        if (!partner) {
            tallies->by_opts[row->minopts].unpaired[side] += figure->value;
            continue;
        }
        if (figure->unsure || partner->unsure) {
            tallies->by_opts[row->minopts].unsure++;
            continue;
        }
        tally_add(&tallies->by_opts[row->minopts], row->status, figure->value, partner->value);
        extremes_add(&tallies->extremes, row->status, row->method ? row->method : row->context,
                     figure->value, partner->value);
    }
}

void summary_add_row(struct summary *summary, const struct row *row)
{
    struct outcome_pair *pair =
        &summary->outcomes[row->sides[SIDE_BASE].outcome][row->sides[SIDE_DIFF].outcome];
    pair->count++;
    summary->statuses[row->minopts][row->status]++;
    const char *note = row->status == STATUS_SAME ? row->sides[SIDE_DIFF].note : NULL;
    bool has_size_only = g_strcmp0(note, SCREENING_NOTE_SIZE_ONLY) == 0;
    summary->screened_out += has_size_only || g_strcmp0(note, SCREENING_NOTE_BASE_FIGURES) == 0;
    summary->size_only += has_size_only;
    FOR_EACH_SIDE (side) {
        const struct figure *bytes = metrics_find(&row->sides[side].metrics, METRIC_BYTES);
        pair->bytes[side] += bytes ? bytes->value : 0;
        add_figures(summary, row, side);
    }
}

void summary_merge(struct summary *into, const struct summary *from)
{
    into->screened_out += from->screened_out;
    into->size_only += from->size_only;
    for (int level = 0; level < SUMMARY_OPTS; level++)
        for (int status = 0; status < STATUS_COUNT; status++)
            into->statuses[level][status] += from->statuses[level][status];
    for (int base = 0; base < OUTCOME_COUNT; base++)
        for (int diff = 0; diff < OUTCOME_COUNT; diff++) {
            into->outcomes[base][diff].count += from->outcomes[base][diff].count;
            FOR_EACH_SIDE (side)
                into->outcomes[base][diff].bytes[side] += from->outcomes[base][diff].bytes[side];
        }
    for (unsigned i = 0; i < from->tallies->len; i++) {
        const struct measure_tallies *source = from->tallies->pdata[i];
        struct measure_tallies *target = summary_open_tallies(into, source->measure);
        for (int level = 0; level < SUMMARY_OPTS; level++)
            tally_merge(&target->by_opts[level], &source->by_opts[level]);
        extremes_merge(&target->extremes, &source->extremes);
    }
}

uint64_t summary_status_count(const struct summary *summary, enum status status, enum opts opts)
{
    return (opts & OPTS_FULL ? summary->statuses[false][status] : 0) +
           (opts & OPTS_MIN ? summary->statuses[true][status] : 0);
}

uint64_t summary_context_count(const struct summary *summary)
{
    uint64_t count = 0;
    for (enum status status = 0; status < STATUS_COUNT; status++)
        count += summary_status_count(summary, status, OPTS_ALL);
    return count;
}

uint64_t summary_compared_count(const struct summary *summary, enum scope scopes, enum opts opts)
{
    uint64_t count = 0;
    for (enum status status = STATUS_CHANGED; status_is_compared(status); status++)
        if (scope_of_status(status) & scopes)
            count += summary_status_count(summary, status, opts);
    return count;
}

uint64_t summary_outcome_count(const struct summary *summary, enum side side, enum outcome outcome)
{
    uint64_t count = 0;
    for (int other = 0; other < OUTCOME_COUNT; other++)
        count += side == SIDE_BASE ? summary->outcomes[outcome][other].count
                                   : summary->outcomes[other][outcome].count;
    return count;
}

uint64_t summary_new_failure_count(const struct summary *summary)
{
    uint64_t count = 0;
    for (enum outcome base = 0; base < OUTCOME_COUNT; base++)
        for (enum outcome diff = 0; diff < OUTCOME_COUNT; diff++)
            if (outcome_is_failure(diff) && !outcome_is_failure(base))
                count += summary->outcomes[base][diff].count;
    return count;
}

uint64_t summary_new_miss_count(const struct summary *summary)
{
    return summary_outcome_count(summary, SIDE_DIFF, OUTCOME_MISSED) -
           summary->outcomes[OUTCOME_MISSED][OUTCOME_MISSED].count;
}

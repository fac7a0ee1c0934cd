/* A summary's stored form. Sums are decimal strings, since JSON readers round numbers:
 *
 *   {"version": 1,
 *    "statuses": [[minopts, status, count], ...],
 *    "fates":    [[base outcome, diff outcome, count, base bytes, diff bytes], ...],
 *    "tallies":  [[metric, estimated, minopts, unpaired base, unpaired diff,
 *                  [[scope, move, count, base, diff, micro logs], ...]], ...],
 *    "extremes": [[metric, estimated, extreme, method, base, diff], ...],
 *    "unsure":   [[metric, minopts, count], ...],
 *    "screened": [screened out, size only]}
 *
 * Entries with a count of zero are left out. Version 2 adds "unsure", and version 3 "screened". A
 * summary is written in the lowest version that can express it. */
#include "protocol/results/summary.h"

/* To change the form, raise this and ANALYSIS_VERSION, which keys the cached summaries. */
#define SUMMARY_VERSION 3
/* The most that one pair adds to sums.micro_logs: ln(1e24) is under 56. */
#define MICRO_LOG_MAX (56 * FIXED_ONE * 1000000)

static json_t *statuses_to_json(const struct summary *summary)
{
    json_t *list = json_array();
    for (int level = 0; level < SUMMARY_OPTS; level++)
        for (enum status status = 0; status < STATUS_COUNT; status++) {
            json_int_t count = summary->statuses[level][status];
            if (count)
                json_array_append_new(list, json_pack("[bsI]", level, status_name(status), count));
        }
    return list;
}

json_t *summary_outcomes_to_json(const struct summary *summary,
                                 json_t *(*to_json)(const char *base, const char *diff,
                                                    const struct outcome_pair *pair))
{
    json_t *list = json_array();
    for (enum outcome base = 0; base < OUTCOME_COUNT; base++)
        for (enum outcome diff = 0; diff < OUTCOME_COUNT; diff++)
            if (summary->outcomes[base][diff].count)
                json_array_append_new(list, to_json(outcome_name(base), outcome_name(diff),
                                                    &summary->outcomes[base][diff]));
    return list;
}

static json_t *outcome_pair_to_json(const char *base, const char *diff,
                                    const struct outcome_pair *pair)
{
    return json_pack("[ssIss]", base, diff, (json_int_t)pair->count,
                     fixed_format_exact(pair->bytes[SIDE_BASE]).text,
                     fixed_format_exact(pair->bytes[SIDE_DIFF]).text);
}

static json_t *tally_to_json(const struct measure_tallies *tallies, int level)
{
    const struct tally *tally = &tallies->by_opts[level];
    json_t *parts = json_array();
    for (int scope = 0; scope < TALLY_SCOPES; scope++)
        for (int move = 0; move < TALLY_MOVES; move++) {
            const struct sums *sums = &tally->parts[scope][move];
            if (sums->count)
                json_array_append_new(parts,
                                      json_pack("[iiIsss]", scope, move, (json_int_t)sums->count,
                                                fixed_format_exact(sums->base).text,
                                                fixed_format_exact(sums->diff).text,
                                                fixed_format_exact(sums->micro_logs).text));
        }
    return json_pack("[sbbsso]", tallies->measure.metric, tallies->measure.estimated, level,
                     fixed_format_exact(tally->unpaired[SIDE_BASE]).text,
                     fixed_format_exact(tally->unpaired[SIDE_DIFF]).text, parts);
}

static json_t *extremes_to_json(const struct summary *summary)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < summary->tallies->len; i++) {
        const struct measure_tallies *tallies = summary->tallies->pdata[i];
        for (int extreme = 0; extreme < EXTREME_COUNT; extreme++) {
            const struct mover *mover = &tallies->extremes.movers[extreme];
            if (mover->method)
                json_array_append_new(
                    list, json_pack("[sbisss]", tallies->measure.metric, tallies->measure.estimated,
                                    extreme, mover->method, fixed_format_exact(mover->base).text,
                                    fixed_format_exact(mover->diff).text));
        }
    }
    return list;
}

static json_t *unsure_to_json(const struct summary *summary)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < summary->tallies->len; i++) {
        const struct measure_tallies *tallies = summary->tallies->pdata[i];
        for (int level = 0; level < SUMMARY_OPTS; level++) {
            json_int_t count = tallies->by_opts[level].unsure;
            if (count)
                json_array_append_new(list,
                                      json_pack("[sbI]", tallies->measure.metric, level, count));
        }
    }
    return list;
}

json_t *summary_to_json(const struct summary *summary)
{
    json_t *tallies = json_array();
    for (unsigned i = 0; i < summary->tallies->len; i++)
        for (int level = 0; level < SUMMARY_OPTS; level++)
            json_array_append_new(tallies, tally_to_json(summary->tallies->pdata[i], level));
    json_auto_t *unsure = unsure_to_json(summary);
    json_t *screened =
        summary->screened_out > 0
            ? json_pack("[II]", (json_int_t)summary->screened_out, (json_int_t)summary->size_only)
            : NULL;
    int version = screened ? SUMMARY_VERSION : 1 + (json_array_size(unsure) > 0);
    return json_pack("{si sO* so* so so so so}", "version", version, "unsure",
                     version > 1 ? unsure : NULL, "screened", screened, "statuses",
                     statuses_to_json(summary), "fates",
                     summary_outcomes_to_json(summary, outcome_pair_to_json), "tallies", tallies,
                     "extremes", extremes_to_json(summary));
}

static bool read_count(json_int_t number, uint64_t *count)
{
    bool first = *count == 0;
    *count = number;
    return first && number > 0 && number <= SUMMARY_MAX_CONTEXTS;
}

static bool read_sum(const char *text, uint64_t count, fixed most_each, fixed *sum)
{
    fixed most = most_each * count;
    return fixed_parse(text_of(text), sum) && *sum >= -most && *sum <= most;
}

static bool read_status(struct summary *summary, json_t *entry)
{
    int level;
    const char *name;
    json_int_t count;
    enum status status;
    return json_unpack(entry, "[bsI!]", &level, &name, &count) == 0 &&
           status_parse(name, &status) && read_count(count, &summary->statuses[level][status]);
}

static bool read_outcome_pair(struct summary *summary, json_t *entry)
{
    const char *base_name, *diff_name, *base_bytes, *diff_bytes;
    json_int_t count;
    enum outcome base, diff;
    if (json_unpack(entry, "[ssIss!]", &base_name, &diff_name, &count, &base_bytes, &diff_bytes) ||
        !outcome_parse(base_name, &base) || !outcome_parse(diff_name, &diff))
        return false;
    struct outcome_pair *pair = &summary->outcomes[base][diff];
    return read_count(count, &pair->count) &&
           read_sum(base_bytes, pair->count, FIXED_FIGURE_MAX, &pair->bytes[SIDE_BASE]) &&
           read_sum(diff_bytes, pair->count, FIXED_FIGURE_MAX, &pair->bytes[SIDE_DIFF]);
}

static bool read_part(struct tally *tally, json_t *entry)
{
    int scope, move;
    json_int_t count;
    const char *base, *diff, *logs;
    if (json_unpack(entry, "[iiIsss!]", &scope, &move, &count, &base, &diff, &logs) != 0 ||
        scope < 0 || scope >= TALLY_SCOPES || move < 0 || move >= TALLY_MOVES)
        return false;
    struct sums *sums = &tally->parts[scope][move];
    return read_count(count, &sums->count) &&
           read_sum(base, sums->count, FIXED_FIGURE_MAX, &sums->base) &&
           read_sum(diff, sums->count, FIXED_FIGURE_MAX, &sums->diff) &&
           read_sum(logs, sums->count, MICRO_LOG_MAX, &sums->micro_logs);
}

/* The statuses are already read, and bound what a tally can hold. */
static bool read_tally(struct summary *summary, json_t *entry)
{
    const char *metric, *base, *diff;
    int estimated, level;
    json_t *parts;
    if (json_unpack(entry, "[sbbsso!]", &metric, &estimated, &level, &base, &diff, &parts) != 0 ||
        !metric_name_is_valid(metric) || !json_is_array(parts))
        return false;
    struct tally *tally =
        &summary_open_tallies(summary, (struct measure){metric, estimated})->by_opts[level];
    uint64_t paired = 0;
    for (size_t i = 0; i < json_array_size(parts); i++) {
        if (!read_part(tally, json_array_get(parts, i)))
            return false;
    }
    for (int scope = 0; scope < TALLY_SCOPES; scope++)
        for (int move = 0; move < TALLY_MOVES; move++)
            paired += tally->parts[scope][move].count;
    uint64_t contexts = summary_context_count(summary);
    return summary->tallies->len <= SUMMARY_MAX_MEASURES &&
           paired <= summary_compared_count(summary, SCOPE_ALL, level ? OPTS_MIN : OPTS_FULL) &&
           read_sum(base, contexts, FIXED_FIGURE_MAX, &tally->unpaired[SIDE_BASE]) &&
           read_sum(diff, contexts, FIXED_FIGURE_MAX, &tally->unpaired[SIDE_DIFF]);
}

static bool read_extreme(struct summary *summary, json_t *entry)
{
    const char *metric, *method, *base, *diff;
    int estimated, extreme;
    if (json_unpack(entry, "[sbisss!]", &metric, &estimated, &extreme, &method, &base, &diff) !=
            0 ||
        extreme < 0 || extreme >= EXTREME_COUNT)
        return false;
    unsigned known_measures = summary->tallies->len;
    struct measure measure = {metric, estimated};
    struct mover *mover = &summary_open_tallies(summary, measure)->extremes.movers[extreme];
    if (summary->tallies->len != known_measures || mover->method)
        return false;
    mover->method = g_strdup(method);
    return read_sum(base, 1, FIXED_FIGURE_MAX, &mover->base) &&
           read_sum(diff, 1, FIXED_FIGURE_MAX, &mover->diff);
}

static bool read_unsure(struct summary *summary, json_t *entry)
{
    const char *metric;
    int level;
    json_int_t count;
    if (json_unpack(entry, "[sbI!]", &metric, &level, &count) != 0)
        return false;
    unsigned known_measures = summary->tallies->len;
    struct measure_tallies *tallies = summary_open_tallies(summary, (struct measure){metric, true});
    return summary->tallies->len == known_measures &&
           read_count(count, &tallies->by_opts[level].unsure);
}

static bool read_screened(struct summary *summary, const json_t *json, GError **error)
{
    json_int_t out, size_only;
    if (json_unpack(json_object_get(json, "screened"), "[II!]", &out, &size_only) != 0 ||
        size_only < 0 || size_only > out ||
        (uint64_t)out > summary_status_count(summary, STATUS_SAME, OPTS_ALL))
        return error_system(error, "the summary's counts of screened contexts are malformed");
    summary->screened_out = out;
    summary->size_only = size_only;
    return true;
}

static bool read_list(struct summary *summary, const json_t *json, const char *key,
                      bool (*read_entry)(struct summary *, json_t *), GError **error)
{
    const json_t *list = json_object_get(json, key);
    if (!json_is_array(list))
        return error_system(error, "the summary has no list of %s", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_entry(summary, json_array_get(list, i)))
            return error_system(error, "entry %zu of the summary's %s is malformed", i + 1, key);
    return true;
}

static bool check_counts(const struct summary *summary, GError **error)
{
    uint64_t contexts = summary_context_count(summary);
    uint64_t outcomes = 0;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        outcomes += summary_outcome_count(summary, SIDE_BASE, outcome);
    if (contexts > SUMMARY_MAX_CONTEXTS)
        return error_system(error, "the summary has more than %d contexts", SUMMARY_MAX_CONTEXTS);
    return outcomes == contexts ||
           error_system(error, "the summary's outcomes do not add up to its statuses");
}

struct summary *summary_from_json(const json_t *json, GError **error)
{
    json_int_t version = json_integer_value(json_object_get(json, "version"));
    if (version < 1 || version > SUMMARY_VERSION) {
        error_system(error, "the summary is not of version 1 to %d", SUMMARY_VERSION);
        return NULL;
    }
    struct summary *summary = summary_new();
    if (read_list(summary, json, "statuses", read_status, error) &&
        read_list(summary, json, "fates", read_outcome_pair, error) &&
        check_counts(summary, error) && read_list(summary, json, "tallies", read_tally, error) &&
        read_list(summary, json, "extremes", read_extreme, error) &&
        (version == 1 || read_list(summary, json, "unsure", read_unsure, error)) &&
        (version < 3 || read_screened(summary, json, error)))
        return summary;
    summary_free(summary);
    return NULL;
}

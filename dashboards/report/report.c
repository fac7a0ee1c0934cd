#include "dashboards/report/report.h"

#include <math.h>

#define UNCOMPARED_LISTED 10
#define LONE_METHODS_LISTED 30
#define WORTH_TIMING_LISTED 50

static void free_collection(void *data)
{
    struct report_collection *collection = data;
    summary_free(collection->summary);
    top_changes_fini(&collection->top_changes);
    examples_fini(&collection->examples);
    g_hash_table_unref(collection->files);
    g_free(collection);
}

static void free_target(void *data)
{
    struct report_target *target = data;
    summary_free(target->summary);
    g_ptr_array_unref(target->collections);
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++)
        spread_fini(&target->spreads[headline]);
    embedded_diffs_fini(&target->embedded);
    top_changes_fini(&target->top_changes);
    patterns_fini(&target->patterns);
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        groups_fini(&target->groups[grouping]);
    problems_fini(&target->problems);
    ranking_fini(&target->uncompared);
    FOR_EACH_SIDE (side)
        ranking_fini(&target->lone_methods[side]);
    ranking_fini(&target->worth_timing);
    g_free(target);
}

static void free_jit(void *data)
{
    struct report_jit *jit = data;
    g_strfreev(jit->options);
    g_strfreev(jit->forced_options);
    g_strfreev(jit->arguments);
    g_free(jit);
}

static void free_join(void *join)
{
    join_free(join);
}

struct report *report_new(void)
{
    struct report *report = g_new0(struct report, 1);
    report->targets = g_ptr_array_new_with_free_func(free_target);
    report->joins = g_ptr_array_new_with_free_func(free_join);
    report->jits = g_ptr_array_new_with_free_func(free_jit);
    for (int kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        report->notices[kind] = g_ptr_array_new_with_free_func(g_free);
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    if (report->own)
        report->free_own(report->own);
    g_free(report->lost_diffs);
    families_fini(&report->families);
    g_ptr_array_unref(report->targets);
    g_ptr_array_unref(report->jits);
    g_ptr_array_unref(report->joins);
    for (int kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        g_ptr_array_unref(report->notices[kind]);
    g_free(report);
}

static GStrv copy_words(GStrv words)
{
    return words ? g_strdupv(words) : g_new0(char *, 1);
}

void report_add_jit(struct report *report, const struct report_jit *jit)
{
    struct report_jit copy = {
        .side = jit->side,
        .target = g_intern_string(jit->target),
        .label = g_intern_string(jit->label),
        .engine = g_intern_string(jit->engine),
        .file = g_intern_string(jit->file),
        .version = g_intern_string(jit->version),
        .digest = g_intern_string(jit->digest),
        .options = copy_words(jit->options),
        .forced_options = copy_words(jit->forced_options),
        .arguments = copy_words(jit->arguments),
    };
    g_ptr_array_add(report->jits, g_memdup2(&copy, sizeof copy));
}

void report_add_notice(struct report *report, enum notice_kind kind, const char *text)
{
    GPtrArray *notices = report->notices[kind];
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    unsigned place = notices->len;
    while (place > 0 && strcmp(notices->pdata[place - 1], valid) > 0)
        place--;
    if (place == 0 || strcmp(notices->pdata[place - 1], valid) != 0)
        g_ptr_array_insert(notices, (int)place, g_steal_pointer(&valid));
}

static struct report_target *open_target(struct report *report, const char *name)
{
    for (unsigned i = 0; i < report->targets->len; i++) {
        struct report_target *target = report->targets->pdata[i];
        if (strcmp(target->name, name) == 0)
            return target;
    }
    struct report_target *target = g_new0(struct report_target, 1);
    target->name = g_intern_string(name);
    target->summary = summary_new();
    target->collections = g_ptr_array_new_with_free_func(free_collection);
    embedded_diffs_init(&target->embedded);
    top_changes_init(&target->top_changes);
    problems_init(&target->problems);
    target->uncompared.capacity = UNCOMPARED_LISTED;
    FOR_EACH_SIDE (side)
        target->lone_methods[side].capacity = LONE_METHODS_LISTED;
    target->worth_timing.capacity = WORTH_TIMING_LISTED;
    target->worth_timing.distinct_methods = true;
    g_ptr_array_add(report->targets, target);
    return target;
}

static struct report_collection *open_collection(struct report_target *target, const char *name)
{
    for (unsigned i = 0; i < target->collections->len; i++) {
        struct report_collection *collection = target->collections->pdata[i];
        if (strcmp(collection->name, name) == 0)
            return collection;
    }
    struct report_collection *collection = g_new0(struct report_collection, 1);
    collection->name = g_intern_string(name);
    collection->is_benchmarks = strcasestr(name, "benchmark") != NULL;
    collection->summary = summary_new();
    top_changes_init(&collection->top_changes);
    examples_init(&collection->examples);
    collection->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_ptr_array_add(target->collections, collection);
    return collection;
}

static struct report_file *open_file(struct report_collection *collection, const char *name)
{
    struct report_file *file = g_hash_table_lookup(collection->files, name);
    if (!file) {
        file = g_new0(struct report_file, 1);
        file->collection = collection->name;
        file->name = g_intern_string(name);
        g_hash_table_insert(collection->files, (void *)file->name, file);
    }
    return file;
}

struct report_collection *report_add_collection(struct report *report, const char *target,
                                                const char *collection)
{
    return open_collection(open_target(report, target), collection);
}

void report_add_lone_file(struct report *report, const struct report_source *source)
{
    open_file(report_add_collection(report, source->target, source->collection), source->file)
        ->is_lone = true;
}

void report_set_progress(struct report *report, unsigned shards_done, unsigned shards_total)
{
    report->shards_done = shards_done;
    report->shards_total = shards_total;
}

void report_add_summary(struct report *report, const struct report_source *source,
                        const struct summary *summary)
{
    struct report_target *target = open_target(report, source->target);
    struct report_collection *collection = open_collection(target, source->collection);
    summary_merge(target->summary, summary);
    summary_merge(collection->summary, summary);
    if (!source->file)
        return;
    struct report_file *file = open_file(collection, source->file);
    FOR_EACH_SIDE (side) {
        file->lone_contexts[side] += summary_lone(summary, side)->count;
        file->lone_bytes[side] += summary_lone(summary, side)->bytes[side];
    }
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct tally tally = headline_tally(summary, headline, OPTS_ALL);
        file->fall[headline] += sums_delta(tally_sums(&tally, SCOPE_DIFFS, MOVE_DOWN));
        file->rise[headline] += sums_delta(tally_sums(&tally, SCOPE_DIFFS, MOVE_UP));
        file->base[headline] += tally_sums(&tally, SCOPE_ALL, MOVE_ANY).base;
    }
}

void report_add_costs(struct report *report, const struct report_source *source,
                      const json_t *costs)
{
    struct report_collection *collection =
        report_add_collection(report, source->target, source->collection);
    collection->shards_with_costs += costs != NULL;
    costs_add_json(collection->costs, costs);
}

static void offer_uncompared(struct report_target *target, struct candidate *candidate)
{
    problems_offer(&target->problems, candidate);
    FOR_EACH_SIDE (side) {
        const struct row_side *result = &candidate->row->sides[side];
        const struct figure *bytes = metrics_find(&result->metrics, METRIC_BYTES);
        if (result->outcome != OUTCOME_COMPILED || !bytes)
            continue;
        bool is_lone = candidate->row->sides[!side].outcome == OUTCOME_ABSENT &&
                       open_collection(target, candidate->source->collection)->has_two_builds;
        ranking_offer(is_lone ? &target->lone_methods[side] : &target->uncompared,
                      (struct rank){.amount = bytes->value}, candidate);
    }
}

/* Ranks a benchmark method by how far its PerfScore moved, in either direction. */
static struct rank timing_rank(const struct row *row, const struct pair pairs[HEADLINE_COUNT])
{
    struct pair score = pairs[headline_of(HEADLINE_PERFSCORE, false)];
    if (!score.known)
        score = pairs[headline_of(HEADLINE_PERFSCORE, true)];
    struct pair size = pairs[headline_of(HEADLINE_SIZE, false)];
    return (struct rank){
        .preferred = !row_is_unsure(row, METRIC_PERFSCORE),
        .score = fabs(log(tally_ratio(score.base, score.diff))),
        .amount = ABS(size.diff - size.base),
    };
}

static void add_to_groups(const struct report *report, struct report_target *target,
                          const struct row *row, const struct pair pairs[HEADLINE_COUNT])
{
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        if (report->groupings[grouping]) {
            g_autofree char *key = grouping_key(grouping, row);
            groups_add(&target->groups[grouping], key, row, pairs);
        }
    }
}

static void offer_compared(const struct report *report, struct report_target *target,
                           struct candidate *candidate)
{
    enum status status = candidate->row->status;
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(candidate->row, pairs);
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++)
        spread_add(&target->spreads[headline], status, pairs[headline].base, pairs[headline].diff);
    if (scope_of_status(status) != SCOPE_DIFFS)
        return;

    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        distribution_add(&target->distributions[headline], headline, pairs[headline]);
    struct report_collection *collection = open_collection(target, candidate->source->collection);
    /* A program spends its time in the last tier, so that comes first. */
    bool comes_first = !collection->is_workload || grouping_is_final_tier(candidate->row->tier);
    top_changes_offer(&target->top_changes, candidate, pairs, comes_first);
    top_changes_offer(&collection->top_changes, candidate, pairs, comes_first);
    examples_offer(&collection->examples, candidate, pairs);
    patterns_offer(&target->patterns, candidate, pairs);
    add_to_groups(report, target, candidate->row, pairs);
    if (collection->is_benchmarks && status == STATUS_CHANGED)
        ranking_offer(&target->worth_timing, timing_rank(candidate->row, pairs), candidate);
}

void report_add_row(struct report *report, const struct report_source *source,
                    const struct row *row)
{
    if (report->on_row)
        report->on_row(report->own, source, row);
    if (row->status == STATUS_SAME)
        return;
    struct report_target *target = open_target(report, source->target);
    struct candidate candidate = {source, row, NULL};
    if (status_is_compared(row->status))
        offer_compared(report, target, &candidate);
    else
        offer_uncompared(target, &candidate);
    embedded_diffs_offer(&target->embedded, &candidate);
    candidate_fini(&candidate);
}

/* The contexts that the run's page links to come first, in the page's order. */
static void choose_embedded_diffs(struct report_target *target, unsigned most,
                                  report_diff_fn diff_of, void *data)
{
    struct embedded_diffs *embedded = &target->embedded;
    for (unsigned i = 0; i < MIN(target->problems.sorted->len, EMBEDDED_DIFFS_PER_LIST); i++)
        embedded_diffs_want_first(embedded,
                                  &((struct problem *)target->problems.sorted->pdata[i])->first);
    for (unsigned i = 0; i < target->patterns.common_count; i++)
        embedded_diffs_want(embedded, target->patterns.common[i].smallest);
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (int rose = 0; rose < 2; rose++) {
            embedded_diffs_want_first(embedded, &target->top_changes.by_amount[headline][rose]);
            embedded_diffs_want_first(embedded, &target->top_changes.by_percent[headline][rose]);
        }
    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++)
        embedded_diffs_want_first(embedded, &target->patterns.unexplained[regression].worst);
    FOR_EACH_SIDE (side)
        embedded_diffs_want_first(embedded, &target->lone_methods[side]);
    embedded_diffs_want_first(embedded, &target->worth_timing);
    embedded_diffs_finish(embedded, most, diff_of, data);
}

void report_finish(struct report *report, report_diff_fn diff_of, void *data)
{
    for (unsigned i = 0; i < report->targets->len; i++) {
        struct report_target *target = report->targets->pdata[i];
        problems_sort(&target->problems);
        patterns_finish(&target->patterns, diff_of, data);
        families_add(&report->families, target->name, &target->patterns);
        for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
            groups_sort(&target->groups[grouping],
                        grouping == GROUPING_TIER ? GROUPS_BY_TIER : GROUPS_BY_BYTES);
        for (unsigned j = 0; j < target->collections->len; j++) {
            struct report_collection *collection = target->collections->pdata[j];
            examples_choose(&collection->examples, diff_of, data);
        }
        if (!report->is_lean)
            choose_embedded_diffs(target, EMBEDDED_DIFFS_MAX / report->targets->len, diff_of, data);
    }
    families_finish(&report->families, diff_of, data);
    if (report->on_finish)
        report->on_finish(report, diff_of, data);
}

void report_note_lost_diffs(struct report *report, GError *failure)
{
    if (!failure)
        return;
    report->lost_diffs = g_strdup_printf("Some example diffs are left out: %s", failure->message);
    report_add_notice(report, NOTICE_WARNING, report->lost_diffs);
    g_error_free(failure);
}

uint64_t report_status_count(const struct report *report, enum status status)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        count += summary_status_count(target->summary, status, OPTS_ALL);
    }
    return count;
}

bool report_has_failures(const struct report *report)
{
    return report->notices[NOTICE_FAILURE]->len || report_status_count(report, STATUS_FAILED);
}

bool report_has_failed(const struct report *report)
{
    return report_has_failures(report) || report_status_count(report, STATUS_DAMAGED) > 0;
}

bool report_has_crossed_gates(const struct report *report)
{
    return report->notices[NOTICE_GATE_CROSSED]->len > 0;
}

bool report_has_several_collections(const struct report *report)
{
    for (unsigned i = 0; i < report->targets->len; i++)
        if (((const struct report_target *)report->targets->pdata[i])->collections->len > 1)
            return true;
    return false;
}

bool report_is_partial(const struct report *report)
{
    return report->shards_done < report->shards_total;
}

enum verdict report_verdict(const struct report *report)
{
    enum verdict verdict = report->targets->len ? VERDICT_NO_DIFFS : VERDICT_NO_DATA;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        if (target->summary->is_inconclusive)
            return VERDICT_NO_DATA;
        verdict = verdict_join(verdict, verdict_of(target->summary));
    }
    return verdict;
}

const char *report_verdict_name(const struct report *report, enum verdict verdict)
{
    return report->own_verdict && verdict != VERDICT_NO_DATA ? report->own_verdict
                                                             : verdict_name(verdict);
}

static int compare_files(const void *one_entry, const void *other_entry, void *data)
{
    const struct report_file *one = *(struct report_file *const *)one_entry;
    const struct report_file *other = *(struct report_file *const *)other_entry;
    unsigned headline = *(const unsigned *)data;
    fixed one_net = one->fall[headline] + one->rise[headline];
    fixed other_net = other->fall[headline] + other->rise[headline];
    if (one_net != other_net)
        return ABS(one_net) > ABS(other_net) ? -1 : 1;
    int order = strcmp(one->name, other->name);
    return order ? order : strcmp(one->collection, other->collection);
}

GPtrArray *report_top_files(const struct report_target *target, unsigned headline, bool rose)
{
    GPtrArray *files = g_ptr_array_new();
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        g_autoptr(GList) all = g_hash_table_get_values(collection->files);
        for (const GList *link = all; link; link = link->next) {
            struct report_file *file = link->data;
            fixed net = file->fall[headline] + file->rise[headline];
            if (rose ? net >= 0 && file->rise[headline] != 0 : net < 0)
                g_ptr_array_add(files, file);
        }
    }
    g_ptr_array_sort_with_data(files, compare_files, &headline);
    return files;
}

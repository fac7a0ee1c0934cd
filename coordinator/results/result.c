#include "coordinator/results/result.h"

#include "base/read_ahead.h"
#include "coordinator/kinds/kind.h"
#include "coordinator/results/cross_target.h"
#include "coordinator/results/listings.h"
#include "dashboards/data/contexts_csv.h"
#include "dashboards/kinds/views.h"
#include "dashboards/report/coverage.h"
#include "jit/normal/listing_diff.h"
#include "protocol/blobs/blobs.h"

struct walk {
    const struct stored_run *run;
    enum comparison_rows which;
    result_row_fn on_row;
    void *data;
    unsigned *shards; /* the numbers of those that are finished */
};

/* `job` needs only its functions, which are given places in walk->shards. */
static bool walk_finished(struct walk *walk, struct read_ahead job, GError **error)
{
    g_autofree unsigned *shards = g_new(unsigned, walk->run->plan->shards->len);
    unsigned count = 0;
    for (unsigned shard = 0; shard < walk->run->plan->shards->len; shard++)
        if (digest_is_set(&walk->run->shards[shard].final))
            shards[count++] = shard;
    walk->shards = shards;
    job.data = walk;
    return read_ahead_run(&job, count, error);
}

static void *read_rows(unsigned place, void *data, GError **error)
{
    const struct walk *walk = data;
    g_autoptr(GBytes) file = run_kind_read_table(walk->run, walk->shards[place], error);
    return file ? comparison_parse_rows(text_of_bytes(file), walk->which, error) : NULL;
}

static bool take_rows(unsigned place, void *thing, void *data, GError **error)
{
    const struct walk *walk = data;
    const GArray *rows = thing;
    struct report_source source = plan_source_of(walk->run->plan, walk->shards[place]);
    for (unsigned i = 0; i < rows->len; i++)
        if (!walk->on_row(&source, &g_array_index(rows, struct row, i), walk->data, error))
            return false;
    return true;
}

bool result_each_row(const struct stored_run *run, enum comparison_rows which, result_row_fn on_row,
                     void *data, GError **error)
{
    struct walk walk = {run, which, on_row, data, NULL};
    struct read_ahead job = {read_rows, take_rows, .free = (GDestroyNotify)g_array_unref};
    return walk_finished(&walk, job, error);
}

static void add_jits_and_notices(const struct plan *plan, struct report *report)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        const struct plan_toolchain *planned = plan->toolchains->pdata[i];
        const struct toolchain *toolchain = &planned->toolchain;
        report_add_jit(report, &(struct report_jit){
                                   .side = planned->side,
                                   .target = toolchain->target->name,
                                   .label = planned->label,
                                   .engine = toolchain->engine->name,
                                   .file = toolchain->jit,
                                   .version = planned->jit_version,
                                   .digest = planned->jit_digest.hex,
                                   .options = toolchain->options,
                                   .forced_options = toolchain->forced_options,
                                   .arguments = toolchain->arguments,
                               });
    }
    for (unsigned i = 0; i < plan->notices->len; i++) {
        const struct plan_notice *notice = plan->notices->pdata[i];
        report_add_notice(report, notice->kind, notice->text);
    }
}

static void add_planned_shard(const struct plan *plan, unsigned shard, struct report *report)
{
    struct report_source source = plan_source_of(plan, shard);
    const struct plan_collection *planned = plan_collection_of(plan, shard);
    struct report_collection *collection =
        report_add_collection(report, source.target, source.collection);
    collection->damaged_files = planned->damaged_files;
    collection->incomplete_files = planned->incomplete_files;
    collection->is_workload = planned->is_workload;
    collection->has_two_builds = planned->diff_path != NULL;
    report->groupings[GROUPING_TIER] |= planned->is_workload;
    FOR_EACH_SIDE (side)
        if (plan_input_of(plan, shard, side)->is_absent)
            report_add_lone_file(report, &source);
}

static void add_shard_notice(const struct plan *plan, unsigned shard, struct report *report,
                             enum notice_kind kind, const char *text)
{
    struct report_source source = plan_source_of(plan, shard);
    g_autofree char *place =
        plan_engine_of(plan, shard)->describe_piece(plan_input_of(plan, shard, SIDE_BASE));
    g_autofree char *notice =
        g_strdup_printf("%s in %s, for %s: %s", place, source.collection, source.target, text);
    report_add_notice(report, kind, notice);
}

static void *read_head(unsigned place, void *data, GError **error)
{
    const struct walk *walk = data;
    g_autoptr(GBytes) file = run_kind_read_table(walk->run, walk->shards[place], error);
    return file ? comparison_read_head(text_of_bytes(file), error) : NULL;
}

static void add_head(const struct stored_run *run, unsigned shard,
                     const struct comparison_head *head, struct report *report)
{
    struct report_source source = plan_source_of(run->plan, shard);
    report_add_summary(report, &source, head->summary);
    report_add_costs(report, &source, head->costs);

    const json_t *notices = head->notices;
    for (size_t i = 0; i < json_array_size(notices); i++) {
        enum notice_kind kind;
        const char *text;
        if (!notice_from_json(json_array_get(notices, i), &kind, &text))
            continue;
        if (comparison_notice_is_of_run(json_array_get(notices, i)))
            report_add_notice(report, kind, text);
        else
            add_shard_notice(run->plan, shard, report, kind, text);
    }
}

static bool take_head(unsigned place, void *head, void *data, GError **error G_GNUC_UNUSED)
{
    const struct walk *walk = data;
    for (struct report **report = walk->data; *report; report++)
        add_head(walk->run, walk->shards[place], head, *report);
    return true;
}

void result_add_plan(const struct plan *plan, struct report *report)
{
    add_jits_and_notices(plan, report);
    for (unsigned shard = 0; shard < plan->shards->len; shard++)
        add_planned_shard(plan, shard, report);
}

bool result_add_heads(const struct stored_run *run, struct report **reports, GError **error)
{
    struct walk walk = {.run = run, .data = reports};
    struct read_ahead job = {read_head, take_head, .free = (GDestroyNotify)comparison_head_free};
    return walk_finished(&walk, job, error);
}

void result_end_totals(const struct stored_run *run, struct report *report)
{
    unsigned done = 0;
    for (unsigned shard = 0; shard < run->plan->shards->len; shard++) {
        if (run->shards[shard].failure)
            add_shard_notice(run->plan, shard, report, NOTICE_FAILURE, run->shards[shard].failure);
        done += digest_is_set(&run->shards[shard].final);
    }
    report_set_progress(report, done, run->plan->shards->len);
    if (!views_of(run->plan->kind)->add_result)
        coverage_check(report);
    report->run = run->id;
    views_attach(report, run->plan->kind, run->plan->settings);
}

static bool add_own_results(const struct stored_run *run, struct report *report, GError **error)
{
    for (unsigned i = 0; report->views->add_result && i < run->plan->shards->len; i++) {
        const struct stored_shard *shard = &run->shards[i];
        struct report_source source = plan_source_of(run->plan, i);
        g_autoptr(GBytes) result = NULL;
        if (digest_is_set(&shard->final) &&
            !(result = blobs_read(run->blobs, &shard->final, error)))
            return false;
        if ((result || shard->failure) &&
            !report->views->add_result(report, &source, result, shard->failure, error))
            return false;
    }
    return true;
}

bool result_add_totals(const struct stored_run *run, struct report *report, GError **error)
{
    result_add_plan(run->plan, report);
    if (!result_add_heads(run, (struct report *[]){report, NULL}, error))
        return false;
    result_end_totals(run, report);
    return add_own_results(run, report, error);
}

struct row_takers {
    struct report *report;
    struct contexts_csv *csv; /* may be NULL */
};

static bool take_row(const struct report_source *source, const struct row *row, void *data,
                     GError **error G_GNUC_UNUSED)
{
    const struct row_takers *takers = data;
    report_add_row(takers->report, source, row);
    if (takers->csv)
        contexts_csv_add(takers->csv, source, row);
    return true;
}

struct diff_reader {
    struct listings *listings;
    GError *failure; /* the first */
};

static char *diff_of(const struct report_source *source, const struct row *row,
                     unsigned context_lines, void *data)
{
    struct diff_reader *reader = data;
    struct context_listings found;
    g_autoptr(GError) failure = NULL;
    if (listings_read(reader->listings, source->shard, row->context, &found, &failure))
        return listing_diff(found.printed, result_view_of(row->status), context_lines);
    if (!reader->failure)
        reader->failure = g_steal_pointer(&failure);
    return NULL;
}

static void finish_report(const struct stored_run *run, struct report *report)
{
    struct diff_reader reader = {.listings = listings_new(run)};
    report_finish(report, diff_of, &reader);
    listings_free(reader.listings);
    report_note_lost_diffs(report, reader.failure);
}

unsigned result_view_of(enum status status)
{
    if (status == STATUS_ADDRESS_ONLY)
        return VIEW_ADDRESSES;
    return status == STATUS_GC_ONLY ? VIEW_GC : 0;
}

struct joining {
    const struct stored_run *run;
    struct report *report;
};

/* Returns a GError, or NULL. */
static void *join_targets(void *data)
{
    const struct joining *joining = data;
    GError *error = NULL;
    cross_target_add_to_report(joining->run, joining->report, &error);
    return error;
}

/* `takers` is NULL if the report has its rows. */
static bool add_rows(const struct stored_run *run, struct report *report,
                     enum comparison_rows which, struct row_takers *takers, GError **error)
{
    /* The join gets its own thread: it reads every row again, and fills a part of the report that
     * nothing else touches. */
    struct joining joining = {run, report};
    GThread *thread = g_thread_new("join", join_targets, &joining);
    bool added = !takers || result_each_row(run, which, take_row, takers, error);
    if (added)
        finish_report(run, report);
    g_autoptr(GError) failure = g_thread_join(thread);
    if (!added || !failure)
        return added;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool result_finish(const struct stored_run *run, struct report *report, GError **error)
{
    return add_rows(run, report, ROWS_NOT_SAME, NULL, error);
}

bool result_add_rows(const struct stored_run *run, struct report *report, GError **error)
{
    return add_rows(run, report, report->on_row ? ROWS_ALL : ROWS_NOT_SAME,
                    &(struct row_takers){report, NULL}, error);
}

bool result_add_rows_with_csv(const struct stored_run *run, struct report *report,
                              enum comparison_rows which, const char *path, GError **error)
{
    struct contexts_csv *csv = contexts_csv_open(path, report, error);
    if (!csv)
        return false;
    if (add_rows(run, report, report->on_row ? ROWS_ALL : which, &(struct row_takers){report, csv},
                 error))
        return contexts_csv_close(csv, error);
    contexts_csv_abandon(csv);
    return false;
}

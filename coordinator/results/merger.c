#include "coordinator/results/merger.h"

#include <stdatomic.h>

#include "base/log.h"
#include "coordinator/store/pages.h"
#include "dashboards/kinds/views.h"

#define POLL_INTERVAL_US (500 * G_TIME_SPAN_MILLISECOND)
/* It can be stopped between two batches. */
#define BATCH_SHARDS 256

struct merger {
    char *state_folder;
    int64_t id;
    enum merger_role role;
    GThread *thread;
    GAsyncQueue *stop; /* holds the merger once it is to stop */
    atomic_bool is_done;

    /* The thread's, until it is joined. */
    struct store *store;
    struct merge *merge; /* NULL after a failure */
};

static void add_page(struct merger *merger, const struct report *report, enum report_detail detail)
{
    json_auto_t *json = report->views->to_json(report, detail);
    g_autofree char *text = json_dumps(json, JSON_COMPACT | REPORT_JSON_FLAGS);
    pages_add(merger->store, merger->id, report_detail_name(detail), text);
}

static void store_pages(struct merger *merger, const struct stored_run *run,
                        const struct report *report)
{
    struct report *totals = merge_take_totals(merger->merge, run);
    store_begin(merger->store);
    add_page(merger, totals, REPORT_BRIEF);
    add_page(merger, totals, REPORT_TOTALS);
    if (!report->lost_diffs)
        add_page(merger, report, REPORT_PAGE);
    g_autoptr(GError) failure = NULL;
    if (!store_commit(merger->store, &failure))
        log_line("the pages of run %" G_GINT64_FORMAT " are not stored: %s", merger->id,
                 failure->message);
    report_free(totals);
}

struct report *merger_take_report(struct merger *merger, const struct stored_run *run, bool is_lean,
                                  const char *folder, GError **error)
{
    struct report *report = merge_take_report(merger->merge, run, is_lean, error);
    g_autofree char *csv_path =
        report && folder ? g_build_filename(folder, report->views->csv_name, NULL) : NULL;
    if (csv_path && !merge_write_csv(merger->merge, run, report, csv_path, error))
        g_clear_pointer(&report, report_free);
    if (report)
        store_pages(merger, run, report);
    g_clear_pointer(&merger->merge, merge_free);
    return report;
}

/* Until the run has ended and is all merged, or the merger is stopped. */
static bool follow(struct merger *merger, struct stored_run *run, bool *has_ended, GError **error)
{
    unsigned added = 0;
    do {
        if (!runs_refresh(merger->store, run, error) ||
            !merge_catch_up(merger->merge, run, BATCH_SHARDS, &added, error))
            return false;
        *has_ended = run->state != RUN_RUNNING && added < BATCH_SHARDS;
    } while (!*has_ended &&
             !g_async_queue_timeout_pop(merger->stop, added < BATCH_SHARDS ? POLL_INTERVAL_US : 0));
    return true;
}

static bool finish_alone(struct merger *merger, GError **error)
{
    struct stored_run *run = runs_load(merger->store, merger->id, error);
    unsigned added;
    struct report *report = run && merge_catch_up(merger->merge, run, UINT_MAX, &added, error)
                                ? merger_take_report(merger, run, true, NULL, error)
                                : NULL;
    bool finished = report != NULL;
    report_free(report);
    stored_run_free(run);
    return finished;
}

static bool work(struct merger *merger, GError **error)
{
    struct stored_run *run = NULL;
    if (!(merger->store = store_open(merger->state_folder, error)) ||
        !(run = runs_load(merger->store, merger->id, error)))
        return false;
    merger->merge = merge_new(run, merger->role == MERGER_AWAITED);
    bool has_ended = false;
    bool followed = follow(merger, run, &has_ended, error);
    stored_run_free(run);
    return followed &&
           (merger->role == MERGER_AWAITED || !has_ended || finish_alone(merger, error));
}

static void give_up(struct merger *merger, const GError *failure)
{
    log_line("run %" G_GINT64_FORMAT " is not merged as it goes: %s", merger->id, failure->message);
    g_clear_pointer(&merger->merge, merge_free);
}

static void *run_thread(void *data)
{
    struct merger *merger = data;
    g_autoptr(GError) failure = NULL;
    if (!work(merger, &failure))
        give_up(merger, failure);
    if (merger->role == MERGER_ALONE)
        g_clear_pointer(&merger->store, store_close);
    merger->is_done = true;
    return NULL;
}

struct merger *merger_start(const char *state_folder, int64_t id, enum merger_role role)
{
    struct merger *merger = g_new0(struct merger, 1);
    merger->state_folder = g_strdup(state_folder);
    merger->id = id;
    merger->role = role;
    merger->stop = g_async_queue_new();
    merger->thread = g_thread_new("merger", run_thread, merger);
    return merger;
}

bool merger_is_done(const struct merger *merger)
{
    return merger->is_done;
}

static void join(struct merger *merger)
{
    g_async_queue_push(merger->stop, merger);
    if (merger->thread)
        g_thread_join(g_steal_pointer(&merger->thread));
}

bool merger_stop(struct merger *merger, const struct stored_run *run)
{
    join(merger);
    if (!merger->merge || merger->id != run->id || run->state == RUN_RUNNING)
        return false;
    unsigned added;
    g_autoptr(GError) failure = NULL;
    if (!merge_catch_up(merger->merge, run, UINT_MAX, &added, &failure))
        give_up(merger, failure);
    return merger->merge != NULL;
}

void merger_free(struct merger *merger)
{
    if (!merger)
        return;
    join(merger);
    merge_free(merger->merge);
    store_close(merger->store);
    g_async_queue_unref(merger->stop);
    g_free(merger->state_folder);
    g_free(merger);
}

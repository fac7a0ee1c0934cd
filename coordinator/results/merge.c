#include "coordinator/results/merge.h"

#include "base/frame.h"
#include "coordinator/kinds/kind.h"
#include "coordinator/results/result.h"
#include "dashboards/data/contexts_csv.h"
#include "dashboards/kinds/views.h"

/* A smaller run's report is built in a moment. */
#define SHARDS_MIN 32
/* Compressed. The lines of further shards are made when the file is written. */
#define CSV_KEPT_MAX_BYTES ((size_t)64 << 20)

struct merged_shard {
    struct digest final;
    GBytes *csv;          /* its lines in a zstd frame; NULL if they were not kept */
    unsigned csv_columns; /* a later shard may bring a metric that adds to them */
};

struct merge {
    struct report *report;
    struct report *totals; /* the same without rows */
    struct merged_shard *shards;
    unsigned shard_count;
    bool keeps_csv;
    size_t csv_bytes;
};

struct row_walk {
    struct merge *merge;
    struct contexts_csv *csv; /* NULL if lines are not kept */
    unsigned shard;           /* whose lines it holds */
};

bool merge_suits(const struct plan *plan)
{
    return plan->shards->len >= SHARDS_MIN && !views_of(plan->kind)->begin;
}

struct merge *merge_new(const struct stored_run *run, bool keeps_csv)
{
    struct merge *merge = g_new(struct merge, 1);
    *merge = (struct merge){.report = report_new(),
                            .totals = report_new(),
                            .shards = g_new0(struct merged_shard, run->plan->shards->len),
                            .shard_count = run->plan->shards->len,
                            .keeps_csv = keeps_csv};
    result_add_plan(run->plan, merge->report);
    result_add_plan(run->plan, merge->totals);
    return merge;
}

void merge_free(struct merge *merge)
{
    if (!merge)
        return;
    for (unsigned i = 0; i < merge->shard_count; i++)
        g_bytes_unref(merge->shards[i].csv);
    g_free(merge->shards);
    report_free(merge->report);
    report_free(merge->totals);
    g_free(merge);
}

static void keep_lines(struct row_walk *walk)
{
    g_autoptr(GBytes) lines = contexts_csv_take_lines(walk->csv);
    if (g_bytes_get_size(lines) == 0)
        return;
    g_autoptr(GString) frame = g_string_new(NULL);
    frame_append(frame, text_of_bytes(lines));
    struct merged_shard *shard = &walk->merge->shards[walk->shard];
    g_bytes_unref(shard->csv);
    shard->csv = g_bytes_new(frame->str, frame->len);
    walk->merge->csv_bytes += frame->len;
}

static bool take_row(const struct report_source *source, const struct row *row, void *data,
                     GError **error G_GNUC_UNUSED)
{
    struct row_walk *walk = data;
    report_add_row(walk->merge->report, source, row);
    if (!walk->csv)
        return true;
    if (source->shard != walk->shard)
        keep_lines(walk);
    walk->shard = source->shard;
    contexts_csv_add(walk->csv, source, row);
    return true;
}

static bool add_rows(struct merge *merge, const struct stored_run *news, GError **error)
{
    bool keeps_csv = merge->keeps_csv && merge->csv_bytes < CSV_KEPT_MAX_BYTES;
    struct row_walk walk = {merge, keeps_csv ? contexts_csv_new(merge->report) : NULL, 0};
    for (unsigned i = 0; keeps_csv && i < merge->shard_count; i++) {
        if (digest_is_set(&news->shards[i].final)) {
            merge->shards[i].csv = g_bytes_new(NULL, 0);
            merge->shards[i].csv_columns = contexts_csv_count_metrics(walk.csv);
        }
    }
    bool added = result_each_row(news, ROWS_NOT_SAME, take_row, &walk, error);
    if (keeps_csv) {
        keep_lines(&walk);
        contexts_csv_abandon(walk.csv);
    }
    return added;
}

bool merge_catch_up(struct merge *merge, const struct stored_run *run, unsigned most,
                    unsigned *added, GError **error)
{
    /* The run as if only the new shards had finished. */
    g_autofree struct stored_shard *shards = g_new0(struct stored_shard, merge->shard_count);
    struct stored_run news = *run;
    news.shards = shards;
    *added = 0;
    for (unsigned i = 0; i < merge->shard_count && *added < most; i++) {
        struct digest *merged = &merge->shards[i].final;
        if (digest_equal(merged, &run->shards[i].final))
            continue;
        if (digest_is_set(merged))
            return error_system(error, "shard %u has another result than before", i);
        shards[i] = run->shards[i];
        *merged = shards[i].final;
        (*added)++;
    }
    struct report *reports[] = {merge->report, merge->totals, NULL};
    return *added == 0 ||
           (result_add_heads(&news, reports, error) && add_rows(merge, &news, error));
}

struct report *merge_take_totals(struct merge *merge, const struct stored_run *run)
{
    result_end_totals(run, merge->totals);
    report_finish(merge->totals, NULL, NULL);
    return g_steal_pointer(&merge->totals);
}

struct report *merge_take_report(struct merge *merge, const struct stored_run *run, bool is_lean,
                                 GError **error)
{
    merge->report->is_lean = is_lean;
    result_end_totals(run, merge->report);
    return result_finish(run, merge->report, error) ? g_steal_pointer(&merge->report) : NULL;
}

struct line_maker {
    struct contexts_csv *csv;
    struct report_source source;
};

static bool make_line(const struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct line_maker *maker = data;
    contexts_csv_add(maker->csv, &maker->source, row);
    return true;
}

static bool write_shard(const struct merged_shard *shard, const struct stored_run *run,
                        unsigned number, struct contexts_csv *csv, GError **error)
{
    if (!shard->csv || shard->csv_columns != contexts_csv_count_metrics(csv)) {
        struct line_maker maker = {csv, plan_source_of(run->plan, number)};
        g_autoptr(GBytes) table = run_kind_read_table(run, number, error);
        return table &&
               comparison_read_rows(text_of_bytes(table), ROWS_NOT_SAME, make_line, &maker, error);
    }
    struct text frame = text_of_bytes(shard->csv);
    if (frame.length == 0)
        return true;
    g_autoptr(GBytes) lines = frame_read(&frame, G_MAXINT64, error);
    if (lines)
        contexts_csv_add_lines(csv, text_of_bytes(lines));
    return lines != NULL;
}

bool merge_write_csv(const struct merge *merge, const struct stored_run *run,
                     const struct report *report, const char *path, GError **error)
{
    struct contexts_csv *csv = contexts_csv_open(path, report, error);
    if (!csv)
        return false;
    for (unsigned i = 0; i < merge->shard_count; i++) {
        if (digest_is_set(&merge->shards[i].final) &&
            !write_shard(&merge->shards[i], run, i, csv, error)) {
            contexts_csv_abandon(csv);
            return false;
        }
    }
    return contexts_csv_close(csv, error);
}

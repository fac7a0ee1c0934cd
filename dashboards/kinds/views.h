/* How each kind of run is shown. The kinds have the names that coordinator/kinds/ gives them. */
#pragma once

#include "dashboards/data/report_json.h"

struct kind_views {
    const char *kind;
    /* Optional. Called after a report has its totals and before it gets its rows. `settings` are
     * the plan's. */
    void (*begin)(struct report *report, const json_t *settings);
    /* Optional, for a kind whose verdict is in its results and not in their rows. Called after
     * begin() for each shard that has its final result, or else a failure. The report of such a
     * kind is worth having even if its run is stopped. */
    bool (*add_result)(struct report *report, const struct report_source *source, GBytes *result,
                       const char *failure, GError **error);

    /* These take a finished report. */
    char *(*to_text)(const struct report *report, bool colour);
    json_t *(*to_json)(const struct report *report, enum report_detail detail);
    bool (*write_files)(const struct report *report, const char *folder, size_t comment_max_bytes,
                        GError **error);
    const char *page_name; /* the file that the user is told to open */
    const char *csv_name;  /* written by the caller while it reads the rows */
};

/* A kind with no views of its own, or NULL, is shown as a diff. */
const struct kind_views *views_of(const char *kind);
/* Sets report->views, and calls their begin(). */
void views_attach(struct report *report, const char *kind, const json_t *settings);

extern const struct kind_views replay_views, timing_views, bench_views;

/* How each kind of run is shown. The kinds have the names that coordinator/kinds/ gives them. */
#pragma once

#include "dashboards/data/report_json.h"

struct kind_views {
    const char *kind;
    /* Optional. Called after a report has its totals and before it gets its rows. `settings` are
     * the plan's. */
    void (*begin)(struct report *report, const json_t *settings);

    /* These take a finished report. */
    char *(*to_text)(const struct report *report, bool colour);
    json_t *(*to_json)(const struct report *report, enum report_detail detail);
    bool (*write_files)(const struct report *report, const char *folder, size_t comment_max_bytes,
                        GError **error);
    const char *page_name; /* the file that the user is told to open */
    const char *csv_name;  /* written by the caller while it reads the rows */
};

/* Sets report->views, and calls their begin(). A kind with no views of its own, or NULL, is shown
 * as a diff. */
void views_attach(struct report *report, const char *kind, const json_t *settings);

extern const struct kind_views replay_views, timing_views;

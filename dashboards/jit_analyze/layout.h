/* The summary of one metric, in jit-analyze's exact layout, which scripts parse. */
#pragma once

#include "dashboards/jit_analyze/deltas.h"

#define LAYOUT_RULE                                                                                \
    "--------------------------------------------------------------------------------"

struct layout_options {
    unsigned count; /* the most lines in a list */
    const char *note;
    const char *filter;
    struct pair override; /* if known, the totals to print */
    bool skip_text_diff;
    bool is_diffs_only;
    bool is_subset_of_diffs;
};

/* The totals, and the lists that Markdown folds away. */
struct layout {
    GString *head;
    GString *details;
};

void layout_init(struct layout *layout, const struct analysis *analysis,
                 const struct deltas *deltas, const struct layout_options *options);
void layout_fini(struct layout *layout);

void layout_append_text(GString *out, const struct layout *layout);
void layout_append_markdown(GString *out, const struct layout *layout);

/* The struct file_delta that rose, or that fell, the largest change first. */
GPtrArray *layout_top_files(const struct deltas *deltas, enum move move);
/* The lists of --warn: files and methods that one side lacks. */
void layout_append_warnings(GString *out, const struct analysis *analysis);

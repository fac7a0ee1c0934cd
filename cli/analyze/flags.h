/* The command line of `analyze`: jit-analyze's flags, and ours. */
#pragma once

#include "cli/command.h"
#include "dashboards/jit_analyze/layout.h"

struct analyze_flags {
    char *base, *diff, *extension, *filter, *note, *override_base, *override_diff;
    char *md, *tsv, *json, *csv, *out, *method;
    GStrv metric_names;
    int count, context_lines, comment_bytes;
    gboolean recursive, concatenate, warn, no_reconcile, skip_text_diff, retain_only_top_files;
    gboolean is_diffs_only, is_subset_of_diffs;
    gboolean no_mask, memory, show, comments, gc;

    /* Derived from the flags. */
    GPtrArray *metrics; /* of struct named_metric */
    char *pattern;
    struct analysis_spec spec;
    struct layout_options layout;
    unsigned view; /* a set of enum listing_view */
};

/* End it with analyze_flags_fini(), even if this fails. */
bool analyze_flags_parse(struct analyze_flags *flags, const struct command *command, char **argv,
                         GError **error);
void analyze_flags_fini(struct analyze_flags *flags);

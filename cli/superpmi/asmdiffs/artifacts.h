/* The files that superpmi.py leaves in its spmi_location: diff_summary.md, diff_short_summary.md,
 * asm.COLLECTION/{base,diff}/N.dasm and jitdump.COLLECTION/{base,diff}/N.txt. As there, a name
 * that is taken gets a number, so that no earlier result is lost. */
#pragma once

#include "cli/superpmi/asmdiffs/flags.h"
#include "dashboards/report/report.h"

struct artifacts {
    const struct asmdiffs_flags *flags;
    const char *spmi_location;
    GString *written; /* gets a line about each file and folder */
    GPtrArray *listing_folders;
};

/* An output_more_fn, whose data is a struct artifacts. */
bool artifacts_write(const struct stored_run *run, const struct report *report, void *data,
                     GError **error);

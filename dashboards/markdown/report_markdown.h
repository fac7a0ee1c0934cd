/* A finished report as Markdown documents. The caller frees each. */
#pragma once

#include "dashboards/report/report.h"

/* GitHub's limit is in characters, so counting bytes is on the safe side. */
#define GITHUB_COMMENT_MAX_BYTES 65536
/* Room for the marker, the commit and the link that posting adds. */
#define COMMENT_SPARE_BYTES 640
#define COMMENT_MAX_BYTES (GITHUB_COMMENT_MAX_BYTES - COMMENT_SPARE_BYTES)
/* GitHub's limit on a job summary. */
#define REPORT_MAX_BYTES (1024 * 1024)

/* report.md */
char *report_markdown(const struct report *report);

/* comment.md: the opening of report.md, and then in folds what fits in `max_bytes`. Examples are
 * dropped first, then lists and tables, and the comment says what is missing. Fails if even the
 * totals do not fit. */
char *report_comment(const struct report *report, size_t max_bytes, GError **error);

/* diff_summary.md and diff_short_summary.md, for `asmdiffs`. */
char *report_diff_summary(const struct report *report, const struct report_target *target);
char *report_diff_short_summary(const struct report *report, const struct report_target *target);

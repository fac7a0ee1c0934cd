/* One context on a terminal: its figures, its diff and how to reproduce it. */
#pragma once

#include "dashboards/report/report.h"

/* `diff` is listing_diff()'s. A command may be NULL. */
char *context_text(const struct report_source *source, const struct row *row, const char *diff,
                   const char *const commands[SIDE_COUNT], bool colour);

/* Appends a unified diff, with control characters escaped. */
void context_text_append_diff(GString *out, const char *diff, bool colour);

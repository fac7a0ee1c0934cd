/* The parts of analyze's summary that no metric affects: statuses, damage and warnings. */
#pragma once

#include "dashboards/format/format.h"
#include "jit/analysis/analysis.h"

/* Whether a listing is damaged, or a file has lost its start. */
bool accounting_is_incomplete(const struct analysis *analysis);
/* The files that both sides have and whose listings are not the same text. */
unsigned accounting_files_with_text_diffs(const struct analysis *analysis);

/* Why the totals may not mean what the reader thinks, a printable sentence each. */
GPtrArray *accounting_warnings(const struct analysis *analysis);

/* Names each damaged listing, up to a limit, with its file and line. */
void accounting_append_damage(GString *out, const struct analysis *analysis);
/* "4 contexts: 1 changed, 3 same." */
struct short_text accounting_describe_statuses(const uint64_t counts[STATUS_COUNT]);
/* The count of each status, and lists of up to `most` methods that differ without a change in size.
 */
void accounting_append_statuses(GString *out, const struct analysis *analysis, unsigned most);

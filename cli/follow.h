/* Submitting a run to a farm, and watching it there. */
#pragma once

#include "cli/source.h"

/* Warns if no worker there could start on it. From the moment that the run may exist, SIGINT and
 * SIGTERM are kept for follow_run(). */
bool follow_submit(const struct source *source, const struct plan *plan, int64_t *id,
                   GError **error);

/* Shows progress until the run has ended, and outlasts a restart of the coordinator. If the run
 * `is_ours`, from follow_submit(), SIGINT and SIGTERM cancel it. */
bool follow_run(const struct source *source, int64_t id, bool is_ours, GError **error);

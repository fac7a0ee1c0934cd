/* Submitting a run to a farm, and watching it there. */
#pragma once

#include "cli/source.h"

/* Uploads and submits a plan, and warns if the farm has no worker that can run it. Just before
 * submitting, it starts catching SIGINT and SIGTERM, for follow_run() to act on. */
bool follow_submit(const struct source *source, const struct plan *plan, int64_t *id,
                   GError **error);

/* Shows progress until the run has ended, even across a restart of the coordinator. Set `is_ours`
 * for a run from follow_submit(): SIGINT and SIGTERM then cancel it. */
bool follow_run(const struct source *source, int64_t id, bool is_ours, GError **error);

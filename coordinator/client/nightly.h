/* Plans the next night of a series: its newest JIT against that of the night before. */
#pragma once

#include "coordinator/planning/planner.h"
#include "coordinator/store/runs.h"

#define NIGHTLY_NAME_MAX_BYTES 64

/* Checks the name, and waits until no other process is at work on this series in this state
 * folder. Closing the descriptor that it returns lets the next one in. -1 if it fails. */
int nightly_lock(const char *state_folder, const char *series, GError **error);

/* A side as it stands, or else the most recently modified path that it matches as a pattern. */
char *nightly_newest(const char *side, GError **error);

/* `last` is the last night's run, whose diff side becomes the base. On the first night it is
 * NULL, and the base is the request's. With `new_base`, tonight's JIT is its own base. */
struct plan *nightly_plan(struct plan_request request, const char *series,
                          const struct stored_run *last, bool new_base, const char *state_folder,
                          GError **error);

/* Whether the plan's diff side would compile just what the last night's did. */
bool nightly_repeats(const struct plan *plan, const struct stored_run *last);

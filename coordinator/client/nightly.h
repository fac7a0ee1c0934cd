/* Runs the next night of a series, which compares the newest JIT with the previous night's. */
#pragma once

#include "coordinator/client/client.h"
#include "coordinator/planning/planner.h"
#include "coordinator/store/runs.h"

#define NIGHTLY_NAME_MAX_BYTES 64

/* Checks the series' name, and waits for its lock in this state folder. Returns a descriptor whose
 * closing releases the lock, or -1 on failure. */
int nightly_lock(const char *state_folder, const char *series, GError **error);

/* Returns `side` if it names a release or an existing path. Otherwise treats it as a glob, and
 * returns the most recently modified match. */
char *nightly_newest(const char *side, GError **error);

/* The latest night of a series. Zeroed for a new series. */
struct last_night {
    int64_t run;
    int64_t timing_run; /* 0 if it has had no timing pass */
};

bool nightly_find_last(const struct client *client, const char *series, struct last_night *last,
                       GError **error);

struct nightly {
    const struct client *client;
    const char *series;
    struct plan_request request; /* its base side is used on the first night only */
    bool new_base;               /* start afresh: compare tonight's JIT with itself */
    void (*on_warning)(const char *text);
};

/* Returns tonight's run. If nothing has changed since the last night, returns that night's run and
 * sets *is_repeat. */
struct stored_run *nightly_carry_out(const struct nightly *nightly, bool *is_repeat,
                                     GError **error);

/* A copy of a night's plan, for the caller to turn into that night's timing pass. */
struct plan *nightly_plan_timing(const struct client *client, int64_t night, GError **error);

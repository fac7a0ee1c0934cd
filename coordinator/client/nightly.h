/* The next night of a series: its newest JIT against that of the night before. */
#pragma once

#include "coordinator/client/client.h"
#include "coordinator/planning/planner.h"
#include "coordinator/store/runs.h"

#define NIGHTLY_NAME_MAX_BYTES 64

/* Checks the name, and waits until no other process is at work on this series in this state
 * folder. Closing the descriptor that it returns lets the next one in. -1 if it fails. */
int nightly_lock(const char *state_folder, const char *series, GError **error);

/* A side as it stands, or else the most recently modified path that it matches as a pattern. */
char *nightly_newest(const char *side, GError **error);

/* What the history says of a series. All zeroes for a new one. */
struct last_night {
    int64_t run;
    int64_t timing_run; /* 0 if it has had no timing pass */
};

bool nightly_find_last(const struct client *client, const char *series, struct last_night *last,
                       GError **error);

struct nightly {
    const struct client *client;
    const char *series;
    struct plan_request request; /* its base counts on the first night only */
    bool new_base;               /* tonight's JIT is its own base */
    void (*on_warning)(const char *text);
};

/* Gives tonight's run. If nothing is new since the last night, it gives that night's, and sets
 * *is_repeat. */
struct stored_run *nightly_carry_out(const struct nightly *nightly, bool *is_repeat,
                                     GError **error);

/* The plan of a night's run, ready to be made its timing pass. */
struct plan *nightly_plan_timing(const struct client *client, int64_t night, GError **error);

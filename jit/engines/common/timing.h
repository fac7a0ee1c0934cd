/* What the passes over a shard have measured, and the JIT's logs that engines read it from. */
#pragma once

#include "jit/engines/common/workspace.h"
#include "jit/listing/time_log.h"
#include "jit/model/row.h"

#define TIMING_LOG_PATH WORKSPACE_OUTPUT "/time.csv"
#define TIMING_PRINTED_PATH WORKSPACE_OUTPUT "/printed.txt"

struct timed_context {
    struct row row;
    /* One for each round: instructions under a wrapper, and otherwise cycles. */
    double *samples[SIDE_COUNT];
};

struct timing {
    const struct engine_workspace *workspace;
    struct toolchain toolchains[SIDE_COUNT];
    struct shard_input inputs[SIDE_COUNT];
    unsigned rounds;
    GStrv wrapper; /* NULL without one */

    GPtrArray *contexts; /* of struct timed_context */
    GHashTable *by_name;
    char *death;              /* why an engine did not finish; the shard then has no figures */
    size_t lines_before_stop; /* what it had printed, if a limit or the machine ended it */

    void *engine_state; /* what the engine keeps from pass to pass; may be NULL */
    GDestroyNotify free_engine_state;
};

/* One process. The side's tools and input are in place. */
struct timing_pass {
    enum side side;
    bool is_first;  /* a side's first pass warms the caches and measures memory */
    unsigned round; /* of any later pass */
    uint64_t elapsed_ms;
};

void timing_init(struct timing *timing, const struct engine_workspace *workspace);
void timing_fini(struct timing *timing);

/* Adds it if it is new. */
struct timed_context *timing_context(struct timing *timing, const char *name);

/* For a process that ended badly. Takes `message`. */
void timing_set_death(struct timing *timing, const struct launch_result *result, char *message);

/* Both sides run from WORKSPACE_TOOLS, so that not even a path tells them apart. */
bool timing_add_tools(const struct timing *timing, enum side side, GError **error);

/* The side's options, and those that make its JIT keep the logs that this pass needs. */
GStrv timing_log_options(const struct timing *timing, const struct timing_pass *pass,
                         GStrv options);
/* The struct time_log_row of the process that has just ended. */
GArray *timing_read_log(const struct timing *timing, GError **error);
void timing_take_log_row(const struct timing_pass *pass, const struct time_log_row *logged,
                         struct timed_context *context);

/* JOB_TIMING: what each side's JIT spends on a shard, with listings off. Its settings are
 * {"rounds", "wrapper"}. A first pass of each side warms the caches and measures memory; then the
 * sides take turns. The rows have no code to compare, so those that both sides compiled are
 * `same`. */
#pragma once

#include "jit/listing/time_log.h"
#include "protocol/results/comparison.h"
#include "protocol/results/cost.h"
#include "jit/engines/superpmi/slice.h"

json_t *timing_job(const json_t *job, const struct workspace *workspace, GError **error);

/* For the engines: */

#define TIMING_LOG_PATH LAUNCH_OUTPUT_FOLDER "/time.csv"
#define TIMING_PRINTED_PATH LAUNCH_OUTPUT_FOLDER "/printed.txt"

struct timed_context {
    struct row row;
    /* One for each round: instructions under a wrapper, and otherwise cycles. */
    double *samples[SIDE_COUNT];
};

struct timing {
    const struct workspace *workspace;
    struct toolchain toolchains[SIDE_COUNT];
    struct shard_input input;
    unsigned rounds;
    GStrv wrapper; /* NULL without one */

    GPtrArray *contexts; /* of struct timed_context */
    GHashTable *by_name;
    char *death; /* why an engine did not finish; the shard then has no figures */

    struct slice slice; /* under superpmi */
    GPtrArray *batch;   /* its contexts that both sides compile */
};

struct timing_pass {
    enum side side;
    bool is_first;
    unsigned round; /* unless it is the first */
    uint64_t elapsed_ms;
};

/* Runs one engine process. If that dies, it sets timing->death and returns true. */
typedef bool timing_pass_fn(struct timing *timing, struct timing_pass *pass, GError **error);
timing_pass_fn timing_pass_crossgen2;
timing_pass_fn timing_pass_superpmi;
/* Comes before the passes: finds the contexts that both sides compile. */
bool timing_prepare_superpmi(struct timing *timing, GError **error);

/* Adds it if it is new. */
struct timed_context *timing_context(struct timing *timing, const char *name);

/* Both sides run from TOOLCHAIN_FOLDER, so that not even a path tells them apart. */
bool timing_add_tools(const struct timing *timing, enum side side, GError **error);

/* The side's options, and those that make its JIT keep the logs that this pass needs. */
GStrv timing_log_options(const struct timing *timing, const struct timing_pass *pass,
                         GStrv options);
/* The struct time_log_row of the process that has just ended. */
GArray *timing_read_log(const struct timing *timing, GError **error);
void timing_take_log_row(const struct timing_pass *pass, const struct time_log_row *logged,
                         struct timed_context *context);

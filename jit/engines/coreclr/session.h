/* The processes of one shard: which sides share them, how they start, and what they wrote. */
#pragma once

#include "jit/engines/common/engine.h"
#include "jit/engines/coreclr/findings.h"
#include "jit/engines/coreclr/handles.h"

struct session {
    struct engine_pair *pair;
    bool is_checked_runtime;
    /* For the run at hand: the side of each JIT in the process. The first gives the runtime. */
    unsigned jit_count;
    enum side sides[SIDE_COUNT];
    struct findings *findings[SIDE_COUNT]; /* by JIT */
    unsigned release;

    bool has_misfit; /* session_launch() found that the JITs cannot share a process */
    bool has_failed; /* there is no point in another run */
};

/* One process, after it has ended. */
struct host_process {
    struct launch_result result;
    struct records records;
    struct live_handles *handles; /* NULL unless there are two builds */
};

/* Runs the input once, with the JITs of the session, and adds to their findings. */
typedef bool session_run_fn(struct session *session, GError **error);

/* Runs both sides in one process if they can share one. Otherwise it runs each `runs_apart` times.
 * Then it hands over the contexts. */
bool session_carry_out(struct engine_pair *pair, session_run_fn *run, unsigned runs_apart,
                       GError **error);

/* Where each side's runtime and JIT are in the workspace. */
extern const char *const session_tool_folders[SIDE_COUNT];

/* Runs a whole command line, outside any session. It reads no records. */
bool session_start_host(const struct engine_workspace *workspace, struct launch launch,
                        struct host_process *process, GError **error);

/* For a session_run_fn. */

static inline const struct shard_input *session_input(const struct session *session)
{
    return &session->pair->inputs[session->sides[0]];
}

static inline bool session_is_cross(const struct session *session)
{
    return session->pair->toolchains[SIDE_BASE].target != target_host();
}

/* The folder of the runtime, in the workspace. */
const char *session_runtime(const struct session *session);

/* `launch` has the words of struct host_command as its argv. It is an ERROR_INPUT if the runtime
 * does not start. End the process with host_process_fini() either way. */
bool session_launch(struct session *session, const char *order, struct launch launch,
                    struct host_process *process, GError **error);
void host_process_fini(struct host_process *process);

/* Adds what a JIT made of a method. `entry` lacks only the outcome and the note. */
void session_add_turn(struct session *session, const struct host_process *process,
                      struct context_entry entry, const struct turn *turn);
/* How the process ended, as the outcome of the method that it was at. */
enum outcome host_process_outcome(const struct host_process *process);
/* "was killed by SIGSEGV", with any assert. */
char *host_process_describe_end(const struct host_process *process);
/* The last few lines that it printed, as one line. */
char *host_process_tail(const struct host_process *process);

/* "System.Linq:3fa94c01d2e7", from all that identifies the context. */
char *session_context_name(const struct session *session, const char *identity);

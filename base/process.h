/* Runs a child process to its end. It blocks, so call it off any event loop. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

#define PROCESS_EXTRA_FILENO 3

struct process_spec {
    GStrv argv;              /* argv[0] is sought on PATH unless it holds a slash */
    GStrv environment;       /* NULL to inherit ours */
    const char *folder;      /* NULL for ours */
    const char *stdin_path;  /* NULL for no input */
    const char *stdout_path; /* NULL to discard */
    const char *stderr_path; /* NULL to discard; may equal stdout_path */
    const char *extra_path;  /* a further output, on PROCESS_EXTRA_FILENO; NULL for none */
    uint64_t time_limit_ms;  /* 0 for none */
    /* Kill the process if it writes nothing to stdout_path or extra_path for this long; 0 for no
     * limit. */
    uint64_t silence_limit_ms;
    /* The limit on each output; 0 for none. A process that passes it is killed, and reported as
     * killed by SIGXFSZ. */
    uint64_t output_limit_bytes;
    const atomic_bool *cancel; /* may be NULL */
};

struct process_result {
    int exit_status;
    int signal;     /* the signal that killed it, or 0 */
    bool timed_out; /* killed at the time limit or the silence limit */
    uint64_t elapsed_ms;
};

/* False if the process could not be started or was cancelled. It gets its own process group, which
 * is killed before this returns. The process is also killed if jitfarm dies. */
bool process_run(const struct process_spec *spec, struct process_result *result, GError **error);

static inline bool process_succeeded(const struct process_result *result)
{
    return result->exit_status == 0 && result->signal == 0;
}

/* Whether a limit or the machine ended it, wherever it happened to be. */
bool process_was_stopped(const struct process_result *result);

/* "exited with status 1", "was killed by SIGSEGV" or "ran past its time limit". */
char *process_describe_end(const struct process_result *result);

/* Runs a tool in our environment and returns its standard output. If it fails, the error
 * quotes what it printed. */
char *process_capture(const char *const *argv, const char *folder, GError **error);

/* The command as a line that a POSIX shell reads back as the same words. */
char *process_quote_command(const char *const *argv);

/* Lets this process open as many files as its hard limit allows. */
void process_raise_file_limit(void);
/* How many CPUs this process may run on. */
unsigned process_count_cpus(void);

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
    /* It hangs if it writes nothing to stdout_path or extra_path for this long; 0 for no limit. */
    uint64_t silence_limit_ms;
    /* For each output; 0 for none. Past it, the process ends as if by SIGXFSZ. */
    uint64_t output_limit_bytes;
    const atomic_bool *cancel; /* may be NULL */
};

struct process_result {
    int exit_status;
    int signal;     /* the one that ended it, or 0 */
    bool timed_out; /* we killed it at one of the two limits */
    uint64_t elapsed_ms;
};

/* False if it could not be started or was cancelled. It runs in a process group of its own,
 * which is gone on return, and is killed if we are. */
bool process_run(const struct process_spec *spec, struct process_result *result, GError **error);

static inline bool process_succeeded(const struct process_result *result)
{
    return result->exit_status == 0 && result->signal == 0;
}

/* "exited with status 1", "was killed by SIGSEGV" or "ran past its time limit". */
char *process_describe_end(const struct process_result *result);

/* Runs a tool in our environment and returns its standard output. If it fails, the error
 * quotes what it printed. */
char *process_capture(const char *const *argv, const char *folder, GError **error);

/* The command as a line that a POSIX shell reads back as the same words. */
char *process_quote_command(const char *const *argv);

/* The folder that a worker lends to an engine, and the way to start processes in it. They start in
 * that folder, so the paths in a command are relative. All under in/ is read-only. */
#pragma once

#include "base/process.h"
#include "jit/engines/common/toolchain.h"

#define WORKSPACE_TOOLS "in/tools"
#define WORKSPACE_INPUT "in/input"
#define WORKSPACE_REFERENCES "in/references"
#define WORKSPACE_OUTPUT "out"
/* In a worker's environment, this sets the workspace's `threads`. */
#define WORKSPACE_THREADS_VARIABLE "JITFARM_THREADS"
/* What a process appends to this file comes back as its `extra_output`. */
#define LAUNCH_EXTRA_OUTPUT "/proc/self/fd/" G_STRINGIFY(PROCESS_EXTRA_FILENO)

struct launch {
    GStrv argv;
    GStrv environment;         /* K=V to add; may be NULL */
    const char *input;         /* its standard input; may be NULL */
    uint64_t silence_limit_ms; /* see struct process_spec */
    uint64_t time_limit_ms;    /* if it is shorter than the worker's; 0 for the worker's */
    /* Called when out/ is empty, to put files there. May be NULL. */
    bool (*prepare)(const struct launch *launch, GError **error);
    void *data;
    bool has_extra_output; /* it may write to LAUNCH_EXTRA_OUTPUT */
};

/* The streams are kept in memory, so a full disk cannot make a hole in them. It can in a file
 * under out/, without the engine noticing. */
struct launch_result {
    struct process_result process;
    GBytes *standard_output;
    GBytes *standard_error;
    GBytes *extra_output;
};

struct engine_workspace {
    const char *folder;
    uint64_t hang_ms; /* the longest that one context may take; 0 for no limit */
    unsigned threads; /* how many a long job may keep busy; its result must not depend on that */
    /* Empties out/ and runs a process. False only if the fault is this machine's or the job was
     * cancelled; how the process fared is in *result. End that with launch_result_fini() either
     * way. */
    bool (*run)(const struct engine_workspace *workspace, const struct launch *launch,
                struct launch_result *result, GError **error);
    /* Makes `path`, below in/, a folder of just these tools. */
    bool (*add_tools)(const struct engine_workspace *workspace, const struct toolchain *toolchain,
                      const char *path, GError **error);
    /* Makes WORKSPACE_INPUT and WORKSPACE_REFERENCES those of this input. */
    bool (*add_input)(const struct engine_workspace *workspace, const struct shard_input *input,
                      GError **error);
};

void launch_result_fini(struct launch_result *result);

/* The full form of a path below in/, with its folder made and no file in the way. */
char *workspace_prepare_path(const struct engine_workspace *workspace, const char *path,
                             GError **error);
/* Puts a file that the engine makes up at a path below in/. */
bool workspace_add_text(const struct engine_workspace *workspace, struct text text,
                        const char *path, GError **error);
/* What a process wrote at a path directly below out/; empty if it wrote no plain file there. It
 * stays readable after the next launch. */
GBytes *workspace_read_output(const struct engine_workspace *workspace, const char *path,
                              GError **error);

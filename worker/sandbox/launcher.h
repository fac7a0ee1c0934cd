/* Runs every engine process: with a scrubbed environment, under the workspace's limits and, on a
 * farm, in a sandbox. The engine starts in a folder that holds its inputs, read-only, under in/
 * and has out/ to write in, so the paths in its command are relative. */
#pragma once

#include "base/process.h"
#include "worker/jobs/job.h"

#define LAUNCH_OUTPUT_FOLDER "out"

struct launch {
    GStrv argv;
    GStrv environment;         /* K=V to add; may be NULL */
    const char *input;         /* its standard input; may be NULL */
    uint64_t silence_limit_ms; /* see struct process_spec */
};

struct launch_result {
    struct process_result process;
    GBytes *standard_output;
    GBytes *standard_error;
};

/* Puts a blob, or the files of a tree, at a `path` below in/. */
bool launcher_add_file(const struct workspace *workspace, const struct digest *digest,
                       const char *path, GError **error);
bool launcher_add_tree(const struct workspace *workspace, const struct digest *digest,
                       const char *path, GError **error);
/* The same for a file that the job makes up, such as an .mcl. */
bool launcher_add_text(const struct workspace *workspace, struct text text, const char *path,
                       GError **error);

/* Empties out/ and runs the engine. False only if the fault is this machine's or the job was
 * cancelled; how the engine fared is in *result. End that with launch_result_fini() either way. */
bool launcher_run(const struct workspace *workspace, const struct launch *launch,
                  struct launch_result *result, GError **error);
void launch_result_fini(struct launch_result *result);

/* What the engine wrote at a `path` directly below out/; empty if it wrote no plain file there.
 * It stays readable after the next launch. */
GBytes *launcher_read_output(const struct workspace *workspace, const char *path, GError **error);

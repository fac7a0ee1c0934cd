/* A workload: the user's program, run on a runtime. Its one piece has the program as its content
 * and the program's folder as its references, with these settings:
 *
 *   arguments                    for the program
 *   properties                   for the runtime, as K=V
 *   assemblies, native_folders   paths in its folder
 *   is_self_contained            the folder has a runtime too, which is not used
 *   limit_s, apart, two_builds */
#pragma once

#include "jit/engines/coreclr/session.h"

bool workload_cut(struct collection_host *host, const char *command, GError **error);
bool workload_compile(struct engine_pair *pair, GError **error);

static inline bool workload_is(const struct shard_input *input)
{
    return json_object_get(input->settings, "arguments") != NULL;
}

/* "App.dll 10 json" */
char *workload_describe(const char *program, GStrv arguments);
char *workload_describe_input(const struct shard_input *input);

/* Adds the host's flags, for struct host_command. */
void workload_add_flags(GStrvBuilder *words, const struct shard_input *input, const char *folder,
                        const char *runtime, GStrv reference_folders);
/* The same, and then the program and its arguments. */
void workload_add_words(GStrvBuilder *words, const struct shard_input *input, const char *folder,
                        const char *runtime, GStrv reference_folders);

/* On a worker: the words, and a launch with the time limit and a fresh copy of the folder. */
void workload_add_worker_words(GStrvBuilder *words, const struct shard_input *input,
                               const char *runtime);
struct launch workload_prepare_launch(const struct engine_workspace *workspace,
                                      const struct shard_input *input);
/* Runs it once under the shim. Returns the perf map, for workload_contexts_take(). End the process
 * with host_process_fini() either way. */
GBytes *workload_launch(struct session *session, struct host_process *process, GError **error);

#include <stdio.h>

#include "cli/execute.h"
#include "cli/output.h"
#include "coordinator/client/replay.h"

extern const struct command command_replay;

struct flags {
    char *jit, *engine, *contexts;
    GStrv options, matrix, targets;
    struct execute_flags execute;
};

static bool print_run(const struct stored_run *run, void *data, GError **error)
{
    int *status = data;
    if (output_run(&(struct output_flags){0}, run, error) != EXIT_OK)
        *status = EXIT_FINDING;
    return !*error;
}

static int replay(struct flags *flags, GStrv collections, GError **error)
{
    if (!flags->jit)
        return error_input(error, "--jit is missing; give a JIT library or a Core_Root");
    if (!execute_flags_check(&flags->execute, error))
        return EXIT_OK;
    struct plan_request request = {
        .sides[SIDE_DIFF] = {.name = flags->jit,
                             .engine = flags->engine,
                             .options = flags->options},
        .collections = collections,
        .targets = flags->targets,
        .contexts = flags->contexts,
    };
    struct client client = execute_client(&flags->execute);
    int status = EXIT_OK;
    replay_matrix(&client, request, flags->matrix, print_run, &status, error);
    return status;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_TEXT("jit", &flags.jit, "SIDE", "A JIT library, or a Core_Root"),
        FLAG_TEXT("engine", &flags.engine, "PATH", "The engine, for a bare JIT library"),
        FLAG_LIST("matrix", &flags.matrix, "K=V1,V2",
                  "Replay once for each value; with several, for each combination"),
        FLAG_LIST("option", &flags.options, "K=V", "A JIT option for every replay"),
        FLAG_LIST("target", &flags.targets, "OS-ARCH",
                  "A target to compile for (the collection's)"),
        FLAG_TEXT("contexts", &flags.contexts, "LIST", "Only these: 5,10-99 or an .mcl file"),
        {0},
    };
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    g_auto(GStrv) collections = command_parse(
        &command_replay, argv, (const GOptionEntry *[]){entries, execute, NULL}, error);
    int status = collections ? replay(&flags, collections, error) : EXIT_OK;
    command_free_flags(entries);
    execute_flags_fini(&flags.execute);
    return status;
}

const struct command command_replay = {
    .name = "replay",
    .operands = "COLLECTION...",
    .summary = "Replay .mch files under one JIT and a matrix of options, and report the failures",
    .example = "jitfarm replay --jit Core_Root --matrix JitStressRegs=1,2,8,0x80 aspnet.mch",
    .run = run,
};

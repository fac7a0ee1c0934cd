#include <stdio.h>

#include "cli/execute.h"
#include "coordinator/planning/planner.h"
#include "coordinator/results/result.h"
#include "dashboards/kinds/replay_text.h"

#define COMBINATIONS_MAX 1000

extern const struct command command_replay;

struct flags {
    char *jit, *engine, *contexts;
    GStrv options, matrix, targets;
    struct execute_flags execute;
};

/* Replaces each of the combinations, which are GStrv, with one for each value of "K=V1,V2". */
static bool multiply(GPtrArray **combinations, const char *axis, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(axis, "=", 2);
    g_auto(GStrv) values = parts[0] && parts[1] ? g_strsplit(parts[1], ",", -1) : NULL;
    if (!values || !*values)
        return error_input(error, "write --matrix '%s' as in JitStressRegs=1,2,8", axis);
    if ((uint64_t)(*combinations)->len * g_strv_length(values) > COMBINATIONS_MAX)
        return error_input(error, "the matrix has more than %d combinations", COMBINATIONS_MAX);
    g_autoptr(GPtrArray) before = *combinations;
    *combinations = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (unsigned i = 0; i < before->len; i++) {
        for (GStrv value = values; *value; value++) {
            g_autofree char *option = g_strconcat(parts[0], "=", *value, NULL);
            g_autoptr(GStrvBuilder) options = g_strv_builder_new();
            g_strv_builder_addv(options, before->pdata[i]);
            g_strv_builder_add(options, option);
            g_ptr_array_add(*combinations, g_strv_builder_end(options));
        }
    }
    return true;
}

static GPtrArray *expand_matrix(const struct flags *flags, GError **error)
{
    g_autoptr(GPtrArray) combinations = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_add(combinations, flags->options ? g_strdupv(flags->options) : g_new0(char *, 1));
    for (GStrv axis = flags->matrix; axis && *axis; axis++)
        if (!multiply(&combinations, *axis, error))
            return NULL;
    return g_steal_pointer(&combinations);
}

static struct plan *plan_replay(const struct flags *flags, GStrv collections, GStrv options,
                                GError **error)
{
    struct side_request side = {.name = flags->jit, .engine = flags->engine, .options = options};
    struct plan_request request = {.sides = {side, side},
                                   .collections = collections,
                                   .targets = flags->targets,
                                   .comparing = COMPARE_NOTHING,
                                   .contexts = flags->contexts};
    return planner_plan(&request, flags->execute.source.state, error);
}

static int report_replay(const struct stored_run *run, GError **error)
{
    if (run->state != RUN_COMPLETE)
        return (run->state == RUN_REFUSED ? error_input : error_system)(error, "%s", run->message);
    GStrv options = plan_toolchain_of(run->plan, 0, SIDE_DIFF)->toolchain.options;
    g_autofree char *joined = g_strjoinv(" ", options);
    struct report *report = report_new();
    int status = EXIT_OK;
    if (result_add_totals(run, report, error) && result_add_rows(run, report, error)) {
        g_autofree char *text = replay_text(report, run->id, joined);
        fputs(text, stdout);
        fflush(stdout);
        status = report_has_failures(report) ? EXIT_FINDING : EXIT_OK;
    }
    report_free(report);
    return status;
}

static int replay_once(struct flags *flags, GStrv collections, GStrv options, GError **error)
{
    struct plan *plan = plan_replay(flags, collections, options, error);
    int64_t id;
    if (!plan || !execute_plan(&flags->execute, plan, &id, error))
        return EXIT_OK;
    struct stored_run *run = source_load(&flags->execute.source, id, error);
    int status = run ? report_replay(run, error) : EXIT_OK;
    stored_run_free(run);
    return status;
}

static int replay(struct flags *flags, GStrv collections, GError **error)
{
    if (!flags->jit)
        return error_input(error, "--jit is missing; give a JIT library or a Core_Root");
    g_autoptr(GPtrArray) combinations = expand_matrix(flags, error);
    if (!combinations || !execute_flags_check(&flags->execute, error))
        return EXIT_OK;
    int status = EXIT_OK;
    for (unsigned i = 0; !*error && i < combinations->len; i++)
        if (replay_once(flags, collections, combinations->pdata[i], error) != EXIT_OK)
            status = EXIT_FINDING;
    return status;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_TEXT("jit", &flags.jit, "SIDE", "A JIT library, or a Core_Root"),
        FLAG_TEXT("engine", &flags.engine, "PATH", "superpmi, for a bare JIT library"),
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

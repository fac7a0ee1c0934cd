#include <stdio.h>

#include "cli/execute.h"
#include "cli/only_flags.h"
#include "cli/output.h"
#include "cli/run_file.h"
#include "cli/screening.h"

extern const struct command command_diff;

struct flags {
    struct request_flags request;
    struct only_flags only;
    char *screens[SIDE_COUNT];
    struct execute_flags execute;
    struct output_flags output;
};

static int diff(struct flags *flags, GStrv collections, GError **error)
{
    const struct output_flags *output = &flags->output;
    if (flags->execute.detach && (output->out || output->all_rows || output->gates ||
                                  output->groupings || output->comment_bytes))
        return error_input(error, "--detach writes no report; give --out, gates and the other "
                                  "flags of a report to 'jitfarm report' later");
    if (!flags->execute.detach && !flags->output.out)
        return error_input(error, "--out is missing; give a folder for the report");
    if (!screening_check(flags->screens, &flags->execute, error) ||
        !execute_flags_check(&flags->execute, error) || !output_flags_check(&flags->output, error))
        return EXIT_OK;

    struct plan *plan =
        only_flags_plan(&flags->only, &flags->request, collections, &flags->execute.source, error);
    int64_t id;
    if (!plan || !screening_execute(flags->screens, &flags->execute, plan, &id, error))
        return EXIT_OK;
    if (flags->execute.detach) {
        printf("%" G_GINT64_FORMAT "\n", id);
        return EXIT_OK;
    }
    return output_own_run(&flags->output, &flags->execute.source, id, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    g_autofree GOptionEntry *request = request_flags_entries(&flags.request);
    g_autofree GOptionEntry *only = only_flags_entries(&flags.only);
    g_autofree GOptionEntry *screens = screening_entries(flags.screens);
    g_autofree GOptionEntry *output = output_flags_entries(&flags.output);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    const GOptionEntry own[] = {
        FLAG_SWITCH("detach", &flags.execute.detach,
                    "With --farm: print the run's number and leave it running"),
        {0},
    };
    g_auto(GStrv) collections = run_file_parse(
        &command_diff, argv,
        (const GOptionEntry *[]){request, only, screens, output, execute, own, NULL}, error);
    int status = collections ? diff(&flags, collections, error) : EXIT_OK;
    request_flags_fini(&flags.request);
    command_free_flags(only);
    command_free_flags(screens);
    execute_flags_fini(&flags.execute);
    output_flags_fini(&flags.output);
    return status;
}

const struct command command_diff = {
    .name = "diff",
    .operands = "COLLECTION...",
    .summary = "Compile collections with two JITs and report what changed",
    .example = "jitfarm diff --base dotnet:9 --diff dotnet:10 --assembly 'System.Linq*' --out out "
               "dotnet:9",
    .run = run,
};

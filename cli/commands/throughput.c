#include "cli/execute.h"
#include "cli/output.h"
#include "cli/request_flags.h"
#include "cli/run_file.h"
#include "cli/timing_flags.h"

extern const struct command command_throughput;

struct flags {
    struct request_flags request;
    struct timing_flags timing;
    struct execute_flags execute;
    struct output_flags output;
};

static int throughput(struct flags *flags, GStrv collections, GError **error)
{
    struct plan_request request;
    if (!request_flags_read(&flags->request, collections, &request, error) ||
        !timing_flags_apply(&flags->timing, NULL, error) ||
        !execute_flags_check(&flags->execute, error) || !output_flags_check(&flags->output, error))
        return EXIT_OK;
    request.kind = &diff_kind;
    struct plan *plan = planner_plan(&request, flags->execute.source.state, error);
    if (plan && !timing_flags_apply(&flags->timing, plan, error))
        g_clear_pointer(&plan, plan_free);
    int64_t id;
    if (!plan || !execute_plan(&flags->execute, plan, &id, error))
        return EXIT_OK;
    return output_own_run(&flags->output, &flags->execute.source, id, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        FLAG_TEXT("out", &flags.output.out, "DIR", "Folder for throughput.md, .json and .csv"),
        {0},
    };
    g_autofree GOptionEntry *request = request_flags_entries(&flags.request);
    g_autofree GOptionEntry *timing = timing_flags_entries(&flags.timing);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    g_auto(GStrv) collections =
        run_file_parse(&command_throughput, argv,
                       (const GOptionEntry *[]){request, timing, own, execute, NULL}, error);
    int status = collections ? throughput(&flags, collections, error) : EXIT_OK;
    request_flags_fini(&flags.request);
    command_free_flags(timing);
    execute_flags_fini(&flags.execute);
    output_flags_fini(&flags.output);
    return status;
}

const struct command command_throughput = {
    .name = "throughput",
    .operands = "COLLECTION...",
    .summary = "Measure what two JITs spend in time and memory",
    .example = "jitfarm throughput --base dotnet:9 --diff dotnet:10 --assembly System.Linq --out "
               "out dotnet:9",
    .run = run,
};

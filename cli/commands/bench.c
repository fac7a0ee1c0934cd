#include "cli/bench_flags.h"
#include "cli/execute.h"
#include "cli/output.h"
#include "cli/run_file.h"

extern const struct command command_bench;

struct flags {
    struct request_flags request;
    struct bench_flags bench;
    struct execute_flags execute;
    struct output_flags output;
};

static int bench(struct flags *flags, GStrv operands, GError **error)
{
    struct plan_request request;
    if (!request_flags_read(&flags->request, operands, &request, error) ||
        !bench_flags_apply(&flags->bench, flags->output.gates, &request, error) ||
        !execute_flags_check(&flags->execute, error) || !output_flags_check(&flags->output, error))
        return EXIT_OK;
    struct plan *plan = planner_plan(&request, flags->execute.source.state, error);
    int64_t id;
    if (!plan || !execute_plan(&flags->execute, plan, &id, error))
        return EXIT_OK;
    return output_own_run(&flags->output, &flags->execute.source, id, error);
}

/* Those of a diff's flags that name the sides. */
static GOptionEntry *side_entries(struct request_flags *flags)
{
    static const char *const names[] = {"base",
                                        "diff",
                                        "base-option",
                                        "diff-option",
                                        "option",
                                        "engine",
                                        "base-engine",
                                        "diff-engine",
                                        "base-collection",
                                        "diff-collection",
                                        "reference",
                                        "instruction-set",
                                        NULL};
    GOptionEntry *entries = request_flags_entries(flags);
    GOptionEntry *kept = entries;
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        if (g_strv_contains(names, entry->long_name))
            *kept++ = *entry;
    *kept = (GOptionEntry){0};
    return entries;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry output[] = {
        FLAG_TEXT("out", &flags.output.out, "DIR", "Folder for bench.md, .json and .csv"),
        FLAG_LIST("fail-if-worse", &flags.output.gates, "GATE",
                  "Exit 1 past a limit: time, time=10%, allocation, allocation=24"),
        {0},
    };
    g_autofree GOptionEntry *sides = side_entries(&flags.request);
    g_autofree GOptionEntry *own = bench_flags_entries(&flags.bench);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    g_auto(GStrv) operands = run_file_parse(
        &command_bench, argv, (const GOptionEntry *[]){sides, own, output, execute, NULL}, error);
    int status = operands ? bench(&flags, operands, error) : EXIT_OK;
    request_flags_fini(&flags.request);
    bench_flags_fini(&flags.bench);
    execute_flags_fini(&flags.execute);
    output_flags_fini(&flags.output);
    return status;
}

const struct command command_bench = {
    .name = "bench",
    .operands = "BENCHMARKS.dll",
    .summary = "Time the BenchmarkDotNet benchmarks whose code changed",
    .example = "jitfarm bench --base dotnet:9 --diff dotnet:10 --filter '*Sort*' --out out "
               "bin/Benchmarks.dll",
    .run = run,
};

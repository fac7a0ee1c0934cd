/* Has BenchmarkDotNet measure a benchmark in one process, with no shim and no listings. */
#include "jit/engines/common/helpers.h"
#include "jit/engines/coreclr/benchmark.h"
#include "jit/engines/coreclr/benchmark_answer.h"
#include "jit/engines/coreclr/command.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"

/* What the driver exercises, it also times: "VERB ASSEMBLY CLASS NAME" end the words. */
#define VERB_FROM_END 4

static bool put_in_place(const struct benchmark_pass *pass, GError **error)
{
    const struct engine_workspace *workspace = pass->workspace;
    if (pass->is_first && !helpers_add(workspace, HOST_FILE, error))
        return false;
    FOR_EACH_SIDE (side)
        if (pass->is_first && !workspace->add_tools(workspace, &pass->toolchains[side],
                                                    session_tool_folders[side], error))
            return false;
    return workspace->add_input(workspace, &pass->inputs[pass->side], error);
}

static GStrv build_argv(const struct benchmark_pass *pass)
{
    const struct toolchain *toolchain = &pass->toolchains[pass->side];
    const char *runtime = session_tool_folders[pass->side];
    g_autofree char *folder = g_build_filename(pass->workspace->folder, runtime, NULL);
    g_autofree char *jit = g_build_filename(runtime, toolchain->jit, NULL);
    char expected[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "--plain");
    workload_add_worker_words(builder, &pass->inputs[pass->side], runtime);
    g_strv_builder_add(builder, g_ascii_dtostr(expected, sizeof expected, pass->expected_call_ns));
    g_auto(GStrv) words = g_strv_builder_end(builder);
    char **verb = &words[g_strv_length(words) - 1 - VERB_FROM_END];
    g_free(*verb);
    *verb = g_strdup("time");
    return host_command_argv(&(struct host_command){.host = WORKSPACE_HELPERS "/" HOST_FILE,
                                                    .runtime = runtime,
                                                    .release = runtime_release_in(folder),
                                                    .toolchains = {toolchain},
                                                    .jits = {jit},
                                                    .words = words});
}

static int by_value(const void *left, const void *right)
{
    double one = *(const double *)left;
    double other = *(const double *)right;
    return (one > other) - (one < other);
}

static void take_answer(struct benchmark_pass *pass, const struct host_process *process)
{
    struct benchmark_answer answer;
    benchmark_answer_init(&answer);
    benchmark_answer_add_lines(&answer, text_of_bytes(process->result.extra_output));
    pass->failure = benchmark_answer_explain(&answer, process);
    if (!pass->failure) {
        /* The lower quartile, since whatever else runs on the machine only ever adds time. */
        g_array_sort(answer.iterations_ns, by_value);
        pass->operation_ns =
            g_array_index(answer.iterations_ns, double, answer.iterations_ns->len / 4);
        pass->call_ns = pass->operation_ns * MAX(answer.operations, 1);
        pass->allocated_bytes = (int64_t)answer.allocated;
    }
    benchmark_answer_fini(&answer);
}

bool benchmark_time(struct benchmark_pass *pass, GError **error)
{
    g_auto(GStrv) argv = put_in_place(pass, error) ? build_argv(pass) : NULL;
    struct launch launch = workload_prepare_launch(pass->workspace, &pass->inputs[pass->side]);
    launch.argv = argv;
    struct host_process process = {0};
    bool has_run = argv && session_start_host(pass->workspace, launch, &process, error);
    if (has_run)
        take_answer(pass, &process);
    host_process_fini(&process);
    return has_run;
}

/* Has BenchmarkDotNet measure a benchmark in one process, with no shim and no listings. */
#include "jit/engines/common/helpers.h"
#include "jit/engines/coreclr/benchmark.h"
#include "jit/engines/coreclr/benchmark_answer.h"
#include "jit/engines/coreclr/command.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"

/* What the driver exercises, it also times: "VERB ASSEMBLY CLASS NAME" end the words. */
#define VERB_FROM_END 4

bool benchmark_prepare(const struct benchmark_pass *pass, GError **error)
{
    const struct engine_workspace *workspace = pass->workspace;
    return helpers_add(workspace, HOST_FILE, error) &&
           workspace->add_tools(workspace, pass->toolchain, WORKSPACE_TOOLS, error) &&
           workspace->add_input(workspace, pass->input, error);
}

static GStrv build_argv(const struct benchmark_pass *pass)
{
    const struct toolchain *toolchain = pass->toolchain;
    const char *runtime = WORKSPACE_TOOLS;
    g_autofree char *folder = g_build_filename(pass->workspace->folder, runtime, NULL);
    g_autofree char *jit = g_build_filename(runtime, toolchain->jit, NULL);
    char expected[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "--plain");
    workload_add_worker_words(builder, pass->input, runtime);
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

static void take_answer(struct benchmark_pass *pass, const struct host_process *process)
{
    struct benchmark_answer answer;
    benchmark_answer_init(&answer);
    benchmark_answer_add_lines(&answer, text_of_bytes(process->result.extra_output));
    pass->failure = benchmark_answer_explain(&answer, process);
    pass->iterations_ns = g_array_ref(answer.iterations_ns);
    pass->operations = MAX(answer.operations, 1);
    pass->allocated_bytes = (int64_t)answer.allocated;
    benchmark_answer_fini(&answer);
}

bool benchmark_time(struct benchmark_pass *pass, GError **error)
{
    g_auto(GStrv) argv = build_argv(pass);
    struct launch launch = workload_prepare_launch(pass->workspace, pass->input);
    launch.argv = argv;
    struct host_process process = {0};
    bool has_run = session_start_host(pass->workspace, launch, &process, error);
    if (has_run)
        take_answer(pass, &process);
    host_process_fini(&process);
    return has_run;
}

#include "jit/engines/coreclr/benchmark_list.h"

#include "base/files.h"
#include "jit/engines/common/helpers.h"
#include "jit/engines/common/references.h"
#include "jit/engines/coreclr/benchmark_answer.h"
#include "jit/engines/coreclr/command.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"

static GStrv build_argv(const struct collection_host *host, const struct workload_build *build,
                        enum side side, const char *driver)
{
    g_autofree char *program = helpers_path(HOST_FILE);
    g_autofree char *runtime = g_path_get_dirname(host->programs[side]);
    g_autofree char *jit = g_build_filename(runtime, RUNTIME_JIT, NULL);
    g_autofree char *release = g_strdup_printf("%u", runtime_release_in(runtime));
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, program, "--plain", "--runtime", runtime, "--release", release,
                            "--jit", jit, NULL);
    workload_add_flags(argv, &build->input, build->folder, runtime, build->reference_folders);
    g_strv_builder_add_many(argv, driver, "list", build->input.name, NULL);
    return g_strv_builder_end(argv);
}

static GBytes *read_file(const char *path, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    return file ? g_bytes_new(content.data, content.length) : NULL;
}

/* The environment is as bare as a worker's, so that both give the cases the same names. */
static bool run_driver(const struct collection_host *host, GStrv argv, const char *scratch,
                       struct launch_result *result, GError **error)
{
    g_autofree char *printed = g_build_filename(scratch, "printed", NULL);
    g_autofree char *answer = g_build_filename(scratch, "answer", NULL);
    g_autofree char *temporary = g_strconcat("TMPDIR=", scratch, NULL);
    g_autofree char *home = g_strconcat("HOME=", scratch, NULL);
    struct process_spec spec = {.argv = argv,
                                .environment = (char *[]){temporary, home, NULL},
                                .stdout_path = printed,
                                .stderr_path = printed,
                                .extra_path = answer,
                                .time_limit_ms = 1000 * (uint64_t)host->workload_limit_s};
    result->standard_output = g_bytes_new(NULL, 0);
    return process_run(&spec, &result->process, error) &&
           (result->standard_error = read_file(printed, error)) &&
           (result->extra_output = read_file(answer, error));
}

static bool check_answer(const struct workload_build *build, const struct benchmark_answer *answer,
                         const struct host_process *process, GError **error)
{
    g_autofree char *failure = benchmark_answer_explain(answer, process);
    const char *typed = build->words[0];
    if (answer->is_debug)
        return error_input(error,
                           "%s was built for Debug, so the JIT would not optimise it; build "
                           "it with -c Release",
                           typed);
    if (failure)
        return error_input(error, "cannot list the benchmarks of %s: %s", typed, failure);
    return answer->cases->len > 0 ||
           error_input(error,
                       "%s has no benchmarks; name the assembly whose public classes have "
                       "[Benchmark] methods",
                       typed);
}

GPtrArray *benchmark_list(const struct collection_host *host, const struct workload_build *build,
                          enum side side, const char *driver, GError **error)
{
    g_autofree char *scratch = g_dir_make_tmp("jitfarm-list-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_auto(GStrv) argv = build_argv(host, build, side, driver);
    struct host_process process = {0};
    struct benchmark_answer answer;
    benchmark_answer_init(&answer);
    GPtrArray *cases = NULL;
    if (run_driver(host, argv, scratch, &process.result, error)) {
        benchmark_answer_add_lines(&answer, text_of_bytes(process.result.extra_output));
        if (check_answer(build, &answer, &process, error))
            cases = g_ptr_array_ref(answer.cases);
    }
    benchmark_answer_fini(&answer);
    host_process_fini(&process);
    files_remove_tree(scratch);
    return cases;
}

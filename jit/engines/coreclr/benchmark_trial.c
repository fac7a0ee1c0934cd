/* Runs a benchmark briefly under the shim, to learn whether the sides give it the same code. */
#include <sys/stat.h>

#include "base/files.h"
#include "jit/engines/coreclr/benchmark.h"
#include "jit/engines/coreclr/benchmark_answer.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"
#include "jit/engines/coreclr/workload_contexts.h"
#include "jit/listing/listing.h"

/* Sides that run apart are timed anyway, so their listings only have to explain the timing. */
#define RUNS_APART 3

/* Early code that the benchmark goes on to use is compiled again, unless it is at its last tier. */
static void drop_startup_code(struct records *records, unsigned startup_count)
{
    for (unsigned i = startup_count; i-- > 0;) {
        struct text method;
        struct text tier;
        if (listing_read_name(compile_first_listing(records_compile_at(records, i)), &method,
                              &tier) &&
            text_find(tier, "Tier0"))
            g_array_remove_index(records->compiles, i);
    }
}

/* A quiet JIT proves nothing by itself: the runtime may have put off its work. */
static bool reached_last_tier(const struct records *records, const char *name)
{
    g_autofree char *wanted = g_strdup_printf(":%s(", name ? name : "");
    for (unsigned i = 0; i < records->compiles->len; i++) {
        struct text method;
        struct text tier;
        if (listing_read_name(compile_first_listing(records_compile_at(records, i)), &method,
                              &tier) &&
            text_find(method, wanted) &&
            (text_equals(tier, "Tier1") || text_find(tier, "FullOpts")))
            return true;
    }
    return false;
}

static void take_answer(struct session *session, struct host_process *process)
{
    struct benchmark_trial *trial = &session->pair->trial;
    struct benchmark_answer answer;
    benchmark_answer_init(&answer);
    unsigned startup_count = process->records.compiles->len;
    for (unsigned i = 0; i < process->records.driver->len; i++) {
        const struct driver_record *record =
            &g_array_index(process->records.driver, struct driver_record, i);
        benchmark_answer_add_lines(&answer, record->line);
        if (text_equals(record->line, "exercising"))
            startup_count = record->compiles_before;
    }
    drop_startup_code(&process->records, startup_count);

    g_autofree char *failure = benchmark_answer_explain(&answer, process);
    if (failure && !trial->failure)
        trial->failure =
            session->jit_count > 1
                ? g_strdup(failure)
                : g_strdup_printf("on the %s side, %s", side_name(session->sides[0]), failure);
    session->has_failed |= failure != NULL;
    trial->call_ns = answer.call_ns;
    if (session->jit_count == 1)
        trial->doubt = "the sides cannot share a process";
    else if (!answer.has_settled || !reached_last_tier(&process->records, answer.method))
        trial->doubt = "its code had not settled at its last tier when its trial ended";
    benchmark_answer_fini(&answer);
}

static bool run(struct session *session, GError **error)
{
    struct host_process process;
    g_autoptr(GBytes) perf_map = workload_launch(session, &process, error);
    if (perf_map && !session->has_misfit) {
        take_answer(session, &process);
        workload_contexts_take(session, &process, text_of_bytes(perf_map));
    }
    host_process_fini(&process);
    return perf_map != NULL;
}

static char *tool_path(const struct engine_pair *pair, enum side side, const char *name)
{
    return g_build_filename(pair->workspace->folder, session_tool_folders[side], name, NULL);
}

/* Equal files are links to one file of the worker's cache. */
static bool is_shared_tool(const struct engine_pair *pair, const char *name)
{
    struct stat found[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        g_autofree char *path = tool_path(pair, side, name);
        if (stat(path, &found[side]) != 0)
            return false;
    }
    return found[SIDE_BASE].st_ino == found[SIDE_DIFF].st_ino;
}

static bool compare_runtimes(struct engine_pair *pair, enum side side, GError **error)
{
    g_autofree char *folder = tool_path(pair, side, NULL);
    g_auto(GStrv) names = files_list(folder, error);
    for (GStrv name = names; name && *name; name++)
        if (!g_str_equal(*name, pair->toolchains[side].jit) && !g_str_equal(*name, RUNTIME_JIT) &&
            !is_shared_tool(pair, *name))
            pair->trial.doubt = "the sides' runtimes or libraries differ";
    return names != NULL;
}

/* The libraries read settings of their own, which no listing shows. */
static bool compare_options(struct engine_pair *pair, enum side side, GError **error)
{
    const struct toolchain *own = &pair->toolchains[side];
    g_autofree char *path = tool_path(pair, side, own->jit);
    struct text jit;
    g_autoptr(GMappedFile) file = files_map(path, &jit, error);
    for (GStrv option = own->options; file && *option; option++)
        if (!g_strv_contains((const char *const *)pair->toolchains[!side].options, *option) &&
            !runtime_has_option(jit, *option))
            pair->trial.doubt = "the sides differ in a setting that is not the JIT's";
    return file != NULL;
}

bool benchmark_try(struct engine_pair *pair, GError **error)
{
    FOR_EACH_SIDE (side) {
        if (pair->inputs[side].is_absent) {
            pair->trial.failure = g_strdup_printf("the %s build does not have it", side_name(side));
            return true;
        }
    }
    if (!session_carry_out(pair, run, RUNS_APART, error))
        return false;
    FOR_EACH_SIDE (side)
        if (!compare_runtimes(pair, side, error) || !compare_options(pair, side, error))
            return false;
    return true;
}

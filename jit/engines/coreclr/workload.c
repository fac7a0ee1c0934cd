/* Runs a workload, and says what became of it. */
#include "jit/engines/coreclr/workload.h"

#include <signal.h>

#include "base/files.h"
#include "base/json.h"
#include "jit/engines/coreclr/app_folder.h"
#include "jit/engines/coreclr/driver.h"
#include "jit/engines/coreclr/workload_contexts.h"
#include "jit/listing/listing.h"

#define APP_COPY WORKSPACE_OUTPUT "/app"
/* Noise that takes two forms passes for a change once in 2^(2*5-1) contexts. */
#define RUNS_APART 5

char *workload_describe(const char *program, GStrv arguments)
{
    g_autofree char *words = g_strjoinv(" ", arguments);
    return g_strconcat(program, *arguments ? " " : "", words, NULL);
}

char *workload_describe_input(const struct shard_input *input)
{
    g_auto(GStrv) arguments = NULL;
    return json_to_strv(json_object_get(input->settings, "arguments"), &arguments)
               ? workload_describe(input->name, arguments)
               : g_strdup(input->name);
}

static void add_strings(GStrvBuilder *words, const char *flag, const char *folder,
                        const json_t *strings)
{
    for (size_t i = 0; i < json_array_size(strings); i++) {
        const char *string = json_string_value(json_array_get(strings, i));
        g_autofree char *word = g_strconcat(folder ? folder : "", folder ? "/" : "", string, NULL);
        g_strv_builder_add_many(words, flag ? flag : word, flag ? word : NULL, NULL);
    }
}

void workload_add_flags(GStrvBuilder *words, const struct shard_input *input, const char *folder,
                        const char *runtime, GStrv reference_folders)
{
    const json_t *settings = input->settings;
    g_strv_builder_add_many(words, "--folder", folder, "--native", folder, NULL);
    add_strings(words, "--native", folder, json_object_get(settings, "native_folders"));
    add_strings(words, "--property", NULL, json_object_get(settings, "properties"));
    if (json_is_true(json_object_get(settings, "is_self_contained")))
        g_strv_builder_add_many(words, "--assemblies", runtime, NULL);
    add_strings(words, "--assemblies", folder, json_object_get(settings, "assemblies"));
    g_strv_builder_add_many(words, "--assemblies", folder, "--assemblies", runtime, NULL);
    for (; *reference_folders; reference_folders++)
        g_strv_builder_add_many(words, "--assemblies", *reference_folders, NULL);
}

void workload_add_words(GStrvBuilder *words, const struct shard_input *input, const char *folder,
                        const char *runtime, GStrv reference_folders)
{
    const char *driver = json_string_value(json_object_get(input->settings, "driver"));
    g_autofree char *program =
        driver && *reference_folders
            ? g_build_filename(reference_folders[g_strv_length(reference_folders) - 1], driver,
                               NULL)
            : g_build_filename(folder, input->name, NULL);
    workload_add_flags(words, input, folder, runtime, reference_folders);
    g_strv_builder_add(words, program);
    add_strings(words, NULL, NULL, json_object_get(input->settings, "arguments"));
}

void workload_add_worker_words(GStrvBuilder *words, const struct shard_input *input,
                               const char *runtime)
{
    workload_add_words(words, input, APP_COPY, runtime,
                       (GStrv)(const char *[]){WORKSPACE_REFERENCES, NULL});
}

static bool copy_folder(const struct launch *launch, GError **error)
{
    const char *workspace = launch->data;
    g_autofree char *flat = g_build_filename(workspace, WORKSPACE_REFERENCES, NULL);
    g_autofree char *copy = g_build_filename(workspace, APP_COPY, NULL);
    return app_folder_copy(flat, copy, error);
}

static uint64_t limit_s(const struct shard_input *input)
{
    return (uint64_t)json_integer_value(json_object_get(input->settings, "limit_s"));
}

struct launch workload_prepare_launch(const struct engine_workspace *workspace,
                                      const struct shard_input *input)
{
    return (struct launch){.time_limit_ms = 1000 * limit_s(input),
                           .prepare = copy_folder,
                           .data = (char *)workspace->folder};
}

static bool launch(struct session *session, struct host_process *process, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--setting", "PerfMapEnabled=3", "--setting",
                            "PerfMapShowOptimizationTiers=0", "--setting", "PerfMapJitDumpPath=..",
                            NULL);
    if (session->pair->renaming != RENAMING_NONE)
        g_strv_builder_add_many(builder, "--hook", WORKSPACE_REFERENCES "/" DRIVER_FILE, NULL);
    workload_add_worker_words(builder, session_input(session), session_runtime(session));
    g_auto(GStrv) words = g_strv_builder_end(builder);
    const char *order = session->jit_count == 1 ? "0" : session->is_checked_runtime ? "10" : "010";
    struct launch launch =
        workload_prepare_launch(session->pair->workspace, session_input(session));
    launch.argv = words;
    return session_launch(session, order, launch, process, error);
}

/* The runtime names it by its process, whose number a sandbox hides. */
static GBytes *read_perf_map(const struct engine_workspace *workspace, GError **error)
{
    g_autofree char *folder = g_build_filename(workspace->folder, WORKSPACE_OUTPUT, NULL);
    g_auto(GStrv) names = files_list(folder, error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(WORKSPACE_OUTPUT, *name, NULL);
        if (g_pattern_match_simple("perf-*.map", *name))
            return workspace_read_output(workspace, path, error);
    }
    return names ? g_bytes_new(NULL, 0) : NULL;
}

GBytes *workload_launch(struct session *session, struct host_process *process, GError **error)
{
    return launch(session, process, error) ? read_perf_map(session->pair->workspace, error) : NULL;
}

/* Whether tiering was on, and nothing got past its first tiers. */
static bool lacks_tier1(const struct records *records)
{
    bool has_tier0 = records->compiles->len == 0;
    for (unsigned i = 0; i < records->compiles->len; i++) {
        struct text method;
        struct text tier;
        if (!listing_read_name(compile_first_listing(records_compile_at(records, i)), &method,
                               &tier))
            continue;
        if (text_starts_with(tier, "Tier1"))
            return false;
        has_tier0 |= text_find(tier, "Tier0") != NULL;
    }
    return has_tier0;
}

static const struct turn *find_open_turn(const struct records *records)
{
    const struct turn *open = NULL;
    for (unsigned i = records->compiles->len; !open && i-- > 0;)
        open = compile_open_turn(records_compile_at(records, i));
    return open;
}

/* What went wrong and what to do about it; NULL if nothing did. */
static char *describe_trouble(const struct session *session, const struct host_process *process)
{
    const struct process_result *result = &process->result.process;
    g_autofree char *end = host_process_describe_end(process);
    const struct turn *open = find_open_turn(&process->records);
    if (result->timed_out)
        return g_strdup_printf("ran past its time limit. Make it end by itself, or raise "
                               "--workload-limit from %u seconds",
                               (unsigned)limit_s(session_input(session)));
    if (result->signal == SIGXFSZ)
        return g_strdup("printed more than 1 GB, or had more than that in listings. Make it print "
                        "less, or split it into several workloads");
    if (result->signal && open)
        return g_strdup_printf("%s while the %s JIT was compiling. If the failed context is not to "
                               "blame, check that it runs with dotnet",
                               end, side_name(session->sides[open->jit]));
    if (!process_succeeded(result))
        return g_strdup_printf("%s. Check that it runs with dotnet in its own folder, with no "
                               "input, home folder or DOTNET_ variables",
                               end);
    if (lacks_tier1(&process->records))
        return g_strdup("ended before anything reached Tier1. Make it repeat its work for some "
                        "seconds, or add --option TieredCompilation=0");
    return NULL;
}

static void report_trouble(struct session *session, const struct host_process *process)
{
    g_autofree char *trouble = describe_trouble(session, process);
    if (!trouble)
        return;
    struct engine_pair *pair = session->pair;
    g_autofree char *name = workload_describe_input(session_input(session));
    g_autofree char *tail = host_process_tail(process);
    g_autofree char *side = g_strdup_printf(", on the %s side,", side_name(session->sides[0]));
    g_autofree char *text = g_strdup_printf("The workload '%s' for %s%s %s. Its output ends: %s",
                                            name, pair->toolchains[SIDE_BASE].target->name,
                                            session->jit_count == 1 ? side : "", trouble, tail);
    pair->add_notice(pair, NOTICE_FAILURE, text);
    /* The machine may have killed it. Any other end is the program's own, and is not tried again.
     */
    if (process->result.process.signal == SIGKILL && !process->result.process.timed_out)
        pair->sinks[SIDE_BASE]->add_doubt(pair->sinks[SIDE_BASE],
                                          "the workload was killed by SIGKILL");
    session->has_failed = true;
}

static bool run(struct session *session, GError **error)
{
    struct host_process process;
    g_autoptr(GBytes) perf_map = workload_launch(session, &process, error);
    if (perf_map && !session->has_misfit) {
        workload_contexts_take(session, &process, text_of_bytes(perf_map));
        report_trouble(session, &process);
    }
    host_process_fini(&process);
    return perf_map != NULL;
}

bool workload_compile(struct engine_pair *pair, GError **error)
{
    return session_carry_out(pair, run, RUNS_APART, error);
}

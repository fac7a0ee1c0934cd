/* A whole engine, and a table that has only it. Linked with the product's commands, it shows that
 * nothing else knows an engine. Its program is a script that test_engine_table.py writes:
 *
 *   script-engine JIT FILE.methods ONLY [K=V...]
 *
 * That prints "NAME\n" and a listing for each method, ended by a form feed. */
#include "base/files.h"
#include "jit/engines/engines.h"

static GStrv command(const char *program, const char *jit, const char *input, const char *only,
                     GStrv options)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, program, jit, input, only, NULL);
    g_strv_builder_addv(argv, (const char **)options);
    return g_strv_builder_end(argv);
}

static bool launch(const struct engine_workspace *workspace, const struct toolchain *toolchain,
                   const struct shard_input *input, GStrv options, struct launch_result *result,
                   GError **error)
{
    g_autofree char *program = g_build_filename(WORKSPACE_TOOLS, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(WORKSPACE_TOOLS, toolchain->jit, NULL);
    g_autofree char *file = g_build_filename(WORKSPACE_INPUT, input->name, NULL);
    g_auto(GStrv) argv = command(program, jit, file, "*", options);
    return workspace->run(workspace, &(struct launch){.argv = argv}, result, error) &&
           (process_succeeded(&result->process) || error_input(error, "the script failed"));
}

static bool is_tool_file(const char *program G_GNUC_UNUSED, const char *name G_GNUC_UNUSED)
{
    return false;
}

static GStrv find_collections(const char *named, GError **error G_GNUC_UNUSED)
{
    return g_strdupv((char *[]){(char *)named, NULL});
}

static bool cut(struct collection_host *host, const char *named, GError **error)
{
    g_autofree char *path = files_absolute(named);
    g_autofree char *name = g_path_get_basename(path);
    struct shard_input input = {.name = name};
    host->add_collection(host, name, named, path);
    if (!host->store_file(host, path, &input.content, error) ||
        !host->use_target(host, target_host(), error))
        return false;
    host->add_piece(host, &input, 1);
    return true;
}

static char *describe_piece(const struct shard_input *input)
{
    return g_strdup(input->name);
}

static bool may_hold(const struct shard_input *input G_GNUC_UNUSED,
                     const char *context G_GNUC_UNUSED)
{
    return true;
}

static void add_methods(struct context_sink *sink, struct text printed)
{
    g_autofree char *whole = g_strndup(printed.data, printed.length);
    g_auto(GStrv) methods = g_strsplit(whole, "\f", -1);
    for (GStrv method = methods; *method && **method; method++) {
        g_autofree char *name = g_strndup(*method, strcspn(*method, "\n"));
        struct context_entry entry = {.context = name, .repro = name, .outcome = OUTCOME_COMPILED};
        sink->add(sink, &entry, text_of(*method + strlen(name) + 1));
    }
}

static bool compile(const struct engine_job *job, GError **error)
{
    struct launch_result result;
    bool ran =
        launch(job->workspace, job->toolchain, job->input, job->toolchain->options, &result, error);
    if (ran)
        add_methods(job->sink, text_of_bytes(result.standard_output));
    launch_result_fini(&result);
    return ran;
}

static bool time_pass(struct timing *timing, struct timing_pass *pass, GError **error)
{
    const struct toolchain *toolchain = &timing->toolchains[pass->side];
    g_auto(GStrv) options = timing_log_options(timing, pass, toolchain->options);
    struct launch_result result;
    bool ran =
        launch(timing->workspace, toolchain, &timing->inputs[pass->side], options, &result, error);
    pass->elapsed_ms = result.process.elapsed_ms;
    launch_result_fini(&result);
    g_autoptr(GArray) rows = ran ? timing_read_log(timing, error) : NULL;
    for (unsigned i = 0; rows && i < rows->len; i++) {
        const struct time_log_row *row = &g_array_index(rows, struct time_log_row, i);
        struct timed_context *context = timing_context(timing, row->method);
        context->row.sides[pass->side].outcome = OUTCOME_COMPILED;
        timing_take_log_row(pass, row, context);
    }
    return rows != NULL;
}

static GStrv reproduce(const struct reproduction *reproduction)
{
    return command(reproduction->program, reproduction->jit, reproduction->collection,
                   reproduction->entry->repro, reproduction->toolchain->options);
}

static const struct engine script_engine = {
    .name = "script",
    .programs = (const char *const[]){"script-engine", NULL},
    .is_tool_file = is_tool_file,
    .prefers_host_jit = true,
    .find_collections = find_collections,
    .cut = cut,
    .describe_piece = describe_piece,
    .may_hold = may_hold,
    .compile = compile,
    .time_pass = time_pass,
    .reproduce = reproduce,
};

const struct engine *const engines[] = {&script_engine, NULL};

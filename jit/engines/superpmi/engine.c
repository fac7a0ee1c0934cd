/* superpmi replays recorded method contexts. A piece is a slice of an .mch file. */
#include "jit/engines/superpmi/engine.h"

#include "jit/engines/superpmi/mch.h"
#include "jit/engines/superpmi/mch_search.h"
#include "jit/engines/superpmi/superpmi.h"
#include "jit/model/binary.h"

#define DUMP_INPUT_PATH "in/context.mc"
#define DUMP_SILENCE_LIMIT_MS (30 * 1000)

static bool is_tool_file(const char *program G_GNUC_UNUSED, const char *name)
{
    return g_str_equal(name, SUPERPMI_DISASSEMBLER);
}

static bool has_option(const char *name, const void *jit)
{
    return binary_jit_has_option(*(const struct text *)jit, name, false);
}

static GStrv forced_options(GStrv user_options, struct text jit)
{
    return superpmi_forced_options(user_options, has_option, &jit);
}

static uint32_t last_context(const struct shard_input *input)
{
    return input->first_context + input->context_count - 1;
}

static char *describe_piece(const struct shard_input *input)
{
    return g_strdup_printf("Contexts %u to %u", input->first_context, last_context(input));
}

static bool may_hold(const struct shard_input *input, const char *context)
{
    return input->context_count > 0 &&
           g_ascii_string_to_unsigned(context, 10, input->first_context, last_context(input), NULL,
                                      ERROR_NOT_NEEDED);
}

static GStrv reproduce(const struct reproduction *reproduction)
{
    const struct toolchain *toolchain = reproduction->toolchain;
    const char *extracted = reproduction->extracted_path;
    return superpmi_command(&(struct superpmi_call){
        .program = reproduction->program,
        .target = toolchain->target,
        .jits = {{reproduction->jit, toolchain->options, toolchain->forced_options}},
        .arguments = reproduction->arguments,
        .listings = reproduction->wants_listings,
        .context = extracted ? NULL : reproduction->entry->context,
        .input = extracted ? extracted : reproduction->collection,
    });
}

static GBytes *extract(const struct shard_input *input, struct text content, const char *context,
                       GError **error)
{
    g_autoptr(GArray) records = mch_split(content, error);
    guint64 number;
    if (!records ||
        !g_ascii_string_to_unsigned(context, 10, input->first_context,
                                    input->first_context + records->len - 1, &number, error))
        return NULL;
    struct text record = g_array_index(records, struct text, number - input->first_context);
    return g_bytes_new(record.data, record.length);
}

static GStrv dump_command(const struct toolchain *toolchain)
{
    /* Unless a dump is diffable, every node's address differs. The option has had two names. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)toolchain->forced_options);
    g_strv_builder_add_many(builder, "JitDump=*", "JitDisasmDiffable=1", "JitDiffableDasm=1", NULL);
    g_auto(GStrv) forced = g_strv_builder_end(builder);
    g_autofree char *program = g_build_filename(WORKSPACE_TOOLS, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(WORKSPACE_TOOLS, toolchain->jit, NULL);
    return superpmi_command(&(struct superpmi_call){
        .program = program,
        .target = toolchain->target,
        .jits = {{jit, toolchain->options, forced}},
        .arguments = toolchain->arguments,
        .listings = true,
        .input = DUMP_INPUT_PATH,
    });
}

static GBytes *dump(const struct engine_workspace *workspace, const struct toolchain *toolchain,
                    struct text record, GError **error)
{
    g_auto(GStrv) argv = dump_command(toolchain);
    struct launch launch = {.argv = argv, .silence_limit_ms = DUMP_SILENCE_LIMIT_MS};
    struct launch_result result = {0};
    GBytes *printed = NULL;
    if (workspace_add_text(workspace, record, DUMP_INPUT_PATH, error) &&
        workspace->run(workspace, &launch, &result, error)) {
        struct text output = text_of_bytes(result.standard_output);
        GString *text = g_string_new_len(output.data, (gssize)output.length);
        g_autofree char *end = process_describe_end(&result.process);
        if (!process_succeeded(&result.process))
            g_string_append_printf(text, "\nsuperpmi %s\n", end);
        printed = g_string_free_to_bytes(text);
    }
    launch_result_fini(&result);
    return printed;
}

const struct engine superpmi_engine = {
    .name = "superpmi",
    .programs = (const char *const[]){"superpmi", NULL},
    .is_tool_file = is_tool_file,
    .prefers_host_jit = true,
    .forced_options = forced_options,
    .find_collections = mch_search_unless_assemblies,
    .cut = superpmi_cut,
    .has_numbered_contexts = true,
    .describe_piece = describe_piece,
    .may_hold = may_hold,
    .compile = superpmi_compile,
    .compare = superpmi_compare,
    .time_pass = superpmi_time_pass,
    .counts_under_wrapper = true,
    .reproduce = reproduce,
    .extract = extract,
    .extracted_suffix = ".mc",
    .dump = dump,
};

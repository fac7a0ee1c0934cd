/* crossgen2 compiles assemblies ahead of time. A piece is one assembly. */
#include "jit/engines/crossgen2/engine.h"

#include "jit/engines/common/assembly_collection.h"
#include "jit/model/binary.h"

#define CONTEXT_HASH_DIGITS 12
#define INSTRUCTION_SET_ARGUMENT "--instruction-set"
/* For a guess at how long an assembly takes to compile. */
#define ENGINE_START_MS 60
#define BYTES_PER_MS 400

static const struct reserved_argument reserved_arguments[] = {
    {"--codegenopt", "--base-option or --diff-option"},
    {"-r", "--reference"},
    {"--reference", "--reference"},
    {"--jitpath", "--base or --diff"},
    {"--targetos", "--target"},
    {"--targetarch", "--target"},
    {"--Od", "--mode"},
    {"--parallelism", "--jobs"},
    {0},
};

static bool is_tool_file(const char *program, const char *name)
{
    if (g_str_has_prefix(name, "libjitinterface"))
        return true;
    bool is_managed = g_str_has_suffix(program, ".dll");
    return is_managed && (g_str_has_suffix(name, ".dll") || g_str_has_suffix(name, ".json"));
}

static char *spell_instruction_set(const char *level, struct text jit)
{
    GString *spelled = g_string_new(level);
    if (binary_jit_is_wide(jit))
        g_string_replace(spelled, "x86-64", "x86-x64", 1); /* before .NET 10 */
    return g_string_free(spelled, FALSE);
}

static char *describe_instruction_set(const struct toolchain *toolchain)
{
    g_autoptr(GString) level = g_string_new(toolchain->instruction_set);
    g_string_replace(level, "x86-x64", "x86-64", 1);
    for (GStrv word = toolchain->arguments; *word && word[1]; word++)
        if (g_str_equal(*word, INSTRUCTION_SET_ARGUMENT))
            g_string_append_printf(level, "%s%s", level->len ? "," : "", word[1]);
    if (level->len > 0)
        return g_strdup_printf("The instruction set for %s is %s.", toolchain->target->name,
                               level->str);
    return g_strdup("The instruction set is crossgen2's default, the oldest, which leaves out most "
                    "vector paths; --instruction-set current has them.");
}

/* `arguments`, and those for the toolchain's instruction set. */
static GStrv all_arguments(const struct toolchain *toolchain, GStrv arguments)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (toolchain->instruction_set)
        g_strv_builder_add_many(all, INSTRUCTION_SET_ARGUMENT, toolchain->instruction_set, NULL);
    g_strv_builder_addv(all, (const char **)arguments);
    return g_strv_builder_end(all);
}

/* Any name that no other engine claims is taken. If it is no collection, cut() says so. */
static GStrv find_collections(const char *named, GError **error G_GNUC_UNUSED)
{
    return g_strdupv((char *[]){(char *)named, NULL});
}

static bool add_shards(struct collection_host *host, const struct assembly_piece *piece,
                       GError **error G_GNUC_UNUSED)
{
    host->add_piece_of_builds(host, piece->inputs, ENGINE_START_MS + piece->bytes / BYTES_PER_MS);
    return true;
}

static bool cut(struct collection_host *host, const char *named, GError **error)
{
    const struct assembly_cutter cutter = {
        .default_targets = (const char *const[]){"linux-x64", "linux-arm64", NULL},
        .add_shards = add_shards,
    };
    return assembly_collection_cut(host, named, &cutter, error);
}

static char *describe_piece(const struct shard_input *input)
{
    return g_strdup(input->name);
}

char *crossgen2_context_name(const struct shard_input *input, struct text repro, unsigned repeat)
{
    const char *extension = strrchr(input->name, '.');
    GString *name = g_string_new_len(input->name, extension ? extension - input->name : -1);
    g_string_append_printf(name, ":%.*s%s", CONTEXT_HASH_DIGITS, digest_of(repro).hex,
                           input->minopts ? ":min" : "");
    if (repeat > 0)
        g_string_append_printf(name, ":%u", repeat + 1);
    return g_string_free(name, FALSE);
}

static bool may_hold(const struct shard_input *input, const char *context)
{
    const char *extension = strrchr(input->name, '.');
    return strncmp(context, input->name, extension ? extension - input->name : 0) == 0;
}

bool crossgen2_launch(const struct engine_workspace *workspace, const struct toolchain *toolchain,
                      const struct shard_input *input, struct crossgen2_command command,
                      struct launch_result *result, GError **error)
{
    g_autofree char *program = g_build_filename(WORKSPACE_TOOLS, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(WORKSPACE_TOOLS, toolchain->jit, NULL);
    g_autofree char *assembly = g_build_filename(WORKSPACE_INPUT, input->name, NULL);
    const char *references[] = {WORKSPACE_REFERENCES, NULL};
    command.program = program;
    command.jit = jit;
    command.target = toolchain->target;
    command.minopts = input->minopts;
    g_auto(GStrv) arguments = all_arguments(toolchain, toolchain->arguments);
    command.arguments = arguments;
    command.assembly = command.assembly ? command.assembly : assembly;
    command.reference_folders = (GStrv)references;
    command.image = CROSSGEN2_IMAGE;
    g_auto(GStrv) argv = crossgen2_argv(&command);
    /* Otherwise each crossgen2 process starts a garbage collector thread and heap for every core.
     */
    const char *environment[] = {"DOTNET_gcServer=0", "DOTNET_gcConcurrent=0", NULL};
    return workspace->run(workspace,
                          &(struct launch){.argv = argv, .environment = (GStrv)environment}, result,
                          error);
}

static GStrv reproduce(const struct reproduction *reproduction)
{
    g_autofree char *assembly =
        g_build_filename(reproduction->collection, reproduction->input->name, NULL);
    g_auto(GStrv) arguments = all_arguments(reproduction->toolchain, reproduction->arguments);
    return crossgen2_argv(&(struct crossgen2_command){
        .program = reproduction->program,
        .jit = reproduction->jit,
        .target = reproduction->toolchain->target,
        .minopts = reproduction->input->minopts,
        .options = reproduction->toolchain->options,
        .arguments = arguments,
        .assembly = assembly,
        .reference_folders = reproduction->reference_folders,
        .image = "repro.ni",
        .repro = reproduction->entry->repro,
    });
}

const struct engine crossgen2_engine = {
    .name = "crossgen2",
    .output_version = 2,
    .programs = (const char *const[]){"crossgen2", "crossgen2-published/crossgen2",
                                      "crossgen2/crossgen2.dll", "crossgen2/crossgen2",
                                      "crossgen2.dll", NULL},
    .is_tool_file = is_tool_file,
    .ignores_option_case = true,
    .reserved_arguments = reserved_arguments,
    .profile_arguments = (const char *const[]){"--mibc", "-m", NULL},
    .spell_instruction_set = spell_instruction_set,
    .describe_instruction_set = describe_instruction_set,
    .find_collections = find_collections,
    .cut = cut,
    .takes_two_builds = true,
    .describe_piece = describe_piece,
    .may_hold = may_hold,
    .compile = crossgen2_compile,
    .time_pass = crossgen2_time_pass,
    .reproduce = reproduce,
};

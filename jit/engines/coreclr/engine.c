/* coreclr is the runtime itself. It compiles what a workload runs, or under --pmi every method of
 * some assemblies, with a shim in place of its JIT; see shim/shim.h. */
#include "jit/engines/common/helpers.h"
#include "jit/engines/coreclr/benchmark.h"
#include "jit/engines/coreclr/command.h"
#include "jit/engines/coreclr/driver.h"
#include "jit/engines/coreclr/pmi.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"
#include "jit/model/binary.h"

/* An arm64 JIT forms one address from another that lies near it. Each compile gets new dispatch
 * cells, so which addresses are near would be chance. */
static GStrv force_options(GStrv user_options, struct text jit)
{
    g_autofree char *target = binary_jit_target(jit);
    bool is_needed = target && g_str_has_suffix(target, "arm64");
    for (; *user_options; user_options++)
        is_needed &= !g_str_has_prefix(*user_options, "JitConstCSE=");
    return g_strdupv((char *[]){is_needed ? (char *)"JitConstCSE=2" : NULL, NULL});
}

static char *describe_instruction_set(const struct toolchain *toolchain)
{
    if (toolchain->target == target_host())
        return NULL;
    return g_strdup_printf("The code for %s is from a cross JIT in a runtime for %s. It was not "
                           "run, and has no vector paths.",
                           toolchain->target->name, target_host()->name);
}

static GStrv find_collections(const char *named, GError **error G_GNUC_UNUSED)
{
    return g_strdupv((char *[]){(char *)named, NULL});
}

static char *describe_piece(const struct shard_input *input)
{
    if (input->context_count > 1)
        return g_strdup_printf("Part %u of %s", input->first_context + 1, input->name);
    return g_strdup(input->name);
}

static bool may_hold(const struct shard_input *input, const char *context)
{
    const char *extension = strrchr(input->name, '.');
    return strncmp(context, input->name, extension ? extension - input->name : 0) == 0;
}

static bool compile_both(struct engine_pair *pair, GError **error)
{
    FOR_EACH_SIDE (side)
        if (*pair->toolchains[side].arguments)
            return error_input(error,
                               "--workload and --pmi take no engine arguments; give a setting of "
                               "the runtime as an option, such as --option TieredPGO=0");
    if (benchmark_is(&pair->inputs[SIDE_BASE]))
        return benchmark_try(pair, error);
    return workload_is(&pair->inputs[SIDE_BASE]) ? workload_compile(pair, error)
                                                 : pmi_compile(pair, error);
}

/* Returns the method to list. */
static char *add_pmi_words(GStrvBuilder *words, const struct reproduction *reproduction,
                           const char *runtime)
{
    GStrv folders = reproduction->reference_folders;
    g_autofree char *assembly =
        g_build_filename(reproduction->collection, reproduction->input->name, NULL);
    g_autofree char *driver =
        g_build_filename(*folders ? folders[g_strv_length(folders) - 1] : "", DRIVER_FILE, NULL);
    g_strv_builder_add_many(words, "--setting", "ReadyToRun=0", NULL);
    pmi_add_words(words, reproduction->input,
                  (struct pmi_files){NULL, assembly, folders, runtime, driver});
    g_auto(GStrv) parts =
        g_strsplit(reproduction->entry->repro ? reproduction->entry->repro : "", " ", 3);
    if (g_strv_length(parts) != 3)
        return NULL;
    g_strv_builder_add_many(words, parts[0], parts[1], NULL);
    return g_strdelimit(g_strdup(parts[2]), " ", '?');
}

static GStrv reproduce(const struct reproduction *reproduction)
{
    g_autofree char *host = helpers_path(HOST_FILE);
    g_autofree char *runtime = g_path_get_dirname(reproduction->program);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *listed = NULL;
    if (workload_is(reproduction->input)) {
        workload_add_words(builder, reproduction->input, reproduction->collection, runtime,
                           reproduction->reference_folders);
        listed = g_strdup(reproduction->entry->repro);
    } else {
        listed = add_pmi_words(builder, reproduction, runtime);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return host_command_argv(&(struct host_command){.host = host,
                                                    .runtime = runtime,
                                                    .release = runtime_release_in(runtime),
                                                    .toolchains = {reproduction->toolchain},
                                                    .jits = {reproduction->jit},
                                                    .listed = listed,
                                                    .words = words});
}

const struct engine coreclr_engine = {
    .name = "coreclr",
    .output_version = 1,
    .programs = (const char *const[]){RUNTIME_LIBRARY, NULL},
    .is_tool_file = runtime_has_file,
    .prefers_host_jit = true,
    .release_folder = runtime_of_release,
    .has_own_options = true,
    .forced_options = force_options,
    .spell_instruction_set = host_command_limit_instructions,
    .describe_instruction_set = describe_instruction_set,
    .find_collections = find_collections,
    .cut = pmi_cut,
    .takes_two_builds = true,
    .cut_workload = workload_cut,
    .cut_benchmarks = benchmark_cut,
    .describe_piece = describe_piece,
    .may_hold = may_hold,
    .compile_both = compile_both,
    .prepare_benchmark = benchmark_prepare,
    .time_benchmark = benchmark_time,
    .reproduce = reproduce,
};

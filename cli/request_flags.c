#include "cli/request_flags.h"

#include "jit/model/instruction_set.h"

#define WORKLOAD_LIMIT_S 300
#define WORKLOAD_LIMIT_MAX_S 86400

GOptionEntry *request_flags_entries(struct request_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("base", &flags->sides[SIDE_BASE], "SIDE",
                  "A JIT library, a Core_Root or crossgen2 folder, or dotnet:N"),
        FLAG_TEXT("diff", &flags->sides[SIDE_DIFF], "SIDE", "The same, for the JIT under test"),
        FLAG_LIST("base-option", &flags->side_options[SIDE_BASE], "K=V",
                  "A JIT option for the base"),
        FLAG_LIST("diff-option", &flags->side_options[SIDE_DIFF], "K=V",
                  "A JIT option for the diff"),
        FLAG_LIST("option", &flags->options, "K=V", "A JIT option for both"),
        FLAG_LIST("target", &flags->targets, "OS-ARCH",
                  "A target to compile for (linux-x64 and linux-arm64; an .mch's own)"),
        FLAG_LIST("assembly", &flags->assemblies, "GLOB", "Compile only the assemblies that match"),
        FLAG_LIST("method", &flags->methods, "GLOB",
                  "Compare only the methods that match, such as 'List:Add*'"),
        FLAG_LIST("workload", &flags->workloads, "COMMAND",
                  "Diff what a runtime compiles while 'APP.dll ARG...' runs"),
        FLAG_TEXT("workload-limit", &flags->workload_limit, "SECONDS",
                  "The longest that a workload may run (" G_STRINGIFY(WORKLOAD_LIMIT_S) ")"),
        FLAG_SWITCH("pmi", &flags->is_pmi,
                    "Have a runtime compile the assemblies, generics included"),
        FLAG_SWITCH("apart", &flags->is_apart, "Run each side on its own runtime, several times"),
        FLAG_LIST("base-collection", &flags->side_collections[SIDE_BASE], "PATH",
                  "One build of some assemblies, for the base"),
        FLAG_LIST("diff-collection", &flags->side_collections[SIDE_DIFF], "PATH",
                  "Another build of them, for the diff"),
        FLAG_LIST("base-workload", &flags->side_workloads[SIDE_BASE], "COMMAND",
                  "One build of a workload, for the base"),
        FLAG_LIST("diff-workload", &flags->side_workloads[SIDE_DIFF], "COMMAND",
                  "Another build of it, for the diff"),
        FLAG_LIST("instruction-set", &flags->instruction_sets, "LEVEL",
                  "The processor: current, or a level such as x86-64-v4 or armv8.4-a"),
        FLAG_LIST("reference", &flags->references, "DIR",
                  "A folder of referenced assemblies, or dotnet:N"),
        FLAG_TEXT("mode", &flags->mode, "MODE",
                  "Compile assemblies as fullopts (the default), minopts or both"),
        FLAG_TEXT("compare", &flags->compare, "HOW",
                  "Compare an .mch by listings (the default), or binary as superpmi does"),
        FLAG_TEXT("contexts", &flags->contexts, "LIST",
                  "Only these contexts of an .mch: 5,10-99 or an .mcl file"),
        FLAG_TEXT("engine", &flags->engine, "PATH",
                  "crossgen2 or superpmi, for a side that is a bare JIT library"),
        FLAG_TEXT("base-engine", &flags->side_engines[SIDE_BASE], "PATH", "The same, for the base"),
        FLAG_TEXT("diff-engine", &flags->side_engines[SIDE_DIFF], "PATH", "The same, for the diff"),
        FLAG_LIST("engine-arg", &flags->arguments, "WORDS",
                  "Arguments for both engines; ARCH:WORDS for one architecture"),
        FLAG_LIST("base-arg", &flags->side_arguments[SIDE_BASE], "WORDS", "The same, for the base"),
        FLAG_LIST("diff-arg", &flags->side_arguments[SIDE_DIFF], "WORDS", "The same, for the diff"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

void request_flags_fini(struct request_flags *flags)
{
    g_autofree GOptionEntry *entries = request_flags_entries(flags);
    command_free_flags(entries);
}

/* The settings for both sides go first, so that a side's own setting wins. */
static GStrv prepend(GStrv common, GStrv *own)
{
    g_autoptr(GStrvBuilder) joined = g_strv_builder_new();
    if (common)
        g_strv_builder_addv(joined, (const char **)common);
    if (*own)
        g_strv_builder_addv(joined, (const char **)*own);
    g_strfreev(*own);
    *own = g_strv_builder_end(joined);
    return *own;
}

static bool read_mode(const char *mode, unsigned *modes, GError **error)
{
    if (!mode || g_ascii_strcasecmp(mode, "fullopts") == 0)
        *modes = MODE_FULLOPTS;
    else if (g_ascii_strcasecmp(mode, "minopts") == 0)
        *modes = MODE_MINOPTS;
    else if (g_ascii_strcasecmp(mode, "both") == 0)
        *modes = MODE_FULLOPTS | MODE_MINOPTS;
    else
        return error_input(error, "--mode is fullopts, minopts or both, not '%s'", mode);
    return true;
}

bool request_flags_read_comparing(const char *compare, const struct run_kind **kind, GError **error)
{
    *kind = g_strcmp0(compare, "binary") == 0 ? &binary_kind : &diff_kind;
    return !compare || *kind == &binary_kind || g_str_equal(compare, "listings") ||
           error_input(error, "--compare is listings or binary, not '%s'", compare);
}

bool request_flags_name_collections(const struct request_flags *flags)
{
    return flags->workloads || flags->side_collections[SIDE_BASE] ||
           flags->side_workloads[SIDE_BASE];
}

static bool check_builds(GStrv const builds[SIDE_COUNT], const char *noun, GError **error)
{
    unsigned counts[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        counts[side] = builds[side] ? g_strv_length(builds[side]) : 0;
    return counts[SIDE_BASE] == counts[SIDE_DIFF] ||
           error_input(error, "give a --diff-%s for each --base-%s, in the same order", noun, noun);
}

static bool check_narrowing(const struct request_flags *flags, GError **error)
{
    for (GStrv glob = flags->methods; glob && *glob; glob++)
        if (!(*glob)[strspn(*glob, " \t")])
            return error_input(error, "--method is empty; write it as Type:Method");
    if (flags->is_apart && !flags->is_pmi && !flags->workloads && !flags->side_workloads[SIDE_BASE])
        return error_input(error, "--apart goes with --workload or --pmi");
    return instruction_sets_check(flags->instruction_sets, error);
}

bool request_flags_read(struct request_flags *flags, GStrv collections,
                        struct plan_request *request, GError **error)
{
    *request = (struct plan_request){
        .collections = collections,
        .workloads = flags->workloads,
        .side_collections = {flags->side_collections[SIDE_BASE],
                             flags->side_collections[SIDE_DIFF]},
        .side_workloads = {flags->side_workloads[SIDE_BASE], flags->side_workloads[SIDE_DIFF]},
        .is_pmi = flags->is_pmi,
        .is_apart = flags->is_apart,
        .workload_limit_s = WORKLOAD_LIMIT_S,
        .method_globs = flags->methods,
        .instruction_sets = flags->instruction_sets,
        .targets = flags->targets,
        .assembly_globs = flags->assemblies,
        .references = flags->references,
        .contexts = flags->contexts,
    };
    if (!check_builds(flags->side_collections, "collection", error) ||
        !check_builds(flags->side_workloads, "workload", error) || !check_narrowing(flags, error) ||
        !command_read_count("--workload-limit", flags->workload_limit, WORKLOAD_LIMIT_MAX_S,
                            &request->workload_limit_s, error))
        return false;
    if (!flags->sides[SIDE_DIFF] &&
        (flags->side_collections[SIDE_DIFF] || flags->side_workloads[SIDE_DIFF])) {
        flags->sides[SIDE_DIFF] = g_strdup(flags->sides[SIDE_BASE]);
        if (!flags->side_engines[SIDE_DIFF])
            flags->side_engines[SIDE_DIFF] = g_strdup(flags->side_engines[SIDE_BASE]);
    }
    FOR_EACH_SIDE (side) {
        if (!flags->sides[side] || !*flags->sides[side])
            return error_input(error, "--%s is missing; give a JIT library, a folder or dotnet:N",
                               side_name(side));
        request->sides[side] = (struct side_request){
            .name = flags->sides[side],
            .engine = flags->side_engines[side] ? flags->side_engines[side] : flags->engine,
            .options = prepend(flags->options, &flags->side_options[side]),
            .arguments = prepend(flags->arguments, &flags->side_arguments[side]),
        };
    }
    return read_mode(flags->mode, &request->modes, error) &&
           request_flags_read_comparing(flags->compare, &request->kind, error);
}

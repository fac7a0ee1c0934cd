#include "cli/request_flags.h"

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

bool request_flags_read(struct request_flags *flags, GStrv collections,
                        struct plan_request *request, GError **error)
{
    *request = (struct plan_request){
        .collections = collections,
        .targets = flags->targets,
        .assembly_globs = flags->assemblies,
        .references = flags->references,
        .contexts = flags->contexts,
    };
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

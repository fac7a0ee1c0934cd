#include "cli/superpmi/asmdiffs/flags.h"

static const struct {
    const char *theirs;
    const char *ours;
} aliases[] = {{"c", "compile"}, {"f", "filter"}, {"h", "help"}, {"parallelism", "jobs"}};

/* These take every word up to the next flag. */
static const char *const greedy_flags[] = {"mch_files", "filter", NULL};

static GOptionEntry *own_entries(struct asmdiffs_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("arch", &flags->arch, "ARCH", "This machine's architecture"),
        FLAG_TEXT("host_os", &flags->host_os, "OS", "This machine's system, which is linux"),
        FLAG_TEXT("build_type", &flags->build_type, "TYPE",
                  "Checked (the default), Debug, Release"),
        FLAG_TEXT("core_root", &flags->core_root, "DIR", "Holds superpmi and the diff JIT"),
        FLAG_TEXT("product_location", &flags->product_location, "DIR", "Searched after Core_Root"),
        FLAG_TEXT("spmi_location", &flags->spmi_location, "DIR",
                  "For downloads and results (artifacts/spmi)"),
        FLAG_TEXT("target_os", &flags->target_os, "OS", "linux (the default), windows or osx"),
        FLAG_TEXT("target_arch", &flags->target_arch, "ARCH", "x64, arm64, x86 or arm"),
        FLAG_TEXT("mch_arch", &flags->mch_arch, "ARCH",
                  "What the collections were recorded for (-target_arch)"),
        FLAG_LIST("mch_files", &flags->mch_files, "PATH...",
                  "Collections, or folders to search for them (the published ones)"),
        FLAG_LIST("private_store", &flags->private_stores, "DIR",
                  "Add this store's collections ($SUPERPMI_PRIVATE_STORE)"),
        FLAG_LIST("filter", &flags->filters, "TEXT...",
                  "Only collections with one of these in their path; also -f"),
        FLAG_TEXT("compile", &flags->contexts, "LIST", "Only these contexts; also -c"),
        FLAG_TEXT("jit_ee_version", &flags->jit_ee_version, "GUID",
                  "Which stored collections to use (the checkout's)"),
        FLAG_SWITCH("force_download", &flags->force_download, "Fetch the collections again"),
        FLAG_TEXT("base_jit_path", &flags->jit_paths[SIDE_BASE], "FILE",
                  "The base JIT (the rolling build of the merge-base)"),
        FLAG_TEXT("diff_jit_path", &flags->jit_paths[SIDE_DIFF], "FILE",
                  "The diff JIT (the build's)"),
        FLAG_TEXT("jit_name", &flags->jit_name, "NAME", "The JITs' file name (the target's usual)"),
        FLAG_TEXT("git_hash", &flags->git_hash, "HASH", "Take the merge-base of this, not HEAD"),
        FLAG_TEXT("base_git_hash", &flags->base_git_hash, "HASH", "The base is this commit's JIT"),
        FLAG_LIST("jitoption", &flags->options, "K=V", "A JIT option for both sides"),
        FLAG_LIST("base_jit_option", &flags->side_options[SIDE_BASE], "K=V",
                  "A JIT option for the base"),
        FLAG_LIST("diff_jit_option", &flags->side_options[SIDE_DIFF], "K=V",
                  "A JIT option for the diff"),
        FLAG_LIST("metrics", &flags->metrics, "NAME", "Print jit-analyze's summary of this metric"),
        FLAG_TEXT("tag", &flags->tag, "WORD", "Goes into the names of the listings' folders"),
        FLAG_SWITCH("altjit", &flags->altjit, "Run the JITs as altjits"),
        FLAG_SWITCH("alignloops", &flags->alignloops, "Leave loop alignment on"),
        FLAG_SWITCH("gcinfo", &flags->gcinfo, "List the GC tables"),
        FLAG_SWITCH("debuginfo", &flags->debuginfo, "List the debug information"),
        FLAG_SWITCH("diff_jit_dump", &flags->diff_jit_dump, "Write JitDumps of the top diffs"),
        FLAG_SWITCH("sequential", &flags->sequential, "Use one worker"),
        FLAG_TEXT("store", &flags->store, "URL", "Where collections and baselines are published"),
        FLAG_TEXT("compare", &flags->compare, "HOW", "listings (the default), or binary"),
        FLAG_SWITCH("screen", &flags->screen, "Let Release JITs find the contexts that differ"),
        FLAG_TEXT("screen-base", &flags->screens[SIDE_BASE], "FILE",
                  "The base's Release JIT (the rolling build)"),
        FLAG_TEXT("screen-diff", &flags->screens[SIDE_DIFF], "FILE",
                  "The diff's Release JIT (the build's)"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

static const GOptionEntry *find_entry(const GOptionEntry *const *tables, const char *name)
{
    for (; *tables; tables++)
        for (const GOptionEntry *entry = *tables; entry->long_name; entry++)
            if (g_str_equal(entry->long_name, name))
                return entry;
    return NULL;
}

static char *name_of(const char *word)
{
    word += strspn(word, "-");
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_equal(name, aliases[i].theirs))
            return g_strdup(aliases[i].ours);
    return g_steal_pointer(&name);
}

static void add_flag(GStrvBuilder *words, const char *name, const char *value)
{
    g_autofree char *word = g_strconcat("--", name, value ? "=" : NULL, value, NULL);
    g_strv_builder_add(words, word);
}

/* Moves *argv past one flag and its values, and adds them as GLib reads them. */
static bool translate_flag(char ***argv, const GOptionEntry *const *tables, GStrvBuilder *words,
                           GError **error)
{
    const char *word = *(*argv)++;
    if (*word != '-')
        return error_input(error, "'%s' follows no flag; name collections with -mch_files", word);
    g_autofree char *name = name_of(word);
    const GOptionEntry *entry = find_entry(tables, name);
    if (!entry && !g_str_equal(name, "help"))
        return error_input(error, "asmdiffs has no flag %.*s; see 'jitfarm asmdiffs --help'",
                           (int)strcspn(word, "="), word);
    const char *value = strchr(word, '=');
    bool is_switch = !entry || entry->arg == G_OPTION_ARG_NONE;
    if (is_switch && value)
        return error_input(error, "%.*s takes no value", (int)(value - word), word);
    if (is_switch || value) {
        add_flag(words, name, value ? value + 1 : NULL);
        return true;
    }
    if (!**argv || ***argv == '-')
        return error_input(error, "%s needs a value", word);
    do
        add_flag(words, name, *(*argv)++);
    while (g_strv_contains(greedy_flags, name) && **argv && ***argv != '-');
    return true;
}

bool asmdiffs_flags_parse(struct asmdiffs_flags *flags, const struct command *command, char **argv,
                          GError **error)
{
    g_autofree GOptionEntry *own = own_entries(flags);
    g_autofree GOptionEntry *output = output_flags_entries(&flags->output);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags->execute);
    const GOptionEntry *const tables[] = {own, output, execute, NULL};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, *argv++);
    while (*argv)
        if (!translate_flag(&argv, tables, builder, error))
            return false;
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) operands = command_parse(command, words, tables, error);
    flags->screen |= flags->screens[SIDE_BASE] || flags->screens[SIDE_DIFF];
    if (flags->sequential && !flags->execute.group.jobs)
        flags->execute.group.jobs = g_strdup("1");
    if (operands && flags->tag && strchr(flags->tag, '/'))
        return error_input(error, "-tag goes into a folder's name, so it cannot hold a slash");
    return operands != NULL;
}

void asmdiffs_flags_fini(struct asmdiffs_flags *flags)
{
    g_autofree GOptionEntry *own = own_entries(flags);
    command_free_flags(own);
    output_flags_fini(&flags->output);
    execute_flags_fini(&flags->execute);
}

/* superpmi.py also takes K#V, for shells that split words at an equals sign. */
static void add_options(GStrvBuilder *options, GStrv typed)
{
    for (; typed && *typed; typed++) {
        g_autofree char *option = g_strdup(*typed);
        char *separator = strpbrk(option, "=#");
        if (separator)
            *separator = '=';
        g_strv_builder_add(options, option);
    }
}

GStrv asmdiffs_flags_options(const struct asmdiffs_flags *flags, enum side side, GStrv inherited)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    add_options(options, inherited);
    if (flags->altjit)
        g_strv_builder_add_many(options, "AltJit=*", "AltJitNgen=*", NULL);
    if (flags->alignloops)
        g_strv_builder_add(options, "JitAlignLoops=1");
    if (flags->gcinfo)
        g_strv_builder_add(options, "JitGCDump=*");
    if (flags->debuginfo)
        g_strv_builder_add_many(options, "JitDebugDump=*", "JitDisasmWithDebugInfo=1", NULL);
    add_options(options, flags->options);
    add_options(options, flags->side_options[side]);
    return g_strv_builder_end(options);
}

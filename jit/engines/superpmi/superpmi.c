#include "jit/engines/superpmi/superpmi.h"

#include "base/scan.h"

enum {
    EXIT_NOT_RUNNABLE = 126,
    EXIT_LIBRARY_MISSING = 127,
    EXIT_JIT_NOT_LOADED = 254,
    EXIT_GENERAL_FAILURE = 255,
};

#define QUOTED_MAX_BYTES 600

struct forced_option {
    const char *name;
    const char *value;
    bool only_prints;
    const char *unless; /* a JIT that has this other option does not get it */
};

/* The listings are not made diffable, because that also hides every change to a large constant.
 * The first entry that applies wins. */
static const struct forced_option forced_options[] = {
    {"JitEnableNoWayAssert", "1", false, NULL},
    {"JitNoForceFallback", "1", false, NULL},
    {"JitAlignLoops", "0", false, NULL},
    {"JitDisasm", "*", true, NULL},
    {"JitDisasmWithGC", "1", true, NULL},
    {"JitUnwindDump", "*", true, NULL},
    {"JitEHDump", "*", true, NULL},
    /* Spill counts: as a block of text before 8, in the footer since. */
    {"JitLsraStats", "1", true, "JitDisasmDiffable"},
    {"JitLsraStats", "3", true, NULL},
    /* For the estimator, which only a Release JIT needs. */
    {"JitDisasmWithCodeBytes", "1", true, "JitLsraStats"},
};

/* superpmi tells the JIT that it is an altjit only if these are forced. If they are merely set, a
 * Checked JIT waits for an altjit's methods and prints no listings. */
static const char *const altjit_options[] = {"AltJit", "AltJitNgen"};

static bool sets(const char *option, const char *name)
{
    return g_str_has_prefix(option, name) && option[strlen(name)] == '=';
}

static const char *find_setting(GStrv options, const char *name)
{
    const char *found = NULL;
    for (; options && *options; options++)
        if (sets(*options, name))
            found = *options;
    return found;
}

GStrv superpmi_forced_options(GStrv user_options, superpmi_has_option_fn has_option,
                              const void *jit)
{
    g_autoptr(GStrvBuilder) forced = g_strv_builder_new();
    const char *last_name = "";
    for (size_t i = 0; i < G_N_ELEMENTS(forced_options); i++) {
        const struct forced_option *option = &forced_options[i];
        bool essential = g_str_equal(option->name, "JitDisasm");
        if (g_str_equal(option->name, last_name) ||
            (option->only_prints && !essential && !has_option(option->name, jit)) ||
            (option->unless && has_option(option->unless, jit)))
            continue;
        const char *users = essential ? NULL : find_setting(user_options, option->name);
        g_autofree char *ours = g_strconcat(option->name, "=", option->value, NULL);
        g_strv_builder_add(forced, users ? users : ours);
        last_name = option->name;
    }
    return g_strv_builder_end(forced);
}

bool superpmi_forces(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forced_options); i++)
        if (g_str_equal(name, forced_options[i].name))
            return true;
    return false;
}

static bool must_be_forced(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(altjit_options); i++)
        if (sets(option, altjit_options[i]))
            return true;
    return false;
}

static bool only_prints(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forced_options); i++)
        if (sets(option, forced_options[i].name))
            return forced_options[i].only_prints;
    return false;
}

static void add_options(GStrvBuilder *words, const char *flag, const struct superpmi_jit *jit,
                        const struct superpmi_call *call)
{
    if (call->printed) {
        g_autofree char *option = g_strconcat("JitStdOutFile=", call->printed, NULL);
        g_strv_builder_add_many(words, flag, "force", option, NULL);
    }
    for (GStrv option = jit->forced_options; option && *option; option++)
        if (call->listings || !only_prints(*option))
            g_strv_builder_add_many(words, flag, "force", *option, NULL);
    for (GStrv option = jit->options; option && *option; option++) {
        g_strv_builder_add_many(words, flag, must_be_forced(*option) ? "force" : NULL, NULL);
        g_strv_builder_add(words, *option);
    }
}

GStrv superpmi_command(const struct superpmi_call *call)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool compares = call->jits[SIDE_DIFF].path != NULL;
    if (call->wrapper)
        g_strv_builder_addv(words, (const char **)call->wrapper);
    g_strv_builder_add_many(words, call->program, "-v", call->log ? "ewminv" : "ewmin",
                            compares ? "-a" : NULL, NULL);
    if (call->log)
        g_strv_builder_add_many(words, "-w", call->log, NULL);
    if (call->sizes)
        g_strv_builder_add_many(words, "-e", "na", NULL);
    if (call->details)
        g_strv_builder_add_many(words, "-details", call->details, NULL);
    if (call->context)
        g_strv_builder_add_many(words, "-c", call->context, NULL);
    if (call->target->arch != target_host()->arch)
        g_strv_builder_add_many(words, "-target", call->target->arch_name, NULL);
    add_options(words, "-jitoption", &call->jits[SIDE_BASE], call);
    if (compares)
        add_options(words, "-jit2option", &call->jits[SIDE_DIFF], call);
    if (call->arguments)
        g_strv_builder_addv(words, (const char **)call->arguments);
    FOR_EACH_SIDE (side) {
        const char *path = call->jits[side].path;
        if (path && !g_str_has_suffix(path, ".so"))
            g_strv_builder_add(words, "-jit");
        if (path)
            g_strv_builder_add(words, path);
    }
    g_strv_builder_add(words, call->input);
    return g_strv_builder_end(words);
}

bool superpmi_refused_details(struct text standard_error)
{
    return text_find(standard_error, "Unknown switch '-details'") != NULL;
}

bool superpmi_died_starting(const struct superpmi_call *call, struct text log)
{
    if (!scan_past(&log, "Using jit("))
        return false;
    FOR_EACH_SIDE (side)
        if (call->jits[side].path && !scan_past(&log, "Jit startup took"))
            return true;
    return false;
}

static const char *advice_for(const struct superpmi_call *call, int exit_status, struct text said)
{
    bool is_32_bit = call->target->arch == ARCH_X86 || call->target->arch == ARCH_ARM;
    if (text_find(said, "wrong version identifier"))
        return "the JIT and superpmi have different JIT-EE versions; " SUPERPMI_VERSION_ADVICE;
    if (text_find(said, "Illegal target architecture"))
        return is_32_bit ? "this superpmi cannot replay a 32-bit collection; that takes a "
                           "superpmi and a JIT built for a 32-bit host"
                         : "this superpmi does not know the target";
    if (text_find(said, "coredistools"))
        return "screening or --compare binary needs " SUPERPMI_DISASSEMBLER
               " beside superpmi; copy it from Core_Root's R2RDump folder, or run 'jitfarm "
               "asmdiffs' with --compare binary or --screen, which fetches it";
    if (text_find(said, "Unknown switch"))
        return "superpmi does not take one of the engine arguments";
    if (exit_status == EXIT_JIT_NOT_LOADED)
        return "superpmi cannot load the JIT; it must be a JIT built for this machine";
    if (exit_status == EXIT_GENERAL_FAILURE)
        return "superpmi cannot read the collection, which was probably recorded for another "
               "JIT-EE version";
    return "superpmi cannot run on this machine";
}

char *superpmi_explain_refusal(const struct superpmi_call *call, int exit_status,
                               struct text standard_error)
{
    if (exit_status != EXIT_NOT_RUNNABLE && exit_status != EXIT_LIBRARY_MISSING &&
        exit_status != EXIT_JIT_NOT_LOADED && exit_status != EXIT_GENERAL_FAILURE)
        return NULL;
    struct text line = scan_first_line(standard_error);
    g_autofree char *quoted =
        g_utf8_make_valid(line.length ? line.data : "", (gssize)MIN(line.length, QUOTED_MAX_BYTES));
    return g_strdup_printf("%s (exit status %d%s%s)", advice_for(call, exit_status, standard_error),
                           exit_status, *quoted ? ", " : "", quoted);
}

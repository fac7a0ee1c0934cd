#include "coordinator/planning/settings.h"

#include "base/files.h"
#include "jit/model/binary.h"

#define OPTION_MAX_BYTES 1024
#define SETTINGS_MAX 200
#define HEX_DIGITS G_CSET_DIGITS "abcdefABCDEF"

/* These decide where listings go and what they hold. */
static const char *const reserved_options[] = {"JitDisasm", "JitStdOutFile", "JitDisasmDiffable",
                                               "JitDisasmWithCodeBytes", "JitDump"};

static bool is_made_of(const char *text, const char *characters)
{
    return *text && text[strspn(text, characters)] == '\0';
}

bool settings_is_reserved(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reserved_options); i++)
        if (g_ascii_strcasecmp(name, reserved_options[i]) == 0)
            return true;
    return false;
}

static bool check_option_name(const char *option, const char *name, GError **error)
{
    if (g_str_has_prefix(name, "DOTNET_") || g_str_has_prefix(name, "COMPlus_"))
        return error_input(error, "write the option %s without its prefix, as %s", option,
                           strchr(option, '_') + 1);
    if (settings_is_reserved(name))
        return error_input(error, "leave out the option %s: jitfarm sets up the listings itself",
                           name);
    return true;
}

static bool is_engine_option(const struct plan_toolchain *toolchain, const char *name)
{
    if (!toolchain->toolchain.engine->has_own_options)
        return false;
    /* If it cannot be read, storing it fails next. */
    struct text program;
    g_autoptr(GMappedFile) file = files_map(toolchain->program_path, &program, ERROR_NOT_NEEDED);
    return file && binary_jit_has_option(program, name, false);
}

/* Validates an option, and returns it in the form that the engine needs. */
static char *read_option(const struct planning *planning, const struct plan_toolchain *toolchain,
                         struct text jit, const char *option, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(option, "=", 2);
    if (g_strv_length(parts) != 2 ||
        !is_made_of(parts[0], G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") || !*parts[1] ||
        strlen(option) > OPTION_MAX_BYTES || !g_utf8_validate(option, -1, NULL)) {
        error_input(error,
                    "the option '%.80s' is malformed; write NAME=VALUE, as in JitConstCSE=1, in at "
                    "most %d bytes",
                    option, OPTION_MAX_BYTES);
        return NULL;
    }
    const char *name = parts[0];
    const char *value = parts[1];
    if (!check_option_name(option, name, error))
        return NULL;

    /* An engine may silently drop a number that is written with 0x. */
    if (g_ascii_strncasecmp(value, "0x", 2) == 0 && is_made_of(value + 2, HEX_DIGITS))
        value += 2;
    if (!binary_jit_has_option(jit, name, toolchain->toolchain.engine->ignores_option_case) &&
        !is_engine_option(toolchain, name))
        plan_add_notice(planning->plan, NOTICE_WARNING,
                        "The %s JIT has no option %s and will ignore it. Check its spelling; many "
                        "options exist only in Checked JITs.",
                        side_name(toolchain->side), name);
    else if (!is_made_of(value, HEX_DIGITS) && !strpbrk(value, "*:"))
        plan_add_notice(planning->plan, NOTICE_WARNING,
                        "The value in %s is not a hexadecimal number. The JIT ignores it unless "
                        "the option takes text.",
                        option);
    return g_strconcat(name, "=", value, NULL);
}

static bool check_count(GStrv settings, GError **error)
{
    return !settings || g_strv_length(settings) <= SETTINGS_MAX ||
           error_input(error, "a side takes at most %d options and %d arguments", SETTINGS_MAX,
                       SETTINGS_MAX);
}

/* An engine may take the first of two values, so only the last is passed on. */
static bool is_set_again(GStrv typed)
{
    size_t length = strcspn(*typed, "=") + 1;
    for (GStrv later = typed + 1; *later; later++)
        if (strncmp(*later, *typed, length) == 0)
            return true;
    return false;
}

bool settings_add_options(const struct planning *planning, struct plan_toolchain *toolchain,
                          GError **error)
{
    GStrv typed = planning->request->sides[toolchain->side].options;
    struct text jit;
    g_autoptr(GMappedFile) file = files_map(toolchain->jit_path, &jit, error);
    if (!file || !check_count(typed, error))
        return false;
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (; typed && *typed; typed++) {
        g_autofree char *option = read_option(planning, toolchain, jit, *typed, error);
        if (!option)
            return false;
        if (!is_set_again(typed))
            g_strv_builder_add(options, option);
    }
    toolchain->toolchain.options = g_strv_builder_end(options);
    return true;
}

/* Strips a scope such as "x64:" or "linux-x64:" from an argument. NULL if the scope is another
 * target. */
static const char *for_target(const char *argument, const struct target *target)
{
    const char *colon = strchr(argument, ':');
    if (!colon)
        return argument;
    g_autofree char *scope = g_strndup(argument, (size_t)(colon - argument));
    if (g_str_equal(scope, target->name) || g_str_equal(scope, target->arch_name))
        return colon + 1;
    bool is_scope = target_find(scope, ERROR_NOT_NEEDED) ||
                    g_strv_contains((const char *[]){"x64", "arm64", "x86", "arm", NULL}, scope);
    return is_scope ? NULL : argument;
}

/* Adds the words of one argument, with "--flag=value" and "--flag:value" as two. */
static bool split_argument(const struct engine *engine, const char *argument, GStrvBuilder *into,
                           GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(argument, NULL, &words, ERROR_NOT_NEEDED))
        return error_input(error, "the engine argument '%s' is empty or has an unclosed quote",
                           argument);
    for (GStrv word = words; *word; word++) {
        if (**word == '@')
            return error_input(error,
                               "the response file %s would not reach the workers; give "
                               "its arguments one by one",
                               *word);
        char *value = **word == '-' ? strpbrk(*word, "=:") : NULL;
        if (value)
            *value++ = '\0';
        for (const struct reserved_argument *reserved = engine->reserved_arguments;
             reserved && reserved->argument; reserved++)
            if (g_str_equal(*word, reserved->argument))
                return error_input(error, "use jitfarm's %s in place of the engine argument %s",
                                   reserved->instead, *word);
        g_strv_builder_add_many(into, *word, value, NULL);
    }
    return true;
}

static bool add_profile(const struct planning *planning, struct plan_toolchain *toolchain,
                        unsigned index, struct tree *tools, GError **error)
{
    g_autofree char *typed = toolchain->typed_arguments[index];
    toolchain->typed_arguments[index] = files_absolute(typed);
    struct digest digest;
    if (!planning_store_file(planning, typed, &digest, error))
        return false;
    /* Named by its content, so that the report tells two profiles apart. */
    g_autofree char *name = g_strdup_printf("%.16s.mibc", digest.hex);
    tree_set(tools, name, &digest);
    g_free(toolchain->toolchain.arguments[index]);
    toolchain->toolchain.arguments[index] = g_build_filename(WORKSPACE_TOOLS, name, NULL);
    return true;
}

bool settings_add_arguments(const struct planning *planning, struct plan_toolchain *toolchain,
                            struct tree *tools, GError **error)
{
    const struct engine *engine = toolchain->toolchain.engine;
    GStrv typed = planning->request->sides[toolchain->side].arguments;
    if (!check_count(typed, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; typed && *typed; typed++) {
        const char *argument = for_target(*typed, toolchain->toolchain.target);
        if (argument && !split_argument(engine, argument, builder, error))
            return false;
    }
    GStrv words = toolchain->typed_arguments = g_strv_builder_end(builder);
    toolchain->toolchain.arguments = g_strdupv(words);
    for (unsigned i = 0; words[i] && words[i + 1]; i++) {
        bool names_profile =
            engine->profile_arguments && g_strv_contains(engine->profile_arguments, words[i]);
        if (names_profile && !add_profile(planning, toolchain, i + 1, tools, error))
            return false;
    }
    return true;
}

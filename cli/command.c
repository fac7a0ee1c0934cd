#include "cli/command.h"

#include <unistd.h>

#include "base/files.h"

GStrv command_parse(const struct command *command, char **argv, const GOptionEntry *const *tables,
                    GError **error)
{
    g_autofree char *usage = g_strdup_printf("jitfarm %s", command->name);
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", command->example);
    g_set_prgname(usage);

    g_auto(GStrv) operands = NULL;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    for (; *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);
    g_option_context_add_main_entries(context, rest, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause)) {
        error_input(error, "%s; see '%s --help'", cause->message, usage);
        return NULL;
    }
    return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
}

bool command_parse_flags(const struct command *command, char **argv,
                         const GOptionEntry *const *tables, GError **error)
{
    g_auto(GStrv) operands = command_parse(command, argv, tables, error);
    return operands &&
           (!*operands || error_input(error, "'%s' is not a flag; see 'jitfarm %s --help'",
                                      *operands, command->name));
}

GOptionEntry command_state_flag(char **state)
{
    return (GOptionEntry){.long_name = "state",
                          .arg = G_OPTION_ARG_FILENAME,
                          .arg_data = state,
                          .description = "Folder of stored runs and caches",
                          .arg_description = "DIR"};
}

char *command_state_folder(const char *flag)
{
    const char *named = flag ? flag : g_getenv("JITFARM_STATE");
    if (named && *named)
        return files_absolute(named);
    return g_build_filename(g_get_user_state_dir(), "jitfarm", NULL);
}

char *command_used_state_folder(const char *flag, GError **error)
{
    g_autofree char *folder = command_state_folder(flag);
    g_autofree char *database = g_build_filename(folder, "store.db", NULL);
    if (g_file_test(database, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&folder);
    error_input(error, "%s is not a state folder; give one with --state", folder);
    return NULL;
}

void command_free_flags(const GOptionEntry *entries)
{
    for (; entries->long_name; entries++) {
        if (entries->arg == G_OPTION_ARG_FILENAME)
            g_clear_pointer((char **)entries->arg_data, g_free);
        else if (entries->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_clear_pointer((GStrv *)entries->arg_data, g_strfreev);
    }
}

static bool read_number(const char *what, const char *text, unsigned least, unsigned most,
                        unsigned *count, GError **error)
{
    guint64 value = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return error_input(error, "%s takes a whole number from %u to %u, not '%s'", what, least,
                           most, text);
    *count = (unsigned)value;
    return true;
}

bool command_read_count(const char *what, const char *text, unsigned most, unsigned *count,
                        GError **error)
{
    return read_number(what, text, 1, most, count, error);
}

bool command_read_amount(const char *what, const char *text, unsigned most, unsigned *count,
                         GError **error)
{
    return read_number(what, text, 0, most, count, error);
}

bool command_read_run(const char *text, int64_t *id, GError **error)
{
    guint64 value = 0;
    if (text && !g_str_equal(text, "latest") &&
        !g_ascii_string_to_unsigned(text, 10, 1, INT64_MAX, &value, NULL))
        return error_input(error, "a run is named by its number or 'latest', not '%s'", text);
    *id = (int64_t)value;
    return true;
}

bool command_wants_colour(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

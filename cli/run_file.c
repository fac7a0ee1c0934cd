#include "cli/run_file.h"

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "jit/engines/common/release.h"

#define FILE_MAX_BYTES (1024 * 1024)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* One file serves several commands, so a command ignores these keys if it has no such flag. */
static const char *const shared_keys[] = {
    "series",   "throughput",    "rounds",        "wrapper", "all-rows",
    "group-by", "fail-if-worse", "comment-bytes", NULL,
};
static const char *const path_operands[] = {"SIDE", "DIR", "PATH", "FILE", NULL};

/* A workload's command starts with a path. One that cannot be split is refused later. */
static char *resolve_command(const char *command, const char *folder)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, ERROR_NOT_NEEDED) ||
        g_path_is_absolute(words[0]))
        return g_strdup(command);
    g_autofree char *program = words[0];
    words[0] = g_build_filename(folder, program, NULL);
    return process_quote_command((const char *const *)words);
}

/* The text of a string or a whole number, else NULL. A relative path is resolved against the run
 * file's folder. */
static char *word_of(const json_t *json, const GOptionEntry *entry, const char *folder)
{
    if (json_is_integer(json))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(json));
    const char *word = json_string_value(json);
    if (word && g_str_has_suffix(entry->long_name, "workload"))
        return resolve_command(word, folder);
    bool is_relative = word && *word && g_strv_contains(path_operands, entry->arg_description) &&
                       !g_path_is_absolute(word) && !release_is_named(word);
    return is_relative && !g_str_equal(folder, ".") ? g_build_filename(folder, word, NULL)
                                                    : g_strdup(word);
}

static GStrv words_of(const json_t *json, const GOptionEntry *entry, const char *folder)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool is_list = json_is_array(json);
    for (size_t i = 0; i < (is_list ? json_array_size(json) : 1); i++) {
        g_autofree char *word = word_of(is_list ? json_array_get(json, i) : json, entry, folder);
        if (!word)
            return NULL;
        g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

static bool set_flag(const GOptionEntry *entry, const json_t *json, const char *folder,
                     GError **error)
{
    if (entry->arg == G_OPTION_ARG_NONE) {
        *(gboolean *)entry->arg_data |= json_is_true(json);
        return json_is_boolean(json) ||
               error_input(error, "\"%s\" must be true or false", entry->long_name);
    }
    if (entry->arg == G_OPTION_ARG_FILENAME) {
        char **into = entry->arg_data;
        g_autofree char *word = word_of(json, entry, folder);
        if (!*into)
            *into = g_strdup(word);
        return word || error_input(error, "\"%s\" must be one string", entry->long_name);
    }
    GStrv *into = entry->arg_data;
    g_auto(GStrv) words = words_of(json, entry, folder);
    if (!words)
        return error_input(error, "\"%s\" must be a list of strings", entry->long_name);
    if (!*into || !**into) {
        g_strfreev(*into);
        *into = g_steal_pointer(&words);
    }
    return true;
}

static bool take_key(const GOptionEntry *const *tables, const char *key, const json_t *json,
                     const char *folder, GError **error)
{
    if (g_str_equal(key, "version"))
        return json_integer_value(json) == RUN_FILE_VERSION ||
               error_input(error, "this jitfarm reads version %d only", RUN_FILE_VERSION);
    for (; *tables; tables++)
        for (const GOptionEntry *entry = *tables; entry->long_name; entry++)
            if (g_str_equal(entry->long_name, key))
                return set_flag(entry, json, folder, error);
    return g_strv_contains(shared_keys, key) ||
           error_input(error, "\"%s\" is neither \"collections\" nor a flag of this command", key);
}

static json_t *load(const char *path, GError **error)
{
    struct text text;
    g_autoptr(GMappedFile) file = files_map(path, &text, error);
    if (!file)
        return NULL;
    if (text.length > FILE_MAX_BYTES || (text.length && memchr(text.data, '\0', text.length))) {
        error_input(error, "it must be UTF-8 text of at most %d bytes", FILE_MAX_BYTES);
        return NULL;
    }
    if (text_starts_with(text, BYTE_ORDER_MARK))
        text = text_after(text, strlen(BYTE_ORDER_MARK));
    json_error_t fault;
    json_auto_t *json =
        json_loadb(text.length ? text.data : "", text.length, JSON_REJECT_DUPLICATES, &fault);
    if (json_is_object(json))
        return json_incref(json);
    if (json)
        error_input(error, "it must hold one JSON object");
    else
        error_input(error, "line %d is not JSON: %s", fault.line, fault.text);
    return NULL;
}

static bool read_file(const char *path, const GOptionEntry *const *tables, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    json_auto_t *json = load(path, error);
    bool read = json != NULL;
    for (void *at = json_object_iter(json); read && at; at = json_object_iter_next(json, at))
        read =
            take_key(tables, json_object_iter_key(at), json_object_iter_value(at), folder, error);
    if (read)
        return true;
    g_prefix_error(error, "the run file %s: ", path);
    return error_blame_input(error);
}

GStrv run_file_parse(const struct command *command, char **argv, const GOptionEntry *const *tables,
                     GError **error)
{
    const GOptionEntry *all[RUN_FILE_TABLES_MAX + 2] = {0};
    unsigned count = 0;
    for (; tables[count]; count++)
        all[count] = tables[count];

    g_autofree char *path = NULL;
    all[count] = (const GOptionEntry[]){
        FLAG_TEXT("file", &path, "FILE",
                  "A JSON file of flags and collections; the command line overrides it"),
        {0},
    };
    g_auto(GStrv) operands = command_parse(command, argv, all, error);
    all[count] = (const GOptionEntry[]){FLAG_LIST("collections", &operands, "PATH", NULL), {0}};
    if (!operands || (path && !read_file(path, all, error)))
        return NULL;
    return g_steal_pointer(&operands);
}

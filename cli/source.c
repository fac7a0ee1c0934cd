#include "cli/source.h"

#include "coordinator/client/remote.h"
#include "coordinator/results/merger.h"
#include "coordinator/store/run_names.h"
#include "coordinator/store/state.h"

#define TOKEN_VARIABLE "JITFARM_TOKEN"

GOptionEntry *source_entries(struct source *source)
{
    const GOptionEntry entries[] = {
        command_state_flag(&source->state),
        FLAG_TEXT("farm", &source->url, "URL", "Use this coordinator, not this machine"),
        FLAG_TEXT("token-file", &source->token_file, "FILE",
                  "The farm's token ($" TOKEN_VARIABLE ")"),
        FLAG_TEXT("ca-file", &source->ca_file, "FILE", "Trust these certificates for HTTPS"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

static bool read_token(const struct source *source, struct token *token, GError **error)
{
    g_autofree char *content = NULL;
    if (source->token_file && !g_file_get_contents(source->token_file, &content, NULL, error))
        return error_blame_input(error);
    const char *text = content ? content : g_getenv(TOKEN_VARIABLE);
    if (!text)
        return error_input(error, "--farm needs --token-file FILE or $" TOKEN_VARIABLE
                                  "; the farm's owner makes one with 'jitfarm token add'");
    return key_parse_token(text, token) ||
           error_input(error, "%s does not hold a token, which is %d hex digits",
                       content ? source->token_file : "$" TOKEN_VARIABLE, 2 * KEY_BYTES);
}

bool source_open(struct source *source, enum access access, GError **error)
{
    g_autofree char *typed = source->state;
    source->state = command_state_folder(typed);
    source->mergers = g_ptr_array_new_with_free_func((GDestroyNotify)merger_free);
    if (!(source->blobs = state_open_blobs(source->state, error)))
        return false;
    if (!source->url)
        return !(source->token_file || source->ca_file) ||
               error_input(error, "--token-file and --ca-file go with --farm");
    struct token token;
    if (!read_token(source, &token, error))
        return false;
    source->farm = http_client_new(&(struct http_client_config){
        .base_url = source->url, .token = token.text, .ca_file = source->ca_file});
    return remote_greet(source->farm, access, error);
}

void source_fini(struct source *source)
{
    g_autofree GOptionEntry *entries = source_entries(source);
    command_free_flags(entries);
    g_clear_pointer(&source->mergers, g_ptr_array_unref);
    http_client_free(source->farm);
    blobs_unref(source->blobs);
}

GStrv source_words(const struct source *source)
{
    g_autofree char *usual = command_state_folder(NULL);
    const char *const flags[][2] = {
        {"--state", g_str_equal(source->state, usual) ? NULL : source->state},
        {"--farm", source->url},
        {"--token-file", source->token_file},
        {"--ca-file", source->ca_file},
    };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i][1])
            g_strv_builder_add_many(builder, flags[i][0], flags[i][1], NULL);
    return g_strv_builder_end(builder);
}

struct client source_client(const struct source *source)
{
    return (struct client){
        .state_folder = source->state, .blobs = source->blobs, .farm = source->farm};
}

struct stored_run *source_load(struct source *source, int64_t id, GError **error)
{
    struct client client = source_client(source);
    return client_load_run(&client, id, error);
}

static bool find_fingerprint(const struct source *source, const char *fingerprint, int64_t *id,
                             GError **error)
{
    if (source->farm) {
        g_autofree char *path = g_strconcat("/api/v1/runs/", fingerprint, NULL);
        json_auto_t *status = http_client_json(source->farm, "GET", path, NULL, error);
        *id = json_integer_value(json_object_get(status, "id"));
        return status != NULL;
    }
    struct store *store = store_open_to_read(source->state, error);
    bool is_searched = store && run_names_find(store, fingerprint, id, error);
    store_close(store);
    return is_searched &&
           (*id || error_input(error,
                               "%s has no run %s; give the --state or --farm that the run had, or "
                               "run it again if gc has removed it",
                               source->state, fingerprint));
}

struct stored_run *source_open_named(struct source *source, const char *name, GError **error)
{
    int64_t id;
    bool is_found =
        run_fingerprint_is_valid(name)
            ? source_open(source, ACCESS_READ, error) && find_fingerprint(source, name, &id, error)
            : command_read_run(name, &id, error) && source_open(source, ACCESS_READ, error);
    return is_found ? source_load(source, id, error) : NULL;
}

struct stored_run *source_open_run(struct source *source, GStrv operands, GError **error)
{
    return g_strv_length(operands) <= 1 || error_input(error, "name one run")
               ? source_open_named(source, operands[0], error)
               : NULL;
}

#include "coordinator/store/tokens.h"

#define SELECT_TOKENS "SELECT name, max_priority, created_ms FROM tokens"

static bool check_name(const char *name, GError **error)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.@");
    return (length > 0 && length <= TOKEN_NAME_MAX_BYTES && name[length] == '\0') ||
           error_input(error, "a token's name is up to %d letters, digits and the signs - _ . @",
                       TOKEN_NAME_MAX_BYTES);
}

bool tokens_add(struct store *store, const char *name, enum plan_priority max_priority,
                struct token *token, GError **error)
{
    if (!check_name(name, error))
        return false;
    *token = key_random_token();
    store_execute(store, "INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?)", "sssi", name,
                  digest_of(text_of(token->text)).hex, plan_priority_name(max_priority),
                  store_now_ms());
    return store_check(store, error) &&
           (sqlite3_changes(store->database) > 0 ||
            error_input(error, "there is already a token named %s; revoke it first", name));
}

bool tokens_revoke(struct store *store, const char *name, GError **error)
{
    store_execute(store, "DELETE FROM tokens WHERE name = ?", "s", name);
    return store_check(store, error) &&
           (sqlite3_changes(store->database) > 0 ||
            error_input(error, "there is no token named %s; 'jitfarm token list' shows them",
                        name));
}

static GArray *read_tokens(struct store *store, sqlite3_stmt *row, GError **error)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct named_token));
    while (store_next(store, row)) {
        struct named_token token = {.created_ms = sqlite3_column_int64(row, 2)};
        g_strlcpy(token.name, store_column(row, 0), sizeof token.name);
        plan_priority_parse(store_column(row, 1), &token.max_priority, &store->failure);
        g_array_append_val(tokens, token);
    }
    return store_check(store, error) ? g_steal_pointer(&tokens) : NULL;
}

GArray *tokens_list(struct store *store, GError **error)
{
    return read_tokens(store, store_query(store, SELECT_TOKENS " ORDER BY name", ""), error);
}

bool tokens_find(struct store *store, const char *text, struct named_token *found, GError **error)
{
    sqlite3_stmt *row =
        store_query(store, SELECT_TOKENS " WHERE digest = ?", "s", digest_of(text_of(text)).hex);
    g_autoptr(GArray) tokens = read_tokens(store, row, error);
    *found = tokens && tokens->len > 0 ? g_array_index(tokens, struct named_token, 0)
                                       : (struct named_token){0};
    return tokens != NULL;
}

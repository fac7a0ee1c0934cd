#include <stdio.h>

#include "cli/command.h"
#include "coordinator/store/tokens.h"
#include "dashboards/format/text_table.h"

extern const struct command command_token;

static bool add(struct store *store, const char *name, const char *priority_name, GError **error)
{
    enum plan_priority priority = PLAN_NORMAL;
    struct token token;
    if ((priority_name && !plan_priority_parse(priority_name, &priority, error)) ||
        !tokens_add(store, name, priority, &token, error))
        return false;
    puts(token.text);
    return true;
}

static bool list(struct store *store, GError **error)
{
    g_autoptr(GArray) tokens = tokens_list(store, error);
    if (!tokens)
        return false;
    struct text_table *table = text_table_new("Name|Highest priority|Added");
    for (unsigned i = 0; i < tokens->len; i++) {
        const struct named_token *token = &g_array_index(tokens, struct named_token, i);
        g_autoptr(GDateTime) added = g_date_time_new_from_unix_local(token->created_ms / 1000);
        g_autofree char *when = added ? g_date_time_format(added, "%F %R") : NULL;
        text_table_add(
            table, (const char *[]){token->name, plan_priority_name(token->max_priority), when});
    }
    g_autoptr(GString) out = g_string_new(tokens->len > 0 ? "" : "There are no named tokens.\n");
    text_table_append_text(table, out);
    text_table_free(table);
    fputs(out->str, stdout);
    return true;
}

static bool obey(struct store *store, GStrv operands, const char *priority, GError **error)
{
    unsigned count = g_strv_length(operands);
    if (count == 2 && g_str_equal(operands[0], "add"))
        return add(store, operands[1], priority, error);
    if (priority)
        return error_input(error, "--max-priority goes with 'add NAME'");
    if (count == 2 && g_str_equal(operands[0], "revoke"))
        return tokens_revoke(store, operands[1], error);
    if (count == 1 && g_str_equal(operands[0], "list"))
        return list(store, error);
    return error_input(error, "say 'add NAME', 'list' or 'revoke NAME'");
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_autofree char *state = NULL;
    g_autofree char *priority = NULL;
    const GOptionEntry entries[] = {
        command_state_flag(&state),
        FLAG_TEXT("max-priority", &priority, "NAME",
                  "The token's highest priority: nightly, normal (the default) or pull-request"),
        {0},
    };
    g_auto(GStrv) operands =
        command_parse(&command_token, argv, (const GOptionEntry *[]){entries, NULL}, error);
    g_autofree char *state_folder = operands ? command_used_state_folder(state, error) : NULL;
    struct store *store = state_folder ? store_open(state_folder, error) : NULL;
    if (store)
        obey(store, operands, priority, error);
    store_close(store);
    return EXIT_OK;
}

const struct command command_token = {
    .name = "token",
    .operands = "add NAME | list | revoke NAME",
    .summary = "Give a person or a CI job a token that starts runs on this machine's farm",
    .example = "jitfarm token add ci --max-priority pull-request --state /var/lib/jitfarm",
    .run = run,
};

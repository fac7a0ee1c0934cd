#include "worker/jobs/blame.h"

#include "protocol/wire/message.h"

void blame_add(struct blame *blame, const char *fact, const char *description)
{
    if (!blame->facts) {
        blame->facts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        blame->first = g_strdup(description);
    }
    g_hash_table_add(blame->facts, g_strdup(fact));
}

void blame_add_death(struct blame *blame, const char *fact, const char *description)
{
    blame_add(blame, fact, description);
    blame->has_death = true;
}

void blame_add_outcome(struct blame *blame, const char *context, enum outcome outcome,
                       const char *note)
{
    if (outcome != OUTCOME_DAMAGED && outcome != OUTCOME_CRASH && outcome != OUTCOME_HANG &&
        outcome != OUTCOME_ERROR)
        return;
    note = note ? note : outcome_name(outcome);
    if (outcome == OUTCOME_DAMAGED) {
        blame_add(blame, note, note);
        return;
    }
    /* A process that is killed, or runs out of time, stops in whatever method it happens to be, so
     * the place has to repeat too. A JIT's own crash need not, since it may depend on addresses. */
    bool needs_place = outcome == OUTCOME_HANG || strstr(note, "SIGKILL");
    g_autofree char *fact =
        g_strconcat(outcome_name(outcome), " ", needs_place ? context : "", NULL);
    blame_add_death(blame, fact, note);
}

bool blame_report(const struct blame *blame, const struct workspace *workspace, json_t *result,
                  GError **error)
{
    if (!blame->facts)
        return true;
    if (blame->has_death && workspace_lacks_memory(workspace))
        return error_input(error, "%s", blame->first);
    g_autoptr(GList) facts = g_list_sort(g_hash_table_get_keys(blame->facts), (GCompareFunc)strcmp);
    struct digester *digester = digester_new();
    for (const GList *fact = facts; fact; fact = fact->next)
        digester_add(digester, (struct text){fact->data, strlen(fact->data) + 1});
    json_object_set_new(result, "blame", json_string(digester_finish(digester).hex));
    json_object_set_new(result, "blame_text", message_string(blame->first));
    return true;
}

void blame_fini(struct blame *blame)
{
    g_clear_pointer(&blame->facts, g_hash_table_unref);
    g_free(blame->first);
}

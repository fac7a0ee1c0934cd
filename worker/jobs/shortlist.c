#include "worker/jobs/shortlist.h"

#include <xxhash.h>

#include "base/json.h"
#include "protocol/results/comparison.h"
#include "protocol/results/screening.h"

struct candidate {
    uint64_t rank;
    unsigned index;
};

static int by_rank(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* By a hash of the number: every run takes the same sample, and no pattern in the collection's
 * order can slip between its contexts. */
static void add_sample(struct shortlist *list)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (unsigned i = 0; i < list->rows->len; i++) {
        const char *context = g_array_index(list->rows, struct row, i).context;
        struct candidate candidate = {XXH3_64bits(context, strlen(context)), i};
        if (!list->is_listed[i])
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, by_rank);
    for (unsigned i = 0; i < MIN(candidates->len, SCREENING_SAMPLE_SIZE); i++)
        list->is_listed[g_array_index(candidates, struct candidate, i).index] = true;
}

/* Such a context has no figures to lend, and what the diff does with it is not known. */
static void add_uncompiled(struct shortlist *list, struct pack *base)
{
    g_autoptr(GHashTable) uncompiled = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < pack_count(base); i++)
        if (pack_entry_at(base, i)->outcome != OUTCOME_COMPILED)
            g_hash_table_add(uncompiled, (char *)pack_entry_at(base, i)->context);
    for (unsigned i = 0; i < list->rows->len; i++)
        list->is_listed[i] |=
            g_hash_table_contains(uncompiled, g_array_index(list->rows, struct row, i).context);
}

bool shortlist_read(struct shortlist *list, const json_t *job, const struct workspace *workspace,
                    struct pack *base, GError **error)
{
    *list = (struct shortlist){0};
    struct digest screen;
    if (!digest_parse(json_string_value(json_object_get(job, "screen")), &screen))
        return error_input(error, "the screen's result is not named");
    g_autoptr(GBytes) file = workspace_fetch(workspace, &screen, error);
    struct comparison_head *head = file ? comparison_read_head(text_of_bytes(file), error) : NULL;
    if (!head)
        return false;
    list->notices = json_incref(head->notices);
    comparison_head_free(head);
    list->rows = comparison_parse_rows(text_of_bytes(file), ROWS_ALL, error);
    if (!list->rows)
        return false;
    list->is_listed = g_new(bool, list->rows->len);
    for (unsigned i = 0; i < list->rows->len; i++)
        list->is_listed[i] = g_array_index(list->rows, struct row, i).status != STATUS_SAME;
    add_sample(list);
    if (base)
        add_uncompiled(list, base);
    return true;
}

void shortlist_fini(struct shortlist *list)
{
    g_clear_pointer(&list->rows, g_array_unref);
    g_clear_pointer(&list->is_listed, g_free);
    json_decref(g_steal_pointer(&list->notices));
}

char *shortlist_selection(const struct shortlist *list)
{
    GString *selection = g_string_new(NULL);
    for (unsigned i = 0; i < list->rows->len; i++)
        if (list->is_listed[i])
            g_string_append_printf(selection, "%s%s", selection->len ? "," : "",
                                   g_array_index(list->rows, struct row, i).context);
    return g_string_free(selection, FALSE);
}

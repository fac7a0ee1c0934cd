/* usage: print_edits STATE RUN
 * Prints a line for each changed context of a stored run: its target, its file, its pattern, 1 if
 * that is the whole change, and the opcodes that went and came, with tabs between. */
#include <stdio.h>

#include "coordinator/results/listings.h"
#include "coordinator/results/result.h"
#include "jit/listing/listing_line.h"

static void count_opcodes(GTree *balances, struct text listing, int step)
{
    struct listing_cursor cursor = {.rest = listing};
    for (struct listing_line line; listing_next_line(&cursor, &line);) {
        if (!listing_line_is_code(&line))
            continue;
        char *opcode = g_strndup(line.mnemonic.data, line.mnemonic.length);
        int balance = GPOINTER_TO_INT(g_tree_lookup(balances, opcode)) + step;
        g_tree_insert(balances, opcode, GINT_TO_POINTER(balance));
    }
}

static gboolean print_opcode(void *opcode, void *balance, void *data G_GNUC_UNUSED)
{
    if (balance)
        printf("%c%s", GPOINTER_TO_INT(balance) < 0 ? '-' : '+', (const char *)opcode);
    return false;
}

static int compare_opcodes(const void *one, const void *other, void *data G_GNUC_UNUSED)
{
    return strcmp(one, other);
}

static bool print_edit(const struct report_source *source, const struct row *row, void *listings,
                       GError **error)
{
    struct context_listings found;
    if (row->status != STATUS_CHANGED)
        return true;
    if (!listings_read(listings, source->shard, row->context, &found, error))
        return false;
    g_autoptr(GTree) balances = g_tree_new_full(compare_opcodes, NULL, g_free, NULL);
    count_opcodes(balances, found.printed[SIDE_BASE], -1);
    count_opcodes(balances, found.printed[SIDE_DIFF], 1);
    printf("%s\t%s\t%s\t%d\t", source->target, source->file ? source->file : "",
           row->pattern ? row->pattern : "", row->pattern_is_whole);
    g_tree_foreach(balances, print_opcode, NULL);
    printf("\n");
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    g_autoptr(GError) error = NULL;
    struct store *store = store_open(argv[1], &error);
    struct stored_run *run =
        store ? runs_load(store, g_ascii_strtoll(argv[2], NULL, 10), &error) : NULL;
    if (run) {
        struct listings *listings = listings_new(run);
        result_each_row(run, ROWS_NOT_SAME, print_edit, listings, &error);
        listings_free(listings);
    }
    if (error)
        fprintf(stderr, "%s\n", error->message);
    stored_run_free(run);
    store_close(store);
    return error != NULL;
}

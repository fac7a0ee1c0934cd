/* Prints what the shards of a state folder's latest run took, for `simulate`. Shards with a
 * cached step are left out. */
#include <stdio.h>

#include "coordinator/store/runs.h"
#include "protocol/blobs/blobs.h"
#include "protocol/results/comparison.h"

static bool print_shard(const struct store *store, const struct stored_shard *shard,
                        sqlite3_stmt *row, GError **error)
{
    g_autoptr(GBytes) file = blobs_read(store->blobs, &shard->final, error);
    struct comparison_head *head = file ? comparison_read_head(text_of_bytes(file), error) : NULL;
    if (!head)
        return false;
    printf("%" G_GUINT64_FORMAT " %d %d\n", summary_context_count(head->summary),
           sqlite3_column_int(row, 1), sqlite3_column_int(row, 2));
    comparison_head_free(head);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: print_shard_costs STATE-FOLDER\n", stderr);
        return ERROR_INPUT;
    }
    g_autoptr(GError) error = NULL;
    struct store *store = store_open(argv[1], &error);
    struct stored_run *run = store ? runs_load(store, 0, &error) : NULL;
    if (run) {
        puts("# contexts compile_ms compare_ms");
        sqlite3_stmt *row =
            store_query(store,
                        "SELECT shard, avg(elapsed_ms) FILTER (WHERE step != 'compare'),"
                        " max(elapsed_ms) FILTER (WHERE step = 'compare') FROM steps"
                        " WHERE run = ? GROUP BY shard HAVING count(*) = 3",
                        "i", run->id);
        while (store_next(store, row) &&
               print_shard(store, &run->shards[sqlite3_column_int(row, 0)], row, &error))
            continue;
    }
    if (error)
        fprintf(stderr, "%s\n", error->message);
    stored_run_free(run);
    store_close(store);
    return error ? ERROR_SYSTEM : 0;
}

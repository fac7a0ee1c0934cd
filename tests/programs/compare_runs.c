/* usage: compare_runs STATE RUN RUN
 * Compares the base side of one stored run with that of another, which has the same shards in the
 * same order. Prints a line of JSON for each context of the first. */
#include <stdio.h>

#include "base/json.h"
#include "coordinator/results/listings.h"
#include "coordinator/results/result.h"
#include "jit/analysis/compare.h"
#include "jit/normal/listing_diff.h"

struct sides {
    struct listings *listings[SIDE_COUNT];
    struct comparer *comparer;
};

static bool compare_context(const struct report_source *source, const struct row *stored,
                            void *data, GError **error)
{
    const struct sides *sides = data;
    struct row row = {0};
    struct text printed[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        struct context_listings found;
        if (!listings_read(sides->listings[side], source->shard, stored->context, &found, error))
            return false;
        const struct context_entry *entry = found.entries[SIDE_BASE];
        row.sides[side].outcome = entry ? entry->outcome : OUTCOME_ABSENT;
        printed[side] = found.printed[SIDE_BASE];
    }
    comparer_fill_row(sides->comparer, &row, printed);
    g_autofree char *diff = listing_diff(printed, 0, 0);
    json_auto_t *json = json_pack("{ss ss? ss ss}", "target", source->target, "method", row.method,
                                  "status", status_name(row.status), "diff", diff);
    g_autofree char *line = json_to_text(json);
    puts(line);
    row_fini(&row);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    g_autoptr(GError) error = NULL;
    struct store *store = store_open(argv[1], &error);
    struct stored_run *runs[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side)
        if (!error)
            runs[side] = runs_load(store, g_ascii_strtoll(argv[2 + side], NULL, 10), &error);
    if (!error) {
        struct sides sides = {{listings_new(runs[SIDE_BASE]), listings_new(runs[SIDE_DIFF])},
                              comparer_new(true)};
        result_each_row(runs[SIDE_BASE], ROWS_ALL, compare_context, &sides, &error);
        FOR_EACH_SIDE (side)
            listings_free(sides.listings[side]);
        comparer_free(sides.comparer);
    }
    if (error)
        fprintf(stderr, "%s\n", error->message);
    FOR_EACH_SIDE (side)
        stored_run_free(runs[side]);
    store_close(store);
    return error != NULL;
}

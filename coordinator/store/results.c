#include "coordinator/store/results.h"

#include "coordinator/store/row_keys.h"
#include "protocol/blobs/blobs.h"
#include "protocol/results/comparison.h"

struct insertion {
    struct store *store;
    int64_t comparison;
    GString *scratch;
    struct row_keys *keys;
};

bool results_find(struct store *store, const struct digest *job, struct digest *file,
                  bool *is_checked)
{
    bool is_found = false;
    sqlite3_stmt *row =
        store_query(store, "SELECT file, is_checked FROM cache WHERE job = ?", "s", job->hex);
    while (store_next(store, row)) {
        is_found = digest_parse(store_column(row, 0), file);
        *is_checked = sqlite3_column_int(row, 1);
    }
    return is_found;
}

void results_forget(struct store *store, const struct digest *file)
{
    store_execute(store, "DELETE FROM cache WHERE file = ?", "s", file->hex);
}

void results_remember(struct store *store, const struct digest *job, const struct digest *file)
{
    store_execute(store, "INSERT OR REPLACE INTO cache VALUES (?, ?, ?, 1)", "ssi", job->hex,
                  file->hex, store_now_ms());
}

uint64_t results_cost_ms(struct store *store, const struct digest *data, uint64_t guess_ms)
{
    int64_t measured =
        store_integer(store, "SELECT cost_ms FROM costs WHERE data = ?", "s", data->hex);
    return measured > 0 ? (uint64_t)measured : guess_ms;
}

void results_remember_cost(struct store *store, const struct digest *data, uint64_t cost_ms)
{
    store_execute(store, "INSERT OR REPLACE INTO costs VALUES (?, ?)", "si", data->hex,
                  (int64_t)cost_ms);
}

static void insert_row(const struct insertion *insertion, const struct row *row)
{
    sqlite3_stmt *insert = store_query(insertion->store,
                                       "INSERT INTO rows VALUES (NULL, ?, ?,?, ?,?, ?,?,"
                                       " ?,?,?,?,?,?,?, ?,?,?, ?,?,?)",
                                       "i", insertion->comparison);
    if (!insert)
        return;
    int parameter = 2;
    for (size_t i = 0; i < ROW_KEY_METRICS; i++) {
        FOR_EACH_SIDE (side) {
            const struct figure *figure =
                metrics_find(&row->sides[side].metrics, row_key_metrics[i]);
            if (figure)
                sqlite3_bind_double(insert, parameter++, fixed_to_double(figure->value));
            else
                sqlite3_bind_null(insert, parameter++);
        }
    }
    const char *fields[ROW_FIELD_COUNT];
    row_to_fields(row, insertion->scratch, fields);
    for (int i = 0; i < ROW_FIELD_COUNT; i++)
        sqlite3_bind_text(insert, parameter++, fields[i], -1, SQLITE_STATIC);
    store_next(insertion->store, insert);
    row_keys_add(insertion->keys, sqlite3_last_insert_rowid(insertion->store->database), row);
}

static bool has_rows(struct store *store, const struct digest *file)
{
    return store_integer(store, "SELECT id FROM comparisons WHERE file = ?", "s", file->hex) != 0;
}

static bool parse_rows(struct result_rows *rows, GError **error)
{
    rows->rows = comparison_parse_rows(text_of_bytes(rows->table), ROWS_NOT_SAME, error);
    return rows->rows != NULL;
}

struct result_rows *results_read_rows(struct store *store, const struct digest *file, GBytes *table,
                                      GError **error)
{
    struct result_rows *rows = g_new(struct result_rows, 1);
    *rows = (struct result_rows){*file, table, NULL};
    if (!has_rows(store, file) && !parse_rows(rows, error))
        g_clear_pointer(&rows, result_rows_free);
    return rows;
}

void results_add_rows(struct store *store, struct result_rows *rows)
{
    /* gc may have removed them since they were read. */
    if (has_rows(store, &rows->file) || store->failure ||
        (!rows->rows && !parse_rows(rows, &store->failure)))
        return;
    store_execute(store, "INSERT INTO comparisons (file) VALUES (?)", "s", rows->file.hex);
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct row_keys keys;
    row_keys_init(&keys);
    struct insertion insertion = {store, sqlite3_last_insert_rowid(store->database), scratch,
                                  &keys};
    for (unsigned i = 0; i < rows->rows->len; i++)
        insert_row(&insertion, &g_array_index(rows->rows, struct row, i));
    row_keys_save(store, insertion.comparison, &keys);
    row_keys_fini(&keys);
}

void result_rows_free(struct result_rows *rows)
{
    g_bytes_unref(rows->table);
    g_clear_pointer(&rows->rows, g_array_unref);
    g_free(rows);
}

bool results_read_row(sqlite3_stmt *statement, int first_column, struct row *row, GError **error)
{
    const char *fields[ROW_FIELD_COUNT];
    for (int i = 0; i < ROW_FIELD_COUNT; i++)
        fields[i] = store_column(statement, first_column + i);
    return row_from_fields(row, fields, error);
}

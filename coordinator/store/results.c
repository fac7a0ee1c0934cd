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

bool results_find(struct store *store, const struct digest *job, struct digest *file)
{
    g_autofree char *hex =
        store_text(store, "UPDATE cache SET used_ms = ? WHERE job = ? RETURNING file", "is",
                   store_now_ms(), job->hex);
    struct digest found;
    bool is_sound = false;
    if (digest_parse(hex, &found) &&
        blobs_claim(store->blobs, &found, &is_sound, &store->failure) && is_sound)
        *file = found;
    return is_sound;
}

void results_remember(struct store *store, const struct digest *job, const struct digest *file)
{
    store_execute(store, "INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", "ssi", job->hex,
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

static bool insert_row(const struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct insertion *insertion = data;
    sqlite3_stmt *insert = store_query(insertion->store,
                                       "INSERT INTO rows VALUES (NULL, ?, ?,?, ?,?, ?,?,"
                                       " ?,?,?,?,?,?,?, ?,?,?, ?,?,?)",
                                       "i", insertion->comparison);
    if (!insert)
        return true;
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
    return true;
}

bool results_add_comparison(struct store *store, const struct digest *file, GError **error)
{
    if (store_integer(store, "SELECT id FROM comparisons WHERE file = ?", "s", file->hex))
        return true;
    g_autoptr(GBytes) bytes = blobs_read(store->blobs, file, error);
    struct comparison_head *head = bytes ? comparison_read_head(text_of_bytes(bytes), error) : NULL;
    if (!head)
        return false;
    comparison_head_free(head);

    store_execute(store, "INSERT INTO comparisons (file) VALUES (?)", "s", file->hex);
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct row_keys keys;
    row_keys_init(&keys);
    struct insertion insertion = {store, sqlite3_last_insert_rowid(store->database), scratch,
                                  &keys};
    bool read =
        comparison_read_rows(text_of_bytes(bytes), ROWS_NOT_SAME, insert_row, &insertion, error);
    if (read)
        row_keys_save(store, insertion.comparison, &keys);
    else
        store_execute(store, "DELETE FROM comparisons WHERE id = ?", "i", insertion.comparison);
    row_keys_fini(&keys);
    return read;
}

bool results_read_row(sqlite3_stmt *statement, int first_column, struct row *row, GError **error)
{
    const char *fields[ROW_FIELD_COUNT];
    for (int i = 0; i < ROW_FIELD_COUNT; i++)
        fields[i] = store_column(statement, first_column + i);
    return row_from_fields(row, fields, error);
}

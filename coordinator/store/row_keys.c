#include "coordinator/store/row_keys.h"

#include <math.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(struct row_key) == 64);

const char *const row_key_metrics[ROW_KEY_METRICS] = {METRIC_BYTES, METRIC_PERFSCORE,
                                                      METRIC_SPILLS};

void row_keys_init(struct row_keys *keys)
{
    for (enum row_column column = 0; column < ROW_COLUMN_COUNT; column++)
        keys->columns[column] = g_string_new(NULL);
}

void row_keys_fini(struct row_keys *keys)
{
    for (enum row_column column = 0; column < ROW_COLUMN_COUNT; column++)
        g_string_free(keys->columns[column], TRUE);
}

static void add_text(GString *column, const char *text)
{
    g_string_append_c(g_string_append(column, text ? text : ""), '\0');
}

void row_keys_add(struct row_keys *keys, int64_t id, const struct row *row)
{
    struct row_key key = {.id = id, .status = row->status};
    for (int i = 0; i < ROW_KEY_METRICS; i++)
        FOR_EACH_SIDE (side) {
            const struct figure *figure =
                metrics_find(&row->sides[side].metrics, row_key_metrics[i]);
            key.figures[i][side] = figure ? fixed_to_double(figure->value) : NAN;
            key.unsure |= (unsigned)(figure && figure->unsure) << i;
        }
    g_string_append_len(keys->columns[ROW_COLUMN_KEYS], (const char *)&key, sizeof key);
    add_text(keys->columns[ROW_COLUMN_METHODS], row->method);
    add_text(keys->columns[ROW_COLUMN_CONTEXTS], row->context);
    add_text(keys->columns[ROW_COLUMN_PATTERNS], row->pattern);
}

void row_keys_save(struct store *store, int64_t comparison, const struct row_keys *keys)
{
    for (enum row_column column = 0; column < ROW_COLUMN_COUNT; column++) {
        const GString *content = keys->columns[column];
        if (content->len == 0)
            continue;
        sqlite3_stmt *insert =
            store_query(store, "INSERT INTO row_keys VALUES (?, ?, ?)", "iu", comparison, column);
        if (insert)
            sqlite3_bind_blob64(insert, 3, content->str, content->len, SQLITE_STATIC);
        store_next(store, insert);
    }
}

void row_keys_load(struct store *store, const struct digest *file, enum row_column column,
                   struct row_keys *keys)
{
    g_string_truncate(keys->columns[column], 0);
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT content FROM row_keys JOIN comparisons ON id = comparison"
                    " WHERE file = ? AND kind = ?",
                    "su", file->hex, column);
    while (store_next(store, row)) {
        const char *content = sqlite3_column_blob(row, 0);
        g_string_append_len(keys->columns[column], content, sqlite3_column_bytes(row, 0));
    }
}

#include "coordinator/runs/changes.h"

#include "coordinator/store/farm_record.h"

#define HELD_TABLES_MAX 1024
#define HELD_ROWS_MAX 100000

enum change_kind {
    CHANGE_SHARD,
    CHANGE_STEP,
    CHANGE_END,
    CHANGE_CACHE,
    CHANGE_UNCACHE,
    CHANGE_COST,
    CHANGE_NEWS,
};

struct change {
    enum change_kind kind;
    const struct stored_run *run;
    unsigned shard;
    const char *step;
    char *worker;
    uint64_t time_ms;
    struct digest key;
    struct digest file;
    struct report *figures;
    const char *owner;
    json_t *news;
};

struct changes {
    struct store *store;
    GPtrArray *tables; /* of struct result_rows */
    unsigned row_count;
    GArray *list; /* of struct change */
    GError *failure;
};

static void clear_change(void *data)
{
    struct change *change = data;
    g_free(change->worker);
    report_free(change->figures);
    json_decref(change->news);
}

struct changes *changes_new(struct store *store)
{
    struct changes *changes = g_new(struct changes, 1);
    *changes =
        (struct changes){.store = store,
                         .tables = g_ptr_array_new_with_free_func((GDestroyNotify)result_rows_free),
                         .list = g_array_new(FALSE, FALSE, sizeof(struct change))};
    g_array_set_clear_func(changes->list, clear_change);
    return changes;
}

void changes_free(struct changes *changes)
{
    g_ptr_array_unref(changes->tables);
    g_array_unref(changes->list);
    g_clear_error(&changes->failure);
    g_free(changes);
}

static void add(struct changes *changes, struct change change)
{
    g_array_append_val(changes->list, change);
}

void changes_add_rows(struct changes *changes, struct result_rows *rows)
{
    changes->row_count += rows->rows ? rows->rows->len : 0;
    g_ptr_array_add(changes->tables, rows);
}

void changes_save_shard(struct changes *changes, const struct stored_run *run, unsigned shard)
{
    add(changes, (struct change){CHANGE_SHARD, .run = run, .shard = shard});
}

void changes_add_step(struct changes *changes, const struct stored_run *run, unsigned shard,
                      const char *step, const char *worker, uint64_t elapsed_ms)
{
    add(changes,
        (struct change){CHANGE_STEP, run, shard, step, g_strdup(worker), .time_ms = elapsed_ms});
}

void changes_end_run(struct changes *changes, const struct stored_run *run, struct report *figures)
{
    add(changes, (struct change){CHANGE_END, .run = run, .figures = figures});
}

void changes_cache(struct changes *changes, const struct digest *job, const struct digest *file)
{
    add(changes, (struct change){CHANGE_CACHE, .key = *job, .file = *file});
}

void changes_uncache(struct changes *changes, const struct digest *file)
{
    add(changes, (struct change){CHANGE_UNCACHE, .file = *file});
}

void changes_set_cost(struct changes *changes, const struct digest *data, uint64_t cost_ms)
{
    add(changes, (struct change){CHANGE_COST, .key = *data, .time_ms = cost_ms});
}

void changes_add_news(struct changes *changes, const char *owner, json_t *news)
{
    add(changes, (struct change){CHANGE_NEWS, .owner = owner, .news = news});
}

static void apply(struct store *store, const struct change *change)
{
    switch (change->kind) {
    case CHANGE_SHARD:
        runs_save_shard(store, change->run, change->shard);
        break;
    case CHANGE_STEP:
        runs_add_step(store, change->run->id, change->shard, change->step, change->worker,
                      change->time_ms);
        break;
    case CHANGE_END:
        runs_save_end(store, change->run);
        if (change->figures)
            history_record(store, change->run, change->figures);
        break;
    case CHANGE_CACHE:
        results_remember(store, &change->key, &change->file);
        break;
    case CHANGE_UNCACHE:
        results_forget(store, &change->file);
        break;
    case CHANGE_COST:
        results_remember_cost(store, &change->key, change->time_ms);
        break;
    case CHANGE_NEWS:
        farm_record_add(store, change->owner, change->news);
        break;
    }
}

static void commit(struct changes *changes)
{
    if (!changes->failure) {
        store_begin(changes->store);
        for (unsigned i = 0; i < changes->tables->len; i++)
            results_add_rows(changes->store, changes->tables->pdata[i]);
        for (unsigned i = 0; i < changes->list->len; i++)
            apply(changes->store, &g_array_index(changes->list, struct change, i));
        store_commit(changes->store, &changes->failure);
    }
    g_ptr_array_set_size(changes->tables, 0);
    g_array_set_size(changes->list, 0);
    changes->row_count = 0;
}

void changes_commit_if_large(struct changes *changes)
{
    if (changes->tables->len >= HELD_TABLES_MAX || changes->row_count >= HELD_ROWS_MAX)
        commit(changes);
}

bool changes_commit(struct changes *changes, GError **error)
{
    commit(changes);
    if (changes->failure)
        g_propagate_error(error, g_error_copy(changes->failure));
    return !changes->failure;
}

#include "coordinator/runs/run_manager.h"

#include "coordinator/runs/driver.h"

#define ENDS_PER_TRANSACTION_MAX 512

struct snapshot {
    struct run_progress progress;
    int64_t taken_ms;
};

struct ledger {
    char *owner;
    GAsyncQueue *ends; /* of struct task_end; the ledger itself means "stop" */
    GThread *thread;

    GMutex writing; /* held for a whole transaction; guards the next three */
    struct dispatcher *dispatcher;
    struct store *store;
    struct driver *driver;

    GMutex reading;        /* held briefly; guards the next two */
    GHashTable *snapshots; /* from a run's id to struct snapshot */
    GError *failure;
};

struct ledger *ledger_new(const char *state_folder, const char *owner, GError **error)
{
    struct store *store = store_open(state_folder, error);
    if (!store)
        return NULL;
    struct ledger *ledger = g_new0(struct ledger, 1);
    ledger->owner = g_strdup(owner);
    ledger->store = store;
    ledger->ends = g_async_queue_new_full((GDestroyNotify)task_end_free);
    ledger->snapshots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_mutex_init(&ledger->writing);
    g_mutex_init(&ledger->reading);
    return ledger;
}

void ledger_take_end(struct task_end *end, void *data)
{
    struct ledger *ledger = data;
    g_async_queue_push(ledger->ends, end);
}

bool ledger_check(struct ledger *ledger, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&ledger->reading);
    if (ledger->failure)
        g_propagate_error(error, g_error_copy(ledger->failure));
    return !ledger->failure;
}

static void take_snapshot(int64_t id, const struct run_progress *progress, void *data)
{
    struct ledger *ledger = data;
    struct snapshot snapshot = {*progress, store_now_ms()};
    g_hash_table_replace(ledger->snapshots, g_memdup2(&id, sizeof id),
                         g_memdup2(&snapshot, sizeof snapshot));
}

/* Call these two with `writing` held. */
static bool begin(struct ledger *ledger, GError **error)
{
    if (!ledger_check(ledger, error))
        return false;
    store_begin(ledger->store);
    return true;
}

static bool commit(struct ledger *ledger, GError **error)
{
    GError *failure = NULL;
    bool committed = store_commit(ledger->store, &failure);
    g_mutex_lock(&ledger->reading);
    if (committed)
        driver_publish(ledger->driver, take_snapshot, ledger);
    else
        ledger->failure = failure;
    g_mutex_unlock(&ledger->reading);
    return ledger_check(ledger, error);
}

static void record_ends(struct ledger *ledger, const GPtrArray *ends)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&ledger->writing);
    if (!begin(ledger, NULL))
        return;
    dispatcher_begin_batch(ledger->dispatcher);
    for (unsigned i = 0; i < ends->len; i++)
        driver_take_end(ledger->driver, ends->pdata[i]);
    bool is_stored = commit(ledger, NULL);
    for (unsigned i = 0; is_stored && i < ends->len; i++)
        driver_settle(ledger->driver, &((struct task_end *)ends->pdata[i])->key);
    dispatcher_end_batch(ledger->dispatcher);
}

static void *take_ends(void *data)
{
    struct ledger *ledger = data;
    g_autoptr(GPtrArray) ends = g_ptr_array_new_with_free_func((GDestroyNotify)task_end_free);
    for (void *next = NULL; next != ledger; g_ptr_array_set_size(ends, 0)) {
        next = g_async_queue_pop(ledger->ends);
        while (next && next != ledger) {
            g_ptr_array_add(ends, next);
            next =
                ends->len < ENDS_PER_TRANSACTION_MAX ? g_async_queue_try_pop(ledger->ends) : NULL;
        }
        if (ends->len > 0)
            record_ends(ledger, ends);
    }
    return NULL;
}

bool ledger_start(struct ledger *ledger, struct dispatcher *dispatcher, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&ledger->writing);
    ledger->dispatcher = dispatcher;
    ledger->driver = driver_new(ledger->store, dispatcher);
    ledger->thread = g_thread_new("ledger", take_ends, ledger);

    g_autoptr(GArray) ids = runs_unfinished(ledger->store, ledger->owner);
    for (unsigned i = 0; i < ids->len; i++) {
        struct stored_run *run = runs_load(ledger->store, g_array_index(ids, int64_t, i), error);
        if (!run)
            return false;
        store_begin(ledger->store);
        driver_adopt(ledger->driver, run);
        if (!commit(ledger, error))
            return false;
    }
    return store_check(ledger->store, error);
}

void ledger_stop(struct ledger *ledger)
{
    if (!ledger || !ledger->thread)
        return;
    g_async_queue_push(ledger->ends, ledger);
    g_thread_join(g_steal_pointer(&ledger->thread));
}

void ledger_free(struct ledger *ledger)
{
    if (!ledger)
        return;
    driver_free(ledger->driver);
    store_close(ledger->store);
    g_async_queue_unref(ledger->ends);
    g_hash_table_unref(ledger->snapshots);
    g_mutex_clear(&ledger->writing);
    g_mutex_clear(&ledger->reading);
    g_clear_error(&ledger->failure);
    g_free(ledger->owner);
    g_free(ledger);
}

bool ledger_submit(struct ledger *ledger, struct plan *plan, int64_t *id, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&ledger->writing);
    if (!begin(ledger, error)) {
        plan_free(plan);
        return false;
    }
    struct stored_run *run = runs_add(ledger->store, plan, ledger->owner);
    *id = run->id;
    dispatcher_begin_batch(ledger->dispatcher);
    driver_adopt(ledger->driver, run);
    dispatcher_end_batch(ledger->dispatcher);
    return commit(ledger, error);
}

bool ledger_cancel(struct ledger *ledger, int64_t id, const char *reason, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&ledger->writing);
    if (!begin(ledger, error))
        return false;
    bool found = driver_cancel(ledger->driver, id, reason);
    return commit(ledger, error) &&
           (found || error_input(error, "run %" G_GINT64_FORMAT " is not running here", id));
}

bool ledger_progress(struct ledger *ledger, int64_t id, struct run_progress *progress)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&ledger->reading);
    const struct snapshot *snapshot = g_hash_table_lookup(ledger->snapshots, &id);
    if (!snapshot)
        return false;
    *progress = snapshot->progress;
    if (progress->state == RUN_RUNNING)
        progress->age_ms += (uint64_t)MAX(store_now_ms() - snapshot->taken_ms, 0);
    return true;
}

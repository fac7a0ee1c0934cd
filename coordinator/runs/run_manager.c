#include "coordinator/runs/run_manager.h"

#include "coordinator/kinds/kind.h"
#include "coordinator/results/merger.h"
#include "coordinator/runs/driver.h"

#define ENDS_PER_TRANSACTION_MAX 512
/* How far the stored attempts may lag, apart from those that end a task. */
#define NEWS_INTERVAL_US (500 * G_TIME_SPAN_MILLISECOND)

struct snapshot {
    struct run_progress progress;
    int64_t taken_ms;
};

struct run_manager {
    char *owner;
    GAsyncQueue *ends; /* of struct task_end; the run manager itself means "stop" */
    GThread *thread;

    GMutex writing; /* held from a change until its commit; guards the next four */
    struct dispatcher *dispatcher;
    struct store *store;
    struct driver *driver;
    GPtrArray *mergers; /* NULL if runs are left to the caller to merge */

    GMutex reading;        /* held briefly; guards the next two */
    GHashTable *snapshots; /* from a run's id to struct snapshot */
    GError *failure;
};

struct run_manager *run_manager_new(const char *state_folder, const char *owner, GError **error)
{
    struct store *store = store_open(state_folder, error);
    if (!store)
        return NULL;
    struct run_manager *manager = g_new0(struct run_manager, 1);
    manager->owner = g_strdup(owner);
    manager->store = store;
    manager->mergers = g_ptr_array_new_with_free_func((GDestroyNotify)merger_free);
    manager->ends = g_async_queue_new_full((GDestroyNotify)task_end_free);
    manager->snapshots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_mutex_init(&manager->writing);
    g_mutex_init(&manager->reading);
    return manager;
}

void run_manager_take_end(struct task_end *end, void *data)
{
    struct run_manager *manager = data;
    g_async_queue_push(manager->ends, end);
}

bool run_manager_check(struct run_manager *manager, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->reading);
    if (manager->failure)
        g_propagate_error(error, g_error_copy(manager->failure));
    return !manager->failure;
}

static void take_snapshot(int64_t id, const struct run_progress *progress, void *data)
{
    struct run_manager *manager = data;
    struct snapshot snapshot = {*progress, store_now_ms()};
    g_hash_table_replace(manager->snapshots, g_memdup2(&id, sizeof id),
                         g_memdup2(&snapshot, sizeof snapshot));
}

/* Call it with `writing` held. A failure stays with the manager. */
static bool commit(struct run_manager *manager, GError **error)
{
    GError *failure = NULL;
    bool committed = driver_commit(manager->driver, &failure);
    g_mutex_lock(&manager->reading);
    if (committed)
        driver_publish(manager->driver, take_snapshot, manager);
    else
        manager->failure = failure;
    g_mutex_unlock(&manager->reading);
    return run_manager_check(manager, error);
}

static void record_ends(struct run_manager *manager, const GPtrArray *ends, bool with_open)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->writing);
    if (!run_manager_check(manager, ERROR_NOT_NEEDED) ||
        (!driver_take_news(manager->driver, manager->owner, with_open) && ends->len == 0))
        return;
    dispatcher_begin_batch(manager->dispatcher);
    for (unsigned i = 0; i < ends->len; i++)
        driver_take_end(manager->driver, ends->pdata[i]);
    bool is_stored = commit(manager, ERROR_NOT_NEEDED);
    for (unsigned i = 0; is_stored && i < ends->len; i++)
        driver_settle(manager->driver, &((struct task_end *)ends->pdata[i])->key);
    dispatcher_end_batch(manager->dispatcher);
}

static void *take_ends(void *data)
{
    struct run_manager *manager = data;
    g_autoptr(GPtrArray) ends = g_ptr_array_new_with_free_func((GDestroyNotify)task_end_free);
    int64_t due_us = 0;
    for (void *next = NULL; next != manager; g_ptr_array_set_size(ends, 0)) {
        next = g_async_queue_timeout_pop(manager->ends, NEWS_INTERVAL_US);
        while (next && next != manager) {
            g_ptr_array_add(ends, next);
            next =
                ends->len < ENDS_PER_TRANSACTION_MAX ? g_async_queue_try_pop(manager->ends) : NULL;
        }
        bool is_due = next == manager || g_get_monotonic_time() >= due_us;
        if (is_due)
            due_us = g_get_monotonic_time() + NEWS_INTERVAL_US;
        record_ends(manager, ends, is_due);
    }
    return NULL;
}

void run_manager_leave_merging(struct run_manager *manager)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->writing);
    g_clear_pointer(&manager->mergers, g_ptr_array_unref);
}

/* Call it with `writing` held. */
static bool adopt(struct run_manager *manager, struct stored_run *run, GError **error)
{
    int64_t id = run->id;
    bool is_merged = manager->mergers && merge_suits(run->plan);
    dispatcher_begin_batch(manager->dispatcher);
    driver_adopt(manager->driver, run);
    dispatcher_end_batch(manager->dispatcher);
    if (!commit(manager, error))
        return false;
    if (!is_merged)
        return true;
    for (unsigned i = manager->mergers->len; i-- > 0;)
        if (merger_is_done(manager->mergers->pdata[i]))
            g_ptr_array_remove_index_fast(manager->mergers, i);
    g_ptr_array_add(manager->mergers, merger_start(manager->store->folder, id, MERGER_ALONE));
    return true;
}

bool run_manager_start(struct run_manager *manager, struct dispatcher *dispatcher, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->writing);
    manager->dispatcher = dispatcher;
    manager->driver = driver_new(manager->store, dispatcher);
    manager->thread = g_thread_new("runs", take_ends, manager);

    g_autoptr(GArray) ids = runs_unfinished(manager->store, manager->owner);
    for (unsigned i = 0; i < ids->len; i++) {
        struct stored_run *run = runs_load(manager->store, g_array_index(ids, int64_t, i), error);
        if (!run || !adopt(manager, run, error))
            return false;
    }
    return store_check(manager->store, error);
}

void run_manager_stop(struct run_manager *manager)
{
    if (!manager || !manager->thread)
        return;
    g_async_queue_push(manager->ends, manager);
    g_thread_join(g_steal_pointer(&manager->thread));
}

void run_manager_free(struct run_manager *manager)
{
    if (!manager)
        return;
    g_clear_pointer(&manager->mergers, g_ptr_array_unref);
    driver_free(manager->driver);
    store_close(manager->store);
    g_async_queue_unref(manager->ends);
    g_hash_table_unref(manager->snapshots);
    g_mutex_clear(&manager->writing);
    g_mutex_clear(&manager->reading);
    g_clear_error(&manager->failure);
    g_free(manager->owner);
    g_free(manager);
}

static struct stored_run *add_run(struct run_manager *manager, struct plan *plan, const char *token,
                                  GError **error)
{
    store_begin(manager->store);
    struct stored_run *run = runs_add(manager->store, plan, manager->owner, token);
    if (!store_commit(manager->store, error))
        g_clear_pointer(&run, stored_run_free);
    return run;
}

bool run_manager_submit(struct run_manager *manager, struct plan *plan, const char *token,
                        int64_t *id, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->writing);
    if (!run_kind_check(plan, error) || !run_manager_check(manager, error)) {
        plan_free(plan);
        return false;
    }
    struct stored_run *run = add_run(manager, plan, token, error);
    if (!run)
        return false;
    *id = run->id;
    return adopt(manager, run, error);
}

bool run_manager_cancel(struct run_manager *manager, int64_t id, const char *reason, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->writing);
    if (!run_manager_check(manager, error))
        return false;
    bool found = driver_cancel(manager->driver, id, reason);
    return commit(manager, error) &&
           (found || error_input(error, "run %" G_GINT64_FORMAT " is not running here", id));
}

bool run_manager_progress(struct run_manager *manager, int64_t id, struct run_progress *progress)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&manager->reading);
    const struct snapshot *snapshot = g_hash_table_lookup(manager->snapshots, &id);
    if (!snapshot)
        return false;
    *progress = snapshot->progress;
    if (progress->state == RUN_RUNNING)
        progress->age_ms += (uint64_t)MAX(store_now_ms() - snapshot->taken_ms, 0);
    return true;
}

void run_manager_explain_wait(struct run_manager *manager, int64_t id,
                              struct run_progress *progress)
{
    g_autofree char *why = progress->state == RUN_RUNNING
                               ? dispatcher_why_waiting(manager->dispatcher, id, progress->hosts)
                               : NULL;
    g_strlcpy(progress->waiting, why ? why : "", sizeof progress->waiting);
}

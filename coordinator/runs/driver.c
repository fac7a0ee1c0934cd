#include "coordinator/runs/driver.h"

#include "base/log.h"
#include "coordinator/runs/shard_results.h"

/* A step that runs no engine takes about this fraction of compiling one side. */
#define COMPARE_COST_DIVISOR 20

struct shard_state {
    GSList *waiting; /* the names of its steps that are with the dispatcher */
    bool was_redone; /* a result proved lost or damaged; it is made again, but only once */
};

struct active_run {
    struct stored_run *run;
    struct shard_state *shards;
    struct run_progress progress;
    unsigned shards_failed;
    int64_t adopted_ms;
};

struct waiter {
    struct active_run *active;
    unsigned shard;
    struct step step; /* without its job */
    uint64_t cost_ms;
};

struct driver {
    struct store *store;
    struct dispatcher *dispatcher;
    struct changes *changes;
    GPtrArray *runs;     /* of struct active_run */
    GHashTable *waiters; /* from a task's key to a GArray of struct waiter */
};

static void free_active(void *data)
{
    struct active_run *active = data;
    for (unsigned i = 0; i < active->progress.shards_total; i++)
        g_slist_free(active->shards[i].waiting);
    g_free(active->shards);
    stored_run_free(active->run);
    g_free(active);
}

struct driver *driver_new(struct store *store, struct dispatcher *dispatcher)
{
    struct driver *driver = g_new(struct driver, 1);
    *driver = (struct driver){
        store, dispatcher, changes_new(store), g_ptr_array_new_with_free_func(free_active),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    return driver;
}

void driver_free(struct driver *driver)
{
    if (!driver)
        return;
    changes_free(driver->changes);
    g_hash_table_unref(driver->waiters);
    g_ptr_array_unref(driver->runs);
    g_free(driver);
}

static uint64_t age_ms(const struct active_run *active)
{
    return (uint64_t)MAX(store_now_ms() - active->adopted_ms, 0);
}

static void withdraw_tasks(struct driver *driver, const struct active_run *active)
{
    GHashTableIter iterator;
    void *hex;
    void *value;
    g_hash_table_iter_init(&iterator, driver->waiters);
    while (g_hash_table_iter_next(&iterator, &hex, &value)) {
        GArray *waiters = value;
        for (unsigned i = waiters->len; i-- > 0;)
            if (g_array_index(waiters, struct waiter, i).active == active)
                g_array_remove_index_fast(waiters, i);
        struct digest key;
        if (waiters->len == 0 && digest_parse(hex, &key)) {
            dispatcher_withdraw(driver->dispatcher, &key);
            g_hash_table_iter_remove(&iterator);
        }
    }
}

/* Takes `figures`, which may be NULL. */
static void end_run(struct driver *driver, struct active_run *active, enum run_state state,
                    const char *message, struct report *figures)
{
    struct stored_run *run = active->run;
    run->state = state;
    run->message = g_strdup(message);
    run->ended_ms = store_now_ms();
    changes_end_run(driver->changes, run, figures);
    withdraw_tasks(driver, active);
    log_line("run %" G_GINT64_FORMAT " is %s%s%s", run->id, run_state_name(state),
             message ? ": " : "", message ? message : "");
}

static void end_if_finished(struct driver *driver, struct active_run *active)
{
    const struct run_progress *progress = &active->progress;
    if (active->run->state != RUN_RUNNING || progress->shards_done < progress->shards_total)
        return;
    struct report *figures = NULL;
    g_autofree char *message = NULL;
    g_autoptr(GError) failure = NULL;
    if (active->shards_failed > 0)
        error_system(&failure, "%u of %u shards could not be done", active->shards_failed,
                     progress->shards_total);
    else if (!history_prepare(active->run, &figures, &message, &failure))
        g_prefix_error(&failure, "the run cannot be added to its series: ");
    end_run(driver, active, failure ? RUN_INCOMPLETE : RUN_COMPLETE,
            failure ? failure->message : message, figures);
}

static struct shard_at_work shard_of(struct driver *driver, struct active_run *active,
                                     unsigned number)
{
    return (struct shard_at_work){driver->store, driver->changes, active->run, number};
}

static void wait_for(struct driver *driver, struct task *task, struct waiter waiter)
{
    const struct plan_shard *planned = plan_shard_at(waiter.active->run->plan, waiter.shard);
    uint64_t side_ms = planned->inputs[waiter.step.side].selection
                           ? planned->cost_ms
                           : results_cost_ms(driver->store, &task->data, planned->cost_ms);
    waiter.cost_ms = side_ms * waiter.step.engine_runs;
    waiter.step.job = NULL;
    struct run_progress *progress = &waiter.active->progress;
    progress->work_total_ms += waiter.cost_ms;
    progress->work_longest_ms = MAX(progress->work_longest_ms, waiter.cost_ms);
    task->cost_ms = waiter.step.engine_runs ? waiter.cost_ms : side_ms / COMPARE_COST_DIVISOR;

    GArray *waiters = g_hash_table_lookup(driver->waiters, task->key.hex);
    if (!waiters) {
        waiters = g_array_new(FALSE, FALSE, sizeof waiter);
        g_hash_table_insert(driver->waiters, g_strdup(task->key.hex), waiters);
    }
    g_array_append_val(waiters, waiter);
    struct shard_state *state = &waiter.active->shards[waiter.shard];
    state->waiting = g_slist_prepend(state->waiting, (char *)waiter.step.name);
    dispatcher_add(driver->dispatcher, task);
}

/* Takes each step that is due from the cache, or else queues it. True if any was cached. */
static bool start_steps(struct driver *driver, struct active_run *active, unsigned number)
{
    struct shard_at_work shard = shard_of(driver, active, number);
    const struct shard_state *state = &active->shards[number];
    g_autoptr(GArray) steps = step_list_next(active->run, number);
    bool has_gained = false;
    for (unsigned i = 0; i < steps->len; i++) {
        const struct step *step = &g_array_index(steps, struct step, i);
        if (g_slist_find_custom(state->waiting, step->name, (GCompareFunc)strcmp))
            continue;
        struct task task = step_task(active->run, number, step);
        if (!state->was_redone && shard_results_take_cached(&shard, step, &task.key)) {
            active->progress.compiles_cached += step->engine_runs;
            has_gained = true;
        } else {
            wait_for(driver, &task, (struct waiter){active, number, *step, 0});
        }
        step_task_fini(&task);
    }
    return has_gained;
}

static void accept_result(struct driver *driver, struct active_run *active, unsigned number)
{
    struct shard_at_work shard = shard_of(driver, active, number);
    struct shard_state *state = &active->shards[number];
    g_autoptr(GError) failure = NULL;
    if (shard_results_accept(&shard, !state->was_redone, &active->progress, &failure))
        return;
    if (state->was_redone)
        active->run->shards[number].failure =
            g_strdup_printf("its result cannot be read: %s", failure->message);
    else
        log_line("run %" G_GINT64_FORMAT " shard %u is done again: %s", active->run->id, number,
                 failure->message);
    state->was_redone = true;
}

/* Takes a shard that is not counted as done as far as it can go now. */
static void advance(struct driver *driver, struct active_run *active, unsigned number)
{
    struct shard_at_work shard = shard_of(driver, active, number);
    const struct stored_shard *stored = &active->run->shards[number];
    while (!stored_shard_is_finished(stored)) {
        if (shard_results_has_final(&shard))
            accept_result(driver, active, number);
        else if (!start_steps(driver, active, number))
            break;
    }
    changes_save_shard(driver->changes, active->run, number);
    changes_commit_if_large(driver->changes);
    active->progress.shards_done += stored_shard_is_finished(stored);
    active->shards_failed += stored->failure != NULL;
}

void driver_adopt(struct driver *driver, struct stored_run *run)
{
    struct active_run *active = g_new0(struct active_run, 1);
    active->run = run;
    active->shards = g_new0(struct shard_state, run->plan->shards->len);
    active->adopted_ms = store_now_ms();
    active->progress.shards_total = run->plan->shards->len;
    run_progress_set_hosts(&active->progress, run->plan);
    g_ptr_array_add(driver->runs, active);

    for (unsigned number = 0; number < run->plan->shards->len; number++) {
        /* After a restart, what the shard had is checked and accepted again. */
        struct shard_at_work shard = shard_of(driver, active, number);
        const char *final_name = run_kind_of(run->plan)->final_result;
        run->shards[number].final = (struct digest){0};
        if (shard_results_drop_lost(&shard))
            stored_shard_remove(&run->shards[number], final_name);
        advance(driver, active, number);
    }
    log_line("run %" G_GINT64_FORMAT " of %s is under way, with %u of %u shards done", run->id,
             run->plan->submitter ? run->plan->submitter : "nobody", active->progress.shards_done,
             active->progress.shards_total);
    end_if_finished(driver, active);
}

static void refuse(struct driver *driver, const struct waiter *waiter, const char *cause)
{
    const struct plan *plan = waiter->active->run->plan;
    struct report_source source = plan_source_of(plan, waiter->shard);
    enum side side = waiter->step.side;
    g_autofree char *target =
        g_strconcat(source.target, source.file ? NULL : ", on ", source.collection, NULL);
    g_autofree char *message =
        waiter->step.engine_runs == 1 && run_kind_of(plan)->has_base
            ? g_strdup_printf("the %s side, %s, for %s: %s", side_name(side),
                              plan_toolchain_of(plan, waiter->shard, side)->label, target, cause)
            : g_strdup_printf("for %s: %s", target, cause);
    end_run(driver, waiter->active, RUN_REFUSED, message, NULL);
}

static void take_outcome(struct driver *driver, const struct waiter *waiter,
                         const struct task_end *end)
{
    struct shard_at_work shard = shard_of(driver, waiter->active, waiter->shard);
    struct shard_state *state = &waiter->active->shards[waiter->shard];
    g_autoptr(GError) failure = end->failure ? g_error_copy(end->failure) : NULL;
    if (!failure && shard_results_take_new(&shard, &waiter->step, &end->key, end->result,
                                           end->elapsed_ms, &failure))
        return;
    /* Its result, or one that it needed, may have been lost on the way. */
    if (!state->was_redone && (shard_results_drop_lost(&shard) || !end->failure))
        state->was_redone = true;
    else
        shard.run->shards[waiter->shard].failure =
            g_strdup_printf("its %s step failed: %s", waiter->step.name, failure->message);
}

static void serve_waiter(struct driver *driver, const struct waiter *waiter,
                         const struct task_end *end)
{
    struct active_run *active = waiter->active;
    struct shard_state *state = &active->shards[waiter->shard];
    state->waiting = g_slist_remove(state->waiting, waiter->step.name);
    if (active->run->state != RUN_RUNNING ||
        stored_shard_is_finished(&active->run->shards[waiter->shard]))
        return;
    if (end->failure && error_code_of(end->failure) == ERROR_INPUT) {
        refuse(driver, waiter, end->failure->message);
        return;
    }

    take_outcome(driver, waiter, end);
    if (!end->failure)
        changes_add_step(driver->changes, active->run, waiter->shard, waiter->step.name,
                         end->worker, end->elapsed_ms);
    run_progress_note_task(&active->progress, age_ms(active), end->elapsed_ms);
    if (waiter->step.engine_runs > 0) {
        active->progress.work_done_ms += waiter->cost_ms;
        active->progress.work_done_at_ms = age_ms(active);
        active->progress.contexts_compiled +=
            (uint32_t)json_integer_value(json_object_get(end->result, "contexts"));
    }
    advance(driver, active, waiter->shard);
    end_if_finished(driver, active);
}

void driver_take_end(struct driver *driver, const struct task_end *end)
{
    GArray *found = g_hash_table_lookup(driver->waiters, end->key.hex);
    if (!found)
        return;
    g_autoptr(GArray) waiters = g_array_ref(found);
    g_hash_table_remove(driver->waiters, end->key.hex);
    for (unsigned i = 0; i < waiters->len; i++)
        serve_waiter(driver, &g_array_index(waiters, struct waiter, i), end);
}

bool driver_take_news(struct driver *driver, const char *owner, bool with_open)
{
    json_t *news = dispatcher_take_news(driver->dispatcher, with_open);
    if (news)
        changes_add_news(driver->changes, owner, news);
    return news != NULL;
}

bool driver_commit(struct driver *driver, GError **error)
{
    return changes_commit(driver->changes, error);
}

void driver_settle(struct driver *driver, const struct digest *key)
{
    dispatcher_settle(driver->dispatcher, key);
    /* The dispatcher ignores a task that is added between its end and now, so add it again. */
    const GArray *waiters = g_hash_table_lookup(driver->waiters, key->hex);
    if (!waiters)
        return;
    const struct waiter *waiter = &g_array_index(waiters, struct waiter, 0);
    g_autoptr(GArray) steps = step_list_next(waiter->active->run, waiter->shard);
    for (unsigned i = 0; i < steps->len; i++) {
        struct task task =
            step_task(waiter->active->run, waiter->shard, &g_array_index(steps, struct step, i));
        task.cost_ms = waiter->cost_ms;
        if (digest_equal(&task.key, key))
            dispatcher_add(driver->dispatcher, &task);
        step_task_fini(&task);
    }
}

bool driver_cancel(struct driver *driver, int64_t id, const char *reason)
{
    for (unsigned i = 0; i < driver->runs->len; i++) {
        struct active_run *active = driver->runs->pdata[i];
        if (active->run->id == id && active->run->state == RUN_RUNNING) {
            end_run(driver, active, RUN_CANCELLED, reason, NULL);
            return true;
        }
    }
    return false;
}

void driver_publish(struct driver *driver, driver_progress_fn on_progress, void *data)
{
    for (unsigned i = driver->runs->len; i-- > 0;) {
        struct active_run *active = driver->runs->pdata[i];
        active->progress.state = active->run->state;
        active->progress.age_ms = age_ms(active);
        on_progress(active->run->id, &active->progress, data);
        if (active->run->state != RUN_RUNNING)
            g_ptr_array_remove_index(driver->runs, i);
    }
}

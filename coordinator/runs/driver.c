#include "coordinator/runs/driver.h"

#include "base/log.h"
#include "coordinator/history/history.h"
#include "coordinator/results/result.h"
#include "coordinator/runs/step.h"
#include "coordinator/store/results.h"
#include "protocol/blobs/blobs.h"

/* Comparing takes about this fraction of compiling one side. */
#define COMPARE_COST_DIVISOR 20

struct active_run {
    struct stored_run *run;
    struct run_progress progress;
    unsigned shards_failed;
    int64_t adopted_ms;
};

struct waiter {
    struct active_run *active;
    unsigned shard;
    enum step step;
    uint64_t cost_ms;
};

struct driver {
    struct store *store;
    struct dispatcher *dispatcher;
    GPtrArray *runs;     /* of struct active_run */
    GHashTable *waiters; /* from a task's key to a GArray of struct waiter */
};

static void free_active(void *data)
{
    struct active_run *active = data;
    stored_run_free(active->run);
    g_free(active);
}

struct driver *driver_new(struct store *store, struct dispatcher *dispatcher)
{
    struct driver *driver = g_new(struct driver, 1);
    *driver = (struct driver){
        store, dispatcher, g_ptr_array_new_with_free_func(free_active),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    return driver;
}

void driver_free(struct driver *driver)
{
    if (!driver)
        return;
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

static void end_run(struct driver *driver, struct active_run *active, enum run_state state,
                    const char *message)
{
    runs_end(driver->store, active->run, state, message);
    history_record(driver->store, active->run);
    withdraw_tasks(driver, active);
    log_line("run %" G_GINT64_FORMAT " is %s%s%s", active->run->id, run_state_name(state),
             message ? ": " : "", message ? message : "");
}

static void end_if_finished(struct driver *driver, struct active_run *active)
{
    if (active->run->state != RUN_RUNNING ||
        active->progress.shards_done < active->progress.shards_total)
        return;
    g_autofree char *message = g_strdup_printf(
        "%u of %u shards could not be done", active->shards_failed, active->progress.shards_total);
    if (active->shards_failed > 0)
        end_run(driver, active, RUN_INCOMPLETE, message);
    else
        end_run(driver, active, RUN_COMPLETE, NULL);
}

static void wait_for(struct driver *driver, struct task *task, struct waiter waiter)
{
    const struct plan_shard *planned = plan_shard_at(waiter.active->run->plan, waiter.shard);
    task->cost_ms = planned->input.selection
                        ? planned->cost_ms
                        : results_cost_ms(driver->store, &task->data, planned->cost_ms);
    if (waiter.step == STEP_COMPARE) {
        task->cost_ms /= COMPARE_COST_DIVISOR;
    } else {
        task->cost_ms *= waiter.step == STEP_JOINT ? SIDE_COUNT : 1;
        waiter.cost_ms = task->cost_ms;
        waiter.active->progress.work_total_ms += task->cost_ms;
    }

    GArray *waiters = g_hash_table_lookup(driver->waiters, task->key.hex);
    if (!waiters) {
        waiters = g_array_new(FALSE, FALSE, sizeof waiter);
        g_hash_table_insert(driver->waiters, g_strdup(task->key.hex), waiters);
    }
    g_array_append_val(waiters, waiter);
    dispatcher_add(driver->dispatcher, task);
}

/* Sets *file from the cache, or else queues the step. */
static void seek(struct driver *driver, struct active_run *active, unsigned shard, enum step step,
                 struct digest *file)
{
    struct task task = step_task(active->run, shard, step);
    struct digest cached;
    if (step_is_cacheable(active->run->plan, step) &&
        results_find(driver->store, &task.key, &cached) &&
        (step != STEP_COMPARE || results_add_comparison(driver->store, &cached, NULL))) {
        *file = cached;
        active->progress.compiles_cached += step != STEP_COMPARE;
    } else {
        wait_for(driver, &task, (struct waiter){active, shard, step, 0});
    }
    step_task_fini(&task);
}

/* Call it when a shard that was not finished has gained something. */
static void carry_on(struct driver *driver, struct active_run *active, unsigned number)
{
    struct stored_shard *shard = &active->run->shards[number];
    if (!stored_shard_is_finished(shard) && digest_is_set(&shard->packs[SIDE_BASE]) &&
        digest_is_set(&shard->packs[SIDE_DIFF]))
        seek(driver, active, number, STEP_COMPARE, &shard->comparison);
    runs_save_shard(driver->store, active->run, number);
    active->progress.shards_done += stored_shard_is_finished(shard);
    active->shards_failed += shard->failure != NULL;
    struct comparison_head *head =
        digest_is_set(&shard->comparison) ? result_read_head(active->run, number, NULL) : NULL;
    if (head)
        run_progress_add_totals(
            &active->progress,
            plan_toolchain_of(active->run->plan, number, SIDE_BASE)->toolchain.target,
            head->summary);
    comparison_head_free(head);
}

void driver_adopt(struct driver *driver, struct stored_run *run)
{
    struct active_run *active = g_new0(struct active_run, 1);
    active->run = run;
    active->adopted_ms = store_now_ms();
    active->progress.shards_total = run->plan->shards->len;
    g_ptr_array_add(driver->runs, active);

    for (unsigned number = 0; number < run->plan->shards->len; number++) {
        struct stored_shard *shard = &run->shards[number];
        if (!stored_shard_is_finished(shard) && run->plan->joint_job)
            seek(driver, active, number, STEP_JOINT, &shard->comparison);
        FOR_EACH_SIDE (side)
            if (!stored_shard_is_finished(shard) && !run->plan->joint_job &&
                !digest_is_set(&shard->packs[side]))
                seek(driver, active, number, (enum step)side, &shard->packs[side]);
        carry_on(driver, active, number);
    }
    log_line("run %" G_GINT64_FORMAT " of %s is under way, with %u of %u shards done", run->id,
             run->plan->submitter ? run->plan->submitter : "nobody", active->progress.shards_done,
             active->progress.shards_total);
    end_if_finished(driver, active);
}

static bool read_file_name(struct driver *driver, const json_t *result, const char *key,
                           struct digest *file, GError **error)
{
    struct digest named;
    bool is_sound = false;
    if (digest_parse(json_string_value(json_object_get(result, key)), &named) &&
        !blobs_claim(driver->store->blobs, &named, &is_sound, error))
        return false;
    if (!is_sound)
        return error_system(error, "the worker sent no %s", key);
    *file = named;
    return true;
}

static bool take_pack(struct driver *driver, const struct waiter *waiter,
                      const struct task_end *end, GError **error)
{
    const struct stored_run *run = waiter->active->run;
    struct digest *pack = &run->shards[waiter->shard].packs[waiter->step];
    if (!read_file_name(driver, end->result, "pack", pack, error))
        return false;
    if (!json_is_true(json_object_get(end->result, "reusable")))
        return true;
    if (step_is_cacheable(run->plan, waiter->step))
        results_remember(driver->store, &end->key, pack);
    struct digest data = step_data(run->plan, waiter->shard);
    if (!plan_shard_at(run->plan, waiter->shard)->input.selection)
        results_remember_cost(driver->store, &data, end->elapsed_ms);
    return true;
}

static bool take_comparison(struct driver *driver, const struct waiter *waiter,
                            const struct task_end *end, GError **error)
{
    const struct stored_run *run = waiter->active->run;
    struct stored_shard *shard = &run->shards[waiter->shard];
    struct digest file;
    if ((waiter->step == STEP_JOINT && !job_spec_packs(end->result, shard->packs, error)) ||
        !read_file_name(driver, end->result, "comparison", &file, error) ||
        !results_add_comparison(driver->store, &file, error))
        return false;
    shard->comparison = file;
    if (step_is_cacheable(run->plan, waiter->step))
        results_remember(driver->store, &end->key, &file);
    return true;
}

static void refuse(struct driver *driver, const struct waiter *waiter, const char *cause)
{
    const struct plan *plan = waiter->active->run->plan;
    struct report_source source = plan_source_of(plan, waiter->shard);
    g_autofree char *target =
        g_strconcat(source.target, source.file ? NULL : ", on ", source.collection, NULL);
    g_autofree char *message =
        waiter->step < STEP_COMPARE
            ? g_strdup_printf(
                  "the %s side, %s, for %s: %s", step_name(waiter->step),
                  plan_toolchain_of(plan, waiter->shard, (enum side)waiter->step)->label, target,
                  cause)
            : g_strdup_printf("for %s: %s", target, cause);
    end_run(driver, waiter->active, RUN_REFUSED, message);
}

static void serve_waiter(struct driver *driver, const struct waiter *waiter,
                         const struct task_end *end)
{
    struct active_run *active = waiter->active;
    struct stored_shard *shard = &active->run->shards[waiter->shard];
    if (active->run->state != RUN_RUNNING || stored_shard_is_finished(shard))
        return;
    if (end->failure && error_code_of(end->failure) == ERROR_INPUT) {
        refuse(driver, waiter, end->failure->message);
        return;
    }

    g_autoptr(GError) failure = end->failure ? g_error_copy(end->failure) : NULL;
    if (!failure)
        (waiter->step < STEP_COMPARE ? take_pack : take_comparison)(driver, waiter, end, &failure);
    if (failure)
        shard->failure =
            g_strdup_printf("its %s step failed: %s", step_name(waiter->step), failure->message);
    runs_add_step(driver->store, active->run->id, waiter->shard, step_name(waiter->step),
                  end->worker, end->elapsed_ms);

    if (waiter->step != STEP_COMPARE) {
        active->progress.work_done_ms += waiter->cost_ms;
        active->progress.work_done_at_ms = age_ms(active);
        active->progress.contexts_compiled +=
            (uint32_t)json_integer_value(json_object_get(end->result, "contexts"));
    }
    carry_on(driver, active, waiter->shard);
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

void driver_settle(struct driver *driver, const struct digest *key)
{
    dispatcher_settle(driver->dispatcher, key);
    /* A shard that came to need this job just after it failed was ignored by the dispatcher. */
    const GArray *waiters = g_hash_table_lookup(driver->waiters, key->hex);
    if (!waiters)
        return;
    const struct waiter *waiter = &g_array_index(waiters, struct waiter, 0);
    struct task task = step_task(waiter->active->run, waiter->shard, waiter->step);
    task.cost_ms = waiter->cost_ms;
    dispatcher_add(driver->dispatcher, &task);
    step_task_fini(&task);
}

bool driver_cancel(struct driver *driver, int64_t id, const char *reason)
{
    for (unsigned i = 0; i < driver->runs->len; i++) {
        struct active_run *active = driver->runs->pdata[i];
        if (active->run->id == id && active->run->state == RUN_RUNNING) {
            end_run(driver, active, RUN_CANCELLED, reason);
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

#include "coordinator/dispatch/dispatcher.h"

#include <stdatomic.h>

#include "base/loop.h"
#include "coordinator/dispatch/survey.h"

#define TICK_MAX_MS 200

enum order_kind {
    ORDER_ADD,
    ORDER_WITHDRAW,
    ORDER_SETTLE,
    ORDER_STOP,
};

struct order {
    enum order_kind kind;
    struct digest key;
    struct task *task;
};

struct dispatcher {
    struct exchange exchange; /* first, so that a handle's data is both */
    GMutex lock;              /* over the exchange */
    task_end_fn on_end;
    void *data;
    GAsyncQueue *orders;
    atomic_bool is_batching;
    GThread *thread;
    uv_loop_t loop;
    uv_async_t wakeup;
    uv_timer_t ticker;
};

void task_end_free(struct task_end *end)
{
    json_decref(end->result);
    g_clear_error(&end->failure);
    g_free(end->worker);
    g_free(end);
}

static void order_free(void *data)
{
    struct order *order = data;
    g_free(order->task);
    g_free(order);
}

/* The callback runs outside the lock, so that it may take locks of its own. */
static void unlock_and_report(struct dispatcher *dispatcher)
{
    g_mutex_unlock(&dispatcher->lock);
    for (struct task_end *end; (end = g_queue_pop_head(&dispatcher->exchange.ends));)
        dispatcher->on_end(end, dispatcher->data);
}

static void on_readable(uv_poll_t *poll, int status G_GNUC_UNUSED, int events G_GNUC_UNUSED)
{
    struct dispatcher *dispatcher = poll->data;
    g_mutex_lock(&dispatcher->lock);
    peers_receive(&dispatcher->exchange.peers);
    unlock_and_report(dispatcher);
}

static void on_tick(uv_timer_t *timer)
{
    struct dispatcher *dispatcher = timer->data;
    g_mutex_lock(&dispatcher->lock);
    exchange_tick(&dispatcher->exchange);
    unlock_and_report(dispatcher);
}

static void obey(struct dispatcher *dispatcher, const struct order *order)
{
    switch (order->kind) {
    case ORDER_ADD:
        exchange_add(&dispatcher->exchange, order->task);
        break;
    case ORDER_WITHDRAW:
        scheduler_withdraw(dispatcher->exchange.scheduler, &order->key);
        break;
    case ORDER_SETTLE:
        exchange_settle(&dispatcher->exchange, &order->key);
        break;
    case ORDER_STOP:
        uv_stop(&dispatcher->loop);
        break;
    }
}

static void on_wakeup(uv_async_t *wakeup)
{
    struct dispatcher *dispatcher = wakeup->data;
    g_mutex_lock(&dispatcher->lock);
    /* Later orders wake the loop again. */
    for (int count = g_async_queue_length(dispatcher->orders); count > 0; count--) {
        struct order *order = g_async_queue_pop(dispatcher->orders);
        obey(dispatcher, order);
        order_free(order);
    }
    scheduler_advance(dispatcher->exchange.scheduler, uv_now(&dispatcher->loop));
    unlock_and_report(dispatcher);
}

static void *run_loop(void *data)
{
    struct dispatcher *dispatcher = data;
    uv_run(&dispatcher->loop, UV_RUN_DEFAULT);
    return NULL;
}

static void dispatcher_free(struct dispatcher *dispatcher)
{
    exchange_fini(&dispatcher->exchange);
    loop_fini(&dispatcher->loop);
    g_async_queue_unref(dispatcher->orders);
    g_mutex_clear(&dispatcher->lock);
    g_free(dispatcher);
}

struct dispatcher *dispatcher_start(const struct dispatcher_config *config, GError **error)
{
    struct dispatcher *dispatcher = g_new0(struct dispatcher, 1);
    if (!loop_init(&dispatcher->loop, error)) {
        g_free(dispatcher);
        return NULL;
    }
    dispatcher->on_end = config->on_end;
    dispatcher->data = config->data;
    dispatcher->orders = g_async_queue_new_full(order_free);
    g_mutex_init(&dispatcher->lock);
    uv_async_init(&dispatcher->loop, &dispatcher->wakeup, on_wakeup);
    uv_timer_init(&dispatcher->loop, &dispatcher->ticker);
    dispatcher->wakeup.data = dispatcher->ticker.data = dispatcher;
    if (!exchange_init(&dispatcher->exchange, config, &dispatcher->loop, on_readable, error)) {
        dispatcher_free(dispatcher);
        return NULL;
    }
    uint64_t tick_ms = CLAMP(dispatcher->exchange.peers.heartbeat_ms / 2, 1, TICK_MAX_MS);
    uv_timer_start(&dispatcher->ticker, on_tick, tick_ms, tick_ms);
    dispatcher->thread = g_thread_new("dispatcher", run_loop, dispatcher);
    return dispatcher;
}

static void send_order(struct dispatcher *dispatcher, struct order order)
{
    g_async_queue_push(dispatcher->orders, g_memdup2(&order, sizeof order));
    if (!dispatcher->is_batching || order.kind == ORDER_STOP)
        uv_async_send(&dispatcher->wakeup);
}

void dispatcher_begin_batch(struct dispatcher *dispatcher)
{
    dispatcher->is_batching = true;
}

void dispatcher_end_batch(struct dispatcher *dispatcher)
{
    dispatcher->is_batching = false;
    uv_async_send(&dispatcher->wakeup);
}

void dispatcher_stop(struct dispatcher *dispatcher)
{
    send_order(dispatcher, (struct order){.kind = ORDER_STOP});
    g_thread_join(dispatcher->thread);
    dispatcher_free(dispatcher);
}

void dispatcher_add(struct dispatcher *dispatcher, const struct task *task)
{
    send_order(dispatcher, (struct order){.kind = ORDER_ADD, .task = task_copy(task)});
}

void dispatcher_withdraw(struct dispatcher *dispatcher, const struct digest *key)
{
    send_order(dispatcher, (struct order){.kind = ORDER_WITHDRAW, .key = *key});
}

void dispatcher_settle(struct dispatcher *dispatcher, const struct digest *key)
{
    send_order(dispatcher, (struct order){.kind = ORDER_SETTLE, .key = *key});
}

/* The loop's clock, for other threads. Read it with the lock held. */
static uint64_t loop_time_ms(void)
{
    return uv_hrtime() / 1000000;
}

json_t *dispatcher_snapshot(struct dispatcher *dispatcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&dispatcher->lock);
    return survey_farm(&dispatcher->exchange, loop_time_ms());
}

char *dispatcher_why_waiting(struct dispatcher *dispatcher, int64_t run, const char *const *hosts)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&dispatcher->lock);
    return survey_why_waiting(&dispatcher->exchange, run, hosts, loop_time_ms());
}

json_t *dispatcher_take_news(struct dispatcher *dispatcher, bool with_open)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&dispatcher->lock);
    struct exchange *exchange = &dispatcher->exchange;
    return activity_take_news(&exchange->activity, with_open ? &exchange->peers : NULL,
                              scheduler_count(exchange->scheduler).reissues, loop_time_ms());
}

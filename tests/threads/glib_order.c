/* Tells ThreadSanitizer of the order that GLib gives to threads. GLib is not instrumented and locks
 * with futexes, so every hand-over through it would look like a race. In that build, the linker
 * sends calls of NAME to __wrap_NAME; wrappers.cmake takes the names from this file. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

/* For GLib's own bookkeeping, such as a queue's links: ThreadSanitizer would see one thread
 * allocate it and another free it, but not the lock that both hold. */
#define UNWATCHED(statement)                                                                       \
    do {                                                                                           \
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);                                             \
        statement;                                                                                 \
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);                                               \
    } while (0)

/* GLib allocates a lock for the first GError, and publishes it unseen. */
__attribute__((constructor)) static void make_first_error(void)
{
    g_error_free(g_error_new_literal(G_FILE_ERROR, 0, ""));
}

WRAP(g_mutex_lock);
void __wrap_g_mutex_lock(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(g_mutex_unlock);
void __wrap_g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(g_cond_wait);
void __wrap_g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(g_cond_wait_until);
gboolean __wrap_g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end_us)
{
    __tsan_release(mutex);
    gboolean is_signalled = __real_g_cond_wait_until(condition, mutex, end_us);
    __tsan_acquire(mutex);
    return is_signalled;
}

/* A queue has a lock, which every call takes. */
static void pass_through(GAsyncQueue *queue)
{
    __tsan_acquire(queue);
    __tsan_release(queue);
}

WRAP(g_async_queue_push);
void __wrap_g_async_queue_push(GAsyncQueue *queue, void *item)
{
    pass_through(queue);
    UNWATCHED(__real_g_async_queue_push(queue, item));
}

WRAP(g_async_queue_pop);
void *__wrap_g_async_queue_pop(GAsyncQueue *queue)
{
    void *item = __real_g_async_queue_pop(queue);
    pass_through(queue);
    return item;
}

WRAP(g_async_queue_try_pop);
void *__wrap_g_async_queue_try_pop(GAsyncQueue *queue)
{
    void *item = __real_g_async_queue_try_pop(queue);
    pass_through(queue);
    return item;
}

WRAP(g_async_queue_timeout_pop);
void *__wrap_g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout_us)
{
    void *item = __real_g_async_queue_timeout_pop(queue, timeout_us);
    pass_through(queue);
    return item;
}

/* A pool's task comes after its push and before the pool's end, but in no order with the others. */
struct pool {
    GFunc run;
    void *data;
    char pushed;
    char finished;
};

static struct pool *pool_of(const GThreadPool *threads)
{
    struct pool *pool;
    UNWATCHED(pool = threads->user_data);
    return pool;
}

static void run_task(void *task, void *data)
{
    __tsan_acquire(&((struct pool *)data)->pushed);
    struct pool *pool = data;
    pool->run(task, pool->data);
    __tsan_release(&pool->finished);
}

WRAP(g_thread_pool_new);
GThreadPool *__wrap_g_thread_pool_new(GFunc run, void *data, int threads, gboolean is_exclusive,
                                      GError **error)
{
    struct pool *pool = g_new(struct pool, 1);
    *pool = (struct pool){.run = run, .data = data};
    GThreadPool *made;
    UNWATCHED(made = __real_g_thread_pool_new(run_task, pool, threads, is_exclusive, error));
    return made;
}

WRAP(g_thread_pool_push);
gboolean __wrap_g_thread_pool_push(GThreadPool *threads, void *task, GError **error)
{
    __tsan_release(&pool_of(threads)->pushed);
    gboolean is_pushed;
    UNWATCHED(is_pushed = __real_g_thread_pool_push(threads, task, error));
    return is_pushed;
}

WRAP(g_thread_pool_free);
void __wrap_g_thread_pool_free(GThreadPool *threads, gboolean at_once, gboolean waits)
{
    struct pool *pool = pool_of(threads);
    UNWATCHED(__real_g_thread_pool_free(threads, at_once, waits));
    if (waits) {
        __tsan_acquire(&pool->finished);
        g_free(pool);
    }
}

struct first_call {
    GOnce *once;
    GThreadFunc run;
    void *data;
};

/* Later callers only load the status, in GLib's macro, which is instrumented. */
static void *run_first(void *data)
{
    const struct first_call *call = data;
    void *result = call->run(call->data);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(g_once_impl);
void *__wrap_g_once_impl(GOnce *once, GThreadFunc run, void *data)
{
    void *result = __real_g_once_impl(once, run_first, &(struct first_call){once, run, data});
    __tsan_acquire((void *)&once->status);
    return result;
}

/* The table has a lock, and a string never changes once it is in it. */
WRAP(g_intern_string);
const char *__wrap_g_intern_string(const char *string)
{
    const char *interned;
    UNWATCHED(interned = __real_g_intern_string(string));
    return interned;
}

#include "base/read_ahead.h"

#define DEFAULT_THREADS_MAX 4
#define SLOTS 32
#define SLOTS_IN_USE_MIN 8

struct slot {
    unsigned number;
    void *thing;
    GError *error;
    GAsyncQueue *done; /* holds the slot once it is read */
};

static void read_slot(void *data, void *user_data)
{
    struct slot *slot = data;
    const struct read_ahead *job = user_data;
    slot->thing = job->read(slot->number, job->data, &slot->error);
    g_async_queue_push(slot->done, slot);
}

static bool take_slot(const struct read_ahead *job, struct slot *slot, GError **error)
{
    if (!slot->error)
        return !slot->thing || job->take(slot->number, slot->thing, job->data, error);
    g_propagate_error(error, g_steal_pointer(&slot->error));
    return false;
}

static void clear_slot(const struct read_ahead *job, struct slot *slot)
{
    g_clear_error(&slot->error);
    if (slot->thing)
        job->free(g_steal_pointer(&slot->thing));
}

static bool run_alone(const struct read_ahead *job, unsigned count, GError **error)
{
    bool going = true;
    for (struct slot slot = {0}; going && slot.number < count; slot.number++) {
        slot.thing = job->read(slot.number, job->data, &slot.error);
        going = take_slot(job, &slot, error);
        clear_slot(job, &slot);
    }
    return going;
}

bool read_ahead_run(const struct read_ahead *job, unsigned count, GError **error)
{
    if (job->threads == 1 || count <= 1)
        return run_alone(job, count, error);
    unsigned threads = job->threads ? MIN(job->threads, SLOTS / 2)
                                    : MIN(g_get_num_processors(), DEFAULT_THREADS_MAX);
    unsigned ahead = MAX(2 * threads, SLOTS_IN_USE_MIN);
    GThreadPool *pool = g_thread_pool_new(read_slot, (void *)job, (int)threads, TRUE, error);
    if (!pool)
        return false;
    struct slot slots[SLOTS] = {0};
    for (int i = 0; i < SLOTS; i++)
        slots[i].done = g_async_queue_new();

    bool going = true;
    unsigned started = 0;
    /* After a failure, only wait for the reads that have already started. */
    for (unsigned taken = 0; taken < (going ? count : started); taken++) {
        for (; going && started < count && started - taken < ahead; started++) {
            slots[started % SLOTS].number = started;
            /* This fails only if a thread cannot start, and an exclusive pool's threads already
             * have. */
            g_thread_pool_push(pool, &slots[started % SLOTS], ERROR_NOT_NEEDED);
        }
        struct slot *slot = g_async_queue_pop(slots[taken % SLOTS].done);
        going = going && take_slot(job, slot, error);
        clear_slot(job, slot);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    for (int i = 0; i < SLOTS; i++)
        g_async_queue_unref(slots[i].done);
    return going;
}

#include "coordinator/scheduler/queue.h"

/* A task is urgent if this many times its cost exceeds one worker's share of the remaining work. An
 * urgent task does not wait for the worker that has its data. */
#define URGENCY_FACTOR 3
/* Past this, data that no queued task needs is forgotten. */
#define HOLDINGS_MAX 500000

/* Busy priorities share the workers' time 1 : 4 : 16. */
static const uint64_t charge_per_ms[PRIORITY_COUNT] = {16, 4, 1};

/* The entries of one priority and run that the same workers may take. */
struct lane {
    int64_t run;
    const char *host;
    bool is_retry;
    bool finishes_shard;
    uint64_t cost_ms;
    GSequence *entries;   /* longest first */
    GHashTable *by_cache; /* holder, or NULL for none -> GSequence of the same entries */
};

struct holding {
    struct digest data;
    const char *cache;
    GQueue entries;
};

struct queue {
    GList *lanes[PRIORITY_COUNT]; /* by run; none is empty */
    uint64_t charged[PRIORITY_COUNT];
    uint64_t charged_now; /* where the priority that was served last stood */
    GHashTable *holdings; /* by data */
    uint64_t serial;
    unsigned length;
};

struct queue *queue_new(void)
{
    struct queue *queue = g_new0(struct queue, 1);
    queue->holdings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    return queue;
}

void queue_free(struct queue *queue)
{
    g_assert(queue->length == 0);
    g_hash_table_unref(queue->holdings);
    g_free(queue);
}

unsigned queue_length(const struct queue *queue)
{
    return queue->length;
}

static int longest_first(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    const struct queue_entry *a = left, *b = right;
    if (a->task->cost_ms != b->task->cost_ms)
        return a->task->cost_ms > b->task->cost_ms ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static int oldest_first(const void *left, const void *right)
{
    const struct lane *a = left, *b = right;
    return (a->run > b->run) - (a->run < b->run);
}

static struct queue_entry *first_of(GSequence *entries)
{
    return entries && !g_sequence_is_empty(entries)
               ? g_sequence_get(g_sequence_get_begin_iter(entries))
               : NULL;
}

static struct lane *lane_for(struct queue *queue, const struct queue_entry *entry)
{
    const struct task *task = entry->task;
    GList **lanes = &queue->lanes[task->priority];
    for (GList *link = *lanes; link; link = link->next) {
        struct lane *lane = link->data;
        if (lane->run == task->run && lane->host == task->host &&
            lane->is_retry == entry->is_retry && lane->finishes_shard == task->finishes_shard)
            return lane;
    }
    struct lane *lane = g_new(struct lane, 1);
    *lane = (struct lane){
        .run = task->run,
        .host = task->host,
        .is_retry = entry->is_retry,
        .finishes_shard = task->finishes_shard,
        .entries = g_sequence_new(NULL),
        .by_cache = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_sequence_free),
    };
    *lanes = g_list_insert_sorted(*lanes, lane, oldest_first);
    return lane;
}

static void file_under(struct queue_entry *entry, const char *cache)
{
    GSequence *entries = g_hash_table_lookup(entry->lane->by_cache, cache);
    if (!entries) {
        entries = g_sequence_new(NULL);
        g_hash_table_insert(entry->lane->by_cache, (void *)cache, entries);
    }
    entry->in_cache = g_sequence_insert_sorted(entries, entry, longest_first, NULL);
}

static gboolean is_unneeded(void *data G_GNUC_UNUSED, void *holding, void *user G_GNUC_UNUSED)
{
    return ((struct holding *)holding)->entries.length == 0;
}

static struct holding *holding_for(struct queue *queue, const struct digest *data)
{
    struct holding *holding = g_hash_table_lookup(queue->holdings, data->hex);
    if (holding || !digest_is_set(data))
        return holding;
    if (g_hash_table_size(queue->holdings) >= HOLDINGS_MAX + 2 * queue->length)
        g_hash_table_foreach_remove(queue->holdings, is_unneeded, NULL);
    holding = g_new0(struct holding, 1);
    holding->data = *data;
    g_hash_table_insert(queue->holdings, holding->data.hex, holding);
    return holding;
}

const char *queue_holder(const struct queue *queue, const struct digest *data)
{
    const struct holding *holding = g_hash_table_lookup(queue->holdings, data->hex);
    return holding ? holding->cache : NULL;
}

void queue_add(struct queue *queue, struct queue_entry *entry)
{
    struct lane *lane = entry->lane = lane_for(queue, entry);
    if (!entry->serial)
        entry->serial = ++queue->serial;
    entry->in_lane = g_sequence_insert_sorted(lane->entries, entry, longest_first, NULL);
    lane->cost_ms += entry->task->cost_ms;
    queue->length++;

    struct holding *holding = holding_for(queue, &entry->task->data);
    file_under(entry, holding ? holding->cache : NULL);
    entry->in_data = (GList){.data = entry};
    if (holding)
        g_queue_push_tail_link(&holding->entries, &entry->in_data);
}

void queue_remove(struct queue *queue, struct queue_entry *entry)
{
    struct holding *holding = holding_for(queue, &entry->task->data);
    if (holding)
        g_queue_unlink(&holding->entries, &entry->in_data);
    g_sequence_remove(entry->in_cache);
    g_sequence_remove(entry->in_lane);
    queue->length--;

    struct lane *lane = g_steal_pointer(&entry->lane);
    lane->cost_ms -= entry->task->cost_ms;
    if (!g_sequence_is_empty(lane->entries))
        return;
    GList **lanes = &queue->lanes[entry->task->priority];
    *lanes = g_list_remove(*lanes, lane);
    g_sequence_free(lane->entries);
    g_hash_table_unref(lane->by_cache);
    g_free(lane);
}

static bool is_urgent(const struct queue_entry *entry, const struct queue_taker *taker)
{
    return entry->task->cost_ms * URGENCY_FACTOR * taker->worker_count >= entry->lane->cost_ms;
}

/* Prefers a task whose data the taker has, then one whose data nobody has, and only then one whose
 * data is with another worker. */
static struct queue_entry *choose_in_lane(const struct lane *lane, const struct queue_taker *taker)
{
    struct queue_entry *longest = first_of(lane->entries);
    /* A task this long decides when the run ends, so it goes to the first worker served, which is
     * the fastest. */
    if (!lane->finishes_shard && g_sequence_get_length(lane->entries) > (int)taker->worker_count &&
        longest->task->cost_ms * taker->worker_count > lane->cost_ms)
        return longest;
    const char *const holders[] = {taker->cache, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++) {
        struct queue_entry *entry = first_of(g_hash_table_lookup(lane->by_cache, holders[i]));
        bool is_nearly_longest = entry && 2 * entry->task->cost_ms > longest->task->cost_ms;
        if (is_nearly_longest || (entry && (lane->finishes_shard || !is_urgent(longest, taker))))
            return entry;
    }
    return longest;
}

/* A task that finishes a shard goes first where its data is, and last anywhere else. */
static int rank(const struct queue *queue, const struct queue_entry *entry, const char *cache)
{
    if (!entry->task->finishes_shard)
        return 0;
    const char *holder = queue_holder(queue, &entry->task->data);
    return !holder || holder == cache ? 1 : -1;
}

static struct queue_entry *choose_in_priority(const struct queue *queue,
                                              enum plan_priority priority,
                                              const struct queue_taker *taker)
{
    struct queue_entry *best = NULL;
    for (const GList *lanes = queue->lanes[priority]; lanes; lanes = lanes->next) {
        const struct lane *lane = lanes->data;
        if (best && lane->run != best->task->run)
            break;
        bool fits = lane->host ? lane->host == taker->host : !taker->skips_any_host;
        if (!fits || lane->is_retry != taker->wants_retry)
            continue;
        struct queue_entry *entry = choose_in_lane(lane, taker);
        int lead = best ? rank(queue, entry, taker->cache) - rank(queue, best, taker->cache) : 1;
        if (lead > 0 || (lead == 0 && longest_first(entry, best, NULL) < 0))
            best = entry;
    }
    return best;
}

/* A priority saves up no credit while it has nothing to run. */
static uint64_t charged(const struct queue *queue, enum plan_priority priority)
{
    return MAX(queue->charged[priority], queue->charged_now);
}

struct queue_entry *queue_choose(const struct queue *queue, const struct queue_taker *taker)
{
    struct queue_entry *best = NULL;
    for (enum plan_priority priority = 0; priority < PRIORITY_COUNT; priority++) {
        struct queue_entry *entry = choose_in_priority(queue, priority, taker);
        if (entry && (!best || charged(queue, priority) <= charged(queue, best->task->priority)))
            best = entry;
    }
    return best;
}

void queue_take(struct queue *queue, struct queue_entry *entry, const char *cache)
{
    const struct task *task = entry->task;
    queue_remove(queue, entry);
    queue->charged_now = charged(queue, task->priority);
    queue->charged[task->priority] =
        queue->charged_now + (task->cost_ms + 1) * charge_per_ms[task->priority];

    struct holding *holding = holding_for(queue, &task->data);
    if (!holding || holding->cache == cache)
        return;
    holding->cache = cache;
    for (GList *link = holding->entries.head; link; link = link->next) {
        struct queue_entry *sibling = link->data;
        g_sequence_remove(sibling->in_cache);
        file_under(sibling, cache);
    }
}

#include "coordinator/scheduler/worker_list.h"

#define TIME_MEMORY 0.8
/* Until a worker has done this much, it is taken to be on the slow side. */
#define PRIOR_COST_MS 100
#define PRIOR_ELAPSED_MS 150

void worker_list_init(struct worker_list *workers)
{
    *workers = (struct worker_list){
        .members = g_hash_table_new(g_str_hash, g_str_equal),
        .machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .waiting_by_cache = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .standings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
}

void worker_list_fini(struct worker_list *workers)
{
    g_assert(workers->heard.length == 0);
    g_hash_table_unref(workers->members);
    g_hash_table_unref(workers->machines);
    g_hash_table_unref(workers->waiting_by_cache);
    g_hash_table_unref(workers->standings);
}

static void *lookup_or_zeroed(GHashTable *table, const char *interned, size_t size)
{
    void *value = g_hash_table_lookup(table, interned);
    if (!value)
        g_hash_table_insert(table, (void *)interned, value = g_malloc0(size));
    return value;
}

static void count_standing(struct worker_list *workers, const struct member *member, int change)
{
    const char *const hosts[] = {member->host, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        int *counts = lookup_or_zeroed(workers->standings, hosts[i], sizeof(int[STANDING_COUNT]));
        counts[member->standing] += change;
    }
}

static struct machine *join_machine(struct worker_list *workers, const char *name)
{
    struct machine *machine = g_hash_table_lookup(workers->machines, name);
    if (!machine) {
        machine = g_new0(struct machine, 1);
        machine->name = g_strdup(name);
        g_hash_table_insert(workers->machines, machine->name, machine);
    }
    machine->workers++;
    return machine;
}

struct member *worker_list_hear(struct worker_list *workers, const char *id, const char *host,
                                const char *cache, const char *machine, uint64_t now_ms)
{
    struct member *member = g_hash_table_lookup(workers->members, id);
    if (member) {
        g_queue_unlink(&workers->heard, &member->in_heard);
    } else {
        member = g_new(struct member, 1);
        *member = (struct member){.id = g_strdup(id),
                                  .host = g_intern_string(host),
                                  .cache = g_intern_string(cache),
                                  .machine = join_machine(workers, machine ? machine : id),
                                  .standing = STANDING_NEW,
                                  .in_heard.data = member,
                                  .in_waiting.data = member,
                                  .in_cache.data = member};
        g_hash_table_insert(workers->members, member->id, member);
        count_standing(workers, member, +1);
    }
    member->heard_ms = now_ms;
    g_queue_push_tail_link(&workers->heard, &member->in_heard);
    return member;
}

void worker_list_remove(struct worker_list *workers, struct member *member)
{
    worker_list_set_waiting(workers, member, false);
    count_standing(workers, member, -1);
    g_queue_unlink(&workers->heard, &member->in_heard);
    g_hash_table_remove(workers->members, member->id);
    if (--member->machine->workers == 0)
        g_hash_table_remove(workers->machines, member->machine->name);
    g_free(member->id);
    g_free(member);
}

void worker_list_set_waiting(struct worker_list *workers, struct member *member, bool is_waiting)
{
    if (member->is_waiting == is_waiting)
        return;
    member->is_waiting = is_waiting;
    GQueue *of_cache = lookup_or_zeroed(workers->waiting_by_cache, member->cache, sizeof(GQueue));
    void (*change)(GQueue *, GList *) = is_waiting ? g_queue_push_tail_link : g_queue_unlink;
    change(&workers->waiting, &member->in_waiting);
    change(of_cache, &member->in_cache);
    if (of_cache->length == 0)
        g_hash_table_remove(workers->waiting_by_cache, member->cache);
}

void worker_list_favour(struct worker_list *workers, const char *cache)
{
    GQueue *of_cache = g_hash_table_lookup(workers->waiting_by_cache, cache);
    if (!of_cache)
        return;
    struct member *member = g_queue_peek_head(of_cache);
    g_queue_push_tail_link(of_cache, g_queue_pop_head_link(of_cache));
    g_queue_unlink(&workers->waiting, &member->in_waiting);
    g_queue_push_head_link(&workers->waiting, &member->in_waiting);
}

void worker_list_note_time(struct member *member, uint64_t cost_ms, uint64_t elapsed_ms)
{
    member->recent_cost_ms = member->recent_cost_ms * TIME_MEMORY + (double)cost_ms;
    member->recent_elapsed_ms = member->recent_elapsed_ms * TIME_MEMORY + (double)elapsed_ms;
}

uint64_t worker_list_predict_ms(const struct member *member, uint64_t cost_ms)
{
    return (uint64_t)((double)cost_ms * (member->recent_elapsed_ms + PRIOR_ELAPSED_MS) /
                      (member->recent_cost_ms + PRIOR_COST_MS));
}

static int fastest_first(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    uint64_t a = worker_list_predict_ms(left, G_MAXUINT16),
             b = worker_list_predict_ms(right, G_MAXUINT16);
    return (a > b) - (a < b);
}

void worker_list_sort_waiting(struct worker_list *workers)
{
    g_queue_sort(&workers->waiting, fastest_first, NULL);
}

static void set_standing(struct worker_list *workers, struct member *member, enum standing standing)
{
    count_standing(workers, member, -1);
    member->standing = standing;
    count_standing(workers, member, +1);
}

void worker_list_note_success(struct worker_list *workers, struct member *member)
{
    member->failures_in_a_row = 0;
    set_standing(workers, member, STANDING_PROVEN);
}

void worker_list_note_failure(struct worker_list *workers, struct member *member, uint64_t now_ms)
{
    member->failures_in_a_row++;
    member->failed_ms = now_ms;
    set_standing(workers, member, STANDING_SUSPECT);
}

void worker_list_note_contradiction(struct worker_list *workers, struct member *member,
                                    uint64_t now_ms)
{
    member->failures_in_a_row = MAX(member->failures_in_a_row, WORKER_SET_ASIDE_FAILURES - 1);
    worker_list_note_failure(workers, member, now_ms);
}

unsigned worker_list_count_unsuspected(const struct worker_list *workers, const char *host)
{
    const int *counts = g_hash_table_lookup(workers->standings, host);
    return counts ? counts[STANDING_NEW] + counts[STANDING_PROVEN] : 0;
}

bool worker_list_has_better(const struct worker_list *workers, const struct member *member,
                            const char *host)
{
    const int *counts = g_hash_table_lookup(workers->standings, host);
    for (enum standing standing = member->standing + 1; standing < STANDING_COUNT; standing++)
        if (counts[standing])
            return true;
    return false;
}

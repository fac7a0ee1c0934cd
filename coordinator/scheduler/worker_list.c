#include "coordinator/scheduler/worker_list.h"

#define TIME_MEMORY 0.8
/* Until a worker has done this much, it is taken to be on the slow side. */
#define PRIOR_COST_MS 100
#define PRIOR_ELAPSED_MS 150

void roster_init(struct roster *roster)
{
    *roster = (struct roster){
        .members = g_hash_table_new(g_str_hash, g_str_equal),
        .waiting_by_cache = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .standings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
}

void roster_fini(struct roster *roster)
{
    g_assert(roster->heard.length == 0);
    g_hash_table_unref(roster->members);
    g_hash_table_unref(roster->waiting_by_cache);
    g_hash_table_unref(roster->standings);
}

static void *lookup_or_zeroed(GHashTable *table, const char *interned, size_t size)
{
    void *value = g_hash_table_lookup(table, interned);
    if (!value)
        g_hash_table_insert(table, (void *)interned, value = g_malloc0(size));
    return value;
}

static void count_standing(struct roster *roster, const struct member *member, int change)
{
    const char *const hosts[] = {member->host, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        int *counts = lookup_or_zeroed(roster->standings, hosts[i], sizeof(int[STANDING_COUNT]));
        counts[member->standing] += change;
    }
}

struct member *roster_hear(struct roster *roster, const char *id, const char *host,
                           const char *cache, uint64_t now_ms)
{
    struct member *member = g_hash_table_lookup(roster->members, id);
    if (member) {
        g_queue_unlink(&roster->heard, &member->in_heard);
    } else {
        member = g_new(struct member, 1);
        *member = (struct member){.id = g_strdup(id),
                                  .host = g_intern_string(host),
                                  .cache = g_intern_string(cache),
                                  .standing = STANDING_NEW,
                                  .in_heard.data = member,
                                  .in_waiting.data = member,
                                  .in_cache.data = member};
        g_hash_table_insert(roster->members, member->id, member);
        count_standing(roster, member, +1);
    }
    member->heard_ms = now_ms;
    g_queue_push_tail_link(&roster->heard, &member->in_heard);
    return member;
}

void roster_remove(struct roster *roster, struct member *member)
{
    roster_set_waiting(roster, member, false);
    count_standing(roster, member, -1);
    g_queue_unlink(&roster->heard, &member->in_heard);
    g_hash_table_remove(roster->members, member->id);
    g_free(member->id);
    g_free(member);
}

void roster_set_waiting(struct roster *roster, struct member *member, bool is_waiting)
{
    if (member->is_waiting == is_waiting)
        return;
    member->is_waiting = is_waiting;
    GQueue *of_cache = lookup_or_zeroed(roster->waiting_by_cache, member->cache, sizeof(GQueue));
    void (*change)(GQueue *, GList *) = is_waiting ? g_queue_push_tail_link : g_queue_unlink;
    change(&roster->waiting, &member->in_waiting);
    change(of_cache, &member->in_cache);
    if (of_cache->length == 0)
        g_hash_table_remove(roster->waiting_by_cache, member->cache);
}

void roster_favour(struct roster *roster, const char *cache)
{
    GQueue *of_cache = g_hash_table_lookup(roster->waiting_by_cache, cache);
    if (!of_cache)
        return;
    struct member *member = g_queue_peek_head(of_cache);
    g_queue_push_tail_link(of_cache, g_queue_pop_head_link(of_cache));
    g_queue_unlink(&roster->waiting, &member->in_waiting);
    g_queue_push_head_link(&roster->waiting, &member->in_waiting);
}

void roster_note_time(struct member *member, uint64_t cost_ms, uint64_t elapsed_ms)
{
    member->recent_cost_ms = member->recent_cost_ms * TIME_MEMORY + (double)cost_ms;
    member->recent_elapsed_ms = member->recent_elapsed_ms * TIME_MEMORY + (double)elapsed_ms;
}

uint64_t roster_predict_ms(const struct member *member, uint64_t cost_ms)
{
    return (uint64_t)((double)cost_ms * (member->recent_elapsed_ms + PRIOR_ELAPSED_MS) /
                      (member->recent_cost_ms + PRIOR_COST_MS));
}

static int fastest_first(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    uint64_t a = roster_predict_ms(left, G_MAXUINT16), b = roster_predict_ms(right, G_MAXUINT16);
    return (a > b) - (a < b);
}

void roster_sort_waiting(struct roster *roster)
{
    g_queue_sort(&roster->waiting, fastest_first, NULL);
}

static void set_standing(struct roster *roster, struct member *member, enum standing standing)
{
    count_standing(roster, member, -1);
    member->standing = standing;
    count_standing(roster, member, +1);
}

void roster_note_success(struct roster *roster, struct member *member)
{
    member->failures_in_a_row = 0;
    set_standing(roster, member, STANDING_PROVEN);
}

void roster_note_failure(struct roster *roster, struct member *member, uint64_t now_ms)
{
    member->failures_in_a_row++;
    member->failed_ms = now_ms;
    set_standing(roster, member, STANDING_SUSPECT);
}

bool roster_has_better(const struct roster *roster, const struct member *member, const char *host)
{
    const int *counts = g_hash_table_lookup(roster->standings, host);
    for (enum standing standing = member->standing + 1; standing < STANDING_COUNT; standing++)
        if (counts[standing])
            return true;
    return false;
}

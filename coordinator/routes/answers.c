#include "coordinator/routes/answers.h"

#include <string.h>

#define KEPT_MAX_BYTES ((size_t)64 << 20)
#define KEPT_MAX 2048
/* One answer may take as much memory as a run's report. */
#define UNDER_WAY_MAX 4

struct answers {
    GMutex lock;
    GCond changed;
    GHashTable *by_key; /* to GBytes, or to NULL while it is being worked out */
    GQueue keys;        /* of those that are kept, the latest used last */
    size_t kept_bytes;
};

struct answers *answers_new(void)
{
    struct answers *answers = g_new0(struct answers, 1);
    g_mutex_init(&answers->lock);
    g_cond_init(&answers->changed);
    answers->by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return answers;
}

void answers_free(struct answers *answers)
{
    g_queue_clear_full(&answers->keys, g_free);
    g_hash_table_unref(answers->by_key);
    g_cond_clear(&answers->changed);
    g_mutex_clear(&answers->lock);
    g_free(answers);
}

/* NULL if it is now the caller's to work out. */
static GBytes *find_or_claim(struct answers *answers, const char *key)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&answers->lock);
    GBytes *kept;
    while (!(kept = g_hash_table_lookup(answers->by_key, key))) {
        unsigned under_way = g_hash_table_size(answers->by_key) - answers->keys.length;
        if (under_way < UNDER_WAY_MAX && !g_hash_table_contains(answers->by_key, key)) {
            g_hash_table_insert(answers->by_key, g_strdup(key), NULL);
            return NULL;
        }
        g_cond_wait(&answers->changed, &answers->lock);
    }
    GList *link = g_queue_find_custom(&answers->keys, key, (GCompareFunc)strcmp);
    g_queue_unlink(&answers->keys, link);
    g_queue_push_tail_link(&answers->keys, link);
    return g_bytes_ref(kept);
}

static void settle(struct answers *answers, const char *key, GBytes *answer)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&answers->lock);
    g_cond_broadcast(&answers->changed);
    if (!answer) {
        g_hash_table_remove(answers->by_key, key);
        return;
    }
    g_hash_table_insert(answers->by_key, g_strdup(key), g_bytes_ref(answer));
    g_queue_push_tail(&answers->keys, g_strdup(key));
    answers->kept_bytes += g_bytes_get_size(answer);
    while (answers->kept_bytes > KEPT_MAX_BYTES || answers->keys.length > KEPT_MAX) {
        g_autofree char *oldest = g_queue_pop_head(&answers->keys);
        answers->kept_bytes -= g_bytes_get_size(g_hash_table_lookup(answers->by_key, oldest));
        g_hash_table_remove(answers->by_key, oldest);
    }
}

GBytes *answers_get(struct answers *answers, const char *key, answer_fn work_out, void *data,
                    GError **error)
{
    GBytes *answer = find_or_claim(answers, key);
    if (answer)
        return answer;
    bool is_lasting = true;
    char *text = work_out(data, &is_lasting, error);
    answer = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    settle(answers, key, is_lasting ? answer : NULL);
    return answer;
}

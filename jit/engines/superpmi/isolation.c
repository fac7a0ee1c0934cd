#include "jit/engines/superpmi/isolation.h"

/* A process that dies loses its buffered output, so the culprit may come somewhat later than it
 * seems. This many contexts are tried alone. */
#define SEARCH_MAX_CONTEXTS 64
#define BATCH_GROWTH 8

struct isolation {
    attempt_fn replay;
    void *data;
    unsigned hangs;
    GError **error;
};

static bool settle(struct isolation *isolation, struct replayed *const *contexts, unsigned count);

static bool try_batch(struct isolation *isolation, struct replayed *const *contexts, unsigned count,
                      struct attempt *attempt)
{
    *attempt = (struct attempt){0};
    if (isolation->hangs >= ISOLATION_MAX_HANGS) {
        for (unsigned i = 0; i < count; i++) {
            contexts[i]->outcome = OUTCOME_UNREACHED;
            contexts[i]->note = g_strdup_printf("not replayed: %d contexts of its shard had hung",
                                                ISOLATION_MAX_HANGS);
        }
        return true;
    }
    if (!isolation->replay(contexts, count, isolation->data, attempt, isolation->error))
        return false;
    isolation->hangs += count == 1 && contexts[0]->outcome == OUTCOME_HANG;
    return true;
}

/* Replays what a process that ended well has left open. Suspects go alone and the others together,
 * or in two halves if nothing else would make the batch smaller. */
static bool settle_open(struct isolation *isolation, struct replayed *const *contexts,
                        unsigned count)
{
    g_autofree struct replayed **open = g_new(struct replayed *, count);
    unsigned open_count = 0;
    for (unsigned i = 0; i < count; i++) {
        if (contexts[i]->outcome != OUTCOME_ABSENT)
            continue;
        if (!contexts[i]->suspect)
            open[open_count++] = contexts[i];
        else if (!settle(isolation, &contexts[i], 1))
            return false;
    }
    unsigned first_part = open_count == count ? count / 2 : open_count;
    return settle(isolation, open, first_part) &&
           settle(isolation, open + first_part, open_count - first_part);
}

/* Replays contexts alone from *next on, up to the first that dies. */
static bool search_culprit(struct isolation *isolation, struct replayed *const *contexts,
                           unsigned count, unsigned *next)
{
    unsigned end = MIN(count, *next + SEARCH_MAX_CONTEXTS);
    struct attempt attempt = {0};
    while (!attempt.died && *next < end)
        if (!try_batch(isolation, &contexts[(*next)++], 1, &attempt))
            return false;
    return true;
}

static bool settle(struct isolation *isolation, struct replayed *const *contexts, unsigned count)
{
    /* Batches shrink where contexts die often, since the work of a dead process is lost. */
    unsigned batch = count;
    for (unsigned next = 0; next < count;) {
        struct attempt attempt;
        batch = MIN(batch, count - next);
        if (!try_batch(isolation, contexts + next, batch, &attempt))
            return false;
        if (batch == 1 || !attempt.died) {
            if (batch > 1 && !settle_open(isolation, contexts + next, batch))
                return false;
            next += batch;
            batch *= attempt.died ? 1 : BATCH_GROWTH;
            continue;
        }
        unsigned finished = MIN(attempt.finished, batch - 1);
        if (!settle(isolation, contexts + next, finished))
            return false;
        next += finished;
        if (!search_culprit(isolation, contexts, count, &next))
            return false;
        batch = MAX(finished, 1);
    }
    return true;
}

bool isolation_settle(struct replayed *const *contexts, unsigned count, attempt_fn replay,
                      void *data, GError **error)
{
    struct isolation isolation = {.replay = replay, .data = data, .error = error};
    return settle(&isolation, contexts, count);
}

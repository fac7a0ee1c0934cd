#include "coordinator/scheduler/dispute.h"

struct dispute *dispute_new(struct worker_list *workers, const char *host, bool workers_are_alike)
{
    struct dispute *dispute = g_new0(struct dispute, 1);
    dispute->workers = workers;
    dispute->host = host;
    dispute->workers_are_alike = workers_are_alike;
    return dispute;
}

void dispute_free(struct dispute *dispute)
{
    for (unsigned i = 0; dispute && i < dispute->count; i++)
        g_free(dispute->testimonies[i].worker_id);
    g_free(dispute);
}

/* The number of the worker's first testimony, or the count if it gave none. */
static unsigned first_testimony_of(const struct dispute *dispute, const char *worker_id)
{
    unsigned i = 0;
    while (i < dispute->count && !g_str_equal(dispute->testimonies[i].worker_id, worker_id))
        i++;
    return i;
}

/* Whether a worker in good standing has yet to try. */
static bool has_untried_worker(const struct dispute *dispute)
{
    if (dispute->workers_are_alike)
        return false;
    unsigned tried = 0;
    for (unsigned i = 0; i < dispute->count; i++) {
        const char *id = dispute->testimonies[i].worker_id;
        const struct member *member = g_hash_table_lookup(dispute->workers->members, id);
        tried +=
            member && member->standing != STANDING_SUSPECT && first_testimony_of(dispute, id) == i;
    }
    return worker_list_count_unsuspected(dispute->workers, dispute->host) > tried;
}

bool dispute_wants(const struct dispute *dispute, const struct member *member)
{
    if (dispute->host && dispute->host != member->host)
        return false;
    if (member->standing == STANDING_SUSPECT)
        return worker_list_count_unsuspected(dispute->workers, dispute->host) == 0;
    return first_testimony_of(dispute, member->id) == dispute->count ||
           !has_untried_worker(dispute);
}

/* A worker that corrects itself met a passing fault, and stays in use. */
static void overrule(struct dispute *dispute, struct testimony *testimony, const char *by_worker,
                     uint64_t now_ms)
{
    struct member *member = g_hash_table_lookup(dispute->workers->members, testimony->worker_id);
    if (member && !testimony->is_overruled && !dispute->workers_are_alike &&
        !g_str_equal(member->id, by_worker))
        worker_list_note_contradiction(dispute->workers, member, now_ms);
    testimony->is_overruled = true;
}

/* Any result shows that the task can be done. */
static void overrule_refusals(struct dispute *dispute, uint64_t now_ms)
{
    const char *able_worker = NULL;
    for (unsigned i = 0; i < dispute->count; i++)
        if (digest_is_set(&dispute->testimonies[i].blame))
            able_worker = dispute->testimonies[i].worker_id;
    for (unsigned i = 0; able_worker && i < dispute->count; i++)
        if (!digest_is_set(&dispute->testimonies[i].blame))
            overrule(dispute, &dispute->testimonies[i], able_worker, now_ms);
}

static bool is_believed(const struct dispute *dispute, const struct testimony *latest)
{
    unsigned repeats = 0;
    unsigned from_others = 0;
    for (const struct testimony *earlier = dispute->testimonies; earlier < latest; earlier++) {
        bool agrees = digest_equal(&earlier->blame, &latest->blame);
        repeats += agrees;
        from_others += agrees && !g_str_equal(earlier->worker_id, latest->worker_id);
    }
    if (latest->is_overruled || repeats == 0)
        return false;
    unsigned others_needed = digest_is_set(&latest->blame) ? 1 : DISPUTE_REFUSALS_ENOUGH - 1;
    return from_others >= others_needed || !has_untried_worker(dispute);
}

enum dispute_state dispute_hear(struct dispute *dispute, const struct member *member,
                                const struct digest *blame, uint64_t now_ms)
{
    g_assert(dispute->count < DISPUTE_ATTEMPTS_MAX);
    struct testimony *latest = &dispute->testimonies[dispute->count++];
    latest->worker_id = g_strdup(member->id);
    if (blame)
        latest->blame = *blame;
    overrule_refusals(dispute, now_ms);
    if (!is_believed(dispute, latest))
        return dispute->count < DISPUTE_ATTEMPTS_MAX ? DISPUTE_OPEN : DISPUTE_UNSETTLED;
    for (struct testimony *earlier = dispute->testimonies; earlier < latest; earlier++)
        if (!digest_equal(&earlier->blame, &latest->blame))
            overrule(dispute, earlier, member->id, now_ms);
    return DISPUTE_BELIEVED;
}

void dispute_dismiss(struct dispute *dispute, const struct member *member, uint64_t now_ms)
{
    for (unsigned i = 0; i < dispute->count; i++)
        overrule(dispute, &dispute->testimonies[i], member->id, now_ms);
}

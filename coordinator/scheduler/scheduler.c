#include "coordinator/scheduler/scheduler.h"

#include "coordinator/scheduler/dispute.h"
#include "coordinator/scheduler/queue.h"
#include "coordinator/scheduler/worker_list.h"

#define HOLDERS_MAX 4
#define SET_ASIDE_DOUBLINGS_MAX 6
/* No task is reissued to save less than this. */
#define STRAGGLER_GRACE_MS 500
/* How many running tasks an idle worker considers from either end of their order. */
#define STRAGGLERS_CONSIDERED 8
#define SURVEY_INTERVAL_MS 100

/* A task is queued, waits for its blame to be confirmed, is held by a few workers, or has ended. */
struct assignment {
    struct queue_entry entry; /* first, so that an entry is its assignment */
    struct task *task;
    struct member *holders[HOLDERS_MAX];
    unsigned holder_count;
    unsigned failures;
    unsigned losses;
    bool has_ended;
    uint64_t due_ms; /* when its last holder should finish */
    GSequenceIter *in_running;
    struct dispute *dispute; /* NULL until an attempt blames the JIT or the input */
    GList *in_disputed;
};

struct scheduler {
    struct scheduler_config config;
    GHashTable *assignments; /* by key */
    struct queue *queue;
    struct worker_list workers;
    GSequence *running; /* those that could take another holder, by due time */
    GQueue disputed;    /* those that wait for another attempt to confirm their blame */
    uint64_t next_survey_ms;
    uint64_t epoch;
    unsigned leases;
    uint64_t reissues;
};

static void assignment_free(void *data)
{
    struct assignment *assignment = data;
    dispute_free(assignment->dispute);
    g_free(assignment->task);
    g_free(assignment);
}

static struct assignment *assignment_of(const struct scheduler *scheduler, const struct digest *key)
{
    return g_hash_table_lookup(scheduler->assignments, key->hex);
}

static struct member *member_of(const struct scheduler *scheduler, const char *worker_id)
{
    return g_hash_table_lookup(scheduler->workers.members, worker_id);
}

static int by_due_time(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    const struct assignment *a = left, *b = right;
    if (a->due_ms != b->due_ms)
        return a->due_ms < b->due_ms ? -1 : 1;
    return (a->entry.serial > b->entry.serial) - (a->entry.serial < b->entry.serial);
}

static void track_running(struct scheduler *scheduler, struct assignment *assignment)
{
    g_clear_pointer(&assignment->in_running, g_sequence_remove);
    if (assignment->holder_count == 0 || assignment->holder_count == HOLDERS_MAX ||
        assignment->task->needs_machine)
        return;
    /* A task is reissued only if it is late, or the new holder should finish first. So the last
     * holder sets the due time. */
    const struct member *last = assignment->holders[assignment->holder_count - 1];
    assignment->due_ms =
        last->lease.start_ms + worker_list_predict_ms(last, assignment->task->cost_ms);
    assignment->in_running =
        g_sequence_insert_sorted(scheduler->running, assignment, by_due_time, NULL);
}

static void start_lease(struct scheduler *scheduler, struct member *member,
                        struct assignment *assignment, uint64_t now_ms)
{
    if (assignment->entry.lane)
        queue_take(scheduler->queue, &assignment->entry, member->cache);
    else if (assignment->in_disputed)
        g_queue_delete_link(&scheduler->disputed, g_steal_pointer(&assignment->in_disputed));
    else
        scheduler->reissues++;
    worker_list_set_waiting(&scheduler->workers, member, false);
    member->lease = (struct lease){assignment, ++scheduler->epoch, now_ms};
    assignment->holders[assignment->holder_count++] = member;
    member->machine->leases++;
    member->machine->whole_leases += assignment->task->needs_machine;
    scheduler->leases++;
    track_running(scheduler, assignment);
}

static void end_lease(struct scheduler *scheduler, struct member *member)
{
    struct assignment *assignment = g_steal_pointer(&member->lease.assignment);
    unsigned kept = 0;
    for (unsigned i = 0; i < assignment->holder_count; i++)
        if (assignment->holders[i] != member)
            assignment->holders[kept++] = assignment->holders[i];
    assignment->holder_count = kept;
    member->machine->leases--;
    member->machine->whole_leases -= assignment->task->needs_machine;
    scheduler->leases--;
    track_running(scheduler, assignment);
}

static void end_task(struct scheduler *scheduler, struct assignment *assignment)
{
    if (assignment->entry.lane)
        queue_remove(scheduler->queue, &assignment->entry);
    if (assignment->in_disputed)
        g_queue_delete_link(&scheduler->disputed, g_steal_pointer(&assignment->in_disputed));
    while (assignment->holder_count)
        end_lease(scheduler, assignment->holders[0]);
    assignment->has_ended = true;
}

static void queue_again(struct scheduler *scheduler, struct assignment *assignment)
{
    if (!assignment->dispute) {
        queue_add(scheduler->queue, &assignment->entry);
        return;
    }
    g_queue_push_tail(&scheduler->disputed, assignment);
    assignment->in_disputed = scheduler->disputed.tail;
}

/* Takes the worker's task from it. Returns true if that was the task's last chance. */
static bool take_back(struct scheduler *scheduler, struct member *member)
{
    struct assignment *assignment = member->lease.assignment;
    if (!assignment)
        return false;
    end_lease(scheduler, member);
    if (assignment->holder_count)
        return false;
    assignment->has_ended = assignment->failures >= SCHEDULER_FAILURES_MAX ||
                            assignment->losses >= SCHEDULER_LOSSES_MAX;
    assignment->entry.is_retry = assignment->failures > 0;
    if (!assignment->has_ended)
        queue_again(scheduler, assignment);
    return assignment->has_ended;
}

struct scheduler *scheduler_new(const struct scheduler_config *config)
{
    struct scheduler *scheduler = g_new(struct scheduler, 1);
    *scheduler = (struct scheduler){
        .config = *config,
        .assignments = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, assignment_free),
        .queue = queue_new(),
        .running = g_sequence_new(NULL),
    };
    worker_list_init(&scheduler->workers);
    return scheduler;
}

void scheduler_free(struct scheduler *scheduler)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, scheduler->assignments);
    for (void *assignment; g_hash_table_iter_next(&iterator, NULL, &assignment);)
        end_task(scheduler, assignment);
    while (scheduler->workers.heard.head)
        worker_list_remove(&scheduler->workers, scheduler->workers.heard.head->data);
    worker_list_fini(&scheduler->workers);
    g_sequence_free(scheduler->running);
    queue_free(scheduler->queue);
    g_hash_table_unref(scheduler->assignments);
    g_free(scheduler);
}

static void raise_priority(struct scheduler *scheduler, struct assignment *assignment,
                           const struct task *task)
{
    bool is_queued = assignment->entry.lane != NULL;
    if (is_queued)
        queue_remove(scheduler->queue, &assignment->entry);
    assignment->task->priority = task->priority;
    assignment->task->run = task->run;
    if (is_queued)
        queue_add(scheduler->queue, &assignment->entry);
}

void scheduler_add(struct scheduler *scheduler, const struct task *task)
{
    struct assignment *assignment = assignment_of(scheduler, &task->key);
    if (assignment) {
        if (task->priority > assignment->task->priority)
            raise_priority(scheduler, assignment, task);
        return;
    }
    assignment = g_new0(struct assignment, 1);
    assignment->entry.task = assignment->task = task_copy(task);
    g_hash_table_insert(scheduler->assignments, assignment->task->key.hex, assignment);
    queue_add(scheduler->queue, &assignment->entry);
    worker_list_favour(&scheduler->workers, queue_holder(scheduler->queue, &task->data));
}

void scheduler_withdraw(struct scheduler *scheduler, const struct digest *key)
{
    struct assignment *assignment = assignment_of(scheduler, key);
    if (assignment && !assignment->has_ended) {
        end_task(scheduler, assignment);
        scheduler_settle(scheduler, key);
    }
}

void scheduler_settle(struct scheduler *scheduler, const struct digest *key)
{
    const struct assignment *assignment = assignment_of(scheduler, key);
    if (assignment && assignment->has_ended)
        g_hash_table_remove(scheduler->assignments, key->hex);
}

const struct task *scheduler_find(const struct scheduler *scheduler, const struct digest *key)
{
    const struct assignment *assignment = assignment_of(scheduler, key);
    return assignment ? assignment->task : NULL;
}

static bool is_set_aside(const struct scheduler *scheduler, const struct member *member,
                         uint64_t now_ms)
{
    if (member->failures_in_a_row < WORKER_SET_ASIDE_FAILURES)
        return false;
    unsigned doublings =
        MIN(member->failures_in_a_row - WORKER_SET_ASIDE_FAILURES, SET_ASIDE_DOUBLINGS_MAX);
    return now_ms < member->failed_ms + (scheduler->config.lease_ms << doublings) &&
           worker_list_has_better(&scheduler->workers, member, member->host);
}

static struct assignment *choose_disputed(const struct scheduler *scheduler,
                                          const struct member *member)
{
    for (const GList *link = scheduler->disputed.head; link; link = link->next) {
        struct assignment *assignment = link->data;
        if (dispute_wants(assignment->dispute, member))
            return assignment;
    }
    return NULL;
}

/* Retries are kept for the best workers, so that one bad machine cannot use up a task's
 * chances. */
static struct assignment *choose_queued(const struct scheduler *scheduler,
                                        const struct member *member)
{
    const struct worker_list *workers = &scheduler->workers;
    struct queue_taker taker = {
        .host = member->host, .cache = member->cache, .worker_count = workers->heard.length};
    struct queue_entry *fresh = queue_choose(scheduler->queue, &taker);
    if ((fresh && member->standing == STANDING_NEW) ||
        worker_list_has_better(workers, member, member->host))
        return (struct assignment *)fresh;
    taker.wants_retry = true;
    taker.skips_any_host = worker_list_has_better(workers, member, NULL);
    struct queue_entry *retry = queue_choose(scheduler->queue, &taker);
    return (struct assignment *)(retry ? retry : fresh);
}

/* A second copy of a task is worth starting if it should end well before the first, or if the first
 * is overdue by half its expected time. */
static bool straggles(const struct assignment *assignment, const struct member *member,
                      uint64_t now_ms)
{
    const struct task *task = assignment->task;
    /* Copies on faulty workers would use up a disputed task's attempts while a sound one runs. */
    if (assignment->dispute || (task->host && task->host != member->host))
        return false;
    uint64_t needed_ms = worker_list_predict_ms(member, task->cost_ms);
    return now_ms + needed_ms + needed_ms / 10 + STRAGGLER_GRACE_MS < assignment->due_ms ||
           (assignment->holder_count == 1 &&
            now_ms > assignment->due_ms + task->cost_ms / 2 + STRAGGLER_GRACE_MS);
}

static struct assignment *choose_straggler(const struct scheduler *scheduler,
                                           const struct member *member, uint64_t now_ms)
{
    if (!scheduler->config.reissue_stragglers || member->standing == STANDING_SUSPECT)
        return NULL;
    GSequenceIter *early = g_sequence_get_begin_iter(scheduler->running);
    GSequenceIter *late = g_sequence_get_end_iter(scheduler->running);
    for (int i = 0; i < STRAGGLERS_CONSIDERED && !g_sequence_iter_is_end(early); i++) {
        late = g_sequence_iter_prev(late);
        if (straggles(g_sequence_get(late), member, now_ms))
            return g_sequence_get(late);
        if (straggles(g_sequence_get(early), member, now_ms))
            return g_sequence_get(early);
        early = g_sequence_iter_next(early);
    }
    return NULL;
}

static void announce_lease(const struct scheduler *scheduler, const struct member *member)
{
    scheduler->config.on_grant(member->id, member->lease.assignment->task, member->lease.epoch,
                               scheduler->config.data);
}

static void serve(struct scheduler *scheduler, struct member *member, uint64_t now_ms)
{
    if (member->machine->whole_leases > 0 || is_set_aside(scheduler, member, now_ms))
        return;
    struct assignment *assignment = choose_disputed(scheduler, member);
    if (!assignment)
        assignment = choose_queued(scheduler, member);
    if (!assignment)
        assignment = choose_straggler(scheduler, member, now_ms);
    /* Its workers take nothing else in its place, so a busy machine empties for such a task. */
    if (!assignment || (assignment->task->needs_machine && member->machine->leases > 0))
        return;
    start_lease(scheduler, member, assignment, now_ms);
    announce_lease(scheduler, member);
}

static void expire(struct scheduler *scheduler, struct member *member)
{
    struct assignment *assignment = member->lease.assignment;
    if (assignment)
        assignment->losses++;
    bool gave_up = take_back(scheduler, member);
    scheduler->config.on_loss(member->id, assignment ? assignment->task : NULL, gave_up,
                              scheduler->config.data);
    worker_list_remove(&scheduler->workers, member);
}

void scheduler_advance(struct scheduler *scheduler, uint64_t now_ms)
{
    struct worker_list *workers = &scheduler->workers;
    for (struct member *member; (member = g_queue_peek_head(&workers->heard)) &&
                                now_ms >= member->heard_ms + scheduler->config.lease_ms;)
        expire(scheduler, member);

    /* A survey offers work to every idle worker. That is slow, so it is not done for every event.
     */
    unsigned queued = scheduler_count(scheduler).queued;
    bool surveys = (queued || scheduler->leases) && now_ms >= scheduler->next_survey_ms;
    if (surveys)
        scheduler->next_survey_ms = now_ms + SURVEY_INTERVAL_MS;
    /* With fewer tasks than idle workers, keep the order: workers that have the data come first. */
    if (surveys && (queued == 0 || queued >= workers->waiting.length))
        worker_list_sort_waiting(workers);
    for (GList *link = workers->waiting.head, *next;
         link && (surveys || queue_length(scheduler->queue)); link = next) {
        next = link->next;
        serve(scheduler, link->data, now_ms);
    }
}

static struct member *hear(struct scheduler *scheduler, const struct caller *caller)
{
    return worker_list_hear(&scheduler->workers, caller->id, caller->host, caller->cache,
                            caller->machine, caller->now_ms);
}

void scheduler_ask(struct scheduler *scheduler, const struct caller *caller)
{
    struct member *member = hear(scheduler, caller);
    if (member->lease.assignment) {
        announce_lease(scheduler, member);
        return;
    }
    worker_list_set_waiting(&scheduler->workers, member, true);
    serve(scheduler, member, caller->now_ms);
}

void scheduler_rest(struct scheduler *scheduler, const char *worker_id)
{
    struct member *member = member_of(scheduler, worker_id);
    if (member)
        worker_list_set_waiting(&scheduler->workers, member, false);
}

void scheduler_leave(struct scheduler *scheduler, const char *worker_id)
{
    struct member *member = member_of(scheduler, worker_id);
    if (!member)
        return;
    struct assignment *assignment = member->lease.assignment;
    if (assignment) {
        end_lease(scheduler, member);
        if (!assignment->holder_count)
            queue_again(scheduler, assignment);
    }
    worker_list_remove(&scheduler->workers, member);
}

uint64_t scheduler_heartbeat(struct scheduler *scheduler, const struct caller *caller,
                             const struct digest *key)
{
    struct member *member = hear(scheduler, caller);
    struct assignment *assignment = assignment_of(scheduler, key);
    worker_list_set_waiting(&scheduler->workers, member, false);
    if (!assignment)
        return 0;
    bool has_room = assignment->entry.lane || assignment->in_disputed ||
                    (scheduler->config.reissue_stragglers && assignment->in_running);
    if (has_room && !member->lease.assignment)
        start_lease(scheduler, member, assignment, caller->now_ms);
    return member->lease.assignment == assignment ? member->lease.epoch : 0;
}

static enum ruling rule_on_blame(struct scheduler *scheduler, struct member *member,
                                 const struct digest *blame, uint64_t now_ms)
{
    struct assignment *assignment = member->lease.assignment;
    if (!assignment->dispute)
        assignment->dispute = dispute_new(&scheduler->workers, assignment->task->host,
                                          scheduler->config.workers_are_alike);
    enum dispute_state state = dispute_hear(assignment->dispute, member, blame, now_ms);
    if (state == DISPUTE_OPEN)
        return take_back(scheduler, member) ? RULING_UNSETTLED : RULING_RETRY;
    if (state == DISPUTE_BELIEVED && blame)
        worker_list_note_success(&scheduler->workers, member);
    end_task(scheduler, assignment);
    return state == DISPUTE_BELIEVED ? RULING_ENDED : RULING_UNSETTLED;
}

enum ruling scheduler_report(struct scheduler *scheduler, const struct caller *caller,
                             const struct digest *key, uint64_t epoch, enum claim claim,
                             const struct digest *blame)
{
    struct member *member = hear(scheduler, caller);
    struct assignment *assignment = assignment_of(scheduler, key);
    worker_list_set_waiting(&scheduler->workers, member, false);
    if (!assignment || assignment->has_ended)
        return RULING_IGNORED;
    bool is_holder = member->lease.assignment == assignment && member->lease.epoch == epoch;
    if (claim != CLAIM_DONE && !is_holder)
        return RULING_IGNORED;
    if (claim == CLAIM_BLAME || claim == CLAIM_IMPOSSIBLE)
        return rule_on_blame(scheduler, member, claim == CLAIM_BLAME ? blame : NULL,
                             caller->now_ms);
    if (claim == CLAIM_FAILED) {
        worker_list_note_failure(&scheduler->workers, member, caller->now_ms);
        assignment->failures++;
        return take_back(scheduler, member) ? RULING_ENDED : RULING_RETRY;
    }

    worker_list_note_success(&scheduler->workers, member);
    if (is_holder)
        worker_list_note_time(member, assignment->task->cost_ms,
                              caller->now_ms - member->lease.start_ms);
    if (assignment->dispute)
        dispute_dismiss(assignment->dispute, member, caller->now_ms);
    end_task(scheduler, assignment);
    return RULING_ENDED;
}

struct scheduler_counts scheduler_count(const struct scheduler *scheduler)
{
    return (struct scheduler_counts){queue_length(scheduler->queue) + scheduler->disputed.length,
                                     scheduler->leases, scheduler->reissues};
}

struct worker_view scheduler_view(const struct scheduler *scheduler, const char *worker_id,
                                  uint64_t now_ms)
{
    const struct member *member = member_of(scheduler, worker_id);
    if (!member)
        return (struct worker_view){0};
    const struct assignment *assignment = member->lease.assignment;
    return (struct worker_view){.is_alive = true,
                                .is_set_aside = is_set_aside(scheduler, member, now_ms),
                                .task = assignment ? assignment->task : NULL};
}

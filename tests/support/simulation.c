#include "tests/support/simulation.h"

#define TICK_MS 200
#define LATENCY_MS 1
#define STUCK_AFTER_MS ((uint64_t)30 * 24 * 3600 * 1000)

enum part {
    BASE_PART,
    DIFF_PART,
    COMPARE_PART,
    PART_COUNT
};
enum state {
    IDLE,
    BUSY,
    FINISHED,
    DEAD
};
enum event_kind {
    TICK,
    SPEAK,
    FINISH,
    REQUEST,
    GRANT,
    DROP
};

struct worker {
    char id[12];
    const char *host;
    double speed;
    bool is_broken;
    GHashTable *held; /* shard numbers */
    enum state state;
    uint64_t task, epoch;
    bool has_failed;
    uint64_t sequence; /* of its latest request */
    uint64_t heard;    /* the request that the coordinator would now answer */
    uint64_t attempt;
    uint64_t frozen_until_ms;
};

/* A request carries a copy of its sender's state. */
struct event {
    uint64_t at_ms, serial;
    enum event_kind kind;
    struct worker *worker;
    enum state state;
    uint64_t task, epoch;
    uint64_t number; /* a sequence number, or for FINISH an attempt */
    bool has_failed;
};

struct simulation {
    struct simulation_config config;
    GRand *random;
    struct scheduler *scheduler;
    GPtrArray *workers;
    GSequence *events;
    uint64_t now_ms, serial;

    int64_t run;
    const struct simulated_shard *shards;
    uint64_t first_task; /* tasks are numbered on from run to run */
    uint64_t end_task;
    enum {
        OPEN,
        DONE,
        FAILED
    } * ends;
    unsigned open_count;
    struct simulation_result result;
};

static int soonest_first(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    const struct event *a = left, *b = right;
    if (a->at_ms != b->at_ms)
        return a->at_ms < b->at_ms ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void after(struct simulation *sim, uint64_t delay_ms, struct event event)
{
    event.at_ms = sim->now_ms + delay_ms;
    event.serial = ++sim->serial;
    g_sequence_insert_sorted(sim->events, g_memdup2(&event, sizeof event), soonest_first, NULL);
}

static bool chance(struct simulation *sim, double probability)
{
    return g_rand_double(sim->random) < probability;
}

static double around_one(struct simulation *sim, double spread)
{
    return 1 + spread * (2 * g_rand_double(sim->random) - 1);
}

static uint64_t up_to_leases(struct simulation *sim, int count)
{
    return g_rand_int_range(sim->random, 1, count * (int)sim->config.lease_ms);
}

static void transmit(struct simulation *sim, struct event event)
{
    if (chance(sim, sim->config.loss_chance))
        return;
    do
        after(sim, chance(sim, sim->config.late_chance) ? up_to_leases(sim, 2) : LATENCY_MS, event);
    while (chance(sim, sim->config.repeat_chance));
}

static struct digest digest_of_number(uint64_t number)
{
    struct digest digest;
    g_snprintf(digest.hex, sizeof digest.hex, "%" G_GUINT64_FORMAT, number);
    return digest;
}

static uint64_t number_of(const char *text)
{
    return g_ascii_strtoull(text, NULL, 10);
}

static uint64_t cost_of(const struct simulation *sim, uint64_t index)
{
    const struct simulated_shard *shard = &sim->shards[index / PART_COUNT];
    return index % PART_COUNT == COMPARE_PART ? shard->compare_ms : shard->compile_ms;
}

static void add_task(struct simulation *sim, uint64_t index)
{
    bool is_comparison = index % PART_COUNT == COMPARE_PART;
    struct task task = {.key = digest_of_number(sim->first_task + index),
                        .job = "",
                        .host = is_comparison ? NULL : sim->shards[index / PART_COUNT].host,
                        .data = digest_of_number(index / PART_COUNT),
                        .cost_ms = cost_of(sim, index),
                        .run = sim->run,
                        .finishes_shard = is_comparison};
    scheduler_add(sim->scheduler, &task);
    sim->open_count++;
}

static void note_end(struct simulation *sim, uint64_t task, bool has_failed)
{
    g_assert(task >= sim->first_task);
    uint64_t index = task - sim->first_task, base = index - index % PART_COUNT;
    g_assert(sim->ends[index] == OPEN);
    sim->ends[index] = has_failed ? FAILED : DONE;
    sim->open_count--;
    sim->result.failed_tasks += has_failed;
    sim->result.failed_sound_tasks += has_failed && !sim->shards[index / PART_COUNT].is_poison;
    if (index == base + COMPARE_PART)
        sim->result.finished_shards += !has_failed;
}

static void speak(struct simulation *sim, struct worker *worker)
{
    worker->sequence++;
    transmit(sim, (struct event){.kind = REQUEST,
                                 .worker = worker,
                                 .state = worker->state,
                                 .task = worker->task,
                                 .epoch = worker->epoch,
                                 .number = worker->sequence,
                                 .has_failed = worker->has_failed});
    after(sim, sim->config.lease_ms / 10,
          (struct event){.kind = SPEAK, .worker = worker, .number = worker->sequence});
}

static void add_worker(struct simulation *sim, struct worker like, uint64_t delay_ms)
{
    struct worker *worker = g_new(struct worker, 1);
    *worker = (struct worker){.host = like.host,
                              .speed = like.speed,
                              .is_broken = like.is_broken,
                              .held = g_hash_table_new(NULL, NULL)};
    g_snprintf(worker->id, sizeof worker->id, "%u", sim->workers->len);
    g_ptr_array_add(sim->workers, worker);
    after(sim, delay_ms, (struct event){.kind = SPEAK, .worker = worker});
}

static void start_task(struct simulation *sim, struct worker *worker, const struct event *grant)
{
    if (grant->task < sim->first_task)
        return;
    if (chance(sim, sim->config.death_chance)) {
        worker->state = DEAD;
        add_worker(sim, *worker, up_to_leases(sim, 2));
        return;
    }
    if (chance(sim, sim->config.freeze_chance))
        worker->frozen_until_ms = sim->now_ms + up_to_leases(sim, 3);
    uint64_t index = grant->task - sim->first_task;
    worker->state = BUSY;
    worker->task = grant->task;
    worker->epoch = grant->epoch;
    worker->has_failed = worker->is_broken || sim->shards[index / PART_COUNT].is_poison;
    sim->result.fetches += g_hash_table_add(worker->held, GSIZE_TO_POINTER(index / PART_COUNT));
    double true_ms = cost_of(sim, index) * around_one(sim, sim->config.cost_error) / worker->speed;
    after(sim, worker->has_failed ? 1 : (uint64_t)true_ms,
          (struct event){.kind = FINISH, .worker = worker, .number = ++worker->attempt});
}

static void on_grant(const char *worker_id, const struct task *task, uint64_t epoch, void *data)
{
    struct simulation *sim = data;
    struct worker *worker = sim->workers->pdata[number_of(worker_id)];
    g_assert(!task->host || g_str_equal(task->host, worker->host));
    transmit(sim, (struct event){.kind = GRANT,
                                 .worker = worker,
                                 .task = number_of(task->key.hex),
                                 .epoch = epoch,
                                 .number = worker->heard});
}

static void on_loss(const char *worker_id G_GNUC_UNUSED, const struct task *task, bool gave_up,
                    void *data)
{
    if (gave_up)
        note_end(data, number_of(task->key.hex), true);
}

static void hear_result(struct simulation *sim, const struct caller *caller,
                        const struct event *request)
{
    struct digest key = digest_of_number(request->task);
    enum claim claim = request->has_failed ? CLAIM_FAILED : CLAIM_DONE;
    if (scheduler_report(sim->scheduler, caller, &key, request->epoch, claim, NULL) != RULING_ENDED)
        return;
    note_end(sim, request->task, request->has_failed);
    scheduler_settle(sim->scheduler, &key);
    uint64_t index = request->task - sim->first_task, base = index - index % PART_COUNT;
    if (index != base + COMPARE_PART && sim->ends[base + BASE_PART] == DONE &&
        sim->ends[base + DIFF_PART] == DONE)
        add_task(sim, base + COMPARE_PART);
}

/* Unlike the real dispatcher, this passes repeated and overtaken requests on. */
static void hear(struct simulation *sim, const struct event *request)
{
    struct worker *worker = request->worker;
    struct caller caller = {worker->id, worker->host, worker->id, sim->now_ms, NULL};
    worker->heard = request->number;
    if (request->state == BUSY) {
        struct digest key = digest_of_number(request->task);
        uint64_t epoch = scheduler_heartbeat(sim->scheduler, &caller, &key);
        transmit(sim, (struct event){.kind = epoch ? GRANT : DROP,
                                     .worker = worker,
                                     .task = request->task,
                                     .epoch = epoch,
                                     .number = request->number});
        return;
    }
    if (request->state == FINISHED)
        hear_result(sim, &caller, request);
    scheduler_ask(sim->scheduler, &caller);
    if (request->state == FINISHED)
        scheduler_advance(sim->scheduler, sim->now_ms);
}

static void act(struct simulation *sim, struct worker *worker, const struct event *event)
{
    if (event->number != (event->kind == FINISH ? worker->attempt : worker->sequence))
        return;
    if (event->kind == GRANT) {
        if (worker->state == BUSY)
            worker->epoch = event->task == worker->task ? event->epoch : worker->epoch;
        else
            start_task(sim, worker, event);
        return;
    }
    if (event->kind != SPEAK) {
        worker->state = event->kind == FINISH ? FINISHED : IDLE;
        worker->attempt++;
    }
    speak(sim, worker);
}

static void step(struct simulation *sim)
{
    GSequenceIter *first = g_sequence_get_begin_iter(sim->events);
    struct event event = *(struct event *)g_sequence_get(first);
    g_sequence_remove(first);
    sim->now_ms = event.at_ms;
    if (event.kind == TICK) {
        scheduler_advance(sim->scheduler, sim->now_ms);
        after(sim, TICK_MS, event);
    } else if (event.kind == REQUEST) {
        hear(sim, &event);
    } else if (event.worker->frozen_until_ms > sim->now_ms) {
        after(sim, event.worker->frozen_until_ms - sim->now_ms, event);
    } else if (event.worker->state != DEAD) {
        act(sim, event.worker, &event);
    }
}

static void worker_free(void *data)
{
    struct worker *worker = data;
    g_hash_table_unref(worker->held);
    g_free(worker);
}

struct simulation *simulation_new(const struct simulation_config *config)
{
    struct simulation *sim = g_new(struct simulation, 1);
    *sim = (struct simulation){
        .config = *config,
        .random = g_rand_new_with_seed(config->seed),
        .scheduler = scheduler_new(&(struct scheduler_config){
            config->lease_ms, config->reissue_stragglers, on_grant, on_loss, sim, false}),
        .workers = g_ptr_array_new_with_free_func(worker_free),
        .events = g_sequence_new(g_free),
    };
    for (unsigned i = 0; i < config->worker_count; i++) {
        struct worker like = {
            .host = config->hosts ? config->hosts[i % g_strv_length((GStrv)config->hosts)] : "host",
            .speed = around_one(sim, config->speed_spread),
            .is_broken = i >= config->worker_count - config->broken_count};
        add_worker(sim, like, 0);
    }
    after(sim, 0, (struct event){.kind = TICK});
    return sim;
}

void simulation_free(struct simulation *simulation)
{
    scheduler_free(simulation->scheduler);
    g_sequence_free(simulation->events);
    g_ptr_array_unref(simulation->workers);
    g_rand_free(simulation->random);
    g_free(simulation);
}

static uint64_t ideal_ms(const struct simulation *sim, unsigned shard_count)
{
    double total_speed = 0, top_speed = 0, total_ms = 0, longest_ms = 0;
    for (unsigned i = 0; i < sim->config.worker_count - sim->config.broken_count; i++) {
        const struct worker *worker = sim->workers->pdata[i];
        total_speed += worker->speed;
        top_speed = MAX(top_speed, worker->speed);
    }
    for (const struct simulated_shard *s = sim->shards; s < sim->shards + shard_count; s++) {
        total_ms += (double)(2 * s->compile_ms + s->compare_ms);
        longest_ms = MAX(longest_ms, (double)(s->compile_ms + s->compare_ms));
    }
    return (uint64_t)MAX(total_ms / total_speed, longest_ms / top_speed);
}

struct simulation_result simulation_run(struct simulation *simulation,
                                        const struct simulated_shard *shards, unsigned count)
{
    struct simulation *sim = simulation;
    sim->first_task = sim->end_task;
    for (uint64_t idle_until_ms = sim->now_ms + sim->config.lease_ms; sim->now_ms < idle_until_ms;)
        step(sim);
    sim->run++;
    sim->shards = shards;
    sim->end_task += (uint64_t)count * PART_COUNT;
    sim->ends = g_malloc0_n((size_t)count * PART_COUNT, sizeof *sim->ends);
    sim->result = (struct simulation_result){.ideal_ms = ideal_ms(sim, count)};
    uint64_t start_ms = sim->now_ms, earlier_reissues = scheduler_count(sim->scheduler).reissues;
    for (uint64_t index = 0; index < (uint64_t)count * PART_COUNT; index++)
        if (index % PART_COUNT != COMPARE_PART)
            add_task(sim, index);
    scheduler_advance(sim->scheduler, sim->now_ms);
    while (sim->open_count) {
        g_assert(sim->now_ms < start_ms + STUCK_AFTER_MS);
        step(sim);
    }
    struct scheduler_counts counts = scheduler_count(sim->scheduler);
    g_assert(counts.queued == 0 && counts.leases == 0);
    sim->result.elapsed_ms = sim->now_ms - start_ms;
    sim->result.reissues = counts.reissues - earlier_reissues;
    g_clear_pointer(&sim->ends, g_free);
    return sim->result;
}

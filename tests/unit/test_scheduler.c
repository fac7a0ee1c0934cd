/* The scheduler's rules, one story each. Task "a7" is called a and costs 7 seconds. */
#include "coordinator/scheduler/dispute.h"
#include "coordinator/scheduler/scheduler.h"
#include "tests/support/unit.h"

#define LEASE_MS 30000

static struct scheduler *scheduler;
static GString *trace;
static uint64_t now_ms;

static void on_grant(const char *worker, const struct task *task, uint64_t epoch,
                     void *data G_GNUC_UNUSED)
{
    g_string_append_printf(trace, " %s:%s#%d", worker, task->key.hex, (int)epoch);
}

static void on_loss(const char *worker, const struct task *task, bool gave_up,
                    void *data G_GNUC_UNUSED)
{
    if (task)
        g_string_append_printf(trace, " %s lost %s%s", worker, task->key.hex, gave_up ? "!" : "");
}

static void start(bool reissue_stragglers)
{
    g_clear_pointer(&scheduler, scheduler_free);
    scheduler = scheduler_new(&(struct scheduler_config){.lease_ms = LEASE_MS,
                                                         .reissue_stragglers = reissue_stragglers,
                                                         .on_grant = on_grant,
                                                         .on_loss = on_loss});
    g_string_truncate(trace, 0);
    now_ms = 0;
}

static struct digest named(const char *name)
{
    struct digest digest;
    g_strlcpy(digest.hex, name, sizeof digest.hex);
    return digest;
}

static void add_like(const char *name, struct task task)
{
    task.key = named(name);
    task.job = "{}";
    task.cost_ms = g_ascii_strtoull(name + 1, NULL, 10) * 1000;
    scheduler_add(scheduler, &task);
}

static void add(const char *name)
{
    add_like(name, (struct task){0});
}

static struct caller caller(const char *worker)
{
    return (struct caller){worker, g_str_equal(worker, "arm") ? "arm64" : "x64", worker, now_ms,
                           g_str_has_prefix(worker, "core") ? "shared" : NULL};
}

static void ask(const char *worker)
{
    struct caller from = caller(worker);
    scheduler_ask(scheduler, &from);
}

static uint64_t heartbeat(const char *worker, const char *name)
{
    struct caller from = caller(worker);
    struct digest key = named(name);
    return scheduler_heartbeat(scheduler, &from, &key);
}

static enum ruling report(const char *worker, const char *name, uint64_t epoch, enum claim claim)
{
    struct caller from = caller(worker);
    struct digest key = named(name);
    return scheduler_report(scheduler, &from, &key, epoch, claim, NULL);
}

/* Asks, and at once reports on what it was given. Returns that task. */
static const struct task *work(const char *worker, enum claim claim)
{
    ask(worker);
    const struct task *task = scheduler_view(scheduler, worker, now_ms).task;
    assert_non_null(task);
    report(worker, task->key.hex, heartbeat(worker, task->key.hex), claim);
    return task;
}

static void advance(uint64_t ms)
{
    scheduler_advance(scheduler, now_ms += ms);
}

#define expect(expected)                                                                           \
    do {                                                                                           \
        assert_string_equal(trace->str + (trace->len > 0), expected);                              \
        g_string_truncate(trace, 0);                                                               \
    } while (0)

UNIT_TEST(comparisons_go_first_then_the_longest_of_the_oldest_run)
{
    start(false);
    add_like("late9", (struct task){.run = 2});
    add("a1");
    add("b5");
    add_like("c0", (struct task){.finishes_shard = true});
    for (int i = 0; i < 4; i++)
        work("w", CLAIM_DONE);
    expect("w:c0#1 w:b5#2 w:a1#3 w:late9#4");
}

UNIT_TEST(a_silent_worker_loses_its_lease_and_a_task_ends_once)
{
    start(false);
    add("a1");
    ask("w1");
    ask("w1");
    advance(LEASE_MS - 1);
    ask("w2");
    expect("w1:a1#1 w1:a1#1");
    advance(1);
    expect("w1 lost a1 w2:a1#2");
    assert_int_equal(heartbeat("w1", "a1"), 0);
    assert_int_equal(report("w1", "a1", 1, CLAIM_FAILED), RULING_IGNORED);
    assert_int_equal(report("w1", "a1", 1, CLAIM_DONE), RULING_ENDED);
    assert_int_equal(report("w2", "a1", 2, CLAIM_DONE), RULING_IGNORED);
}

UNIT_TEST(a_worker_that_is_still_at_its_task_after_a_restart_keeps_it)
{
    start(false);
    add("a1");
    assert_int_equal(heartbeat("survivor", "a1"), 1);
    ask("other");
    expect("");

    start(true);
    add("a1");
    ask("quicker");
    assert_int_equal(heartbeat("survivor", "a1"), 2);
}

UNIT_TEST(a_task_goes_only_to_its_host)
{
    start(false);
    add_like("a9", (struct task){.host = "arm64"});
    add("b1");
    work("w", CLAIM_DONE);
    ask("w");
    ask("arm");
    expect("w:b1#1 arm:a9#2");
}

UNIT_TEST(a_task_follows_its_data_unless_it_is_urgent)
{
    start(false);
    add_like("a1", (struct task){.data = named("slice")});
    work("holder", CLAIM_DONE);
    ask("other");
    ask("holder");
    add_like("b1", (struct task){.data = named("slice")});
    advance(0);
    expect("holder:a1#1 holder:b1#2");

    add_like("c9", (struct task){.data = named("slice")});
    add("d1");
    advance(0);
    expect("other:c9#3");
}

UNIT_TEST(pull_requests_overtake_nightly_work_without_starving_it)
{
    start(false);
    for (int i = 0; i < 200; i++) {
        g_autofree char *name = g_strdup_printf("t1-%d", i);
        add_like(name, (struct task){.priority = i < 100 ? PLAN_NIGHTLY : PLAN_PULL_REQUEST});
    }
    assert_int_equal(work("w", CLAIM_DONE)->priority, PLAN_PULL_REQUEST);
    int nightly = 0;
    for (int i = 1; i < 17 * 4; i++)
        nightly += work("w", CLAIM_DONE)->priority == PLAN_NIGHTLY;
    assert_int_equal(nightly, 4);
}

UNIT_TEST(adding_a_task_again_raises_its_priority)
{
    start(false);
    add("a9");
    add("b1");
    add_like("b1", (struct task){.priority = PLAN_PULL_REQUEST});
    ask("w");
    expect("w:b1#1");
    assert_int_equal(scheduler_count(scheduler).queued, 1);
}

UNIT_TEST(a_failing_worker_is_set_aside_and_spends_no_retries)
{
    start(false);
    const char *const names[] = {"a9", "b5", "c4", "d3", "e2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        add(names[i]);
    ask("good");
    for (int i = 0; i < WORKER_SET_ASIDE_FAILURES; i++)
        work("bad", CLAIM_FAILED);
    ask("bad");
    expect("good:a9#1 bad:b5#2 bad:c4#3 bad:d3#4");
    assert_true(scheduler_view(scheduler, "bad", now_ms).is_set_aside);

    advance(LEASE_MS / 2);
    heartbeat("good", "a9");
    ask("bad");
    advance(LEASE_MS / 2);
    expect("bad:e2#5");
}

UNIT_TEST(a_task_that_keeps_failing_or_killing_its_workers_ends)
{
    start(false);
    add("a1");
    for (int attempt = 1; attempt <= SCHEDULER_FAILURES_MAX; attempt++) {
        ask("only");
        assert_int_equal(report("only", "a1", attempt, CLAIM_FAILED),
                         attempt < SCHEDULER_FAILURES_MAX ? RULING_RETRY : RULING_ENDED);
    }
    add("b1");
    for (int attempt = 1; attempt <= SCHEDULER_LOSSES_MAX; attempt++) {
        ask("victim");
        advance(LEASE_MS);
        assert_int_equal(g_str_has_suffix(trace->str, "lost b1!"), attempt == SCHEDULER_LOSSES_MAX);
    }
    assert_int_equal(scheduler_count(scheduler).queued, 0);
}

UNIT_TEST(a_straggler_is_reissued_only_if_that_is_wanted)
{
    for (int wanted = 0; wanted <= 1; wanted++) {
        start(wanted);
        add("a4");
        ask("slow");
        ask("idle");
        advance(4000);
        expect("slow:a4#1");
        advance(5000);
        expect(wanted ? "idle:a4#2" : "");
    }
    assert_int_equal(report("idle", "a4", 2, CLAIM_DONE), RULING_ENDED);
    assert_int_equal(heartbeat("slow", "a4"), 0);
}

/* `fault` is NULL for success, and "" for "no worker could do this". */
static enum ruling testify(const char *worker, const char *fault)
{
    ask(worker);
    const struct task *task = scheduler_view(scheduler, worker, now_ms).task;
    if (!task)
        return RULING_IGNORED;
    struct caller from = caller(worker);
    struct digest key = task->key;
    struct digest blame = named(fault ? fault : "");
    enum claim claim = fault && *fault ? CLAIM_BLAME : CLAIM_IMPOSSIBLE;
    return scheduler_report(scheduler, &from, &key, heartbeat(worker, key.hex),
                            fault ? claim : CLAIM_DONE, &blame);
}

static bool is_set_aside(const char *worker)
{
    return scheduler_view(scheduler, worker, now_ms).is_set_aside;
}

UNIT_TEST(blame_waits_for_another_worker_and_the_one_that_was_wrong_is_set_aside)
{
    const char *const faults[] = {"killed", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        start(false);
        heartbeat("good", "nothing");
        add("a1");
        assert_int_equal(testify("bad", faults[i]), RULING_RETRY);
        assert_int_equal(testify("bad", faults[i]), RULING_IGNORED);
        assert_int_equal(testify("good", NULL), RULING_ENDED);
        assert_true(is_set_aside("bad"));
        assert_false(is_set_aside("good"));
    }
}

UNIT_TEST(a_faulty_worker_cannot_fail_a_task_that_a_slow_one_is_doing)
{
    start(true);
    add("a4");
    ask("slow");
    advance(9000);
    assert_int_equal(testify("bad", ""), RULING_RETRY);
    assert_int_equal(testify("bad", ""), RULING_IGNORED);
    assert_int_equal(report("slow", "a4", 1, CLAIM_DONE), RULING_ENDED);
    assert_true(is_set_aside("bad"));
}

UNIT_TEST(a_lone_worker_confirms_its_own_blame_or_gives_up)
{
    start(false);
    add("a1");
    assert_int_equal(testify("only", "killed"), RULING_RETRY);
    assert_int_equal(testify("only", "crash"), RULING_RETRY);
    assert_int_equal(testify("only", "crash"), RULING_ENDED);
    add("b1");
    for (int i = 1; i <= DISPUTE_ATTEMPTS_MAX; i++) {
        g_autofree char *fault = g_strdup_printf("killed in method %d", i);
        assert_int_equal(testify("only", fault),
                         i < DISPUTE_ATTEMPTS_MAX ? RULING_RETRY : RULING_UNSETTLED);
    }
}

/* Up to three workers refuse everything. The others tell the truth about a task that may crash. */
UNIT_TEST(in_any_order_the_sound_workers_decide)
{
    const char *const workers[] = {"bad1", "bad2", "bad3", "good1", "good2"};
    for (uint32_t seed = 0; seed < 500; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        int first = g_rand_int_range(random, 0, 4);
        int end = g_rand_int_range(random, 4, 6);
        const char *truth = g_rand_boolean(random) ? "crash" : NULL;
        start(false);
        for (int i = first; i < end; i++)
            heartbeat(workers[i], "nothing");
        add("a1");
        enum ruling ruling = RULING_RETRY;
        const char *last = "";
        for (int turn = 0; turn < 1000 && ruling < RULING_ENDED; turn++) {
            last = workers[g_rand_int_range(random, first, end)];
            ruling = testify(last, *last == 'b' ? "" : truth);
        }
        assert_int_equal(ruling, RULING_ENDED);
        assert_true(g_str_has_prefix(last, "good"));
    }
}

UNIT_TEST(a_task_that_needs_a_machine_waits_until_it_is_empty_and_keeps_it_so)
{
    start(true);
    add("a1");
    ask("core1");
    add_like("b9", (struct task){.needs_machine = true});
    add("c1");
    ask("core2");
    expect("core1:a1#1");
    report("core1", "a1", 1, CLAIM_DONE);
    ask("core1");
    advance(1000);
    expect("core1:b9#2");
    work("other", CLAIM_DONE);
    ask("other");
    advance(LEASE_MS - 2000);
    expect("other:c1#3");
    add("d1");
    scheduler_leave(scheduler, "other");
    scheduler_leave(scheduler, "core1");
    advance(1);
    expect("core2:b9#4");
}

UNIT_TEST(in_any_order_no_task_shares_a_machine_with_one_that_needs_it)
{
    static const char *const workers[] = {"core1", "core2", "core3"};
    g_autoptr(GRand) random = g_rand_new_with_seed(18);
    start(true);
    for (int turn = 0; turn < 3000 || scheduler_count(scheduler).queued > 0; turn++) {
        assert_in_range(turn, 0, 10000);
        g_autofree char *name = g_strdup_printf("t%d.%d", g_rand_int_range(random, 1, 9), turn);
        if (turn < 3000 && g_rand_int_range(random, 0, 8) == 0)
            add_like(name, (struct task){.needs_machine = g_rand_boolean(random)});
        const char *worker = workers[g_rand_int_range(random, 0, 3)];
        const struct task *task = scheduler_view(scheduler, worker, now_ms).task;
        if (task)
            report(worker, task->key.hex, heartbeat(worker, task->key.hex), CLAIM_DONE);
        else
            ask(worker);
        advance(100);
        for (size_t i = 0; i < G_N_ELEMENTS(workers); i++) {
            task = scheduler_view(scheduler, workers[i], now_ms).task;
            assert_true(!task || !task->needs_machine || scheduler_count(scheduler).leases == 1);
        }
    }
}

int main(void)
{
    trace = g_string_new(NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparisons_go_first_then_the_longest_of_the_oldest_run),
        cmocka_unit_test(a_silent_worker_loses_its_lease_and_a_task_ends_once),
        cmocka_unit_test(a_worker_that_is_still_at_its_task_after_a_restart_keeps_it),
        cmocka_unit_test(a_task_goes_only_to_its_host),
        cmocka_unit_test(a_task_follows_its_data_unless_it_is_urgent),
        cmocka_unit_test(pull_requests_overtake_nightly_work_without_starving_it),
        cmocka_unit_test(adding_a_task_again_raises_its_priority),
        cmocka_unit_test(a_failing_worker_is_set_aside_and_spends_no_retries),
        cmocka_unit_test(a_task_that_keeps_failing_or_killing_its_workers_ends),
        cmocka_unit_test(blame_waits_for_another_worker_and_the_one_that_was_wrong_is_set_aside),
        cmocka_unit_test(a_faulty_worker_cannot_fail_a_task_that_a_slow_one_is_doing),
        cmocka_unit_test(a_lone_worker_confirms_its_own_blame_or_gives_up),
        cmocka_unit_test(in_any_order_the_sound_workers_decide),
        cmocka_unit_test(a_task_that_needs_a_machine_waits_until_it_is_empty_and_keeps_it_so),
        cmocka_unit_test(in_any_order_no_task_shares_a_machine_with_one_that_needs_it),
        cmocka_unit_test(a_straggler_is_reissued_only_if_that_is_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

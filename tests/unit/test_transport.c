/* A real dispatcher, HTTP server and worker, with a job that copies a blob. */
#include <curl/curl.h>
#include <signal.h>
#include <sodium.h>

#include "base/files.h"
#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/http/server.h"
#include "coordinator/store/state.h"
#include "tests/support/unit.h"
#include "worker/worker.h"

#define PATIENCE_US (20 * G_TIME_SPAN_SECOND)

struct farm {
    char *folder, *cache, *address;
    struct blobs *blobs;
    struct farm_key key;
    struct dispatcher *dispatcher;
    struct http_server *server;
    GAsyncQueue *ends;
    GThread *worker;
};

static GAsyncQueue *job_events;

/* Publishes its input with a mark added; or fails, or waits to be cancelled, as it is told. */
static json_t *run_job(const json_t *job, const struct workspace *workspace, GError **error)
{
    const char *order = json_string_value(json_object_get(job, "order"));
    struct digest digest;
    if (g_str_equal(order, "hang")) {
        g_async_queue_push(job_events, (void *)"started");
        while (!*workspace->cancel)
            g_usleep(1000);
        g_async_queue_push(job_events, (void *)"cancelled");
    }
    if (!digest_parse(order, &digest)) {
        (g_str_equal(order, "impossible") ? error_input : error_system)(error, "it is %s", order);
        return NULL;
    }
    g_autofree char *in = g_build_filename(workspace->lent.folder, "in", NULL);
    g_autofree char *out = g_build_filename(workspace->lent.folder, "out", NULL);
    g_autofree char *content = NULL;
    if (!cache_link(workspace->cache, &digest, in, error) ||
        !g_file_get_contents(in, &content, NULL, error))
        return NULL;
    g_autofree char *marked = g_strconcat(content, "!", NULL);
    if (!files_write(out, text_of(marked), error) ||
        !cache_publish(workspace->cache, out, &digest, error))
        return NULL;
    return json_pack("{s:s}", "blob", digest.hex);
}

static void *run_worker(void *data)
{
    struct farm *farm = data;
    struct worker_config config = {.url = http_server_url(farm->server),
                                   .key = &farm->key,
                                   .name = "w",
                                   .cache_folder = farm->cache,
                                   .cache_limit_bytes = 1 << 20,
                                   .run_job = run_job};
    GError *error = NULL;
    worker_run(&config, &error);
    return error;
}

static void on_end(struct task_end *end, void *ends)
{
    g_async_queue_push(ends, end);
}

static void start_dispatcher(struct farm *farm)
{
    struct dispatcher_config config = {farm->address, &farm->key, on_end, farm->ends,
                                       .lease_ms = 1000};
    assert_non_null(farm->dispatcher = dispatcher_start(&config, NULL));
}

static int setup(void **state)
{
    folder_setup(state);
    struct farm *farm = g_new0(struct farm, 1);
    farm->folder = *state;
    farm->blobs = state_open_blobs(farm->folder, NULL);
    farm->cache = g_build_filename(farm->folder, "cache", NULL);
    farm->address = g_strconcat("ipc://", farm->folder, "/socket", NULL);
    farm->ends = g_async_queue_new();
    randombytes_buf(&farm->key, sizeof farm->key);
    start_dispatcher(farm);
    struct http_config config = {"127.0.0.1", 0, &farm->key, farm->blobs,
                                 .dispatcher_address = farm->address};
    assert_non_null(farm->server = http_server_start(&config, NULL));
    farm->worker = g_thread_new("worker", run_worker, farm);
    *state = farm;
    return 0;
}

static void stop_worker(struct farm *farm)
{
    if (!farm->worker)
        return;
    raise(SIGTERM);
    assert_null(g_thread_join(g_steal_pointer(&farm->worker)));
}

static int teardown(void **state)
{
    struct farm *farm = *state;
    dispatcher_stop(farm->dispatcher);
    stop_worker(farm);
    http_server_stop(farm->server);
    g_async_queue_unref(farm->ends);
    blobs_unref(farm->blobs);
    g_free(farm->cache);
    g_free(farm->address);
    *state = farm->folder;
    g_free(farm);
    return folder_teardown(state);
}

static struct digest add(struct farm *farm, const char *order)
{
    g_autofree char *job = g_strdup_printf("{\"order\": \"%s\"}", order);
    struct task task = {.key = digest_of(text_of(job)), .job = job, .cost_ms = 1};
    dispatcher_add(farm->dispatcher, &task);
    return task.key;
}

static struct digest add_copy(struct farm *farm, const char *content, enum blob_encoding encoding)
{
    struct digest digest;
    assert_true(blobs_put(farm->blobs, text_of(content), encoding, &digest, NULL));
    add(farm, digest.hex);
    return digest;
}

static struct task_end *next_end(struct farm *farm)
{
    struct task_end *end = g_async_queue_timeout_pop(farm->ends, PATIENCE_US);
    assert_non_null(end);
    return end;
}

static void expect_copy(struct farm *farm, const char *expected, bool settle)
{
    struct task_end *end = next_end(farm);
    struct digest digest;
    assert_string_equal(end->failure ? end->failure->message : "", "");
    assert_true(json_to_digest(json_object_get(end->result, "blob"), &digest));
    g_autoptr(GBytes) content = blobs_read(farm->blobs, &digest, NULL);
    assert_true(text_equals(text_of_bytes(content), expected));
    if (settle)
        dispatcher_settle(farm->dispatcher, &end->key);
    task_end_free(end);
}

static json_int_t count(struct farm *farm, const char *name)
{
    json_auto_t *snapshot = dispatcher_snapshot(farm->dispatcher);
    json_t *of_worker =
        json_object_get(json_array_get(json_object_get(snapshot, "workers"), 0), name);
    return json_integer_value(of_worker ? of_worker : json_object_get(snapshot, name));
}

static void expect_event(const char *expected)
{
    const char *event = g_async_queue_timeout_pop(job_events, PATIENCE_US);
    assert_string_equal(event ? event : "nothing", expected);
}

UNIT_TEST(blobs_travel_both_ways_in_either_encoding)
{
    add_copy(*state, "plain", BLOB_PLAIN);
    expect_copy(*state, "plain!", true);
    add_copy(*state, "packed", BLOB_ZSTD);
    expect_copy(*state, "packed!", true);
    add_copy(*state, "", BLOB_PLAIN);
    expect_copy(*state, "!", true);
}

UNIT_TEST(a_cached_blob_is_fetched_again_only_if_corrupt)
{
    struct farm *farm = *state;
    struct digest digest;
    for (int i = 0; i < 2; i++) {
        digest = add_copy(farm, "sound", BLOB_ZSTD);
        expect_copy(farm, "sound!", true);
    }
    assert_int_equal(count(farm, "cache_misses"), 1);
    g_autofree char *cached = g_build_filename(farm->cache, "blobs", digest.hex, NULL);
    assert_true(files_write(cached, text_of("wrong"), NULL));
    add_copy(farm, "sound", BLOB_ZSTD);
    expect_copy(farm, "sound!", true);
    assert_int_equal(count(farm, "cache_misses"), 2);
}

UNIT_TEST(an_impossible_job_is_tried_twice_and_a_failing_one_four_times)
{
    struct farm *farm = *state;
    const struct {
        const char *order, *message;
        int code, failed_so_far;
    } cases[] = {{"impossible", "it is impossible", ERROR_INPUT, 2},
                 {"broken", "it is broken", ERROR_SYSTEM, 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct digest key = add(farm, cases[i].order);
        struct task_end *end = next_end(farm);
        assert_string_equal(end->failure->message, cases[i].message);
        assert_int_equal(end->failure->code, cases[i].code);
        assert_int_equal(count(farm, "failed"), cases[i].failed_so_far);
        dispatcher_settle(farm->dispatcher, &key);
        task_end_free(end);
    }
}

UNIT_TEST(a_withdrawn_task_is_cancelled)
{
    struct farm *farm = *state;
    struct digest key = add(farm, "hang");
    expect_event("started");
    dispatcher_withdraw(farm->dispatcher, &key);
    expect_event("cancelled");
    add_copy(farm, "next", BLOB_PLAIN);
    expect_copy(farm, "next!", true);
}

UNIT_TEST(sigterm_hands_the_lease_back)
{
    struct farm *farm = *state;
    add(farm, "hang");
    expect_event("started");
    stop_worker(farm);
    expect_event("cancelled");
    assert_int_equal(count(farm, "queued"), 1);
    assert_int_equal(count(farm, "lost"), 0);
}

UNIT_TEST(an_unacknowledged_result_outlives_the_coordinator)
{
    struct farm *farm = *state;
    add_copy(farm, "twice", BLOB_PLAIN);
    expect_copy(farm, "twice!", false);
    dispatcher_stop(farm->dispatcher);
    start_dispatcher(farm);
    add_copy(farm, "twice", BLOB_PLAIN);
    expect_copy(farm, "twice!", true);
}

int main(void)
{
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return 1;
    signal(SIGPIPE, SIG_IGN);
    job_events = g_async_queue_new();
#define FARM_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)
    const struct CMUnitTest tests[] = {
        FARM_TEST(blobs_travel_both_ways_in_either_encoding),
        FARM_TEST(a_cached_blob_is_fetched_again_only_if_corrupt),
        FARM_TEST(an_impossible_job_is_tried_twice_and_a_failing_one_four_times),
        FARM_TEST(a_withdrawn_task_is_cancelled),
        FARM_TEST(sigterm_hands_the_lease_back),
        FARM_TEST(an_unacknowledged_result_outlives_the_coordinator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

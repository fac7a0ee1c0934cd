#include "coordinator/store/record.h"

/* Every shard has these keys, null where it has no such result. */
static const char *const first_names[] = {"base", "diff", RESULT_COMPARISON, NULL};

static json_t *shard_to_json(const struct stored_shard *shard)
{
    json_t *results = json_object();
    for (unsigned i = 0; i < shard->result_count; i++)
        json_object_set_new(results, shard->results[i].name,
                            json_from_digest(&shard->results[i].file));
    json_t *json =
        json_pack("{so so so}", "results", results, "final", json_from_digest(&shard->final),
                  "failure", json_from_string(shard->failure));
    for (const char *const *name = first_names; *name; name++) {
        json_t *file = json_object_get(results, *name);
        json_object_set(json, *name, file ? file : json_null());
    }
    return json;
}

json_t *record_to_json(const struct stored_run *run)
{
    json_t *shards = json_array();
    for (unsigned i = 0; i < run->plan->shards->len; i++)
        json_array_append_new(shards, shard_to_json(&run->shards[i]));
    return json_pack("{s:I, s:s, s:o, s:I, s:I, s:o, s:o}", "id", (json_int_t)run->id, "state",
                     run_state_name(run->state), "message", json_from_string(run->message),
                     "created_unix_ms", (json_int_t)run->created_ms, "ended_unix_ms",
                     (json_int_t)run->ended_ms, "plan", plan_to_json(run->plan), "shards", shards);
}

static bool read_shard(const json_t *json, struct stored_shard *shard)
{
    shard->failure = json_copy_string(json, "failure");
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(json, "results"), name, value) {
        struct digest file;
        if (!digest_parse(json_string_value(value), &file))
            return false;
        stored_shard_set(shard, name, &file);
    }
    return json_to_digest(json_object_get(json, "final"), &shard->final);
}

static bool read_run(json_t *json, struct stored_run *run)
{
    json_int_t id, created_ms, ended_ms;
    const char *state;
    json_t *shards;
    if (json_unpack(json, "{s:I, s:s, s:I, s:I, s:o}", "id", &id, "state", &state,
                    "created_unix_ms", &created_ms, "ended_unix_ms", &ended_ms, "shards",
                    &shards) != 0 ||
        json_array_size(shards) != run->plan->shards->len)
        return false;
    run->id = id;
    run->state = run_state_named(state);
    run->message = json_copy_string(json, "message");
    run->created_ms = created_ms;
    run->ended_ms = ended_ms;
    run->shards = g_new0(struct stored_shard, run->plan->shards->len);
    for (unsigned i = 0; i < run->plan->shards->len; i++)
        if (!read_shard(json_array_get(shards, i), &run->shards[i]))
            return false;
    return run->state != RUN_STATE_COUNT;
}

struct stored_run *record_from_json(json_t *json, GError **error)
{
    struct stored_run *run = g_new0(struct stored_run, 1);
    run->plan = plan_from_json(json_object_get(json, "plan"), error);
    if (run->plan && read_run(json, run))
        return run;
    if (run->plan)
        error_input(error, "the farm's record of the run is malformed");
    stored_run_free(run);
    return NULL;
}

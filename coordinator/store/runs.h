/* Runs and their shards in the store. The writers leave failures to store_commit(). */
#pragma once

#include "coordinator/store/shard.h"
#include "coordinator/store/store.h"
#include "protocol/plan/plan.h"

/* The owner of a farm's runs. A command that runs its own has a name of its own. */
#define RUN_OWNER_SERVICE "service"
#define RUN_KILLED_MESSAGE "its command was killed"

enum run_state {
    RUN_RUNNING,
    RUN_COMPLETE,
    RUN_INCOMPLETE, /* some shard could not be done */
    RUN_REFUSED,    /* a worker found its input unusable */
    RUN_CANCELLED,
    RUN_STATE_COUNT,
};

const char *run_state_name(enum run_state state);
/* RUN_STATE_COUNT for an unknown name. */
enum run_state run_state_named(const char *name);

/* A run as the store had it at one moment. */
struct stored_run {
    int64_t id;
    enum run_state state;
    char *message; /* why it is not complete, or is not in its series; or NULL */
    int64_t created_ms;
    int64_t ended_ms;
    struct plan *plan;
    struct stored_shard *shards; /* one for each of the plan's */
    struct blobs *blobs;         /* its files on this machine */
    struct http_client *farm;    /* borrowed: the farm that has its packs; NULL if they are local */
};

/* Stores a new run. The result owns the plan. `token` names the token that started it, or is NULL.
 */
struct stored_run *runs_add(struct store *store, struct plan *plan, const char *owner,
                            const char *token);
/* An `id` of 0 means the latest. It is an ERROR_INPUT if there is no such run. */
struct stored_run *runs_load(struct store *store, int64_t id, GError **error);
/* Updates its state, and then the shards that have finished since. Much quicker than a load. */
bool runs_refresh(struct store *store, struct stored_run *run, GError **error);
void stored_run_free(struct stored_run *run);
/* Adds its inputs, tools and results to a set from plan_blobs_new_set(). */
bool stored_run_collect_blobs(const struct stored_run *run, GHashTable *names, GError **error);

/* The int64_t ids of an owner's runs that have not ended, oldest first. */
GArray *runs_unfinished(struct store *store, const char *owner);

/* Stores what run->shards[number] now holds. Its final result must have been added. */
void runs_save_shard(struct store *store, const struct stored_run *run, unsigned number);
/* Stores its state, message and end time. */
void runs_save_end(struct store *store, const struct stored_run *run);
/* The owners of the runs that have not ended. */
GStrv runs_owners_at_work(struct store *store);
/* For an owner that died without ending its runs. */
void runs_cancel_all_of(struct store *store, const char *owner);

void runs_add_step(struct store *store, int64_t id, unsigned shard, const char *step,
                   const char *worker, uint64_t elapsed_ms);

/* What a coordinator did, kept across its restarts: attempts, counts and outages. An attempt goes
 * with its run. Failures are left to store_check(). */
#pragma once

#include "coordinator/store/store.h"

/* A farm that shows no sign of life for this long has an outage. */
#define FARM_OUTAGE_MIN_MS 5000
/* The service holds the lock on this file of its state folder, and keeps touching it. */
#define FARM_LOCK_NAME "service.lock"

/* `news` is from dispatcher_take_news(). Only a farm's counts are kept. */
void farm_record_add(struct store *store, const char *owner, const json_t *news);

/* Sets *time_ms to when the folder's service was last alive, or to 0 if it never had one. */
bool farm_record_last_alive(const char *state_folder, int64_t *time_ms, GError **error);
/* For a service that starts: ends the attempts that were open at `last_alive_ms`. False if
 * no service before it kept a record. */
bool farm_record_resume(struct store *store, int64_t last_alive_ms);
void farm_record_add_outage(struct store *store, int64_t start_ms, int64_t end_ms);

/* The rest give JSON as docs/protocol.md describes it for /api/v1/farm. */
json_t *farm_record_counts(struct store *store);
/* Those that overlap the time, the latest first. */
json_t *farm_record_outages(struct store *store, int64_t from_ms, int64_t to_ms);
/* The farm's latest attempts; unless `is_every`, only those that were done, failed or lost. */
json_t *farm_record_attempts(struct store *store, unsigned count, bool is_every);
/* A run's attempts that were not done. If nothing is left to end them, open ones are given as
 * interrupted. */
json_t *farm_record_unfinished(struct store *store, int64_t run, bool is_watched, unsigned count);

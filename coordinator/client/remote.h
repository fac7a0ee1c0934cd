/* Runs on a farm, seen from a client. `farm` has the coordinator's address and a token. */
#pragma once

#include "coordinator/store/runs.h"
#include "protocol/wire/http_client.h"
#include "protocol/wire/key.h"

/* Checks that the farm is there, is of this version, and grants `access` to the token. */
bool remote_greet(struct http_client *farm, enum access access, GError **error);

/* Sends the plan's blobs that the farm lacks, and adds their size to *sent_bytes. */
bool remote_upload(struct http_client *farm, const struct plan *plan, struct blobs *blobs,
                   uint64_t *sent_bytes, GError **error);
bool remote_submit(struct http_client *farm, const struct plan *plan, int64_t *id, GError **error);

/* These take an `id` of 0 for the latest run. The first two give what status.h describes. */
json_t *remote_status(struct http_client *farm, int64_t id, GError **error);
json_t *remote_cancel(struct http_client *farm, int64_t id, const char *reason, GError **error);
/* Loads a run and downloads its shards' final results into `blobs`. The listings stay on the farm,
 * so the run keeps a pointer to `farm`. */
struct stored_run *remote_load(struct http_client *farm, int64_t id, struct blobs *blobs,
                               GError **error);

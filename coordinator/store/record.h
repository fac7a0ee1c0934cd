/* A stored run as JSON: all that a client needs, with the blobs, to write its report. */
#pragma once

#include "coordinator/store/runs.h"

json_t *record_to_json(const struct stored_run *run);
struct stored_run *record_from_json(json_t *json, GError **error);

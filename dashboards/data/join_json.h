/* A finished join of two targets, as JSON. */
#pragma once

#include <jansson.h>

#include "dashboards/report/join.h"

/* `kinds` is a set of 1 << enum join_kind: those whose entries are listed. */
json_t *join_to_json(const struct join *join, unsigned kinds);
json_t *join_entry_to_json(const struct join_entry *entry);

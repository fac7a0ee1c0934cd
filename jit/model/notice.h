/* A sentence that a report shows beside its figures. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum notice_kind {
    NOTICE_FAILURE, /* an engine died, or a shard could not be done; shown first */
    NOTICE_WARNING, /* the result may not mean what the user thinks */
    NOTICE_SKIP,    /* a file that was left out, and why */
    NOTICE_NOTE,
    /* These two are never stored. */
    NOTICE_GATE_CROSSED,
    NOTICE_GATE_HELD,
    NOTICE_KIND_COUNT,
};

json_t *notice_to_json(enum notice_kind kind, const char *text);
/* *text points into the JSON. */
bool notice_from_json(const json_t *json, enum notice_kind *kind, const char **text);

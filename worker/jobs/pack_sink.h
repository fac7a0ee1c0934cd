/* Takes an engine's contexts into a pack, and notes what a second attempt has to confirm. */
#pragma once

#include "protocol/results/pack.h"
#include "worker/jobs/blame.h"

struct pack_sink {
    struct context_sink sink;
    struct pack_writer *writer;
    struct blame *blame;
    char *death; /* why the engine did not finish; or NULL */
};

void pack_sink_init(struct pack_sink *sink, struct blame *blame);
/* Sends the pack to the coordinator, and names it in `result`. */
bool pack_sink_publish(struct pack_sink *sink, const struct workspace *workspace, json_t *result,
                       const char *name, GError **error);
void pack_sink_fini(struct pack_sink *sink);

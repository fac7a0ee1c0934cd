/* The history of a nightly series. A night is a complete run of the series, and is known by that
 * run's number; its figures stay when the run is removed. docs/nightly.md describes the JSON. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/report.h"

/* What a complete run adds to its series, read before the transaction that stores it. Both *figures
 * and *refusal stay NULL for a run of no series. A run that compared too little is left out, since
 * its night would hide a step; *refusal then says so. */
bool history_prepare(const struct stored_run *run, struct report **figures, char **refusal,
                     GError **error);
/* Call it in the transaction that ends the run. It makes a night of a run that follows its series'
 * last one; of several runs that follow one night, the first to end counts. A timing pass adds its
 * figures to the night that it follows. */
void history_record(struct store *store, const struct stored_run *run,
                    const struct report *figures);

/* [{"name", "nights", "last_run", "last_time_ms", "last_timing_run"}], by name; the last is 0
 * if that night has had no timing pass. */
json_t *history_list(struct store *store, GError **error);

/* It owns nothing, and all but the series may be NULL or 0. */
struct history_query {
    const char *series;
    const char *target;
    const char *collection;
    const char *metric; /* else bytes, PerfScore and spills */
    const char *method; /* a context, a method's name, or else part of one */
    unsigned nights;    /* only the latest so many */
};

#define HISTORY_METHODS_MAX 40

/* {"series", "nights", "metrics", "trends"}. A trend is of one target, collection and metric, or
 * of all the target's collections where "collection" is null. With a method it is of one
 * context, and has a point only for the nights that changed it. An unknown series is an
 * ERROR_INPUT. */
json_t *history_read(struct store *store, const struct history_query *query, GError **error);

/* history_read(), or history_list() if the query names no series. */
json_t *history_of_state(const char *state_folder, const struct history_query *query,
                         GError **error);

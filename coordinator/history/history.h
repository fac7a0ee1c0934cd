/* The history of a nightly series. A night is a complete run of the series, and is known by that
 * run's number; its figures stay when the run is removed. docs/nightly.md describes the JSON. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/report.h"

/* Reads the figures that a complete run adds to its series. Call this before the transaction that
 * stores them. *figures and *refusal both stay NULL if the run is in no series. A run that compared
 * too few contexts is left out, since it could hide a change; *refusal then says so. */
bool history_prepare(const struct stored_run *run, struct report **figures, char **refusal,
                     GError **error);
/* Adds the run to its series. Call this in the transaction that ends the run. The run becomes a
 * night only if it follows the series' latest night, so of several that follow the same night, the
 * first to end wins. A timing pass adds its figures to the night that it times. */
void history_record(struct store *store, const struct stored_run *run,
                    const struct report *figures);

/* Lists the series in order of name: [{"name", "nights", "last_run", "last_time_ms",
 * "last_timing_run"}]. "last_timing_run" is 0 if the latest night has had no timing pass. */
json_t *history_list(struct store *store, GError **error);

/* It owns nothing, and all but the series may be NULL or 0. */
struct history_query {
    const char *series;
    const char *target;
    const char *collection;
    const char *metric; /* NULL for bytes, PerfScore and spills, or time and allocation */
    const char *method; /* a context, a method's name, or else part of one */
    unsigned nights;    /* how many of the latest nights; 0 for all */
};

#define HISTORY_METHODS_MAX 40

/* Returns {"series", "nights", "metrics", "trends"}. A trend follows one target, collection and
 * metric; a null "collection" is the total over the target. If the query names a method, each trend
 * follows one context, with a point only for the nights that changed it. An unknown series is an
 * ERROR_INPUT. */
json_t *history_read(struct store *store, const struct history_query *query, GError **error);

/* history_read(), or history_list() if the query names no series. */
json_t *history_of_state(const char *state_folder, const struct history_query *query,
                         GError **error);

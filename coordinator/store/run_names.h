/* What a run can be found by, besides its number. */
#pragma once

#include "coordinator/store/runs.h"

#define RUN_FINGERPRINT_MARK '@'

/* "@3fa94c01d2e7". Runs of the same sides and inputs with the same results have the same one, so a
 * report can name its run and still have the same bytes wherever it was made. */
struct run_fingerprint {
    char text[14];
};

struct run_fingerprint run_fingerprint_of(const struct stored_run *run);
bool run_fingerprint_is_valid(const char *text);

/* Stores its sides, and its fingerprint once it has ended. */
void run_names_save(struct store *store, const struct stored_run *run);
/* Sets *id to the latest run that has the fingerprint, or to 0. */
bool run_names_find(struct store *store, const char *fingerprint, int64_t *id, GError **error);

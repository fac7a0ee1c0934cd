/* Keeps the latest answers that were slow to work out. Any thread may call it. */
#pragma once

#include "base/error.h"

struct answers;

struct answers *answers_new(void);
void answers_free(struct answers *answers);

/* Returns the answer, which the cache then owns; or NULL with *error set. It clears *is_lasting
 * for an answer that must not be kept. */
typedef char *(*answer_fn)(void *data, bool *is_lasting, GError **error);

/* The answer cached under `key`, or else what `work_out` gives. The key must include everything
 * that the answer depends on. A second caller for one key waits for the first. */
GBytes *answers_get(struct answers *answers, const char *key, answer_fn work_out, void *data,
                    GError **error);

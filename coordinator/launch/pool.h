/* Worker processes on this machine, on the caller's loop. One that dies is started again. */
#pragma once

#include <uv.h>

#include "base/error.h"

struct pool;

/* Starts `count` copies of this program with `arguments`, in `folder`. They are in sessions of
 * their own, so a terminal's Ctrl-C does not reach them. They are killed if the calling thread
 * ends. */
struct pool *pool_start(uv_loop_t *loop, unsigned count, const char *const *arguments,
                        const char *folder);

/* False once workers cannot be started, or keep dying. */
bool pool_check(const struct pool *pool, GError **error);

/* Asks the workers to leave, and kills those that linger. The loop runs until all are gone. */
void pool_stop(struct pool *pool);
/* Call this only after the loop has ended. */
void pool_free(struct pool *pool);

/* Starting and ending a libuv loop. */
#pragma once

#include <uv.h>

#include "base/error.h"

#define LOOP_STOP_SIGNAL_COUNT 2

bool loop_init(uv_loop_t *loop, GError **error);
/* Closes the handles that are still open, and then the loop. */
void loop_fini(uv_loop_t *loop);
/* Closes a handle that came from g_new(), and frees it once the loop has let go of it. */
void loop_free_handle(void *handle);

/* Watches for SIGTERM and SIGINT, without keeping the loop alive. */
void loop_watch_stop_signals(uv_loop_t *loop, uv_signal_t handles[LOOP_STOP_SIGNAL_COUNT],
                             uv_signal_cb on_signal, void *data);

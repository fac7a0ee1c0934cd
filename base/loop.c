#include "base/loop.h"

bool loop_init(uv_loop_t *loop, GError **error)
{
    int code = uv_loop_init(loop);
    return code == 0 || error_system(error, "cannot start an event loop: %s", uv_strerror(code));
}

static void close_handle(uv_handle_t *handle, void *data G_GNUC_UNUSED)
{
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_fini(uv_loop_t *loop)
{
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

void loop_watch_stop_signals(uv_loop_t *loop, uv_signal_t handles[LOOP_STOP_SIGNAL_COUNT],
                             uv_signal_cb on_signal, void *data)
{
    static const int numbers[LOOP_STOP_SIGNAL_COUNT] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < LOOP_STOP_SIGNAL_COUNT; i++) {
        uv_signal_init(loop, &handles[i]);
        handles[i].data = data;
        uv_signal_start(&handles[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&handles[i]);
    }
}

static void free_handle(uv_handle_t *handle)
{
    g_free(handle);
}

void loop_free_handle(void *handle)
{
    uv_close(handle, free_handle);
}

#include "cli/superpmi/download_meter.h"

#include <stdio.h>
#include <unistd.h>

#define TERMINAL_PERIOD_US (G_USEC_PER_SEC / 10)
#define LOG_PERIOD_US (30 * G_USEC_PER_SEC)
#define CLEAR_LINE "\r\033[K"

static void on_file(const char *name, void *data)
{
    struct download_meter *meter = data;
    int64_t now_us = g_get_monotonic_time();
    if (!name && meter->bytes > 0) {
        g_autofree char *size = g_format_size(meter->bytes);
        fprintf(stderr, "%s%s: %s in %.1f s\n", isatty(STDERR_FILENO) ? CLEAR_LINE : "",
                meter->name, size, (double)(now_us - meter->started_us) / G_USEC_PER_SEC);
    }
    *meter = (struct download_meter){.name = name, .started_us = now_us, .shown_us = now_us};
}

static void on_progress(uint64_t bytes, uint64_t total_bytes, void *data)
{
    struct download_meter *meter = data;
    bool on_terminal = isatty(STDERR_FILENO);
    int64_t now_us = g_get_monotonic_time();
    meter->bytes = bytes;
    if (now_us - meter->shown_us < (on_terminal ? TERMINAL_PERIOD_US : LOG_PERIOD_US))
        return;
    meter->shown_us = now_us;
    g_autofree char *size = g_format_size(bytes);
    g_autofree char *total = g_format_size(total_bytes);
    fprintf(stderr, "%s%s: %s%s%s%s", on_terminal ? CLEAR_LINE : "", meter->name, size,
            total_bytes ? " of " : "", total_bytes ? total : "", on_terminal ? "" : "\n");
}

void download_meter_attach(struct download_meter *meter, struct remote_store *store)
{
    store->on_file = on_file;
    store->on_progress = on_progress;
    store->data = meter;
}

#include "base/log.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

static atomic_bool enabled;

void log_enable(void)
{
    enabled = true;
}

void log_line(const char *format, ...)
{
    if (!enabled)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format_iso8601(now);
    fprintf(stderr, "%s %s\n", stamp, line);
}

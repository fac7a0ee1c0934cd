/* The log of a service: one line an event on standard error. Nothing is written until
 * log_enable(), so the coordinator inside a local run stays silent. */
#pragma once

#include <glib.h>

void log_enable(void);
/* Adds the time. Control characters become spaces, so that no peer can forge a line. */
void log_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

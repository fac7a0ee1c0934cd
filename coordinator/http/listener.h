/* Listening TCP sockets. */
#pragma once

#include "base/error.h"

/* Returns the descriptor, or -1. A *port of 0 becomes the free port that was chosen. */
int listener_open(const char *host, unsigned *port, GError **error);

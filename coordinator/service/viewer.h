/* A service that only shows a state folder's runs. It has no run manager and no dispatcher, so it
 * can run beside any command, and its key is made afresh and never written down. */
#pragma once

#include "coordinator/service/service.h"

/* Listens on loopback; `port` may be 0. Wait with service_wait(), and end it with viewer_stop(),
 * whether this succeeds or not. */
bool viewer_start(struct service *viewer, const char *state_folder, unsigned port, GError **error);
/* The address of its page, with the read token in it. */
char *viewer_link(const struct service *viewer);
void viewer_stop(struct service *viewer);

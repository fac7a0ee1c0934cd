/* A crew of worker processes on this machine. */
#pragma once

#include "coordinator/launch/worker_group.h"

/* `worker_flags` are added to each worker's command line. */
struct crew *local_crew_new(unsigned size, const char *const *worker_flags);

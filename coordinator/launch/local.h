/* A worker group whose workers are processes on this machine. */
#pragma once

#include "coordinator/launch/worker_group.h"

/* `worker_flags` are added to each worker's command line. */
struct worker_group *local_workers_new(unsigned size, const char *const *worker_flags);

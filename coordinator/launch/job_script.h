/* The batch script of one Slurm worker. */
#pragma once

#include "base/error.h"

/* The script holds the key, since the nodes may share no folder with us, so the file is readable
 * by its owner alone. `worker_flags` overrule the script's own. */
bool job_script_write(const char *path, const char *url, const char *key_file,
                      const char *const *worker_flags, GError **error);

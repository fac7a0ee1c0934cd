/* One Slurm job array, through sbatch, squeue and scancel. Every call blocks. */
#pragma once

#include "base/error.h"

struct job_array {
    char *id;
    char *cluster; /* NULL for the default one */
};

/* What squeue says of the array's jobs. */
struct job_census {
    unsigned waiting;
    unsigned active;
    char *reason;     /* why a pending job waits; may be NULL, like the next two */
    char *ending;     /* the final state of an ended job, such as "TIMEOUT" */
    char *last_words; /* an ended job's Slurm comment: its worker's last message */
};

/* `arguments` are the user's, and overrule the script's #SBATCH lines. */
bool job_array_submit(struct job_array *array, const char *script_path, unsigned size,
                      const char *const *arguments, GError **error);
/* False if Slurm does not answer, which says nothing about the jobs. */
bool job_array_count(const struct job_array *array, struct job_census *census, GError **error);
bool job_array_cancel(const struct job_array *array, GError **error);

void job_array_fini(struct job_array *array);
void job_census_fini(struct job_census *census);

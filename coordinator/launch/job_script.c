#include "coordinator/launch/job_script.h"

#include "base/process.h"

/* Notes on the script:
 *
 * echo is a builtin, so the key appears on no command line. The shell defers its TERM trap until
 * the worker has exited. An idle worker exits, which frees CPUs near the end of a run and ends the
 * array if the coordinator is killed. The worker's last message is saved as the job's comment,
 * which we can read without a shared folder. no_proxy keeps the token away from any proxy; the
 * coordinator is on the cluster. */
#define SCRIPT                                                                                     \
    "#!/bin/bash\n"                                                                                \
    "#SBATCH --job-name=jitfarm --ntasks=1 --cpus-per-task=1 --requeue\n"                          \
    "#SBATCH --output=/dev/null --open-mode=append\n"                                              \
    "set +x -o pipefail\n"                                                                         \
    "export no_proxy='*'\n"                                                                        \
    "umask 077\n"                                                                                  \
    "folder=$(mktemp -d --tmpdir jitfarm-XXXXXX) || exit\n"                                        \
    "trap 'rm -rf \"$folder\"' EXIT\n"                                                             \
    "trap 'exit 143' TERM\n"                                                                       \
    "echo %s >\"$folder/key\"\n"                                                                   \
    "program=%s\n"                                                                                 \
    "[[ -x $program ]] || program=jitfarm\n"                                                       \
    "\"$program\" worker --farm %s --key-file \"$folder/key\" --cache \"$folder/cache\" \\\n"      \
    "    --name \"$SLURMD_NODENAME-${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\" \\\n"              \
    "    --jobs \"${SLURM_CPUS_PER_TASK:-1}\" \\\n"                                                \
    "    --idle-exit-s 120 %s 2>&1 | (trap '' TERM; exec tee \"$folder/log\")\n"                   \
    "status=$?\n"                                                                                  \
    "words=$(grep -vE ': done on |: dropped by | leaving ' \"$folder/log\" | tail -n 1)\n"         \
    "scontrol update \"JobId=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\" \\\n"                    \
    "    \"Comment=$SLURMD_NODENAME: ${words:0:500}\"\n"                                           \
    "exit $status\n"

bool job_script_write(const char *path, const char *url, const char *key_file,
                      const char *const *worker_flags, GError **error)
{
    g_autofree char *key = NULL;
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program || !g_file_get_contents(key_file, &key, NULL, error))
        return false;
    g_autofree char *quoted_program = g_shell_quote(program);
    g_autofree char *quoted_url = g_shell_quote(url);
    g_autofree char *flags = process_quote_command(worker_flags);
    g_autofree char *script =
        g_strdup_printf(SCRIPT, g_strstrip(key), quoted_program, quoted_url, flags);
    return g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

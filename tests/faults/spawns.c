/* Failing to start a process, whichever way libuv goes about it. */
#include <errno.h>
#include <spawn.h>
#include <unistd.h>

#include "tests/faults/fault.h"

pid_t fork(void)
{
    return fault_strikes(FAULT_SPAWN, __func__, "") ? -1 : REAL(fork)();
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const argv[], char *const environment[])
{
    if (fault_strikes(FAULT_SPAWN, __func__, path))
        return errno;
    return REAL(posix_spawn)(pid, path, actions, attributes, argv, environment);
}

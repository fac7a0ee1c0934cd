/* Counts operations, and decides which of them fail. */
#include "tests/faults/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum role {
    ROLE_CLIENT,
    ROLE_COORDINATOR,
    ROLE_WORKER,
    ROLE_COUNT,
};

/* The layout of FAULTS_FILE, which tests/e2e/faults.py repeats. */
struct shared {
    _Atomic uint64_t is_lifted;
    uint64_t role;
    uint64_t kind;
    uint64_t nth; /* from 1; with 0, every kind is counted and nothing fails */
    uint64_t is_lasting;
    _Atomic uint64_t failed;
    _Atomic uint64_t counts[ROLE_COUNT][FAULT_KIND_COUNT];
    char first_failed[512];
};

static const int causes[FAULT_KIND_COUNT] = {
    [FAULT_WRITE] = ENOSPC, [FAULT_SYNC] = EIO,     [FAULT_RENAME] = ENOSPC,
    [FAULT_READ] = EIO,     [FAULT_SPAWN] = EAGAIN, [FAULT_HTTP] = ECONNREFUSED,
};

static struct shared *shared;
static enum role role;

/* ASan asks to be the first library, but works as the second, since every call is passed on. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

__attribute__((constructor)) static void start(int argc, char **argv)
{
    const char *path = getenv("FAULTS_FILE");
    if (!path || argc < 2 || strcmp(program_invocation_short_name, "jitfarm") != 0)
        return;
    if (strcmp(argv[1], "coordinator") == 0)
        role = ROLE_COORDINATOR;
    else if (strcmp(argv[1], "worker") == 0)
        role = ROLE_WORKER;

    int fd = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED) {
        perror(path);
        abort();
    }
    close(fd);
    shared = mapped;
}

bool fault_is_watching(enum fault_kind kind)
{
    return shared && !shared->is_lifted &&
           (shared->nth == 0 || (shared->role == role && shared->kind == kind));
}

bool fault_strikes(enum fault_kind kind, const char *call, const char *subject)
{
    if (!fault_is_watching(kind))
        return false;
    uint64_t number = ++shared->counts[role][kind];
    if (shared->nth == 0 || number < shared->nth || (number > shared->nth && !shared->is_lasting))
        return false;
    if (number == shared->nth)
        snprintf(shared->first_failed, sizeof shared->first_failed, "%s %s", call, subject);
    shared->failed++;
    errno = causes[kind];
    return true;
}

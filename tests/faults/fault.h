/* libfaults.so, loaded with LD_PRELOAD, fails the Nth operation of one kind in one role.
 * tests/e2e/faults.py sets it up:
 *
 *   FAULTS_FILE     says what to fail, and holds the counts, which a role's processes share
 *   FAULTS_FOLDERS  reads count only below these real paths, separated by colons
 *   FAULTS_NFS      below this real path, files behave as on NFS; it works without the others
 *
 * Only processes named jitfarm are counted or failed. */
#pragma once

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>

enum fault_kind {
    FAULT_WRITE,
    FAULT_SYNC,
    FAULT_RENAME,
    FAULT_READ,
    FAULT_SPAWN,
    FAULT_HTTP,
    FAULT_KIND_COUNT,
};

/* The function that this library hides. It is looked up on first use, because other libraries'
 * constructors may run before this one's. */
#define REAL(name)                                                                                 \
    __extension__({                                                                                \
        static __typeof__(name) *_Atomic found;                                                    \
        if (!found)                                                                                \
            found = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                   \
        (__typeof__(name) *)found;                                                                 \
    })

/* Whether operations of this kind are being counted in this process. */
bool fault_is_watching(enum fault_kind kind);

/* Counts an operation. If it is to fail, sets errno and returns true. */
bool fault_strikes(enum fault_kind kind, const char *call, const char *subject);

/* Paths as the kernel knows them. None of these changes errno. */
bool path_of_descriptor(int fd, char path[PATH_MAX]);
bool path_of_name(int folder_fd, const char *name, char path[PATH_MAX]);
bool path_is_below(const char *path, const char *folders);

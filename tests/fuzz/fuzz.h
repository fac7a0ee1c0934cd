/* What the libFuzzer harnesses share. tests/fuzz/run builds and runs them. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Stands in for GLib's, which leaks its table on purpose each time that 2,048 more strings have
 * been interned. A fuzzer invents that many names of metrics. */
const char *g_intern_string(const char *string)
{
    static GMutex lock;
    static GStringChunk *strings;
    g_mutex_lock(&lock);
    strings = strings ? strings : g_string_chunk_new(1);
    const char *interned = string ? g_string_chunk_insert_const(strings, string) : NULL;
    g_mutex_unlock(&lock);
    return interned;
}

/* A file in memory, for the readers that take a path. */
struct fuzz_file {
    int fd;
    char path[32];
};

static inline struct fuzz_file fuzz_file_of(struct text content)
{
    struct fuzz_file file = {.fd = memfd_create("fuzz", MFD_CLOEXEC)};
    if (file.fd < 0 || !files_write_all(file.fd, content))
        abort();
    g_snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

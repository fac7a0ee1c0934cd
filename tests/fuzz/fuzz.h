/* What the libFuzzer harnesses share. tests/fuzz/run builds and runs them. */
#pragma once

#include <sanitizer/lsan_interface.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "jit/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Stands in for GLib's, which leaks its table on purpose each time that 2,048 more strings have
 * been interned. A fuzzer invents that many names of metrics. */
const char *g_intern_string(const char *string)
{
    __lsan_disable();
    const char *interned = g_quark_to_string(g_quark_from_string(string));
    __lsan_enable();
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

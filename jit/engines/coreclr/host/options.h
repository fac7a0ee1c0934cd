/* The host's command line. Its paths are made absolute. */
#pragma once

#include <err.h>

#include "jit/engines/coreclr/shim/shim.h"

/* The exit status when the fault is not the program's. */
#define HOST_FAILED 125

/* Ends with NULL. Like all of the host's memory, it lasts as long as the process. */
struct list {
    const char **items;
    size_t count;
};

struct options {
    struct shim_settings shim;
    bool is_plain; /* the runtime loads the JIT itself, with no shim */
    const char *runtime;
    const char *folder; /* to run in; may be NULL */
    struct list assemblies;
    struct list native_folders;
    struct list properties;
    struct list settings;
    char **command; /* the program and its arguments */
};

/* Ends the process if they are wrong. */
struct options options_read(int argc, char **argv);

void list_add(struct list *list, const char *item);
char *format(const char *layout, ...) __attribute__((format(printf, 1, 2)));

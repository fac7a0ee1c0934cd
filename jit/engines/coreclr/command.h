/* The command line of jitfarm-host, for workers and for people. */
#pragma once

#include "jit/engines/common/toolchain.h"
#include "jit/model/row.h"

#define HOST_FILE "jitfarm-host"

struct host_command {
    const char *host;
    const char *runtime; /* a folder */
    unsigned release;
    /* One or two. The first one's options are the runtime's too. */
    const struct toolchain *toolchains[SIDE_COUNT];
    const char *jits[SIDE_COUNT];
    const char *order;
    const char *listed;  /* NULL for all methods */
    const char *records; /* NULL to print the listings */
    GStrv words;         /* further flags, and then the program and its arguments */
};

GStrv host_command_argv(const struct host_command *command);

/* The runtime's settings for a level of jit/model/instruction_set.h, with blanks between. */
char *host_command_limit_instructions(const char *level, struct text jit);

/* The platforms that a JIT compiles for. */
#pragma once

#include "base/error.h"

enum arch {
    ARCH_UNKNOWN,
    ARCH_X64,
    ARCH_ARM64,
    ARCH_X86,
    ARCH_ARM,
};

/* Targets are constants, so equal targets are equal pointers. */
struct target {
    const char *name;      /* "linux-x64" */
    const char *os;        /* "linux" */
    const char *arch_name; /* "x64" */
    const char *jit_kind;  /* how cross JITs name the OS: "unix", "win" or "universal" */
    enum arch arch;
};

/* The error lists the targets there are. */
const struct target *target_find(const char *name, GError **error);
/* This machine. */
const struct target *target_host(void);
/* The usual file name of the cross JIT that runs here and compiles for `target`. */
char *target_jit_name(const struct target *target);

/* The shim stands in for the runtime's JIT, and has one or two real JITs compile each method.
 *
 * The runtime first offers a method to its alternate JIT, undoes that attempt if it is declined,
 * and then calls its main JIT. The shim is both. So every JIT sees the same profile, classes and
 * addresses, and only the last one's code runs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHIM_FILE "libjitfarm-shim.so"
#define SHIM_JITS_MAX 2

/* The JITs' listings and the shim's records go to one file. A record is a line that starts with
 * this byte, which no listing holds:
 *
 *   misfit                        the JITs have different JIT-EE versions; the process ends
 *   started                       the runtime has accepted the JIT
 *   begin SERIAL JIT IL_HASH      one JIT starts on a method
 *   end SERIAL JIT RESULT CODE    the text just before this is its listing
 *
 * SERIAL is the same for all attempts at a method. The numbers are hexadecimal. The driver adds
 * records of its own; see driver/Shim.cs. */
#define SHIM_RECORD_MARK '\0'
/* A RESULT beside the JIT's own: the runtime threw an exception, as when a type cannot load. */
#define SHIM_THREW 1U

struct shim_jit_settings {
    const char *path;
    const char **options; /* K=V, and then NULL */
};

struct shim_settings {
    struct shim_jit_settings jits[SHIM_JITS_MAX];
    unsigned jit_count;
    /* The JITs that compile each method, in turn, as digits: "010". */
    const char *order;
    /* If set, those JITs are for another target, and this one then makes the code that runs. */
    const char *host_jit;
    const char *listed;       /* a value for JitDisasm */
    const char *records_path; /* NULL for no records, and listings on standard output */
    unsigned release;         /* the runtime's major version */
    bool forgets_inlining;    /* see inlining.h */
};

/* Loads the JITs. The settings must last. False after printing why not. */
typedef bool shim_start_fn(const struct shim_settings *settings);
#define SHIM_START "jitfarm_start"

/* FNV-1a, by which the engine and the shim recognise a method's IL. */
static inline uint32_t shim_hash_il(const uint8_t *il, size_t bytes)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ il[i]) * 16777619U;
    return hash;
}

/* The latest release whose JIT-EE interface inlining.c knows. */
#define SHIM_LAST_KNOWN_RELEASE 11

/* The small part of the JIT-EE interface that stays the same from release to release, as C sees the
 * C++ classes ICorJitCompiler and ICorJitHost. It is for shims, so it needs no library.
 *
 * The runtime's exceptions pass through compile_method(), so compile a shim with -fexceptions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* CorJitResult */
#define JIT_OK 0U
#define JIT_BAD_CODE 0x80000001U
#define JIT_SKIPPED 0x80000004U
#define JIT_LIMITATION 0x80000006U

/* The JIT-EE version, a GUID. */
struct jit_version {
    uint8_t bytes[16];
};

/* The start of CORINFO_METHOD_INFO. */
struct jit_method {
    void *handle;
    void *module;
    const uint8_t *il;
    unsigned il_bytes;
};

struct jit_compiler {
    const struct jit_compiler_functions *functions;
};

/* `runtime` is an ICorJitInfo. */
struct jit_compiler_functions {
    unsigned (*compile_method)(struct jit_compiler *self, void *runtime, struct jit_method *method,
                               unsigned flags, uint8_t **code, uint32_t *code_bytes);
    void (*shut_down)(struct jit_compiler *self, void *runtime);
    void (*get_version)(struct jit_compiler *self, struct jit_version *version);
    void (*set_target_os)(struct jit_compiler *self, int os);
};

struct jit_host {
    const struct jit_host_functions *functions;
};

/* The names and values of settings are UTF-16 before .NET 10, and UTF-8 since. */
struct jit_host_functions {
    void *(*allocate)(struct jit_host *self, size_t bytes);
    void (*release)(struct jit_host *self, void *block);
    int (*get_number)(struct jit_host *self, const void *name, int otherwise);
    const void *(*get_text)(struct jit_host *self, const void *name);
    void (*release_text)(struct jit_host *self, const void *value);
    void *(*allocate_slab)(struct jit_host *self, size_t bytes, size_t *actual_bytes);
    void (*release_slab)(struct jit_host *self, void *slab, size_t actual_bytes);
};

/* What a JIT library exports, as jitStartup and getJit. */
typedef void jit_startup_fn(struct jit_host *host);
typedef struct jit_compiler *jit_get_fn(void);

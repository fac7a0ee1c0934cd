/* The JIT that crossgen2 sees. It hands each method to the calling thread's own copy of the real
 * one: a JIT prints a listing piece by piece, and through static buffers. */
#include "jit/engines/crossgen2/shim/shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

SHIM_EXPORT jit_startup_fn jitStartup;
SHIM_EXPORT jit_get_fn getJit;

static struct jit_host *real_host;
static struct jit_compiler *jits[SHIM_THREADS_MAX];
static bool has_target_os;
static int target_os;

void shim_fail(const char *what, const char *why)
{
    fprintf(stderr, "jitfarm's shim %s: %s\n", what, why);
    _exit(EXIT_FAILURE);
}

const char *shim_setting(const char *name)
{
    const char *value = getenv(name);
    if (!value)
        shim_fail("lacks a setting", name);
    return value;
}

static struct jit_compiler *own_jit(void)
{
    unsigned thread = thread_log_number();
    if (!jits[thread]) {
        jits[thread] = jit_copy_start(thread, real_host);
        if (has_target_os)
            jits[thread]->functions->set_target_os(jits[thread], target_os);
    }
    return jits[thread];
}

static unsigned compile_method(struct jit_compiler *self, void *runtime, struct jit_method *method,
                               unsigned flags, uint8_t **code, uint32_t *code_bytes)
{
    (void)self;
    if (pass_over_has(thread_log_repro()))
        return JIT_LIMITATION;
    struct jit_compiler *jit = own_jit();
    return jit->functions->compile_method(jit, runtime, method, flags, code, code_bytes);
}

static void shut_down(struct jit_compiler *self, void *runtime)
{
    (void)self;
    for (unsigned i = 0; i < SHIM_THREADS_MAX; i++)
        if (jits[i])
            jits[i]->functions->shut_down(jits[i], runtime);
}

static void get_version(struct jit_compiler *self, struct jit_version *version)
{
    (void)self;
    jits[0]->functions->get_version(jits[0], version);
}

/* crossgen2 calls this before it starts its threads. */
static void set_target_os(struct jit_compiler *self, int os)
{
    (void)self;
    has_target_os = true;
    target_os = os;
    jits[0]->functions->set_target_os(jits[0], os);
}

void jitStartup(struct jit_host *host)
{
    if (real_host)
        return;
    real_host = host;
    jits[0] = jit_copy_start(0, host);
}

struct jit_compiler *getJit(void)
{
    static const struct jit_compiler_functions functions = {compile_method, shut_down, get_version,
                                                            set_target_os};
    static struct jit_compiler compiler = {&functions};
    return &compiler;
}

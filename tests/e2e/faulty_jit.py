"""A real JIT behind a thin one that injects faults."""

import subprocess

from harness import ROOT

CRASH = "*(volatile int *)0 = 0"
ASSERT = r'{ fputs("Assertion failed \'size != 0\'\n", stderr); abort(); }'
ERROR = "return 0x80000003"
HANG = "for (;;) pause()"

SOURCE = """
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "jit/engines/common/jit_interface.h"

static struct jit_compiler compiler;
static struct jit_compiler_functions functions;
static const struct jit_compiler_functions *real;

static unsigned compile(struct jit_compiler *self, void *runtime, struct jit_method *method,
                        unsigned flags, uint8_t **code, uint32_t *code_bytes)
{
    unsigned size = method->il_bytes;
    FAULTS;
    return real->compile_method(self, runtime, method, flags, code, code_bytes);
}

void jitStartup(struct jit_host *host)
{
    void *library = dlopen(REAL, RTLD_LAZY);
    ((jit_startup_fn *)dlsym(library, "jitStartup"))(host);
    real = ((jit_get_fn *)dlsym(library, "getJit"))()->functions;
    functions = *real;
    functions.compile_method = compile;
    compiler.functions = &functions;
}

struct jit_compiler *getJit(void)
{
    return &compiler;
}
"""


def build_faulty_jit(path, real, faults):
    """`faults` is C that runs before each compile, in which `size` is that of the method's IL."""
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-fexceptions", f"-I{ROOT}", f'-DREAL="{real}"',
         f"-DFAULTS={faults}", "-o", path, "-xc", "-", "-ldl"],
        input=SOURCE, text=True, check=True)
    return path

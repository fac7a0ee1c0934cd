"""A JIT that brings crossgen2 down costs the methods that it fails in, and no others."""

import re
import subprocess
from collections import Counter

import pytest
from engines import WatchedSide, compile_directly
from harness import ROOT, SMALL

ONLY_SMALL = ("--target", "linux-x64", "--all-rows", "--assembly", SMALL, "dotnet:10")
CRASHES_MAX = 16

FAULTY_JIT = """
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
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
CRASH = "*(volatile int *)0 = 0"
ASSERT = r'{ fputs("Assertion failed \'size != 0\'\n", stderr); abort(); }'
ERROR = "return 0x80000003"


def faulty_side(folder, release, faults):
    """The real JIT, behind one that runs `faults` first, in which `size` is that of the IL."""
    side = WatchedSide(folder, release)
    jit = folder / release.x64_jit.name
    jit.unlink()
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-fexceptions", f"-I{ROOT}", f'-DREAL="{release.x64_jit}"',
         f"-DFAULTS={faults}", "-o", jit, "-xc", "-", "-ldl"],
        input=FAULTY_JIT, text=True, check=True)
    return side


@pytest.fixture(scope="module")
def lone_sizes(releases, tmp_path_factory):
    """The method of each IL size that only one has, in the order of compiling."""
    release = releases(10)
    printed, _ = compile_directly(release, release.assembly(SMALL), "x64",
                                  tmp_path_factory.mktemp("direct"), "JitDisasmSummary=1")
    methods = re.findall(r"JIT compiled (.*?)\(.* IL size=(\d+),", printed)
    counts = Counter(size for _, size in methods)
    return {size: name for name, size in methods if counts[size] == 1}


def failures_of(out):
    return {row["method"].partition("(")[0]: row["outcome_diff"]
            for row in out.rows(status="failed") if row["outcome_diff"] != "unreached"}


def test_each_failure_costs_one_method(jitfarm, releases, lone_sizes):
    sizes = list(lone_sizes)[::8][:3]
    faults = "; ".join(f"if (size == {size}) {fault}"
                       for size, fault in zip(sizes, (CRASH, ASSERT, ERROR)))
    side = faulty_side(jitfarm.folder / "side", releases(10), faults)
    out = jitfarm.diff(*ONLY_SMALL, diff=side.folder, status=1)

    assert failures_of(out) == {lone_sizes[size]: outcome
                                for size, outcome in zip(sizes, ("crash", "assert", "error"))}
    assert {row["status"] for row in out.rows()} <= {"same", "missed", "failed"}
    # crossgen2 comes to these only as callees, of the methods that failed.
    assert all(re.search("System.SR:|<__Canon>", row["method"])
               for row in out.rows(outcome_diff="unreached"))
    assert "size != 0" in out.markdown and "SIGSEGV" in out.markdown
    assert "could not be named" not in out.markdown


def test_a_jit_that_fails_everywhere_is_given_up(jitfarm, releases):
    side = faulty_side(jitfarm.folder / "side", releases(10), f"if (size > 20) {ASSERT}")
    out = jitfarm.diff(*ONLY_SMALL, diff=side.folder, status=1)

    assert len(out.rows(outcome_diff="assert")) == CRASHES_MAX + 1
    assert out.rows(outcome_diff="unreached")
    assert f"more than {CRASHES_MAX} methods" in out.markdown


def test_no_method_is_passed_over_for_a_death_that_it_did_not_cause(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10),
                       f'[[ $1 == *{SMALL}* ]] && {{ "$real" "$@"; kill -SEGV $$; }}')
    out = jitfarm.diff(*ONLY_SMALL, diff=side.folder, status=1)

    assert not out.rows(status="failed")
    assert "SIGSEGV" in out.markdown

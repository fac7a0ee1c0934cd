"""A JIT that brings crossgen2 down costs the methods that it fails in, and no others."""

import re
from collections import Counter

import pytest
from engines import WatchedSide, compile_directly
from faulty_jit import ASSERT, CRASH, ERROR, build_faulty_jit
from harness import SMALL

ONLY_SMALL = ("--target", "linux-x64", "--all-rows", "--assembly", SMALL, "dotnet:10")
CRASHES_MAX = 16


def faulty_side(folder, release, faults):
    """The real JIT, behind one that runs `faults` first, in which `size` is that of the IL."""
    side = WatchedSide(folder, release)
    jit = folder / release.x64_jit.name
    jit.unlink()
    build_faulty_jit(jit, release.x64_jit, faults)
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

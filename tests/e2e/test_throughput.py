"""The timing pass. test_nightly.py runs it on real JITs under crossgen2."""

import json
import shutil

import pytest

import spmi
from harness import TINY

COUNTER = f"{shutil.which('env')} STAND_IN_COUNTER=1"


@pytest.fixture
def measure(jitfarm):
    """Times a stand-in JIT against one with these options built in."""
    spmi.collection(jitfarm.folder / "a.mch", 20)

    def run(*flags, status=0, **built_in):
        spmi.core_root(jitfarm.folder / "base", StartLog=jitfarm.folder / "base.log")
        spmi.core_root(jitfarm.folder / "diff", **built_in)
        return jitfarm.run("throughput", "--base", "base", "--diff", "diff", "--out", "out", *flags,
                           "a.mch", status=status)
    return run


def measured(jitfarm):
    [collection] = json.loads((jitfarm.folder / "out/throughput.json").read_text())["collections"]
    return collection


def test_a_wrapper_gives_instructions_for_the_contexts_that_both_compile(jitfarm, measure):
    printed = measure("--wrapper", COUNTER, Change="3,4,5", FaultMiss=6).stdout
    assert "19 of 20" in printed and "slower" in printed
    collection = measured(jitfarm)
    [cost] = collection["costs"]
    base = 1000 * sum(spmi.code_bytes(context) for context in range(1, 21) if context != 6)
    assert (cost["metric"], cost["base"], cost["diff"]) == ("JitInstructions", base, base + 3000)
    assert cost["noise_percent"] == 0
    assert {worst["method"] for worst in collection["worst_by_cost"]} == {
        spmi.method(3), spmi.method(5)
    }
    assert jitfarm.run("report").stdout.splitlines()[:2] == printed.splitlines()[:2]


def test_without_a_clock_in_the_jit_the_engine_is_timed_and_nothing_is_cached(jitfarm, measure):
    log = jitfarm.folder / "base.log"
    for passes in (5, 10):
        measure("--rounds", 3)
        # One to find what compiles, one to warm up, and the rounds.
        assert len(log.read_text().splitlines()) == passes
    assert measured(jitfarm)["costs"][-1]["metric"] == "engine_ms"
    assert measured(jitfarm)["memory"] == []


def test_a_crash_is_a_finding_and_the_rest_is_measured(jitfarm, measure):
    assert "failed: 1 context" in measure("--wrapper", COUNTER, FaultSegv=7, status=1).stdout
    assert measured(jitfarm)["measured"] == 19
    assert "SIGSEGV" in (jitfarm.folder / "out/throughput.md").read_text()


def test_what_cannot_be_measured_is_refused(jitfarm, measure, releases):
    assert "counted no instructions" in measure("--wrapper", "env", status=2).stderr
    assert "at least 3 rounds" in measure("--rounds", 2, status=2).stderr
    assert "in full" in measure("--wrapper", "./pin", status=2).stderr
    assembly = releases(10).assembly(TINY)
    refused = jitfarm.run("throughput", "--base", "dotnet:10", "--diff", "dotnet:10", "--target",
                          "linux-x64", "--wrapper", COUNTER, assembly, status=2)
    assert "is for .mch collections" in refused.stderr


@spmi.needs_real_superpmi
def test_a_checked_jit_gives_memory_by_kind(jitfarm):
    jitfarm.run("throughput", "--base", spmi.REAL_CORE_ROOT, "--diff", spmi.REAL_CORE_ROOT,
                "--diff-option", "JitNoCSE=1", "--contexts", "1-20", "--rounds", 3, "--out", "out",
                spmi.REAL_COLLECTION)
    memory = {each["metric"]: each for each in measured(jitfarm)["memory"]}
    assert memory["memory.CSE"]["base"] > memory["memory.CSE"]["diff"]
    for side in ("base", "diff"):
        kinds = sum(each[side] for name, each in memory.items() if name.startswith("memory."))
        assert kinds == memory["memory_bytes"][side] <= memory["memory_used"][side]

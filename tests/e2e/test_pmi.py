"""--pmi: a real runtime compiles every method of some assemblies."""

import shutil
import subprocess

import pytest

from csharp import build_for
from faulty_jit import ASSERT, CRASH, HANG, build_faulty_jit
from harness import SMALL, TINY

# The IL of each of the first three has a size that no other method here has.
LIBRARY = """
using System;
using System.Collections.Generic;
using System.Numerics;

public abstract class Shape { public virtual int Sides() => 4; public abstract int Area(); }
public class Box<T> { public T Item; public virtual T Get() => Item; public U As<U>() => default; }

public static class Lib
{
    public static int First(int n) => SUM_1000;
    public static int Second<T>(int n) => SUM_2000;
    public static int Third(int n) => SUM_3000;
    public static T Twice<T>(T n) where T : INumber<T> => n + n;
    public static int Count<TList, T>(TList list) where TList : IList<T> => list.Count;
    public static int Triple<A, B, C>(A a, B b, C c) => 3;
    public static int Day<T>(T day) where T : struct, Enum => day.GetHashCode();
    public static int SmallArray(int n) { int[] all = { n, n + 1, n + 2 }; return all[0] + all[2]; }

    // Too long to inline, unless an option allows it.
    static int Long(int n) => n == 1 ? 5 : n == 2 ? 6 : SUM_160;
    public static int CallsLong() => Long(1);
    public static int CallsLongAgain() => Long(2);
}
"""
ONE_TARGET = ("--pmi", "--all-rows")


@pytest.fixture(scope="module")
def library(tmp_path_factory, releases):
    source = LIBRARY
    for size in (1000, 2000, 3000, 160):
        # A load, a load and an add for each further term, and a return.
        source = source.replace(f"SUM_{size}", " + ".join(["n"] * (size // 2)))
    releases(10)
    return build_for(releases(9), tmp_path_factory.mktemp("library") / "Lib.dll", source,
                     "-target:library")


def forms_of(out, method):
    return [row for row in out.rows() if method in row["method"]]


@pytest.mark.parametrize("release", ["dotnet:8", "dotnet:9", "dotnet:10"])
def test_a_jit_agrees_with_itself_on_precompiled_assemblies(jitfarm, release):
    arguments = (*ONE_TARGET, "--assembly", SMALL, "--target", "linux-x64", "--target",
                 "linux-arm64", release)
    out = jitfarm.diff(*arguments, base=release, diff=release)
    assert {row["status"] for row in out.rows()} <= {"same", "address-only"}
    assert len(out.rows(target="linux-arm64")) == len(out.rows(target="linux-x64")) > 250
    again = jitfarm.diff(*arguments, base=release, diff=release)
    assert "4 of 4 compiles were cached" in again.process.stderr and again.rows() == out.rows()


def test_virtual_methods_and_open_generics_are_compiled(jitfarm, library):
    out = jitfarm.diff(*ONE_TARGET, library)
    assert {row["status"] for row in out.rows()} <= {"same", "address-only"}
    types = ["System.__Canon", "byte", "short", "int", "long", "double",
             "System.Numerics.Vector`1[float]", "System.Nullable`1[int]"]
    assert {row["method"].split(":")[0] for row in forms_of(out, ":Get(")} == {
        f"Box`1[{name}]" for name in types}
    counts = {name: len(forms_of(out, f":{name}")) for name in
              ["Sides", "Area", "As[", "Twice", "Count", "Triple", "Day"]}
    assert list(counts.values()) == [1, 0, 8, 5, 8, 8, 1]


def test_the_core_library_is_cut_into_parts_and_what_the_driver_uses_is_compiled_too(jitfarm):
    out = jitfarm.diff(*ONE_TARGET, "--assembly", "System.Private.CoreLib", "--method", "List:*",
                       "--method", "System.String:*", "dotnet:10")
    assert {row["status"] for row in out.rows()} <= {"same", "address-only"}
    assert len(forms_of(out, ":Add(")) == 8 and forms_of(out, "System.String:Concat(")


def test_a_large_assembly_is_cut_into_parts_that_hold_each_method_once(jitfarm, releases, tmp_path):
    source = "".join(
        f"public class Type{t} {{ {' '.join(f'public int M{m}() => {m};' for m in range(99))} }}"
        for t in range(32))
    library = build_for(releases(9), tmp_path / "large/Large.dll", source, "-target:library")
    out = jitfarm.diff(*ONE_TARGET, library)
    assert "2 of 2 shards" in out.process.stderr
    assert len({row["method"] for row in out.rows()}) == len(out.rows()) == 32 * 100


def test_one_jits_verdict_on_an_inlinee_does_not_bind_the_other(jitfarm, library):
    for side, sign in [("diff", -1), ("base", 1)]:
        out = jitfarm.diff(*ONE_TARGET, f"--{side}-option", "JitExtDefaultPolicyMaxIL=400",
                           "--method", "CallsLong*", library)
        changes = [int(row["diff_bytes"]) - int(row["base_bytes"]) for row in out.rows()]
        assert len(changes) == 2 and all(sign * change > 0 for change in changes)


def test_an_attempt_to_inline_leaves_no_trace_for_the_other_jit(jitfarm):
    """With the runtime's own record of inlinees, this method differs from itself."""
    out = jitfarm.diff(*ONE_TARGET, "--assembly", "System.Private.Xml", "--method",
                       "RangeContentValidator:ValidateElement", "dotnet:10")
    assert [row["status"] for row in out.rows()] == ["address-only"]


def test_two_releases_show_the_allocation_that_went_and_repro_gives_the_same(jitfarm, library):
    out = jitfarm.diff(*ONE_TARGET, library, base="dotnet:9")
    assert not out.rows(status="unstable") + out.rows(status="base-only")
    [row] = forms_of(out, "SmallArray")
    assert "-       call     CORINFO_HELP_NEWARR_1_VC" in jitfarm.run("show", "SmallArray").stdout
    script = jitfarm.run("repro", "SmallArray").stdout
    printed = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    sizes = [line.split()[-1] for line in printed.stdout.splitlines() if "Total bytes" in line]
    assert sizes == [row["base_bytes"], row["diff_bytes"]]


def test_minopts(jitfarm, library):
    out = jitfarm.diff(*ONE_TARGET, "--mode", "both", "--method", "SmallArray", library)
    assert sorted(row["tier"] for row in out.rows()) == ["FullOpts", "MinOpts"]


def test_a_method_that_kills_the_process_costs_that_method(jitfarm, library, releases, tmp_path):
    def side(name, faults):
        (tmp_path / name).mkdir()
        real = shutil.copy(releases(10).native / "libclrjit.so", tmp_path / name / "real.so")
        return build_faulty_jit(tmp_path / name / "libclrjit.so", real, faults)

    base = side("base", f"if (size == 3000) {CRASH}; if (size == 1000) {ASSERT}")
    diff = side("diff", f"if (size == 3000) {CRASH}; if (size == 2000) {CRASH}")
    out = jitfarm.diff(*ONE_TARGET, "--engine", "dotnet:10", library, base=base, diff=diff,
                       status=1)
    failed = sorted((row["method"].split(":")[1][:5], row["outcome_base"], row["outcome_diff"])
                    for row in out.rows(status="failed"))
    assert failed == [("First", "assert", "compiled"), *[("Secon", "compiled", "crash")] * 8,
                      ("Third", "crash", "crash")]
    assert len(out.rows()) == len(jitfarm.diff(*ONE_TARGET, library).rows())

    hangs = side("hangs", f"if (size == 1000) {HANG}")
    out = jitfarm.diff(*ONE_TARGET, "--engine", "dotnet:10", "--hang-limit-s", "2", "--method",
                       "First", "--method", "Third", library, diff=hangs, status=1)
    assert [row["outcome_diff"] for row in out.rows()] == ["hang", "compiled"]


def test_kills_between_different_methods_are_not_believed(jitfarm, library, releases, tmp_path):
    """Twice, a crash is followed by a process that is killed before its first method."""
    first, third, kill = (tmp_path / name for name in ("1000", "3000", "kill"))
    first.touch()
    third.touch()
    crashes = "; ".join(
        f'if (size == {flag.name} && rename("{flag}", "{kill}") == 0) {CRASH}'
        for flag in (first, third))
    real = shutil.copy(releases(10).native / "libclrjit.so", tmp_path / "real.so")
    jit = build_faulty_jit(tmp_path / "libclrjit.so", real,
                           f'if (unlink("{kill}") == 0) raise(SIGKILL); {crashes}')
    out = jitfarm.diff(*ONE_TARGET, "--engine", "dotnet:10", library, base=jit, diff=real)
    assert not third.exists() and out.rows(status="failed") == []


def test_an_assembly_of_a_later_release_is_a_failure(jitfarm):
    out = jitfarm.diff(*ONE_TARGET, "--assembly", TINY, "dotnet:10", base="dotnet:9", status=None)
    assert out.json["verdict"] == "no data"
    assert "System.Runtime, Version=10" in out.markdown


def test_throughput_is_refused(jitfarm, library):
    done = jitfarm.run("throughput", "--base", "dotnet:10", "--diff", "dotnet:10", "--pmi", library,
                       status=2)
    assert "leave out --pmi and --workload" in done.stderr

"""--method and --instruction-set, under each engine."""

import pytest

import spmi
from csharp import build_for
from harness import SMALL, TINY

X64 = ("--target", "linux-x64", "--all-rows")
ENGINES = pytest.mark.parametrize("engine", [(), ("--pmi",)], ids=["crossgen2", "pmi"])


@ENGINES
def test_method_gives_those_rows_of_the_whole_run_and_compiles_less(jitfarm, engine):
    arguments = (*X64, *engine, "--diff-option", "JitEnableHeadTailMerge=0", "--assembly", SMALL,
                 "--assembly", TINY, "dotnet:10")
    narrow = jitfarm.diff(*arguments, "--method", "HttpEncoder:Html*code", "--method",
                          "HttpUtility.HtmlEncode(string)")
    assert "1 of 1 shards" in narrow.process.stderr and "Narrowed to" in narrow.markdown

    def is_wanted(row):
        name = row["method"].split("(")[0]
        return (row["method"].startswith("System.Web.HttpUtility:HtmlEncode(System.String)") or
                "HttpEncoder:Html" in name and name.endswith("code"))

    def essence(rows):
        return [(row["context"], row["status"] == "changed", row["base_bytes"], row["diff_bytes"])
                for row in rows]

    wanted = [row for row in jitfarm.diff(*arguments).rows() if is_wanted(row)]
    assert essence(narrow.rows()) == essence(wanted) and narrow.rows(status="changed")


@pytest.mark.parametrize("how", ["listings", "binary"])
def test_method_narrows_an_mch(jitfarm, tmp_path, how):
    base = spmi.core_root(tmp_path / "base")
    diff = spmi.with_disassembler(spmi.core_root(tmp_path / "diff", Change="1-30"))
    out = jitfarm.diff(spmi.collection(tmp_path / "a.mch", 30), "--compare", how, "--method",
                       "Method2?", base=base, diff=diff)
    assert [row["method"] for row in out.rows()] == [spmi.method(n) for n in range(20, 30)]


def test_a_method_that_no_assembly_has_is_refused(jitfarm):
    out = jitfarm.diff("--method", "Nothing:Here", "--assembly", TINY, "dotnet:10", status=2)
    assert "no assembly defines a method that --method matches" in out.process.stderr


@pytest.fixture(scope="module")
def vectors(tmp_path_factory, releases):
    return build_for(releases(9), tmp_path_factory.mktemp("vectors") / "Sums.dll", """
        using System.Runtime.Intrinsics;
        public static class Sums {
            public static void Add(ref int one, ref int other) {
                if (Vector256.IsHardwareAccelerated)
                    (Vector256.LoadUnsafe(ref one) + Vector256.LoadUnsafe(ref other))
                        .StoreUnsafe(ref one);
                else
                    one += other;
            }
        }
        public class Flag { volatile int state; public int Read() => state; }""", "-target:library")


def test_one_spelling_gives_both_releases_a_current_processor(jitfarm, vectors):
    def listing(target, method, side):
        return jitfarm.run("show", "--target", target, "--side", side, method).stdout

    oldest = jitfarm.diff(vectors, "--all-rows", base="dotnet:9")
    assert "crossgen2's default, the oldest" in oldest.process.stdout
    assert not any(row["status"] != "missed" and int(row["diff_bytes"]) > 12
                   for row in oldest.rows(target="linux-x64") if ":Add" in row["method"])
    out = jitfarm.diff(vectors, "--instruction-set", "current", "--instruction-set", "armv8.3-a",
                       base="dotnet:9")
    assert out.json["notices"]["notes"][-2:] == [
        "The instruction set for linux-arm64 is armv8.3-a.",
        "The instruction set for linux-x64 is x86-64-v3."]
    for side in ("base", "diff"):
        assert "ymm" in listing("linux-x64", "Add", side)
        assert "ldapr" in listing("linux-arm64", "Read", side)


def test_the_instruction_set_limits_a_runtime(jitfarm, vectors):
    out = jitfarm.diff(vectors, "--pmi", "--instruction-set", "x86-64-v2", base="dotnet:9")
    assert "The instruction set for linux-x64 is the worker's" in out.markdown
    for side in ("base", "diff"):
        assert "ymm" not in jitfarm.run("show", "--side", side, "Add").stdout


def test_an_unknown_instruction_set_is_refused(jitfarm, vectors):
    out = jitfarm.diff(vectors, "--instruction-set", "avx2", status=2)
    assert "choose from: current, x86-64-v2" in out.process.stderr

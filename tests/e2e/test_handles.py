"""A change in what a handle refers to is a change, and the diff names it."""

import json
import re
import subprocess

import pytest

from csharp import build_library
from engines import WatchedSide
from harness import TEST_PROGRAMS, TINY, Jitfarm

TARGETS = ["linux-x64", "linux-arm64", "windows-x86", "linux-arm"]
ON_EVERY_TARGET = [word for target in TARGETS for word in ("--target", target)]

LIBRARY = r"""
using System;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

public sealed class Cat { }
public sealed class Dog { }
public struct Inch { public int Count; }
public struct Mile { public int Count; }

public static class Pets
{
#if NEW
    // These renumber the tokens of what follows, and the overloads of Weigh.
    public static string Added() => "added" + Environment.NewLine + Environment.MachineName;
    [MethodImpl(NoInlining)] public static int Weigh(string pet) => pet.Length;
#endif
    [MethodImpl(NoInlining)] public static int Weigh(int grams) => grams + 1;
    [MethodImpl(NoInlining)] public static int Feed(int bowls) => bowls + 2;
    [MethodImpl(NoInlining)] public static int Walk(int miles) => miles * 5;
    [MethodImpl(NoInlining)] public static int Count(int legs) => legs;
    [MethodImpl(NoInlining)] public static int Count(uint legs) => (int)legs + 7;
    [MethodImpl(NoInlining)] public static int Size<T>() where T : struct => typeof(T).Name.Length;

    public static int KeptCallee(int n) => Weigh(n) + 9;
    public static string KeptString() => "; Total bytes of code 1\n: JIT compiled \u732b";
    public static object KeptType() => new Dog();
    public static Func<int, int> KeptDelegate() => new Func<int, int>(Walk);
    public static ReadOnlySpan<int> KeptData() => new int[] { 9, 8, 7, 6, 5 };

    const string Long = "a string that is longer than the part of it that a listing shows, ";
#if NEW
    public static int OtherCallee(int n) => Walk(n) + 9;
    public static string OtherString() => "woof";
    public static object OtherNewType() => new Dog();
    public static bool OtherTestedType(object pet) => pet is Dog;
    public static string OtherEnding() => Long + "2";
    public static int OtherOverload(int n) => Count((uint)n) + 9;
    public static int OtherInstantiation() => Size<Mile>() + 9;
    public static ReadOnlySpan<int> OtherData() => new int[] { 1, 2, 3, 4, 6 };
#else
    public static int OtherCallee(int n) => Feed(n) + 9;
    public static string OtherString() => "purr";
    public static object OtherNewType() => new Cat();
    public static bool OtherTestedType(object pet) => pet is Cat;
    public static string OtherEnding() => Long + "1";
    public static int OtherOverload(int n) => Count(n) + 9;
    public static int OtherInstantiation() => Size<Inch>() + 9;
    public static ReadOnlySpan<int> OtherData() => new int[] { 1, 2, 3, 4, 5 };
#endif
}
"""
# What the old build's line and the new one's must say.
CHANGES = {
    "OtherCallee": ("Feed", "Walk"),
    "OtherString": ('"purr"', '"woof"'),
    "OtherNewType": ("Cat", "Dog"),
    "OtherTestedType": ("Cat", "Dog"),
    "OtherEnding": ('"a string that', '"a string that'),
    "OtherOverload": ("(int", "(uint"),
    "OtherInstantiation": ("Inch", "Mile"),
    "OtherData": ("Data ", "Data "),
}


@pytest.fixture(scope="module")
def two_builds(tmp_path_factory, releases):
    """The rows of comparing the two builds of LIBRARY, by target and then by method."""
    releases(10)
    jitfarm = Jitfarm(tmp_path_factory.mktemp("two-builds"))
    for build in ("OLD", "NEW"):
        library = build_library(jitfarm.folder / build / "Pets.dll", LIBRARY, define=build)
        assert "could not be named" not in jitfarm.diff(*ON_EVERY_TARGET, library).markdown
    printed = subprocess.run([TEST_PROGRAMS / "compare_runs", jitfarm.state, "1", "2"],
                             check=True, capture_output=True, text=True).stdout
    rows = {target: {} for target in TARGETS}
    for row in map(json.loads, printed.splitlines()):
        rows[row["target"]][re.search(r":(\w+)", row["method"])[1]] = row
    return rows


@pytest.mark.parametrize("target", TARGETS)
def test_two_builds_differ_where_their_handles_do(two_builds, target):
    rows = two_builds[target]
    for method, (old, new) in CHANGES.items():
        assert rows[method]["status"] == "changed", method
        removed, added = (re.findall(rf"^[{sign}].*", rows[method]["diff"], re.M) for sign in "-+")
        assert any(old in line for line in removed) and any(new in line for line in added), method


@pytest.mark.parametrize("target", TARGETS)
def test_renumbered_tokens_and_overloads_are_no_change(two_builds, target):
    kept = [row for method, row in two_builds[target].items() if method.startswith("Kept")]
    assert [(row["status"], row["diff"]) for row in kept] == [("same", "")] * 5


def test_every_handle_of_a_real_assembly_is_named(jitfarm):
    out = jitfarm.diff(*ON_EVERY_TARGET, "--assembly", TINY, "dotnet:9", base="dotnet:9")
    assert "could not be named" not in out.markdown

    # This method has a jump table, which each target lists and places in its own way.
    for target in TARGETS:
        listing = jitfarm.run("show", "--target", target, "--side", "diff", "EncodeCore").stdout
        uses = re.findall(r"^.*(?:\(reloc |adrp .* RELOC|movw .* RELOC).*$", listing, re.M)
        assert uses and all(re.search(r" ; refers to \w", use) for use in uses), target


def test_handles_without_a_name_are_counted_and_are_no_change(jitfarm, releases):
    without_map = WatchedSide(jitfarm.folder / "side", releases(10),
                              '"$real" "$@" || exit; rm -f out/*.map.csv; exit')
    arguments = ("--target", "linux-arm64", "--assembly", TINY, "--all-rows", "dotnet:10")
    out = jitfarm.diff(*arguments, diff=without_map.folder)

    assert out.rows(status="same") and not out.rows(status="changed")
    listings = [jitfarm.run("show", "--side", "base", row["context"]).stdout
                for row in out.rows(status="same")]
    counts = [listing.count("HIGH RELOC") for listing in listings if "HIGH RELOC" in listing]
    said = f"{sum(counts)} handles could not be named in {len(counts)} unchanged contexts"
    assert said in out.process.stdout and said in out.markdown
    assert any(said in note for note in out.json["notices"]["notes"])

"""--base-collection and --diff-collection: two builds of a library, under crossgen2 and --pmi."""

import shutil
import subprocess

import pytest

from csharp import build_for
from harness import PROGRAM, SHARED, TINY, Jitfarm
from page_checks import check_counts, check_fits_a_phone
from manual import run_page

BOTH_TARGETS = ("--target", "linux-x64", "--target", "linux-arm64")
ENGINES = pytest.mark.parametrize("engine", [(), ("--pmi",)], ids=["crossgen2", "pmi"])

LIBRARY = """
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static System.Runtime.CompilerServices.MethodImplOptions;

public sealed class Cat { }
public sealed class Dog { }

public static class Pets
{
#if NEW
    // These move every token, and renumber the overloads and all that the compiler names.
    public static Func<int, string> Added(int k) => n => "added" + (n * k);
    public static long Weigh(ref long grams) => grams * 5;
#else
    public static int Removed(int n) => n - 1;
#endif
    public static int Weigh(ref int grams) => grams + 1;
    public static int Weigh(ref short grams) => grams + 2;
    [MethodImpl(NoInlining)] public static int Feed(int bowls) => bowls + 2;
    [MethodImpl(NoInlining)] public static int Walk(int miles) => miles * 5;

    public static Func<int, int> KeptClosure(int k) => n => n - k;
    public static async Task<int> KeptAsync(Task<int> task) => await task + 1;
    public static int KeptThrow(int n) => n > 0 ? n : throw new ArgumentException("not positive");
    public static IEnumerable<int> KeptIterator(int count)
    {
        for (int i = 0; i < count; i++) yield return Local(i);
        [MethodImpl(NoInlining)] static int Local(int n) => n * 3;
    }

    public static void OtherLambdas(List<Func<int, int>> list, int k)
    {
#if NEW
        list.Add(n => n ^ k);
#endif
        list.Add(n => n + k);
        list.Add(n => n * k);
    }
#if NEW
    public static int OtherCallee(int n) => Walk(n) + 9;
    public static string OtherString() => "woof";
    public static object OtherNewType() => new Dog();
    public static bool OtherTestedType(object pet) => pet is Dog;
    public static int OtherThrow(int n) => n > 0 ? n : throw new ArgumentException("growl");
#else
    public static int OtherCallee(int n) => Feed(n) + 9;
    public static string OtherString() => "purr";
    public static object OtherNewType() => new Cat();
    public static bool OtherTestedType(object pet) => pet is Cat;
    public static int OtherThrow(int n) => n > 0 ? n : throw new ArgumentException("hiss");
#endif
}
"""
CHANGED = {"OtherLambdas", "OtherCallee", "OtherString", "OtherNewType", "OtherTestedType",
           "OtherThrow"}


@pytest.fixture(scope="module")
def builds(tmp_path_factory, releases):
    folder = tmp_path_factory.mktemp("builds")
    releases(10)
    for name, flags in [("old", []), ("new", ["-define:NEW"])]:
        build_for(releases(9), folder / name / "Pets.dll", LIBRARY, "-target:library", *flags)
    shutil.copy(releases(9).assembly(TINY), folder / "old")
    build_for(releases(9), folder / "new/Fish.dll", "public class Fish { }", "-target:library")
    return folder


def compare(jitfarm, old, new, *flags, status=0):
    done = jitfarm.run("diff", "--base-collection", old, "--diff-collection", new, "--all-rows",
                       "--out", "out", *(() if "--base" in flags else ("--base", "dotnet:10")),
                       *flags, status=status)
    out = jitfarm.output("out")
    out.process = done
    return out


def names_of(rows):
    return {row["method"].split("(")[0].split(":")[1] for row in rows}


@pytest.fixture(scope="module", params=[(), ("--pmi",)], ids=["crossgen2", "pmi"])
def changed(request, tmp_path_factory, builds):
    jitfarm = Jitfarm(tmp_path_factory.mktemp("changed"))
    jitfarm.out = compare(jitfarm, builds / "old", builds / "new", *BOTH_TARGETS, *request.param)
    return jitfarm


@pytest.mark.parametrize("target", ["linux-x64", "linux-arm64"])
def test_methods_pair_by_what_they_are(changed, target):
    def methods(status):
        return sorted(row["method"] for row in
                      changed.out.rows(target=target, status=status, file="Pets.dll"))

    assert names_of(changed.out.rows(target=target, status="changed")) == CHANGED
    assert methods("base-only") == ["Pets:Removed(int):int"]
    assert methods("diff-only") == [
        "Pets+<>c__DisplayClass0_0:.ctor():this",
        "Pets+<>c__DisplayClass0_0:<Added>b__0(int):System.String:this",
        "Pets+<>c__DisplayClass10_0:<OtherLambdas>b__0(int):int:this",
        "Pets:Added(int):System.Func`2[int,System.String]",
        "Pets:Weigh(byref):long",
    ]


def test_new_and_removed_code_is_listed_apart_from_the_totals(changed):
    target = changed.out.json["targets"][0]
    builds = target["builds"]

    def size(status, column):
        return sum(int(row[column]) for row in changed.out.rows(target="linux-x64", status=status))

    assert builds["new"]["bytes"] == size("diff-only", "diff_bytes")
    assert builds["removed"]["bytes"] == size("base-only", "base_bytes")
    change = size("changed", "diff_bytes") - size("changed", "base_bytes")
    [total] = [metric for metric in target["metrics"] if metric["metric"] == "bytes"]
    assert total["all"]["delta"] == change
    assert builds["net_bytes"] == change + builds["new"]["bytes"] - builds["removed"]["bytes"]
    for word, name in [("new", "Fish.dll"), ("removed", f"{TINY}.dll")]:
        assert [file["file"] for file in builds[word]["assemblies"]] == [name]
    for text in (changed.out.markdown, changed.out.process.stdout):
        assert "the totals leave out 6 new methods" in text and "Pets:Added" in text
        assert "regressed, apart from new or removed methods" in text


@pytest.mark.parametrize("target", ["linux-x64", "linux-arm64"])
def test_the_diff_names_what_changed(changed, target):
    for method, old, new in [("OtherString", '"purr"', '"woof"'), ("OtherNewType", "Cat", "Dog"),
                             ("OtherCallee", "Feed", "Walk"), ("OtherThrow", "hiss", "growl")]:
        lines = changed.run("show", "--target", target, method).stdout.splitlines()
        assert any(line.startswith("-") and old in line for line in lines)
        assert any(line.startswith("+") and new in line for line in lines)


def test_the_page_lists_new_and_removed_code(changed, browser):
    browser.open((changed.out.folder / "report.html").as_uri())
    assert "Added" in browser.text("#new-code")
    assert browser.rows("#removed-code")[0][1] == f"{TINY}.dll"
    assert check_counts(browser) > 2
    check_fits_a_phone(browser)
    removed = browser.texts("#removed-code a .method")
    browser.click("#removed-code a.clipped")
    browser.press("n")
    assert browser.text("h1") == removed[1]


def test_repro_compiles_each_sides_own_build(changed):
    [row] = [row for row in changed.out.rows(target="linux-x64")
             if row["method"] == "Pets:Weigh(byref):int" and row["base_bytes"] == "5"]
    script = changed.run("repro", "--target", "linux-x64", row["context"]).stdout
    printed = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True,
                             cwd=changed.folder)
    assert printed.stdout.count("for method Pets:Weigh(byref):int") == 2
    assert printed.stdout.count("Total bytes of code 5") == 2


def test_two_builds_under_two_jits(jitfarm, builds):
    out = compare(jitfarm, builds / "old/Pets.dll", builds / "new/Pets.dll", "--base", "dotnet:9",
                  "--diff", "dotnet:10", "--target", "linux-x64")
    assert names_of(out.rows(status="changed")) >= CHANGED
    assert names_of(out.rows(status="base-only")) == {"Removed"}


@ENGINES
@pytest.mark.parametrize("above", ["", "public static System.Func<int, int> Up() => n => n + 1;"])
def test_the_reference_case(jitfarm, releases, engine, above):
    case = SHARED / "data/cases/33-library-change/Lib.cs"
    if not case.exists():
        pytest.skip("the reference cases are absent")
    opening = "public static class Lib\n{"
    source = case.read_text().replace(opening, opening + """
        public static System.Func<int, int> Below(int k) => n => n * k;""")
    old = build_for(releases(9), jitfarm.folder / "old/Lib.dll", source, "-target:library")
    new = build_for(releases(9), jitfarm.folder / "new/Lib.dll",
                    source.replace(opening, opening + above), "-target:library", "-define:DIFF")
    out = compare(jitfarm, old, new, *BOTH_TARGETS, *engine)
    for target in BOTH_TARGETS[1::2]:
        assert names_of(out.rows(target=target, status="changed")) == {
            "Callee", "Text", "Make", "Test"}
        assert not out.rows(target=target, status="base-only")


def test_what_is_no_pair_of_builds_is_refused(jitfarm, builds):
    done = compare(jitfarm, builds / "old", builds / "new/Pets.dll", status=2).process
    assert "must be two assemblies, or two folders" in done.stderr
    done = jitfarm.run("diff", "--base", "dotnet:10", "--base-collection", builds / "old", "--out",
                       "out", status=2)
    assert "give a --diff-collection for each --base-collection" in done.stderr


def test_the_manual(jitfarm, builds):
    outputs = run_page("library-changes.md", PROGRAM, jitfarm.folder, jitfarm.environment,
                       {"old/bin": builds / "old", "new/bin": builds / "new"})
    assert "new: " in outputs[0] and "Pets:Added" in outputs[1]

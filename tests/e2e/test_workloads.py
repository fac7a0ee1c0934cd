"""--workload: the code that a program has a real runtime compile, at every tier."""

import json
import shutil
import subprocess
from collections import Counter

import pytest

from csharp import PROGRAMS, build_for
from farm import Farm
from faulty_jit import ASSERT, build_faulty_jit
from harness import PROGRAM, Jitfarm
from page_checks import check_counts, check_fits_a_phone, check_sorting
from manual import run_page
from small_workload import SMALL_WORKLOAD

MERGING_OFF = ("--diff-option", "JitEnableHeadTailMerge=0")


@pytest.fixture(scope="module")
def apps(tmp_path_factory, releases):
    folder = tmp_path_factory.mktemp("apps")
    releases(10)
    build_for(releases(9), folder / "busy/Busy.dll", (PROGRAMS / "Busy.cs").read_text())
    build_for(releases(9), folder / "old/Small.dll", SMALL_WORKLOAD)
    build_for(releases(9), folder / "new/Small.dll", SMALL_WORKLOAD, "-define:NEW")
    return folder


@pytest.fixture
def small(apps):
    return apps / "old/Small.dll"


@pytest.fixture(scope="module")
def merged(tmp_path_factory, apps):
    """An option against its absence, on both targets."""
    jitfarm = Jitfarm(tmp_path_factory.mktemp("merged"))
    jitfarm.out = jitfarm.diff(
        "--workload", apps / "old/Small.dll", *MERGING_OFF, "--all-rows", "--target", "linux-x64",
        "--target", "linux-arm64", "--fail-if-worse", "bytes=0", status=1)
    return jitfarm


def rows_of(out, method, **wanted):
    return [row for row in out.rows(**wanted) if row["method"].startswith(f"Small:{method}")]


@pytest.mark.parametrize("release, work", [("dotnet:9", "json"), ("dotnet:10", "linq")])
def test_a_jit_agrees_with_itself_in_a_threaded_program(jitfarm, apps, release, work):
    out = jitfarm.diff("--workload", f"{apps}/busy/Busy.dll {work}", "--all-rows",
                       base=release, diff=release)
    assert {row["status"] for row in out.rows()} <= {"same", "address-only"}
    assert len(out.rows(tier="Tier1")) >= 300
    assert out.json["verdict"] == "no diffs"
    assert not out.rows(method="Program:Output()"), "the program's own output was read"


def test_an_option_changes_tier1_code_on_both_targets(merged):
    for target in ("linux-x64", "linux-arm64"):
        tiers = {row["tier"]: row for row in rows_of(merged.out, "Checks", target=target)}
        assert tiers["Tier0"]["status"] in ("same", "address-only")
        checks = tiers["Tier1"]
        assert checks["status"] == "changed" and checks["pattern"]
        assert int(checks["diff_bytes"]) > int(checks["base_bytes"])
        assert "perfscore" in checks["estimated_columns"]
    assert "from a cross JIT" in merged.out.markdown and "no vector paths" in merged.out.markdown
    assert merged.out.json["notices"]["gates_crossed"]


def test_overloads_instantiations_and_osr_entries_are_contexts_of_their_own(merged):
    def count(method, tier):
        return len(rows_of(merged.out, method, target="linux-x64", tier=tier))

    assert (count("Bump(byref)", "Tier1"), count("Size[", "Tier1")) == (2, 2)
    assert count("TwoLoops", "Tier1-OSR") == 2
    contexts = [row["context"] for row in merged.out.rows(target="linux-x64")]
    assert len(set(contexts)) == len(contexts)


def test_reports_are_read_by_tier_with_tier1_first(merged):
    tiers = merged.out.json["targets"][0]["groups"]["tier"]["largest"]
    assert tiers[0]["name"] == "Tier1" and "### By tier" in merged.out.markdown
    found = json.loads(merged.run("query", "1", "--tier", "tier1", "--status", "changed",
                                  "--target", "linux-x64", "--limit", "0", "--json").stdout)
    assert found["total"] == tiers[0]["contexts"]
    assert {row["tier"] for row in found["rows"]} == {"Tier1"}


def test_the_page_lists_tiers(merged, browser):
    browser.open((merged.out.folder / "report.html").as_uri())
    [tier, count, *_] = browser.rows("#tiers")[0]
    assert tier == "Tier1" and check_counts(browser) > 2
    check_fits_a_phone(browser)
    browser.click("#tiers a")
    assert "tier=Tier1" in browser.fragment and len(browser.rows("main")) == int(count)


def test_show_join_and_repro(merged):
    [row] = rows_of(merged.out, "Checks", target="linux-x64", tier="Tier1")
    shown = merged.run("show", "--run", "1", "--target", "linux-x64", row["context"]).stdout
    assert "+       call     [System.Console:Write(int)]" in shown
    assert ":int  Tier1\n" in merged.run("show", "--run", "1", "Small:Checks", status=2).stderr
    assert row["context"] in merged.run("join", "1", "--json", "--all").stdout

    script = merged.run("repro", "--run", "1", "--target", "linux-x64", row["context"]).stdout
    printed = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    listings = printed.stdout.split("; Assembly listing for method ")[1:]
    assert all(listing.startswith("Small:Checks") for listing in listings)
    sizes = [listing.split()[-1] for listing in listings if "(Tier1)" in listing]
    assert sizes == [row["base_bytes"], row["diff_bytes"]]


def test_bisect(merged):
    found = json.loads(merged.run(
        "bisect", "1", "--target", "linux-x64", "--method", "Small:Checks", "--tier", "Tier1",
        "--json", "dotnet:10", "dotnet:10 JitEnableHeadTailMerge=0").stdout)
    assert [(one["finding"], one["jit"]) for one in found["regressions"]] == [("found", 2)]


def test_two_releases_run_apart_and_show_the_allocation_that_went(jitfarm, small, merged, browser):
    out = jitfarm.diff("--workload", small, "--all-rows", base="dotnet:9")
    assert "different JIT-EE versions" in out.markdown
    [row] = rows_of(out, "SmallArray", tier="Tier1")
    assert row["status"] == "changed"
    assert "-       call     CORINFO_HELP_NEWARR_1_VC" in jitfarm.run("show", row["context"]).stdout
    # A context keeps its name from run to run, and from release to release.
    [same] = rows_of(merged.out, "SmallArray", target="linux-x64", tier="Tier1")
    assert same["context"] == row["context"]
    browser.open((out.folder / "report.html").as_uri())
    check_sorting(browser, "#tiers")


def test_code_that_differs_within_a_side_is_unstable(jitfarm, releases, tmp_path):
    app = build_for(releases(9), tmp_path / "app/Dice.dll", """
        static class Dice {
            static readonly int Roll = System.Random.Shared.Next();
            static int Steady(int n) => n + 1;
            static int Rolled(int n) => n + Roll;
            static void Main() {
                System.Runtime.CompilerServices.RuntimeHelpers.RunClassConstructor(
                    typeof(Dice).TypeHandle);
                new System.Func<int, int>(Steady).DynamicInvoke(1);
                new System.Func<int, int>(Rolled).DynamicInvoke(1);
            }
        }""")
    arguments = ("--workload", app, "--option", "TieredCompilation=0", "--all-rows")
    together = jitfarm.diff(*arguments)
    assert together.rows(method="Dice:Rolled(int):int")[0]["status"] == "same"

    out = jitfarm.diff(*arguments, "--apart")
    [rolled] = out.rows(method="Dice:Rolled(int):int")
    assert (rolled["status"], rolled["tier"]) == ("unstable", "FullOpts")
    assert out.rows(method="Dice:Steady(int):int")[0]["status"] == "same"
    target = out.json["targets"][0]
    assert target["statuses"] == {**dict.fromkeys(target["statuses"], 0),
                                  **Counter(row["status"] for row in out.rows())}
    assert target["contexts"]["with_diffs"] == 0
    assert "0 of 2 compiles were cached" in jitfarm.diff(*arguments).process.stderr


def test_an_option_of_the_runtime_takes_effect_on_its_side_alone(jitfarm, releases, tmp_path):
    app = build_for(releases(9), tmp_path / "app/Wide.dll", """
        static class Wide {
            static bool IsWide() => System.Runtime.Intrinsics.Vector128.IsHardwareAccelerated;
            static void Main() => new System.Func<bool>(IsWide).DynamicInvoke();
        }""")
    out = jitfarm.diff("--workload", app, "--option", "TieredCompilation=0", "--diff-option",
                       "EnableHWIntrinsic=0", "--method", "IsWide")
    assert [row["status"] for row in out.rows()] == ["changed"]
    assert "option of the runtime" in out.markdown and not out.json["notices"]["warnings"]


def test_two_builds_of_a_program(jitfarm, apps):
    jitfarm.run("diff", "--base", "dotnet:10", "--base-workload", apps / "old/Small.dll",
                "--diff-workload", apps / "new/Small.dll", "--method", "Small:*", "--method",
                "Small+*", "--all-rows", "--out", "out")
    out = jitfarm.output("out")
    [pet] = rows_of(out, "Pet", tier="Tier1")
    assert pet["status"] == "changed"
    assert "; Type Dog" in jitfarm.run("show", pet["context"]).stdout
    lambdas = {row["method"].split("<")[2].split(">")[0]: row["status"]
               for row in out.rows(tier="Tier0") if "b__" in row["method"]}
    assert lambdas == {"Added": "diff-only", "Kept": "same"}


@pytest.mark.parametrize("how, said, shown", [
    ("throw", "was killed by SIGABRT. Check that it runs", "it broke"),
    ("exit", "exited with status 3. Check that it runs", "last words"),
    ("hang", "ran past its time limit. Make it end by itself, or raise --workload-limit",
     "last words"),
    ("brief", "ended before anything reached Tier1. Make it repeat", "last words"),
])
def test_a_program_that_goes_wrong(jitfarm, small, how, said, shown):
    limit = 3 if how == "hang" else 300
    out = jitfarm.diff("--workload", f"{small} {how}", "--workload-limit", limit, status=1)
    [failure] = out.json["notices"]["failures"]
    assert f"The workload 'Small.dll {how}'" in failure and said in failure
    assert shown in failure.partition("Its output ends: ")[2] and failure in out.process.stdout


def test_an_assert_in_the_diff_jit_names_its_method(jitfarm, small, releases, tmp_path):
    real = shutil.copy(releases(10).native / "libclrjit.so", tmp_path / "real.so")
    in_bump = "size == 10"
    jit = build_faulty_jit(tmp_path / "libclrjit.so", real, f"if ({in_bump}) {ASSERT}")
    out = jitfarm.diff("--workload", small, "--engine", "dotnet:10", diff=jit, status=1)
    [row] = out.rows(status="failed")
    assert row["method"].startswith("Small:Bump")
    assert (row["outcome_base"], row["outcome_diff"]) == ("compiled", "assert")
    assert "while the diff JIT was compiling" in out.json["notices"]["failures"][0]


def test_on_a_farm_it_gets_its_arguments_a_copy_of_its_folder_and_the_sandbox(jitfarm, small):
    folder = jitfarm.folder / "my app"
    (folder / "data").mkdir(parents=True)
    shutil.copy(small, folder)
    (folder / "data/words.txt").write_text("given, ")
    (folder / "Small.runtimeconfig.json").write_text(json.dumps(
        {"runtimeOptions": {"configProperties": {"Colour": "teal"}}}), encoding="utf-8-sig")
    sides = ("--base", "dotnet:10", "--diff", "dotnet:10")
    with Farm(jitfarm) as farm:
        farm.start_worker("one")
        command = f"'{folder}/Small.dll' look 'two words' {jitfarm.folder}"
        [failure] = farm.diff(*sides, "--workload", command, status=1).json["notices"]["failures"]
        assert "two words|given, written|teal|False|False" in failure
        out = farm.diff(*sides, "--workload", small, *MERGING_OFF)
    assert rows_of(out, "Checks", tier="Tier1", status="changed")
    assert (folder / "data/words.txt").read_text() == "given, "


def test_a_nightly_series_of_a_run_file(jitfarm, small):
    shutil.copytree(small.parent, jitfarm.folder / "series/app")
    (jitfarm.folder / "series/run.json").write_text(json.dumps(
        {"series": "live", "workload": "app/Small.dll", "diff": "dotnet:10", "out": "out"}))
    jitfarm.run("nightly", "--file", "series/run.json")
    jitfarm.run("nightly", "--file", "series/run.json", *MERGING_OFF)
    assert rows_of(jitfarm.output("series/out"), "Checks", tier="Tier1", status="changed")
    assert "Small:Checks" in jitfarm.run("history", "live", "--method", "Small:Checks").stdout


@pytest.mark.parametrize("arguments, said", [
    (["--workload", "nothing.dll"], "there is no program nothing.dll"),
    (["--workload", "'open"], "unclosed quote"),
    (["--workload", "/bin/true"], "name the program's .dll"),
    (["--workload", "SMALL", "--target", "windows-x64"], "not for windows-x64"),
    (["--workload", "SMALL", "--engine-arg", "-x"], "take no engine arguments"),
    (["--base-workload", "SMALL"], "give a --diff-workload for each --base-workload"),
    (["--apart", "dotnet:10"], "--apart goes with --workload or --pmi"),
    (["--workload", "later/Small.dll"], "built for .NET 11, and the base side is .NET 10"),
    (["--workload", "web/Small.dll"], "needs the framework Microsoft.AspNetCore.App"),
])
def test_what_cannot_run_is_refused(jitfarm, small, arguments, said):
    for folder, name, version in [("later", "Microsoft.NETCore.App", "11.0.0"),
                                  ("web", "Microsoft.AspNetCore.App", "9.0.0")]:
        shutil.copytree(small.parent, jitfarm.folder / folder)
        (jitfarm.folder / folder / "Small.runtimeconfig.json").write_text(json.dumps(
            {"runtimeOptions": {"framework": {"name": name, "version": version}}}))
    words = [small if word == "SMALL" else word for word in arguments]
    assert said in jitfarm.diff(*words, status=2).process.stderr


def test_a_jit_of_another_release_than_its_runtime_is_refused(jitfarm, small, releases):
    out = jitfarm.diff("--workload", small, "--engine", "dotnet:10",
                       diff=releases(9).native / "libclrjit.so", status=2)
    assert "name the runtime with --diff-engine" in out.process.stderr


def test_the_manual(jitfarm, apps):
    outputs = run_page("workloads.md", PROGRAM, jitfarm.folder, jitfarm.environment,
                       {"bin/App.dll": apps / "old/Small.dll"})
    assert "by tier" in outputs[0] and "Small:Checks" in outputs[1]

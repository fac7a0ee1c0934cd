"""jitfarm bench, with the real BenchmarkDotNet on real runtimes. Only a change of several times is
expected to be found; tests/bench/verdicts.py measures the rest."""

import csv
import json
import shutil
import signal
import subprocess

import pytest

from csharp import DOTNET, PROGRAMS, build_for
from fake_github import FakeGitHub
from farm import Farm
from harness import PATIENCE_S, PROGRAM, Jitfarm
from manual import run_page
from page_checks import check_counts, check_fits_a_phone
from served import Served

SMALL = "Suite.Arrays.Small"
TEN = ("--base", "dotnet:10", "--diff", "dotnet:10")
ON_THE_HEAP = ("--diff-option", "JitObjectStackAllocation=0")
BRIEFLY = ("--budget", 1)


@pytest.fixture(scope="module")
def built(tmp_path_factory, releases):
    """bin/ is what the SDK makes of the project. The other folders have variants of it."""
    folder = tmp_path_factory.mktemp("benchmarks")
    project = shutil.copytree(PROGRAMS / "benchmarks", folder / "project")
    subprocess.run([DOTNET, "build", project, "-c", "Release", "-o", folder / "bin",
                    "--disable-build-servers"], check=True, timeout=PATIENCE_S)
    releases(10)
    source = (project / "Benchmarks.cs").read_text()
    libraries = [f"-reference:{path}" for path in folder.glob("bin/BenchmarkDotNet*.dll")]
    for name, text, flag in [("new", source, "-define:NEW"), ("debug", source, "-optimize-"),
                             ("empty", "System.Console.Write(1);", "-optimize")]:
        shutil.copytree(folder / "bin", folder / name)
        build_for(releases(9), folder / name / "Benchmarks.dll", text, *libraries, flag)
    return folder


@pytest.fixture(scope="module")
def suite(built):
    return built / "bin/Benchmarks.dll"


def rows_in(folder):
    with open(folder / "bench.csv", newline="", encoding="utf-8") as file:
        return {row["benchmark"]: row for row in csv.DictReader(file)}


def bench(jitfarm, *arguments, status=0):
    done = jitfarm.run("bench", "--out", "out", *arguments, status=status)
    return rows_in(jitfarm.folder / "out"), done.stdout


@pytest.fixture(scope="module")
def manual(tmp_path_factory, suite):
    """The manual's page has timed the small array on .NET 9 and 10, and posted the result."""
    jitfarm = Jitfarm(tmp_path_factory.mktemp("manual"))
    with FakeGitHub() as github:
        run_page("benchmarks.md", PROGRAM, jitfarm.folder, {**jitfarm.environment, **github.env}, {
            "$BASE_CORE_ROOT": "dotnet:9", '"$CORE_ROOT"': "dotnet:10 --budget 240",
            "bin/Benchmarks.dll": suite, "--pr 12345": "--pr 7",
            "$(git rev-parse HEAD)": "a" * 40,
        })
    jitfarm.github = github
    return jitfarm


def test_ten_is_faster_than_nine_and_the_diff_shows_why(manual):
    row = rows_in(manual.folder / "out")[SMALL]
    assert (row["status"], row["base_allocated"], row["diff_allocated"]) == ("faster", "40", "0")
    assert float(row["ratio_low"]) < float(row["ratio"]) < float(row["ratio_high"]) < 1
    assert int(row["rounds"]) >= 8 and row["processor"]
    markdown = (manual.folder / "out/bench.md").read_text()
    assert markdown.startswith("## 1 faster, of 1 benchmark")
    first_diff = markdown.split("<details")[1]
    assert "Suite.Arrays:Small():int:this (Tier1)" in first_diff
    assert "-       call     CORINFO_HELP_NEWARR_1_VC" in first_diff
    [entry] = json.loads((manual.folder / "out/bench.json").read_text())["benchmarks"]
    assert len(entry["samples"]) == entry["rounds"] and "NEWARR" in entry["methods"][0]["hunks"]


def test_it_is_posted(manual):
    [comment], [status] = manual.github.comments, manual.github.statuses
    assert "1 faster" in comment["body"] and "NEWARR" in comment["body"]
    assert "success" in str(status) and "1 faster" in str(status)


def test_its_methods_can_be_reproduced(manual):
    context = manual.output("out").rows(method="Suite.Arrays:Small():int:this", tier="Tier1")[0]
    command = manual.run("repro", context["context"]).stdout
    listed = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=60)
    assert "Suite.Arrays:Small():int:this (Tier1)" in listed.stdout, listed.stderr


def test_the_pages_plot_the_rounds_beside_the_diff(manual, browser):
    rounds = int(rows_in(manual.folder / "out")[SMALL]["rounds"])
    with Served(manual) as served:
        for address in [(manual.folder / "out/report.html").as_uri(),
                        served.link.replace("#/", "#/runs/latest")]:
            browser.open(address)
            [row] = browser.rows("#benchmarks")
            assert row[0] == SMALL and "faster" in row[1] and row[-1] == "40 → 0 B"
            assert browser.run("return Object.values(Chart.instances)[0].data.datasets"
                               ".map((set) => set.data.length)") == [rounds, rounds]
            assert "NEWARR" in browser.text(".benchmark")
            assert check_counts(browser) == 1
            check_fits_a_phone(browser)
            browser.click(".benchmark a.clipped")
            assert "/contexts/" in browser.fragment and "NEWARR" in browser.text()
            browser.follow("Row 1")
            assert browser.rows("#benchmarks") == [row]
        browser.go("/runs")
        assert "faster" in browser.text()


def test_only_changed_code_is_timed_and_a_failure_costs_one_benchmark(jitfarm, suite):
    rows, printed = bench(jitfarm, *TEN, *ON_THE_HEAP, *BRIEFLY, "--process-limit", 20,
                          "--fail-if-worse", "allocation", "--fail-if-worse", "time", suite,
                          status=1)
    small = rows.pop(SMALL)
    assert (small["status"], small["rounds"], small["ratio"]) == ("inconclusive", "2", "")
    assert (small["base_allocated"], small["diff_allocated"]) == ("0", "40")
    assert f"Gate crossed: allocation on {SMALL}: it allocates 40 bytes, not 0" in printed
    assert "Gate held: time: not crossed" in printed and "1 inconclusive" in printed
    for name, reason in [("Faults.Throws", "InvalidOperationException: it broke"),
                         ("Faults.Hangs", "it hung"), ("Faults.Exits", "status 7"),
                         ("Unlistable", "no sizes")]:
        row = rows.pop(f"Suite.{name}")
        assert row["status"] == "failed" and reason in row["reason"]
    assert len(rows) == 7 and "Suite.Shapes.Divide(Count: 3)" in rows
    assert {(row["status"], row["rounds"]) for row in rows.values()} == {("same-code", "0")}


def test_a_setting_of_the_runtime_is_timed_whatever_the_code(jitfarm, suite):
    rows, _ = bench(jitfarm, *TEN, "--diff-option", "GCgen0size=200000", *BRIEFLY,
                    "--filter", "*.span(*count: 2)", suite)
    [row] = rows.values()
    assert row["rounds"] == "2" and row["changed_methods"] == "0"
    assert "</code>|`" not in (jitfarm.folder / "out/bench.md").read_text()


def test_code_that_never_left_tier0_is_not_called_the_same(jitfarm, suite):
    rows, _ = bench(jitfarm, *TEN, *ON_THE_HEAP, "--option", "TC_CallCountingDelayMs=FFFF",
                    *BRIEFLY, "--filter", SMALL, suite)
    assert rows[SMALL]["rounds"] == "2" and "had not settled" in rows[SMALL]["reason"]


def test_other_libraries_are_timed_whatever_the_code(jitfarm, suite, releases):
    runtime = jitfarm.folder / "runtime"
    for folder in [releases(10).framework, releases(10).native]:
        shutil.copytree(folder, runtime, dirs_exist_ok=True)
    with open(runtime / "System.Linq.dll", "ab") as library:
        library.write(b"\0")
    rows, _ = bench(jitfarm, "--base", "dotnet:10", "--diff", runtime, *BRIEFLY,
                    "--filter", "*Once", suite)
    row = rows["Suite.Waits.Once"]
    assert row["rounds"] == "2" and "libraries differ" in row["reason"]


def test_two_builds_of_the_benchmarks(jitfarm, built):
    rows, _ = bench(jitfarm, "--base", "dotnet:10", *BRIEFLY, "--filter", "*.Edits.*",
                    "--base-collection", built / "bin/Benchmarks.dll",
                    "--diff-collection", built / "new/Benchmarks.dll", status=1)
    assert rows["Suite.Edits.Removed"]["reason"] == "the diff build does not have it"
    row = rows["Suite.Edits.Allocates"]
    assert (row["base_allocated"], row["diff_allocated"]) == ("32", "88")
    for limit, word in [("56", "held"), ("55", "crossed"), ("175%", "held"), ("174%", "crossed")]:
        again = jitfarm.run("report", "--fail-if-worse", f"allocation={limit}", status=1)
        assert f"Gate {word}" in again.stdout


def test_the_sides_take_turns_unless_they_cannot_run_together(jitfarm, built):
    signed = jitfarm.folder / "signed"
    rows, _ = bench(jitfarm, *TEN, "--all", *BRIEFLY, "--option", f"SharedFile={signed}",
                    "--filter", "*.Sharing.*", built / "new/Benchmarks.dll")
    assert [row["rounds"] for row in rows.values()] == ["2", "2"]
    assert "its sides ran apart" in rows["Suite.Sharing.Locks"]["reason"]
    assert rows["Suite.Sharing.Signs"]["reason"] == "the run has --all"
    # Each process ends with an iteration of its own, in which allocations are counted.
    measured = signed.read_text().split()[-48:-4]
    assert len(set(measured[::2])) == len(set(measured[1::2])) == 1 and len(set(measured)) == 2


def test_on_a_farm_a_timing_has_its_machine_to_itself(jitfarm, suite):
    with Farm(jitfarm) as farm:
        farm.start_worker("shared", "--jobs", 2, "--machine", "one", wait=False)
        farm.coordinator.wait_for("worker shared.2 is here")
        farm.start_worker("apart", "--machine", "two")
        farm.client("bench", *TEN, "--all", *BRIEFLY, "--filter", "*.Shapes.*",
                    "--out", jitfarm.folder / "out", suite)
        steps = farm.get("/api/v1/runs/latest/timeline")["steps"]
    assert all(row["processor"] and "apart" not in row["reason"]
               for row in rows_in(jitfarm.folder / "out").values())
    timings = [step for step in steps if step["step"] == "time"]
    assert len(timings) == 4 and {step["worker"][:5] for step in timings} == {"share", "apart"}
    for timing in timings:
        middle = timing["start_unix_ms"] + timing["elapsed_ms"] / 2
        beside = [step for step in steps if step["worker"][:5] == timing["worker"][:5]
                  and 0 < middle - step["start_unix_ms"] < step["elapsed_ms"]]
        assert beside == [timing]


def test_ctrl_c_keeps_what_was_finished(jitfarm, suite):
    with jitfarm.start("bench", *TEN, "--filter", "*Hangs", "--filter", SMALL, "--jobs", 2,
                       "--out", "out", suite) as process:
        assert any("1 of 2 shards" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        printed, complaints = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 3 and "its report has what was finished" in complaints
    assert "1 same-code, 1 unfinished, of 2 benchmarks" in printed
    assert list(rows_in(jitfarm.folder / "out")) == [SMALL]


def test_a_nightly_series_keeps_time_and_allocation(jitfarm, suite):
    night = ("nightly", "--bench", "--series", "main", "--diff", "dotnet:10", *BRIEFLY,
             "--filter", SMALL, suite)
    assert "1 same-code" in jitfarm.run(*night).stdout
    assert "allocation, linux-x64, Suite.Arrays.Small" in jitfarm.run(*night, *ON_THE_HEAP).stdout
    history = json.loads(jitfarm.run("history", "main", "--collection", SMALL, "--json").stdout)
    points = {trend["metric"]: trend["points"][-1] for trend in history["trends"]}
    assert (points["allocation"]["base"], points["allocation"]["diff"]) == (0, 40)
    assert points["time_ns"]["base"] > 0 and not points["time_ns"]["flagged"]


@pytest.mark.parametrize("arguments, said", [
    (["debug/Benchmarks.dll"], "built for Debug"),
    (["empty/Benchmarks.dll"], "has no benchmarks"),
    (["later/Benchmarks.dll"], "was built for .NET 11"),
    (["bare/Benchmarks.dll"], "no BenchmarkDotNet.dll beside it"),
    (["bin"], "there is no assembly"),
    (["bin/Benchmarks.dll", "--filter", "Sort"], "matches none of the 12 benchmarks"),
    (["bin/Benchmarks.dll", "--fail-if-worse", "time=5"], "in percent"),
    (["bin/Benchmarks.dll", "--fail-if-worse", "bytes"], "time and allocation"),
    (["bin/Benchmarks.dll", "--threshold", "0,5"], "such as 2 or 0.5"),
    ([], "name one assembly"),
])
def test_what_cannot_be_timed_is_refused(jitfarm, built, arguments, said):
    if not (built / "bare").exists():
        shutil.copytree(built / "bin", built / "bare", ignore=shutil.ignore_patterns("BenchmarkD*"))
        shutil.copytree(built / "bin", built / "later")
        config = built / "later/Benchmarks.runtimeconfig.json"
        config.write_text(config.read_text().replace("9.0", "11.0"))
    assert said in jitfarm.run("bench", *TEN, *arguments, cwd=built, status=2).stderr

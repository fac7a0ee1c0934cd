"""An unsure estimate is marked and counted in every view, and decides nothing."""

import json
import re

import pytest

from csharp import build_library
from engines import compile_directly
from harness import Jitfarm
from page_checks import check_counts, check_fits_a_phone
from listings import Analysis
from served import Served

# Cloning makes Sum cheaper. Toggle's inner loop is cloned in a shape that the estimator does not
# recognise, so its estimate rises steeply and is unsure.
SOURCE = """
using System.Collections.Generic;

public abstract class Loops<T>
{
    public IComparer<T> Order;
    public abstract bool Contains(T item);
    public abstract void Add(T item);
    public abstract void Remove(T item);

    public void Toggle(T[] items, int count)
    {
        if (count == 0)
            return;
        T previous = items[0];
        for (int i = 0; i < count; i++)
        {
            while (i < count && i != 0 && Order.Compare(items[i], previous) == 0)
                i++;
            if (i >= count)
                break;
            T item = items[i];
            if (Contains(item))
                Remove(item);
            else
                Add(item);
            previous = item;
        }
    }
#if SUM
    public static int Sum(int[] items, int count)
    {
        int total = 0;
        for (int i = 0; i < count; i++)
            total += items[i];
        return total;
    }
#endif
}
"""
NO_CLONING = "JitCloneLoopsSizeLimit=1"
CLONING = ["--base-option", NO_CLONING, "--target", "linux-x64"]
GATES = ["perfscore=1%", "perfscore=1%,by=sum", "perfscore=1%,by=worst"]
COUNTED = "the estimate is unsure in 1 of 2 contexts with diffs"


def run_with_gates(jitfarm, define):
    library = build_library(jitfarm.folder / "built/Benchmarks.dll", SOURCE, define=define)
    return jitfarm.diff(*CLONING, *(f"--fail-if-worse={gate}" for gate in GATES), library)


def rise(row):
    return float(row["diff_perfscore"]) / float(row["base_perfscore"]) - 1


@pytest.fixture(scope="module")
def run(tmp_path_factory, releases):
    """The program with one stored run, whose output is `out`. `sum` and `toggle` are its rows."""
    releases(10)
    jitfarm = Jitfarm(tmp_path_factory.mktemp("cloning"))
    jitfarm.out = run_with_gates(jitfarm, "SUM")
    jitfarm.sum, jitfarm.toggle = sorted(jitfarm.out.rows(), key=lambda row: row["method"])
    # Were the rise counted, it would outweigh the fall.
    assert rise(jitfarm.sum) < 0 and rise(jitfarm.toggle) > -2 * rise(jitfarm.sum)
    return jitfarm


def test_the_files_name_the_metric_and_count_the_rows(run):
    assert run.sum["unsure"] == "" and "perfscore" in run.toggle["unsure"].split()
    [target] = run.out.json["targets"]
    [score] = [metric for metric in target["metrics"] if metric["metric"] == "perfscore"]
    assert (score["unsure"], score["diffs"]["contexts"]) == (1, 1)
    assert score["diffs"]["geomean_percent"] == pytest.approx(100 * rise(run.sum), abs=0.01)


def test_each_summary_counts_it_and_the_verdict_ignores_it(run):
    assert f"PerfScore (est.): {COUNTED}" in run.out.process.stdout
    assert "better: PerfScore (est.); worse: Size\n" in run.out.process.stdout
    for name in "report.md", "comment.md":
        text = (run.out.folder / name).read_text()
        assert "**Unsure estimates, left out:** PerfScore in 1 " in text
        assert "PerfScore (est.) got better" in text


def test_it_crosses_no_gate(run):
    notices = run.out.json["notices"]
    assert [COUNTED in text for text in notices["gates_held"]] == [True] * len(GATES)
    assert notices["warnings"] == []


def test_a_gate_that_is_mostly_unsure_says_so(jitfarm):
    out = run_with_gates(jitfarm, "NOTHING")
    assert ["perfscore" in row["unsure"] for row in out.rows()] == [True]
    for gate in GATES:
        for text in out.process.stdout + out.process.stderr, out.markdown:
            assert f"The gate {gate} says little about linux-x64" in text
    assert ", size got worse on linux-x64." in out.markdown


def test_it_leads_no_list(run):
    [target] = run.out.json["targets"]
    [top] = [lists for lists in target["top"] if lists["metric"] == "perfscore"]
    assert top["regressions"] == {"files": [], "by_amount": [], "by_percent": []}
    assert len(top["improvements"]["by_amount"]) == 1
    assert "regression: PerfScore" not in run.out.process.stdout
    first, last = target["worth_timing"]
    assert (first["context"], last["context"]) == (run.sum["context"], run.toggle["context"])
    assert "unsure" not in first and "perfscore" in last["unsure"]
    for order in "delta", "percent":
        listed = run.run("query", "latest", "--metric", "perfscore", "--order", order).stdout
        assert re.findall(r":(Sum|Toggle)\(", listed) == ["Sum", "Toggle"]


def test_its_row_is_marked_in_text(run):
    worth_timing = run.out.markdown.partition("worth timing")[2].partition("</details>")[0]
    for text in worth_timing, run.run("query", "latest", "--metric", "perfscore").stdout:
        lines = [line for line in text.splitlines() if "Loops" in line]
        assert ["unsure" in line for line in lines] == [False, True]
    assert "unsure, so do not rely on it" in run.run("show", "Toggle").stdout
    assert "unsure" not in run.run("show", "Sum").stdout


def test_a_join_marks_only_the_target_on_which_it_is_unsure(jitfarm):
    library = build_library(jitfarm.folder / "built/Loops.dll", SOURCE)
    out = jitfarm.diff(*CLONING, "--target", "linux-arm64", library)
    assert ["perfscore" in row["unsure"] for row in out.rows()] == [True, False]
    joined = jitfarm.run("join", "latest", "--all", "--metric", "perfscore").stdout
    [line] = [line for line in joined.splitlines() if "Toggle" in line]
    assert re.findall(r"\(est\.\)( unsure)?", line) == [" unsure", ""]


def test_analyze_counts_it_and_leaves_it_out(jitfarm, releases):
    release = releases(10)
    library = build_library(jitfarm.folder / "built/Loops.dll", SOURCE, define="SUM")
    for reference in release.framework.glob("*.dll"):
        (library.parent / reference.name).symlink_to(reference)
    base, diff = (compile_directly(release, library, "x64", jitfarm.folder, *options)[0]
                  for options in ([NO_CLONING], []))
    analysis = Analysis.of(jitfarm, base, diff, "-m", "PerfScore")
    analysis.says(COUNTED, "diff is an improvement", ":Sum(")
    assert ":Toggle(" not in analysis.text
    [unsure] = [row for row in analysis.rows if "perfscore" in row["unsure"]]
    assert ":Toggle(" in unsure["method"] and rise(unsure) > 0


def test_it_makes_no_step_in_a_series(jitfarm):
    library = build_library(jitfarm.folder / "built/Loops.dll", SOURCE, define="SUM")
    for options in ["--diff-option", NO_CLONING], []:
        jitfarm.run("nightly", "--series", "main", "--diff", "dotnet:10", *options,
                    "--target", "linux-x64", library)

    def steps(method, metric):
        answer = jitfarm.run("history", "main", "--method", method, "--metric", metric, "--json")
        return [point["run"] for trend in json.loads(answer.stdout)["trends"]
                for point in trend["points"]]

    assert steps("Sum", "perfscore") == steps("Toggle", "bytes") == [2]
    assert steps("Toggle", "perfscore") == []


def test_it_is_no_regression_to_bisect(run):
    refused = run.run("bisect", 1, "--metric", "perfscore", "dotnet:10", status=2)
    assert "no such regression" in refused.stderr


def test_bisect_cannot_use_a_jit_whose_estimate_is_unsure(jitfarm):
    library = build_library(jitfarm.folder / "built/Loops.dll", SOURCE)
    few_registers = "JitMaxLocalsToTrack=2"
    jitfarm.diff(*CLONING, "--diff-option", NO_CLONING, "--diff-option", few_registers, library)
    # Each inherits NO_CLONING from the run, and the second overrides it.
    jits = ["dotnet:10", "dotnet:10 JitCloneLoopsSizeLimit=400", f"dotnet:10 {few_registers}"]
    answer = jitfarm.run("bisect", 1, "--metric", "perfscore", "--method", "Toggle", "--json",
                         *jits)
    [toggle] = json.loads(answer.stdout)["regressions"]
    assert (toggle["finding"], toggle["earliest_jit"], toggle["jit"]) == ("undecided", 2, 3)


def test_its_row_is_marked_and_comes_last_on_the_pages(run, browser):
    with Served(run) as served:
        on_disk = (run.out.folder / "report.html").as_uri()
        for link, place in (served.link, "/runs/1"), (on_disk, ""):
            browser.open(link)
            browser.go(place or "/")
            assert COUNTED in browser.text() and check_counts(browser) > 2
            assert browser.texts("figcaption")[1].endswith(" unchanged, 1 unsure")
            browser.go(f"{place}/contexts?metric=perfscore")
            assert browser.texts("#contexts .method") == [run.sum["method"],
                                                          run.toggle["method"]]
            assert ["unsure" in "".join(row) for row in browser.rows("#contexts")] == [
                False, True]
            check_fits_a_phone(browser)
            browser.follow("Toggle")
            assert "unsure" in browser.text(".figures")

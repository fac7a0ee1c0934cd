"""The report of real runs, checked against their rows and as GitHub renders it."""
import html
import math
import re
import signal
import statistics
import subprocess
from collections import Counter
from decimal import Decimal

import pytest

from harness import SMALL, TINY, Jitfarm, Output

COMPARED = ("changed", "gc-only", "address-only", "same")


@pytest.fixture(scope="module")
def out(tmp_path_factory, releases):
    """.NET 9 against 10 on both targets, with both optimisation levels and a benchmark folder."""
    releases(10)
    folder = tmp_path_factory.mktemp("report")
    benchmarks = folder / "Micro_Benchmarks"
    benchmarks.mkdir()
    (benchmarks / f"{SMALL}.dll").symlink_to(releases(9).assembly(SMALL))
    return Jitfarm(folder).diff("--mode", "both", "--all-rows", benchmarks,
                                "--reference", releases(9).framework, base="dotnet:9")


def metric_of(totals, name):
    [metric] = [metric for metric in totals["metrics"] if metric["metric"] == name]
    return metric


def rendered(markdown):
    extensions = ["-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tagfilter"]
    return subprocess.run(["cmark-gfm", "--unsafe", *extensions], input=markdown, text=True,
                          capture_output=True, check=True).stdout


def test_the_totals_are_those_of_the_rows(out):
    assert [target["name"] for target in out.json["targets"]] == ["linux-x64", "linux-arm64"]
    for target in out.json["targets"]:
        rows = out.rows(target=target["name"])
        assert +Counter(target["statuses"]) == Counter(row["status"] for row in rows)
        compared = [row for row in rows if row["status"] in COMPARED]
        minopts = sum(row["minopts"] == "true" for row in compared)
        assert target["contexts"]["minopts"] == minopts > 0
        for name in "bytes", "instructions", "perfscore", "spills":
            metric = metric_of(target, name)
            assert metric["estimated"] == (name in ("perfscore", "spills"))
            for side in "base", "diff":
                paired = sum(Decimal(row[f"{side}_{name}"] or 0) for row in compared)
                total = sum(Decimal(row[f"{side}_{name}"] or 0) for row in rows)
                assert Decimal(metric["all"]["exact"][side]) == paired
                assert metric["unpaired"][side] == pytest.approx(float(total - paired))

        ratios = [max(float(row["diff_perfscore"]), 1) / max(float(row["base_perfscore"]), 1)
                  for row in rows if row["status"] in ("changed", "gc-only")]
        diffs = metric_of(target, "perfscore")["diffs"]
        geomean = math.exp(statistics.fmean(map(math.log, ratios)))
        assert diffs["geomean_percent"] == pytest.approx(100 * geomean - 100, abs=1e-3)
        assert diffs["median_percent"] == pytest.approx(100 * statistics.median(ratios) - 100,
                                                        abs=1e-3)


def test_the_report_has_every_section_for_every_target(out):
    opening, *sections = re.split(r"^## linux-\w+$", out.markdown, flags=re.M)
    assert opening.startswith(f"# JIT diff: {out.json['verdict']}\n\n|Target|Verdict|")
    assert all(jit["digest"][:16] in opening for jit in out.json["jits"])
    assert len(sections) == 2
    for target, section in zip(out.json["targets"], sections):
        delta = metric_of(target, "bytes")["all"]["delta"]
        assert f"|{delta:+,} (" in opening and f"{delta:+,} (" in out.process.stdout
        plain = re.sub("</?span[^>]*>", "", section)
        parts = ["Diffs are based on", "MISSED contexts", "|PerfScore (est.)|",
                 f"Overall ({delta:+,} bytes)", "<summary>MinOpts (", "<summary>FullOpts (",
                 "PerfScore in diffs) (est.)", "Example diffs", "```diff\n@@ ", "Top file ",
                 "Top method improvements (bytes)", "Top method regressions (PerfScore, est.)",
                 "Size improvements/regressions per collection",
                 "Spills (est.) improvements/regressions per collection", "Context information",
                 "Paired and unpaired bytes"]
        assert [part for part in parts if part not in plain] == []
    assert str(out.folder.parent / "state") not in out.markdown


def test_changed_benchmarks_are_listed_and_their_names_survive_rendering(out):
    changed = {(row["method"], row["tier"]) for row in out.rows(status="changed")}
    listed = [(row["method"], row["tier"])
              for target in out.json["targets"] for row in target["worth_timing"]]
    assert listed and set(listed) <= changed

    page = rendered(out.markdown)
    cells = re.findall(r"<td>Micro_Benchmarks</td>\n<td><code>([^<]*)</code></td>", page)
    assert [html.unescape(cell) for cell in cells] == [f"{name} ({tier})" for name, tier in listed]
    assert not re.search("<(em|del|a)[ >]", page)
    assert page.count("<details>") == page.count("</details>")


def test_the_comment_fits_github(out):
    comment = (out.folder / "comment.md").read_text()
    assert len(comment) <= 65536 < len(out.markdown)
    assert "left out" in comment and "```diff" in comment
    assert comment.splitlines()[:6] == out.markdown.splitlines()[:6]


def test_a_run_in_progress_gives_a_partial_answer(jitfarm, releases):
    releases(10)
    arguments = ["diff", "--base", "dotnet:10", "--diff", "dotnet:10", "--jobs", 1, "--out", "out",
                 "--diff-option", "JitEnableHeadTailMerge=0", "--target", "linux-x64",
                 "--assembly", TINY, "dotnet:10"]
    jitfarm.run(*arguments)
    # That shard is now cached, and the other takes many seconds.
    with jitfarm.start(*arguments, "--assembly", "System.Private.Xml") as run:
        try:
            line = next(line for line in run.stderr if line.startswith("Partial"))
            summary = jitfarm.run("report", "--out", "early").stdout
            undecided = jitfarm.run("report", "--fail-if-worse", "bytes=50%", status=3).stderr
        finally:
            run.send_signal(signal.SIGTERM)
            run.communicate()

    early = Output(jitfarm.folder / "early")
    [target] = early.json["targets"]
    delta = metric_of(target, "bytes")["all"]["delta"]
    assert line == (f"Partial, 1 of 2 shards: linux-x64 {target['contexts']['with_diffs']} of "
                    f"{target['contexts']['compared']} with diffs, {delta:+,} bytes\n")
    assert early.json["partial"] == {"shards_done": 1, "shards_total": 2}
    assert "so far (partial: 1 of 2 shards)" in early.markdown.splitlines()[0]
    assert "(partial: 1 of 2 shards)" in summary and "undecided" in undecided
    assert early.rows() == Output(jitfarm.folder / "out").rows()

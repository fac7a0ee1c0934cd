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
from spmi import HOST_ARCH, collection, core_root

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


def sure(rows, metric):
    return [row for row in rows if metric not in row["unsure"].split()]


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
            assert metric.get("unsure", 0) == len(rows) - len(sure(rows, name))
            for side in "base", "diff":
                paired = sum(Decimal(row[f"{side}_{name}"] or 0) for row in sure(compared, name))
                total = sum(Decimal(row[f"{side}_{name}"] or 0) for row in sure(rows, name))
                assert Decimal(metric["all"]["exact"][side]) == paired
                assert metric["unpaired"][side] == pytest.approx(float(total - paired))

        ratios = [max(float(row["diff_perfscore"]), 1) / max(float(row["base_perfscore"]), 1)
                  for row in sure(rows, "perfscore") if row["status"] in ("changed", "gc-only")]
        diffs = metric_of(target, "perfscore")["diffs"]
        geomean = math.exp(statistics.fmean(map(math.log, ratios)))
        assert diffs["geomean_percent"] == pytest.approx(100 * geomean - 100, abs=1e-3)
        assert diffs["median_percent"] == pytest.approx(100 * statistics.median(ratios) - 100,
                                                        abs=1e-3)


def test_the_report_has_every_section_for_every_target(out):
    opening, *sections = re.split(r"^## linux-\w+$", out.markdown, flags=re.M)
    assert opening.startswith(f"# JIT diff: {out.json['verdict']}\n\nFrom <code>dotnet:9 ")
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
                 "PerfScore (est.) improvements/regressions per collection", "Contexts by status",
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


def test_names_full_of_markup_read_exactly_under_any_cap(jitfarm):
    names = ["Pair`2[Box`1[int],System.__Canon]:Of[__Canon](int*,int*):int&",
             "<<Main>$>g__Run|0_1:@a_~b~_(</code><b>x</b>):\\|www.example.test"]
    for side, count in ("base", 3), ("diff", 2):
        (jitfarm.folder / f"{side}.dasm").write_text("".join(
            f"; Assembly listing for method {name} (FullOpts)\n"
            "; Emitting BLENDED_CODE for generic ARM64 - Unix\n\nG_M1_IG01:\n"
            + "            nop\n" * count + f"\n; Total bytes of code {4 * count}\n\n"
            for name in names))

    def comment(*arguments):
        jitfarm.run("analyze", "--base", "base.dasm", "--diff", "diff.dasm", "--out", "out",
                    *arguments, status=None)
        return (jitfarm.folder / "out/comment.md").read_text()

    page = rendered(comment()).replace("<!---->", "")
    titles = re.findall(r"<summary>-4 [^<]*<code>([^<]*) \(FullOpts\)</code></summary>", page)
    assert sorted(map(html.unescape, titles)) == sorted(names)

    brief = comment("--comment-bytes", 1500)
    assert len(brief) <= 1500 and "|-8 (-33.33%)|" in brief and "2 examples" in brief
    assert brief.count("<details>") == brief.count("</details>") and brief.count("```diff") == 1


def test_failures_open_the_report(jitfarm):
    out = jitfarm.diff("--target", f"linux-{HOST_ARCH}", "--diff-option", "FaultAssert=3,5",
                       "--diff-option", "FaultMiss=7", "--fail-if-worse", "failures=1",
                       "--fail-if-worse", "misses=1", collection(jitfarm.folder / "a.mch", 40),
                       base=core_root(jitfarm.folder / "base"),
                       diff=core_root(jitfarm.folder / "diff", Change=2), status=1)
    assert out.markdown.startswith("# JIT diff: improved, with failures\n")
    alerts = out.markdown[:out.markdown.index("|Target|Verdict|")]
    assert re.findall(r"^- \*\*([^:]+):", alerts, flags=re.M)[:4] == [
        "Gate crossed", "Gate held", "Failed", "Not compared"]
    assert "2 contexts, 2 of them in the diff alone\n  - assert in the diff: " in alerts
    assert re.search(r"\|diff\|assert\|.*context <code>[35]</code>\|2\|", out.markdown)
    assert "Newly missed by the diff: 1 context" in out.markdown
    assert out.process.stdout.startswith("failed: ")
    assert "gate crossed: failures=1 " in out.process.stdout
    assert "gate held: misses=1 " in out.process.stdout


def test_the_comment_fits_github(out):
    comment = (out.folder / "comment.md").read_text()
    assert len(comment) <= 65536 < len(out.markdown)
    assert "left out" in comment and "```diff" in comment
    screen = comment[:comment.index("<details>")]
    assert out.markdown.startswith(screen) and "```diff" in screen
    page = rendered(screen)
    assert page.count("<table>") == 3 and not re.search("<(em|del|a)[ >]", page)

    depth = unfolded = 0
    for line in comment.splitlines():
        depth -= line == "</details>"
        unfolded += depth == 0 or (depth == 1 and line.startswith("<summary>"))
        depth += line == "<details>"
    assert depth == 0 and unfolded <= 80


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

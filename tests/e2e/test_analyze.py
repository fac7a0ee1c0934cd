"""`analyze` as a stand-in for jit-analyze: its flags, layouts, files and exit status."""

import json
import subprocess

import pytest

from harness import PROGRAM
from listings import Analysis, checked, release, write
from manual import run_page

METRICS = {
    "CodeSize": ("Code Size", "byte", "4", "6"),
    "PrologSize": ("Prolog Size", "byte", "2", "3"),
    "PerfScore": ("Perf Score", "PerfScoreUnit", "1.50", "2.25"),
    "InstrCount": ("Instruction Count", "Instruction", "4", "6"),
    "AllocSize": ("Allocation Size", "byte", "12", "18"),
    "ExtraAllocBytes": ("Extra Allocation Size", "byte", "8", "12"),
    "DebugClauseCount": ("Debug Clause Count", "Clause", "44", "66"),
    "DebugVarCount": ("Debug Variable Count", "Variable", "52", "78"),
    "SpillCount": ("Spill Count", "Count", "1", "2"),
    "SpillWeight": ("Spill Weighted", "Count", "100.5", "200.5"),
    "ResolutionCount": ("Resolution Count", "Count", "20", "30"),
    "ResolutionWeight": ("Resolution Weighted", "Count", "28", "42"),
}

SUMMARY = """\
Found 2 files with textual diffs.

for x64

Summary of Code Size diffs:
(Lower is better)

Total bytes of base: 80
Total bytes of diff: 77
Total bytes of delta: -3 (-3.75 % of base)
Total relative delta: -0.05
    diff is an improvement.
    relative diff is an improvement.
Note: Size: Ink:Blot() (-5) is the whole of the fall. Without it: 50 -> 52 (+4.00%).


Total byte diff includes 0 bytes from reconciling methods
\tBase had    1 unique methods,       10 unique bytes
\tDiff had    1 unique methods,       10 unique bytes

Top file regressions (bytes):
           2 : Pen.dasm (4.00 % of base)

Top file improvements (bytes):
          -5 : Ink.dasm (-16.67 % of base)

2 total files with Code Size differences (1 improved, 1 regressed), 0 unchanged.

Top method regressions (bytes):
          10 (new) : Ink.dasm - Ink:New() (FullOpts) (0 base, 1 diff methods)
           2 (20.00 % of base) : Pen.dasm - Pen:Dry() (FullOpts)

Top method improvements (bytes):
         -10 (-100.00 % of base) : Ink.dasm - Ink:Old() (FullOpts) (1 base, 0 diff methods)
          -5 (-25.00 % of base) : Ink.dasm - Ink:Blot() (FullOpts)
"""


@pytest.fixture
def folders(jitfarm):
    write(jitfarm.folder, {
        "base/Pen.dasm": checked("Pen:Dry()", 10) + checked("Pen:Cap()", 40),
        "diff/Pen.dasm": checked("Pen:Dry()", 12) + checked("Pen:Cap()", 40),
        "base/Ink.dasm": checked("Ink:Old()", 10) + checked("Ink:Blot()", 20),
        "diff/Ink.dasm": checked("Ink:Blot()", 15) + checked("Ink:New()", 10),
    })
    return ["--base", "base", "--diff", "diff"]


def test_a_link_named_jit_analyze_prints_its_layout(jitfarm, folders):
    link = jitfarm.folder / "jit-analyze"
    link.symlink_to(PROGRAM)

    def run(*flags):
        return subprocess.run([link, *flags], cwd=jitfarm.folder, capture_output=True, text=True)

    done = run("--base:base", "-d", "diff", "-c5", "--recursive", "true", "--note", "for x64")
    assert done.returncode == 255
    assert done.stdout.startswith(SUMMARY)
    assert "4 total methods with Code Size differences (2 improved, 2 regressed), 1 unchanged." in (
        done.stdout)
    assert run("-b", "base", "-d", "base").returncode == 0
    assert run("--version").stdout.startswith("jitfarm ")
    refused = run(*folders, "-m", "Speed")
    assert refused.returncode == 1 and "Unknown metric 'Speed'" in refused.stderr


def test_all_twelve_metrics_at_once(jitfarm):
    flags = [word for name in METRICS for word in ("-m", name)]
    analysis = Analysis.of(jitfarm, checked("A:B()", 4, "1.50", 1), checked("A:B()", 6, "2.25", 2),
                           *flags, status=256 - 12)
    for title, unit, base, diff in METRICS.values():
        analysis.says(f"Summary of {title} diffs:\n(Lower is better)\n\n"
                      f"Total {unit}s of base: {base}\nTotal {unit}s of diff: {diff}\n")


def test_markdown_tsv_json_and_the_report(jitfarm, folders):
    jitfarm.run("analyze", *folders, "-m", "CodeSize,InstrCount", "--md", "a.md", "--tsv", "a.tsv",
                "--json", "a.json", "--out", "out", status=254)
    markdown = (jitfarm.folder / "a.md").read_text()
    assert markdown.startswith("```\n\nSummary of Code Size diffs:")
    assert markdown.count("<summary>Detail diffs</summary>") == markdown.count("</details>") == 2
    assert markdown.count("```") % 2 == 0

    lines = [line.split("\t") for line in (jitfarm.folder / "a.tsv").read_text().splitlines()]
    assert len(lines) == 10 and len(lines[0]) == 2 + 4 * 12
    assert lines[0][:4] == ["File", "Method", "Base CodeSize", "Diff CodeSize"]
    assert lines[4][:6] == ["Pen.dasm", "Pen:Dry() (FullOpts)", "10", "12", "2", "0.2"]

    files = json.loads((jitfarm.folder / "a.json").read_text())
    assert [(file["metric"], file["baseName"]) for file in files] == [
        (metric, f"{name}.dasm") for metric in ("CodeSize", "InstrCount") for name in ("Ink", "Pen")
    ]
    (method,) = files[1]["methodDeltaList"]
    assert (method["name"], method["deltaMetrics"]["metrics"][0]["Value"]) == (
        "Pen:Dry() (FullOpts)", 2)

    report = (jitfarm.folder / "out/report.md").read_text()
    assert "Pen:Dry()" in report and "\n+       nop\n" in report
    assert len((jitfarm.folder / "out/contexts.csv").read_text().splitlines()) == 1 + 5


def test_flags_that_shape_the_summary(jitfarm, folders):
    write(jitfarm.folder, {"base/Nib.dasm": checked("Nib:Dip()", 3)})
    analysis = Analysis(jitfarm, "base", "diff", "--no-reconcile", "--warn", "--is-diffs-only",
                        "--skip-text-diff", "--override-total-base-metric", "1000",
                        "--override-total-diff-metric", "997")
    analysis.says("Total bytes of base: 1000 (overridden on cmd)", "delta: -3 (-0.30 % of base)",
                  "2 total methods with Code Size differences (1 improved, 1 regressed).\n",
                  "Only in base files:\nNib.dasm\n",
                  "Mismatched methods in Ink.dasm\nBase:\n Ink:Old() (FullOpts)\nDiff:\n Ink:New()")
    assert "reconciling" not in analysis.text and "textual" not in analysis.text
    assert analysis.column("context", "status")[:4] == [
        ("Ink#1", "base-only"), ("Ink#2", "changed"), ("Ink#3", "diff-only"), ("Nib", "base-only")]

    filtered = Analysis(jitfarm, "base", "diff", "--filter", "P*", "--is-subset-of-diffs")
    filtered.says("(using filter 'P*')", "Total bytes of delta: 2 ")
    assert "total methods" not in filtered.text
    assert "Top " not in Analysis(jitfarm, "base", "diff", "--count", "0").text


def test_subfolders_extensions_and_concatenation(jitfarm):
    write(jitfarm.folder, {"base/a b/1.txt": release("A:B()", 2),
                           "diff/c/2.txt": release("A:B()", 3)})
    sides = ["analyze", "--base", "base", "--diff", "diff"]
    assert "--recursive and --file-extension" in jitfarm.run(*sides, status=2).stderr
    flags = ["-r", "--file-extension", ".txt"]
    assert "--concat-files" in jitfarm.run(*sides, *flags, status=2).stderr
    assert Analysis(jitfarm, "base", "diff", *flags, "--concat-files").statuses == ["changed"]


def test_retain_only_top_files(jitfarm):
    for number, size in enumerate([1, 4, 5, 6, 9]):
        write(jitfarm.folder, {f"base/{number}.dasm": release("A:B()", 5),
                               f"diff/{number}.dasm": release("A:B()", size)})
    flags = ["--count", "1", "--retain-only-top-files"]
    Analysis(jitfarm, "base", "diff", *flags, "-m", "PrologSize").says("Deleted 0 .dasm files.")
    Analysis(jitfarm, "base", "diff", *flags).says("Deleted 6 .dasm files.")
    assert sorted(path.name for path in jitfarm.folder.glob("*/*.dasm")) == (
        ["0.dasm"] * 2 + ["4.dasm"] * 2)


@pytest.mark.parametrize("flags, message", [
    (["--base", "base"], "give --base PATH and --diff PATH"),
    (["--base", "nowhere", "--diff", "diff"], "cannot open nowhere"),
    (["--base", "-", "--diff", "-"], "only one side"),
    (["base", "diff", "--override-total-base-metric", "3"], "give both"),
    (["base", "diff", "--tsv", "nowhere/a.tsv"], "cannot write nowhere/a.tsv"),
    (["base", "diff", "--show", "--method", "Nothing"], "no listing is of a method with 'Nothing'"),
])
def test_wrong_usage_gets_one_message(jitfarm, folders, flags, message):
    assert message in jitfarm.run("analyze", *flags, status=2).stderr


def test_names_stay_text(jitfarm):
    name = b"=Top:<<Main>$>g__F|0_1\x1b[2J\xff(int)"
    sides = [release("@", size).encode().replace(b"@", name) for size in (2, 3)]
    analysis = Analysis.of(jitfarm, *sides, "--tsv", "a.tsv", "--json", "a.json")
    analysis.says("=Top:<<Main>$>g__F|0_1\\x1B[2J\ufffd(int)")
    assert "\t'=Top:" in (jitfarm.folder / "a.tsv").read_text(encoding="utf-8")
    assert json.loads((jitfarm.folder / "a.json").read_bytes())[0]["methodDeltaList"]


def test_the_manual_page(jitfarm, folders):
    write(jitfarm.folder, {"before.txt": "mov eax, 1\nret\n", "after.txt": "mov eax, 2\nret\n"})
    outputs = run_page("analyze.md", PROGRAM, jitfarm.folder,
                       replace={"asm/base": "base", "asm/diff": "diff", "~/bin": "."})
    assert "Summary of Perf Score diffs" in outputs[0]
    assert "-       mov      eax, 1\n+       mov      eax, 2\n" in outputs[-1]

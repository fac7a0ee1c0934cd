"""`analyze` against published listings and known answers. Skipped where those are absent."""

import re
import shutil
import subprocess

import pytest

from harness import SHARED
from listings import Analysis

DATA = SHARED / "data"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason="the reference data is not here")
PAIR = ("base.dasm", "diff.dasm")

CASES = [
    ("01", PAIR, "SpillCount,CodeSize,PerfScore", "same changed changed", [
        "All 3 4 5 -1/+2 +1 (+25.00%)", "1 improved, 1 regressed, 1 same", "2 (new) :",
        "-1 (-25.00 % of base)", "96 104 -8/+16 +8 (+8.33%)", "+3.00 (+12.24%)"]),
    ("02", PAIR, "PerfScore,CodeSize", "same changed same", [
        "base: 100000000000000022.00", "diff: 100000000000000020.50", "delta: -1.50 ",
        "(-0.00%) -9.14%", "(-25.00%) -25.00%", "-12 (-11.11%)"]),
    ("03", PAIR, "PerfScore,CodeSize", "changed " * 5, [
        "+499,992.00 (+10.00%) -14.74% -20.00%", "disagree. Loom.Run:Hot(int):int",
        "is the whole of the rise. Without it: 40.00 -> 32.00 (-20.00%)", "-60 (-18.29%)"]),
    ("05", PAIR, "CodeSize", "changed changed same", [
        "All 3 112 112 -12/+12", "MinOpts 1 48 48", "FullOpts 2 64 64", "by their order",
        "-12/+12 : Dock.Crane:Lift(int):int (Tier1), 2 contexts"]),
    ("05", ("base", "diff"), "CodeSize,PerfScore", "changed changed same", [
        "1 improved, 1 regressed, 1 same", "(Tier1), 2 contexts", "All 3 18.50 18.50"]),
    *(("07", ("base.dasm", diff), "CodeSize,InstrCount,PerfScore,PrologSize,SpillCount",
       "changed changed", ["All 2 52 48 -8/+4 -4 (-7.69%)", "All 2 13 12", "Score is not available",
                           "Prolog Size is not available", "Spill Count is not available"])
      for diff in ("diff.dasm", "diff.named-footer.dasm")),
    ("08", PAIR, "CodeSize", "damaged damaged changed damaged", [
        "1 of 4 methods compared", "diff.dasm:2: interleaved", "diff.dasm:16: interleaved",
        "diff.dasm:70: cut off", "All 1 28 20 -8/+0 -8 (-28.57%)"]),
    ("09", PAIR, "CodeSize", "address-only changed changed", ["All 3 42 42"]),
    ("09", ("base.arm64.dasm", "diff.arm64.dasm"), "CodeSize", "address-only", [
        "-4 (-12.50%)", "diff is address only"]),
    ("10", ("base", "diff"), "CodeSize,PerfScore", "changed gc-only same same", [
        "All 4 96 96", "All 4 19.50 19.50", "spelling (1):\n sub dir/forge.dasm - Forge.Bar:Note"]),
    ("13", PAIR, "CodeSize", "changed changed changed", [
        "-20/+4 -16 (-16.67%)", "Shelf.Bin`1[Shelf.Tag`1[int]]:Pick(int):int",
        "Shelf.Top:<<Main>$>g__Sort|0_1(int):int"]),
    ("17", PAIR, "CodeSize", "changed same", ["All 2 11 9"]),
    ("18", PAIR, "CodeSize", "damaged same", ["diff.dasm:1: interleaved"]),
    ("19", PAIR, "CodeSize", "base-only base-only same same", ["All 2 22 22"]),
    ("20", PAIR, "CodeSize", "changed same same", ["size (1):\n base.dasm - Writer:Mark"]),
    ("21", PAIR, "CodeSize", "changed", []),
    ("22", PAIR, "CodeSize", "address-only changed", ["size (1):\n base.dasm - Text:Limit"]),
    ("23", PAIR, "CodeSize", "same changed", ["All 2 17 15"]),
    *(("25", (f"{kind}-base.txt", f"{kind}-diff.txt"), "CodeSize", "changed", ["All 1 6 4"])
      for kind in ("disasmo", "benchmark", "jitdump")),
    ("30", PAIR, "CodeSize", "changed changed address-only", ["off (1):\n base.dasm - My.Lib:Is"]),
    ("31", ("base", "diff"), "CodeSize", "same same same", []),
    ("32", PAIR, "PerfScore", "same", ["All 1 36.75 36.75"]),
]


@pytest.mark.parametrize("number, sides, metrics, statuses, phrases", CASES)
def test_case(jitfarm, number, sides, metrics, statuses, phrases):
    (folder,) = (DATA / "cases").glob(f"{number}-*")
    analysis = Analysis(jitfarm, *(folder / side for side in sides), "-r", "-m", metrics)
    assert sorted(analysis.statuses) == sorted(statuses.split())
    analysis.says(*phrases)


def test_public_reports(jitfarm):
    folder = DATA / "public/addresses-only"
    assert Analysis(jitfarm, *(folder / name for name in PAIR)).statuses == ["address-only"]
    memory = Analysis(jitfarm, DATA / "public/memstats/base.txt", DATA / "public/memstats/diff.txt")
    memory.says("Change\n LSRA_RefPosition 20,964,163,584 11,228,600,576 -9,735,563,008 ")
    assert "ASTNode" not in memory.text
    page = next((DATA / "public/arm64-checked").glob("*/more-asms.txt"))
    assert set(Analysis(jitfarm, page, page, status=0).statuses) == {"same"}


def unpack(name, folder):
    subprocess.run(["tar", "-xf", DATA / f"superpmi/{name}.tar.zst"], cwd=folder, check=True)
    return folder / name


def test_methods_memory_adds_up_to_the_jits_own_table_across_shards(jitfarm):
    folder = unpack("memstats", jitfarm.folder)
    for side in ("base", "diff"):
        (folder / side).mkdir()
        for half in ("half1", "half2"):
            text = subprocess.check_output(["zstdcat", folder / f"{side}-{half}.txt.zst"])
            (folder / side / f"{half}.methods").write_bytes(text.split(b"All allocations:")[0])
            (folder / f"{side}-{half}.summary.txt").rename(folder / side / f"{half}.table")
    methods, tables = (
        Analysis(jitfarm, folder / "base", folder / "diff", "--file-extension", extension)
        for extension in (".methods", ".table"))
    tables.says("Methods 2,000 2,000")
    assert methods.text == tables.text


def comparable_lines(output):
    """Totals to the hundredth and all lists, in no order: jit-analyze leaves ties to chance."""
    kept = re.findall(
        r"^(?:Total .*|\d+ total .*| +-?[\d.]+ (?::|\(.* of base\) :) .*)$", output, re.M)
    return sorted(
        re.sub(r"(?<=: )[\d.]+$", lambda total: f"{float(total[0]):.2f}", line.replace(" %", "%"))
        for line in kept)


@pytest.mark.skipif(not shutil.which("jit-analyze"), reason="jit-analyze is not on the PATH")
@pytest.mark.parametrize("metrics", [
    ["CodeSize", "PrologSize"], ["CodeSize", "PrologSize", "PerfScore", "InstrCount", "AllocSize"]])
def test_totals_and_lists_are_jit_analyzes(jitfarm, metrics):
    its_own_tests = DATA / "public/jit-analyze-tests/test/jit-analyze"
    folder = unpack("listings", jitfarm.folder) if "PerfScore" in metrics else its_own_tests
    flags = ["--base", folder / "base", "--diff", folder / "diff", "--count", "1000"]
    flags += [word for name in metrics for word in ("--metrics", name)]
    theirs = subprocess.run(["jit-analyze", *flags], capture_output=True, text=True)
    ours = jitfarm.run("analyze", *flags, status=theirs.returncode)
    assert comparable_lines(ours.stdout) == comparable_lines(theirs.stdout) != []

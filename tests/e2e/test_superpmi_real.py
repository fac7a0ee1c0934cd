"""A real superpmi and Checked JIT, where the environment names them."""

import csv
import itertools
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import spmi
from farm import Farm
from harness import Output

pytestmark = spmi.needs_real_superpmi

COUNT = 150
CHANGES = ["JitNoCSE=1", "JitDoCopyProp=0"]
# The JIT then asks about callees that were never recorded.
CAUSES_MISSES = "JitAggressiveInlining=1"
FORCED = ["JitEnableNoWayAssert=1", "JitNoForceFallback=1", "JitAlignLoops=0"]


def flagged(flag, values):
    return [word for value in values for word in (*flag.split(), value)]


def superpmi(root, *arguments):
    command = [root / "superpmi", "-v", "ewmin", *map(str, arguments)]
    return subprocess.run(
        command, env={"LD_LIBRARY_PATH": root}, capture_output=True, text=True, errors="replace"
    )


def records(count, step=1):
    with open(spmi.REAL_COLLECTION, "rb") as file:
        content = file.read(64 << 20)
    offsets = list(itertools.islice(spmi.record_offsets(content), count * step + 1))
    return [content[start:end] for start, end in zip(offsets, offsets[1:])][::step]


@pytest.fixture
def root():
    return Path(spmi.REAL_CORE_ROOT).resolve()


@pytest.fixture
def path(tmp_path):
    """A sample that reaches past a program's start-up, which is mostly Tier0 code."""
    step = max(len(records(COUNT * 30)) // COUNT, 1)
    (tmp_path / "real.mch").write_bytes(b"".join(records(COUNT, step)))
    return tmp_path / "real.mch"


@pytest.fixture
def release(root):
    """The form of the stand-in that is closest to the real one."""
    program = (root / "superpmi").read_bytes()
    if b"Has diff" in program:
        return 10 if b"ActualCodeBytes" in program else 9
    return 8 if b"diffsInfo" in program else 3


def own_diffs(root, path, forced=FORCED):
    second = shutil.copy(root / "libclrjit.so", path.parent)
    own = superpmi(
        root, "-a", *flagged("-jitoption force", forced), *flagged("-jit2option force", forced),
        *flagged("-jit2option", CHANGES), root / "libclrjit.so", second, path,
    )
    contexts = re.findall(r"<ASM_DIFF> main method (\d+)", own.stdout)
    assert contexts
    return contexts


def diffs(out):
    return [row["context"] for row in out.rows() if row["status"] in ("changed", "gc-only")]


def test_the_diffs_are_those_that_superpmi_finds(jitfarm, root, path):
    out = jitfarm.diff(path, *flagged("--diff-option", CHANGES), base=root, diff=root)
    assert diffs(out) == own_diffs(root, path)
    assert all(row["base_spill_weight"] for row in out.rows(status="changed"))
    assert "\n@@ " in "\n" + jitfarm.run("show", "--dump", diffs(out)[0]).stdout


def test_binary_comparison_agrees_with_the_listings(jitfarm, root, path):
    def run(*more):
        arguments = [path, "--all-rows", *flagged("--diff-option", CHANGES), *more]
        return jitfarm.diff(*arguments, base=root, diff=root)

    def figures(out):
        columns = ("context", "method", "base_bytes", "diff_bytes")
        return [[row[column] for column in columns] for row in out.rows()]

    binary = run("--compare", "binary")
    assert diffs(binary) == own_diffs(root, path)
    assert figures(binary) == figures(run())


@pytest.mark.parametrize("flag, forced, listed", [
    ("--altjit", ["AltJit=*", "AltJitNgen=*"], "; Total bytes of code"),
    ("--alignloops", ["JitAlignLoops=1"], "; Total bytes of code"),
    ("--gcinfo", [], "Set code length to"),
    ("--debuginfo", [], "; INLRT @ 0x"),
    ("--diff_jit_dump", [], "START compiling"),
])
def test_each_switch_of_asmdiffs(jitfarm, root, path, release, tmp_path, flag, forced, listed):
    if release < 8:
        pytest.skip("these switches are those of superpmi.py 8 and later")
    jitfarm.run(
        "asmdiffs", "-core_root", root, "-base_jit_path", root / "libclrjit.so", "-mch_files", path,
        "-spmi_location", "spmi", *flagged("-diff_jit_option", CHANGES), flag,
    )
    assert diffs(Output(tmp_path / "spmi/jitfarm")) == own_diffs(root, path, forced + FORCED)
    assert any(listed in file.read_text() for file in tmp_path.glob("spmi/*.real/diff/*"))


def test_a_variable_sets_both_sides_and_a_sides_option_wins(jitfarm, root, path, tmp_path):
    jitfarm.environment.update(f"DOTNET_{change}".split("=") for change in CHANGES)
    jitfarm.run(
        "asmdiffs", "-core_root", root, "-base_jit_path", root / "libclrjit.so", "-mch_files", path,
        "-spmi_location", "spmi", *flagged("-base_jit_option", ["JitNoCSE=0", "JitDoCopyProp=1"]),
    )
    assert diffs(Output(tmp_path / "spmi/jitfarm")) == own_diffs(root, path)


def test_the_listings_come_back_from_a_sandboxed_worker(jitfarm, root, path):
    with Farm(jitfarm) as farm:
        farm.start_worker("worker")
        out = farm.diff("--base", root, "--diff", root, *flagged("--diff-option", CHANGES), path)
    assert diffs(out) == own_diffs(root, path)


def test_a_replay_counts_as_superpmi_does(jitfarm, root, path):
    options = [CAUSES_MISSES, "JitBreak=.ctor"]
    own = superpmi(
        root, *flagged("-jitoption force", FORCED), *flagged("-jitoption", options),
        root / "libclrjit.so", path,
    ).stdout
    printed = jitfarm.run(
        "replay", "--jit", root, *flagged("--option", options), path, status=1).stdout
    assert f" {own.count('MISSING:')} missed, {own.count('<ASSERT>')} assert" in printed


def test_throughput_measures_the_memory_that_an_option_saves(jitfarm, root, path, tmp_path):
    jitfarm.run("throughput", "--base", root, "--diff", root, *flagged("--diff-option", CHANGES),
                "--contexts", f"{COUNT - 29}-{COUNT}", "--out", "out", path)
    with open(tmp_path / "out/throughput.csv", newline="") as file:
        rows = list(csv.DictReader(file, restval=""))
    assert len(rows) == 30 and all(float(row["base_jit_cycles"]) > 0 for row in rows)
    base, diff = (sum(int(row[f"{side}_memory_used"]) for row in rows) for side in ("base", "diff"))
    assert base > diff > 0


@pytest.mark.parametrize("outcome, limit", [("hang", ""), ("crash", "ulimit -S -t 2")])
def test_a_hang_or_a_crash_costs_one_context(jitfarm, root, path, tmp_path, outcome, limit):
    """The JIT optimises one method for ever. Under a limit of CPU time, a signal ends it."""
    listed = jitfarm.diff(path, "--all-rows", base=root, diff=root).rows()
    names = [re.search(r":([^(\[]+)", row["method"])[1] for row in listed]
    index = next(index for index, name in enumerate(names) if index >= 3
                 and names.count(name) == 1 and listed[index]["tier"] in ("FullOpts", "Tier1"))
    engine = tmp_path / "superpmi"
    engine.write_text(f'#!/bin/sh\n{limit}\nexec {root}/superpmi "$@"\n')
    engine.chmod(0o755)
    options = [f"JitOptRepeat={names[index]}", "JitOptRepeatCount=7fffffff"]
    out = jitfarm.diff(
        path, "--engine", engine, *flagged("--diff-option", options), "--all-rows",
        "--contexts", f"{index - 2}-{index + 4}", "--hang-limit-s", 120 if limit else 4,
        base=root / "libclrjit.so", diff=root / "libclrjit.so", status=1,
    )
    outcomes = [row["outcome_diff"] for row in out.rows()]
    assert outcomes == ["compiled"] * 3 + [outcome] + ["compiled"] * 3
    assert len(out.rows(status="same")) == 6


def test_misses_and_asserts_leave_every_listing_on_its_own_context(jitfarm, root, path):
    def alone(context, *options):
        arguments = flagged("-jitoption", ["JitDisasm=*", CAUSES_MISSES, *FORCED, *options])
        return superpmi(root, "-c", context, *arguments, root / "libclrjit.so", path).stdout

    options = flagged("--diff-option", [CAUSES_MISSES, "JitBreak=.ctor"])
    out = jitfarm.diff(path, *options, "--all-rows", base=root, diff=root, status=1)
    assert {row["outcome_diff"] for row in out.rows()} == {"compiled", "missed", "assert"}
    for row in out.rows():
        printed = alone(row["context"], "JitBreak=.ctor")
        assert ("<ASSERT>" in printed) == (row["outcome_diff"] == "assert")
        assert ("MISSING:" in printed) == (row["outcome_diff"] == "missed")
        if row["outcome_diff"] == "compiled":
            assert f"; Total bytes of code {row['diff_bytes']}," in printed
            assert f"; Assembly listing for method {row['method']}" in printed

    script = jitfarm.run("repro", out.rows(status="failed")[0]["context"]).stdout
    assert "JitBreak reached" in subprocess.run(
        ["sh"], input=script, capture_output=True, text=True).stdout


def test_a_jit_of_another_release_is_refused(jitfarm, releases, root, path):
    out = jitfarm.diff(path, "--engine", root, base=root, diff=releases(10).x64_jit, status=2)
    assert "JIT-EE version" in out.process.stderr


def shape(text):
    """The lines that a driver depends on, without what is particular to a method."""
    kept = r"MISSING: Method context \d+ failed to replay: |ISSUE: <ASSERT> (?:#\d+ )?" \
        r"|ISSUE: <ASM_DIFF> main method \d+| by JIT\d \(" \
        r"| - Assertion failed '|' in '|' during '|' \(IL size |^Loaded .*" \
        r"|^ERROR: (?:main method \d+|Method \d+|Exception thrown|LoadLibrary|Startup|Illegal)" \
        r"|^; Assembly listing for method |^; Total bytes of code |^LSRA Stats|^Unwind Info"
    return re.findall(kept, text, re.M)


def behaviour(folder, path, release, arguments):
    """The exit status, the shape of each output, and the tables' rows without their figures."""
    shutil.copy(folder / "libclrjit.so", path.with_name("second.so"))
    names = {"JIT": folder / "libclrjit.so", "SECOND": path.with_name("second.so"),
             "FILE": f"JitStdOutFile={path}.dasm"}
    details = ["-details", f"{path}.csv"] if release >= 9 else []
    done = superpmi(
        folder, "-e", "na", *details, *(names.get(word, word) for word in arguments.split()), path)

    def written(suffix):
        file = Path(f"{path}{suffix}")
        return file.read_text() if file.exists() else ""

    return {
        "status": done.returncode, "stdout": shape(done.stdout), "stderr": shape(done.stderr),
        "listings": shape(written(".dasm")), "sizes": re.findall(r"^\w+,", written(".stats"), re.M),
        "columns": written(".csv").split(",")[:12 if "-a" in arguments else 8],
        "results": re.findall(r",(Success|Miss|Error)(?=,)", written(".csv")),
    }


LIST = "-jitoption JitDisasm=* -jitoption JitUnwindDump=*"


@pytest.mark.parametrize("real_arguments, stand_in_arguments", [
    (f"{LIST} JIT", None),
    (f"{LIST} -jitoption FILE JIT", None),
    (f"{LIST} -jitoption AltJit=* JIT", None),
    (f"{LIST} -jitoption force AltJit=* JIT", None),
    ("-jitoption JitBreak=* JIT", "-jitoption FaultAssert=1-3 JIT"),
    ("-jitoption JitBreak=* -jitoption JitBreak=none JIT",
     "-jitoption FaultAssert=1-3 -jitoption FaultAssert=9 JIT"),
    (f"-jitoption {CAUSES_MISSES} JIT", "-jitoption FaultEarlyMiss=MISSED JIT"),
    ("-a JIT SECOND", None),
    ("-a -jit2option JitBreak=* JIT SECOND", "-a -jit2option FaultAssert=1-3 JIT SECOND"),
    ("missing.so", None),
], ids=["listings", "to a file", "altjit unforced", "altjit", "asserts", "set twice", "misses",
        "two JITs", "second JIT asserts", "no JIT"])
def test_the_stand_in_behaves_like_the_real_one(
    root, path, release, tmp_path, real_arguments, stand_in_arguments
):
    arguments = stand_in_arguments or real_arguments
    sample = records(3)
    if "MISSED" in arguments:
        content = path.read_bytes()
        printed = superpmi(root, "-jitoption", CAUSES_MISSES, root / "libclrjit.so", path).stdout
        missed = int(re.search(r"context (\d+) failed", printed)[1])
        offsets = [*spmi.record_offsets(content), len(content)]
        sample[1] = content[offsets[missed - 1]:offsets[missed]]
    path.write_bytes(b"".join(sample))
    real = behaviour(root, path, release, real_arguments)

    missed = re.findall(r"context (\d+) failed", "".join(real["stdout"]))
    stand_in = spmi.with_disassembler(spmi.core_root(tmp_path / "stand-in", release))
    made_up = spmi.collection(stand_in / "a.mch", 3)
    arguments = arguments.replace("MISSED", ",".join(missed))
    assert behaviour(stand_in, made_up, release, arguments) == real


def test_both_refuse_to_compare_without_the_disassembler(root, path, release, tmp_path):
    bare = tmp_path / "bare"
    bare.mkdir()
    for name in ("superpmi", "libclrjit.so"):
        shutil.copy(root / name, bare)
    real = behaviour(bare, path, release, "-a JIT SECOND")
    stand_in = spmi.core_root(tmp_path / "stand-in", release)
    made_up = spmi.collection(stand_in / "a.mch", 3)
    assert real["status"] == 255
    assert behaviour(stand_in, made_up, release, "-a JIT SECOND") == real


RELEASE_OPTION_SETS = [
    "JitEnableHeadTailMerge=0", "JitEnableCrossBlockLocalAssertionProp=0",
    "JitEnablePhysicalPromotion=0", "JitDoReversePostOrderLayout=0", "JitConstCSE=3",
    "JitEnableInductionVariableOpts=0", "EnableEHWriteThru=0 EnableMultiRegLocals=0",
    "JitEnregStructLocals=0", "JitVNMapSelBudget=5 TailCallLoopOpt=0", CAUSES_MISSES,
]
OF_THE_CODE = ["diff_bytes", "diff_instructions"]
needs_release_jit = pytest.mark.skipif(
    not spmi.REAL_RELEASE_JIT, reason="set JITFARM_TEST_RELEASE_JIT to screen with a real JIT"
)


def screened_by(base, diff):
    return ["--screen-base", Path(base).resolve(), "--screen-diff", Path(diff).resolve()]


@needs_release_jit
def test_screened_and_unscreened_runs_agree_on_ten_option_sets(jitfarm, root):
    screens = screened_by(spmi.REAL_RELEASE_JIT, spmi.REAL_RELEASE_JIT)
    for options in RELEASE_OPTION_SETS:
        work = ["--all-rows", *flagged("--diff-option", options.split()),
                Path(spmi.REAL_COLLECTION).resolve()]
        whole = jitfarm.diff(*work, base=root, diff=root)
        screened = jitfarm.diff(*screens, *work, base=root, diff=root)
        assert whole.rows(status="changed"), options
        assert "This run was screened" in screened.markdown, options
        unseen = Counter()
        for ours, theirs in zip(screened.rows(), whole.rows(), strict=True):
            differing = {key for key in theirs if ours[key] != theirs[key]}
            differing.discard("diff_BytesAllocated")  # it depends on what was compiled before
            if ours["note_diff"].startswith("screened out"):
                differing.remove("note_diff")
                unseen.update(differing & {"diff_perfscore", "diff_spills"})
                differing = {key for key in differing
                             if not key.startswith("diff_") or key in OF_THE_CODE}
            assert not differing, (options, ours["context"])
        print(options, Counter(row["status"] for row in whole.rows()), "unseen:", unseen)


@needs_release_jit
def test_the_sample_catches_what_a_release_jit_hides(jitfarm, root, path):
    """The diff's JIT reads JitEnableHeadTailMerge, and its screen reads another name."""
    name = "JitEnableHeadTailMerge"
    content = Path(spmi.REAL_RELEASE_JIT).read_bytes()
    for encoding in ("utf-16-le", "ascii"):
        content = content.replace(name.encode(encoding), name[::-1].encode(encoding))
    deaf = jitfarm.folder / "deaf.so"
    deaf.write_bytes(content + f"\0{name}\0".encode())
    work = ["--diff-option", f"{name}=0", Path(spmi.REAL_COLLECTION).resolve()]
    out = jitfarm.diff(*screened_by(spmi.REAL_RELEASE_JIT, deaf), *work, base=root, diff=root)
    assert "the screen hid a difference" in out.markdown and "was screened" not in out.markdown
    assert out.rows(status="changed")
    assert out.rows() == jitfarm.diff(*work, base=root, diff=root).rows()

    refused = jitfarm.diff(*screened_by(deaf, deaf), "--diff-option", "JitNoCSE=1", path,
                           base=root, diff=root, status=2)
    assert "no option JitNoCSE" in refused.process.stderr

"""A real superpmi and Checked JIT, where the environment names them."""

import itertools
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import spmi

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


def first_contexts(count):
    with open(spmi.REAL_COLLECTION, "rb") as file:
        content = file.read(64 << 20)
    return content[:list(itertools.islice(spmi.record_offsets(content), count + 1))[-1]]


@pytest.fixture
def root():
    return Path(spmi.REAL_CORE_ROOT).resolve()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "real.mch").write_bytes(first_contexts(COUNT))
    return tmp_path / "real.mch"


def test_the_diffs_are_those_that_superpmi_finds(jitfarm, root, path, tmp_path):
    second = shutil.copy(root / "libclrjit.so", tmp_path)
    own = superpmi(
        root, "-a", *flagged("-jitoption force", FORCED), *flagged("-jit2option force", FORCED),
        *flagged("-jit2option", CHANGES), root / "libclrjit.so", second, path,
    )
    expected = re.findall(r"<ASM_DIFF> main method (\d+)", own.stdout)
    out = jitfarm.diff(path, *flagged("--diff-option", CHANGES), base=root, diff=root)
    found = [row["context"] for row in out.rows() if row["status"] in ("changed", "gc-only")]
    assert expected and found == expected
    assert all(row["base_spill_weight"] for row in out.rows(status="changed"))
    assert "\n@@ " in "\n" + jitfarm.run("show", "--dump", found[0]).stdout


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
        r"| - Assertion failed '|' in '|' during '|' \(IL size |^Loaded .*" \
        r"|^ERROR: (?:main method \d+|Method \d+|Exception thrown|LoadLibrary|Startup|Illegal)" \
        r"|^; Assembly listing for method |^; Total bytes of code |^LSRA Stats|^Unwind Info"
    return re.findall(kept, text, re.M)


@pytest.mark.parametrize("real_options, stand_in_options, more", [
    (["JitDisasm=*", "JitUnwindDump=*"], ["JitDisasm=*", "JitUnwindDump=*"], []),
    (["JitBreak=*"], ["FaultAssert=1-3"], []),
    ([CAUSES_MISSES], None, []),
    ([], [], ["-target", "arm"]),
    ([], [], ["missing.so"]),
], ids=["listings", "asserts", "misses", "32-bit", "no JIT"])
def test_the_stand_in_behaves_like_the_real_one(
    root, tmp_path, real_options, stand_in_options, more
):
    def behaviour(folder, path, options):
        jit = [] if "missing.so" in more else [folder / "libclrjit.so"]
        done = superpmi(folder, "-e", "na", *flagged("-jitoption", options), *more, *jit, path)
        sizes = Path(f"{path}.stats")
        compiled = re.findall(r"^\w+,", sizes.read_text(), re.M) if sizes.exists() else None
        return done.returncode, shape(done.stdout), shape(done.stderr), compiled

    (tmp_path / "real.mch").write_bytes(first_contexts(3))
    real = behaviour(root, tmp_path / "real.mch", real_options)
    if stand_in_options is None:
        missed = re.findall(r"context (\d+) failed", "".join(real[1]))
        assert missed, "none of the first three contexts has a callee to miss"
        stand_in_options = ["FaultMiss=" + ",".join(missed)]
    current = "-details" not in superpmi(root, "-details", tmp_path / "details.csv").stderr
    stand_in = spmi.core_root(tmp_path / "stand-in", current)
    assert behaviour(stand_in, spmi.collection(tmp_path / "a.mch", 3), stand_in_options) == real

"""PerfScore and spills for JITs that print neither."""

import subprocess
import sys

import pytest

from csharp import build_library
from harness import ROOT, SHARED, SMALL, TEST_PROGRAMS


def total(rows, column):
    return sum(float(row[column]) for row in rows)


def test_starving_the_register_allocator_shows_as_spills(jitfarm):
    targets = ["linux-x64", "linux-arm64", "windows-x64"]
    out = jitfarm.diff(
        "--diff-option", "JitMaxLocalsToTrack=2", "--assembly", SMALL,
        *(f"--target={target}" for target in targets), "dotnet:10",
    )
    for target in targets:
        rows = out.rows(target=target, status="changed")
        assert len(rows) > 20 and all(row["estimated"] == "true" for row in rows)
        assert total(rows, "diff_spills") > 2 * total(rows, "base_spills") + 20
        assert total(rows, "diff_perfscore") > total(rows, "base_perfscore")
        # Capstone 4 does not know arm64's atomics.
        assert total(rows, "diff_undecoded_bytes") < total(rows, "diff_bytes") / 1000


DOT_PRODUCT = """
public static class Vectors
{
    public static long Dot(long[] left, long[] right, int count)
    {
        long total = 0;
        for (int i = 0; i < count; i++)
            total += left[i] * right[i];
        return total;
    }
}
"""


def test_cloning_a_loop_is_an_improvement(jitfarm, tmp_path):
    library = build_library(tmp_path / "vectors/Vectors.dll", DOT_PRODUCT)
    out = jitfarm.diff(
        "--base-option", "JitCloneLoopsSizeLimit=1", "--fail-if-worse", "perfscore=10%",
        "--target=linux-x64", "--target=linux-arm64", library,
    )
    rows = out.rows(status="changed")
    assert len(rows) == 2
    for row in rows:
        assert int(row["diff_bytes"]) > 1.3 * int(row["base_bytes"])
        assert float(row["diff_perfscore"]) < float(row["base_perfscore"])
        assert row["unsure"] == ""


@pytest.mark.skipif(not (SHARED / "data/estimates").exists(), reason="no ground truth at hand")
def test_estimates_agree_with_a_checked_jit():
    table = subprocess.check_output(
        [sys.executable, ROOT / "tests/bench/estimate_accuracy.py",
         TEST_PROGRAMS / "print_estimates", SHARED / "data"],
        text=True,
    )
    figures = {line.split()[0]: float(line.split()[1]) for line in table.splitlines()[1:]}
    assert figures["perfscore_sure"] >= 90
    assert figures["perfscore_direction"] >= 97
    assert figures["perfscore_ratio_error"] < 1.5
    assert figures["spills_direction"] >= 93
    assert figures["spills_still"] >= 99
    assert figures["arm64_perfscore_rank"] >= 0.95

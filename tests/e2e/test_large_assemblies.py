"""A large assembly is compiled on several threads, with the result that one would give."""

import re

from engines import WatchedSide, compile_directly, sizes_in
from farm import Farm

LARGE = "System.Text.RegularExpressions"


def threads_of(side):
    return [int(re.search(r"--parallelism (\d+)", start)[1]) for start in side.starts()]


def without_shim(folder, release):
    """It fails whenever it is given the shim, so jitfarm has to do without."""
    return WatchedSide(folder, release, "[[ $LD_PRELOAD ]] && exit 1")


def test_threads_change_nothing_in_the_result(jitfarm, releases):
    threaded = WatchedSide(jitfarm.folder / "threaded", releases(10))
    plain = without_shim(jitfarm.folder / "plain", releases(10))
    out = jitfarm.diff("--jobs", "2", "--target", "linux-arm64", "--all-rows", "--assembly", LARGE,
                       "dotnet:10", base=plain.folder, diff=threaded.folder)

    assert threads_of(threaded) == [2]
    assert threads_of(plain) == [2, 1]
    assert {row["status"] for row in out.rows()} == {"same", "missed"}
    listings, attempts = compile_directly(releases(10), releases(10).assembly(LARGE), "arm64",
                                          jitfarm.folder)
    assert len(out.rows()) == attempts
    compiled = out.rows(status="same")
    assert sorted(int(row["diff_bytes"]) for row in compiled) == sorted(sizes_in(listings))

    largest = max(compiled, key=lambda row: int(row["diff_bytes"]))["context"]
    base, diff = (jitfarm.run("show", largest, "--side", side).stdout
                  for side in ("base", "diff"))
    assert base == diff
    assert "refers to " in diff and "could not be named" not in out.markdown


def test_the_shim_works_in_the_sandbox_and_on_utf_16_settings(jitfarm, releases):
    releases(9)
    jitfarm.environment["JITFARM_THREADS"] = "2"
    with Farm(jitfarm) as farm:
        worker = farm.start_worker("w")
        out = farm.diff("--base", "dotnet:9", "--diff", "dotnet:9", "--target", "linux-x64",
                        "--all-rows", "--assembly", LARGE, "dotnet:9")
    assert out.rows(status="same") and "without the shim" not in worker.log


def test_the_environment_limits_the_threads(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10), "exit 1")
    jitfarm.environment["JITFARM_THREADS"] = "1"
    jitfarm.diff("--jobs", "2", "--target", "linux-x64", "--assembly", LARGE, "dotnet:10",
                 base=side.folder, diff=side.folder, status=2)
    assert set(threads_of(side)) == {1}


def test_a_run_that_keeps_every_core_busy_uses_no_threads(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10), "exit 1")
    jitfarm.diff("--jobs", "2", "--no-cache", "--assembly", LARGE, "dotnet:10",
                 base=side.folder, diff=side.folder, status=2)
    assert set(threads_of(side)) == {1}

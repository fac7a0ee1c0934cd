"""How `jitfarm diff` runs: its cache, its processes, and what happens when they are stopped."""

import os
import pty
import re
import signal

import pytest

from engines import WatchedSide
from harness import SMALL, TINY, Output, processes_in, wait_until

X64 = ("--target", "linux-x64")
TWO = ("--assembly", SMALL, "--assembly", TINY, "dotnet:10")
OPTION = ("--diff-option", "JitEnableHeadTailMerge=0")


def test_a_cached_base_starts_no_base_engine(jitfarm, releases):
    base = WatchedSide(jitfarm.folder / "base", releases(9))
    diff = WatchedSide(jitfarm.folder / "diff", releases(10))

    def run(*options):
        return jitfarm.diff(*X64, *options, *TWO, base=base.folder, diff=diff.folder)

    first = run()
    run(*OPTION)
    assert (len(base.starts()), len(diff.starts())) == (2, 4)
    assert run().files() == first.files()
    assert (len(base.starts()), len(diff.starts())) == (2, 4)


def test_the_cache_follows_content_not_names(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10))
    arguments = (*X64, "--assembly", TINY, "dotnet:10")
    jitfarm.diff(*arguments, diff=side.folder)

    jit = side.folder / releases(10).x64_jit.name
    jit.unlink()
    jit.write_bytes(releases(10).x64_jit.read_bytes())
    jitfarm.diff(*arguments, diff=side.folder)
    assert len(side.starts()) == 1

    jit.write_bytes(jit.read_bytes() + b"rebuilt")
    jitfarm.diff(*arguments, diff=side.folder)
    assert len(side.starts()) == 2


def test_engines_see_none_of_our_paths_or_settings(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10))
    jitfarm.environment["DOTNET_JitEnableHeadTailMerge"] = "0"
    jitfarm.diff(*X64, "--assembly", TINY, "dotnet:10", diff=side.folder)

    words = [word for word in side.starts()[0].split() if not word.startswith(("PATH=", "PWD="))]
    assert not [word for word in words if "HeadTailMerge" in word or "releases" in word]
    assert not [word for word in words if str(jitfarm.folder) in word]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_leaves_no_process_and_carries_on(jitfarm, releases, stop):
    gate = jitfarm.folder / "gate"
    gate.touch()
    side = WatchedSide(jitfarm.folder / "side", releases(10),
                       f'[[ $1 == *{TINY}* && -e "{gate}" ]] && exec sleep 600')
    command = ("diff", "--base", side.folder, "--diff", side.folder, *OPTION, *X64, "--jobs", "1",
               "--out", "out", *TWO)

    def default_interrupt():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with jitfarm.start(*command, preexec_fn=default_interrupt) as process:
        wait_until(lambda: any(TINY in start for start in side.starts()), "the gate is reached")
        assert processes_in(jitfarm.state)
        process.send_signal(stop)
        _, stderr = process.communicate()
    finished = [start for start in side.starts() if SMALL in start]
    assert finished
    if stop == signal.SIGINT:
        assert process.returncode == 3 and "the same command carries on" in stderr
        assert not processes_in(jitfarm.state)
    wait_until(lambda: not processes_in(jitfarm.state), "no process is left")

    gate.unlink()
    assert f"{len(finished)} of 4 compiles were cached" in jitfarm.run(*command).stderr
    assert len([start for start in side.starts() if SMALL in start]) == 2
    assert not list((jitfarm.state / "scratch").iterdir())


def test_two_commands_share_one_state(jitfarm):
    processes = [
        jitfarm.start("diff", "--base", "dotnet:10", "--diff", "dotnet:10", *OPTION, *X64,
                      "--out", out, *TWO)
        for out in ("one", "two")
    ]
    for process in processes:
        _, stderr = process.communicate()
        assert process.returncode == 0, stderr
    assert Output(jitfarm.folder / "one").files() == Output(jitfarm.folder / "two").files()


def test_a_crash_fails_what_was_not_reached_and_is_not_cached(jitfarm, releases):
    # The log stops at the tenth method, and the listings within the eighth.
    crash = f"""
    if [[ $1 == *{TINY}* ]]; then
        "$real" "$@" | awk '/^Compiling/ && ++n > 10 {{ quiet = 1 }} !quiet'
        awk '/^; Total bytes/ && ++n == 8 {{ exit }} 1' out/listings.dasm > out/cut
        mv out/cut out/listings.dasm
        kill -SEGV $$
    fi"""
    side = WatchedSide(jitfarm.folder / "side", releases(10), crash)
    out = jitfarm.diff(*X64, "--all-rows", *TWO, diff=side.folder, status=1)

    rows = out.rows(file=f"{TINY}.dll")
    assert [row["status"] for row in rows].count("same") == 7
    assert {row["status"] for row in rows} == {"same", "failed"}
    assert len(out.rows(outcome_diff="crash")) == 1
    assert not out.rows(file=f"{SMALL}.dll", status="failed")
    assert out.markdown.index("SIGSEGV") < out.markdown.index("No diffs in the")

    again = jitfarm.diff(*X64, *TWO, diff=side.folder, status=1)
    assert "3 of 4 compiles were cached" in again.process.stderr


def test_a_hung_engine_is_stopped_at_the_time_limit(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10),
                       f"[[ $1 == *{TINY}* ]] && exec sleep 600; exit 0")
    out = jitfarm.diff(*X64, "--time-limit-s", "1", "--assembly", TINY, "dotnet:10",
                       base=side.folder, diff=side.folder, status=1)
    assert "ran past its time limit" in out.markdown


def test_a_killed_worker_is_replaced(jitfarm, releases):
    once = jitfarm.folder / "once"
    side = WatchedSide(jitfarm.folder / "side", releases(10),
                       f'mkdir "{once}" 2>/dev/null && kill -KILL $PPID')
    out = jitfarm.diff(*X64, "--jobs", "1", "--assembly", TINY, "dotnet:10", diff=side.folder)
    assert out.json["verdict"] == "no diffs" and len(side.starts()) == 2


def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(jitfarm, releases):
    command = ("diff", "--base", "dotnet:10", "--diff", "dotnet:10", "--no-cache", "--jobs", "1",
               "--out", "out", *TWO)
    log = jitfarm.run(*command).stderr
    assert "\r" not in log and "\033" not in log
    assert re.search(r"^Run 1: 0/4 shards, about \d+ s left$", log, re.M)

    screen, terminal = pty.openpty()
    jitfarm.environment["TERM"] = "xterm"
    drawn = b""
    with jitfarm.start(*command, stderr=terminal), pytest.raises(OSError):
        os.close(terminal)
        while True:
            drawn += os.read(screen, 4096)
    os.close(screen)
    assert re.search(rb"\r\033\[K\[#+\.*\] \d/4 shards, \d+ contexts/s, about \d+ s left", drawn)


def test_no_engine_is_started_for_a_facade(jitfarm, releases):
    side = WatchedSide(jitfarm.folder / "side", releases(10))
    out = jitfarm.diff(*X64, "--assembly", "System.Runtime", "--assembly", "netstandard",
                       "--assembly", TINY, "dotnet:10", diff=side.folder)
    assert [TINY in start for start in side.starts()] == [True]
    assert not out.json["notices"]["skips"]

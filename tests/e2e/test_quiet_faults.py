"""Faults that could pass for an answer: damage, a killed engine, a run that compared little."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

import faults
import spmi
from engines import WatchedSide
from farm import Farm
from harness import PROGRAM, TINY, Output

X64 = ["--target", "linux-x64"]
MAIL = [
    *X64, "--diff-option", "JitEnableHeadTailMerge=0", "--assembly", "System.Net.Mail", "dotnet:10",
]
GATE = ["--fail-if-worse", "bytes=0.1%"]
# What a disk that is full for a moment does to a listing: the JIT goes on after the failed write.
LOSES_A_BLOCK = """"$real" "$@"; file=$(echo out/*.dasm)
    { head -c 200000 "$file"; tail -c +265537 "$file"; } >out/rest; mv out/rest "$file"; exit"""
IS_KILLED = """"$real" "$@" | { head -n $((700 + 37 * $(wc -l <{log}))); kill -KILL $$; }; exit"""

# Leaves a log and listings that end with the same method, a later one each time.
IS_KILLED_BETWEEN_METHODS = """
    "$real" "$@" | awk -v last=$((9 - $(wc -l <{log}))) '/^Compiling / { n++ } n <= last' >out/log
    listed=$(($(grep -c '^Compiling ' out/log) - $(grep -c 'was not compiled' out/log)))
    file=$(echo out/*.dasm)
    awk -v last=$listed 'n < last; /^; Total bytes of code/ { n++ }' "$file" >out/rest
    mv out/rest "$file"; cat out/log; kill -KILL $$"""


class FaultySide(WatchedSide):
    """Each line of the file `faults` spoils one crossgen2 of the diff side. An attempt at an
    assembly of this size takes two: one with the shim, and then one without."""

    def __init__(self, jitfarm, release, fault):
        self.faults = jitfarm.folder / "faults"
        fault = fault.replace("{log}", str(self.faults))
        super().__init__(jitfarm.folder / "side", release, f"""
            if [[ $* == *HeadTailMerge* && $* != *singlemethod* && -s {self.faults} ]]; then
                sed -i 1d {self.faults}; {fault}
            fi""")
        self.jitfarm = jitfarm

    def diff(self, faults, status, gate=GATE):
        self.faults.write_text("\n" * faults)
        return self.jitfarm.diff(*MAIL, *gate, base=self.folder, diff=self.folder, status=status)


def assert_right_answer(out):
    assert "58 of 830" in out.process.stdout and "+1.20%" in out.process.stdout


@pytest.mark.parametrize(("fault", "count"), [(LOSES_A_BLOCK, 2), (IS_KILLED_BETWEEN_METHODS, 4)],
                         ids=["damage", "kills"])
def test_a_fault_that_does_not_repeat_leaves_no_trace(jitfarm, releases, fault, count):
    side = FaultySide(jitfarm, releases(10), fault)
    out = side.diff(faults=count, status=1)
    assert side.faults.read_text() == ""
    assert_right_answer(out)
    assert out.rows(status="failed") == out.rows(status="damaged") == []


def test_kills_in_a_different_method_each_time_blame_no_method(jitfarm, releases):
    out = FaultySide(jitfarm, releases(10), IS_KILLED).diff(faults=12, status=3)
    assert "the machines may be at fault" in out.process.stdout
    assert out.rows(status="failed") == []


def test_kills_at_different_places_do_not_end_a_timing(jitfarm, releases):
    faults = jitfarm.folder / "faults"
    faults.write_text("\n\n")
    side = WatchedSide(jitfarm.folder / "side", releases(10), f"""
        if [[ -s {faults} ]]; then cat {faults}; sed -i 1d {faults}; kill -KILL $$; fi""")
    printed = jitfarm.run("throughput", "--base", side.folder, "--diff", side.folder, *X64,
                          "--rounds", 3, "--assembly", TINY, "dotnet:10")
    assert faults.read_text() == "" and "SIGKILL" not in printed.stdout


def test_lasting_damage_fails_the_run_and_is_not_taken_from_the_cache(jitfarm, releases):
    side = FaultySide(jitfarm, releases(10), LOSES_A_BLOCK)
    assert "830 damaged" in side.diff(faults=100, status=1, gate=[]).process.stdout
    assert_right_answer(side.diff(faults=0, status=1))

    # The first release cached such a pack.
    with closing(sqlite3.connect(jitfarm.state / "store.db")) as store, store:
        pack_of = "(SELECT file FROM shard_results WHERE run = {} AND name = 'diff')".format
        assert store.execute(
            f"UPDATE cache SET file = {pack_of(1)}, is_checked = 0 WHERE file = {pack_of(2)}"
        ).rowcount == 1
    assert_right_answer(side.diff(faults=0, status=1))


@pytest.mark.parametrize("megabytes", [20, 60])
def test_a_worker_with_too_little_memory_is_set_aside(jitfarm, releases, megabytes):
    releases(10)
    with Farm(jitfarm, "--lease-s", 600) as farm:
        farm.start_worker("starved", "--memory-limit-mb", megabytes)
        farm.start_worker("healthy")
        out = farm.diff("--base", "dotnet:10", "--diff", "dotnet:10", *MAIL, *GATE, status=1)
        assert len(out.rows(status="changed")) == 58 and out.rows(status="failed") == []
        status = farm.client("status", token="read")
        assert "Worker starved is set aside" in status and f"only {megabytes} MB" in status
        _, metrics = farm.http("GET", "/metrics", token=farm.token("read"))
        assert b'jitfarm_workers{state="set-aside"} 1' in metrics


def stand_in_diff(jitfarm, *flags, status):
    side = spmi.core_root(jitfarm.folder / "side")
    collection = spmi.collection(jitfarm.folder / "a.mch", 100)
    return jitfarm.diff(*flags, collection, base=side, diff=side, status=status)


def test_a_gate_over_little_of_its_input_cannot_be_checked(jitfarm):
    gates = ["--fail-if-worse", "bytes=1%", "--fail-if-worse", "failures"]
    out = stand_in_diff(jitfarm, "--diff-option", "FaultMiss=2-100", *gates, status=1)
    assert out.process.stdout.count("it cannot be checked") == 2
    assert "only 1 of 100 contexts" in out.process.stdout
    assert "verdict: no data" in out.process.stdout

    both_miss = ["--base-option", "FaultMiss=1-60", "--diff-option", "FaultMiss=1-62"]
    out = stand_in_diff(jitfarm, *both_miss, *gates, status=0)
    assert "verdict: no diffs" in out.process.stdout


def test_a_night_that_compared_little_is_not_recorded(jitfarm):
    spmi.collection(jitfarm.folder / "a.mch", 100)
    night = ["nightly", "--series", "main", "--diff", "build", "a.mch"]
    spmi.core_root(jitfarm.folder / "build")
    jitfarm.run(*night)
    spmi.core_root(jitfarm.folder / "build", FaultMiss="2-100")
    printed = jitfarm.run(*night, status=1)
    assert "--new-base" in printed.stdout + printed.stderr
    spmi.core_root(jitfarm.folder / "build", Change=7)
    jitfarm.run(*night, "--out", "out")
    assert [row["context"] for row in Output(jitfarm.folder / "out").rows()] == ["7"]


def test_dot_dot_after_a_symlink_is_the_folder_that_the_shell_means(jitfarm, releases):
    for place, name in (("real", TINY), (".", "System.Threading.Thread")):
        (jitfarm.folder / place / "col").mkdir(parents=True)
        shutil.copy(releases(10).assembly(name), jitfarm.folder / place / "col")
    (jitfarm.folder / "real/work").mkdir()
    link = jitfarm.folder / "link"
    link.symlink_to("real/work")
    jitfarm.run("diff", "--base", "dotnet:10", "--diff", "dotnet:10", *X64, "--all-rows",
                "--out", "../out", "../col", cwd=link, env={**jitfarm.environment, "PWD": link})
    rows = Output(jitfarm.folder / "real/out").rows()
    assert rows and all(row["context"].startswith(TINY) for row in rows)


def test_a_report_says_that_its_example_diffs_are_lost(jitfarm):
    stand_in_diff(jitfarm, "--diff-option", "Change=3,5", status=0)
    file = next(path for path in (jitfarm.state / "blobs").iterdir()
                if path.is_file() and path.read_bytes().endswith(b"JFP1"))
    file.unlink()
    pack = file.name
    printed = jitfarm.run("report", "--out", "again", status=3)
    assert pack in printed.stdout + printed.stderr
    assert pack in Output(jitfarm.folder / "again").markdown


def test_a_clean_replay_is_not_called_a_diff(jitfarm):
    side = spmi.core_root(jitfarm.folder / "side")
    replayed = jitfarm.run("replay", "--jit", side, spmi.collection(jitfarm.folder / "a.mch", 9))
    assert jitfarm.run("report").stdout == replayed.stdout
    assert "no diffs" not in replayed.stdout


def test_output_that_cannot_be_written_is_an_error(jitfarm):
    stand_in_diff(jitfarm, status=0)
    with open("/dev/full", "w") as full:
        assert "No space left" in jitfarm.run("gc", "--dry-run", stdout=full, status=3).stderr


def test_a_night_that_ends_well_is_in_the_history_whichever_read_fails(jitfarm):
    spmi.collection(jitfarm.folder / "a.mch", 20)
    night = ["nightly", "--series", "main", "--diff", "build", "a.mch"]
    spmi.core_root(jitfarm.folder / "build")
    jitfarm.run(*night)
    spmi.core_root(jitfarm.folder / "build", Change=7)
    for nth in range(1, 100):
        state = shutil.copytree(jitfarm.state, jitfarm.folder / f"state{nth}", symlinks=True)
        injector = faults.Injector(
            jitfarm.folder / "fault", faults.Fault("client", "read", nth), [state / "blobs"]
        )
        ended = jitfarm.run(*night, "--state", state, status=None,
                            env={**jitfarm.environment, **injector.environment})
        if ended.returncode != 0:
            assert injector.fault.cause in ended.stdout + ended.stderr
            jitfarm.run(*night, "--state", state)
        history = jitfarm.run("history", "main", "--metric", "bytes", "--json", "--state", state)
        points = json.loads(history.stdout)["trends"][0]["points"]
        assert [point["diff"] - point["base"] for point in points] == [0, 3], ended.stdout
        if not injector.failed:
            break
    assert nth > 3 and not injector.failed


def test_a_folder_of_collections_that_cannot_be_read_is_named_as_such(jitfarm):
    if subprocess.run(["unshare", "--user", "true"]).returncode != 0:
        pytest.skip("this machine allows no user namespaces")
    side = spmi.core_root(jitfarm.folder / "side")
    spmi.collection(jitfarm.folder / "corpus/a.mch", 9).parent.chmod(0o300)
    # In a namespace of its own, even root is held to a file's mode.
    ended = subprocess.run(
        ["unshare", "--user", PROGRAM, "replay", "--jit", side, "corpus"],
        cwd=jitfarm.folder, env=jitfarm.environment, capture_output=True, text=True,
    )
    (jitfarm.folder / "corpus").chmod(0o700)
    assert ended.returncode == 2 and "Permission denied" in ended.stderr


@pytest.mark.parametrize("version, cached", [("9.0.1", "2 of 2"), ("10.0.1", "1 of 2")])
def test_a_pack_that_the_first_release_may_have_mispaired_is_made_again(jitfarm, version, cached):
    side = spmi.core_root(jitfarm.folder / "side")
    with open(side / "libclrjit.so", "ab") as jit:
        jit.write(f"\0@(#)Version {version} @Commit: 0\0".encode())
    work = ["--diff-option", "FaultMiss=3", spmi.collection(jitfarm.folder / "a.mch", 40)]
    jitfarm.diff(*work, base=side, diff=side)
    with closing(sqlite3.connect(jitfarm.state / "store.db")) as store, store:
        store.execute("UPDATE cache SET is_checked = 0")
    assert f"{cached} compiles" in jitfarm.diff(*work, base=side, diff=side).process.stderr

"""Using a farm: submitting, following, cancelling, watching and tidying. The engine is the
stand-in superpmi."""

import json
import re
import signal
import sqlite3
from contextlib import closing

import pytest

import spmi
from farm import Farm
from harness import PROGRAM, Jitfarm, Output, processes_in, wait_until
from manual import run_page
from peer import Peer

HOST = f"linux-{spmi.HOST_ARCH}"


@pytest.fixture
def farm(tmp_path):
    with Farm(Jitfarm(tmp_path), "--lease-s", 3) as farm:
        yield farm


def work(farm, option, count=1010):
    folder = farm.jitfarm.folder
    return ["--base", spmi.core_root(folder / "base"), "--diff", spmi.core_root(folder / "diff"),
            "--diff-option", option, spmi.collection(folder / f"{count}.mch", count)]


def test_a_detached_run_is_followed_reported_and_shown_as_a_local_one_is(farm):
    jitfarm = farm.jitfarm
    arguments = work(farm, "ChangePercent=5")
    said = farm.client("diff", "--detach", "--title", "Odd \x1b[31m title", *arguments)
    assert "the run waits for one" in said and said.endswith("\n1\n")
    assert re.search("1 +running +0/2", farm.client("status", token="read"))

    worker = farm.start_worker("w")
    said = farm.client("status", "--wait", "--workers", 1, token="read")
    assert "complete" in said and r"Odd \x1B[31m title" in said and "1 idle" in said
    assert "run 1 shard 1 compare" in worker.log and "run 1 is complete" in farm.coordinator.log

    jitfarm.run("diff", "--out", "local", "--all-rows", "--title", "Odd \x1b[31m title", *arguments)
    elsewhere = [*farm.client_flags("read"), "--state", "empty"]
    jitfarm.run("report", *elsewhere, "--out", "remote", "--all-rows")
    assert Output(jitfarm.folder / "remote").files() == Output(jitfarm.folder / "local").files()
    shown = jitfarm.run("show", *elsewhere, 19).stdout
    assert "Method19" in shown and shown == jitfarm.run("show", 19).stdout
    assert json.loads(jitfarm.run("status", "--json").stdout)["runs"][0]["shards_done"] == 2
    assert "no run '7'" in farm.client("report", 7, status=2)

    said = farm.client("diff", "--out", "out", *arguments)
    assert "0.0 MB of new files" in said and "4 of 4 compiles were cached" in said
    assert farm.http("GET", "/healthz") == (200, b"ok\n")
    metrics = farm.http("GET", "/metrics", token=farm.token("read"))[1].decode().splitlines()
    assert {'jitfarm_runs{state="complete"} 2', 'jitfarm_attempts_total{outcome="done"} 6',
            'jitfarm_workers{state="idle"} 1'} <= set(metrics)


def test_cancel_ctrl_c_and_sigterm_each_stop_the_engine(farm):
    worker = farm.start_worker("w")
    arguments = work(farm, "FaultHang=4", 10)

    def wait_for_engine(run):
        def is_at_it():
            task = farm.get("/api/v1/farm")["workers"][0]["task"]
            return task and f"run {run} shard 0 diff" in task["label"] and processes_in(
                worker.folder / "cache")

        wait_until(is_at_it, "the engine hangs")

    for run in (1, 2):
        client = farm.start_client("diff", "--out", "out", *arguments)
        wait_for_engine(run)
        if run == 1:
            assert "Run 1 is cancelled" in farm.client("cancel", 1)
        else:
            client.process.send_signal(signal.SIGTERM)
        assert client.wait() == 3 and "the run was stopped" in client.log
        worker.wait_for(f"run {run} shard 0 diff .*: dropped")
        assert not processes_in(worker.folder / "cache")
    assert "not running" in farm.client("cancel", 1, status=2)

    farm.client("diff", "--detach", *arguments)
    wait_for_engine(3)
    worker.stop()
    farm.coordinator.wait_for("worker w left")
    state = farm.get("/api/v1/farm")
    assert (state["leases"], state["lost"]) == (0, 0) and state["queued"] > 0
    assert not processes_in(worker.folder) and not list(worker.folder.glob("cache/jobs/*"))


def test_a_follower_sees_partial_totals(farm):
    farm.start_worker("w")
    client = farm.start_client(
        "diff", "--out", "out", "--diff-option", "Change=1,3", *work(farm, "FaultHang=1005")
    )
    client.wait_for(rf"Partial, 1 of 2 shards: {HOST} 2 of 1,000 with diffs, \+6 bytes")
    client.kill()


def test_a_pull_request_overtakes_a_nightly_run(farm):
    farm.client("diff", "--detach", "--priority", "nightly", *work(farm, "Change=1", 1010))
    farm.client("diff", "--detach", "--priority", "pull-request", *work(farm, "Change=2", 10))
    assert farm.start_worker("w", "--idle-exit-s", 1).wait() == 0
    log = farm.coordinator.log
    assert log.index("run 2 is complete") < log.index("run 1 is complete")


def worker_states(farm):
    return {worker["name"]: worker["state"] for worker in farm.get("/api/v1/farm")["workers"]}


def test_an_unfit_host_gets_nothing_and_a_failing_worker_is_set_aside(tmp_path):
    with Farm(Jitfarm(tmp_path), "--lease-s", 600) as farm:
        farm.client("diff", "--detach", *work(farm, "Change=1", 2010))
        unfit = Peer(farm, "unfit", f"linux-{spmi.OTHER_ARCH}").join()
        unfit.send("ask")
        sound, failing = (Peer(farm, name, HOST).join() for name in ("sound", "failing"))
        assert "shard 2" not in sound.call("ask")["label"], "the shortest shard goes last"
        failing.send("ask")
        for _ in range(3):
            lease = failing.receive()
            failing.send("result", key=lease["key"], epoch=lease["epoch"], failure="no room")
        expected = {"unfit": "idle", "sound": "busy", "failing": "set-aside"}
        wait_until(lambda: worker_states(farm) == expected, "the worker is set aside")
        assert farm.get("/api/v1/farm")["queued"] == 5


def test_a_straggler_is_overtaken_long_before_its_lease_ends(tmp_path):
    with Farm(Jitfarm(tmp_path), "--lease-s", 600) as farm:
        farm.client("diff", "--detach", *work(farm, "Change=1", 10))
        straggler = Peer(farm, "straggler", HOST).join()
        lease = straggler.call("ask")
        farm.start_worker("w")
        assert "complete" in farm.client("status", "--wait", 1)
        assert farm.get("/api/v1/farm")["reissued"] == 1
        assert straggler.call("heartbeat", key=lease["key"])["type"] == "drop"


def test_the_next_run_goes_to_the_worker_that_has_the_data(tmp_path):
    with Farm(Jitfarm(tmp_path), "--no-reissue", "--lease-s", 600) as farm:
        holder = farm.start_worker("holder")
        farm.diff(*work(farm, "Change=1", 10))
        holder.stop()
        stranger = farm.start_worker("stranger")
        # Later in line, and a new process: only its cache tells them apart.
        again = farm.start_worker("again", "--cache", holder.folder / "cache")
        farm.diff(*work(farm, "Change=2", 10))
        assert "run 2 shard 0 diff" in again.log and "run 2" not in stranger.log


def test_a_shard_that_keeps_failing_is_named_and_the_same_command_mends_it(farm):
    farm.client("diff", "--detach", *work(farm, "Change=1"))
    lost = farm.get("/api/v1/runs/1/record")["plan"]["shards"][1]["input"]["content"]
    damaged = next(farm.state.glob(f"blobs/{lost}*"))
    damaged.chmod(0o600)
    damaged.write_bytes(damaged.read_bytes()[:-9])
    farm.start_worker("w")
    assert "1 of 2 shards could not be done" in farm.client("status", "--wait", 1)
    farm.client("report", "--out", farm.jitfarm.folder / "out", status=None)
    report = Output(farm.jitfarm.folder / "out")
    assert "Contexts 1001 to 1010" in report.markdown and "no such blob" in report.markdown
    assert [row["context"] for row in report.rows()] == ["1"]
    assert f"removed the damaged blob {lost}" in farm.coordinator.log
    assert "no such blob" not in farm.diff(*work(farm, "Change=1")).markdown


def test_a_workers_cache_stays_within_its_bound(farm):
    blobs = farm.start_worker("w", "--cache-mb", 1).folder / "cache/blobs"
    (blobs / ("0" * 64)).write_bytes(bytes(2 << 20))
    assert farm.diff(*work(farm, "Change=1")).rows()
    assert 0 < sum(blob.stat().st_size for blob in blobs.iterdir()) <= 1 << 20


def test_gc_spares_what_kept_and_running_runs_need(farm):
    worker = farm.start_worker("w")
    farm.diff(*work(farm, "Change=1", 20))
    kept = farm.diff(*work(farm, "Change=2", 30))
    worker.stop()
    farm.client("diff", "--detach", *work(farm, "Change=3", 40))

    def gc(*flags):
        return farm.jitfarm.run("gc", "--state", farm.state, *flags).stdout

    assert "runs 0, cache entries 0, files 0" in gc()
    strict = ["--keep-days", 0, "--keep-runs", 2, "--grace-minutes", 0]
    foreseen = gc(*strict, "--dry-run")
    assert "runs 1, cache entries 6, files 4" in foreseen
    assert gc(*strict) == foreseen.replace("Would remove", "Removed")
    assert [run["id"] for run in farm.get("/api/v1/runs")["runs"]] == [3, 2]

    again = farm.jitfarm.folder / "again"
    farm.client("report", 2, "--state", "empty", "--out", again)
    assert Output(again).files() == kept.files()
    farm.start_worker("fresh")
    assert "complete" in farm.client("status", "--wait", 3)

    farm.coordinator.stop()
    with closing(sqlite3.connect(farm.state / "blobs.db")) as uses, uses:
        uses.execute("UPDATE uses SET used_ms = used_ms - 2 * 86400 * 1000")
    farm.flags = ["--keep-days", 0, "--keep-runs", 0]
    farm.start_coordinator()
    farm.coordinator.wait_for("removed 2 old runs")
    assert not list(farm.state.glob("blobs/*"))


def test_wrong_usage_is_explained(farm):
    url, token = farm.client_flags()[:2], farm.client_flags()
    sides = work(farm, "Change=1", 10)
    for arguments, message in [
        (["status", *url], "needs --token-file"),
        (["status", *url, "--token-file", farm.coordinator.log_path], "does not hold a token"),
        (["status", *token, "--farm", "farm:7420"], "is not an address such as"),
        (["cancel", 1], "interrupt its command"),
        (["diff", *sides, "--detach"], "--detach goes with --farm"),
        (["diff", *sides, *token, "--detach", "--all-rows"], "--detach writes no report"),
        (["diff", *sides, *token, "--jobs", 2, "--out", "out"], "do not go with --farm"),
        (["coordinator", "--state", farm.state, "--port", 0], "another coordinator"),
        (["coordinator", "--listen", "localhost", "--port", 0], "not an IP address"),
        (["gc", "--state", "nowhere"], "is not a state folder"),
    ]:
        assert message in farm.jitfarm.run(*arguments, status=2).stderr

    saved_on_windows = farm.jitfarm.folder / "token.txt"
    saved_on_windows.write_text(f"\ufeff{farm.token('read')}\r\n", encoding="utf-8")
    status = farm.jitfarm.run("status", *url, "--token-file", saved_on_windows)
    assert "no runs yet" in status.stdout


def test_the_manual_page(farm):
    farm.start_worker("w")
    _, base, _, diff, _, _, collection = work(farm, "", 10)
    environment = {**farm.environment, "FARM": farm.url, "STATE": str(farm.state),
                   "JITFARM_TOKEN": farm.token("submit")}
    used, collected = run_page("farm.md", PROGRAM, farm.jitfarm.folder, environment, {
        "--base dotnet:9": f"--base {base}", "dotnet:10": diff, "dotnet:9": collection})
    assert "2  complete" in used and "Would remove: runs 0" in collected

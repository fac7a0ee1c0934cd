"""A state folder that is damaged, full or on NFS. The engine is the stand-in superpmi."""

import shlex
import subprocess

import pytest

import faults
import spmi
from farm import Farm
from harness import PROGRAM


@pytest.fixture
def work(jitfarm):
    side = spmi.core_root(jitfarm.folder / "side")
    return ["--base", side, "--diff", side, "--diff-option", "Change=3,5",
            spmi.collection(jitfarm.folder / "a.mch", 20)]


def cut_blobs(state):
    blobs = [path for path in (state / "blobs").rglob("*") if path.is_file()]
    for blob in blobs:
        blob.chmod(0o644)
        blob.write_bytes(blob.read_bytes()[:blob.stat().st_size // 2])
    return blobs


def test_a_run_makes_every_cut_blob_again(jitfarm, work):
    clean = jitfarm.diff(*work)
    cut_blobs(jitfarm.state)
    assert jitfarm.diff(*work).rows() == clean.rows() != []
    assert "all are sound" in jitfarm.run("doctor", "--check-state").stdout


def test_a_farm_and_its_client_fetch_or_send_every_cut_blob_again(jitfarm, work):
    with Farm(jitfarm) as farm:
        farm.start_worker("w")
        clean = farm.diff(*work)
        for state in (jitfarm.state, farm.state):
            cut_blobs(state)
            if state == farm.state:
                jitfarm.run("gc", "--state", state)
            assert farm.diff(*work).rows() == clean.rows() != []


def test_doctor_names_what_is_damaged(jitfarm, work):
    jitfarm.diff(*work)
    blobs = cut_blobs(jitfarm.state)
    printed = jitfarm.run("doctor", "--check-state", status=1).stdout
    assert all(blob.stem in printed for blob in blobs) and "Run 1 lacks" in printed
    assert not any(blob.exists() for blob in blobs)


def test_a_damaged_database_is_kept_under_another_name(jitfarm, work):
    jitfarm.diff(*work)
    database = jitfarm.state / "store.db"
    damaged = database.read_bytes()[:8192].ljust(database.stat().st_size, b"\xff")
    database.write_bytes(damaged)
    assert "store.db is damaged" in jitfarm.run("doctor", "--check-state", status=3).stderr
    [kept] = jitfarm.state.glob("store.db.damaged-*[0-9]")
    assert kept.read_bytes() == damaged
    assert len(jitfarm.diff(*work).rows()) == 2


def test_a_series_whose_last_jit_is_lost_says_how_to_go_on(jitfarm, work):
    night = ["nightly", "--series", "main", "--diff", "build", "a.mch"]
    spmi.core_root(jitfarm.folder / "build", Change=1)
    jitfarm.run(*night)
    cut_blobs(jitfarm.state)
    spmi.core_root(jitfarm.folder / "build", Change=2)
    failed = jitfarm.run(*night, status=None)
    assert failed.returncode >= 2 and "--new-base" in failed.stderr
    jitfarm.run(*night, "--new-base")


def test_gc_and_status_work_on_a_full_disk(jitfarm, work):
    namespace = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "true"]).returncode != 0:
        pytest.skip("this machine allows no user namespaces")
    (jitfarm.folder / "disk").mkdir()
    program, arguments = shlex.quote(str(PROGRAM)), shlex.join(map(str, work))
    printed = subprocess.run([*namespace, "bash", "-ec", f"""
        mount -t tmpfs -o size=100m none disk
        export JITFARM_STATE=disk/state
        {program} diff --out out {arguments}
        cat /dev/zero >disk/filler || true
        {program} status
        {program} gc --dry-run --keep-days 0 --keep-runs 0 --grace-minutes 0
        {program} gc --keep-days 0 --keep-runs 0 --grace-minutes 0
        {program} status
    """], cwd=jitfarm.folder, capture_output=True, text=True)
    assert printed.returncode == 0 and "No space left" in printed.stderr, printed.stderr
    for expected in ("1  complete", "Would remove: runs 1", "Removed: runs 1", "no runs yet"):
        assert expected in printed.stdout


def test_a_state_folder_on_nfs_is_refused_unless_a_farm_does_the_work(jitfarm, work):
    jitfarm.environment.update(faults.on_nfs(jitfarm.state))
    for command in (["diff", "--out", "out", *work], ["coordinator", "--port", 0]):
        refusal = jitfarm.run(*command, status=2).stderr
        assert "is on NFS" in refusal and "--state" in refusal
    assert "is on NFS" in jitfarm.run("doctor", status=1).stdout
    assert not (jitfarm.state / "store.db").exists()
    with Farm(jitfarm) as farm:
        farm.start_worker("w")
        assert len(farm.diff(*work).rows()) == 2


def test_a_coordinator_that_cannot_remove_old_runs_shows_that_in_its_metrics(jitfarm):
    farm = Farm(jitfarm)
    (farm.state / "blobs.db").mkdir(parents=True)
    with farm:
        farm.coordinator.wait_for("cannot remove old runs: .*blobs.db")
        _, metrics = farm.http("GET", "/metrics", token=farm.token("read"))
        assert b"jitfarm_gc_failures_total 1" in metrics

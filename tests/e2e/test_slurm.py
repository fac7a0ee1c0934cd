"""`diff --on slurm` with real JITs on a real Slurm."""

import os
import re
import signal
from pathlib import Path

import pytest

from engines import WatchedSide
from farm import Daemon
from harness import PROGRAM, TINY, Output, processes_in, wait_until
from slurm import NODES, Slurm

ASSEMBLIES = [TINY, "System.Net.WebProxy", "System.ComponentModel.EventBasedAsync"]
WORK = ["--no-cache", "--target", "linux-x64", "--target", "linux-arm64", "dotnet:10",
        *(f"--assembly={name}" for name in ASSEMBLIES)]
ONE_SHARD = ["--target", "linux-x64", "--assembly", TINY, "dotnet:10"]


@pytest.fixture(scope="module")
def slurm(releases):
    releases(9), releases(10)
    with Slurm() as cluster:
        yield cluster


class Submission(Daemon):
    """The command, on the login node. Its TMPDIR, which its jobs inherit, is `temporary`."""

    def __init__(self, slurm, jitfarm, *arguments, **variables):
        self.temporary = jitfarm.folder / "tmp"
        self.temporary.mkdir(exist_ok=True)
        command = [*slurm.prefix, "env", "--default-signal", PROGRAM, "diff", "--base", "dotnet:9",
                   "--diff", "dotnet:10", "--out", "out", "--on", "slurm", *arguments]
        environment = {"JITFARM_STATE": str(jitfarm.state), "TMPDIR": str(self.temporary),
                       **slurm.variables, **variables}
        super().__init__(command, jitfarm.folder / "login", environment)

    def job(self):
        return self.wait_for(r"Slurm job (\d+): \d+ workers? will call")[1]

    def worker_logs(self):
        return "".join(path.read_text() for path in self.folder.glob("worker-*.log"))


@pytest.fixture
def submit(slurm, jitfarm):
    """Starts the command. Whatever the test does, no job and no folder may be left after it."""
    started = []

    def start(*arguments, **variables):
        started.append(Submission(slurm, jitfarm, *arguments, **variables))
        return started[-1]

    yield start
    for submission in started:
        submission.kill()
    states = slurm.run("squeue", "--noheader", "--all", "--format=%T").split()
    slurm.run("scancel", "--user=root")
    wait_until(slurm.is_idle, "the nodes are free")
    assert set(states) <= {"COMPLETING"}
    assert not list(started[0].temporary.iterdir())


def readable(paths):
    for path in paths:
        try:
            yield path, path.stat().st_mode, path.read_bytes()
        except OSError:
            continue


def check_key_is_private(slurm, jitfarm, job):
    key = next(jitfarm.state.glob("scratch/*/key")).read_bytes().strip()
    for name in ["cmdline", "environ"]:
        ours = [Path(f"/proc/{pid}/{name}") for pid in processes_in(jitfarm.folder)]
        assert len(ours) > len(NODES)
        assert not [path for path, _, content in readable(ours) if key in content]
    assert key.decode() not in slurm.run("scontrol", "--details", "show", "job", job)
    files = [*slurm.folder.rglob("*"), *jitfarm.folder.glob("login/*"),
             *jitfarm.folder.glob("tmp/*/*"), *jitfarm.state.glob("scratch/*/*")]
    modes = {path: mode for path, mode, content in readable(files) if key in content}
    assert len(modes) > len(NODES)
    assert not [path for path, mode in modes.items() if mode & 0o077]


def has_sandboxed_engine(folder):
    commands = readable(Path(f"/proc/{pid}/cmdline") for pid in processes_in(folder))
    return any(content.startswith(b"bwrap\0--unshare-all") for _, _, content in commands)


def pause_workers(folder):
    """At once, which `scancel --signal` is not. Slurm wakes a job before it ends it."""
    commands = readable(Path(f"/proc/{pid}/cmdline") for pid in processes_in(folder))
    workers = [int(path.parent.name) for path, _, content in commands
               if content.split(b"\0")[1:2] == [b"worker"]]
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    return len(workers)


def test_a_requeued_run_gives_the_one_machine_report(slurm, jitfarm, submit):
    local = jitfarm.diff(*WORK, base="dotnet:9")
    assert local.rows(status="changed")

    run = submit("--jobs", 3, "--sbatch-arg=--output=worker-%a.log",
                 "--sbatch-arg", "--job-name=my diff", *WORK)
    job = run.job()
    wait_until(lambda: run.worker_logs().count("is calling") == 3, "the workers have come")
    wait_until(lambda: has_sandboxed_engine(run.temporary), "an engine runs in bubblewrap")
    assert pause_workers(jitfarm.folder) >= 3  # or the run might end before the requeue
    check_key_is_private(slurm, jitfarm, job)
    assert slurm.run("squeue", "--noheader", "--sort=N", "--format=%N %j").splitlines() == [
        f"{node} my diff" for node in NODES
    ]

    slurm.run("scontrol", "requeue", job)

    def is_queued():
        assert run.process.poll() is None, run.log
        states = slurm.run("squeue", "--noheader", "--array", "--format=%T").split()
        return states == ["PENDING"] * 3

    wait_until(is_queued, "the jobs are back in the queue")
    run.wait_for("waiting in the queue")
    done_before = run.worker_logs().count(": done on worker")
    slurm.run("scontrol", "update", f"JobId={job}", "StartTime=now")  # not in two minutes

    assert run.wait() == 0, run.log
    assert Output(run.folder / "out").files() == local.files()
    logs = run.worker_logs()
    assert logs.count("leaving on SIGTERM") >= 3 and logs.count(": done on worker") > done_before
    assert len(set(re.findall(r"done on worker (n\d)", logs))) > 1


def test_a_job_with_two_cpus_does_two_tasks_at_once(submit):
    run = submit(*ONE_SHARD, "--jobs", 2, "--sbatch-arg=--partition=wide",
                 "--sbatch-arg=--cpus-per-task=2", "--sbatch-arg=--output=worker-%a.log")
    assert run.wait() == 0 and "1 worker will call" in run.log, run.log
    assert set(re.findall(r"done on worker wide-\d+_1\.(\d)", run.worker_logs())) == {"1", "2"}


def test_the_workers_stay_off_the_proxy(submit):
    run = submit(*ONE_SHARD, "--listen", "10.77.0.1", http_proxy="http://127.0.0.1:1")
    assert run.wait() == 0, run.log


def test_an_interrupt_cancels_the_array(slurm, submit):
    run = submit("--sbatch-arg=--partition=closed", "--jobs", 50, "--listen", "127.0.0.2",
                 *ONE_SHARD, SCANCEL_PARTITION="main")
    job = run.job()
    assert "2 workers will call http://127.0.0.2:" in run.log  # one for each side
    run.process.send_signal(signal.SIGINT)
    assert run.wait() == 3 and "interrupted" in run.log, run.log
    states = slurm.run("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job)
    assert states.split() == ["CANCELLED"]


def test_an_array_that_ends_early_is_reported(submit):
    run = submit("--worker-arg=--cache=/dev/null/it's", *ONE_SHARD, SQUEUE_PARTITION="closed")
    job = run.job()
    assert "1 worker will call http://localhost:" in run.log
    assert run.wait() == 3
    assert re.search(rf"job {job} ended with work left \(FAILED\).* n\d: .*/dev/null/it's", run.log)


def test_a_silent_controller_does_not_end_the_run(slurm, jitfarm, submit):
    squeue = jitfarm.folder / "squeue"
    squeue.write_text("#!/bin/sh\necho 'Unable to contact slurm controller' >&2; exit 1\n")
    squeue.chmod(0o755)
    run = submit("--sbatch-arg=--hold", *ONE_SHARD,
                 PATH=f"{jitfarm.folder}:{slurm.variables['PATH']}")
    run.wait_for("carrying on without news from squeue: .*Unable to contact")
    slurm.run("scontrol", "release", run.job())
    assert run.wait() == 0, run.log


@pytest.mark.parametrize("end", ["kill -TERM $$", "exit 143"])
def test_an_engine_that_hears_of_the_end_before_its_worker_has_not_failed(jitfarm, releases, end):
    side = WatchedSide(jitfarm.folder / "side", releases(10),
                       f'mkdir "{jitfarm.folder}/once" 2>/dev/null && {end}')
    out = jitfarm.diff(*ONE_SHARD, diff=side.folder)
    assert out.json["verdict"] == "no diffs" and len(side.starts()) == 2


def test_a_refusal_by_sbatch_is_passed_on(submit):
    run = submit("--sbatch-arg=--partition=absent", *ONE_SHARD)
    assert run.wait() == 3 and "invalid partition specified: absent" in run.log, run.log


@pytest.mark.parametrize("flags, complaint", [
    (["--on", "pbs"], "--on is local or slurm"),
    (["--sbatch-arg=--time=5"], "go with --on slurm"),
    (["--on", "slurm", "--farm", "http://127.0.0.1:1"], "do not go with --farm"),
    (["--on", "slurm", "--sbatch-arg", "batch"], "takes a flag"),
    (["--on", "slurm", "--sbatch-arg=--array=1-9"], "--jobs"),
    (["--on", "slurm"], "needs sbatch on PATH"),
])
def test_wrong_flags(jitfarm, flags, complaint):
    jitfarm.environment["PATH"] = str(jitfarm.folder)
    assert complaint in jitfarm.diff(*flags, *ONE_SHARD, status=2).process.stderr

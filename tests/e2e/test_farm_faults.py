"""Real JITs on three machines, which are network namespaces, give the one-machine report
whatever goes wrong."""

import hashlib
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from farm import Farm
from harness import SMALL, TINY, Jitfarm, Output, wait_until
from networks import HUB_ADDRESS, Network

ASSEMBLIES = [SMALL, TINY, "System.Net.WebProxy", "System.ComponentModel.EventBasedAsync"]
WORK = ["--no-cache", "--target", "linux-x64", "dotnet:10",
        *(f"--assembly={name}" for name in ASSEMBLIES)]
SIDES = {"base": "dotnet:9", "diff": "dotnet:10"}


class Cluster:
    def __init__(self, farm, network, expected):
        self.farm = farm
        self.network = network
        self.expected = expected
        self.machines = [network.add_machine() for _ in range(3)]
        self.workers = [self.start_worker(number) for number in range(3)]

    def start_worker(self, number):
        return self.farm.start_worker(f"machine{number}", prefix=self.machines[number].prefix)

    def start_run(self):
        self.client = self.farm.start_client(
            "diff", "--base", SIDES["base"], "--diff", SIDES["diff"], "--out", "out", *WORK
        )
        self.run = int(self.client.wait_for(r"Run (\d+): submitted")[1])

    def finish_run(self):
        assert self.client.wait() == 0, self.client.log
        assert Output(self.client.folder / "out").files() == self.expected

    def freeze_at_work(self, number):
        worker = self.workers[number]

        def try_once():
            assert self.client.process.poll() is None, "the run ended too soon"
            worker.process.send_signal(signal.SIGSTOP)
            state = Path(f"/proc/{worker.process.pid}/stat")
            wait_until(lambda: ") T " in state.read_text(), "it has stopped")
            if any(worker.folder.glob("cache/jobs/*/*/in")):
                return True
            worker.process.send_signal(signal.SIGCONT)

        wait_until(try_once, "it has a task")
        return worker

    def wait_for_loss(self, number):
        self.farm.coordinator.wait_for(f"run {self.run} shard .*: lost on worker machine{number}")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, releases):
    releases(9), releases(10)
    jitfarm = Jitfarm(tmp_path_factory.mktemp("cluster"))
    local = jitfarm.diff(*WORK, **SIDES)
    assert local.rows(status="changed")
    # Without reissues, only a lease's end can rescue a task.
    flags = ["--listen", HUB_ADDRESS, "--lease-s", 2, "--no-reissue"]
    with Network() as network, Farm(jitfarm, *flags, prefix=network.hub.prefix) as farm:
        yield Cluster(farm, network, local.files())


def test_three_machines_share_the_work(cluster):
    cluster.start_run()
    cluster.finish_run()
    assert all(": done on worker" in worker.log for worker in cluster.workers)


def test_workers_are_killed(cluster):
    cluster.start_run()
    for number in (0, 1):
        cluster.freeze_at_work(number).kill()
    for number in (0, 1):
        cluster.workers[number] = cluster.start_worker(number)
        assert len(list(cluster.workers[number].folder.glob("cache/jobs/*"))) == 1
    cluster.finish_run()
    cluster.wait_for_loss(0)
    cluster.wait_for_loss(1)


def test_a_worker_is_frozen(cluster):
    cluster.start_run()
    worker = cluster.freeze_at_work(0)
    cluster.finish_run()
    cluster.wait_for_loss(0)
    worker.process.send_signal(signal.SIGCONT)


def test_the_coordinator_is_killed_and_repeats_nothing_that_it_stored(cluster):
    farm = cluster.farm
    cluster.start_run()
    frozen = cluster.freeze_at_work(2)
    farm.coordinator.wait_for(rf"(?s)(run {cluster.run} shard [^\n]*: done.*){{4}}")
    farm.coordinator.kill()
    with closing(sqlite3.connect(farm.state / "store.db")) as store:
        stored = store.execute("SELECT shard, step FROM steps WHERE run = ?", [cluster.run])
        labels = [f"run {cluster.run} shard {shard} {step} " for shard, step in stored]
    assert 0 < len(labels) < 3 * len(ASSEMBLIES)

    farm.start_coordinator()
    earlier = [len(worker.log) for worker in cluster.workers]
    frozen.process.send_signal(signal.SIGCONT)
    cluster.finish_run()
    later = "".join(worker.log[start:] for worker, start in zip(cluster.workers[:2], earlier))
    assert not [label for label in labels if label in later + farm.coordinator.log]
    assert farm.coordinator.log.count(": done on worker") == 3 * len(ASSEMBLIES) - len(labels)


def test_a_partition_heals(cluster):
    cluster.start_run()
    cluster.freeze_at_work(0)
    for machine in cluster.machines:
        cluster.network.unplug(machine)
    cluster.workers[0].process.send_signal(signal.SIGCONT)
    cluster.wait_for_loss(0)
    for machine in cluster.machines:
        cluster.network.plug(machine)
    cluster.finish_run()


def test_cached_files_are_corrupted(cluster, releases):
    for original in (releases(9).x64_jit, releases(10).assembly(SMALL)):
        name = hashlib.blake2b(original.read_bytes(), digest_size=32).hexdigest()
        for blob in cluster.farm.jitfarm.folder.glob(f"machine*/cache/blobs/{name}"):
            blob.chmod(0o700)
            with open(blob, "r+b") as file:
                file.seek(blob.stat().st_size // 2)
                file.write(bytes(range(256)) * 10)
    cluster.start_run()
    cluster.finish_run()
    assert any("is corrupt; fetching it again" in worker.log for worker in cluster.workers)


def test_a_workers_disk_is_full(cluster):
    script = 'mkdir cache && mount -t tmpfs -o size=3m small cache && exec "$@"'
    prefix = [*cluster.machines[0].prefix, "unshare", "--mount", "sh", "-c", script, "sh"]
    cluster.farm.start_worker("full", prefix=prefix)
    cluster.start_run()
    cluster.finish_run()
    cluster.farm.coordinator.wait_for("failed on worker full .*No space left on device")

"""`worker --jobs N`: one process that does several tasks at once."""

import os
import re
import time
from pathlib import Path

import pytest

import spmi
from farm import Farm
from harness import processes_in, wait_until

JOBS = 6  # more than libuv's pool has threads
NAMES = {f"w.{number}" for number in range(1, JOBS + 1)}


def work(folder, shards, *options):
    root = spmi.core_root(folder / "root")
    collections = [spmi.collection(folder / f"c{i}.mch", 20 + i) for i in range(shards)]
    return ["--base", root, "--diff", root, *options, *collections]


def start(farm, jobs, *flags, **options):
    worker = farm.start_worker("w", "--jobs", jobs, *flags, wait=False, **options)
    worker.wait_for("is calling")
    return worker


def workers(farm, state):
    return {each["name"] for each in farm.get("/api/v1/farm")["workers"] if each["state"] == state}


def connections(process, port):
    sockets = set()
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        try:
            sockets.add(os.readlink(link))
        except FileNotFoundError:
            continue
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return sum(row[2].endswith(f":{port:04X}") and f"socket:[{row[9]}]" in sockets for row in rows)


def test_the_slots_give_the_one_machine_report_and_fetch_each_file_once(jitfarm):
    arguments = work(jitfarm.folder, JOBS, "--diff-option", "Change=3,4")
    local = jitfarm.diff(*arguments[4:], base=arguments[1], diff=arguments[3])
    with Farm(jitfarm) as farm:
        worker = start(farm, JOBS)
        wait_until(lambda: workers(farm, "idle") == NAMES, "every slot has come")
        assert farm.diff(*arguments).files() == local.files()
        assert set(re.findall(r"done on worker (\S+)", worker.log)) == NAMES
        # The slices, and the tree of tools with its two files.
        assert farm.get("/api/v1/farm")["cache_misses"] == JOBS + 3


def test_every_slot_works_at_once_over_one_connection_and_hands_its_task_back(jitfarm):
    with Farm(jitfarm, "--no-reissue") as farm:
        worker = start(farm, JOBS, "--no-sandbox")
        farm.client("diff", "--detach", *work(jitfarm.folder, JOBS // 2, "--option", "FaultHang=1",
                                              "--diff-option", "Change=3"))
        wait_until(lambda: len(processes_in(worker.folder / "cache")) == JOBS, "all engines run")
        assert workers(farm, "busy") == NAMES
        assert connections(worker.process, farm.task_port) == 1

        worker.stop()
        assert not processes_in(worker.folder / "cache")
        assert not list(worker.folder.glob("cache/jobs/*"))
        wait_until(lambda: workers(farm, "gone") == NAMES, "every slot has left")
        counts = farm.get("/api/v1/farm")
        assert (counts["queued"], counts["lost"], counts["failed"]) == (JOBS, 0, 0)


def test_a_busy_slot_keeps_the_worker_and_a_dropped_task_costs_only_its_slot(jitfarm):
    def submit(hanging):
        arguments = work(jitfarm.folder, 1, "--diff-option", f"FaultHang={hanging}")
        return re.search(r"^\d+$", farm.client("diff", "--detach", *arguments), re.M)[0]

    with Farm(jitfarm, "--lease-s", 3, "--no-reissue") as farm:
        runs = [submit(1), submit(2)]
        worker = start(farm, 3, "--idle-exit-s", 2, "--no-sandbox")
        worker.wait_for("base .*: done")
        wait_until(lambda: len(processes_in(worker.folder / "cache")) == 2, "both engines hang")
        farm.client("cancel", runs[0])
        worker.wait_for("dropped by")
        time.sleep(2.5)
        assert len(processes_in(worker.folder / "cache")) == 1 and "leaving" not in worker.log

        farm.client("cancel", runs[1])
        assert worker.wait() == 0 and "leaving for lack of work" in worker.log


def test_the_slots_return_to_a_restarted_coordinator_without_waiting_for_a_timeout(jitfarm):
    with Farm(jitfarm, "--lease-s", 3000) as farm:
        worker = start(farm, JOBS)
        wait_until(lambda: workers(farm, "idle") == NAMES, "every slot has come")
        farm.client("diff", "--out", "out", *work(jitfarm.folder, 1))
        farm.coordinator.kill()
        farm.start_coordinator()
        wait_until(lambda: workers(farm, "idle") == NAMES, "every slot is back")
        assert connections(worker.process, farm.task_port) == 1


def test_all_is_the_cpus_that_it_may_run_on(jitfarm):
    cpus = sorted(os.sched_getaffinity(0))[:2]
    with Farm(jitfarm) as farm:
        for count in range(1, len(cpus) + 1):
            worker = start(farm, "all", prefix=["taskset", "-c", ",".join(map(str, cpus[:count]))])
            expected = {"w"} if count == 1 else {"w.1", "w.2"}
            wait_until(lambda wanted=expected: workers(farm, "idle") == wanted, "they have come")
            worker.stop()


@pytest.mark.parametrize("jobs", ["0", "-1", "1025", "many"])
def test_a_wrong_number_is_refused(jitfarm, jobs):
    process = jitfarm.run("worker", "--farm", "http://127.0.0.1:1", "--key-file", "key",
                          f"--jobs={jobs}", status=2)
    assert "--jobs" in process.stderr

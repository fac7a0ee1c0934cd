"""Where a sweep's commands run: one machine, or a farm whose daemons are restarted as needed."""

import os
import re
import subprocess
import time
from dataclasses import dataclass

from farm import Daemon
from harness import PROGRAM, RELEASES, Output
from sweep_verdicts import FAILURE_STATUSES, Violation, check_sound

HOST = "127.0.0.1"
POLL_S = 0.02
LEASE_S = 3
# A farm rightly waits for a daemon that is out of reach, so there a fault lasts only this long.
LIFT_AFTER_S = 2
EXIT_WITHIN_S = 5


@dataclass
class Ending:
    status: int
    text: str
    files: dict


class Machine:
    """Use it in a `with`. All that it stores is in `folder`, which may come from an earlier one."""

    STORES = ["client/state"]
    RUN_FLAGS = ["--jobs", 1]

    def __init__(self, folder, limit_s, injector, worker_flags):
        self.folder = folder
        self.limit_s = limit_s
        self.injector = injector
        self.worker_flags = worker_flags
        self.commands = 0
        self.exits = []  # of daemons that were not told to stop: (role, status, log)
        state = folder / "client/state"
        if not state.exists():
            state.mkdir(parents=True)
            (state / "releases").symlink_to(RELEASES)
        self.environment = {
            **{name: value for name, value in os.environ.items()
               if not name.lower().endswith("_proxy")},
            "JITFARM_STATE": str(state), "TMPDIR": str(folder),
            **(injector.environment if injector else {}),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def start(self, role, *arguments):
        return Daemon([PROGRAM, *arguments], self.folder / role, self.environment)

    def supervise(self):
        """Called again and again while a command runs."""

    def source_flags(self):
        return []

    def run(self, *arguments):
        """Runs a command to its end. A hang, a signal or a sanitizer's report is a violation."""
        client = self.start("client", *arguments)
        deadline = time.monotonic() + self.limit_s
        try:
            while client.process.poll() is None:
                if time.monotonic() > deadline:
                    raise Violation("hang", client.log)
                self.supervise()
                time.sleep(POLL_S)
        finally:
            client.kill()
        check_sound(client.process.returncode, client.log)
        return Ending(client.process.returncode, client.log, {})

    def write_report(self, command, *arguments):
        self.commands += 1
        out = self.folder / f"out{self.commands}"
        ending = self.run(command, *self.source_flags(), "--out", out, *arguments)
        ending.files = Output(out).files() if out.exists() else {}
        return ending

    def diff(self, *arguments):
        return self.write_report("diff", *self.RUN_FLAGS, *arguments)

    def diff_after_fault(self, *arguments):
        return self.diff(*arguments)


class SupervisedFarm(Machine):
    """A coordinator and a worker. One that exits is restarted, without the fault."""

    STORES = ["client/state", "coordinator/state", "worker/cache"]
    RUN_FLAGS = []
    RESTARTS_MAX = 2

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.state = self.folder / "coordinator/state"
        self.daemons = {}
        self.ports = ["--port", 0]
        self.url = None
        self.struck_at = None

    def __exit__(self, failure, *_):
        try:
            if not failure:
                for role in reversed(self.daemons):
                    self.stop(role)
        finally:
            for daemon in self.daemons.values():
                daemon.kill()

    def stop(self, role):
        daemon = self.daemons[role]
        has_exited = daemon.process.poll() is not None
        daemon.process.terminate()
        try:
            status = daemon.process.wait(self.limit_s)
        except subprocess.TimeoutExpired:
            raise Violation(f"the {role} does not stop", daemon.log) from None
        check_sound(status, daemon.log)
        if has_exited or status != 0:
            self.exits.append((role, status, daemon.log))

    def start_daemon(self, role):
        if role == "coordinator":
            flags = ["--state", self.state, "--lease-s", LEASE_S, *self.ports]
        else:
            # A stand-in engine built with ASan could not live under a memory limit.
            flags = ["--farm", self.url, "--key-file", self.state / "farm.key", "--cache", "cache",
                     "--name", "w", "--memory-limit-mb", 0, *self.worker_flags]
        self.daemons[role] = self.start(role, role, *flags)

    def supervise(self):
        if self.injector and self.injector.failed:
            self.struck_at = self.struck_at or time.monotonic()
            if time.monotonic() > self.struck_at + LIFT_AFTER_S:
                self.injector.lift()
        for role, daemon in self.daemons.items():
            if daemon.process.poll() is None:
                continue
            self.stop(role)
            if len(self.exits) > self.RESTARTS_MAX:
                raise Violation(f"the {role} keeps exiting", daemon.log)
            if self.injector:
                self.injector.lift()
            self.start_daemon(role)

    def wait_for(self, role, pattern):
        deadline = time.monotonic() + self.limit_s
        while not (match := re.search(pattern, self.daemons[role].log)):
            if time.monotonic() > deadline:
                raise Violation(f"the {role} does not start", self.daemons[role].log)
            self.supervise()
            time.sleep(POLL_S)
        return match

    def diff_after_fault(self, *arguments):
        """A coordinator that a fault has doomed may take a moment to exit, and refuses runs
        meanwhile. Then the run that counts is its successor's first."""
        first = self.daemons["coordinator"]
        ending = self.diff(*arguments)
        if ending.status not in FAILURE_STATUSES:
            return ending
        try:
            first.process.wait(EXIT_WITHIN_S)
        except subprocess.TimeoutExpired:
            return ending
        self.supervise()
        return self.diff(*arguments)

    def source_flags(self):
        """The daemons start when they are first needed."""
        if not self.daemons:
            self.start_daemon("coordinator")
            self.url, port, task_port = self.wait_for(
                "coordinator", r"listening on (\S+:(\d+)), and for tasks on port (\d+)").groups()
            self.ports = ["--port", port, "--task-port", task_port]
            self.start_daemon("worker")
        self.wait_for("coordinator", "listening on")
        self.wait_for("worker", "is calling")
        return ["--farm", self.url, "--token-file", self.state / "submit.token"]


PLACES = {"local": Machine, "farm": SupervisedFarm}

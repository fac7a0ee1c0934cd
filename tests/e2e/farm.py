"""A coordinator and its workers as real processes, each with a folder and a log of its own."""

import json
import re
import signal
import subprocess
import urllib.error
import urllib.request

from harness import PATIENCE_S, PROGRAM, Output, wait_until


class Daemon:
    def __init__(self, command, folder, environment):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.log_path = folder / "log"
        self.earlier = self.log_path.stat().st_size if self.log_path.exists() else 0
        with open(self.log_path, "a") as log:
            self.process = subprocess.Popen(
                [str(word) for word in command], cwd=folder, env=environment, stdout=log, stderr=log
            )

    @property
    def log(self):
        return self.log_path.read_bytes()[self.earlier:].decode()

    def wait_for(self, pattern):
        def look():
            is_running = self.process.poll() is None
            match = re.search(pattern, self.log)
            assert match or is_running, self.log
            return match

        return wait_until(look, f"the log says {pattern}")

    def wait(self):
        status = self.process.wait(PATIENCE_S)
        assert "Sanitizer" not in self.log and "runtime error:" not in self.log, self.log
        return status

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.terminate()
            assert self.wait() == 0, self.log


class Farm:
    """Use it in a `with`. `prefix` is a command that the coordinator and clients run under."""

    def __init__(self, jitfarm, *flags, prefix=()):
        self.jitfarm = jitfarm
        self.flags = flags
        self.prefix = prefix
        self.state = jitfarm.folder / "coordinator/state"
        self.key_file = self.state / "farm.key"
        self.environment = {
            name: value for name, value in jitfarm.environment.items()
            if not name.lower().endswith("_proxy")
        }
        self.daemons = []
        self.port = 0
        self.task_port = None

    def __enter__(self):
        self.start_coordinator()
        return self

    def __exit__(self, *_):
        try:
            for daemon in reversed(self.daemons):
                daemon.stop()
        finally:
            for daemon in self.daemons:
                daemon.kill()

    def spawn(self, name, *command):
        self.daemons.append(Daemon(command, self.jitfarm.folder / name, self.environment))
        return self.daemons[-1]

    def start_coordinator(self):
        """Called again, it starts a new one on the same ports and state."""
        ports = ["--port", self.port] + (["--task-port", self.task_port] if self.task_port else [])
        self.coordinator = self.spawn(
            "coordinator", *self.prefix, PROGRAM, "coordinator", "--state", self.state, *ports,
            *self.flags,
        )
        match = self.coordinator.wait_for(r"listening on (\S+:(\d+)), and for tasks on port (\d+)")
        self.url, self.port, self.task_port = match[1], int(match[2]), int(match[3])

    def start_worker(self, name, *flags, prefix=(), wait=True):
        """Engines get no memory limit, which a stand-in built with ASan could not live under."""
        worker = self.spawn(
            name, *prefix, PROGRAM, "worker", "--farm", self.url, "--key-file", self.key_file,
            "--cache", "cache", "--name", name, "--memory-limit-mb", 0, *flags,
        )
        if wait:
            worker.wait_for("is calling")
            self.coordinator.wait_for(f"worker {name} is here")
        return worker

    def token(self, kind):
        return (self.state / f"{kind}.token").read_text().strip()

    def client_flags(self, kind="submit"):
        return ["--farm", self.url, "--token-file", self.state / f"{kind}.token"]

    def start_client(self, command, *arguments, token="submit"):
        name = f"client{len(self.daemons)}"
        return self.spawn(
            name, *self.prefix, PROGRAM, command, *self.client_flags(token), *arguments
        )

    def client(self, command, *arguments, token="submit", status=0):
        """Runs a command with --farm to its end, and returns all that it printed."""
        client = self.start_client(command, *arguments, token=token)
        assert client.wait() == status or status is None, client.log
        return client.log

    def diff(self, *arguments, status=0):
        out = self.jitfarm.folder / f"farm-out{len(self.daemons)}"
        self.client("diff", "--out", out, *arguments, status=status)
        return Output(out)

    def http(self, method, path, body=None, token=None, headers=None):
        """The status and body of the answer."""
        request = urllib.request.Request(self.url + path, body, headers or {}, method=method)
        if token:
            request.add_header("Authorization", f"Bearer {token}")
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=PATIENCE_S) as answer:
                return answer.status, answer.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()

    def get(self, path):
        status, body = self.http("GET", path, token=self.token("read"))
        assert status == 200, body
        return json.loads(body)

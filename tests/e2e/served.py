"""`jitfarm serve` as a real process."""

import json

from farm import Daemon, Farm
from harness import PROGRAM


class Served:
    """Use it in a `with`."""

    http = Farm.http

    def __init__(self, jitfarm, *flags):
        command = [PROGRAM, "serve", *flags]
        self.daemon = Daemon(command, jitfarm.folder / "serve", jitfarm.environment)

    def __enter__(self):
        match = self.daemon.wait_for(r"(http://127\.0\.0\.1:\d+)/#/\?token=(\w+)\n")
        self.link, self.url, self.token = match[0].strip(), match[1], match[2]
        return self

    def __exit__(self, *_):
        try:
            self.daemon.stop()
        finally:
            self.daemon.kill()

    def get(self, path, status=200):
        answer = self.http("GET", f"/api/v1{path}", token=self.token)
        assert answer[0] == status, answer
        return json.loads(answer[1])

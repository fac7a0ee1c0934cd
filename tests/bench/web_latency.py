#!/usr/bin/python3
"""Time the web UI's requests on a run of 500,000 changed contexts.

usage: JITFARM=build/jitfarm web_latency.py FOLDER [CONTEXTS]

The build needs -DJITFARM_TESTS=ON: the run comes from the stand-in superpmi, through the real
pipeline, with every context changed. FOLDER keeps it for the next time. Each request is made
five times to a new `jitfarm serve`. Beside the clock is the server's CPU time, which a busy
machine disturbs less.
"""

import http.client
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import PROGRAM, Jitfarm  # noqa: E402
from spmi import collection, core_root  # noqa: E402

REPEATS = 5
WITH_DIFFS = "/runs/1/contexts?status=changed,gc-only"


def make_run(folder, count):
    jitfarm = Jitfarm(folder)
    with jitfarm.start(
        "diff", "--out", "out", "--base", core_root(folder / "base"),
        "--diff", core_root(folder / "diff", ChangePercent=100),
        collection(folder / "large.mch", count), stdout=None, stderr=None,
    ) as process:
        assert process.wait() == 0


class Server:
    def __init__(self, process):
        link = urlsplit(process.stdout.readline().strip())
        self.headers = {"Authorization": f"Bearer {link.fragment.partition('token=')[2]}"}
        self.connection = http.client.HTTPConnection(link.netloc)
        self.pid = process.pid

    def cpu_ms(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return 1000 * (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def get(self, path):
        """The answer, and its milliseconds on the clock and of CPU."""
        started, cpu_before = time.monotonic(), self.cpu_ms()
        self.connection.request("GET", f"/api/v1{path}", headers=self.headers)
        response = self.connection.getresponse()
        body = response.read()
        assert response.status == 200, body
        costs = 1000 * (time.monotonic() - started), self.cpu_ms() - cpu_before
        return json.loads(body), *costs

    def time(self, name, path):
        answers, clock, cpu = zip(*(self.get(path) for _ in range(REPEATS)))
        print(f"{name:28}{clock[0]:8.0f}{statistics.median(clock[1:]):8.0f}{cpu[0]:12.0f}"
              f"{statistics.median(cpu[1:]):8.0f}{answers[0].get('total', ''):>10}", flush=True)
        return answers[0]


def measure(server):
    print(f"{'ms':28}{'first':>8}{'again':>8}{'CPU: first':>12}{'again':>8}{'matches':>10}")
    server.time("List of runs", "/runs")
    server.time("Totals of the run", "/runs/1/report?detail=totals")
    first = server.time("First page", WITH_DIFFS)
    row = first["rows"][0]
    for name, query in {
        "Page 50": "offset=4900",
        "Last page": f"offset={first['total'] - 100}",
        "Worse, by PerfScore %": "metric=perfscore&sort=percent&direction=worse",
        "By method": "sort=method",
        "Search, all match": "method=sample",
        "Search, few match": "method=method12345",
        "Search, none match": "method=no+such+name",
        "One pattern": f"pattern={quote(row['pattern'])}",
    }.items():
        server.time(name, f"{WITH_DIFFS}&{query}")
    place = "/".join(quote(row[key], safe="") for key in ("target", "collection", "context"))
    server.time("One context's diff", f"/runs/1/contexts/{place}")
    server.time("Patterns and top methods", "/runs/1/report?detail=page")


def main(folder, count=500_000):
    folder = Path(folder).resolve()
    if not (folder / "state").exists():
        make_run(folder, int(count))
    with subprocess.Popen(
        [PROGRAM, "serve", "--state", folder / "state"], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            measure(Server(process))
        finally:
            process.terminate()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

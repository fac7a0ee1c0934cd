#!/usr/bin/python3
"""Time a run over 20 collections with 5% of the contexts changed, and over a tenth as many; then
the first load of its Summary page. The engine is the stand-in superpmi, so this measures jitfarm
alone. Configure the build with -DJITFARM_TESTS=ON, and name it in $JITFARM."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

import spmi  # noqa: E402
from harness import Jitfarm  # noqa: E402
from served import Served  # noqa: E402

COLLECTIONS = 20


def write_collections(folder, contexts):
    """No two share a context, so nothing is served from the cache."""
    content = spmi.collection_bytes(contexts)
    starts = list(spmi.record_offsets(content))[:: contexts // COLLECTIONS] + [len(content)]
    folder.mkdir()
    for number in range(COLLECTIONS):
        part = content[starts[number]:starts[number + 1]]
        (folder / f"part{number}.linux.x64.checked.mch").write_bytes(part)
    return folder


def watch_memory(process, peaks_kb):
    while process.poll() is None:
        try:
            status = Path(f"/proc/{process.pid}/status").read_text()
        except OSError:
            return
        peaks_kb += map(int, re.findall(r"VmHWM:\s+(\d+)", status))
        time.sleep(0.05)


def time_summary(jitfarm):
    """What the page asks a new server for, in its order."""
    with Served(jitfarm) as served:
        started = time.monotonic()
        for path in ("/runs/1", "/runs/1/report?detail=totals", "/runs/1/report?detail=page"):
            served.get(path)
        return time.monotonic() - started


def measure(folder, contexts):
    jitfarm = Jitfarm(folder)
    command = ("diff", "--base", spmi.core_root(folder / "base"), "--diff",
               spmi.core_root(folder / "diff", ChangePercent=5), "--out", "out",
               write_collections(folder / "corpus", contexts))
    peaks_kb = []
    started = time.monotonic()
    with jitfarm.start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        threading.Thread(target=watch_memory, args=(process, peaks_kb)).start()
        for line in process.stdout:
            if "compiles were cached" in line:
                last_shard = time.monotonic()
            if line.startswith("Report: "):
                reported = time.monotonic()
        assert process.wait() == 0
    ended = time.monotonic()
    target = json.loads((folder / "out/report.json").read_text())["targets"][0]
    print(f"{contexts} contexts, {target['statuses']['changed']} changed: {ended - started:.1f} s; "
          f"coordinator {max(peaks_kb) / 1024:.0f} MB; "
          f"last shard to report {reported - last_shard:.2f} s, "
          f"to exit {ended - last_shard:.2f} s; "
          f"the Summary's first load {1000 * time_summary(jitfarm):.0f} ms", flush=True)
    return ended - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contexts", type=int, nargs="?", default=5_000_000)
    parser.add_argument("--only-large", action="store_true", help="leave out the tenth")
    flags = parser.parse_args()
    seconds = []
    for count in [flags.contexts // 10] * (not flags.only_large) + [flags.contexts]:
        with tempfile.TemporaryDirectory() as folder:
            seconds.append(measure(Path(folder), count))
    if not flags.only_large:
        print(f"ten times the contexts took {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Count the bytes of a collection that a farm sends to its workers: in a first run, and in a
second with another diff side.

usage: JITFARM=build/jitfarm transfer.py CORE_ROOT COLLECTION.mch [WORKERS]
"""

import json
import sqlite3
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from farm import Farm  # noqa: E402
from harness import Jitfarm  # noqa: E402


def sent_bytes(farm, workers):
    """A worker fetches a slice once, as it is stored, and keeps it."""
    with sqlite3.connect(farm.state / "store.db") as store:
        plan = json.loads(store.execute("SELECT plan FROM runs").fetchone()[0])
    slices = {shard["input"]["content"] for shard in plan["shards"]}
    return sum(
        (farm.state / f"blobs/{path.name}.zst").stat().st_size
        for worker in workers for path in worker.folder.glob("cache/**/*") if path.name in slices
    )


def main():
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    root, collection = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    count = int(sys.argv[3]) if len(sys.argv) == 4 else 2
    with tempfile.TemporaryDirectory() as folder, Farm(Jitfarm(folder)) as farm:
        workers = [farm.start_worker(f"worker{number}") for number in range(count)]
        before = 0
        for name, option in (("first run", "JitNoCSE=1"), ("new diff", "JitDoCopyProp=0")):
            farm.diff("--base", root, "--diff", root, "--diff-option", option, collection)
            sent = sent_bytes(farm, workers) - before
            before += sent
            print(f"{name}: {sent} bytes, {sent / collection.stat().st_size:.1%} of the collection")


if __name__ == "__main__":
    main()

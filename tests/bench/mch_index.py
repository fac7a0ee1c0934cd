#!/usr/bin/env python3
"""Measure how fast `jitfarm inspect` indexes a large collection, and in how much memory.

usage: mch_index.py JITFARM COLLECTION.mch SCRATCH_FOLDER [GIGABYTES]

It repeats COLLECTION up to the size asked for (4.5 GB), with a table of contents, so the scratch
folder and the page cache need that much room. The file is removed afterwards.
"""

import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3


def record_offsets(content):
    offset = 0
    while offset < len(content):
        yield offset
        offset += 8 + struct.unpack_from("<I", content, offset + 2)[0]


def write_collection(source, path, size):
    content = Path(source).read_bytes()
    offsets = list(record_offsets(content))
    copies = -(-size // len(content))
    with open(path, "wb") as collection, open(f"{path}.mct", "wb") as toc:
        toc.write(b"INDX" + struct.pack("<I", copies * len(offsets)))
        for copy in range(copies):
            collection.write(content)
            for number, offset in enumerate(offsets, copy * len(offsets) + 1):
                toc.write(struct.pack("<qi36x", copy * len(content) + offset, number))
        toc.write(b"INDX")
    return copies * len(offsets)


def main():
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    gigabytes = float(sys.argv[4]) if len(sys.argv) == 5 else 4.5
    with tempfile.TemporaryDirectory(dir=sys.argv[3]) as folder:
        path = Path(folder) / "large.mch"
        count = write_collection(sys.argv[2], path, int(gigabytes * 1e9))
        size_gb = path.stat().st_size / 1e9
        for _ in range(RUNS):
            started = time.monotonic()
            with subprocess.Popen([sys.argv[1], "inspect", path], stdout=subprocess.PIPE) as child:
                printed = child.stdout.read().decode()
                usage = os.wait4(child.pid, 0)[2]
            elapsed_s = time.monotonic() - started
            assert f" {count} contexts" in printed and "agrees" in printed, printed
            print(
                f"{count:,} contexts, {size_gb:.2f} GB: {size_gb / elapsed_s:.2f} GB/s "
                f"({usage.ru_utime + usage.ru_stime:.2f} CPU s), "
                f"at most {usage.ru_maxrss / 1024:.0f} MB"
            )


if __name__ == "__main__":
    main()

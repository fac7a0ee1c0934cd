#!/usr/bin/env python3
"""Times `jitfarm analyze`, and optionally jit-analyze, on copies of real listings.

BASE and DIFF are folders of N.dasm, as superpmi.py writes for the contexts with diffs. They are
copied under new method names, as one file for each made-up assembly, until both sides together
have the size asked for. Copies beyond --changed take the base's listing on both sides.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

MEGABYTE = 1 << 20
NAME_MARK = b" for method "


def build(arguments: argparse.Namespace, folder: Path) -> int:
    """Writes folder/base and folder/diff, and returns the number of pairs."""
    pairs = [
        (path.read_bytes(), (arguments.diff / path.name).read_bytes())
        for path in sorted(arguments.base.glob("*.dasm"))
    ]
    for side in ("base", "diff"):
        (folder / side).mkdir(parents=True)
    count = written = 0
    while written < arguments.megabytes * MEGABYTE:
        texts: dict[str, list[bytes]] = {"base": [], "diff": []}
        for count in range(count + 1, count + 1 + arguments.per_file):
            base, diff = pairs[count % len(pairs)]
            changed = count * 37 % 100 < arguments.changed
            for side, text in (("base", base), ("diff", diff if changed else base)):
                texts[side].append(text.replace(NAME_MARK, b"%sN%d." % (NAME_MARK, count)))
        for side, parts in texts.items():
            written += (folder / side / f"{count}.dasm").write_bytes(b"".join(parts))
    return count


def measure(command: list[str]) -> str:
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    total = [line.strip() for line in process.stdout if line.startswith("Total bytes of delta")]
    _, _, usage = os.wait4(process.pid, 0)
    return (
        f"{time.monotonic() - started:6.2f} s, {usage.ru_utime + usage.ru_stime:6.2f} CPU s, "
        f"{usage.ru_maxrss / 1024:5.0f} MB; {total[0]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path)
    parser.add_argument("diff", type=Path)
    parser.add_argument("--megabytes", type=int, default=800)
    parser.add_argument("--changed", type=int, default=18, help="percent of the pairs")
    parser.add_argument("--per-file", type=int, default=500, help="listings in each file")
    parser.add_argument("--jitfarm", default="build/jitfarm")
    parser.add_argument("--jit-analyze", help="the program to compare with")
    parser.add_argument("--keep", type=Path, help="build the input here, and leave it")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        print(f"{build(arguments, folder):,} pairs")
        sides = ["--base", str(folder / "base"), "--diff", str(folder / "diff")]
        print(f"{'jitfarm analyze':30}", measure([arguments.jitfarm, "analyze", *sides]))
        modes: list[list[str]] = [[], ["--skip-text-diff"]]
        for flags in modes if arguments.jit_analyze else []:
            label = " ".join(["jit-analyze", *flags])
            print(f"{label:30}", measure([arguments.jit_analyze, *sides, *flags]))


if __name__ == "__main__":
    main()

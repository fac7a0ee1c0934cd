#!/usr/bin/env python3
"""Time a screened run against an unscreened one, and against what superpmi.py would start.

usage: screening.py JITFARM CORE_ROOT RELEASE_JIT COLLECTION.mch [JOBS]

CORE_ROOT has superpmi, libcoredistools.so and an optimised Checked JIT. That JIT is both sides,
and RELEASE_JIT screens for both; the diff has JitEnableHeadTailMerge=0. Each run of jitfarm starts
from a copy of a state folder in which only the base is cached. The three ways take turns.
"""

import csv
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from superpmi_cached_base import run_superpmi, timed

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from spmi import table_of_contents  # noqa: E402

CHANGE = "JitEnableHeadTailMerge=0"
ROUNDS = 3


class Bench:
    def __init__(self, arguments, folder):
        self.program, self.root, release_jit, collection = (
            Path(path).resolve() for path in arguments[:4]
        )
        self.jobs = int(arguments[4]) if len(arguments) == 5 else os.cpu_count()
        self.screens = ["--screen-base", release_jit, "--screen-diff", release_jit]
        self.folder = folder
        # A published collection has an .mct, which lets superpmi seek to one context.
        self.collection = folder / collection.name
        self.collection.symlink_to(collection)
        Path(f"{self.collection}.mct").write_bytes(table_of_contents(collection.read_bytes()))

    def diff(self, name, *flags):
        subprocess.run(
            [self.program, "diff", "--base", self.root, "--diff", self.root, *flags,
             "--jobs", str(self.jobs), "--state", self.folder / name,
             "--out", self.folder / f"{name}.out", self.collection],
            check=True, capture_output=True,
        )
        return sum(row["status"] == "changed" for row in self.rows(name))

    def rows(self, name):
        with open(self.folder / f"{name}.out/contexts.csv", newline="") as file:
            # That counter depends a little on what the process compiled before.
            return [{**row, "diff_BytesAllocated": None} for row in csv.DictReader(file)]

    def time_diff(self, name, *flags):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        shutil.copytree(self.folder / "base-cached", self.folder / name)
        return timed(name, lambda: self.diff(name, "--diff-option", CHANGE, *flags))

    def print_steps(self, name):
        with closing(sqlite3.connect(self.folder / name / "store.db")) as store:
            steps = store.execute(
                "SELECT step, sum(elapsed_ms) FROM steps WHERE run = 2 GROUP BY step"
            )
            print(f"{name}, workers' time:", ", ".join(f"{step} {ms} ms" for step, ms in steps))

    def round(self):
        return {
            "superpmi": timed("superpmi", lambda: run_superpmi(
                self.root, self.collection, self.jobs, self.folder, [CHANGE])),
            "unscreened": self.time_diff("unscreened"),
            "screened": self.time_diff("screened", *self.screens),
        }


def spread(ratios):
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main():
    if len(sys.argv) not in (5, 6):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(sys.argv[1:], Path(name))
        bench.diff("base-cached")
        rounds = [bench.round() for _ in range(ROUNDS)]
        bench.print_steps("unscreened")
        bench.print_steps("screened")
        if "This run was screened" not in (bench.folder / "screened.out/report.md").read_text():
            sys.exit("the screen failed its check, so everything was compiled")
        if bench.rows("screened") != bench.rows("unscreened"):
            sys.exit("the two runs differ in their changed contexts or figures")
    print("The two runs have the same changed contexts and figures.")
    for other in ("unscreened", "superpmi"):
        clock, cpu = ([each[other][i] / each["screened"][i] for each in rounds] for i in (0, 1))
        print(f"screened, beside {other}: {spread(clock)} times as fast; {spread(cpu)} in CPU")


if __name__ == "__main__":
    main()

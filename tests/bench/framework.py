#!/usr/bin/env python3
"""Time a diff of .NET 9's JIT against .NET 10's over the .NET 9 framework, for x64 and arm64,
beside the bare engines and beside jitutils. It also checks the run's bytes against the listings
that jit-dasm had the same engines print. --row times just one thing, several times."""

import argparse
import csv
import json
import os
import re
import shlex
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SIDES = {"base": 9, "diff": 10}
ARCHES = ("x64", "arm64")
SIX = ("System.Collections", "System.Collections.Immutable", "System.Linq", "System.Net.Http",
       "System.Text.Json", "System.Text.RegularExpressions")
CORE_LIBRARY = "System.Private.CoreLib"
# Each gives another diff side, so that only the base is cached.
OPTIONS = ("JitEnableHeadTailMerge=0", "JitEnableCrossBlockLocalAssertionProp=0",
           "JitRLCSEGreedy=1")
# What jitfarm gives its engines.
ENGINE_ENVIRONMENT = {"DOTNET_EnableDiagnostics": "0", "DOTNET_gcServer": "0",
                      "DOTNET_gcConcurrent": "0"}


def seconds_of(work):
    started = time.monotonic()
    work()
    return time.monotonic() - started


def timed(name, work):
    before = os.times()
    seconds, after = seconds_of(work), os.times()
    cpu_s = sum(after[2:4]) - sum(before[2:4])
    print(f"{name}: {seconds:.1f} s, {cpu_s:.1f} CPU s", flush=True)
    return seconds


class Benchmark:
    def __init__(self, flags, folder):
        self.flags = flags
        self.jobs = flags.jobs
        self.folder = folder
        self.arches = ("x64",) if flags.row == "long-pole" else ARCHES
        self.patterns = {"six": SIX, "long-pole": [CORE_LIBRARY]}.get(flags.row, [flags.assembly])
        if flags.releases:
            (folder / "obtained").mkdir()
            (folder / "obtained/releases").symlink_to(flags.releases.resolve())
        self.jitfarm("obtained", "--assembly", "System.Web.HttpUtility")
        self.releases = releases = folder / "obtained/releases"
        self.engines = {side: next(releases.glob(f"{number}/*crossgen2*/*/tools/crossgen2"))
                        for side, number in SIDES.items()}
        self.framework = next(releases.glob("9/*.app.runtime.*/*/runtimes/*/lib/net*"))
        assemblies = sorted((path for pattern in self.patterns
                             for path in self.framework.glob(f"{pattern}.dll")),
                            key=lambda path: -path.stat().st_size)
        self.compiles = [(assembly, side, arch)
                         for assembly in assemblies for side in SIDES for arch in self.arches]
        self.empty_state()

    def empty_state(self):
        if (self.folder / "state").exists():
            shutil.rmtree(self.folder / "state")
        (self.folder / "state").mkdir()
        (self.folder / "state/releases").symlink_to(self.releases)

    def jitfarm(self, state, *arguments, base=9, environment=None):
        subprocess.run(
            [self.flags.jitfarm, "diff", "--base", f"dotnet:{base}", "--diff", "dotnet:10",
             "--jobs", str(self.jobs), "--state", self.folder / state, "--out", self.folder / "out",
             *arguments, "dotnet:9"],
            check=True, capture_output=True, env={**os.environ, **(environment or {})},
        )

    def diff(self, *arguments, **settings):
        self.jitfarm("state", *[f"--assembly={pattern}" for pattern in self.patterns],
                     *[f"--target=linux-{arch}" for arch in self.arches], *arguments, **settings)

    def step_seconds(self, step):
        """Of the latest run, which has one shard."""
        with sqlite3.connect(self.folder / "state/store.db") as store:
            return store.execute("SELECT elapsed_ms / 1000.0 FROM steps WHERE step = ?"
                                 " ORDER BY run DESC", [step]).fetchone()[0]

    def write_all_rows(self, folder):
        subprocess.run([self.flags.jitfarm, "report", "1", "--all-rows", "--state",
                        self.folder / "state", "--out", folder], check=True, capture_output=True)

    def run_all(self, work, compiles):
        """Longest first, as many at a time as jitfarm has workers."""
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(lambda each: work(*each), compiles))

    def run_engines(self):
        """Only those that jitfarm started: it leaves out assemblies that have no methods."""
        with sqlite3.connect(self.folder / "state/store.db") as store:
            plan = json.loads(store.execute("SELECT plan FROM runs").fetchone()[0])
        names = {shard["input"]["name"] for shard in plan["shards"]}
        self.run_all(self.run_engine, [each for each in self.compiles if each[0].name in names])

    def run_engine(self, assembly, side, arch, *more):
        image = self.folder / f"{assembly.stem}.{side}.{arch}.ni"
        options = ("JitDisasm=*", "JitDisasmWithCodeBytes=1", "JitStdOutFile=/dev/null", *more)
        subprocess.run(
            [self.engines[side], assembly, "-o", image, "-r", self.framework / "*.dll",
             "--targetos", "linux", "--targetarch", arch, "-O", "--parallelism", "1", "--verbose",
             "--print-repro-instructions",
             *[word for option in options for word in ("--codegenopt", option)]],
            check=True, stdout=subprocess.DEVNULL, env=ENGINE_ENVIRONMENT,
        )
        image.unlink()

    def run_jit_dasm(self, assembly, side, arch):
        """One process for each assembly, as jit-diff starts it."""
        subprocess.run(
            [self.flags.jit_dasm, "-c", self.folder / arch / f"{side}-engine/crossgen2", "-p",
             self.framework, "-o", self.folder / arch / side, assembly],
            check=True, capture_output=True,
        )

    def run_jitutils(self):
        # jit-dasm has no flag for the target, so a script adds it.
        for arch in ARCHES:
            for side, engine in self.engines.items():
                script = self.folder / arch / f"{side}-engine/crossgen2"
                script.parent.mkdir(parents=True)
                script.write_text(
                    f'#!/bin/sh\nexec {shlex.quote(str(engine))} --targetarch {arch} "$@"\n'
                )
                script.chmod(0o755)
        self.run_all(self.run_jit_dasm, self.compiles)
        for arch in ARCHES:
            subprocess.run([self.flags.jit_analyze, "--base", self.folder / arch / "base", "--diff",
                            self.folder / arch / "diff", "-r"], capture_output=True)

    def account(self):
        """Prints the statuses of the first run, and returns its bytes by side and architecture."""
        self.write_all_rows(self.folder / "out")
        statuses, total = Counter(), Counter()
        with open(self.folder / "out/contexts.csv", newline="") as file:
            for row in csv.DictReader(file):
                statuses[row["status"]] += 1
                for side in SIDES:
                    total[side, row["target"].split("-")[1]] += int(row[f"{side}_bytes"] or 0)
        print(f"{statuses.total()} contexts: {dict(statuses)}")
        return total

    def listed_bytes(self, side, arch):
        return sum(int(size) for path in (self.folder / arch / side).glob("*.dasm")
                   for size in re.findall(rb"; Total bytes of code (\d+)", path.read_bytes()))


def measure_side_by_side(bench):
    """A shared machine's speed drifts over minutes. Work that runs at once drifts alike."""
    bench.jobs = max(bench.jobs // 2, 1)
    with ThreadPoolExecutor(2) as pool:
        cold, limit = pool.map(seconds_of, (lambda: bench.diff("--no-cache"), bench.run_engines))
    print(f"side by side, {bench.jobs} jobs each: jitfarm, cold {cold:.1f} s; "
          f"engines alone {limit:.1f} s; ratio {cold / limit:.3f}", flush=True)


def print_spread(name, ratios):
    print(f"{name}: median {statistics.median(ratios):.3f}, "
          f"from {min(ratios):.3f} to {max(ratios):.3f} in {len(ratios)} rounds", flush=True)


def measure_cold(bench):
    """Each round starts from an empty state folder."""
    ratios = []
    for _ in range(bench.flags.rounds):
        bench.empty_state()
        cold = timed("jitfarm, cold", bench.diff)
        ratios.append(cold / timed("engines alone", bench.run_engines))
    print_spread("cold / engines alone", ratios)


def measure_long_pole(bench):
    """.NET 10 on both sides. The base is compiled on one thread, which also shows how much of
    that task more threads cannot share."""
    bench.diff(base=10, environment={"JITFARM_THREADS": "1"})
    alone_s = bench.step_seconds("base")
    assembly = bench.framework / f"{CORE_LIBRARY}.dll"
    ratios, serial_shares = [], []
    for option in OPTIONS[:bench.flags.rounds]:
        cached = timed(f"jitfarm, base cached, {option}",
                       lambda: bench.diff("--diff-option", option, base=10))
        limit = timed("one bare thread", lambda: bench.run_engine(assembly, "diff", "x64", option))
        ratios.append(cached / limit)
        speedup = alone_s / bench.step_seconds("diff")
        serial_shares.append((bench.jobs / speedup - 1) / max(bench.jobs - 1, 1))
    print_spread("base cached / one bare thread", ratios)
    print_spread("the serial share of the compile task", serial_shares)


def measure(bench):
    cold = timed("jitfarm, cold", bench.diff)
    again = timed("jitfarm, again", bench.diff)
    limit = timed("engines alone", bench.run_engines)
    cached = timed("jitfarm, base cached",
                   lambda: bench.diff("--diff-option", "JitEnableHeadTailMerge=0"))
    print(f"cold / engines alone: {cold / limit:.3f}; again / cold: {again / cold:.2%}; "
          f"base cached / cold: {cached / cold:.3f}", flush=True)
    total = bench.account()
    if not bench.flags.jit_dasm:
        return
    peer = timed("jit-dasm and jit-analyze", bench.run_jitutils)
    print(f"jitutils / cold: {peer / cold:.2f}; jitutils / base cached: {peer / cached:.2f}")
    for (side, arch), ours in sorted(total.items()):
        print(f"{side}, {arch}: {ours} bytes; the listings have {bench.listed_bytes(side, arch)}")


ROWS = {"cold": measure_cold, "six": measure_cold, "long-pole": measure_long_pole}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jitfarm", help="an optimised build")
    parser.add_argument("--jit-dasm", help="jitutils' program; give --jit-analyze too")
    parser.add_argument("--jit-analyze")
    parser.add_argument("--assembly", default="*", help="a pattern, without .dll")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--row", choices=ROWS, help="the framework or six assemblies, cold; or "
                        "CoreLib for x64 with its base cached")
    parser.add_argument("--rounds", type=int, choices=range(1, len(OPTIONS) + 1), default=3)
    parser.add_argument("--keep", type=Path, help="a folder for a cold run's report, with all rows")
    parser.add_argument("--releases", type=Path, help="a state folder's, to save obtaining them")
    flags = parser.parse_args()
    if bool(flags.jit_dasm) != bool(flags.jit_analyze):
        parser.error("--jit-dasm and --jit-analyze go together")
    with tempfile.TemporaryDirectory() as folder:
        bench = Benchmark(flags, Path(folder))
        if flags.row:
            ROWS[flags.row](bench)
        else:
            measure(bench)
            measure_side_by_side(bench)
        if flags.keep:
            bench.write_all_rows(flags.keep)


if __name__ == "__main__":
    main()

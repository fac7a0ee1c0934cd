#!/usr/bin/python3
"""How often `jitfarm bench` is right, and how long it takes; see docs/benchmarks.md.

itself RUNS [FLAG...]     a side against itself with --all, every other run beside a busy process
slowed PERCENT RUNS [FLAG...]   two builds, one of which does that much more work
beside [FILE.cs...]       an option, beside BenchmarkDotNet's defaults; with further benchmarks
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from csharp import DOTNET, PROGRAMS  # noqa: E402
from harness import Jitfarm, obtain_release  # noqa: E402

TEN = ("--base", "dotnet:10", "--diff", "dotnet:10")
OPTION = "JitObjectStackAllocation=0"


def build(folder, name, sources=(), define="NOTHING"):
    project = folder / f"{name}-project"
    project.mkdir()
    text = (PROGRAMS / "benchmarks/Benchmarks.csproj").read_text()
    (project / "Benchmarks.csproj").write_text(text.replace("net9.0", "net10.0"))
    for source in [Path(__file__).with_name("Everyday.cs"), *sources]:
        shutil.copy(source, project)
    subprocess.run([DOTNET, "build", project, "-c", "Release", "-o", folder / name,
                    f"-p:DefineConstants={define}", "--disable-build-servers"],
                   check=True, stdout=subprocess.DEVNULL)
    return folder / name / "Benchmarks.dll"


def bench(jitfarm, *arguments):
    """Prints the run's statuses and time, and returns its rows."""
    start = time.monotonic()
    with jitfarm.start("bench", "--out", "out", *arguments) as process:
        _, complaints = process.communicate()
    assert process.returncode == 0, complaints
    with open(jitfarm.folder / "out/bench.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    print(f"{time.monotonic() - start:.0f} s: {dict(Counter(row['status'] for row in rows))}")
    for row in rows:
        if row["rounds"] != "0":
            print("   ", *[row[key] for key in ("benchmark", "status", "ratio", "ratio_low",
                                                "ratio_high", "rounds")], flush=True)
    return rows


def itself(jitfarm, runs, *flags):
    assembly = build(jitfarm.folder, "bin")
    statuses = Counter()
    for run in range(int(runs)):
        with subprocess.Popen(["sha1sum", "/dev/zero"] if run % 2 else ["true"]) as neighbour:
            try:
                rows = bench(jitfarm, *TEN, "--all", "--filter", "*.Ordinary.*", *flags, assembly)
            finally:
                neighbour.kill()
        statuses.update(row["status"] for row in rows)
    print(dict(statuses))


def slowed(jitfarm, percent, runs, *flags):
    builds = ("--base-collection", build(jitfarm.folder, "old"),
              "--diff-collection", build(jitfarm.folder, "new", define="SLOWED"))
    only = ("--filter", f"*.Slowed.*(Percent: {percent})")
    print(dict(Counter(bench(jitfarm, *TEN, *builds, *only, *flags)[0]["status"]
                       for _ in range(int(runs)))))


def beside(jitfarm, *sources):
    """BenchmarkDotNet is spared the builds that it would make, and runs both sides at once."""
    assembly = build(jitfarm.folder, "bin", sources)
    bench(jitfarm, *TEN, "--diff-option", OPTION, assembly)
    start = time.monotonic()
    sides = [
        subprocess.Popen(["env", *settings, DOTNET, assembly, "--inProcess", "--filter", "*",
                          "--artifacts", side], cwd=jitfarm.folder, stdout=subprocess.DEVNULL)
        for side, settings in [("base", []), ("diff", [f"DOTNET_{OPTION}"])]
    ]
    assert [side.wait() for side in sides] == [0, 0]
    print(f"BenchmarkDotNet: {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (itself, slowed, beside)}
    if len(sys.argv) < 2 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    obtain_release(10)
    with tempfile.TemporaryDirectory() as scratch:
        checks[sys.argv[1]](Jitfarm(scratch), *sys.argv[2:])

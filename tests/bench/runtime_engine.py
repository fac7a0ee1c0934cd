#!/usr/bin/python3
"""Checks --workload and --pmi on real runtimes; docs/workloads.md has the figures.

  runtime_engine.py agreement [--runs 5]   a JIT against itself in three threaded programs
  runtime_engine.py pmi PMI_DLL            --pmi beside two passes of jitutils' PMI, on .NET 10

JITFARM names the program, which should be an optimised build.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from csharp import PROGRAMS, build_for  # noqa: E402
from harness import Jitfarm, obtain_release  # noqa: E402

ASSEMBLIES = ["System.Private.Xml", "System.Linq", "System.Text.Json"]
# As jit-diff --pmi sets them.
PMI_SETTINGS = {"JitDisasm": "*", "JitDisasmDiffable": "1", "ReadyToRun": "0",
                "TieredCompilation": "0"}


def agreement(jitfarm, options):
    app = build_for(obtain_release(9), jitfarm.folder / "app/Busy.dll",
                    (PROGRAMS / "Busy.cs").read_text())
    wrong = 0
    for release in ("dotnet:9", "dotnet:10"):
        for work in ("json", "linq", "regex"):
            outs = [jitfarm.diff("--workload", f"{app} {work}", "--all-rows", base=release,
                                 diff=release) for _ in range(options.runs)]
            statuses = Counter(row["status"] for out in outs for row in out.rows())
            wrong += statuses.total() - statuses["same"] - statuses["address-only"]
            print(release, work, "Tier1:", [len(out.rows(tier="Tier1")) for out in outs],
                  dict(statuses), flush=True)
    return wrong


def timed(work):
    def cpu_s():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu_before, before = cpu_s(), time.monotonic()
    result = work()
    return result, f"{time.monotonic() - before:.1f} s, and {cpu_s() - cpu_before:.1f} s of CPU"


def run_pmi(pmi, assembly, folder):
    folder.mkdir()
    settings = {**PMI_SETTINGS, "JitStdOutFile": str(folder / "listings")}
    subprocess.run(["dotnet", pmi, "PREPALL-QUIET", assembly], cwd=folder, check=True,
                   env={**os.environ, **{f"DOTNET_{k}": v for k, v in settings.items()}},
                   stdout=subprocess.DEVNULL)
    return folder / "listings"


def definition_of(method):
    """The type and the name, without type arguments and signature."""
    while (shorter := re.sub(r"\[[^\[\]]*\]", "", method)) != method:
        method = shorter
    return method.partition("(")[0]


def beside_pmi(jitfarm, options):
    framework = obtain_release(10).framework
    passes = [(options.pmi.resolve(), framework / f"{name}.dll", jitfarm.folder / f"{name}{side}")
              for name in ASSEMBLIES for side in ("base", "diff")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        files, pmi_time = timed(lambda: list(pool.map(lambda one: run_pmi(*one), passes)))
    choice = [word for name in ASSEMBLIES for word in ("--assembly", name)]
    jitfarm.diff("--pmi", "--assembly", "System.Web.HttpUtility", "dotnet:10")
    out, own_time = timed(lambda: jitfarm.diff("--pmi", "--all-rows", *choice, "dotnet:10"))
    print(f"two passes of PMI: {pmi_time}\njitfarm: {own_time}")

    lacking = 0
    for name, file in zip(ASSEMBLIES, files[::2]):
        rows = out.rows(file=f"{name}.dll")
        defined = {definition_of(row["method"]) for row in rows}
        own = [definition_of(row["method"]) for row in rows if row["status"] != "missed"]
        listed = re.findall(r"^; Assembly listing for method (.*)", file.read_text(), re.M)
        # A Release JIT also lists what PMI needs for itself.
        theirs = [method for method in map(definition_of, listed) if method in defined]
        lacking += len(set(theirs) - set(own))
        print(f"{name}: PMI has {len(set(theirs))} names in {len(theirs)} forms, and jitfarm "
              f"{len(set(own))} in {len(own)}; it lacks {sorted(set(theirs) - set(own))}")
    return lacking


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    checks = parser.add_subparsers(required=True)
    check = checks.add_parser("agreement")
    check.add_argument("--runs", type=int, default=5)
    check.set_defaults(check=agreement)
    check = checks.add_parser("pmi")
    check.add_argument("pmi", type=Path)
    check.set_defaults(check=beside_pmi)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(options.check(Jitfarm(folder), options) > 0)


main()

#!/usr/bin/env python3
"""Time a run with a cached base against the processes that superpmi.py would start.

usage: superpmi_cached_base.py JITFARM CORE_ROOT COLLECTION.mch [JOBS]

Both sides are CORE_ROOT's Checked JIT; the diff side has JitNoCSE=1 and JitDoCopyProp=0. The other
way is superpmi's two-JIT comparison in JOBS processes, then one listing process for each side of
each changed context, JOBS at a time. It leaves out jit-analyze and superpmi.py's own work.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHANGES = ["JitNoCSE=1", "JitDoCopyProp=0"]
FORCED = ["JitEnableNoWayAssert=1", "JitNoForceFallback=1", "JitAlignLoops=0"]
LISTING = ["JitDisasm=*", "JitUnwindDump=*", "JitEHDump=*", "JitDisasmWithGC=1",
           "JitDisasmDiffable=1", "JitDiffableDasm=1"]


def flagged(flag, values):
    return [word for value in values for word in (*flag.split(), value)]


def timed(name, work):
    """Prints what it cost, and returns the seconds on the clock and of CPU."""
    def cpu_s():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started, cpu_before = time.monotonic(), cpu_s()
    changed = work()
    costs = time.monotonic() - started, cpu_s() - cpu_before
    print(f"{name}: {changed} changed, {costs[0]:.1f} s, {costs[1]:.1f} CPU s", flush=True)
    return costs


def run_superpmi(root, collection, jobs, folder, changes):
    base = root / "libclrjit.so"
    diff = shutil.copy(base, folder)

    def superpmi(arguments):
        command = [root / "superpmi", "-v", "ewi", *flagged("-jitoption force", FORCED)]
        return subprocess.run(
            [*command, *arguments, collection], env={"LD_LIBRARY_PATH": root},
            stdout=subprocess.PIPE,
        ).stdout

    compare = ["-a", *flagged("-jit2option force", FORCED), *flagged("-jit2option", changes)]
    printed = superpmi([*compare, "-p", str(jobs), base, diff]).decode(errors="replace")
    changed = re.findall(r"<ASM_DIFF> main method (\d+)", printed)
    with ThreadPoolExecutor(jobs) as pool:
        listings = [
            ["-c", context, *flagged("-jitoption", LISTING + options), jit]
            for context in changed for jit, options in ((base, []), (diff, changes))
        ]
        assert all(b"; Total bytes of code" in text for text in pool.map(superpmi, listings))
    return len(changed)


def run_jitfarm(program, root, collection, jobs, folder, options):
    subprocess.run(
        [program, "diff", "--base", root, "--diff", root, *flagged("--diff-option", options),
         "--jobs", str(jobs), "--state", folder / "state", "--out", folder / "out", collection],
        check=True, capture_output=True,
    )
    return (folder / "out/contexts.csv").read_text().count(",changed,")


def main():
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    program, root, collection = sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3]
    jobs = int(sys.argv[4]) if len(sys.argv) == 5 else os.cpu_count()
    with tempfile.TemporaryDirectory() as name:
        setting = root, collection, jobs, Path(name)
        theirs = timed("superpmi", lambda: run_superpmi(*setting, CHANGES))
        timed("jitfarm, cold, another diff", lambda: run_jitfarm(program, *setting, CHANGES[:1]))
        ours = timed("jitfarm, cached base", lambda: run_jitfarm(program, *setting, CHANGES))
    print(f"{theirs[0] / ours[0]:.2f} times as fast; {theirs[1] / ours[1]:.2f} times less CPU")


if __name__ == "__main__":
    main()

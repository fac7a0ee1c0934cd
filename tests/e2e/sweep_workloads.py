"""The runs that the sweeps disturb. Each function fills a folder and returns diff's arguments."""

import shlex
import shutil

import spmi
from harness import obtain_release

# Every workload fails this gate, so that a run which loses its diffs is seen to pass it.
GATE = ["--fail-if-worse", "bytes=0.1%"]
CLEAN_STATUS = 1
ASSEMBLY = "System.Runtime.Serialization.Primitives"
CORE_LIBRARY = "System.Private.CoreLib"


def crossgen2_diff(folder, side, core_library):
    """Every file adds dozens of faults, so there are only those that the assembly needs."""
    release = obtain_release(10)
    assemblies = folder / "assemblies"
    assemblies.mkdir()
    for name in (ASSEMBLY, "System.Runtime"):
        shutil.copy(release.assembly(name), assemblies)
    shutil.copy(release.assembly(core_library), assemblies / f"{CORE_LIBRARY}.dll")
    return [
        "--base", side, "--diff", side, "--diff-option", "JitAggressiveInlining=1",
        "--target", "linux-x64", "--assembly", ASSEMBLY, assemblies,
    ]


def crossgen2(folder):
    return crossgen2_diff(folder, "dotnet:10", CORE_LIBRARY)


def slim(folder):
    """The same compilation, without the two largest files: storing and sending their 26 MB takes
    most of the time, and most of the writes. A script names the real ones where they lie."""
    release = obtain_release(10)
    side = folder / "side"
    side.mkdir()
    shutil.copy(release.x64_jit, side)
    command = shlex.join(map(str, [release.crossgen2, "-r", release.assembly(CORE_LIBRARY)]))
    (side / "crossgen2").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (side / "crossgen2").chmod(0o755)
    return crossgen2_diff(folder, side, core_library="System.Runtime")


def mch(folder):
    return [
        "--base", spmi.core_root(folder / "base"),
        "--diff", spmi.core_root(folder / "diff", Change="3,5,7,8"),
        spmi.collection(folder / "a.mch", 20),
    ]


WORKLOADS = {"crossgen2": crossgen2, "slim": slim, "mch": mch}
# The sandbox would hide what the script names.
WORKER_FLAGS = {"slim": ["--no-sandbox"]}

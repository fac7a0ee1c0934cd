"""The runs that the sweeps disturb. Each function fills a folder and returns diff's arguments."""

import shutil

import spmi
from harness import Release

# Both workloads fail this gate, so that a run which loses their diffs is seen to pass it.
GATE = ["--fail-if-worse", "bytes=0.1%"]
CLEAN_STATUS = 1


def crossgen2(folder):
    """Every file adds dozens of faults, so there are only those that the assembly needs."""
    assembly = "System.Runtime.Serialization.Primitives"
    (folder / "assemblies").mkdir()
    for name in (assembly, "System.Runtime", "System.Private.CoreLib"):
        shutil.copy(Release(10).assembly(name), folder / "assemblies")
    return [
        "--base", "dotnet:10", "--diff", "dotnet:10", "--diff-option", "JitAggressiveInlining=1",
        "--target", "linux-x64", "--assembly", assembly, folder / "assemblies",
    ]


def mch(folder):
    return [
        "--base", spmi.core_root(folder / "base"),
        "--diff", spmi.core_root(folder / "diff", Change="3,5,7,8"),
        spmi.collection(folder / "a.mch", 20),
    ]


WORKLOADS = {"crossgen2": crossgen2, "mch": mch}

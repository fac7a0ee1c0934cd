#!/usr/bin/env python3
"""Measure how many changed contexts the top ten patterns hold, on real runs.

usage: pattern_coverage.py BUILD STATE OUT

BUILD holds jitfarm and tests/print_edits. For each of three JIT options it diffs .NET 10 against
itself on two targets, and sets the patterns beside a grouping by which opcodes came and went. The
runs share STATE, so the base compiles once. Their reports stay in OUT.
"""

import re
import subprocess
import sys
from collections import Counter, namedtuple
from pathlib import Path

OPTIONS = [
    "JitEnableHeadTailMerge=0",
    "JitEnableCrossBlockLocalAssertionProp=0",
    "JitRLCSEGreedy=1",
]
TARGETS = ["linux-x64", "linux-arm64"]
# Enough for 2,000 changed contexts with each option and target.
ASSEMBLIES = [
    "Microsoft.CSharp",
    "Microsoft.VisualBasic.Core",
    "System.Data.Common",
    "System.Linq.Expressions",
    "System.Net.Http",
    "System.Private.DataContractSerialization",
    "System.Private.Xml",
    "System.Text.Json",
    "System.Text.RegularExpressions",
]
TOP = 10

Edit = namedtuple("Edit", "target file pattern whole opcodes")


def run_diff(build, state, out, option):
    command = [build / "jitfarm", "diff", "--base", "dotnet:10", "--diff", "dotnet:10"]
    command += ["--diff-option", option, "--state", state, "--out", out / option]
    command += [f"--target={target}" for target in TARGETS]
    command += [f"--assembly={assembly}" for assembly in ASSEMBLIES]
    done = subprocess.run([*command, "dotnet:10"], capture_output=True, text=True, check=True)
    run = re.search(r"Run (\d+)", done.stderr)[1]
    lines = subprocess.check_output([build / "tests/print_edits", state, run], text=True)
    return [Edit(*line.split("\t")) for line in lines.splitlines()]


def top_share(keys):
    counts = Counter(keys)
    return sum(count for _, count in counts.most_common(TOP)) / counts.total()


def print_figures(title, edits):
    print(
        f"{title}: {len(edits)} changed; top ten patterns"
        f" {top_share(edit.pattern for edit in edits):.1%}, top ten by opcodes"
        f" {top_share(edit.opcodes for edit in edits):.1%}; wholly explained"
        f" {sum(edit.whole == '1' for edit in edits) / len(edits):.1%}"
    )


def print_patterns(edits):
    wholes = Counter(edit.pattern for edit in edits if edit.whole == "1")
    for pattern, count in Counter(edit.pattern for edit in edits).most_common(TOP):
        print(f"{count:8} {wholes[pattern] / count:4.0%} whole  {pattern}")


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    build, state, out = map(Path, sys.argv[1:])
    for option in OPTIONS:
        edits = run_diff(build, state, out, option)
        for target in TARGETS:
            own = [edit for edit in edits if edit.target == target]
            print_figures(f"{option} {target}", own)
            print_figures("  System.Text.Json", [edit for edit in own if "Json" in edit.file])
            print_patterns(own)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Checks the verdicts of `jitfarm diff` against superpmi's own binary comparison.

For each set of options, the contexts that jitfarm calls `changed` or `gc-only` should be those in
which `superpmi -a` finds a diff, with the same total change in size. Each exception is printed with
what superpmi found there. Exits 1 if there is one that debug information does not explain.

CORE_ROOT holds superpmi (8 or later), libcoredistools.so and Checked JITs. STATE keeps jitfarm's
compiles and superpmi's answers; use a new one when the JIT or a collection changes.
"""

import argparse
import csv
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

FORCED = ["JitEnableNoWayAssert=1", "JitNoForceFallback=1", "JitAlignLoops=0"]

# Options for the diff side, parted by blanks. The comparison was developed against these.
TUNING = [
    "JitNoCSE=1 JitDoCopyProp=0",
    "JitEnableHeadTailMerge=0",
    "JitStress=2 JitStressRegs=3",
    "JitStress=1",
    "JitStressRegs=1",
    "JitStressRegs=0x80",
    "JitDoAssertionProp=0",
    "JitNoForwardSub=1",
    "JitNoStructPromotion=1",
    "JitMaxLocalsToTrack=8",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_EMITTER",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_SPLIT_TREES_RANDOMLY",
    "JitFullyInt=1",
    "EnableEHWriteThru=0",
    "JitEnregStructLocals=0",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_OPT_BOOLS_GC,STRESS_GENERIC_VARN",
    "JitStress=2",
    "JitStress=3",
    "JitStress=17",
    "JitStress=1 JitStressRegs=8",
    "JitStress=2 JitStressRegs=0x10",
    "JitStressRegs=2",
    "JitStressRegs=4",
    "JitStressRegs=8",
    "JitStressRegs=0x10",
    "JitStressRegs=0x1000",
    "JitStressRegs=0x2000",
    "JitDoEarlyProp=0",
    "JitDoLoopHoisting=0 JitCloneLoops=0",
    "JitDoLoopInversion=0",
    "JitDoRangeAnalysis=0",
    "JitDoRedundantBranchOpts=0",
    "JitDoIfConversion=0 JitDoVNBasedDeadStoreRemoval=0",
    "JitDoReversePostOrderLayout=0",
    "JitDoSsa=0",
    "JitEnablePhysicalPromotion=0",
    "JitEnableCrossBlockLocalAssertionProp=0",
    "JitEnableFinallyCloning=0 JitEnableInductionVariableOpts=0",
    "JitRLCSEGreedy=1",
    "JitOptRepeat=*",
    "JitStressBBProf=1",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_LCL_FLDS,STRESS_MAKE_CSE",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_UNSAFE_BUFFER_CHECKS,STRESS_UNWIND",
    "JitFakeProcedureSplitting=1 JitStressProcedureSplitting=1",
    "JitStressBBProf=1 JitOptRepeat=*",
    "JitLongAddress=1",
]
# These were chosen afterwards. If one leads to a fix, move it up and choose another.
JUDGING = [
    "JitStress=5",
    "JitStress=42",
    "JitStress=7 JitStressRegs=1",
    "JitStress=1 JitStressRegs=0x1000",
    "JitStress=2 JitStressRegs=0x80",
    "JitStressRegs=3",
    "JitStressRegs=0x20",
    "JitStressRegs=0x40",
    "JitStressRegs=0x200",
    "JitStressRegs=0x400",
    "JitStressRegs=0x800",
    "JitDoValueNumber=0",
    "JitNoInline=1",
    "JitInlineDepth=1",
    "JitRandomCSE=11",
    "JitConstCSE=3",
    "JitSynthesizeCounts=1",
    "JitDisablePGO=1 JitNoUnroll=1",
    "JitSsaStress=9 JitVNMapSelBudget=2",
    "JitMaxLocalsToTrack=24 EnableMultiRegLocals=0",
    "FastTailCalls=0 JitNoHoist=1",
    "JitFullyInt=1 JitDoCopyProp=0",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_REVERSE_FLAG,STRESS_MERGED_RETURNS",
    "JitStressModeNamesOnly=1 JitStressModeNames=STRESS_NO_OLD_PROMOTION,STRESS_BB_PROFILE",
]

# What superpmi logs, by the first difference that it finds. It looks at the code first.
FINDINGS = [
    ("debug information", r"compareBoundaries|compareVars|missing matching (vars|boundary)"),
    ("GC information", r"GCInfo"),
    ("EH table", r"compareEHInfo|EH \w+ (information )?don't match"),
    ("data size", r"compareReadOnlyDataBlock"),
]


class Superpmi:
    """Two copies of one JIT in one process, the second with the options."""

    def __init__(self, core_root, collection, options, scratch):
        arm64 = ".arm64." in collection.name
        jit = core_root / ("libclrjit_universal_arm64_x64.so" if arm64 else "libclrjit.so")
        self.scratch = scratch
        self.program = core_root / "superpmi"
        self.arguments = ["-a", *(["-target", "arm64"] if arm64 else [])]
        for option in FORCED:
            self.arguments += ["-jitoption", "force", option, "-jit2option", "force", option]
        for option in options:
            self.arguments += ["-jit2option", option]
        self.arguments += [jit, shutil.copy(jit, scratch / "second-jit.so"), collection]

    def run(self, contexts, *flags):
        chosen = self.scratch / "contexts.mcl"
        chosen.write_text("".join(f"{context}\n" for context in sorted(contexts)))
        process = subprocess.run([self.program, "-c", chosen, *flags, *self.arguments],
                                 capture_output=True, text=True, errors="replace")
        if not re.search(r"^Loaded \d+ ", process.stdout, re.M):
            sys.exit(f"superpmi stopped with status {process.returncode}:\n{process.stderr[-500:]}")
        return process.stdout

    def diffs(self, contexts):
        """The change in size of each context that has a diff."""
        usage = subprocess.run([self.program, "-?"], capture_output=True, text=True).stdout
        table = self.scratch / "details.csv"
        self.run(contexts, "-v", "ewn", "-details" if "-details" in usage else "-diffsInfo", table)
        return {int(row["Context"]): int(row["Diff size"]) - int(row["Base size"])
                for row in read_csv(table) if row.get("Has diff", "True") == "True"}

    def finding(self, context):
        log = self.run([context], "-v", "ewnv")
        return next((name for name, words in FINDINGS if re.search(words, log)), "code")


def read_csv(path):
    with open(path, newline="", encoding="utf-8", errors="replace") as file:
        return list(csv.DictReader(file))


def remembered(state, question, ask):
    path = state / "oracle" / hashlib.sha256(repr(question).encode()).hexdigest()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(ask()))
    return json.loads(path.read_text())


def jitfarm_rows(arguments, collection, options, scratch):
    command = [arguments.jitfarm, "diff", "--state", arguments.state, "--all-rows",
               "--base", arguments.core_root, "--diff", arguments.core_root, "--out", scratch,
               "--compare", arguments.compare, *(f"--diff-option={option}" for option in options),
               *(f"--{name}={value}" for name in ("contexts", "jobs")
                 if (value := getattr(arguments, name))), collection]
    process = subprocess.run(command, capture_output=True, text=True)
    if not (scratch / "contexts.csv").exists():
        sys.exit(process.stderr)
    return {int(row["context"]): row for row in read_csv(scratch / "contexts.csv")}


def check(arguments, collection, options, scratch):
    """Prints one set's result, and returns its counts."""
    rows = jitfarm_rows(arguments, collection, options, scratch)
    ours = {context: int(row["diff_bytes"]) - int(row["base_bytes"])
            for context, row in rows.items() if row["status"] in ("changed", "gc-only")}
    # A crash would end superpmi's run, so it is not asked about the contexts that failed.
    asked = sorted(context for context, row in rows.items() if row["status"] != "failed")
    superpmi = Superpmi(arguments.core_root, collection, options, scratch)
    question = str(arguments.core_root), str(collection), options, asked
    theirs = dict(remembered(arguments.state, question, lambda: [*superpmi.diffs(asked).items()]))

    exceptions = {}
    for context in sorted(ours.keys() ^ theirs.keys()):
        found = "no diff" if context in ours else remembered(
            arguments.state, (question, context), lambda: superpmi.finding(context))
        exceptions.setdefault(f"{found}, but {rows[context]['status']}", []).append(context)
    print(f"{collection.name}, {' '.join(options)}: {len(ours):,} diffs, {sum(ours.values()):+,} "
          f"bytes; superpmi {len(theirs):,}, {sum(theirs.values()):+,}", flush=True)
    for kind, contexts in exceptions.items():
        print(f"    {kind} ({len(contexts)}):", *contexts[:arguments.listed])
    compared = ("changed", "gc-only", "address-only", "same")
    return Counter({
        "compared": sum(row["status"] in compared for row in rows.values()),
        "gc-only": sum(row["status"] == "gc-only" for row in rows.values()),
        "diffs for superpmi": len(theirs),
        "runs whose total size differs, but should not": sum(ours.values()) != sum(theirs.values()),
        **{kind: len(contexts) for kind, contexts in exceptions.items()},
    })


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("core_root", type=Path, metavar="CORE_ROOT")
    parser.add_argument("state", type=Path, metavar="STATE")
    parser.add_argument("collections", type=Path, nargs="+", metavar="COLLECTION.mch")
    parser.add_argument("--jitfarm", default="build/jitfarm")
    parser.add_argument("--tuning", action="store_true", help="use the sets that were tuned on")
    parser.add_argument("--options", action="append", help="use this set: 'A=1 B=2'; repeatable")
    parser.add_argument("--compare", default="listings", help="for jitfarm diff")
    parser.add_argument("--contexts", help="for jitfarm diff")
    parser.add_argument("--jobs", help="for jitfarm diff")
    parser.add_argument("--listed", type=int, default=12, help="exceptions to list of each kind")
    arguments = parser.parse_args()

    totals = Counter()
    for options in arguments.options or (TUNING if arguments.tuning else JUDGING):
        for collection in arguments.collections:
            with tempfile.TemporaryDirectory() as scratch:
                totals += check(arguments, collection, options.split(), Path(scratch))
    for kind, count in totals.items():
        print(f"{count:9,} {kind}")
    return any(", but " in kind and not kind.startswith("debug information") for kind in totals)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/python3
"""Disturbs a small real run in every way of a kind, and checks that no answer is wrong and no
damage lasts. JITFARM names the program; dotnet:10 must be in build/releases, where the end-to-end
tests put it. A case is named like one of these:

  faults:farm:slim:worker:write:7:onward
  damage:local:mch:client:cut:state/store.db
"""

import argparse
import json
import os
import random
import shlex
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatchcase
from pathlib import Path

import sweep_damage
import sweep_faults
from harness import PROGRAM
from sweep_baseline import Baseline
from sweep_places import PLACES
from sweep_verdicts import Violation
from sweep_workloads import WORKLOADS

SWEEPS = {"faults": sweep_faults, "damage": sweep_damage}
OUTCOMES = ["clean", "failed", "not reached", "violation"]
LIMIT_S = 60
EVIDENCE_LINES = 4


class Sweep:
    def __init__(self, folder, limit_s=LIMIT_S, keeps_folders=False):
        self.folder = Path(folder).resolve()
        self.limit_s = limit_s
        self.keeps_folders = keeps_folders
        self.baselines = {}

    def baseline(self, place, workload):
        name = f"{place}-{workload}"
        if name not in self.baselines:
            self.baselines[name] = Baseline(self.folder / name, place, workload, self.limit_s)
        return self.baselines[name]

    def cases(self, sweep, place, workloads=None):
        return [
            case for workload in workloads or SWEEPS[sweep].WORKLOADS
            for case in SWEEPS[sweep].cases(self.baseline(place, workload))
        ]

    def case(self, name):
        sweep, place, workload, rest = name.split(":", 3)
        return SWEEPS[sweep].Case.named(self.baseline(place, workload), rest)

    def try_case(self, case):
        folder = Path(tempfile.mkdtemp(prefix="case-", dir=self.folder))
        try:
            result = {"outcome": case.run(folder)}
        except Violation as violation:
            result = {"outcome": "violation", "kind": violation.kind,
                      "evidence": violation.evidence}
        if not self.keeps_folders:
            shutil.rmtree(folder, ignore_errors=True)
        return {"name": case.name, "group": case.group, "subject": case.subject, **result}

    def results(self, cases, jobs):
        pool = ThreadPoolExecutor(jobs)
        try:
            for future in as_completed([pool.submit(self.try_case, case) for case in cases]):
                yield future.result()
        finally:
            pool.shutdown(cancel_futures=True)


def sample(cases, count, seed):
    """Takes from each group in turn, so that the many reads do not crowd out the few spawns."""
    chance = random.Random(seed)
    taken = Counter()
    ranked = []
    for case in chance.sample(cases, len(cases)):
        taken[case.group] += 1
        ranked.append((taken[case.group], chance.random(), case))
    return [case for _, _, case in sorted(ranked)[:count]]


def describe(result):
    lines = result["evidence"].strip().splitlines()
    shown = lines if "sanitizer" in result["kind"] else lines[-EVIDENCE_LINES:]
    command = [f"JITFARM={os.path.relpath(PROGRAM)}", os.path.relpath(__file__), "--case",
               result["name"]]
    return "\n    ".join([f"{result['kind']}  {result['subject']}", *shown, shlex.join(command)])


def summarise(results):
    groups = defaultdict(Counter)
    for result in sorted(results, key=lambda result: result["group"]):
        groups[result["group"]][result["outcome"]] += 1
    for sweep in SWEEPS:
        groups[f"all {sweep}"] = Counter(
            result["outcome"] for result in results if result["group"].startswith(sweep))
    violations = sorted((result for result in results if result["outcome"] == "violation"),
                        key=lambda result: (result["kind"], result["name"]))
    for result in violations:
        print(describe(result), end="\n\n")
    print(" " * 42, *(f"{title:>11}" for title in ["tried", *OUTCOMES]))
    for group, counts in groups.items():
        figures = [counts.total(), *(counts[outcome] for outcome in OUTCOMES)]
        print(f"{group:42}", *(f"{figure:11}" for figure in figures))
    for kind, count in Counter(result["kind"] for result in violations).most_common():
        print(f"{count:6} {kind}")
    return violations


def parse_flags():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--only", metavar="GLOB", default="*", help="only the cases whose names match")
    add("--case", metavar="NAME", help="just this case; its folders are kept")
    add("--workload", action="append", choices=WORKLOADS,
        help="in place of slim for faults, and of crossgen2 and mch for damage")
    add("--sample", metavar="N", type=int, help="only N cases")
    add("--seed", type=int, default=1, help="which sample")
    add("--list", action="store_true", help="only print the cases' names")
    add("--jobs", type=int, default=3 * os.cpu_count(), help="cases at once; they mostly wait")
    add("--results", metavar="FILE", type=Path, default=Path(os.devnull),
        help="add results here, and skip those it has")
    add("--retry", action="store_true", help="with --results: try its violations again")
    add("--limit-s", type=float, default=LIMIT_S, help="a command that takes longer has hung")
    return parser.parse_args()


def choose(sweep, flags):
    if flags.case:
        return [sweep.case(flags.case)]
    cases = [
        case for name in SWEEPS for place in PLACES
        for case in sweep.cases(name, place, flags.workload) if fnmatchcase(case.name, flags.only)
    ]
    return sample(cases, flags.sample, flags.seed) if flags.sample else cases


def run(sweep, cases, flags):
    lines = flags.results.read_text().splitlines() if flags.results.exists() else []
    known = {result["name"]: result for result in map(json.loads, lines)}
    left = [
        case for case in cases
        if case.name not in known or flags.retry and known[case.name]["outcome"] == "violation"
    ]
    with open(flags.results, "a") as file:
        for number, result in enumerate(sweep.results(left, flags.jobs), 1):
            known[result["name"]] = result
            print(json.dumps(result), file=file, flush=True)
            print(f"{number}/{len(left)} {result['name']}: {result.get('kind', result['outcome'])}",
                  file=sys.stderr)
    return [known[case.name] for case in cases]


def main():
    flags = parse_flags()
    sweep = Sweep(tempfile.mkdtemp(prefix="sweep-"), flags.limit_s, bool(flags.case))
    try:
        cases = choose(sweep, flags)
        if not cases:
            return f"no case matches {flags.only}"
        if flags.list:
            print(*(case.name for case in cases), sep="\n")
            return 0
        return 1 if summarise(run(sweep, cases, flags)) else 0
    finally:
        if sweep.keeps_folders:
            print(f"The folders and logs are in {sweep.folder}")
        else:
            shutil.rmtree(sweep.folder, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(main())

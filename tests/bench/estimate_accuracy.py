#!/usr/bin/env python3
"""Measure the estimator against the figures of a Checked .NET Core 3.1 JIT.

usage: estimate_accuracy.py PRINT_ESTIMATES DATA

PRINT_ESTIMATES is the program built from tests/programs. DATA holds estimates/ (pairs of x64
listings in Release form, with truth.tsv) and superpmi/truth.tar.zst (arm64 code and scores).
"""

import csv
import io
import json
import re
import statistics
import subprocess
import sys
import tarfile
from bisect import bisect_left, bisect_right
from pathlib import Path

HEADER = b"; Assembly listing for method "
FOLDS = 5
SIZE_TERM = 0.1  # what the JIT behind the arm64 data adds to PerfScore for each byte


def unzstd(data):
    return subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=True).stdout


def estimate(program, listings, *flags):
    """The estimates of each listing, as a dict by metric. "sure" is about PerfScore."""
    done = subprocess.run([program, *flags], input=listings, capture_output=True, check=True)
    lines = (line.rpartition("\t")[2] for line in done.stdout.decode().splitlines())
    return [
        {name: float(value) for name, value in re.findall(r"(\w+)=~\??(\S+)", line)}
        | {"sure": "perfscore=~?" not in line}
        for line in lines
    ]


def sign(value):
    return (value > 0) - (value < 0)


def read_pairs(program, folder):
    """For each pair and metric, (base, diff) by the JIT and (base, diff) as estimated."""
    with open(folder / "truth.tsv", newline="") as table:
        truth = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = [unzstd((folder / f"{side}.dasm.zst").read_bytes()).split(HEADER)[1:]
             for side in ("base", "diff")]
    in_turn = b"".join(HEADER + text for pair in zip(*texts, strict=True) for text in pair)
    both = estimate(program, in_turn, "--pairs")
    sides = both[::2], both[1::2]
    return [
        {
            metric: (
                (float(row[f"base_{metric}"]), float(row[f"diff_{metric}"])),
                (base[metric], diff[metric]),
            )
            for metric in ("perfscore", "spills")
        } | {"sure": base["sure"]}
        for row, base, diff in zip(truth, *sides, strict=True)
    ]


def share_agreeing(changes):
    agree = [sign(jit[1] - jit[0]) == sign(ours[1] - ours[0]) for jit, ours in changes]
    return 100 * statistics.mean(agree), len(agree)


def pair_figures(pairs):
    """Each figure with the number of pairs behind it."""
    scores = [(*pair["perfscore"], pair["sure"]) for pair in pairs]
    moved = [(jit, ours, sure) for jit, ours, sure in scores if abs(jit[1] / jit[0] - 1) >= 0.01]
    claimed = [(jit, ours) for jit, ours, sure in moved if sure]
    errors = [100 * abs(ours[1] / ours[0] - jit[1] / jit[0]) for jit, ours, _ in moved]
    spills = [pair["spills"] for pair in pairs]
    return {
        "perfscore_sure": (100 * len(claimed) / len(moved), len(moved)),
        "perfscore_direction": share_agreeing(claimed),
        "perfscore_ratio_error": (statistics.median(errors), len(errors)),
        "spills_direction": share_agreeing(s for s in spills if s[0][0] != s[0][1]),
        "spills_still": share_agreeing(s for s in spills if s[0][0] == s[0][1]),
    }


def arm64_listing(method):
    """What a Release JIT would print, less the text of the instructions."""
    code = bytes.fromhex(method["code_hex"])
    lines = [
        f"; Assembly listing for method {method['name']} (FullOpts)",
        "; Emitting BLENDED_CODE for generic ARM64 - Unix",
    ]
    start = 0
    for number, (size, _, _) in enumerate(method["groups"], 1):
        lines.append(f"G_M000_IG{number:02}:")
        for offset in range(start, start + size, 4):
            lines.append(f"        {code[offset:offset + 4][::-1].hex().upper()}  word")
        start += size
    return "\n".join(lines + [f"; Total bytes of code {len(code)}", "", ""])


def ranks(values):
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def arm64_figures(program, archive):
    with tarfile.open(fileobj=io.BytesIO(unzstd(archive.read_bytes()))) as tar:
        member = next(name for name in tar.getnames() if name.endswith("arm64.jsonl.zst"))
        methods = [json.loads(line) for line in unzstd(tar.extractfile(member).read()).splitlines()]
    ours = estimate(program, "".join(map(arm64_listing, methods)).encode())
    truths = {
        "perfscore": [m["perfscore"] - SIZE_TERM * m["allocated_bytes"] for m in methods],
        "spills": [m["spills"] for m in methods],
    }
    return {
        f"arm64_{metric}_rank": (
            statistics.correlation(ranks(truth), ranks([figures[metric] for figures in ours])),
            len(methods),
        )
        for metric, truth in truths.items()
    }


def measure(program, data):
    """The figures over all the data, and those of the pairs over each of FOLDS disjoint parts."""
    pairs = read_pairs(program, data / "estimates")
    whole = pair_figures(pairs) | arm64_figures(program, data / "superpmi" / "truth.tar.zst")
    return whole, [pair_figures(pairs[fold::FOLDS]) for fold in range(FOLDS)]


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    whole, folds = measure(sys.argv[1], Path(sys.argv[2]))
    print(f"{'figure':24}{'value':>8}{'cases':>7}  by fifth")
    for name, (value, cases) in whole.items():
        parts = " ".join(f"{fold[name][0]:6.2f}" for fold in folds if name in fold)
        print(f"{name:24}{value:8.3f}{cases:7}  {parts}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measure the estimator against the figures of a Checked .NET 9 JIT.

usage: estimate_by_kind.py PRINT_ESTIMATES TRUTH {tuned,held,fresh,release} [KIND ...]

PRINT_ESTIMATES is the program built from tests/programs, and TRUTH is what estimate_truth.py made.
The name of a part prints its tables for docs/metrics.md, without the KINDs that follow it. Leave
`fresh` alone while you tune. `release` checks that a stripped Checked listing is estimated as a
real Release listing of the same code is.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict, namedtuple
from pathlib import Path

from estimate_truth import FRESH_KINDS, HELD_KINDS, KINDS, LOOP_KINDS, TUNED_KINDS, read_listings

Move = namedtuple("Move", "base diff sure")
LEAST_MOVE = 0.01
COLUMNS = ["PerfScore moves", "Sure", "Right", "Claims right",
           "Spill moves", "Found", "Spill claims", "Right"]


def release_form(listing):
    """Without the weights, scores and statistics that only a Checked JIT prints."""
    listing = re.sub(r"\t+;; size=.*", "", listing)
    return re.sub(r"(; Total bytes of code \d+).*", r"\1", listing)


def printed(listing):
    footer = listing[listing.index("; Total bytes of code"):]
    found = re.search(r"PerfScore ([\d.]+),.*SpillCount (\d+) ", footer)
    return {"perfscore": float(found[1]), "spills": int(found[2])}


def estimate(program, listings, *flags):
    """For each listing, (value, sure) by metric."""
    output = subprocess.run([program, *flags], input="".join(listings), capture_output=True,
                            text=True, check=True).stdout
    return [{name: (float(value), not mark)
             for name, mark, value in re.findall(r"(\w+)=~(\??)(\S+)", line.rpartition("\t")[2])}
            for line in output.splitlines()]


def sign(move):
    return (move.diff > move.base) - (move.diff < move.base)


def is_large(move):
    return move.base > 0 and abs(move.diff / move.base - 1) >= LEAST_MOVE


def instructions(listing):
    return re.findall(r"(?m)^ +[0-9A-F]+ +(\S.*)", listing)


def tally(listings, estimates):
    truths = [printed(listing) for listing in listings]

    def move(metric):
        (base, sure), (diff, _) = (side[metric] for side in estimates)
        return Move(*(side[metric] for side in truths), True), Move(base, diff, sure)

    jit, ours = move("perfscore")
    right = sign(jit) == sign(ours)
    counts = Counter(moves=is_large(jit), sure=is_large(jit) and ours.sure,
                     right=is_large(jit) and ours.sure and right,
                     claims=is_large(ours) and ours.sure,
                     claims_right=is_large(ours) and ours.sure and right)
    counts["same_code"] = is_large(jit) and instructions(listings[0]) == instructions(listings[1])
    jit, ours = move("spills")
    claimed = ours.sure and sign(ours) != 0
    counts.update(spill_moves=sign(jit) != 0, spill_claims=claimed,
                  spills_right=claimed and sign(jit) == sign(ours))
    return counts


def measure(program, truth, part, kinds):
    """Counts by (kind, target)."""
    counts = defaultdict(Counter)
    for folder in sorted(truth.glob(f"{part}-*")):
        base = read_listings(folder / "base.dasm")
        pairs = [(kind, base[key], listing)
                 for kind in kinds if (folder / f"{kind}.dasm").exists()
                 for key, listing in read_listings(folder / f"{kind}.dasm").items()]
        ours = estimate(program, (release_form(side) for _, *sides in pairs for side in sides),
                        "--pairs")
        target = folder.name.rpartition("-")[2]
        for (kind, *sides), *estimates in zip(pairs, ours[::2], ours[1::2], strict=True):
            counts[kind, target].update(tally(sides, estimates))
    return counts


def print_row(name, target, counts):
    def share(part, whole):
        return f"{100 * counts[part] / counts[whole]:.1f}%" if counts[whole] else "n/a"

    cells = [name, target, f"{counts['moves']:,}", share("sure", "moves"), share("right", "sure"),
             share("claims_right", "claims"), f"{counts['spill_moves']:,}",
             share("spills_right", "spill_moves"), f"{counts['spill_claims']:,}",
             share("spills_right", "spill_claims")]
    print("| " + " | ".join(cells) + " |")


def print_table(kinds, counts):
    chosen = {(kind, target): counts[kind, target]
              for kind in kinds for target in ("x64", "arm64") if counts[kind, target]}
    if not chosen:
        return
    print("\n| Kind | Target | " + " | ".join(COLUMNS) + " |")
    print("|---|---" + "|--:" * len(COLUMNS) + "|")
    for (kind, target), found in chosen.items():
        print_row(f"{kind} (`{kinds[kind]}`)" if target == "x64" else kind, target, found)
    for name, targets in ("x64", ["x64"]), ("arm64", ["arm64"]), ("both", ["x64", "arm64"]):
        print_row("**All**", name, sum(
            (found for (_, target), found in chosen.items() if target in targets), Counter()))
    for (kind, target), found in chosen.items():
        if found["same_code"]:
            print(f"{kind}, {target}: {found['same_code']} moves in PerfScore have the same code")


def mnemonics(listing):
    return [instruction.split()[0] for instruction in instructions(listing)]


def check_release(program, truth):
    same = total = 0
    for path in sorted(truth.glob("*/release.dasm")):
        checked = read_listings(path.with_name("base.dasm"))
        pairs = [(release_form(checked[key]), listing)
                 for key, listing in read_listings(path).items()
                 if key in checked and mnemonics(checked[key]) == mnemonics(listing)]
        stripped, real = (estimate(program, side) for side in zip(*pairs))
        same += sum(a == b for a, b in zip(stripped, real, strict=True))
        total += len(pairs)
    print(f"{same} of {total} methods with the same instructions get the same estimates")


def main():
    if len(sys.argv) < 4 or sys.argv[3] not in (*KINDS, "release"):
        sys.exit(__doc__)
    program, truth, part = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
    if part == "release":
        check_release(program, truth)
        return
    left_out = set(sys.argv[4:])
    if not left_out <= set(KINDS[part]):
        sys.exit(f"{part} has these kinds: {', '.join(KINDS[part])}")
    counts = measure(program, truth, part, [kind for kind in KINDS[part] if kind not in left_out])
    for kinds in (FRESH_KINDS, LOOP_KINDS) if part == "fresh" else (HELD_KINDS, TUNED_KINDS):
        print_table(kinds, counts)


if __name__ == "__main__":
    main()

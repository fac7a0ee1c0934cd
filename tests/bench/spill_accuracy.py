#!/usr/bin/env python3
"""Measure estimated spills against the counts that a Checked JIT printed.

usage: spill_accuracy.py PRINT_ESTIMATES BASE DIFF

BASE and DIFF are the output of two compiles of the same methods in the same order, with listings,
code bytes and JitLsraStats=1. The figures in docs/metrics.md are from .NET Core 3.1's crossgen on
Microsoft.CSharp, System.Collections.Immutable, System.ComponentModel.TypeConverter,
System.Linq.Expressions, System.Linq.Parallel and System.Net.Mail.
"""

import re
import sys
from collections import namedtuple
from pathlib import Path

from estimate_accuracy import estimate, share_agreeing

Method = namedtuple("Method", "jit ours code")


def read_side(program, path):
    blocks = Path(path).read_text(errors="replace").split("LSRA Stats")[1:]
    blocks = [block for block in blocks if "; Total bytes of code" in block]
    listings = [block[block.index("; Assembly listing"):] for block in blocks]
    estimates = estimate(program, "".join(listings).encode())
    return [
        Method(
            jit=int(re.search(r"Total Spill ?Count ?: (\d+)", block)[1]),
            ours=figures.get("spills"),
            code=hash(tuple(re.findall(r"(?m)^ +[0-9A-F]+ +(.*)", listing))),
        )
        for block, listing, figures in zip(blocks, listings, estimates, strict=True)
    ]


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    sides = [read_side(sys.argv[1], path) for path in sys.argv[2:]]
    pairs = [pair for pair in zip(*sides, strict=True) if all(m.ours is not None for m in pair)]
    changes = [((b.jit, d.jit), (b.ours, d.ours)) for b, d in pairs if b.code != d.code]
    for name, moved in ("direction", True), ("still", False):
        share, cases = share_agreeing(c for c in changes if (c[0][0] != c[0][1]) == moved)
        print(f"{name}: {share:.1f}% of {cases} pairs")
    bases = [base for base, _ in pairs]
    exact = sum(base.jit == base.ours for base in bases)
    print(f"exact: {100 * exact / len(bases):.1f}% of {len(bases)} methods")
    print(f"sum: {sum(b.ours for b in bases):.0f} for the JIT's {sum(b.jit for b in bases)}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Make the truth that estimate_by_kind.py measures against.

usage: estimate_truth.py CHECKED RELEASE MCH OUT [PART ...]

CHECKED holds superpmi and the Checked JITs of .NET 9, libclrjit.so and
libclrjit_universal_arm64_x64.so. RELEASE holds the crossgen2 and runtime packages of .NET 9, as
build/releases/9 does. MCH is an x64 collection for those JITs. A PART is tuned, held or fresh;
the default is all three.

OUT gets a folder for each body of code and target. There base.dasm has every optimised method,
and KIND.dasm those whose code an option changes. release.dasm is the base by the Release JIT.
Files that exist are kept, so a run can be taken up again.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path

TUNED_KINDS = {
    "loop-inversion": "JitDoLoopInversion=0",
    "loop-cloning": "JitCloneLoops=0",
    "layout": "JitDoReversePostOrderLayout=0",
    "cse": "JitNoCSE=1",
    "inlining": "JitInlineDepth=1",
    "struct-promotion": "JitNoStructPromotion=1",
    "redundant-branches": "JitDoRedundantBranchOpts=0",
    "if-conversion": "JitDoIfConversion=0",
    "tail-merging": "JitEnableHeadTailMerge=0",
    "few-registers": "JitStressRegs=3",
    "assertion-propagation": "JitDoAssertionProp=0",
    "copy-propagation": "JitDoCopyProp=0",
}
HELD_KINDS = {
    "loop-hoisting": "JitDoLoopHoisting=0",
    "loop-unrolling": "JitNoUnroll=1",
    "induction-variables": "JitDoOptimizeIVs=0",
    "range-checks": "JitDoRangeAnalysis=0",
    "inlining-policy": "JitExtDefaultPolicy=0",
    "physical-promotion": "JitEnablePhysicalPromotion=0",
    "finally-cloning": "JitEnableFinallyCloning=0",
    "cross-block-assertions": "JitEnableCrossBlockLocalAssertionProp=0",
    "cse-policy": "JitRLCSEGreedy=1",
    "tracked-locals": "JitMaxLocalsToTrack=10",
    "register-order": "JitStressRegs=8",
}
FRESH_KINDS = {
    "struct-registers": "JitEnregStructLocals=0",
    "handler-locals": "EnableEHWriteThru=0",
    "multi-register-locals": "EnableMultiRegLocals=0",
    "forward-substitution": "JitNoForwardSub=1",
    "value-numbering": "JitDoValueNumber=0",
    "repeated-optimisation": "JitOptRepeat=*",
    "constant-cse": "JitConstCSE=3",
    "more-inlining": "JitInlineAdditionalMultiplier=10",
    "register-heuristics": "JitLsraOrdering=ABCDEFGHIJKMLNOPQ",
    "caller-saved-registers": "JitStressRegs=2",
}
LOOP_KINDS = {kind: (TUNED_KINDS | HELD_KINDS)[kind]
              for kind in ("loop-inversion", "loop-cloning", "loop-unrolling")}
# Each part has code of its own. Only that of `fresh` has never served for tuning.
KINDS = {"tuned": TUNED_KINDS, "held": HELD_KINDS | TUNED_KINDS, "fresh": FRESH_KINDS | LOOP_KINDS}
# The collection is cut by namespace, and the rest by assembly.
ASSEMBLIES = {
    "tuned": ["System.Private.Uri", "System.Runtime.Numerics"],
    "held": ["System.IO.Compression", "System.Collections.Concurrent"],
    "fresh": ["System.Formats.Asn1", "System.Net.Primitives", "System.Private.Xml.Linq",
              "System.Threading.Channels"],
}
# Few methods change with these kinds, so they get more code.
RARE_KINDS = ["loop-cloning", "loop-unrolling", "induction-variables", "range-checks"]
MORE_ASSEMBLIES = {
    "tuned": ["System.Collections"],
    "held": ["System.Text.RegularExpressions"],
    "fresh": ["System.Data.Common", "System.Private.Xml"],
}
HELD_NAMESPACES = ("System.Text.", "System.Linq.", "System.IO.", "System.Threading.")

HEADER = "; Assembly listing for method "
KEY = "; Key "
SOME_MISSED = 3  # superpmi's status when a collection lacks an answer that the JIT wants
LISTING_OPTIONS = ["JitDisasm=*", "JitDisasmWithCodeBytes=1"]
CHECKED_OPTIONS = ["JitLsraStats=3", "JitMetrics=1", "JitSlowDebugChecksEnabled=0"]
LOCALS = re.compile(r"; Final local variable assignments.*?; Lcl frame size = \d+\n", re.S)


def split_listings(text):
    """The whole, optimised listings, by a key that is the same under every option."""
    found = {}
    seen = Counter()
    for listing in text.split(HEADER)[1:]:
        if "; optimized code" not in listing or "; Total bytes of code" not in listing:
            continue
        name = listing[:listing.index("\n")]
        seen[name] += 1
        index = re.search(r"spmi index (\d+)", listing)
        found[index[1] if index else f"{seen[name]} {name}"] = HEADER + LOCALS.sub("", listing, 1)
    return found


def read_listings(path):
    parts = path.read_text().split(KEY)[1:]
    return dict(part.split("\n", 1) for part in parts)


def write_listings(path, listings):
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_text("".join(f"{KEY}{key}\n{text}" for key, text in listings.items()))
    unfinished.rename(path)


def outline(listing):
    """Enough to tell changed code from code whose addresses moved."""
    return re.findall(r";; size=.*", listing)


def run(command, output, statuses=(0,)):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in statuses:
        sys.exit(f"{command[0]} ended with {done.returncode}:\n{done.stderr[-2000:]}")
    return split_listings(output.read_text(errors="replace"))


def compile_assembly(release, jit, name, arch, options):
    framework = next(release.glob("*runtime*/*/runtimes/*/lib/*"))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "listings")
        command = [next(release.glob("*crossgen2*/*/tools/crossgen2")), "-O", "--parallelism", "1",
                   framework / f"{name}.dll", "-r", framework / "*.dll",
                   "-o", Path(folder, "image"), "--targetos", "linux", "--targetarch", arch]
        command += ["--jitpath", jit] if jit else []
        for option in [*LISTING_OPTIONS, *options, f"JitStdOutFile={output}"]:
            command += ["--codegenopt", option]
        return run(command, output)


def replay(checked, mch, contexts, options):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "listings")
        command = [checked / "superpmi"]
        if contexts:
            Path(folder, "contexts.mcl").write_text("".join(f"{key}\n" for key in contexts))
            command += ["-c", Path(folder, "contexts.mcl")]
        for option in [*LISTING_OPTIONS, *options, f"JitStdOutFile={output}"]:
            command += ["-jitoption", "force", option]
        return run([*command, checked / "libclrjit.so", mch], output, (0, SOME_MISSED))


def make_kinds(folder, kinds, compile_with):
    if not (folder / "base.dasm").exists():
        write_listings(folder / "base.dasm", compile_with(CHECKED_OPTIONS))
    base = {key: outline(text) for key, text in read_listings(folder / "base.dasm").items()}
    for kind, option in kinds.items():
        path = folder / f"{kind}.dasm"
        if path.exists():
            continue
        listings = compile_with([*CHECKED_OPTIONS, option])
        write_listings(path, {key: text for key, text in listings.items()
                              if key in base and outline(text) != base[key]})
        print(path, flush=True)


def split_collection(checked, mch, out):
    listings = replay(checked, mch, None, CHECKED_OPTIONS)
    for part in "tuned", "held":
        write_listings(out / f"{part}-collection-x64/base.dasm", {
            key: text for key, text in listings.items()
            if text.startswith(HELD_NAMESPACES, len(HEADER)) == (part == "held")})


def main():
    parts = sys.argv[5:] or list(KINDS)
    if len(sys.argv) < 5 or not set(parts) <= set(KINDS):
        sys.exit(__doc__)
    checked, release, mch, out = (Path(argument).resolve() for argument in sys.argv[1:5])
    jits = {"x64": checked / "libclrjit.so", "arm64": checked / "libclrjit_universal_arm64_x64.so"}
    if not (out / "held-collection-x64/base.dasm").exists():
        split_collection(checked, mch, out)
    for part in parts:
        names, kinds = ASSEMBLIES[part], KINDS[part]
        rare_kinds = {kind: option for kind, option in kinds.items() if kind in RARE_KINDS}
        folder = out / f"{part}-collection-x64"
        if folder.exists():
            contexts = list(read_listings(folder / "base.dasm"))
            make_kinds(folder, kinds, partial(replay, checked, mch, contexts))
        for name, (arch, jit) in product(names + MORE_ASSEMBLIES[part], jits.items()):
            folder = out / f"{part}-{name}-{arch}"
            make_kinds(folder, kinds if name in names else rare_kinds,
                       partial(compile_assembly, release, jit, name, arch))
            if not (folder / "release.dasm").exists():
                write_listings(folder / "release.dasm",
                               compile_assembly(release, None, name, arch, []))


if __name__ == "__main__":
    main()

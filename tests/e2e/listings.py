"""Writes small listings in the shapes that JITs print, and reads what `analyze` makes of them."""

import csv
import re
import subprocess

from harness import TINY

X64 = "X64 with AVX - Unix"
ARM64 = "generic ARM64 on Unix"


def release(name, size, code=None, tier="FullOpts", platform=X64):
    """A Release JIT's listing. Its code is `size` nops unless given."""
    lines = "".join(f"       {line}\n" for line in code or ["nop"] * size)
    return (
        f"; Assembly listing for method {name}{f' ({tier})' if tier else ''}\n"
        f"; Emitting BLENDED_CODE for {platform}\n\n"
        f"G_M000_IG01:                ;; offset=0x0000\n{lines}\n"
        f"; Total bytes of code {size}\n\n"
    )


def checked(name, size, score="1.00", spills=0, code=None, tier="FullOpts", group_score=None):
    """A current Checked JIT's listing, with JitLsraStats=3 and JitDebugDump."""
    full = f"{name} ({tier})"
    lines = "".join(f"       {line}\n" for line in code or ["nop"] * size)
    return (
        f"; Assembly listing for method {full}\n; Emitting BLENDED_CODE for {X64}\n"
        f";  V00 arg0         [V00,T00] (  3,  3   )     int  ->  rdi\n\n"
        f"G_M71_IG01:\n{lines}\t\t\t\t\t\t;; size={size} bbWeight=1 "
        f"PerfScore {group_score or score}\n\n"
        f"; Total bytes of code {size}, prolog size {size // 2}, PerfScore {score}, "
        f"instruction count {size}, allocated bytes for code {size * 3}, "
        f"SpillCount {spills} SpillCountWt {spills * 100}.500000, CopyReg 0 CopyRegWt 0.000000, "
        f"ResolutionMovs {size * 5} ResolutionMovsWt {size * 7}.000000 "
        f"(MethodHash=0000ffb8) for method {full}\n"
        f"; Variable debug info: {size * 11} live ranges, {size * 13} vars for method {name}\n\n"
    )


def memory(title, kinds, count=10, largest=64):
    """A JitMemStats block: a method's, or with a number for its title the whole process's."""
    size = sum(kinds.values())
    if isinstance(title, int):
        head = (
            f"All allocations:\nFor {title:9} methods:\n  count: {count} (avg 1 per method)\n"
            f"  alloc size : {size} (avg 1 per method)\n  max alloc  : {largest}\n"
        )
    else:
        head = f"Allocations for {title} (MethodHash=0000ffb8)\n"
        head += f"count: {count:10}, size: {size:10}, max = {largest:10}\n"
    rows = "".join(f"  {kind:>20} | {size:10} |   1.00%\n" for kind, size in kinds.items())
    return f"{head}\nAlloc'd bytes by kind:\n  kind | size | pct\n  ---+---+---\n{rows}\n"


def compile_listings(release_of, folder, name, target, *options, assembly=TINY):
    """Real listings from crossgen2, each without the first words of its header."""
    system, arch = target.split("-")
    options = ["JitDisasm=*", "JitDisasmWithCodeBytes=1", f"JitStdOutFile={name}", *options]
    subprocess.run(
        [release_of.crossgen2, release_of.assembly(assembly), "-r", release_of.framework / "*.dll",
         "-O", "-o", folder / "image", "--targetos", system, "--targetarch", arch,
         "--parallelism", "1", *(word for option in options for word in ("--codegenopt", option))],
        cwd=folder, check=True, capture_output=True)
    return (folder / name).read_text().split("; Assembly listing for method ")[1:]


def write(folder, files):
    """`files` maps paths to text or bytes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


class Analysis:
    """One run of `analyze`, with its rows. `text` has every run of blanks as one."""

    def __init__(self, jitfarm, base, diff, *flags, status=None, **options):
        path = jitfarm.folder / "rows.csv"
        self.process = jitfarm.run(
            "analyze", "--base", base, "--diff", diff, "--csv", path, *flags,
            status=status, **options,
        )
        assert self.process.returncode != 2, self.process.stderr
        self.text = re.sub(r"[ \t]+", " ", self.process.stdout)
        assert not re.search(r"\b(nan|inf|infinity)\b|∞", self.text, re.I)
        with open(path, newline="", encoding="utf-8") as file:
            self.rows = list(csv.DictReader(file))

    @classmethod
    def of(cls, jitfarm, base, diff, *flags, **options):
        write(jitfarm.folder, {"base.dasm": base, "diff.dasm": diff})
        return cls(jitfarm, "base.dasm", "diff.dasm", *flags, **options)

    def column(self, *names):
        return [tuple(row[name] for name in names) for row in self.rows]

    @property
    def statuses(self):
        return [row["status"] for row in self.rows]

    def says(self, *phrases):
        for phrase in phrases:
            assert phrase in self.text, f"{phrase!r} is not in\n{self.text}"

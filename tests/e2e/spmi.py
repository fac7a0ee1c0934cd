"""Core_Roots and collections for the stand-in superpmi (tests/support/stand_in_jit.h)."""

import os
import platform
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from harness import TEST_PROGRAMS

HOST_ARCH = "arm64" if platform.machine() == "aarch64" else "x64"
OTHER_ARCH = "x64" if HOST_ARCH == "arm64" else "arm64"

STAND_IN_OPTIONS = """Change ChangePercent ChangeConstant ChangeData FaultMiss FaultAssert
    FaultLateMiss FaultLateAssert FaultError FaultNoCode FaultTwice FaultSegv FaultHang
    FaultCaughtSegv FaultLaterSegv FaultStress WrongVersion StartLog"""
CHECKED_OPTIONS = """JitDisasm JitDump JitUnwindDump JitEHDump JitGCDump JitDebugDump JitLsraStats
    JitStressRegs JitStress JitAlignLoops AltJit AltJitNgen"""
CURRENT_OPTIONS = "JitDisasmDiffable JitDisasmWithGC JitDisasmWithCodeBytes JitDisasmWithDebugInfo"
DISASSEMBLER = "libcoredistools.so"

# A Core_Root with a real superpmi and Checked JIT, and a collection that they can replay.
REAL_CORE_ROOT = os.environ.get("JITFARM_TEST_CORE_ROOT")
REAL_COLLECTION = os.environ.get("JITFARM_TEST_MCH")
# A Release JIT of the same sources, to screen with.
REAL_RELEASE_JIT = os.environ.get("JITFARM_TEST_RELEASE_JIT")
needs_real_superpmi = pytest.mark.skipif(
    not (REAL_CORE_ROOT and REAL_COLLECTION),
    reason="set JITFARM_TEST_CORE_ROOT and JITFARM_TEST_MCH to run a real superpmi",
)


def stand_in(release=10):
    suffix = {3: "_old", 8: "_8", 9: "_9", 10: ""}[release]
    return TEST_PROGRAMS / f"stand_in_superpmi{suffix}"


def jit_bytes(release=10, **built_in):
    """A file that passes for a Checked JIT, with these options built in."""
    names = f"getJit jitStartup {STAND_IN_OPTIONS} {CHECKED_OPTIONS}".split()
    names += CURRENT_OPTIONS.split() if release >= 8 else []
    with open(stand_in(release), "rb") as program:
        elf_header = program.read(64)
    settings = "".join(f"\n{name}={value}" for name, value in built_in.items())
    return elf_header + ("\0" + "\0".join(names) + "\0" + settings + "\n").encode()


def release_jit(path, **built_in):
    """Writes a file that passes for a Release JIT, with these options built in."""
    content = jit_bytes(**built_in)
    for name in set(CHECKED_OPTIONS.split()) - {"JitDisasm", "JitAlignLoops"}:
        content = content.replace(f"\0{name}\0".encode(), b"\0")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def core_root(folder, release=10, jit="libclrjit.so", **built_in):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(stand_in(release), folder / "superpmi")
    (folder / jit).write_bytes(jit_bytes(release, **built_in))
    return folder


def with_disassembler(folder):
    """Lets the superpmi in `folder` compare two JITs."""
    (folder / DISASSEMBLER).write_text("a disassembler")
    return folder


def collection_bytes(count):
    """Context N has the id N."""
    command = [TEST_PROGRAMS / "stand_in_collection", str(count)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def collection(path, count):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(collection_bytes(count))
    return path


def record_offsets(content):
    offset = 0
    while offset < len(content):
        yield offset
        offset += 8 + struct.unpack_from("<I", content, offset + 2)[0]


def table_of_contents(content):
    entries = [
        struct.pack("<qi36x", offset, number)
        for number, offset in enumerate(record_offsets(content), 1)
    ]
    return b"INDX" + struct.pack("<I", len(entries)) + b"".join(entries) + b"INDX"


def method(context):
    return f"Sample.Type{context % 97}:Method{context}(int,long):int"


def code_bytes(context):
    return 8 + 3 * (2 + context % 7)

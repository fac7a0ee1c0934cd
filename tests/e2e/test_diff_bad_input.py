"""Bad input gets one clear message or a named skip, never a silent "no diffs"."""

import shutil
import sqlite3
import struct

import pytest

from harness import TINY

X64 = ("--target", "linux-x64")
ONE = ("--assembly", TINY, "dotnet:10")


def refusal(jitfarm, *arguments, **sides):
    out = jitfarm.diff(*arguments, status=2, **sides)
    messages = [line for line in out.process.stderr.splitlines() if line.startswith("jitfarm: ")]
    assert len(messages) == 1 and not (out.folder / "report.md").exists()
    return messages[0]


def without_cli_header(assembly):
    image = bytearray(assembly.read_bytes())
    optional = struct.unpack_from("<I", image, 0x3C)[0] + 24
    directories = optional + (112 if image[optional + 1] == 2 else 96)
    struct.pack_into("<Q", image, directories + 14 * 8, 0)
    return image


@pytest.mark.parametrize("arguments, expected", [
    (("--diff-option", "JitConstCSE", *ONE), "is malformed; write NAME=VALUE"),
    (("--diff-option", "=1", *ONE), "is malformed"),
    (("--diff-option", "JitConstCSE=", *ONE), "is malformed"),
    (("--base-option", "DOTNET_JitConstCSE=1", *ONE), "without its prefix, as JitConstCSE=1"),
    (("--option", "JitStdOutFile=x", *ONE), "sets up the listings itself"),
    (("--diff-arg", "--parallelism 4", *ONE), "use jitfarm's --jobs"),
    (("--diff-arg", "--mibc absent.mibc", *ONE), "absent.mibc"),
    (("--diff-arg", "--instruction-set bogus", *ONE), "Instruction set 'bogus' is not valid"),
    (("--target", "linux-mips", *ONE), "choose from linux-x64"),
    (("--jobs", "0", *ONE), "--jobs takes a whole number"),
    (("--mode", "tier1", *ONE), "--mode is fullopts, minopts or both"),
    (("--reference", "absent", *ONE), "absent"),
    (("--frobnicate", *ONE), "Unknown option --frobnicate"),
    (("--assembly", "System.Lnq", *ONE), "'System.Lnq' matches no assembly"),
    (("--assembly", "System.Runtime", "dotnet:10"), "no method to compile"),
    (("absent",), "there is no collection absent"),
    (("dotnet:ten",), "write dotnet:N"),
    ((), "name a collection"),
])
def test_wrong_usage(jitfarm, arguments, expected):
    stderr = jitfarm.diff(*arguments, status=2).process.stderr
    assert stderr.count("jitfarm: ") == 1 and expected in stderr


def test_a_side_that_is_no_jit(jitfarm, releases):
    release = releases(10)
    empty = jitfarm.folder / "empty"
    empty.mkdir()
    bare = shutil.copy(release.x64_jit, jitfarm.folder)

    for side, expected in (
        ("absent.so", "the diff side: there is no file or folder absent.so"),
        (empty, "there is no crossgen2 in"),
        (bare, "--engine"),
        (next(release.tools.glob("libjitinterface*")), "is not a JIT library"),
        (release.assembly(TINY), "built to run on Windows"),
        (release.arm64_jit, "compiles for universal-arm64, not for linux-x64"),
    ):
        assert expected in refusal(jitfarm, *X64, *ONE, diff=side)


def test_a_jit_of_another_release_than_its_engine(jitfarm, releases):
    message = refusal(jitfarm, *X64, "--diff-engine", "dotnet:10", *ONE, diff=releases(9).x64_jit)
    assert "the diff side" in message and "does not fit this crossgen2" in message


def test_unusable_files_in_a_folder_are_named(jitfarm, releases):
    good = releases(10).assembly(TINY)
    image = good.read_bytes()
    tables = image.index(b"BSJB") + 40
    folder = jitfarm.folder / "app"
    folder.mkdir()
    assert "holds no assemblies" in refusal(jitfarm, folder)

    (folder / "Native.dll").write_bytes(without_cli_header(good))
    assert "Native.dll: it is a native DLL" in refusal(jitfarm, folder)

    shutil.copy(good, folder)
    (folder / "Cut.dll").write_bytes(image[: len(image) // 2])
    (folder / "Empty.dll").touch()
    out = jitfarm.diff(*X64, "--all-rows", folder)

    skips = {skip.split()[0]: skip for skip in out.json["notices"]["skips"]}
    assert set(skips) == {"Cut.dll", "Empty.dll", "Native.dll"}
    assert "cut short" in skips["Cut.dll"]
    assert all(name in out.markdown and name in out.process.stdout for name in skips)
    assert {row["file"] for row in out.rows()} == {good.name}

    # This one looks whole until an engine opens it, so it is a failure rather than a skip.
    (folder / "Garbled.dll").write_bytes(image[:tables] + b"\xff" * 360 + image[tables + 360:])
    out = jitfarm.diff(*X64, "--all-rows", folder, status=1)

    [failure] = out.json["notices"]["failures"]
    assert failure.startswith("Garbled.dll") and "neither engine can read it" in failure
    assert failure in out.process.stdout and "Garbled.dll" in out.markdown
    assert {row["file"] for row in out.rows()} == {good.name}


def test_unwritable_folders_are_refused_before_any_work(jitfarm):
    (jitfarm.folder / "file").touch()
    sides = ("diff", "--base", "dotnet:10", "--diff", "dotnet:10", *ONE)

    for out in ("file/out", "/proc"):
        assert "another folder with --out" in jitfarm.run(*sides, "--out", out, status=2).stderr
    assert not (jitfarm.state / "store.db").exists()
    refused = jitfarm.run(*sides, "--out", "out", "--state", "file/state", status=2)
    assert "another folder with --state" in refused.stderr


def test_a_store_from_a_later_version_is_left_alone(jitfarm):
    with sqlite3.connect(jitfarm.state / "store.db") as database:
        database.execute("PRAGMA user_version = 999")
    assert "written by a later jitfarm" in refusal(jitfarm, *X64, *ONE)


def test_a_release_needs_the_sdk(jitfarm):
    jitfarm.environment["PATH"] = str(jitfarm.folder)
    message = refusal(jitfarm, "--state", "fresh", *ONE)
    assert "needs a .NET SDK of 10 or later" in message

"""What `jitfarm diff` finds, checked against the engine's own output."""

import re
import shutil
import subprocess
from collections import Counter

from engines import compile_directly, sizes_in
from harness import PROGRAM, SMALL, TINY
from manual import run_page

X64 = ("--target", "linux-x64")


def total(rows, column):
    return sum(int(row[column]) for row in rows if row[column])


def test_every_context_and_byte_is_accounted_for(jitfarm, releases):
    assembly = releases(9).assembly(SMALL)
    out = jitfarm.diff("--all-rows", "--assembly", SMALL, "dotnet:9", base="dotnet:9")

    for arch in ("x64", "arm64"):
        rows = out.rows(target=f"linux-{arch}")
        for column, release in (("base_bytes", releases(9)), ("diff_bytes", releases(10))):
            listings, tried = compile_directly(release, assembly, arch, jitfarm.folder)
            assert Counter(int(row[column]) for row in rows if row[column]) == Counter(
                sizes_in(listings)
            )
            assert len(rows) == tried
        statuses = Counter(row["status"] for row in rows)
        assert set(statuses) <= {"changed", "same", "missed"}
        assert statuses["changed"] and statuses["same"]
        assert all(row["estimated"] == "true" for row in rows if row["status"] != "missed")
    assert [jit["version"].split(".")[0] for jit in out.json["jits"]] == ["9", "10", "9", "10"]


def test_contexts_pair_across_overloads_releases_and_targets(jitfarm):
    out = jitfarm.diff("--all-rows", "--assembly", "System.Net.WebSockets", "dotnet:9",
                       base="dotnet:9")

    x64, arm64 = out.rows(target="linux-x64"), out.rows(target="linux-arm64")
    names = {row["context"]: row["method"] for row in x64 if row["tier"]}
    assert len({row["context"] for row in x64}) == len(x64)
    # Inlining differs by target, and with it the few instantiations that are needed.
    joined = [row for row in arm64 if row["tier"] and names.get(row["context"]) == row["method"]]
    assert len(joined) > 0.95 * len(names)
    assert max(Counter(row["method"] for row in x64).values()) > 1
    assert not out.rows(status="base-only") and not out.rows(status="diff-only")
    # .NET 9 calls a bool "ubyte" and .NET 10 does not.
    assert any("ubyte" in row["method"] for row in x64 if row["status"] == "same")


def test_a_jit_against_itself_changes_nothing(jitfarm):
    out = jitfarm.diff("--no-cache", "--assembly", SMALL, "dotnet:10")

    assert "0 of 4 compiles were cached" in out.process.stderr
    assert {row["status"] for row in out.rows()} <= {"missed"}
    assert out.json["verdict"] == "no diffs"
    assert "base and diff are the same JIT with the same options" in out.markdown


def test_renumbered_handles_are_no_change(jitfarm, releases):
    option = "JitEnablePhysicalPromotion=0"
    assembly = releases(10).assembly("System.Text.Json")
    out = jitfarm.diff(*X64, "--diff-option", option, assembly)

    def methods(*options):
        listings, _ = compile_directly(releases(10), assembly, "x64", jitfarm.folder, *options)
        return listings.split("; Assembly listing for method ")

    def code(listing):
        return re.findall(r"^ {7}([0-9A-F]+) ", listing, re.M)

    pairs = list(zip(methods(), methods(option), strict=True))
    other_code = sum(code(base) != code(diff) for base, diff in pairs)
    other_text = sum(base != diff for base, diff in pairs)
    assert len(out.rows(status="changed")) == other_code
    assert 0 < other_code < other_text / 10


def test_the_report_does_not_depend_on_the_workers(jitfarm):
    outputs = [
        jitfarm.diff(
            "--jobs", jobs, "--state", jitfarm.new_state(f"state{jobs}"), "--all-rows",
            "--assembly", SMALL, "--assembly", TINY, "dotnet:9", base="dotnet:9",
        ).files()
        for jobs in (1, 8)
    ]
    assert {"report.md", "report.json", "contexts.csv"} <= set(outputs[0])
    assert outputs[0] == outputs[1]


def test_every_target_is_measured(jitfarm):
    wide = ["linux-x64", "linux-arm64", "windows-x64", "windows-arm64", "osx-arm64"]
    narrow = ["windows-x86", "linux-arm"]
    targets = [word for target in wide + narrow for word in ("--target", target)]
    out = jitfarm.diff(*targets, "--all-rows", "--assembly", TINY, "dotnet:9", base="dotnet:9")

    for target in wide + narrow:
        rows = out.rows(target=target, status="changed") + out.rows(target=target, status="same")
        assert len(rows) > 0.9 * len(out.rows(target=target))
        assert all(int(row["base_bytes"]) >= int(row["base_instructions"]) > 0 for row in rows)
        assert all(bool(row["diff_perfscore"]) == (target in wide) for row in rows)
        assert f"## {target}\n" in out.markdown


def test_both_modes_compile_each_method_twice(jitfarm):
    out = jitfarm.diff(*X64, "--mode", "both", "--all-rows", "--assembly", TINY, "dotnet:9",
                       base="dotnet:9")

    minopts, fullopts = out.rows(tier="MinOpts"), out.rows(tier="FullOpts")
    assert total(minopts, "diff_bytes") > total(fullopts, "diff_bytes") > 0
    assert len({row["context"] for row in out.rows()}) == len(out.rows())
    assert "<summary>MinOpts (" in out.markdown and "<summary>FullOpts (" in out.markdown


def test_folders_and_libraries_serve_as_sides(jitfarm, releases):
    old, new = releases(9), releases(10)
    core_root = jitfarm.folder / "Core_Root"
    shutil.copytree(new.tools, core_root / "crossgen2", ignore=shutil.ignore_patterns("libclrjit*"))
    shutil.copy(new.x64_jit, core_root / "libclrjit.so")
    bare = shutil.copy(new.x64_jit, jitfarm.folder / "my jit.so")

    def rows(diff, *arguments):
        return jitfarm.diff(*X64, *arguments, old.assembly(TINY), base=old.tools, diff=diff).rows()

    expected = rows("dotnet:10")
    assert any(row["status"] == "changed" for row in expected)
    assert rows(core_root) == expected
    assert rows(bare, "--engine", new.crossgen2) == expected


def test_any_folder_of_assemblies_is_a_collection(jitfarm, releases):
    folder = jitfarm.folder / "my app"
    folder.mkdir()
    shutil.copy(releases(9).assembly(TINY), folder)

    out = jitfarm.diff(*X64, "--all-rows", folder, base="dotnet:9")
    assert {row["collection"] for row in out.rows()} == {"my app"}
    assert "is compiled against the framework of dotnet:10" in out.process.stdout

    referenced = jitfarm.diff(*X64, "--reference", "dotnet:9", folder, base="dotnet:9")
    in_place = jitfarm.diff(*X64, "--assembly", TINY, "dotnet:9", base="dotnet:9")
    assert [row["diff_bytes"] for row in referenced.rows()] == [
        row["diff_bytes"] for row in in_place.rows()
    ]


def test_engine_arguments_reach_one_side_and_architecture(jitfarm):
    out = jitfarm.diff("--diff-arg", "x64:--instruction-set x86-64-v3", "--assembly", SMALL,
                       "dotnet:10")

    assert out.rows(target="linux-x64", status="changed")
    assert not out.rows(target="linux-arm64", status="changed")
    assert "x86-64-v3" in out.markdown


def test_a_profile_travels_to_the_workers(jitfarm, releases):
    profile = next(releases(10).framework.parents[3].glob("**/*.mibc"))
    out = jitfarm.diff(*X64, "--diff-arg", f"--mibc={profile}", "--assembly", "System.Private.Uri",
                       "dotnet:10")

    changed = out.rows(status="changed")
    assert changed
    assert str(profile) in jitfarm.run("show", changed[0]["context"]).stdout


def test_options_that_a_jit_would_ignore_are_warned_of(jitfarm):
    out = jitfarm.diff(
        *X64, "--assembly", TINY, "dotnet:9", "--option", "JitEnableHeadTailMerge=0x1",
        "--base-option", "JitNoCSE=1", "--diff-option", "EnableHeadTailMerge=0",
        "--diff-option", "JitConstCSE=off", base="dotnet:9",
    )
    warnings = out.json["notices"]["warnings"]
    assert len(warnings) == 3
    for expected in ("base JIT has no option JitNoCSE", "diff JIT has no option EnableHeadTail",
                     "JitConstCSE=off is not a hexadecimal"):
        assert expected in " ".join(warnings) and expected in out.process.stderr


def test_a_value_written_with_0x_takes_effect(jitfarm):
    def changed(value):
        option = f"JitMaxLocalsToTrack={value}"
        return jitfarm.diff(*X64, "--diff-option", option, "--assembly", TINY, "dotnet:10").rows()

    assert changed("0x4") == changed("4") != []


def test_show_prints_a_diff_and_commands_that_reproduce_it(jitfarm):
    out = jitfarm.diff("--assembly", SMALL, "dotnet:9", base="dotnet:9")
    row = next(row for row in out.rows(target="linux-arm64", status="changed")
               if row["base_bytes"] != row["diff_bytes"])

    shown = jitfarm.run("show", "--target", "linux-arm64", row["context"]).stdout
    assert row["method"] in shown and re.search(r"^@@ ", shown, re.M)
    commands = re.findall(r"^To reproduce the \w+:\n(.*)$", shown, re.M)
    for command, column in zip(commands, ("base_bytes", "diff_bytes"), strict=True):
        again = subprocess.run(command, shell=True, cwd=jitfarm.folder, check=True,
                               capture_output=True, text=True)
        assert sizes_in(again.stdout) == [int(row[column])]

    listing = jitfarm.run("show", "--target", "linux-arm64", "--side", "base", row["context"])
    assert sizes_in(listing.stdout) == [int(row["base_bytes"])]
    assert jitfarm.run("show", row["context"]).stdout.count("To reproduce the base") == 2
    assert "contexts match ':.ctor('" in jitfarm.run("show", ":.ctor(", status=2).stderr
    assert "no context or method" in jitfarm.run("show", "NoSuchMethod", status=2).stderr


def test_report_writes_a_stored_run_again(jitfarm):
    out = jitfarm.diff(*X64, "--assembly", TINY, "dotnet:9", base="dotnet:9")
    first = out.files()
    shutil.rmtree(out.folder)

    jitfarm.run("report", "1", "--out", out.folder)
    assert out.files() == first
    assert "there is no run 2" in jitfarm.run("report", "2", status=2).stderr


def test_the_manual_page(jitfarm):
    first, shown, second = run_page("getting-started.md", PROGRAM, jitfarm.folder,
                                    jitfarm.environment)
    assert "linux-x64" in first and "linux-arm64" in first and "Report: out/report.md" in first
    assert "ParseQueryString" in shown and "To reproduce the diff" in shown
    assert "verdict: regressed" in second

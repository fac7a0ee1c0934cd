"""Release JITs find the contexts that differ, and only those go to the sides."""

import json

import pytest

import spmi
from farm import Farm
from harness import TINY

COUNT = 1200  # two shards
SAMPLE = 2 * 25
CHANGES = "3,4,500,1100"
SCREENED_OUT = COUNT - SAMPLE - 4


class Builds:
    """Each side's Checked and Release JIT. The diff's two have `change` built in."""

    def __init__(self, jitfarm, release=10, count=COUNT, **change):
        self.jitfarm = jitfarm
        folder = jitfarm.folder
        self.logs = {side: folder / f"{side}.log" for side in ("base", "diff")}
        self.collection = spmi.collection(folder / "a.mch", count)
        self.release = release
        self.build("base")
        self.build("diff", **change)

    def build(self, side, checked=None, release=None, **both):
        root = spmi.core_root(self.jitfarm.folder / side, self.release, CompileLog=self.logs[side],
                              **both, **checked or {})
        spmi.with_disassembler(root)
        spmi.release_jit(self.jitfarm.folder / f"{side}.so", **both, **release or {})

    def screens(self):
        return ["--screen-base", self.jitfarm.folder / "base.so",
                "--screen-diff", self.jitfarm.folder / "diff.so"]

    def whole(self, *flags, status=0):
        for log in self.logs.values():
            log.write_text("")
        return self.jitfarm.diff("--all-rows", *flags, self.collection, base="base", diff="diff",
                                 status=status)

    def screened(self, *flags, status=0):
        return self.whole(*self.screens(), *flags, status=status)

    def compiles(self):
        return [len(log.read_text().splitlines()) for log in self.logs.values()]

    def refusal(self, *flags):
        return self.screened(*flags, status=2).process.stderr


@pytest.fixture
def builds(jitfarm):
    return Builds(jitfarm, Change=CHANGES)


@pytest.fixture
def small(jitfarm):
    return Builds(jitfarm, count=60, Change=CHANGES)


def without_notes(rows):
    return [{key: row[key] for key in row if key != "note_diff"} for row in rows]


def screened_out(out):
    return [row["context"] for row in out.rows() if row["note_diff"].startswith("screened out")]


def test_with_a_cached_base_the_figures_are_those_of_a_whole_run(builds):
    whole = builds.whole()
    out = builds.screened()
    assert builds.compiles() == [0, 4 + SAMPLE]
    assert without_notes(out.rows()) == without_notes(whole.rows())
    assert out.json["targets"] == whole.json["targets"]
    assert len(out.rows(note_diff="screened out; has the base's figures")) == SCREENED_OUT
    for text in (out.markdown, out.process.stdout, json.dumps(out.json),
                 (out.folder / "comment.md").read_text()):
        assert "This run was screened. The sides compiled 54 of 1,200 contexts" in text
        assert "Asserts were not looked for in the other 1,146" in text
        assert "Only the totals of size" not in text
    assert "screened" not in whole.markdown

    again = builds.screened()
    assert again.rows() == out.rows() and builds.compiles() == [0, 0]
    assert "4 of 4 compiles" in again.process.stderr
    assert "+       mov      dword ptr" in builds.jitfarm.run("show", 3).stdout
    assert "do not differ" in builds.jitfarm.run("show", screened_out(out)[0]).stdout


def test_without_a_cached_base_only_the_sizes_are_whole_and_the_report_says_so(jitfarm):
    builds = Builds(jitfarm, 9, Change=CHANGES)
    out = builds.screened("--fail-if-worse", "spills=50%")
    assert builds.compiles() == [4 + SAMPLE] * 2
    assert "their percentages leave out 1,146 contexts screened out" in out.markdown
    assert "this leaves out 1,146 contexts screened out" in json.dumps(out.json)
    left_out = out.rows(note_diff="screened out; has only its size")
    assert len(left_out) == SCREENED_OUT
    assert {(row["status"], row["base_perfscore"], row["diff_spills"]) for row in left_out} == {
        ("same", "", "")
    }

    whole = builds.whole()
    assert builds.compiles() == [COUNT] * 2  # a shortlist does not pass for a whole side
    assert out.rows(status="changed") == whole.rows(status="changed")
    sizes = [[(row["context"], row["base_bytes"], row["diff_bytes"]) for row in each.rows()]
             for each in (out, whole)]
    assert sizes[0] == sizes[1]
    assert screened_out(builds.screened("--no-cache")) == screened_out(out)


@pytest.mark.parametrize("hidden, status", [
    ({"ChangeConstant": "1001-1200"}, 0), ({"FaultAssert": "1-300"}, 1),
])
def test_a_difference_that_the_screen_hides_is_caught_and_everything_is_compiled(
    builds, hidden, status
):
    builds.build("diff", Change=CHANGES, checked=hidden)
    out = builds.screened(status=status)
    assert builds.compiles()[1] > COUNT
    for text in (out.markdown, out.process.stderr):
        assert "The screen of run 1 failed its check, so this run compiles everything" in text
        assert "the screen hid a difference in context" in text
    assert "This run was screened" not in out.markdown
    assert out.rows() == builds.whole(status=status).rows()
    assert "the screen hid a difference" in builds.jitfarm.run("report", 1, status=1).stdout


def test_an_assert_outside_the_sample_is_not_found_so_a_gate_on_failures_is_crossed(small):
    context = screened_out(small.screened())[0]
    small.build("diff", Change=CHANGES, checked={"FaultAssert": context})
    assert not small.screened().rows(status="failed")
    gated = small.screened("--fail-if-worse", "failures=0", status=1)
    assert "cannot be checked, since in a.mch asserts were not looked for" in gated.process.stdout
    assert small.whole(status=1).rows(status="failed", context=context)


def test_what_a_screening_jit_or_the_cached_base_cannot_compile_goes_to_the_sides(jitfarm):
    builds = Builds(jitfarm, 9, count=60, Change=CHANGES)
    asserting, crashing, missing, release_only = screened_out(builds.screened())[10:14]
    builds.build("base", checked={"FaultAssert": asserting})
    builds.build("diff", Change=CHANGES, FaultMiss=missing, release={"FaultError": release_only},
                 checked={"FaultAssert": asserting}, FaultSegv=crashing)
    whole = builds.whole(status=1)
    out = builds.screened(status=1)
    assert without_notes(out.rows()) == without_notes(whole.rows())
    assert {row["context"] for row in out.rows(status="failed")} == {asserting, crashing}
    assert out.rows(status="missed", context=missing)
    assert f"and the sides did not, in context {release_only}." in out.markdown
    assert "This run was screened" in out.markdown


def test_a_screen_whose_code_is_not_its_sides_is_warned_of(builds):
    assert "different sizes" not in builds.screened().markdown
    builds.build("diff", Change=CHANGES, release={"ChangePercent": 1})
    markdown = builds.screened().markdown
    assert "The diff JIT and its screening JIT make code of different sizes" in markdown
    assert "The base JIT and its" not in markdown


def test_options_and_a_selection_reach_the_screen(jitfarm):
    builds = Builds(jitfarm, ChangePercent=0)
    out = builds.screened("--diff-option", "Change=7,1190", "--option", "JitGCDump=*",
                          "--contexts", "1-100")
    assert [row["context"] for row in out.rows(status="changed")] == ["7"]
    assert len(out.rows()) == 100 and builds.compiles() == [26, 26]


def test_only_compiles_what_a_screened_run_found(builds):
    builds.screened()
    out = builds.jitfarm.folder / "again"
    process = builds.jitfarm.run("diff", "--only", "latest", "--out", out)
    assert "4 of 4" in process.stdout and "screened" not in process.stdout
    process = builds.jitfarm.run("diff", "--only", 1, "--out", out, *builds.screens())
    assert "The sides compiled 4 of 4" in process.stdout


def test_a_farm_screens_and_falls_back_as_one_machine_does(small):
    small.logs = dict.fromkeys(small.logs, "/dev/null")
    small.build("base")
    small.build("diff", Change=CHANGES)
    folder = small.jitfarm.folder
    work = [*small.screens(), "--all-rows", small.collection]
    sides = {"base": folder / "base", "diff": folder / "diff"}
    flags = ["--base", sides["base"], "--diff", sides["diff"]]
    with Farm(small.jitfarm) as farm:
        farm.start_worker("w")
        assert farm.diff(*flags, *work).files() == small.jitfarm.diff(*work, **sides).files()
        assert "--detach" in farm.client("diff", "--detach", *flags, *work, status=2)

        plan = farm.get("/api/v1/runs/1/record")["plan"]
        assert plan["format"] == 2 and plan["toolchains"][0].pop("screen")
        status, body = farm.http("POST", "/api/v1/runs", json.dumps(plan).encode(),
                                 token=farm.token("submit"))
        assert status == 400 and b"needs a screen" in body

        small.build("diff", Change=CHANGES, checked={"ChangePercent": 20})
        assert "this run compiles everything" in farm.diff(*flags, *work).markdown


def test_an_option_that_only_a_checked_jit_has_is_refused(small):
    for flag in ("--diff-option", "--option"):
        assert "screening JIT: it has no option JitStress," in small.refusal(flag, "JitStress=2")
    assert small.compiles() == [0, 0]
    assert "has no option JitTypo and will" in small.screened("--option=JitTypo=1").markdown


def test_a_release_build_of_another_commit_is_refused(small):
    def stamp(path, commit):
        with open(small.jitfarm.folder / path, "ab") as file:
            file.write(f"\0@(#)Version 10.0.0 @Commit: {commit * 40}\0".encode())

    for path, commit in [("base/libclrjit.so", "a"), ("base.so", "a"), ("diff/libclrjit.so", "b")]:
        stamp(path, commit)
    small.screened()
    stamp("diff.so", "a")
    assert f"built from commit {'a' * 12} and the diff JIT from {'b' * 12}" in small.refusal()


def test_one_screening_jit_for_two_different_sides_is_refused(small):
    assert "screening JITs are the same" in small.refusal("--screen-diff", "base.so")


def test_a_checked_screen_is_warned_of(small):
    assert "saves no time" in small.screened("--screen-base", "base").process.stderr


@pytest.mark.parametrize("flags, complaint", [
    (["--compare", "binary"], "goes with --compare listings"),
    (["--method", "Method3"], "does not go with --method"),
    (["--diff-arg=-target x64"], "different engine arguments"),
    (["--screen-diff", "absent.so"], "no file or folder absent.so"),
    (["--screen-diff", "a.mch"], "cannot serve as a JIT"),
])
def test_wrong_flags(small, flags, complaint):
    assert complaint in small.refusal(*flags)


def test_it_needs_two_screens_an_mch_a_disassembler_and_details(small, releases):
    assert "give both" in small.whole("--screen-base", "base.so", status=2).process.stderr
    releases(10)
    assemblies = small.jitfarm.diff(*small.screens(), "--assembly", TINY, "dotnet:10", status=2)
    assert "only .mch files can be screened" in assemblies.process.stderr
    (small.jitfarm.folder / "diff" / spmi.DISASSEMBLER).unlink()
    assert f"screening or --compare binary needs {spmi.DISASSEMBLER}" in small.refusal()
    assert ".NET 9 or later" in Builds(small.jitfarm, 8, Change=3).refusal()

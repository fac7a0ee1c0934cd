"""Diffs of .mch collections, under the stand-in superpmi."""

import os
import re
import shutil
import subprocess

import pytest

import spmi
from farm import Farm
from harness import SHARED, TINY, Output, Release

EACH_RELEASE = pytest.mark.parametrize("release", [3, 8, 9, 10])


def statuses(out):
    return {int(row["context"]): row["status"] for row in out.rows()}


def check_compared(rows):
    for row in rows:
        context = int(row["context"])
        assert row["method"] == spmi.method(context)
        assert int(row["base_bytes"]) == spmi.code_bytes(context)


def test_inspect_counts_contexts_and_checks_the_table(jitfarm, tmp_path):
    path = spmi.collection(tmp_path / "a.linux.arm64.mch", 30)
    toc = tmp_path / "a.linux.arm64.mch.mct"
    toc.write_bytes(spmi.table_of_contents(path.read_bytes()))
    printed = jitfarm.run("inspect", path).stdout
    assert "30 contexts" in printed and "linux-arm64" in printed and "agrees" in printed

    spmi.collection(path, 31)
    assert "stale: it lists 30 contexts, but the collection has 31" in jitfarm.run(
        "inspect", path).stdout
    path.write_bytes(path.read_bytes()[:-3])
    assert "truncated at byte offset 555" in jitfarm.run("inspect", path, status=2).stderr


def test_inspect_reads_past_4_gb(jitfarm):
    """The file is in memory and nearly all holes; its damage lies beyond what 32 bits can count."""
    padding = 64 << 20
    head = b"mc" + (padding + 6).to_bytes(4, "little") + b"\1" + padding.to_bytes(4, "little")
    with open(os.memfd_create("big.mch"), "wb") as file:
        for _ in range(65):
            file.write(head)
            file.seek(padding, os.SEEK_CUR)
            file.write(b"B42")
        end = file.tell()
        file.write(b"not a record")
        file.flush()
        path = f"/proc/{os.getpid()}/fd/{file.fileno()}"
        message = jitfarm.run("inspect", path, status=2).stderr
    assert end > 1 << 32 and f"corrupt at byte offset {end}, in context 66" in message


@EACH_RELEASE
def test_contexts_keep_their_numbers_and_figures_across_shards(jitfarm, tmp_path, release):
    log = tmp_path / "starts"
    base = spmi.core_root(tmp_path / "base", release, StartLog=log)
    diff = spmi.core_root(tmp_path / "diff", release, Change="1,1000-1001,2100", ChangeConstant=7)
    path = spmi.collection(tmp_path / "a.mch", 2100)
    out = jitfarm.diff(path, "--all-rows", base=base, diff=diff)

    assert len(out.rows()) == 2100
    check_compared(out.rows())
    changed = {int(row["context"]): row for row in out.rows(status="changed")}
    assert sorted(changed) == [1, 7, 1000, 1001, 2100]
    colder = changed[1001]
    assert (colder["base_spills"], colder["diff_spills"]) == ("1", "2")
    assert (colder["base_spill_weight"], colder["diff_spill_weight"]) == ("400", "50")
    assert "JitEnableNoWayAssert=1 JitNoForceFallback=1 JitAlignLoops=0" in out.markdown
    assert "Spill weight" in out.markdown
    if release >= 9:
        assert (colder["diff_LoopsCloned"], colder["diff_perfscore"]) == ("1", "7.25")
        assert colder["base_resolution_weight"] == "100" and "LoopsCloned" in out.markdown
    assert log.read_text().count("started") == 3


@EACH_RELEASE
def test_each_fault_in_a_shard_costs_its_own_context(jitfarm, tmp_path, release):
    faults = {
        "FaultMiss": "1,5-6", "FaultLateAssert": 9, "FaultAssert": 10, "FaultSegv": 20,
        "FaultHang": 30, "FaultLateMiss": 33, "FaultError": 35, "FaultNoCode": 36,
        "FaultTwice": 37, "FaultCaughtSegv": 38,
    }
    base = spmi.core_root(tmp_path / "base", release, FaultMiss="5,40")
    diff = spmi.core_root(tmp_path / "diff", release, Change="8,11,21,31", **faults)
    path = spmi.collection(tmp_path / "a.mch", 40)
    out = jitfarm.diff(path, "--all-rows", "--hang-limit-s", 2, base=base, diff=diff, status=1)

    rows = {int(row["context"]): row for row in out.rows()}
    assert {n: row["outcome_diff"] for n, row in rows.items() if row["note_diff"]} == {
        1: "missed", 5: "missed", 6: "missed", 9: "assert", 10: "assert", 20: "crash",
        30: "hang", 33: "missed", 35: "error", 36: "missed", 38: "crash",
    }
    assert [n for n, row in rows.items() if row["outcome_base"] != "compiled"] == [5, 40]
    assert [n for n, row in rows.items() if row["status"] == "changed"] == [8, 11, 21, 31]
    assert len(out.rows(status="same")) == 40 - 12 - 4
    check_compared(out.rows(status="same"))
    assert "SIGSEGV" in rows[20]["note_diff"]
    assert "assert in 2 contexts" in out.process.stdout
    assert "Assertion failed 'node != nullptr'" in out.process.stdout


def count_compiles(jitfarm, tmp_path, release, fault, step):
    """Every method has one size, and every `step`th misses on the diff side."""
    log = tmp_path / "compiles"
    missed = range(step, 601, step)
    base = spmi.core_root(tmp_path / "base", release, EqualSizes=1)
    diff = spmi.core_root(
        tmp_path / "diff", release, EqualSizes=1, CompileLog=log, ChangeConstant="7,301",
        **{fault: ",".join(map(str, missed))},
    )
    out = jitfarm.diff(spmi.collection(tmp_path / "a.mch", 600), base=base, diff=diff)
    assert statuses(out) == {7: "changed", 301: "changed", **{n: "missed" for n in missed}}
    assert all("find Item" in row["note_diff"] for row in out.rows(status="missed"))
    for side in ("base", "diff"):
        assert f"method {spmi.method(599)}" in jitfarm.run("show", "--side", side, 599).stdout
    return log.read_text().count("compiled")


@pytest.mark.parametrize("step", [100, 2], ids=["1%", "50%"])
@pytest.mark.parametrize("fault", ["FaultEarlyMiss", "FaultMiss", "FaultLateMiss"])
def test_with_any_share_of_misses_each_context_is_compiled_once(jitfarm, tmp_path, fault, step):
    assert count_compiles(jitfarm, tmp_path, 10, fault, step) == 600


def test_without_names_a_listing_of_equal_size_is_not_taken_on_trust(jitfarm, tmp_path):
    """Release 8 names no methods, so those that compiled go again, without the misses."""
    assert count_compiles(jitfarm, tmp_path, 8, "FaultLateMiss", 2) == 600 + 300


def test_the_stand_in_of_10_prints_a_miss_after_the_next_footer(tmp_path):
    """The two tests above rely on this order, which is that of a Checked JIT of 10."""
    spmi.core_root(tmp_path, FaultEarlyMiss=2, JitDisasm="*", JitUnwindDump="*")
    spmi.collection(tmp_path / "a.mch", 3)
    command = ["./superpmi", "libclrjit.so", "a.mch"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall("^(?:; Total|Unwind|MISSING)", printed, re.M) == [
        "; Total", "Unwind", "; Total", "MISSING", "Unwind",
    ]


def test_a_sides_own_option_wins_over_one_for_both(jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root")
    options = ["--option", "Change=1", "--diff-option", "Change=1-2"]
    out = jitfarm.diff(spmi.collection(tmp_path / "a.mch", 3), *options, base=root, diff=root)
    assert statuses(out) == {2: "changed"}


def test_a_crash_that_no_context_repeats_alone_still_fails_the_run(jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root")
    path = spmi.collection(tmp_path / "a.mch", 4)
    out = jitfarm.diff(
        path, "--diff-option", "FaultLaterSegv=3", "--all-rows", base=root, diff=root, status=1
    )
    assert len(out.rows(status="same")) == 4
    assert re.search("SIGSEGV near context [23], but no context does that", out.process.stdout)


def test_a_second_run_reuses_the_slices_and_every_side_that_did_not_crash(jitfarm, tmp_path):
    logs = {side: tmp_path / f"{side}.log" for side in ("base", "diff")}
    base = spmi.core_root(tmp_path / "base", StartLog=logs["base"])
    diff = spmi.core_root(tmp_path / "diff", StartLog=logs["diff"], FaultSegv=1)
    path = spmi.collection(tmp_path / "a.mch", 1)
    jitfarm.diff(path, base=base, diff=diff, status=1)
    first_starts = [log.read_text().count("started") for log in logs.values()]
    memo = next((jitfarm.state / "slices").iterdir())
    written = memo.stat().st_mtime_ns
    jitfarm.diff(path, base=base, diff=diff, status=1)
    starts = [log.read_text().count("started") for log in logs.values()]
    assert starts == [1, 2 * first_starts[1]]
    assert memo.stat().st_mtime_ns == written

    times = path.stat()
    path.write_bytes(spmi.collection_bytes(2)[times.st_size:])
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    out = jitfarm.diff(path, "--all-rows", base=base, diff=diff)
    assert [row["method"] for row in out.rows()] == [spmi.method(2)]


def test_a_bare_jit_a_folder_of_collections_and_a_list_of_contexts(jitfarm, tmp_path):
    engine = spmi.core_root(tmp_path / "root") / "superpmi"
    (tmp_path / "mine.so").write_bytes(spmi.jit_bytes())
    spmi.collection(tmp_path / "all/a.mch", 1200)
    spmi.collection(tmp_path / "all/b.windows.arm64.mch", 1100)
    (tmp_path / "some.mcl").write_bytes(b"\xef\xbb\xbf1100\r\n1001-1002\r\n\r\n")
    sides = {"base": "mine.so", "diff": "mine.so"}
    arguments = ["all", "--engine", engine, "--diff-option", "Change=1100", "--all-rows"]
    out = jitfarm.diff(*arguments, "--contexts", "some.mcl", **sides)
    check_compared(out.rows())
    assert [(row["context"], row["status"]) for row in out.rows(target="windows-arm64")] == [
        ("1001", "same"), ("1002", "same"), ("1100", "changed"),
    ]
    assert len(out.rows(collection="a.mch", target=f"linux-{spmi.HOST_ARCH}")) == 3
    refused = jitfarm.diff(*arguments, "--contexts", "1101", status=2, **sides)
    assert "b.windows.arm64.mch has no context 1101: it has 1100" in refused.process.stderr


def test_a_folder_is_searched_for_collections_unless_it_holds_assemblies(jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root", Change=1)
    spmi.collection(tmp_path / "all/deep/a.mch", 1)
    spmi.collection(tmp_path / "all/b.mc", 1)
    out = jitfarm.diff("all", "--base-option", "Change=2", base=root, diff=root)
    assert sorted(row["collection"] for row in out.rows()) == ["a.mch", "b.mc"]

    shutil.copy(Release(10).assembly(TINY), tmp_path / "all")
    out = jitfarm.diff("all", "--target", "linux-x64", "--reference", "dotnet:10", "--all-rows")
    assert out.rows() and all(row["context"].startswith(TINY) for row in out.rows())


@pytest.mark.parametrize("release", [8, 9, 10])
def test_binary_comparison_gives_superpmis_verdicts_and_caches_nothing(jitfarm, tmp_path, release):
    root = spmi.with_disassembler(spmi.core_root(tmp_path / "root", release))
    path = spmi.collection(tmp_path / "a.mch", 20)
    options = ["Change=3", "ChangeData=4", "FaultMiss=6", "FaultAssert=7", "FaultSegv=9"]
    arguments = [word for option in options for word in ("--diff-option", option)]
    out = jitfarm.diff(path, "--compare", "binary", *arguments, base=root, diff=root, status=1)

    assert statuses(out) == {3: "changed", 4: "changed", 6: "missed", 7: "failed", 9: "failed"}
    assert [(row["outcome_base"], row["outcome_diff"]) for row in out.rows(status="failed")] == [
        ("compiled", "assert"), ("compiled", "crash"),
    ]
    assert out.rows(context="9")[0]["method"] == spmi.method(9)
    check_compared(out.rows(status="changed"))
    assert "+       mov      dword ptr [rbp-0x04], eax" in out.markdown
    if release >= 9:
        assert "has no listing" in jitfarm.run("show", 5, "--side", "base", status=2).stderr
        assert "-c 5 " in jitfarm.run("show", 5).stdout

    listed = jitfarm.diff(path, "--diff-option", "ChangeData=4", base=root, diff=root)
    assert statuses(listed) == {} and "0 of 2 compiles were cached" in listed.process.stderr


def test_repro_and_dump_work_from_what_the_run_stored(jitfarm, tmp_path):
    base = spmi.core_root(tmp_path / "base")
    diff = spmi.core_root(tmp_path / "the diff", Change=1003, FaultAssert=1005)
    path = spmi.collection(tmp_path / "a.mch", 1010)
    jitfarm.diff(path, base=base, diff=diff, status=1)
    path.unlink()

    script = jitfarm.run("repro", 1005).stdout
    assert "1 contexts" in jitfarm.run("inspect", "repro-1005.mc").stdout
    ran = subprocess.run(["sh"], input=script, capture_output=True, text=True)
    assert ran.returncode == 1
    assert ran.stdout.count("; Total bytes of code") == 1
    assert f"Assertion failed 'node != nullptr' in '{spmi.method(1005)}'" in ran.stdout

    shutil.rmtree(diff)
    assert "-Final cost 8\n+Final cost 9\n" in jitfarm.run("show", "--dump", 1003).stdout
    assert "START compiling" in jitfarm.run("show", "--dump", "--side", "base", 1003).stdout


def test_a_sandboxed_worker_gets_only_its_slice_and_any_client_can_reproduce(jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root", Change=1002)
    base = spmi.core_root(tmp_path / "base", release=3)
    path = spmi.collection(tmp_path / "a.mch", 1005)
    with Farm(jitfarm) as farm:
        worker = farm.start_worker("worker")
        out = farm.diff("--base", base, "--diff", root, "--contexts", "1001-1005", path)
        assert statuses(out) == {1002: "changed"}
        cached = [file.read_bytes() for file in worker.folder.glob("cache/**/*") if file.is_file()]
        assert [file for file in cached if file.startswith(b"mc")] == [path.read_bytes()[-5 * 18:]]
        dump = farm.client("show", "--dump", 1002, "--state", tmp_path / "other", token="read")
        assert "-Final cost 7\n" in dump


def test_replay_reports_the_failures_of_each_combination(jitfarm, tmp_path):
    root = spmi.core_root(
        tmp_path / "root", FaultStress=2, FaultAssert="3,4", FaultSegv=8, FaultMiss=9
    )
    path = spmi.collection(tmp_path / "a.mch", 10)
    matrix = ["--matrix", "JitStressRegs=1,2", "--matrix", "JitStress=0x1"]
    printed = jitfarm.run("replay", "--jit", root, *matrix, path, status=1).stdout
    assert "JitStressRegs=1 JitStress=1: passed" in printed
    assert "JitStressRegs=2 JitStress=1: FAILED" in printed
    assert "10 contexts, 6 compiled, 1 missed, 2 assert, 1 crash" in printed
    assert "assert in 2 contexts: Assertion failed 'node != nullptr' during 'Lowering'" in printed
    assert "SIGSEGV; 8 of a.mch" in printed

    script = jitfarm.run("repro", "--run", 2, 3).stdout
    assert subprocess.run(["sh"], input=script, capture_output=True, text=True).returncode == 1


def test_what_cannot_work_is_said_plainly(jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root")
    old = spmi.core_root(tmp_path / "old", release=3)
    (old / f"libclrjit_win_x86_{spmi.HOST_ARCH}.so").write_bytes(spmi.jit_bytes(3))
    path = spmi.collection(tmp_path / "a.mch", 5)
    (tmp_path / "cut.mch").write_bytes(path.read_bytes()[:40])
    (tmp_path / "clrjit.dll").write_bytes(b"MZ" + bytes(200))

    def refusal(*arguments, base=root, diff=root):
        return jitfarm.diff(*arguments, base=base, diff=diff, status=2).process.stderr

    assert "truncated at byte offset 40" in refusal("cut.mch")
    assert "on a.mch: the JIT and superpmi have different JIT-EE versions" in refusal(
        path, "--diff-option", "WrongVersion=1")
    assert "crashes before it compiles" in refusal(path, "--diff-option", "WrongVersion=2")
    assert "built to run on Windows" in refusal(path, diff="clrjit.dll")
    assert "needs libcoredistools.so beside superpmi" in refusal(path, "--compare", "binary")
    assert "cannot replay a 32-bit collection" in refusal(
        spmi.collection(tmp_path / "a.windows.x86.mch", 5), base=old, diff=old)


def test_a_stale_table_and_a_collection_of_misses_are_warned_of(jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root")
    few = spmi.collection(tmp_path / "few.mch", 3)
    many = spmi.collection(tmp_path / "many.mch", 9)
    (tmp_path / "many.mct").write_bytes(spmi.table_of_contents(few.read_bytes()))
    out = jitfarm.diff(few, many, "--diff-option", "FaultMiss=1-3", base=root, diff=root)
    assert "many.mct is stale" in out.process.stderr
    assert "Every context of few.mch" in out.process.stdout and "Every context of" in out.markdown
    assert "Every context of many.mch" not in out.process.stdout


def test_report_renders_a_details_file_that_superpmi_wrote(jitfarm, tmp_path):
    spmi.with_disassembler(spmi.core_root(tmp_path, jit="base.so"))
    spmi.core_root(tmp_path, jit="diff.so", Change="3,4", FaultMiss=5)
    spmi.collection(tmp_path / "a.mch", 9)
    command = "./superpmi -a -details a.csv base.so diff.so a.mch".split()
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    (tmp_path / "a.csv").write_bytes((tmp_path / "a.csv").read_bytes()[:-60])
    out = Output(tmp_path / "out", jitfarm.run("report", "a.csv", "--out", "out", status=1))
    assert statuses(out) == {3: "changed", 4: "changed", 5: "missed", 9: "damaged"}
    check_compared(out.rows(status="changed"))
    assert "line 10 of the -details file is torn" in out.markdown

    (tmp_path / "other.csv").write_text("a,b\n")
    assert "no column 'Context'" in jitfarm.run("report", "other.csv", status=2).stderr


@pytest.mark.skipif(not SHARED.exists(), reason="the shared cases are absent")
def test_report_gives_the_answers_of_the_shared_cases(jitfarm, tmp_path):
    def report(name, status=0):
        path = SHARED / "data/cases" / name
        return Output(tmp_path / "out", jitfarm.run("report", path, "--out", "out", status=status))

    mixed = report("11-missed-contexts/mixed.details.csv", status=1)
    assert statuses(mixed) == {1: "changed", 3: "missed", 4: "missed", 5: "missed", 6: "failed"}
    for figure in ("+0.40%", "+5.00%", "+2.47%", "33.33%"):
        assert figure in mixed.markdown
    assert "verdict: no data" in report("11-missed-contexts/allmissed.details.csv").process.stdout

    names = report("12-csv-utf8-names/details.csv")
    assert "-4.67%" in names.markdown and "-24/+10" in names.markdown and names.json
    assert [row["method"] for row in names.rows()][1:] == [
        "Map.Say:\u201dhi\u201d(System.String)", "Map.Say:Raw\ufffd\ufffd(int)",
    ]

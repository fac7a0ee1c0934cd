"""query, join and bisect, and the inner loop of diff --only."""

import json
import re

import spmi
from farm import Farm
from harness import PROGRAM, TINY, Output
from manual import run_page


def ask(jitfarm, *arguments):
    return json.loads(jitfarm.run(*arguments, "--json").stdout)


def growth(row):
    return int(row["diff_bytes"]) - int(row["base_bytes"])


def stand_in_diff(jitfarm, *flags, contexts=60, status=0, **built_in):
    spmi.core_root(jitfarm.folder / "base")
    spmi.core_root(jitfarm.folder / "diff", **built_in)
    spmi.collection(jitfarm.folder / "a.mch", contexts)
    return jitfarm.diff(*flags, "a.mch", base="base", diff="diff", status=status)


def test_the_manual_page_and_a_method_that_goes_opposite_ways(jitfarm, releases):
    releases(10)
    _, queried, joined, shown, bisected = run_page(
        "hunts.md", PROGRAM, jitfarm.folder, jitfarm.environment
    )
    out = Output(jitfarm.folder / "out")
    x64, arm64 = (
        {row["context"]: row for row in out.rows(target=target, status="changed")}
        for target in ("linux-x64", "linux-arm64")
    )
    worse = [row for row in arm64.values() if growth(row) > 0 and "Encoder" in row["method"]]
    worse.sort(key=lambda row: -growth(row) / int(row["base_bytes"]))
    assert re.findall(rf"{TINY}:[0-9a-f]{{12}}", queried) == [row["context"] for row in worse[:5]]

    both = x64.keys() & arm64.keys()
    opposite = {each for each in both if growth(x64[each]) * growth(arm64[each]) < 0}
    [join] = out.json["joins"]
    assert join["counts"]["opposite"] == len(opposite) > 0
    assert join["counts"]["second-only"] == len(arm64.keys() - x64.keys())
    assert sum(join["counts"].values()) == len(x64.keys() | arm64.keys())
    assert f"{len(opposite)} smaller on one and larger on the other" in out.markdown

    context = join["methods"][0]["targets"][0]["context"]
    assert context in opposite and context in joined
    for target, row in [("linux-x64", x64[context]), ("linux-arm64", arm64[context])]:
        assert target in shown
        assert f"{int(row['base_bytes']):,} -> {int(row['diff_bytes']):,}" in shown
    assert "first in JIT 2 " in bisected and "first in JIT 3 " in bisected

    pattern = next(iter(x64.values()))["pattern"].removeprefix("'")
    rows = ask(jitfarm, "query", 1, "--target", "linux-x64", f"--pattern={pattern}")["rows"]
    assert {row["context"] for row in rows} == {
        each for each, row in x64.items() if pattern.lower() in row["pattern"].lower()
    }


def test_bisect_finds_two_planted_changes_among_32_real_sides(jitfarm, releases):
    first, second = "JitRLCSEGreedy=1", "JitEnableHeadTailMerge=0"
    work = ["--target", "linux-x64", releases(10).assembly(TINY)]
    # A limit far above what these methods need makes every side another compile.
    (jitfarm.folder / "jits").write_text("\r\n".join(
        f"dotnet:10 JitMaxLocalsToTrack={0x400 + number:x} {first * (number >= 10)} "
        f"{second * (number >= 23)}" for number in range(1, 33)
    ))
    after_first = jitfarm.diff("--diff-option", first, *work)
    after_both = jitfarm.diff("--diff-option", first, "--diff-option", second, *work)
    early, all_ = ({row["context"] for row in out.rows() if growth(row) > 0}
                   for out in (after_first, after_both))

    answer = ask(jitfarm, "bisect", 2, "--list", "jits")
    found = {each["context"]: (each["finding"], each["jit"]) for each in answer["regressions"]}
    assert found == {each: ("found", 10 if each in early else 23) for each in all_}
    assert {jit for _, jit in found.values()} == {10, 23}
    assert max(each["compiles"] for each in answer["regressions"]) <= 6
    assert answer["compiles"] == sum(jit["run"] is not None for jit in answer["jits"]) <= 11


def test_bisect_tells_what_it_cannot_pin_down(jitfarm):
    stand_in_diff(jitfarm, status=1, Change="1,2,3,5,7,9", FaultAssert=20)
    jits = [
        "base Change=1",
        "base Change=1,5",
        "base Change=1,3 FaultMiss=9",
        "base Change=1,3,5,9 FaultAssert=20",
    ]
    answer = ask(jitfarm, "bisect", 1, *jits)
    assert {
        each["context"]: (each["finding"], each["earliest_jit"], each["jit"], each["falls_at"])
        for each in answer["regressions"]
    } == {
        "1": ("in-first", 1, 1, None),
        "3": ("found", 3, 3, None),
        "5": ("found", 2, 2, 3),
        "7": ("in-none", None, None, None),
        "9": ("undecided", 3, 4, None),
        "20": ("found", 4, 4, None),
    }
    jitfarm.run("report", answer["jits"][0]["run"], "--all-rows", "--out", "probe")
    assert len(Output(jitfarm.folder / "probe").rows()) == 6

    text = jitfarm.run("bisect", 1, *jits).stdout
    for said in ["already in JIT 1", "falls at JIT 3", "Not monotone: 1 regression", "in no JIT",
                 "undecided, as JITs 3 to 3 gave no result", "4 compiles"]:
        assert said in text

    alone = ["bisect", 1, "--method", spmi.method(5), *jits]
    assert [ask(jitfarm, *alone, *every)["regressions"][0]["jit"]
            for every in ([], ["--every"])] == [4, 2]
    assert "no file or folder 'gone'" in jitfarm.run("bisect", 1, "base", "gone", status=2).stderr
    assert "no such regression" in jitfarm.run(
        "bisect", 1, "--at-least", 4, "base", status=2
    ).stderr


def test_a_query_filters_ranks_and_exports(jitfarm):
    rows = stand_in_diff(jitfarm, Change="1-12,30", FaultMiss=40).rows(status="changed")

    def contexts(*flags):
        return [int(row["context"]) for row in ask(jitfarm, "query", *flags)["rows"]]

    by_percent = sorted(rows, key=lambda row: -abs(growth(row)) / int(row["base_bytes"]))
    assert contexts("--order", "percent") == [int(row["context"]) for row in by_percent] + [40]
    assert contexts("--order", "place", "--reverse", "--limit", 2) == [40, 30]
    assert contexts("--worse", "--metric", "spills") == [1, 3, 5, 7, 9, 11]
    assert contexts("--better", "--metric", "instructions", "--method", "METHOD1") == [10, 12]
    assert contexts("--at-least", "20%") == [7]
    assert contexts("--status", "missed,failed") == [40]
    assert "3 of 14 matching contexts" in jitfarm.run("query", "--limit", 3).stdout

    jitfarm.run("query", "--better", "--order", "percent", "--mcl", "better.mcl")
    assert (jitfarm.folder / "better.mcl").read_text() == "2\n4\n6\n8\n10\n12\n30\n"
    for flags, complaint in [
        (["--method", "nothing", "--mcl", "none.mcl"], "empty .mcl"),
        (["--metric", "size"], "no metric 'size'; choose from: "),
        (["--target", "linux-x86"], f"choose from: linux-{spmi.HOST_ARCH}"),
        (["--status", "same"], "no status 'same'"),
        (["--at-least", "lots"], "a number such as"),
    ]:
        assert complaint in jitfarm.run("query", *flags, status=2).stderr
    assert not (jitfarm.folder / "none.mcl").exists()
    assert "two different targets" in jitfarm.run("join", status=2).stderr


def test_collections_of_different_targets_are_joined_by_name(jitfarm):
    kind = {"x64": "unix", "arm64": "universal"}[spmi.OTHER_ARCH]
    cross = f"libclrjit_{kind}_{spmi.OTHER_ARCH}_{spmi.HOST_ARCH}.so"
    spmi.core_root(jitfarm.folder / "base")
    spmi.core_root(jitfarm.folder / "base", jit=cross)
    spmi.core_root(jitfarm.folder / "diff", Change="1,2,4,5,12")
    spmi.core_root(jitfarm.folder / "diff", jit=cross, Change="2,3", FaultMiss=4)
    own, other = (jitfarm.folder / f"tests.linux.{arch}.checked.mch"
                  for arch in (spmi.HOST_ARCH, spmi.OTHER_ARCH))
    own.write_bytes(spmi.collection_bytes(12))
    content = spmi.collection_bytes(10)
    offsets = [*spmi.record_offsets(content), len(content)]
    other.write_bytes(b"".join(
        content[offsets[each - 1]:offsets[each]] for each in (10, 5, 5, 4, 3, 2, 1)
    ))
    assert "3 could not be joined" in jitfarm.diff(own, other, base="base", diff="diff").markdown

    methods = {each["method"]: each for each in ask(jitfarm, "join", "--all")["methods"]}
    assert {name: each["kind"] for name, each in methods.items()} == {
        spmi.method(1): "first-only", spmi.method(2): "both", spmi.method(3): "second-only",
        spmi.method(4): "uncompared", spmi.method(5): "ambiguous", spmi.method(12): "absent",
    }
    assert [half["context"] for half in methods[spmi.method(2)]["targets"]] == ["2", "6"]
    assert "for one collection" in jitfarm.run("query", "--mcl", "both.mcl", status=2).stderr


def test_only_recompiles_what_a_run_found_with_the_rebuilt_jit(jitfarm):
    stand_in_diff(jitfarm, contexts=1200, status=1, Change="3,4,1100", FaultAssert=9)
    spmi.core_root(jitfarm.folder / "diff", Change="4,11")
    for select, contexts in [
        ([], [3, 4, 9, 1100]), (["--select", "regressed"], [3]), (["--select", "failed"], [9]),
    ]:
        jitfarm.run("diff", "--only", 1, *select, "--all-rows", "--out", "again")
        again = Output(jitfarm.folder / "again")
        assert {int(row["context"]): row["status"] for row in again.rows()} == {
            context: "changed" if context == 4 else "same" for context in contexts
        }
        assert f"Narrowed to {len(contexts)} context" in again.markdown


def test_only_narrows_a_whole_command_too(jitfarm):
    stand_in_diff(jitfarm, Change="3,4")
    again = stand_in_diff(jitfarm, "--only", 1, "--all-rows", Change="4,5")
    assert [(row["context"], row["status"]) for row in again.rows()] == [
        ("3", "same"), ("4", "changed")
    ]
    other_content = stand_in_diff(jitfarm, "--only", 1, contexts=61, status=2)
    assert "none of the contexts of run 1" in other_content.process.stderr
    for flags, complaint in [
        (["--only", 1, "--select", "failed"], "no contexts to select"),
        (["--only", 1, "--select", "worse"], "not 'worse'"),
        (["--only", 1, "--target", "linux-x64"], "leave out --target"),
        (["--select", "failed"], "goes with --only"),
    ]:
        assert complaint in jitfarm.run("diff", "--out", "out", *flags, status=2).stderr


def test_only_compiles_just_the_assemblies_that_changed(jitfarm, releases):
    framework = releases(10).framework
    first = jitfarm.diff("--diff-option", "JitEnableHeadTailMerge=0", "--target", "linux-x64",
                         "--assembly", TINY, "--assembly", "System.ComponentModel", framework)
    again = jitfarm.run("diff", "--only", "latest", "--out", "again")
    assert "2 of 2 shards" in first.process.stderr and "1 of 1 shards" in again.stderr
    assert Output(jitfarm.folder / "again").rows() == first.rows() != []


def test_a_hunt_on_a_farm(jitfarm):
    base = spmi.core_root(jitfarm.folder / "base")
    collection = spmi.collection(jitfarm.folder / "a.mch", 30)
    with Farm(jitfarm) as farm:
        farm.start_worker("one")
        farm.diff("--base", base, "--diff", base, "--diff-option", "Change=3,4", collection)
        assert "1 of 1 matching context" in farm.client("query", "--worse", token="read")
        assert "1 regression first in JIT 2" in farm.client("bisect", 1, base, f"{base} Change=3")
        assert len(farm.diff("--only", 1, "--all-rows").rows()) == 2

"""What `analyze` makes of listings as people have them: real, saved, pasted, torn and reordered."""

import random
import re
import subprocess

import pytest

from listings import ARM64, Analysis, checked, compile_listings, memory, release, write

BASE = checked("Pén:Dry()", 4, "2.50") + checked("Pén:Cap()", 2, code=["mov eax, 1", "ret"])
DIFF = checked("Pén:Dry()", 3, "2.00") + checked("Pén:Cap()", 2, code=["mov eax, 1", "ret"])


def zstd(data):
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


def powershell(text):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le")


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "PowerShell": lambda text: powershell("noise\n" * 30000 + text),
    "pasted": lambda text: re.sub(r"(?m)^ ", "", re.sub(r"[ \t]+", " ", text)).rstrip(),
    "from a web page": lambda text: text.replace("       ", "\u00a0" * 7),
    "coloured": lambda text: re.sub(r"(?m)^(.+)$", "\x1b[1;32m\\1\x1b[0m", text),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
    "zstd frames": lambda text: zstd(text[:99].encode()) + zstd(text[99:].encode()),
    "zstd of UTF-16": lambda text: zstd(powershell(text)),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it(jitfarm, form):
    analysis = Analysis.of(jitfarm, BASE, SAVED_AS[form](DIFF), status=255)
    assert analysis.column("method", "status", "diff_bytes", "diff_perfscore") == [
        ("Pén:Dry()", "changed", "3", "2"), ("Pén:Cap()", "same", "2", "1")]
    assert form == "decimal commas" or "Same but for comments" not in analysis.text


def test_standard_input_and_compressed_folders(jitfarm):
    write(jitfarm.folder, {"base/a.dasm": BASE, "diff/a.dasm.zst": zstd(DIFF.encode())})
    assert Analysis(jitfarm, "base", "diff").statuses == ["changed", "same"]
    with open(jitfarm.folder / "diff/a.dasm.zst") as file:
        assert Analysis(jitfarm, "base/a.dasm", "-", stdin=file).statuses == ["changed", "same"]


@pytest.mark.parametrize("content, message", [
    (b"", "no listings were found in diff.dasm"),
    (DIFF.encode("utf-16-le"), "UTF-16 without a byte-order mark"),
    (b"\x28\xb5\x2f\xfd\x04", "cannot decompress diff.dasm: it is cut short"),
    (DIFF[:120].encode(), "nothing was compared"),
], ids=["empty", "no mark", "cut zstd", "cut listing"])
def test_unreadable_input_is_never_no_diffs(jitfarm, content, message):
    write(jitfarm.folder, {"base.dasm": BASE, "diff.dasm": content})
    assert message in jitfarm.run("analyze", "base.dasm", "diff.dasm", status=2).stderr


def test_footers_alone_as_jitmetrics_prints_them(jitfarm):
    sides = ["".join(re.findall(r"; Total.*\n", text)) for text in (BASE, DIFF)]
    assert Analysis.of(jitfarm, *sides).column("status", "diff_bytes") == [
        ("changed", "3"), ("same", "2")]


def test_torn_and_cut_listings_are_named_and_left_out(jitfarm):
    one, two, three, four, five, six = (release(f"T:M{size}()", size) for size in range(1, 7))
    base = one + two + three + four + five + six

    def halves(text):
        return text[:text.index("; Total")], text[text.index("; Total"):]

    # Two takes One's footer, and only Three's second footer gives that away.
    (one, end_one), (two, end_two), (three, end_three) = map(halves, (one, two, three))
    diff = one + two + end_one + three + end_two + end_three + four + five[:-40]
    analysis = Analysis.of(jitfarm, base, diff, status=1)
    assert analysis.statuses == ["damaged"] * 3 + ["same", "damaged", "base-only"]
    analysis.says("incomplete: 1 of 6 methods compared", "diff.dasm:1: interleaved",
                  "diff.dasm:7: interleaved", "diff.dasm:39: cut off before its footer - T:M5()",
                  "Total bytes of base: 4\nTotal bytes of diff: 4\n")

    headless = Analysis.of(jitfarm, base, base[60:], status=1)
    headless.says("diff.dasm starts inside a listing", "Total bytes of delta: 0 ")


def test_contexts_pair_in_any_order_and_namesakes_do_not_cancel(jitfarm):
    others = [release(f"T:M{number}()", number) for number in range(1, 60)]
    lift = [release("T:Lift()", size, tier="Tier1") for size in (24, 40, 36, 28)]
    base = lift[0] + lift[1] + "".join(others) + release("T:Lift()", 48, tier="Tier0")
    random.Random(1).shuffle(others)
    diff = release("T:Lift()", 48, tier="Tier0") + lift[2] + "".join(others) + lift[3]
    analysis = Analysis.of(jitfarm, base, diff, status=0)
    assert analysis.statuses == ["changed"] * 2 + ["same"] * 60
    analysis.says("-12/+12 : T:Lift() (Tier1), 2 contexts", "(1 improved, 1 regressed)",
                  "MinOpts 1 48 48 ", "paired by their order")


def test_releases_pair_across_spellings_and_missing_tiers(jitfarm):
    analysis = Analysis.of(jitfarm, release("T:F(bool)", 1, tier=None), release("T:F(ubyte)", 1))
    assert analysis.statuses == ["same"]
    overloads = [release("T:F(bool)", 1), release("T:F(ubyte)", 1), release("T:F(ubyte)", 2)]
    analysis = Analysis.of(jitfarm, overloads[0] + overloads[2], overloads[1] + overloads[2])
    assert analysis.statuses == ["same", "same"]
    analysis = Analysis.of(jitfarm, release("T:F()", 4), release("T:F()", 4, platform=ARM64))
    analysis.says("the two sides are for different targets")


@pytest.mark.parametrize("target", ["linux-x64", "linux-arm64", "windows-x86", "linux-arm"])
def test_real_listings_change_exactly_where_their_code_does(jitfarm, releases, target):
    base = compile_listings(releases(10), jitfarm.folder, "base.dasm", target)
    diff = compile_listings(releases(10), jitfarm.folder, "diff.dasm", target,
                            "JitEnableHeadTailMerge=0")
    analysis = Analysis(jitfarm, "base.dasm", "diff.dasm", "-m", "PerfScore")

    def code(listing):
        return re.findall(r"^ +((?:[0-9A-F]{2,} )+)", listing, re.M)

    expected = ["same" if code(a) == code(b) else "changed" for a, b in zip(base, diff)]
    assert analysis.statuses == expected and "changed" in expected
    sizes = [re.search(r"Total bytes of code (\d+)", listing)[1] for listing in base]
    assert analysis.column("target", "base_bytes") == [(target, size) for size in sizes]
    analysis.says("(estimated from the code bytes)" if "64" in target else "is not available")


def test_memory_is_summed_across_shards_and_shown_by_kind(jitfarm):
    same = {"GC": 7}
    write(jitfarm.folder, {
        "base/1.dasm": release("A:B()", 1) + memory("A:B()", {"LSRA": 600, "CSE": 5, **same}),
        "base/2.dasm": memory("C:D()", {"LSRA": 1}) + memory(3, {"LSRA": 5000000000}, largest=99)
        + "Largest method:\n" + memory("x", {"LSRA": 1}).split("\n", 1)[1],
        "diff/1.dasm": release("A:B()", 1) + memory("A:B()", {"LSRA": 200, "Loops": 9, **same}),
        "diff/2.dasm": memory(3, {"LSRA": 1000}, count=2),
    })
    analysis = Analysis(jitfarm, "base", "diff", status=0)
    analysis.says("Change\n LSRA 5,000,000,600 1,200 -4,999,999,400 -100.00%\n"
                  " Loops 0 9 +9 new\n CSE 5 0 -5 -100.00%\n\n", "Methods 4 4 ",
                  "Allocations 20 12 -8 -40.00%\n per method 5 3 ", "Largest allocation 99 64 ")
    assert analysis.column("base_memory.LSRA", "diff_memory.LSRA") == [("600", "200")]

    write(jitfarm.folder, {"plain.dasm": release("A:B()", 1)})
    Analysis(jitfarm, "base/1.dasm", "plain.dasm").says("the diff printed no memory statistics")
    Analysis(jitfarm, "plain.dasm", "plain.dasm", "--memory").says("neither side printed any")

"""Listings in logs, in other tools' layouts, torn by other output, and under one name."""

import re

import pytest

from listings import Analysis, release, write

NET_10 = "generic X64 + VEX on Unix"
LONG = ["mov eax, esi", "shl eax, 1", "ret"]
SHORT = ["lea eax, [rsi+rsi]", "ret"]
STILL = release("Mill:Stop()", 2, ["nop", "ret"])
BASE = release("Mill:Turn(int):int", 5, LONG) + STILL
DIFF = release("Mill:Turn(int):int", 4, SHORT) + STILL
SIZES = "status", "base_bytes", "diff_bytes"


@pytest.mark.parametrize("prefix", [
    "2030-01-02T03:04:{:02}.5Z ", "web-1  | ", "> ", "{:6}\t", "[{} ms] [info] ", "out.txt:{}:"])
def test_text_before_every_line_is_removed(jitfarm, prefix):
    def logged(text, start):
        lines = ("Build started\n" + text * 400).splitlines()
        return "".join((prefix.format(number) + line).rstrip() + "\n"
                       for number, line in enumerate(lines, start))

    analysis = Analysis.of(jitfarm, logged(BASE, 1), logged(DIFF, 95))
    assert analysis.column(*SIZES) == [("changed", "5", "4"), ("same", "2", "2")] * 400
    shown = jitfarm.run("analyze", "--show", "base.dasm", "diff.dasm").stdout
    assert "--- base.dasm:2\n" in shown and "+       lea      eax, [rsi+rsi]\n" in shown


def test_a_prefix_that_cannot_be_removed_is_never_same(jitfarm):
    def logged(text):
        return "".join(f"{'abcdefg'[number % 7]}: {line}\n"
                       for number, line in enumerate(text.splitlines()))

    write(jitfarm.folder, {"base.dasm": logged(BASE), "diff.dasm": logged(DIFF)})
    pair = "base.dasm", "diff.dasm"
    assert "nothing was compared" in jitfarm.run("analyze", *pair, status=2).stderr
    assert "0 changed, 2 damaged" in jitfarm.run("analyze", "--show", *pair).stdout


def test_output_before_a_header_alone_is_no_prefix(jitfarm):
    listing = release("Mill:Turn()", 3, ["4883C0 add rax, 1"])
    assert Analysis.of(jitfarm, listing, "7" + listing).statuses == ["same"]


@pytest.mark.parametrize("other", ["  7: JIT compiled Cog:Spin() [Tier0, IL size=3]\n", "Ready.\n"])
def test_another_threads_line_anywhere_gives_no_wrong_size_or_false_same(jitfarm, other):
    listing = release("Mill:Turn(int):int", 5, LONG)
    places = range(len("; Assembly listing for method "), listing.index("; Total"))
    for place in places:
        torn = listing[:place] + other + listing[place:]
        write(jitfarm.folder, {f"base/{place}.dasm": listing + STILL,
                               f"diff/{place}.dasm": torn + STILL})
    rows = Analysis(jitfarm, "base", "diff").rows
    untouched = [row["status"] for row in rows if row["method"] == "Mill:Stop()"]
    assert untouched == ["same"] * len(places)
    if "JIT compiled" in other:
        assert {row["status"] for row in rows} == {"same", "damaged", "base-only"}
    assert {row["diff_bytes"] for row in rows} <= {"", "2", "5"}


def test_a_line_that_is_not_understood_is_quoted(jitfarm):
    greeting = BASE.replace("       shl", "Hello!\n       shl")
    analysis = Analysis.of(jitfarm, BASE, greeting, status=1)
    assert analysis.statuses == ["damaged", "same"]
    analysis.says("diff.dasm:1: has a line that is not understood: Hello!")


@pytest.mark.parametrize("words", [
    "; Assembly listing for method A:B()", "; Total bytes of code 99", "1: JIT compiled A:B()"])
def test_a_string_literal_delimits_nothing(jitfarm, words):
    quoting = release("Mill:Name()", 11, [f"mov rax, 0x7F1234567890      ; 'it's {words}'", "ret"])
    analysis = Analysis.of(jitfarm, quoting + BASE, quoting + DIFF, status=255)
    assert analysis.column(*SIZES) == [
        ("same", "11", "11"), ("changed", "5", "4"), ("same", "2", "2")]


def test_namesakes_with_equal_code_pair_first(jitfarm):
    def namesake(size, constant, handle=0x10):
        code = [f"push (reloc {handle:#x})", f"mov eax, {constant}"]
        return release("Box`1:.cctor()", size, code)

    base = namesake(9, 1) + STILL + namesake(9, 2) + namesake(7, 3) + namesake(8, 4)
    diff = STILL + namesake(9, 2, 0x20) + namesake(7, 3, 0x28) + namesake(6, 5)
    expected = [("changed", "9", "6"), ("same", "2", "2"), ("same", "9", "9"), ("same", "7", "7"),
                ("base-only", "8", "")]
    assert Analysis.of(jitfarm, base, diff).column(*SIZES) == expected
    with open(jitfarm.folder / "diff.dasm") as file:
        assert Analysis(jitfarm, "base.dasm", "-", stdin=file).column(*SIZES) == expected


@pytest.mark.parametrize("platform, one, other", [
    (NET_10, "char", "ushort"), (NET_10, "nint", "long"), ("X64 - Unix", "byte", "ubyte")])
def test_overloads_of_one_release_stay_apart(jitfarm, platform, one, other):
    sides = [release("Mill:Run()", 6, [f"call [Mill:Set({name})]"], platform=platform)
             + release(f"Mill:Set({name})", 1, platform=platform) for name in (one, other)]
    assert Analysis.of(jitfarm, *sides).statuses == ["changed", "base-only", "diff-only"]


def indented(code):
    return "".join(f"       {line}\n" for line in code)


def disasmo(name, size, code):
    return (f"; Method Mill:{name}(int):int (FullOpts)\nG_M000_IG01:\n{indented(code)}"
            f"; Total bytes of code: {size}\n\n")


def benchmark(name, size, code):
    return (f"## .NET 9.0.1, X64 RyuJIT AVX2\n```assembly\n; Mill.{name}(Int32)\n{indented(code)}"
            f"; Total bytes of code {size}\n```\n\n")


def jit_dump(name, size, code):
    """With what a real one has: an earlier copy of the groups, remarks, and a later copy."""
    method = f"Mill:{name}(int):int"
    noise = sum("".join(code).encode())
    remarks = f"recordRelocation: {noise}\nsize {noise}\n"
    lines = "".join(f"IN{number:04x}: {number:06X} {line}\n{remarks}"
                    for number, line in enumerate(code))
    return (f"****** START compiling {method} (MethodHash=1)\nGenerating code for Unix x64\n"
            + "lines of trees\n" * 9000 +
            f"; Assembly listing for method {method} (FullOpts)\n; optimized code\n\n"
            f"G_M7_IG01:  ; offs=0x000000\nIN0001:   int3 {noise}\nG_M7_IG02:  ; offs=0x000020\n"
            f"*************** Starting PHASE Emit code\nG_M7_IG01:  ; offs=0x000000\n{lines}"
            f"; Total bytes of code {size}, prolog size 0 (MethodHash=1) for method {method} "
            f"(FullOpts)\nG_M7_IG01:\n{lines}****** DONE compiling {method}\n")


@pytest.mark.parametrize("layout", [disasmo, benchmark, jit_dump])
def test_other_tools_layouts(jitfarm, layout):
    wait = layout("Wait", 1, ["ret"])
    base = layout("Turn", 5, LONG) + layout("Stop", 3, ["not eax", "ret"]) + wait
    diff = layout("Turn", 4, SHORT) + layout("Stop", 3, ["neg eax", "ret"]) + wait
    analysis = Analysis.of(jitfarm, base, diff, status=255)
    assert analysis.column(*SIZES) == [
        ("changed", "5", "4"), ("changed", "3", "3"), ("same", "1", "1")]
    assert analysis.column("base_instructions") == [("3",), ("2",), ("1",)]

    cut = Analysis.of(jitfarm, base, diff[:diff.rindex("; Total")])
    assert cut.statuses == ["changed", "changed", "damaged"]
    named = int(re.search(r"diff.dasm:(\d+): cut off", cut.text)[1])
    assert "Wait" in diff.splitlines()[named - 1]


def test_benchmarkdotnets_labels_and_addresses(jitfarm):
    def method(label, address, before="nop"):
        code = [f"jne short {label}", before, f"mov rax,{address}", "ret"]
        return benchmark("Turn", 14, code).replace("       mov", f"{label}:\n       mov")

    def statuses(diff):
        return Analysis.of(jitfarm, method("M00_L00", "7FFD12345678"), diff).statuses

    assert statuses(method("M03_L01", "7FFD12345678")) == ["same"]
    assert statuses(method("M00_L00", "7FFE22345678")) == ["address-only"]
    assert statuses(method("M00_L00", "7FFD12345678", "cld")) == ["changed"]

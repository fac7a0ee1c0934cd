"""Seeded edits to real listings: any one change to the code is seen, and no kind of noise is."""

import random
import re
import subprocess

import pytest

from harness import SHARED
from listings import Analysis, compile_listings

CHECKED = SHARED / "data/superpmi/listings.tar.zst"
ASSEMBLY = "System.Drawing.Primitives"  # small, and it has floating-point data
HEADER = "; Assembly listing for method "
# The start of an instruction's line up to somewhere in its operands, but not in its comment.
IN_OPERANDS = r"(?m)^ +(?!align)[a-z][\w.]* +(?:(?! [;/]|\t)[^\n])*?"


@pytest.fixture(scope="module", params=["linux-x64", "linux-arm64", "windows-x86", "linux-arm",
                                        "checked"])
def listings(request, releases, tmp_path_factory):
    """Without code bytes, which would give a change away, and with a name of its own for each."""
    folder = tmp_path_factory.mktemp("listings")
    if request.param != "checked":
        texts = compile_listings(releases(10), folder, "all.dasm", request.param, assembly=ASSEMBLY)
    elif CHECKED.exists():
        subprocess.run(["tar", "-xf", CHECKED], cwd=folder, check=True)
        texts = [path.read_text().split(HEADER)[1]
                 for path in sorted((folder / "listings/base").glob("*.dasm"))]
    else:
        pytest.skip("the reference data is not here")
    return [re.sub(r"(?m)^ +(?:[0-9A-F]{2,} +)+(?=[a-z])", "       ", HEADER + text)
            .replace(" for method ", f" for method N{number}.")
            for number, text in enumerate(texts)]


def edit_one(pattern, edit):
    """Edits the first group of one match, before the footer. None if there is no match."""
    def apply(listing, chance):
        matches = list(re.finditer(pattern, listing[:listing.index("; Total bytes")]))
        if not matches:
            return None
        match = chance.choice(matches)
        return listing[:match.start(1)] + edit(match[1]) + listing[match.end(1):]
    return apply


def other_digit(digit):
    return "2" if digit == "1" else "1"


CHANGES = {
    "mnemonic": edit_one(r"(?m)^ +(add|mov|cmp) ", lambda _: "sub"),
    "register": edit_one(IN_OPERANDS + r"\b([er][acd]x|[rwx][1-9])\b", lambda _: "r13"),
    "constant": edit_one(IN_OPERANDS + r", #?(?:0x[0-9A-F]{0,3}|\d{0,4})([0-9A-F])\b", other_digit),
    "offset": edit_one(IN_OPERANDS + r"[+#-](?:0x)?[0-9A-F]([0-9A-F])H?\]", other_digit),
    "callee": edit_one(r"(?m)^ +(?:call|bl|blx|blr|tail\.jmp) .*?(:[\w.]|CORINFO_)",
                       lambda start: start + "X"),
    "datum": edit_one(r"(?m)^(?:RWD\d+)?\s+d[bwdq]\s+[0-9A-F]*([0-9A-F])h(?!.*case)", other_digit),
    "jump target": edit_one(IN_OPERANDS + r"G_M\d+_IG(?!0[12]\b)(\d+)", lambda _: "01"),
    "lost instruction": edit_one(r"(?m)^( +(?!align)[a-z].*\n)", lambda _: ""),
}


def analyse(jitfarm, pairs):
    return Analysis.of(jitfarm, *("".join(side) for side in zip(*pairs))).statuses


@pytest.mark.parametrize("kind", CHANGES)
def test_one_change_is_seen(jitfarm, listings, kind):
    chance = random.Random(kind)
    pairs = [(listing, edited) for listing in listings
             if (edited := CHANGES[kind](listing, chance))]
    if not pairs:
        pytest.skip(f"these listings have no {kind}")
    statuses = analyse(jitfarm, pairs)
    assert len(statuses) == len(pairs)
    assert [edited for (_, edited), status in zip(pairs, statuses) if status != "changed"] == []


@pytest.mark.parametrize("line", [
    "       MOV EAX, 1", "Request finished in 12 ms", "starting up", "G_M000_IG77: nop",
    "       <unknown instruction>"])
def test_a_line_that_is_not_understood_is_never_dropped(jitfarm, listings, line):
    chance = random.Random(line)
    insert = edit_one(r"(?m)^ +[a-z].*\n()", lambda _: line + "\n")
    pairs = [(listing, insert(listing, chance)) for listing in listings[1:]]
    statuses = analyse(jitfarm, [(listings[0], listings[0]), *pairs])
    assert statuses == ["same"] + ["damaged"] * len(pairs)


def after_some_instructions(text):
    return lambda listing, chance: re.sub(
        r"(?m)^ +[a-z].*\n(?! +movk)", lambda line: line[0] + text * (chance.random() < 0.3),
        listing)


def everywhere(pattern, replacement):
    return lambda listing, _: re.sub(pattern, replacement, listing)


def add_unused_labels(listing, chance):
    method = re.search(r"G_M\d+", listing)[0]
    return after_some_instructions(f"{method}_IG9999:\n")(listing, chance)


NOISE = {
    "comments": after_some_instructions("       ; INLRT @ 0x000[E-]\n"),
    "blank lines": after_some_instructions(" \n\n"),
    "summary lines": after_some_instructions("  41: JIT compiled A:B() [Tier1, IL size=7]\n"),
    "empty padding": after_some_instructions("       align    [0 bytes for IG03]\n"),
    "unused labels": add_unused_labels,
    "label numbers": everywhere(r"G_M\d+_IG(\d+)", lambda label: f"G_M5_IG{int(label[1]) * 3:02}"),
    "handle numbers": everywhere(r"(?i)(reloc #?(?:0x)+)4", r"\g<1>5"),
    "local numbers": everywhere(r"\bV(\d\d+)\b", lambda local: f"V{int(local[1]) + 7:02}"),
    "number bases": everywhere(r"(?m)(?<=, )\d+$", lambda number: f"0x{int(number[0]):X}"),
    "blanks": everywhere(r"(?m)^( +[a-z][\w.]*) +", r"\1 "),
    "lost indentation": everywhere(r"(?m)^[ \t]+", ""),
    "line ends": everywhere(r"\n", "\r\n"),
    "time stamps": lambda listing, chance: re.sub(
        r"(?m)^(?=.|\n)", lambda _: f"12:00:{chance.random() * 60:.3f} | ", listing),
    "other output after it": lambda listing, _: listing + "Done: 12 items\nno line break ",
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_is_no_change(jitfarm, listings, kind):
    chance = random.Random(kind)
    pairs = [(listing, NOISE[kind](listing, chance)) for listing in listings]
    if all(listing == edited for listing, edited in pairs):
        pytest.skip(f"these listings have no {kind}")
    statuses = analyse(jitfarm, pairs)
    assert len(statuses) == len(pairs)
    assert [edited for (_, edited), status in zip(pairs, statuses) if status != "same"] == []

"""Where a plain sum or a plain text diff gives the wrong answer."""

from listings import ARM64, Analysis, checked, release, write


def test_a_rise_from_zero_is_new_and_ranks_first(jitfarm):
    def side(*counts):
        return "".join(checked(f"T:M{i}()", 4 + n, spills=n) for i, n in enumerate(counts))

    analysis = Analysis.of(jitfarm, side(0, 0, 2), side(0, 1, 8), "-m", "SpillCount")
    analysis.says("(percentages):\n 1 (new) : base.dasm - T:M1()", "delta: 7 (350.00 % of base)")


def test_huge_scores_add_up_exactly(jitfarm):
    huge = checked("T:A()", 1, "70000000000000008.00") + checked("T:B()", 1, "70000000000000008.00")
    analysis = Analysis.of(jitfarm, huge + checked("T:C()", 2, "1.00"),
                           huge + checked("T:C()", 1, "0.75"), "-m", "PerfScore", status=255)
    analysis.says("of diff: 140000000000000016.75", "of delta: -0.25 ")


def test_a_method_that_turns_the_sum_against_the_geomean_is_named(jitfarm):
    def side(hot, cold, size):
        return checked("T:Hot()", size, hot) + "".join(
            checked(f"T:Cold{i}()", size, cold) for i in range(2))

    analysis = Analysis.of(jitfarm, side("1000.00", "4.00", 2), side("2000.00", "1.00", 3),
                           "-m", "PerfScore")
    analysis.says("the sum (+98.61%) and the geomean (-50.00%)", "disagree. T:Hot() (+1,000.00)",
                  "Changed 3 1,008.00 2,002.00 -6.00/+1,000.00 +994.00 (+98.61%) -50.00% -75.00%")


def test_release_listings_have_sizes_and_no_scores(jitfarm):
    analysis = Analysis.of(jitfarm, release("T:M()", 8), release("T:M()", 6),
                           "-m", "CodeSize", "-m", "PerfScore", status=255)
    analysis.says("Total bytes of delta: -2 (-25.00 % of base)", "Perf Score is not available")
    assert analysis.column("base_perfscore", "base_spills") == [("", "")]


def test_older_scores_are_not_compared_with_newer_ones(jitfarm):
    older = checked("T:M()", 10, "7.00", group_score="4.00")
    analysis = Analysis.of(jitfarm, older, checked("T:M()", 10, "4.00"), "-m", "PerfScore",
                           status=0)
    analysis.says("the base's is of the older form", "Without that size term: 4.00 -> 4.00")
    assert "improvement" not in analysis.text
    Analysis.of(jitfarm, older, older, "-m", "PerfScore").says("of base: 7.00")


def test_changes_of_the_same_size_are_told_apart(jitfarm):
    def side(constant, liveness, address, comment):
        return "".join(release(f"T:{name}()", 10, code) for name, code in [
            ("Limit", [f"mov eax, {constant}"]), ("Keep", ["nop", f"; {liveness} +[rax]"]),
            ("Make", [f"mov rcx, {address}"]), ("Note", [f"; {comment}", "ret"])])

    sides = (side("0x12345", "gcrRegs", "0x7FFA12345670", "a"),
             side("0x12346", "byrRegs", "0x7FFA23455670", "b"))
    analysis = Analysis.of(jitfarm, *sides, status=0)
    assert analysis.statuses == ["changed", "gc-only", "address-only", "same"]
    analysis.says("Changed at the same size (1):\n base.dasm - T:Limit()",
                  "GC info only (1):\n base.dasm - T:Keep()", "1 files had text diffs")
    assert Analysis.of(jitfarm, *sides, "--no-mask").statuses[2] == "changed"

    shown = jitfarm.run("analyze", "--show", "base.dasm", "diff.dasm").stdout
    assert "-       mov      eax, 0x12345\n+       mov      eax, 0x12346\n" in shown
    assert "+       ; byrRegs +[rax]" in shown and "0x7FFA" not in shown and "Note" not in shown
    shown = jitfarm.run("analyze", "--show", "base.dasm", "diff.dasm", "--no-mask",
                        "--method", "Make")
    assert "+       mov      rcx, 0x7FFA23455670\n" in shown.stdout and "Limit" not in shown.stdout


def test_a_shorter_address_is_no_improvement(jitfarm):
    code = ["movz x0, #0x5670", "movk x0, #0x1234 LSL #16", "movk x0, #0xFFFA LSL #32"]
    analysis = Analysis.of(jitfarm, release("T:M()", 12, code, platform=ARM64),
                           release("T:M()", 8, code[::2], platform=ARM64), status=255)
    analysis.says("delta: -4 ", "diff is address only.", "T:M() (FullOpts) (address only)")
    assert "an improvement" not in analysis.text


def test_show_takes_pasted_lines_and_any_two_methods(jitfarm):
    write(jitfarm.folder, {
        "lines.txt": "G_M000_IG02:\nB801000000 mov eax, 1\nC3 ret",
        "one.txt": release("T:One()", 6, ["mov eax, 1", "ret"]),
        "two.txt": release("T:Two()", 6, ["mov eax, 2", "ret"]),
    })
    assert jitfarm.run("analyze", "--show", "lines.txt", "one.txt").stdout == (
        "1 context: 0 changed, 1 same.\n")
    for base in ("lines.txt", "one.txt"):
        shown = jitfarm.run("analyze", "--show", "--base", base, "--diff", "two.txt").stdout
        assert "\n-       mov      eax, 1\n+       mov      eax, 2\n        ret\n" in shown

"""Changed contexts grouped by their edit, and by name or tier."""

import re
import shlex
from collections import Counter

import pytest

from harness import SMALL, TINY, Jitfarm, Output

TARGETS = ["linux-x64", "linux-arm64"]


@pytest.fixture(scope="module")
def unmerged(tmp_path_factory, releases):
    """A run in which the diff side no longer merges the tails of blocks, with its program."""
    releases(10)
    jitfarm = Jitfarm(tmp_path_factory.mktemp("patterns"))
    out = jitfarm.diff(
        "--diff-option", "JitEnableHeadTailMerge=0", "--assembly", SMALL, "--assembly", TINY,
        *(f"--target={target}" for target in TARGETS), "--group-by", "namespace", "dotnet:10",
    )
    return jitfarm, out


def pattern_of(row):
    return row["pattern"].removeprefix("'")


def growth(rows):
    return sum(int(row["diff_bytes"]) - int(row["base_bytes"]) for row in rows)


def delta(group, metric):
    return sum(entry["delta"] for entry in group["metrics"] if entry["metric"] == metric)


def test_the_leading_pattern_is_the_edit_that_the_option_makes(unmerged):
    _, out = unmerged
    for target in out.json["targets"]:
        leader = target["patterns"]["common"][0]
        assert leader["pattern"].endswith("+ <epilog>") and leader["wholly_explained"] > 0
        assert "\n+       ret" in leader["example"]["text"]


def test_variations_of_the_edit_read_as_one_pattern(unmerged):
    _, out = unmerged
    screen = (out.folder / "comment.md").read_text().split("<details>")[0]
    sentence = screen.splitlines()[2]
    assert sentence.startswith("With <code>JitEnableHeadTailMerge=0</code>, size ")
    assert sentence.endswith(". Most diffs are one edit: more returns and jumps.")
    shares = [int(share) for share in re.findall(r"^\|\d\|\*\*.*\((\d+)%\)\|", screen, re.M)]
    assert len(shares) <= 2 and sum(shares) >= 85
    assert len({row["pattern"] for row in out.rows(status="changed")}) > 5
    base, diff = re.search(r"Pattern 1 in .* Size (\d+) -> (\d+)", screen).groups()
    assert int(diff) > int(base) and "\n+       ret" in screen


def test_the_summary_gives_commands_that_show_what_it_names(unmerged):
    jitfarm, _ = unmerged
    elsewhere = {**jitfarm.environment, "JITFARM_STATE": str(jitfarm.folder / "elsewhere")}
    summary = jitfarm.run("report", "--state", jitfarm.state, env=elsewhere).stdout
    named = re.findall(r"^(pattern|regression): (.*)\n    jitfarm (show --run 1 .*)", summary, re.M)
    assert {kind for kind, _, _ in named} == {"pattern", "regression"}
    for kind, text, command in named:
        shown = jitfarm.run(*shlex.split(command), env=elsewhere).stdout
        assert "\n@@ " in shown
        assert kind == "pattern" or text.endswith(" in " + shown.splitlines()[0])


def test_patterns_and_remainder_account_for_every_changed_context(unmerged):
    _, out = unmerged
    for target in out.json["targets"]:
        rows = out.rows(target=target["name"], status="changed")
        patterns = target["patterns"]
        assert all(row["pattern"] for row in rows)
        for common in patterns["common"]:
            own = [row for row in rows if pattern_of(row) == common["pattern"]]
            assert common["contexts"] == len(own) > 1
            assert common["methods"] == len({row["method"] for row in own})
            assert delta(common, "bytes") == growth(own)
            smallest = min(int(row["base_bytes"]) for row in own)
            assert common["example"]["row"]["base"]["figures"]["bytes"] == smallest

        groups = [*patterns["common"], patterns["remainder"]]
        assert sum(group["contexts"] for group in groups) == target["contexts"]["with_diffs"]
        for metric in target["metrics"]:
            if metric["metric"] in ("bytes", "perfscore", "spills"):
                parts = sum(delta(group, metric["metric"]) for group in groups)
                assert parts == pytest.approx(metric["diffs"]["delta"])


def test_regressions_of_no_common_pattern_are_listed(unmerged):
    _, out = unmerged
    for target in out.json["targets"]:
        common = {pattern["pattern"] for pattern in target["patterns"]["common"]}
        rows = out.rows(target=target["name"], status="changed")
        odd = [row for row in rows if pattern_of(row) not in common and growth([row]) > 0]
        listed = target["patterns"]["unexplained_regressions"]["bytes"]
        assert listed["contexts"] == len(odd) > 0
        worst = next(row for row in odd if row["context"] == listed["worst"][0]["context"])
        assert growth([worst]) == max(growth([row]) for row in odd)
        assert f"context {worst['context']}: {pattern_of(worst)}\n" in out.markdown


def test_grouping_is_on_request(unmerged):
    jitfarm, out = unmerged
    target = out.json["targets"][0]
    rows = out.rows(target=target["name"], status="changed")
    assert list(target["groups"]) == ["namespace"]
    expected = Counter(row["method"].split(":")[0].split("+")[0].rpartition(".")[0] for row in rows)
    groups = target["groups"]["namespace"]["largest"]
    assert {group["name"]: group["contexts"] for group in groups} == expected
    assert "### By namespace" in out.markdown and "### By tier" not in out.markdown

    again = Output(jitfarm.folder / "again")
    printed = jitfarm.run("report", "--group-by", "tier,generic", "--out", again.folder).stdout
    groups = again.json["targets"][0]["groups"]
    assert [group["name"] for group in groups["tier"]["largest"]] == ["FullOpts"]
    assert f"by tier: {growth(rows):+,} bytes in {len(rows)} contexts: FullOpts" in printed
    assert sum(delta(group, "bytes") for group in groups["generic"]["largest"]) == growth(rows)
    assert "### By generic definition" in again.markdown


def test_an_unknown_grouping_is_refused(unmerged):
    jitfarm, _ = unmerged
    refusal = jitfarm.run("report", "--group-by", "colour", status=2).stderr
    assert "namespace, generic or tier" in refusal

"""The web UI and report.html, in real headless Chromium."""

import re
import subprocess
from urllib.parse import quote

import pytest
from selenium.webdriver.common.keys import Keys

import listings
import spmi
from harness import SMALL, TINY, Jitfarm, wait_until
from served import Served

# Methods of TINY are renamed in its metadata, so that the real JITs print these.
RENAMED = {
    "UrlPathEncodeImpl": "</script><i>'\"`&;",
    "TrySplitUriForPathEncode": "<img src onerror=hit=1 >",
    "HtmlAttributeEncodeInternal": "<!--<script>hit=1</script>`",
}
TITLE = "<img src=x onerror='hit=1'> \"9\" & `10`"
X64 = "linux-x64"


@pytest.fixture(scope="module")
def real(tmp_path_factory, releases):
    """.NET 9's JIT against .NET 10's, served. `out` is what the run wrote."""
    jitfarm = Jitfarm(tmp_path_factory.mktemp("real"))
    content = releases(9).assembly(TINY).read_bytes()
    for name, hostile in RENAMED.items():
        assert len(name) == len(hostile)
        content = content.replace(f"{name}\0".encode(), f"{hostile}\0".encode())
    listings.write(jitfarm.folder / "some", {
        f"{TINY}.dll": content, f"{SMALL}.dll": releases(9).assembly(SMALL).read_bytes(),
    })
    releases(10)
    out = jitfarm.diff("some", "--reference", releases(9).framework, "--title", TITLE,
                       base="dotnet:9")
    with Served(jitfarm) as served:
        served.jitfarm, served.out = jitfarm, out
        yield served


def delta(row):
    return int(row["diff_bytes"]) - int(row["base_bytes"])


def worst_row(out):
    return max(out.rows(target=X64, status="changed"), key=delta)


def place_of(row):
    return "/".join(quote(row[key], safe="") for key in ("target", "collection", "context"))


def search(browser, text):
    browser.press("/")
    browser.paste(text)


def check_diff_is_that_of_show(browser, real, row, *flags):
    shown = real.jitfarm.run("show", "--target", row["target"], row["context"], *flags).stdout
    for sign, kind in (("-", "removed"), ("+", "added")):
        lines = [line[1:] for line in shown.splitlines() if line.startswith(sign)]
        assert lines and browser.texts(f".diff .{kind}") == lines


def test_from_the_list_of_runs_to_one_methods_diff(browser, real, tmp_path):
    browser.open(real.link)
    assert real.token not in browser.driver.current_url
    wait_until(lambda: real.out.json["title"] in browser.text("#runs"), "the verdict is listed")
    browser.follow(TITLE)

    target = real.out.json["targets"][0]
    rows = real.out.rows(target=X64, status="changed")
    name, verdict, with_diffs, size, moves, score = browser.rows("#totals")[0][:6]
    assert (name, verdict.split()[-1]) == (X64, target["verdict"])
    assert with_diffs.startswith(f"{len(rows)} of ") and score.endswith("% est.")
    assert size.startswith(f"{sum(map(delta, rows)):+,} ") and "est." not in size
    worse = [row for row in rows if delta(row) > 0]
    better = [row for row in rows if delta(row) < 0]
    assert moves == f"{len(better)} / {len(worse)}"
    assert f"Size {len(better)} better, {len(worse)} worse" in browser.text("figcaption")

    row = worst_row(real.out)
    browser.follow(row["method"].partition("(")[0].rpartition(".")[2])
    assert browser.text("h1") == row["method"]
    assert f"{int(row['base_bytes']):,} → {int(row['diff_bytes']):,}" in browser.text(".figures")
    check_diff_is_that_of_show(browser, real, row)

    browser.click(".command button")
    command = browser.run("return getSelection().toString()")
    again = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True).stdout
    assert row["method"].partition("(")[0] in again
    assert f"Total bytes of code {row['base_bytes']}\n" in again


def test_the_switches_of_a_diff_are_in_its_address(browser, real):
    row = worst_row(real.out)
    browser.open(real.link)
    browser.go(f"/runs/latest/contexts/{place_of(row)}")
    assert len(browser.rows(".diff")[0]) == 4 and "; Emitting" not in browser.text(".diff")
    browser.press("u")
    browser.click("#comments")
    browser.press("g")
    browser.press("a")
    assert browser.fragment.endswith("?unified=1&comments=1&gc=1&addresses=1")
    browser.reload()
    assert len(browser.rows(".diff")[0]) == 3 and "; Emitting" in browser.text(".diff")
    check_diff_is_that_of_show(browser, real, row, "--comments", "--gc", "--addresses")

    browser.press("t")
    other = real.out.rows(target="linux-arm64", context=row["context"])[0]
    assert place_of(other) in browser.fragment
    check_diff_is_that_of_show(browser, real, other, "--comments", "--gc", "--addresses")


def test_the_table_is_searched_filtered_sorted_and_paged(browser, real):
    rows = real.out.rows(status="changed")
    browser.open(real.link)
    browser.go("/runs/1/contexts")
    assert browser.text("#count") == f"1 to 100 of {len(rows)} contexts"
    browser.click("#next")
    sizes = [abs(int(cells[3].replace(",", ""))) for cells in browser.rows("#contexts")]
    assert sizes == sorted((abs(delta(row)) for row in rows), reverse=True)[100:200]

    search(browser, "namevalue")
    browser.find("#target").send_keys(X64)
    browser.click("#sort-bytes-method")
    wanted = sorted(row["method"] for row in rows
                    if row["target"] == X64 and "namevalue" in row["method"].lower())
    assert len(wanted) > 2 and browser.texts("#contexts .method") == wanted

    for key in ("j", "j", Keys.ENTER, "n"):
        browser.press(key)
    assert browser.text("h1") == wanted[2]
    browser.back()
    assert browser.texts("#contexts .method") == wanted
    search(browser, " and no such thing")
    assert browser.text("#contexts .empty") == "No context matches."


def test_a_pattern_opens_its_example_and_its_contexts(browser, real):
    pattern = real.out.json["targets"][0]["patterns"]["common"][0]
    browser.open(real.link)
    browser.go("/runs/1")
    browser.click("#pattern-0")
    assert pattern["example"]["row"]["method"] in browser.text("#patterns details[open]")
    assert browser.find("#patterns .diff .change").is_displayed()
    browser.click("#patterns td.number a")
    assert browser.text("#count") == f"{pattern['contexts']} contexts"


def test_a_disagreement_between_targets_is_a_click_away(browser, real):
    arm64 = {row["context"]: row for row in real.out.rows(target="linux-arm64", status="changed")}
    opposite = [row["method"] for row in real.out.rows(target=X64, status="changed")
                if row["context"] in arm64 and delta(row) * delta(arm64[row["context"]]) < 0]
    browser.open(real.link)
    browser.go("/runs/1/cross")
    assert opposite and sorted(browser.texts("#joined .method")) == sorted(opposite)
    browser.click_at(browser.chart_data()[0][0]["at"])
    assert "/contexts/" in browser.fragment and "On linux-" in browser.text("#elsewhere")


def test_report_html_opens_from_disk(browser, real):
    row = worst_row(real.out)
    browser.open((real.out.folder / "report.html").as_uri())
    assert real.out.json["title"] in browser.text("#verdict")
    assert len(browser.texts("canvas")) == 3 and browser.texts("#patterns tr")
    browser.click("#totals a[href*='bytes'][href*='worse']")
    assert browser.texts("#contexts .method")[0] == row["method"]
    browser.click("#contexts .method")
    check_diff_is_that_of_show(browser, real, row)
    assert browser.run("return performance.getEntriesByType('resource')") == []


@pytest.mark.parametrize("from_disk", [False, True])
def test_names_appear_verbatim_and_run_nothing(browser, real, from_disk):
    browser.open((real.out.folder / "report.html").as_uri() if from_disk else real.link)
    run = "" if from_disk else "/runs/1"
    for hostile in RENAMED.values():
        browser.go(f"{run}/contexts?sort=method")
        search(browser, hostile)
        names = browser.texts("#contexts .method")
        assert names and all(hostile in name for name in names)
        assert set(names) <= {row["method"] for row in real.out.rows()}
        browser.click("#contexts .method")
        assert browser.text("h1") == names[0] and hostile in browser.driver.title
        assert browser.run("return [window.hit, document.querySelector('img, i')]") == [None, None]


def test_analyze_writes_a_page_with_operands_marked_and_memory_by_kind(browser, jitfarm):
    name = "A<b>:`C`(\"d\", 'e') </script>&amp;"
    padding = [f"add      rax, {number}" for number in range(20)]

    def side(code, lsra_bytes):
        return (listings.release(name, len(code), code + padding)
                + listings.memory(name, {"LSRA": lsra_bytes, "GC": 7}))

    listings.write(jitfarm.folder, {
        "base.dasm": side(["mov      eax, dword ptr [rdi+0x08]", "call     <b>"], 600),
        "diff.dasm": side(["nop", "mov      ecx, dword ptr [rdi+0x10]", "call     <b>"], 200),
    })
    jitfarm.run("analyze", "--base", "base.dasm", "--diff", "diff.dasm", "--out", ".", status=None)
    browser.open((jitfarm.folder / "report.html").as_uri())
    assert ["LSRA", "600", "200", "-400", "-66.67%", "1 / 0", ""] in browser.rows("section")
    browser.click("#order-memory-2")
    assert [cells[0] for cells in browser.rows(".folded:has(#order-memory-2)")] == ["LSRA", "GC"]
    browser.click("#order-memory-2")
    assert [cells[0] for cells in browser.rows(".folded:has(#order-memory-2)")] == ["GC", "LSRA"]
    browser.click("a.named")
    assert browser.text("h1") == name and "call     <b>" in browser.text(".diff")
    assert browser.texts(".removed mark") == ["eax", "0x08"]
    assert browser.texts(".added mark") == ["ecx", "0x10"]
    assert "rax, 19" not in browser.text(".diff")
    browser.click(".band button")
    assert "rax, 19" in browser.text(".diff")


def test_signing_in_themes_and_what_goes_wrong(browser, real):
    def background():
        return browser.run("return getComputedStyle(document.body).backgroundColor")

    browser.open(real.link)
    browser.click("#sign-out")
    browser.go("/runs/1/timeline")
    assert browser.text("h1") == "Sign in"
    browser.paste("0" * 64)
    browser.press(Keys.ENTER)
    assert "not this server's" in browser.text()
    browser.paste(real.link)
    browser.press(Keys.ENTER)
    assert f"base linux-x64 {SMALL}.dll" in browser.text("#longest")

    light = background()
    browser.click("#theme")
    browser.driver.refresh()
    assert (light, background()) == ("rgb(255, 255, 255)", "rgb(20, 23, 28)")

    for fragment, words in {
        "/history": "There is no series yet", "/farm": "has no workers of its own",
        "/nowhere": "There is no such page", "/runs/7": "There is no run '7'",
    }.items():
        browser.go(fragment)
        assert words in browser.text()
    assert [re.search(r"status of (\d+)", line)[1] for line in browser.console()] == ["401", "404"]


def test_failures_come_first_and_a_point_of_history_opens_its_run(browser, jitfarm, tmp_path):
    collection = spmi.collection(tmp_path / "a.mch", 20)
    for night, options in enumerate([{}, {"Change": "1,3"}, {"Change": "1,3", "FaultAssert": 5}]):
        root = spmi.core_root(tmp_path / f"night{night}", **options)
        jitfarm.run("nightly", "--series", "main", "--jobs", 1, "--diff", root, collection,
                    status=int("FaultAssert" in options))
    with Served(jitfarm) as served:
        browser.open(served.link)
        browser.follow("History")
        nights = browser.rows(".trends")
        assert [cells[0] for cells in nights] == ["Run 3", "Run 2", "Run 1"]
        total = sum(map(spmi.code_bytes, range(1, 21)))
        assert nights[1][3].endswith(f"+{600 / total:.2f}%")
        browser.go("/history/main?method=Method3(")
        assert spmi.method(3) in browser.text(".trends h2")
        assert [cells[0] for cells in browser.rows(".trends")] == ["Run 2"]

        browser.go("/history/main")
        browser.click_at(browser.chart_data()[0][-1]["at"])
        assert browser.fragment == "/runs/3"
        assert browser.run("return document.querySelector('main section').id") == "failures"
        browser.click("#failures .method")
        assert browser.text("h1") == spmi.method(5) and "In the diff: assert" in browser.text()


def test_a_timing_pass_shows_costs_and_no_verdict(browser, jitfarm, tmp_path):
    root = spmi.core_root(tmp_path / "root")
    jitfarm.run("throughput", "--base", root, "--diff", root, "--jobs", 1, "--out", "out",
                spmi.collection(tmp_path / "a.mch", 20))
    with Served(jitfarm) as served:
        browser.open(served.link)
        browser.go("/runs/1")
        assert browser.text("#verdict") == "timing pass" and "no diffs" not in browser.text()
        assert browser.rows("#costs")[0][1:3] == ["a.mch", "20"]
        assert "±0.00%" not in browser.text("#costs")

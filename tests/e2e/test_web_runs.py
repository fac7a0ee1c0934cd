"""The list of runs, History, and runs that only the stand-in superpmi can make quickly."""

import datetime
import json
import sqlite3
from contextlib import closing

import pytest
from selenium.webdriver.common.keys import Keys

import spmi
from harness import Jitfarm
from page_checks import check_counts, check_fits_a_phone, check_sorting, number_in
from served import Served

LONG_TITLE = "Teach the allocator " + "to prefer registers that a call has not just killed, " * 5
RUN_COUNT = 33


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Run 1 is removed. The sides of run 2, and the title of run 3, are like no other's."""
    jitfarm = Jitfarm(tmp_path_factory.mktemp("many"))
    work = ["diff", "--base", "old", "--diff", "old", "--out", "out", "--jobs", 1, "a.mch"]
    spmi.collection(jitfarm.folder / "a.mch", 3)
    spmi.core_root(jitfarm.folder / "old")
    jitfarm.run(*work)
    jitfarm.run("gc", "--keep-days", 0, "--keep-runs", 0)
    jitfarm.run(*work, "--diff-option", "Change=1", "--title", "Über")
    jitfarm.run(*work, "--title", LONG_TITLE)
    for _ in range(RUN_COUNT - 3):
        jitfarm.run(*work)
    with Served(jitfarm) as served:
        yield served


def listed(browser):
    return [int(cells[0]) for cells in browser.rows("#runs")]


def search(browser, text):
    browser.find("#search").send_keys(Keys.CONTROL, "a")
    browser.paste(text)


def test_runs_are_searched(browser, many):
    browser.open(many.link)
    day = datetime.date.fromtimestamp(many.get("/runs/3")["created_unix_ms"] / 1000)
    for text, runs in {
        "ALLOCATOR killed ": [3], "change=1": [2], "über": [2], f"{day} teach": [3],
        f"{many.get('/runs/2')['submitter']} über": [2],
        f"teach {day - datetime.timedelta(1)}": [], "100%": [],
    }.items():
        search(browser, text)
        assert listed(browser) == runs, text
    assert "No run matches" in browser.text()
    search(browser, "teach")
    browser.reload()
    title = browser.find("a.run")
    assert title.text == LONG_TITLE.strip() and len(browser.run(
        "return arguments[0].getClientRects()", title)) > 1
    check_fits_a_phone(browser)
    browser.find("#search").send_keys(Keys.ENTER)
    browser.wait_for("h1", "Teach")


def test_older_runs_start_at_their_top_and_end_with_a_way_back(browser, many):
    browser.open(many.link)
    check_sorting(browser, "#runs")
    with browser.as_phone():
        browser.go("/runs?before=100")
        assert browser.scroll_to("#runs > div > p") > 0
        browser.run("document.body.style.minHeight = '9000px'")
        browser.follow("Older runs")
        assert (browser.top, listed(browser)) == (0, [3, 2])
    browser.go("/runs?before=2")
    assert "There are no runs before run 2" in browser.text()
    browser.follow("See the newest runs")
    assert listed(browser)[0] == RUN_COUNT


def test_a_removed_run_says_so(browser, many):
    browser.open(many.link)
    browser.go(f"/runs/{RUN_COUNT + 1}")
    assert "There is no run" in browser.text() and "removed" not in browser.text()
    browser.go("/runs/1/contexts")
    assert "gc has removed it" in browser.text() and "Try again" not in browser.text()
    browser.follow("Back to the runs")
    assert listed(browser)[0] == RUN_COUNT


def test_a_link_with_a_wrong_token_signs_nobody_out(browser, many):
    browser.open(many.link)
    browser.go(f"/runs/3?token={'0' * 64}")
    assert "you stay signed in" in browser.text() and browser.text("h1") == LONG_TITLE
    browser.reload()
    assert browser.fragment == "/runs/3" and browser.text("h1") == LONG_TITLE


def test_just_now_ages(browser, many):
    browser.open(many.link)
    browser.go("/runs/3")
    browser.run("Date.now = () => arguments[0]", many.get("/runs/3")["created_unix_ms"] + 1000)
    browser.wait_for("time", "just now")
    browser.run("const then = Date.now(); Date.now = () => then + 5 * 60000")
    browser.wait_for("time", "5 min ago")


def test_history_has_figures_options_and_no_false_level(browser, jitfarm):
    """The third night cannot compile method 3, so the fifth night's step has no counterpart."""
    spmi.collection(jitfarm.folder / "a.mch", 40)
    spmi.core_root(jitfarm.folder / "jit")
    nights = [[], ["Change=3"], ["FaultEarlyMiss=3"], [], ["Change=3,4"], ["Change=4"]]
    for options in nights:
        jitfarm.run("nightly", "--series", "main", "--diff", "jit", "a.mch",
                    *[f"--diff-option={option}" for option in options])
    flags = ["history", "main", "--metric", "bytes", "--method", "Method3("]
    [trend] = json.loads(jitfarm.run(*flags, "--json").stdout)["trends"]
    small, large = spmi.code_bytes(3), spmi.code_bytes(3) + 3
    assert [(point["level"], point["follows_gap"]) for point in trend["points"]] == [
        (pytest.approx(100 * large / small), False), (pytest.approx(100 * large / small), True),
        (100, False),
    ]
    assert "100.00  jit Change=4" in jitfarm.run(*flags).stdout

    with Served(jitfarm) as served:
        browser.open(served.link)
        browser.follow("History")
        assert [cells[2] for cells in browser.rows(".trends")] == [
            " ".join(["jit", *options]) for options in reversed(nights)]
        check_fits_a_phone(browser)
        browser.find("#search").send_keys("Type3.Method3 ", Keys.ENTER)
        browser.wait_for(".trends h2", "Method3")
        assert [cells[3].partition(" ⚑")[0] for cells in browser.rows(".trends")] == [
            f"{large} → {small}", f"gap {small} → {large}", f"{small} → {large}"]
        [line] = browser.chart_data()
        assert (line[0]["x"], round(line[0]["y"], 6), line[-1]["y"]) == ("Start", 100, 100)
        assert [point["x"] for point in line if point["y"] is None] == ["4"]
        browser.click("#order-nights-0-4")
        assert browser.rows(".trends")[-1][0] == "Run 6"


def test_a_long_history_shows_its_latest_nights_or_all(browser, jitfarm):
    spmi.collection(jitfarm.folder / "a.mch", 4)
    jitfarm.run("nightly", "--series", "main", "--diff", spmi.core_root(jitfarm.folder / "jit"),
                "a.mch")
    with closing(sqlite3.connect(jitfarm.state / "store.db")) as store, store:
        for table, column in [("nights", "run"), ("history", "night")]:
            store.execute(f"CREATE TEMP TABLE copied_{table} AS SELECT * FROM {table}")
            for night in range(2, 131):
                store.execute(f"UPDATE copied_{table} SET {column} = {night}"
                              + f", follows = {night - 1}" * (table == "nights"))
                store.execute(f"INSERT INTO {table} SELECT * FROM copied_{table}")
    with Served(jitfarm) as served:
        browser.open(served.link)
        browser.follow("History")
        assert len(browser.rows(".trends")) == 120
        browser.follow("All 130 nights")
        assert [cells[0] for cells in browser.rows(".trends")][::129] == [
            "Run 130 (removed)", "Run 1"]


def test_failures_in_several_collections_on_three_targets(browser, jitfarm):
    targets = ["linux-x64", "linux-arm64", "windows-x64"]
    (jitfarm.folder / "jit.so").write_bytes(spmi.jit_bytes())
    collections = [
        spmi.collection(jitfarm.folder / f"{name}.{target.replace('-', '.')}.mch", count)
        for target in targets for name, count in (("apps", 30), ("tests", 12))
    ]
    out = jitfarm.diff(
        *collections, "--engine", spmi.core_root(jitfarm.folder / "root") / "superpmi",
        "--diff-option=Change=1-4,20-25", "--diff-option=FaultAssert=7",
        "--diff-option=FaultMiss=28", base="jit.so", diff="jit.so", status=1,
    )
    with Served(jitfarm) as served:
        for page in ((out.folder / "report.html").as_uri(), served.link.replace("/?", "/runs/1?")):
            browser.open(page)
            assert "6 contexts failed" in browser.text("#failures")
            assert check_counts(browser, step=5) > 30
            for _ in range(2):
                browser.click("#order-totals-3")
            names = [cells[0].split(".")[0] for cells in browser.rows("#totals")]
            assert sorted(names[::3]) == sorted(targets) and names[1::3] == ["tests"] * 3
            check_fits_a_phone(browser)

        browser.follow("Cross-architecture")
        browser.find("#second").send_keys("windows")
        browser.settle()
        browser.click("#kind-both")
        assert "windows-x64" in browser.text("#joined thead") and len(browser.rows("#joined")) == 14
        browser.click("#joined a.clipped")
        assert len(browser.texts("#elsewhere a")) == 2


def test_the_list_goes_on_where_the_plot_ends(browser, jitfarm):
    count = 2050
    (jitfarm.folder / "jit.so").write_bytes(spmi.jit_bytes())
    jitfarm.diff(
        *[spmi.collection(jitfarm.folder / f"a.linux.{arch}.mch", count)
          for arch in ("x64", "arm64")],
        "--engine", spmi.core_root(jitfarm.folder / "root") / "superpmi",
        "--diff-option=ChangePercent=100", base="jit.so", diff="jit.so",
    )
    with Served(jitfarm) as served:
        browser.open(served.link)
        browser.go("/runs/1/cross?kind=both&offset=1900")
        assert "the 2,000 widest gaps are drawn" in browser.text("#plot")
        assert sum(map(len, browser.chart_data())) == 2000
        assert number_in(browser.text("#kind-both")) == count
        before = browser.texts("#joined .method")
        browser.click("#next")
        after = browser.texts("#joined .method")
        assert len(after) == 50 and not set(before) & set(after)
        browser.click("#joined a.clipped")
        browser.press("p")
        assert browser.text("h1") == before[-1]

"""Paths through the lists, plots and diffs of a real run: .NET 9's JIT against .NET 10's."""

import math
import random
import re
import shlex
from urllib.parse import quote

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from harness import TINY, Jitfarm, wait_until
from page_checks import check_counts, check_fits_a_phone, check_sorting, listed_count, number_in
from served import Served

X64 = "linux-x64"
ASSEMBLIES = ["System.Linq", "System.Collections", "System.Net.Mail"]
LINKS = "a.clipped"


@pytest.fixture(scope="module")
def real(tmp_path_factory, releases):
    jitfarm = Jitfarm(tmp_path_factory.mktemp("lists"))
    releases(9), releases(10)
    out = jitfarm.diff("dotnet:9", *[f"--assembly={name}" for name in ASSEMBLIES], base="dotnet:9")
    with Served(jitfarm) as served:
        served.jitfarm, served.out = jitfarm, out
        served.file = (out.folder / "report.html").as_uri()
        yield served


@pytest.fixture
def served(browser, real):
    browser.open(real.link)
    return browser


@pytest.fixture(params=["served", "from disk"])
def run(request, browser, real):
    """The address of the run's Summary, on the server and in report.html."""
    browser.open(real.link if request.param == "served" else real.file)
    return "/runs/1" if request.param == "served" else ""


def column(browser, index, scope="#contexts"):
    return [number_in(cells[index]) for cells in browser.rows(scope)]


def places(browser, scope):
    """Where each row of a list leads, without the parameters."""
    return browser.run("""return [...document.querySelectorAll(arguments[0])]
        .map((a) => a.hash.slice(1).split("?")[0])""", f"{scope} {LINKS}")


def place(browser):
    return browser.fragment.partition("?")[0]


def test_every_count_opens_what_it_counts(browser, run):
    browser.go(f"{run}/")
    assert check_counts(browser) > 40
    bar = max(browser.chart_data()[0], key=lambda bar: bar["y"])
    browser.click_at([bar["at"][0], bar["at"][1] + 5])
    assert listed_count(browser) == bar["y"] and browser.text("#bucket").startswith("By ")
    browser.click("#bucket")
    assert browser.text("#held") == "" and browser.text("#bucket") == ""


def test_sorting_keeps_the_filter_and_a_second_click_reverses(browser, run):
    browser.go(f"{run}/contexts?target={X64}")
    Select(browser.find("#direction")).select_by_visible_text("Size worse")
    browser.settle()
    count = browser.text("#count")
    sorters = {"bytes-base": 2, "bytes-delta": 3, "bytes-percent": 4, "perfscore-percent": 6,
               "spills-delta": 7}
    for sorter, index in sorters.items():
        for is_falling in (True, False):
            browser.click(f"#sort-{sorter}")
            sizes = [abs(number_in(cells[index])) for cells in browser.rows("#contexts")
                     if "unsure" not in "".join(cells[5:]) and number_in(cells[index]) is not None]
            assert sizes == sorted(sizes, reverse=is_falling), sorter
            assert browser.text("#count") == count and min(column(browser, 3)) > 0
    assert Select(browser.find("#direction")).first_selected_option.text == "Size worse"


def test_the_summarys_tables_sort_and_keep_their_order(served):
    served.go("/runs/1")
    for scope in ("#totals", "#patterns > .folded", "#top .halves > :first-child"):
        check_sorting(served, scope)
    listed = places(served, "#top .halves > :first-child")
    served.click(f"#top {LINKS}")
    served.press("n")
    assert place(served) == listed[1]
    served.click("#list")
    assert places(served, "#top .halves > :first-child") == listed


def test_a_hidden_method_is_said_to_be_elsewhere(browser, real, run):
    [row, *_] = [row for row in real.out.rows() if row["status"] in ("base-only", "diff-only")]
    browser.go(f"{run}/contexts")
    browser.press("/")
    browser.paste(f"{row['context']} ")
    if run:
        assert f"one that is {row['status']} on {row['target']}" in browser.text("#hidden")
        browser.follow("Drop the filters")
        assert row["method"] in browser.texts("#contexts .method")
    else:
        assert "that this file leaves out" in browser.text("#where")
        [_, *words] = shlex.split(browser.text("#where code"))
        assert row["method"] in real.jitfarm.run(*words).stdout


def test_enter_just_after_a_paste_opens_the_new_lists_row(browser, run):
    browser.go(f"{run}/contexts")
    wanted = browser.texts("#contexts .method")[40]
    browser.press("/")
    browser.driver.execute_cdp_cmd("Input.insertText", {"text": wanted})
    browser.press(Keys.ENTER)
    wait_until(lambda: "/contexts/" in browser.fragment, "a row has opened")
    browser.settle()
    assert browser.text("h1") == wanted


def test_next_and_previous_go_by_the_list_in_the_address(browser, run):
    browser.go(f"{run}/contexts?direction=better&sort=percent&offset=100")
    second_page = places(browser, "#contexts")
    browser.click("#previous")
    listed = places(browser, "#contexts") + second_page
    browser.click(f"#contexts tr:nth-child(99) {LINKS}")

    address, first_tab = browser.driver.current_url, browser.driver.current_window_handle
    browser.driver.switch_to.new_window("tab")
    browser.open(address)
    browser.follow("Next context")
    in_new_tab = place(browser)
    browser.driver.close()
    browser.driver.switch_to.window(first_tab)
    browser.driver.execute_cdp_cmd("Page.bringToFront", {})
    assert in_new_tab == listed[99]

    for row in (99, 100):
        browser.press("t")
        browser.reload()
        browser.follow("Next context")
        assert place(browser) == listed[row]
    browser.press("t")
    browser.press("p")
    assert place(browser) == listed[99]
    browser.press("n")
    browser.click("#list")
    assert places(browser, "#contexts") == second_page


def test_a_cross_architecture_count_opens_them_all(served):
    served.go("/runs/1/cross")
    served.click("#kind-both")
    count = number_in(served.text("#kind-both"))
    listed = places(served, "#joined")
    while served.find("#next").is_enabled():
        served.click("#next")
        listed += places(served, "#joined")
    assert len(set(listed)) == count > 200

    for is_falling in (True, False):
        served.click("#sort-second")
        sizes = list(map(abs, column(served, 2, "#joined")))
        assert sizes == sorted(sizes, reverse=is_falling)
    served.click("#sort-gap")
    served.click(f"#joined tr:last-child {LINKS}")
    served.press("n")
    assert place(served) == listed[100]


def test_a_click_on_the_plot_opens_the_nearest_point(served):
    served.go("/runs/1/cross")
    points = [point for points in served.chart_data() for point in points]
    for aimed in random.Random(1).sample(points, 20):
        at = [round(pixel) for pixel in aimed["at"]]
        served.click_at(at)
        opened = {point["href"]: point for point in points}[f"#{served.fragment}"]
        nearest = min(math.dist(at, point["at"]) for point in points)
        # The canvas may start at a fraction of a pixel, which the mouse cannot.
        assert math.dist(at, opened["at"]) <= nearest + 2
        served.back()

    origin = next(point for point in points if point["x"] == point["y"] == 0)
    served.point_at(origin["at"]).perform()
    tip = "return Object.values(Chart.instances)[0].tooltip"
    assert 0 < wait_until(lambda: served.run(f"{tip}.height"), "the tooltip shows") < 100


def test_the_plot_is_zoomed_and_stays_so(served):
    def drawn():
        return [(point["x"], point["y"]) for points in served.chart_data() for point in points]

    served.go("/runs/1/cross")
    whole = drawn()
    served.click("#zoom-in")
    halved = drawn()
    origin = next(point for points in served.chart_data() for point in points
                  if point["x"] == point["y"] == 0)
    x, y = origin["at"]
    served.point_at([x - 20, y - 20]).click_and_hold().move_by_offset(40, 40).release().perform()
    boxed = drawn()
    assert (0, 0) in boxed and len(boxed) < len(halved) < len(whole)
    served.click("#kind-both")
    served.reload()
    assert drawn() == boxed
    served.click("#zoom-all")
    assert drawn() == whole


@pytest.mark.parametrize("view, switch, row", [
    ("/runs/1", "#by-percent", f"#top {LINKS}"),
    ("/runs/1/cross?kind=both", "#metric-perfscore", f"#joined tr:nth-child(60) {LINKS}"),
])
def test_the_place_is_kept_on_back_reload_and_a_switch(served, view, switch, row):
    served.go(view)
    served.run("document.querySelector('#pattern-0')?.click()")
    top = served.scroll_to(row)
    assert top > 200
    served.click(row)
    assert served.top == 0
    served.back()
    assert served.top == top
    served.reload()
    assert served.top == top
    served.run("arguments[0].click()", served.find(switch))
    served.settle()
    assert served.top == top and served.find(switch).get_attribute("aria-current")


def test_j_goes_on_from_where_the_reader_is(served):
    def focused():
        return served.run("return [...document.querySelectorAll('.diff .change')]"
                          ".indexOf(document.activeElement)")

    served.go("/runs/1/contexts?sort=base")
    served.click(f"#contexts {LINKS}")
    count = len(served.texts(".diff .change"))
    served.press("j")
    assert focused() == 0 and count > 20
    middle = count // 2
    served.run("document.querySelectorAll('.diff .change')[arguments[0]]"
               ".scrollIntoView({block: 'center'})", middle)
    served.press("j")
    assert focused() == middle + 1
    for step, switch in enumerate("uw", 2):
        served.press(switch)
        served.press("j")
        assert focused() == middle + step


def test_each_view_fits_a_phone(browser, run):
    for view in ["/", "/contexts", *(["/cross?kind=both", "/timeline"] if run else [])]:
        browser.go(f"{run}{view}")
        browser.run("document.querySelectorAll('summary').forEach((one) => one.click())")
        check_fits_a_phone(browser)
    browser.go(f"{run}/contexts")
    browser.click(f"#contexts {LINKS}")
    check_fits_a_phone(browser)


def test_report_html_names_its_run_and_says_what_it_lacks(browser, real):
    browser.open(f"{real.file}#/contexts")
    assert re.search(f"holds 400 of {len(real.out.rows()):,} contexts", browser.text())
    browser.click(f"#contexts {LINKS}")
    [_, *words] = shlex.split(browser.text(".command code"))
    real.jitfarm.diff("dotnet:9", "--assembly", TINY, "--target", X64)
    shown = real.jitfarm.run(*words).stdout
    added = [line[1:] for line in shown.splitlines() if line.startswith("+")]
    assert shown.startswith(browser.text("h1")) and added == browser.texts(".diff .added")

    elsewhere = real.jitfarm.new_state("elsewhere")
    assert "has no run @" in real.jitfarm.run(*words, "--state", elsewhere, status=2).stderr


def test_report_html_finds_the_names_that_the_server_does(browser, real):
    """Among the contexts that the file holds."""
    browser.open(real.file)
    held = browser.run("return pageSource.embedded.contexts.map(({row}) => row)")
    keys = {(row["target"], row["context"]) for row in held}
    for row in random.Random(2).sample(held, 25):
        path, _, signature = row["method"].partition("(")
        plain = re.sub(r"\[.*\]|`\d+", "", path)
        for name in (f" {row['method']} ", plain.replace(":", "."), f"*{plain.split(':')[-1]}*",
                     f"{plain}({signature.split('):')[0]})",
                     plain.split(".")[-1].replace(":", " ")):
            rows = real.get(f"/runs/1/contexts?limit=1000&method={quote(name)}")["rows"]
            found = browser.run("""return pageSource
                .contexts("", {method: arguments[0], limit: 400})
                .then(({rows}) => rows.map((row) => [row.target, row.context]))""", name)
            wanted = {(one["target"], one["context"]) for one in rows} & keys
            assert set(map(tuple, found)) == wanted, name

"""What must hold of any view, for the tests of each kind of run."""

import re

NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d+)?")


def number_in(text):
    match = NUMBER.search(text)
    return match and float(match[0].replace(",", ""))


def listed_count(browser):
    """How many contexts the list on screen stands for."""
    if held := re.search(r"holds (\S+) of these (\S+)\.", browser.text("#held")):
        assert number_in(held[1]) == number_in(browser.text("#count").split(" of ")[-1] or "0")
        return number_in(held[2])
    return number_in(browser.text("#count").split(" of ")[-1])


def check_counts(browser, step=1):
    """Follows the counts that are links, and the bars of histograms. Returns how many there are."""
    start = browser.fragment
    counts = browser.run("""
        const links = [...document.querySelectorAll("main a[href*='/contexts?']")]
            .filter((a) => /^\\d/.test(a.textContent)).map((a) => [a.hash, a.textContent]);
        const bars = Object.values(Chart.instances).flatMap((chart) => chart.data.datasets[0].data)
            .filter(({href}) => href).map(({href, y}) => [href, String(y)]);
        return [...links, ...bars];""")
    for address, text in counts[::step]:
        browser.go(address[1:])
        assert listed_count(browser) == number_in(text), address
    browser.go(start)
    return len(counts)


def check_sorting(browser, scope):
    """Clicks each heading of figures twice, in a table that the page itself sorts."""
    columns = browser.run("""return [...document.querySelectorAll(arguments[0] + " th.number")]
        .map((th) => [th.cellIndex, th.querySelector(".sorter").id])""", scope)
    assert columns
    for index, sorter in columns:
        for is_falling in (True, False):
            browser.click(f"[id='{sorter}']")
            figures = [number_in(cells[index]) for cells in browser.rows(scope)]
            known = [figure for figure in figures if figure is not None]
            assert known == sorted(known, reverse=is_falling), sorter


def check_fits_a_phone(browser):
    """No figure is out of sight at the side, and a line of code has room."""
    with browser.as_phone():
        browser.reload()
        assert browser.run("""const width = document.documentElement.clientWidth;
            return [...document.querySelectorAll("main :is(td, p, a, button, select, canvas)")]
                .filter((one) => one.getBoundingClientRect().right > width + 1 ||
                    (one.matches("td.code") && one.offsetWidth > 0 && one.offsetWidth < 250))
                .map((one) => one.outerHTML.slice(0, 200));""") == [], browser.fragment

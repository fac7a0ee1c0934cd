"""Fixtures of the end-to-end tests, which run the real program on real JITs."""

import pytest

from browser import Browser
from harness import PROGRAM, RELEASES, Jitfarm, obtain_release

LONGEST_FILES = {"test_benchmarks", "test_workloads", "test_web_lists", "test_web_farm"}


def pytest_collection_modifyitems(items):
    """A file runs on one core, so a long one that started last would leave the others idle."""
    items.sort(key=lambda item: item.path.stem not in LONGEST_FILES)


@pytest.fixture(scope="session")
def releases():
    """releases(10) is .NET 10's crossgen2 and framework."""
    assert PROGRAM.exists(), f"build {PROGRAM} first, or name the program in JITFARM"
    RELEASES.mkdir(parents=True, exist_ok=True)
    return obtain_release


@pytest.fixture
def jitfarm(tmp_path, releases):
    """The program, in an empty folder with a fresh state in which dotnet:N is at hand."""
    return Jitfarm(tmp_path)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium):
    """No test may leave anything in the console, but for requests that failed."""
    yield chromium
    logged = chromium.console()
    chromium.driver.get("about:blank")
    chromium.console()
    assert [line for line in logged if "Failed to load resource" not in line] == []

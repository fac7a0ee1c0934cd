"""Fixtures of the end-to-end tests, which run the real program on real JITs."""

import pytest

from harness import PROGRAM, RELEASES, TINY, Jitfarm, Release


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """releases(10) is .NET 10's crossgen2 and framework, obtained by jitfarm itself."""
    assert PROGRAM.exists(), f"build {PROGRAM} first, or name the program in JITFARM"
    RELEASES.mkdir(parents=True, exist_ok=True)

    def release(number):
        if not (RELEASES / str(number)).exists():
            name = f"dotnet:{number}"
            Jitfarm(tmp_path_factory.mktemp("obtain")).diff(
                "--assembly", TINY, "--target", "linux-x64", name, base=name, diff=name
            )
        return Release(number)

    return release


@pytest.fixture
def jitfarm(tmp_path, releases):
    """The program, in an empty folder with a fresh state in which dotnet:N is at hand."""
    return Jitfarm(tmp_path)

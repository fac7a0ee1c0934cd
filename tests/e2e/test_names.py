"""Each way of writing a method's name finds it, through every command, route and page."""

import json
from urllib.parse import quote

import pytest

import spmi
from harness import Jitfarm
from served import Served

METHOD = spmi.method(7)
SPELLINGS = [
    "Type7.Method7", "Type7::Method7", "type7 method7", "*Type7:Meth*7", f"  {METHOD}\t",
    "Sample.Type7.Method7(int, long)", "Sample.Type7.Method7(size: 10)",
    "   at Sample.Type7.Method7(Int32 a, Int64 b) in /src/Type7.cs:line 3", "Type7:Method7(",
]
MISSPELT = "Type7.Metod7"
NEAREST = "Sample.Type7:Method7"


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The second night of a series changes contexts 7 and 17, with the stand-in superpmi."""
    jitfarm = Jitfarm(tmp_path_factory.mktemp("names"))
    spmi.collection(jitfarm.folder / "a.mch", 20)
    for built_in in ({}, {"Change": "7,17"}):
        spmi.core_root(jitfarm.folder / "build", **built_in)
        jitfarm.run("nightly", "--series", "main", "--diff", "build", "--out", "out", "a.mch")
    with Served(jitfarm) as served:
        served.jitfarm = jitfarm
        yield served


@pytest.mark.parametrize("name", SPELLINGS)
def test_commands_and_routes(night, name):
    run = night.jitfarm.run
    assert run("show", name).stdout.startswith(METHOD)
    assert run("repro", name).stdout == run("repro", 7).stdout
    for answer in (json.loads(run("query", "--json", "--method", name).stdout),
                   night.get(f"/runs/2/contexts?method={quote(name)}")):
        assert [row["method"] for row in answer["rows"]] == [METHOD]
    for answer in (json.loads(run("history", "main", "--json", "--method", name).stdout),
                   night.get(f"/series/main?method={quote(name)}")):
        assert {trend["method"] for trend in answer["trends"]} == {METHOD}


def test_a_misspelt_name_gets_the_nearest(night):
    run = night.jitfarm.run
    for printed in (run("show", MISSPELT, status=2).stderr, run("repro", MISSPELT, status=2).stderr,
                    run("query", "--method", MISSPELT).stdout,
                    run("history", "main", "--method", MISSPELT, status=2).stderr):
        assert f"The nearest names are:\n  {NEAREST}\n" in printed


def test_the_pages(night, browser):
    from_disk = (night.jitfarm.folder / "out/report.html").as_uri()
    for page, run in ((from_disk, ""), (night.link, "/runs/2")):
        browser.open(page)
        for name in SPELLINGS:
            browser.go(f"{run}/contexts?method={quote(name)}")
            assert [METHOD in text for text in browser.texts("#contexts a.clipped")] == [True]
        browser.go(f"{run}/contexts?method={MISSPELT}")
        browser.follow(NEAREST)
        assert METHOD in browser.text("#contexts")


def test_a_generic_method_of_the_framework(jitfarm, releases):
    releases(10)
    jitfarm.diff("--target", "linux-x64", "--assembly", "System.Linq", "dotnet:10")
    for name in ("Enumerable.ToDictionary", "Enumerable::ToDictionary", "enumerable todictionary",
                 "*ToDictionary*", " ToDictionary "):
        candidates = jitfarm.run("show", name, status=2).stderr.splitlines()[1:]
        assert len(candidates) > 1 and all("ToDictionary" in line for line in candidates)
    frame = "at System.Linq.Enumerable.Range(Int32 start, Int32 count)"
    assert jitfarm.run("show", frame).stdout.startswith("System.Linq.Enumerable:Range(int,int)")

"""A large run's report is merged as its shards finish, and its Summary is stored."""

import sqlite3

import spmi
from farm import Farm
from harness import Output, wait_until
from served import Served

SHARDS = 32
DETAILS = ("glance", "totals", "page")


def large_run(folder):
    """A shard for each collection, of which the later ones are larger and so start first."""
    for number in range(SHARDS):
        spmi.collection(folder / f"corpus/part{number}.linux.x64.checked.mch", 10 + number)
    return ("--base", spmi.core_root(folder / "base", FaultMiss=3),
            "--diff", spmi.core_root(folder / "diff", ChangePercent=30), folder / "corpus")


def stored_pages(state):
    with sqlite3.connect(state / "store.db") as store:
        return {name for name, in store.execute("SELECT name FROM pages")}


def change_pages(state, assignment):
    with sqlite3.connect(state / "store.db") as store:
        store.execute(f"UPDATE pages SET {assignment}")


def check_pages(state, get):
    """The stored pages are served, and are those that the server would work out."""
    def pages():
        return [get(f"/runs/1/report?detail={detail}") for detail in DETAILS]

    stored = pages()
    change_pages(state, "content = '[]'")
    assert pages() == [[], [], []]
    change_pages(state, "build = 'another'")
    assert pages() == stored


def test_a_local_run_gives_the_report_that_its_shards_give_later(jitfarm):
    run = (*large_run(jitfarm.folder), "--fail-if-worse", "bytes=0")
    jitfarm.run("diff", *run, "--out", "merged", status=1)
    jitfarm.run("report", "1", "--fail-if-worse", "bytes=0", "--out", "later", status=1)
    merged = Output(jitfarm.folder / "merged")
    assert {row["status"] for row in merged.rows()} == {"changed", "missed"}
    assert merged.files() == Output(jitfarm.folder / "later").files()

    assert stored_pages(jitfarm.state) == set(DETAILS)
    with Served(jitfarm) as served:
        check_pages(jitfarm.state, served.get)

    jitfarm.run("diff", *run, "--all-rows", "--group-by", "tier", "--out", "more", status=1)
    more = Output(jitfarm.folder / "more")
    assert more.rows(status="same") and more.json["targets"][0]["groups"]["tier"]


def test_a_farm_stores_the_pages_when_a_run_ends(jitfarm):
    with Farm(jitfarm) as farm:
        farm.start_worker("w", "--no-sandbox")
        *_, side, corpus = large_run(jitfarm.folder)
        farm.diff("--base", side, "--diff", side, corpus)
        wait_until(lambda: stored_pages(farm.state) == set(DETAILS), "the pages are stored")
        check_pages(farm.state, lambda path: farm.get(f"/api/v1{path}"))

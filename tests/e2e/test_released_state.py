"""A state folder that the first release wrote opens whole, and gives that release's answers."""

import csv
import io
import json
import re

import pytest

import spmi
from released_state import (CROSSGEN2_DIFF, MCH_DIFF, QUESTIONS, RUNS, Released, night,
                            release_version)
from served import Served

# Values that are sentences, which a later release may word otherwise.
SENTENCES = {"title", "notices", "message"}
needs_x64 = pytest.mark.skipif(spmi.HOST_ARCH != "x64", reason="the archive's JITs run on x64")


@pytest.fixture
def released(tmp_path):
    return Released.unpack(tmp_path)


def check_data(old, new, free=frozenset(), where=""):
    """`new` may have more keys than `old`, and other words under the keys in `free`."""
    if isinstance(old, dict):
        assert isinstance(new, dict), where
        for key in old:
            assert key in new, f"{where}.{key}"
            if key in free:
                check_reworded(old[key], new[key], f"{where}.{key}")
            else:
                check_data(old[key], new[key], free, f"{where}.{key}")
    elif isinstance(old, list):
        assert isinstance(new, list) and len(new) == len(old), where
        for number, pair in enumerate(zip(old, new)):
            check_data(*pair, free, f"{where}[{number}]")
    else:
        assert new == old, where


def check_reworded(old, new, where):
    assert type(new) is type(old), where
    if isinstance(old, dict):
        for key in old:
            check_reworded(old[key], new.get(key), f"{where}.{key}")
    else:
        assert new or not old, f"{where} no longer says anything"


def check_csv(old, new, name):
    """New columns may follow the old ones."""
    old_rows, new_rows = (list(csv.reader(io.StringIO(text))) for text in (old, new))
    assert [row[:len(old_rows[0])] for row in new_rows] == old_rows, name


def check_report(old, new, free=SENTENCES):
    assert new["status"] == old["status"]
    for name, content in old["files"].items():
        if name.endswith(".json"):
            check_data(json.loads(content), json.loads(new["files"][name]), free, name)
        else:
            check_csv(content, new["files"][name], name)


def check_stored_report(released, run):
    free = SENTENCES | {"verdict"} if run == "replay" else SENTENCES
    check_report(released.saved()["reports"][run], released.report(run), free)


def check_question(released, name):
    old, new = released.saved()["questions"][name], released.ask(*QUESTIONS[name])
    if "--json" in QUESTIONS[name]:
        check_data(json.loads(old), json.loads(new), {"message"})
    else:
        assert new == old


def compiles_cached(released, arguments, status):
    printed = released.run(*arguments, "--out", "again", status=status).stderr
    return re.search(r"(\d+ of \d+) compiles were cached", printed)[1]


@pytest.mark.parametrize("run", RUNS)
def test_each_run_is_reported_as_it_was(released, run):
    check_stored_report(released, run)


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_gets_the_answer_that_it_got(released, name):
    check_question(released, name)


@needs_x64
def test_the_same_diff_compiles_nothing(released):
    assert compiles_cached(released, MCH_DIFF, status=1) == "2 of 2"


@needs_x64
def test_the_same_crossgen2_diff_compiles_once_more_to_name_its_handles(released, releases):
    releases(10)
    if release_version() != released.saved()["release"]:
        pytest.skip(f"the archive was made with .NET {released.saved()['release']}")
    # The first release's listings do not say what handles refer to, so they must not be reused.
    assert compiles_cached(released, CROSSGEN2_DIFF, status=0) == "0 of 2"
    assert compiles_cached(released, CROSSGEN2_DIFF, status=0) == "2 of 2"
    check_stored_report(released, "crossgen2")


@needs_x64
def test_the_series_goes_on(released):
    assert "nothing" in released.run(*night(3), "--out", "out").stdout.lower()
    check_report(released.saved()["fourth night"], released.write_report(*night(4)))
    nights = json.loads(released.ask(*QUESTIONS["history"]))["nights"]
    assert [each["jit"] for each in nights] == [f"inputs/night{number}" for number in (1, 2, 3, 4)]


def test_its_runs_are_found_by_side_and_by_fingerprint(released):
    released.run("report", RUNS["crossgen2"], "--out", "out")
    page = (released.folder / "out/report.html").read_text()
    fingerprint = re.search(r'"fingerprint":"(@\w+)"', page)[1]
    with Served(released) as served:
        for words, run in {"headtailmerge=0": "crossgen2", "night1+night2": "second night"}.items():
            assert [one["id"] for one in served.get(f"/runs?search={words}")["runs"]] == [RUNS[run]]
        assert served.get(f"/runs/{fingerprint}")["id"] == RUNS["crossgen2"]
        assert served.get(f"/runs/{RUNS['crossgen2']}/timeline")["total"] == 3


@needs_x64
def test_a_new_coordinator_finishes_the_running_run(released):
    check_report(released.saved()["finished"], released.finish_running_run())


@needs_x64
def test_gc_loses_nothing_that_is_needed(released):
    unneeded = released.state / "blobs" / ("0" * 64)
    unneeded.write_text("no run names this")
    released.run("gc", "--keep-days", 0, "--keep-runs", len(RUNS), "--grace-minutes", 0)
    assert not unneeded.exists()
    for run in RUNS:
        check_stored_report(released, run)
    for name in QUESTIONS:
        check_question(released, name)
    check_report(released.saved()["finished"], released.finish_running_run())
    check_report(released.saved()["fourth night"], released.write_report(*night(4)))

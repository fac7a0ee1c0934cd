"""Nightly series, their history, and run files."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import spmi
from farm import Farm
from harness import PROGRAM, Output
from manual import run_page

HOST = f"linux-{spmi.HOST_ARCH}"


def compiles(state):
    """The runs for which a worker compiled a base and a diff."""
    with closing(sqlite3.connect(state / "store.db")) as store:
        steps = store.execute("SELECT run, step FROM steps ORDER BY run").fetchall()
    return [[run for run, step in steps if step == side] for side in ("base", "diff")]


def history(jitfarm, *flags):
    return json.loads(jitfarm.run("history", "main", "--json", *flags).stdout)


def total_points(answer):
    [trend] = [trend for trend in answer["trends"] if trend["collection"] is None]
    return trend["points"]


class Series:
    """Stand-in builds that overwrite one folder. Each JIT logs when it is loaded."""

    def __init__(self, jitfarm):
        self.jitfarm = jitfarm
        self.starts = jitfarm.folder / "starts"
        self.file = jitfarm.folder / "config/run.json"
        spmi.collection(jitfarm.folder / "config/a.mch", 40)
        self.file.write_text(json.dumps(
            {"series": "main", "diff": "../build", "collections": "a.mch", "out": "../out"}
        ))
        self.build()

    def build(self, **built_in):
        spmi.core_root(self.jitfarm.folder / "build", StartLog=self.starts, **built_in)

    def night(self, *flags, status=0, **built_in):
        self.build(**built_in)
        return self.jitfarm.run("nightly", "--file", self.file, *flags, status=status)

    @property
    def loads(self):
        return len(self.starts.read_text().splitlines())

    @property
    def changed(self):
        return [row["context"] for row in Output(self.jitfarm.folder / "out").rows()]


@pytest.fixture
def series(jitfarm):
    return Series(jitfarm)


def test_the_manual_page_and_three_releases(jitfarm, releases):
    for number in (8, 9, 10):
        releases(number)
    _, nights, totals, method, timing = run_page(
        "nightly.md", PROGRAM, jitfarm.folder, jitfarm.environment
    )
    # The first night's two sides are one task.
    assert compiles(jitfarm.state) == [[1], [1, 2, 3]]
    assert nights.count("verdict: ") == 3

    answer = history(jitfarm, "--metric", "bytes")
    assert [night["jit"].split()[0] for night in answer["nights"]] == [
        "dotnet:8", "dotnet:9", "dotnet:10"
    ]
    first, second, third = total_points(answer)
    assert first["base"] == first["diff"] == second["base"] != second["diff"] == third["base"]
    rows = Output(jitfarm.folder / "out").rows()
    assert third["diff"] - third["base"] == sum(
        int(row["diff_bytes"]) - int(row["base_bytes"]) for row in rows
    )
    assert third["level"] == pytest.approx(100 * third["diff"] / first["base"])
    assert f"{int(third['diff']):,}" in totals and "dotnet:10" in totals

    [row] = [row for row in rows if "HttpEncoder:UrlEncodeUnicode" in row["method"]]
    assert row["context"] in method
    assert [row["base_bytes"], row["diff_bytes"]] == method.splitlines()[-1].split()[3:5]

    [collection] = json.loads((jitfarm.folder / "out/throughput.json").read_text())["collections"]
    [memory] = collection["memory"]
    assert memory["metric"] == "memory_reserved" and memory["base"] >= collection["measured"] << 16
    assert f"{memory['diff'] - memory['base']:+,}" in timing
    assert all(cost["base"] > 0 for cost in collection["costs"])
    assert collection["costs"][-1]["metric"] == "engine_ms"
    if spmi.HOST_ARCH == "x64":
        assert collection["costs"][-2]["metric"] == "jit_cycles"
        assert collection["costs"][-2]["noise_percent"] > 0
    worst = collection["worst_by_memory"][0]
    assert worst["diff"] > worst["base"]
    assert worst["context"] in (jitfarm.folder / "out/throughput.md").read_text()


def test_the_base_is_last_nights_even_after_it_was_overwritten_and_collected(series):
    jitfarm = series.jitfarm
    series.night(Change=1)
    series.night(Change="1,3")
    assert series.changed == ["3"]
    jitfarm.run("gc", "--keep-days", 0, "--keep-runs", 0, "--grace-minutes", 0)
    jitfarm.run("report", 1, status=2)

    series.night(Change="1,3,4")
    assert series.changed == ["4"]
    answer = history(jitfarm, "--metric", "bytes")
    assert [night["run_is_kept"] for night in answer["nights"]] == [False, True, True]
    assert [point["diff"] - point["base"] for point in total_points(answer)] == [0, 3, -3]
    [trend] = history(jitfarm, "--method", spmi.method(3), "--metric", "spills")["trends"]
    assert [(point["run"], point["diff"] - point["base"]) for point in trend["points"]] == [(2, 1)]


def test_twice_in_a_row_or_at_once_makes_one_night(series):
    series.night()
    series.build(Change=5)
    both = [series.jitfarm.start("nightly", "--file", series.file) for _ in range(2)]
    outputs = [process.communicate()[0] for process in both]
    assert [process.returncode for process in both] == [0, 0]
    assert sorted("Nothing is new since run 2" in output for output in outputs) == [False, True]
    assert all("1 of 40" in output for output in outputs)
    assert series.loads == 2
    assert len(history(series.jitfarm)["nights"]) == 2
    assert series.jitfarm.run("history").stdout.splitlines()[1].split()[:3] == ["main", "2", "2"]


def test_a_run_that_is_refused_is_no_night(series):
    series.night(Change=1)
    series.night(WrongVersion=1, status=2)
    series.night(Change="1,7")
    assert series.changed == ["7"]
    assert [night["run"] for night in history(series.jitfarm)["nights"]] == [1, 4]


def test_a_series_outlives_a_base_that_no_longer_works(series):
    """The first build's engine stops working when a file appears."""
    folder = series.jitfarm.folder
    old = spmi.core_root(folder / "old")
    (old / "superpmi").write_text(
        f'#!/bin/sh\ntest -e {folder}/obsolete && exit 255\nexec {spmi.stand_in()} "$@"\n'
    )
    series.night("--diff", old)
    (folder / "obsolete").touch()
    spmi.collection(folder / "config/a.mch", 41)
    assert "is a new base: what it changed since run 1" in series.night(Change=1).stdout
    assert series.changed == []
    series.night(Change="1,2")
    assert series.changed == ["2"]
    series.night("--new-base", Change=3)
    assert series.changed == []
    assert [night["run"] for night in history(series.jitfarm)["nights"]] == [1, 3, 4, 5]


def test_a_step_stands_out_among_ordinary_ones(series):
    odd = [str(context) for context in range(1, 40, 2)]
    series.night()
    for count in (1, 2, 3, 4, 5):
        series.night(Change=",".join(odd[:count]))
    assert "Size" not in series.night(Change=",".join(odd[:6])).stdout.partition("Stands out")[2]
    assert f"Size, {HOST}, a.mch" in series.night(Change=",".join(odd)).stdout
    points = total_points(history(series.jitfarm, "--metric", "bytes", "--nights", 2))
    assert [(point["run"], point["flagged"]) for point in points] == [(7, False), (8, True)]


def test_a_pattern_is_its_newest_build_and_the_first_base_may_be_named(series):
    folder = series.jitfarm.folder
    for name, modified, change in [("b", 100, 1), ("a", 300, 3), ("c", 200, 5)]:
        os.utime(spmi.core_root(folder / "builds" / name, Change=change), (modified, modified))
    series.night("--diff", "builds/*", "--base", "builds/b")
    assert series.changed == ["1", "3"]
    assert "matches none/*" in series.night("--diff", "none/*", status=2).stderr
    assert "series' name" in series.night("--series", "../up", status=2).stderr


def test_on_a_farm_the_client_needs_no_state(series):
    jitfarm = series.jitfarm
    with Farm(jitfarm) as farm:
        def start():
            state = jitfarm.folder / f"client-state{len(farm.daemons)}"
            return farm.start_client("nightly", "--file", series.file, "--state", state)

        spmi.core_root(jitfarm.folder / "build", Change=1)
        both = [start(), start()]
        farm.coordinator.wait_for("run 2 .* is under way")
        farm.start_worker("one")
        assert [client.wait() for client in both] == [0, 0]
        assert sum("Another run ended first" in client.log for client in both) == 1

        spmi.core_root(jitfarm.folder / "build", Change="1,2")
        assert start().wait() == 0
        assert series.changed == ["2"]
        assert 3 not in compiles(farm.state)[0]
        printed = farm.client("history", "main", "--json", "--metric", "bytes", token="read")
        assert json.loads(printed)["nights"] == farm.get("/api/v1/series/main")["nights"]
        assert [point["improved"] for point in total_points(json.loads(printed))] == [0, 1]


def test_a_night_is_timed_once_and_keeps_its_figures(series):
    counted = ["--throughput", "--wrapper", f"{shutil.which('env')} STAND_IN_COUNTER=1"]
    series.night()
    assert "JIT instructions" in series.night(*counted, Change=1).stdout
    assert "Run 3 has timed it already" in series.night(*counted, Change=1).stdout
    [point] = total_points(history(series.jitfarm, "--metric", "JitInstructions"))
    assert (point["run"], point["diff"] - point["base"]) == (2, 3000)


def test_a_run_file_serves_diff_and_the_command_line_wins(series):
    spmi.core_root(series.jitfarm.folder / "old")
    settings = {**json.loads(series.file.read_text()), "version": 1, "jobs": 1, "base": "../old",
                "diff-option": ["Change=2"], "no-cache": True}
    text = json.dumps(settings, indent=2).replace("\n", "\r\n")
    series.file.write_text("\ufeff" + text, encoding="utf-8")
    series.jitfarm.run("diff", "--file", series.file)
    assert series.changed == ["2"]
    series.jitfarm.run("diff", "--file", series.file, "--diff-option", "Change=9")
    assert series.changed == ["9"]
    assert compiles(series.jitfarm.state)[0] == [1, 2]


@pytest.mark.parametrize("content, complaint", [
    (b'{"traget": "linux-x64"}', '"traget" is neither'),
    (b'{"target": "linux-x64",\n"target": "linux-arm64"}', "line 2 is not JSON: duplicate"),
    (b'{"diff": ["a", "b"]}', '"diff" must be one string'),
    (b'{"target": [true]}', '"target" must be a list of strings'),
    (b'{"no-cache": "yes"}', "true or false"),
    (b'{"version": 2}', "version 1 only"),
    (b"[]", "one JSON object"),
    (b"", "line 1 is not JSON"),
    ("{}".encode("utf-16"), "UTF-8"),
])
def test_a_bad_run_file_is_refused(jitfarm, content, complaint):
    (jitfarm.folder / "run.json").write_bytes(content)
    stderr = jitfarm.run("nightly", "--file", "run.json", status=2).stderr
    assert "the run file run.json: " in stderr and complaint in stderr

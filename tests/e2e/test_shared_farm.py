"""Named tokens, and proxies. The engine is the stand-in superpmi."""

import socket

import pytest

import spmi
from farm import Farm
from harness import Jitfarm


@pytest.fixture
def farm(tmp_path):
    with Farm(Jitfarm(tmp_path)) as farm:
        yield farm


def token(farm, *arguments, status=0):
    return farm.jitfarm.run("token", *arguments, "--state", farm.state, status=status)


def add_token(farm, name, *flags):
    (farm.state / f"{name}.token").write_text(token(farm, "add", name, *flags).stdout)


def submit(farm, name, *flags, status=0):
    side = spmi.core_root(farm.jitfarm.folder / "side")
    collection = spmi.collection(farm.jitfarm.folder / "a.mch", 9)
    return farm.client("diff", "--base", side, "--diff", side, "--diff-option", "Change=3",
                       collection, *flags, token=name, status=status)


def test_a_named_token_works_until_it_is_revoked(farm):
    add_token(farm, "ci")
    farm.start_worker("w")
    assert "1 of 9" in submit(farm, "ci", "--out", "out")
    assert token(farm, "list").stdout.splitlines()[1].split()[:2] == ["ci", "normal"]
    assert all(farm.token("ci").encode() not in path.read_bytes()
               for path in farm.state.glob("store.db*"))
    assert "already a token" in token(farm, "add", "ci", status=2).stderr
    assert "letters, digits" in token(farm, "add", "a b", status=2).stderr

    token(farm, "revoke", "ci")
    assert "revoked" in farm.client("status", token="ci", status=2)
    assert "no token named ci" in token(farm, "revoke", "ci", status=2).stderr


def test_a_named_token_has_a_highest_priority_and_cancels_only_its_own_runs(farm):
    add_token(farm, "ci", "--max-priority", "pull-request")
    add_token(farm, "desk")
    urgent = ["--detach", "--priority", "pull-request"]
    assert "--priority normal" in submit(farm, "desk", *urgent, status=2)
    submit(farm, "ci", *urgent)
    submit(farm, "desk", "--detach")
    submit(farm, "submit", "--detach")
    for run in (1, 3):
        assert "only the runs that it started" in farm.client("cancel", run, token="desk", status=2)
    farm.client("cancel", 2, token="desk")
    farm.client("cancel", 1, token="submit")
    assert [run["state"] for run in farm.get("/api/v1/runs")["runs"]] == [
        "running", "cancelled", "cancelled"
    ]


def test_a_named_token_adds_nothing_to_a_series(farm):
    add_token(farm, "ci", "--max-priority", "pull-request")
    night = ["--series", "main", "--diff", spmi.core_root(farm.jitfarm.folder / "side"),
             spmi.collection(farm.jitfarm.folder / "a.mch", 9)]
    assert "may not add to a series" in farm.client("nightly", *night, token="ci", status=2)
    assert farm.get("/api/v1/runs")["runs"] == []


def test_an_error_names_the_proxy_but_not_its_password(tmp_path):
    jitfarm = Jitfarm(tmp_path)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"127.0.0.1:{closed.getsockname()[1]}"
        environment = {**jitfarm.environment, "JITFARM_TOKEN": "0" * 64, "no_proxy": "other.test",
                       "http_proxy": f"http://user:secret@{proxy}"}
        said = jitfarm.run("status", "--farm", "http://farm.test:7420", env=environment, status=3)
    assert f"the proxy {proxy} of $http_proxy" in said.stderr and "secret" not in said.stderr
    assert "add farm.test to $no_proxy" in said.stderr

"""The JSON API behind the web UI, as `jitfarm serve` offers it."""

import re
import socket

import pytest

import spmi
from harness import PROGRAM, ROOT, Jitfarm
from manual import run_page
from served import Served

X64 = "linux-x64/a.linux.x64.mch"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Two targets, each with a collection of its own."""
    folder = tmp_path_factory.mktemp("api")
    jitfarm = Jitfarm(folder)
    (folder / "jit.so").write_bytes(spmi.jit_bytes())
    out = jitfarm.diff(
        spmi.collection(folder / "a.linux.x64.mch", 30),
        spmi.collection(folder / "a.linux.arm64.mch", 10),
        "--engine", spmi.core_root(folder / "root") / "superpmi",
        "--diff-option", "Change=3,4,25", "--diff-option", "FaultMiss=6",
        base="jit.so", diff="jit.so",
    )
    with Served(jitfarm) as server:
        server.jitfarm, server.out = jitfarm, out
        yield server


def test_only_the_printed_token_gets_in_and_it_only_reads(served):
    routes = re.findall(r"^\| `GET (/api/v1/[^`?]*)", (ROOT / "docs/api.md").read_text(), re.M)
    assert len(routes) > 8
    for route in set(routes) - {"/api/v1/farm"}:
        assert served.http("GET", route)[0] == 401, route
        assert served.http("GET", route, token="0" * 64)[0] == 401, route
    assert served.http("POST", "/api/v1/runs/1/cancel", b"", served.token)[0] == 403
    assert served.get("/session") == {"is_farm": False, "may_submit": False}
    status, page = served.http("GET", "/")
    assert status == 200 and b"default-src 'none'" in page and served.token.encode() not in page
    assert not any(served.token.encode() in path.read_bytes()
                   for path in served.jitfarm.state.glob("*") if path.is_file())


def test_the_report_is_report_json(served):
    assert served.get("/runs/latest/report") == served.out.json
    glance = served.get("/runs/1/report?detail=glance")
    assert glance["title"] == served.out.json["title"] and glance["targets"][0]["collections"] == []


def test_the_distribution_counts_each_context_with_a_diff(served):
    size = served.out.json["targets"][0]["distributions"][0]
    assert (spmi.code_bytes(3), spmi.code_bytes(4), spmi.code_bytes(25)) == (23, 26, 26)
    assert size["edges"][4:6] == [10, 20] and size["unchanged"] == 0
    assert (size["down"], size["up"]) == ([0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 2, 0, 0])


def test_a_context_comes_with_its_partner_in_the_other_targets_collection(served):
    found = served.get(f"/runs/1/contexts/{X64}/3")
    assert found["row"]["method"] == spmi.method(3) and "\n+ " in found["hunks"]
    assert "-c 3 " in found["commands"]["diff"]
    assert [(row["collection"], row["context"]) for row in found["elsewhere"]] == [
        ("a.linux.arm64.mch", "3"),
    ]
    assert served.get(f"/runs/1/contexts/{X64}/25")["elsewhere"] == []

    same = served.get(f"/runs/1/contexts/{X64}/7")
    assert same["row"]["status"] == "same" and "ret" in same["hunks"]
    assert not re.search(r"^[-+]", same["hunks"], re.M)


@pytest.mark.parametrize("path, status, words", [
    ("/runs/2/report", 404, "no run '2'"),
    ("/runs/1/report?detail=all", 400, "choose glance, totals"),
    ("/runs/1/contexts?limit=1001", 400, "'limit' must be"),
    ("/runs/1/contexts?limit=0", 400, "'limit' must be"),
    ("/runs/1/contexts?offset=-1", 400, "'offset' must be"),
    ("/runs/1/contexts?sort=1;drop", 400, "choose from: delta"),
    ("/runs/1/contexts?status=same", 400, "no status 'same'"),
    ("/runs/1/contexts?target=linux-arm", 400, "choose from: linux-"),
    ("/runs/1/contexts?metric=%27", 400, "not the name of a metric"),
    ("/runs/1/contexts?sort_metric=%27", 400, "not the name of a metric"),
    ("/runs/1/contexts?bucket=7", 400, "from 0 to 6"),
    ("/runs/1/contexts?figures=sure", 400, "choose from: any"),
    ("/runs/1/cross?sort=method", 400, "choose from: gap"),
    ("/runs?from_unix_ms=today", 400, "'from_unix_ms' must be"),
    ("/runs/@0123456789ab", 404, "no run '@0123456789ab'"),
    ("/runs/1/cross?first=linux-x64&second=linux-x64", 400, "two different targets"),
    (f"/runs/1/contexts/{X64}/31", 404, "no context 31"),
    (f"/runs/1/contexts/{X64}/..%2F%FF", 404, "no context"),
])
def test_a_bad_request_is_told_why(served, path, status, words):
    assert words in served.get(path, status)["error"]


def test_a_port_that_is_taken_is_named(jitfarm):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = jitfarm.run("serve", "--port", port, status=None)
    assert refused.returncode in (2, 3) and f"port {port}" in refused.stderr


def test_the_manual_page(served):
    environment = {"URL": served.url, "TOKEN": served.token, "no_proxy": "*"}
    [printed] = run_page("api.md", PROGRAM, served.jitfarm.folder, environment)
    assert '"total":3' in printed and spmi.method(3) in printed

"""Gates, the comment, posting it, and the early answer."""
import json
import shutil
import subprocess
import time

import pytest

from fake_github import BOT, FakeGitHub
from harness import PROGRAM, ROOT, TINY, Jitfarm, Output
from manual import run_page

COMMIT = "0123456789abcdef0123456789abcdef01234567"
HUMAN = {"login": "someone", "type": "User"}


@pytest.fixture
def github():
    with FakeGitHub() as server:
        yield server


@pytest.fixture(scope="module")
def regressed(tmp_path_factory, releases):
    """The program, with one stored run in which code grew."""
    releases(10)
    jitfarm = Jitfarm(tmp_path_factory.mktemp("regressed"))
    jitfarm.diff("--diff-option", "JitEnableHeadTailMerge=0", "--target", "linux-x64",
                 "--assembly", TINY, "dotnet:10")
    return jitfarm


@pytest.fixture
def post(regressed, github, tmp_path):
    """Posts a copy of that run's report, with `changes` made to its JSON."""
    def run(*arguments, status=0, changes=None, env=None):
        out = Output(shutil.copytree(regressed.folder / "out1", tmp_path, dirs_exist_ok=True))
        (out.folder / "report.json").write_text(json.dumps({**out.json, **(changes or {})}))
        return regressed.run("post", *arguments, out.folder, status=status,
                             env={**regressed.environment, **github.env, **(env or {})})
    return run


def test_the_manual_page(jitfarm, releases, github):
    releases(10)
    env = {**jitfarm.environment, **github.env, "PR": "7", "COMMIT": COMMIT}
    crossed, held, posted = run_page("pull-requests.md", PROGRAM, jitfarm.folder, env)
    assert "gate crossed: bytes=0.1% on linux-x64: Size moved by +" in crossed
    assert "gate held: misses on linux-x64" in crossed
    assert held.count("gate held") == 2
    assert github.comments[0]["html_url"] in posted
    assert (jitfarm.folder / "out/comment.md").read_text() in github.comments[0]["body"]
    assert [(status["sha"], status["state"]) for status in github.statuses] == [(COMMIT, "success")]


def test_a_gate_is_crossed_just_past_its_limit(regressed, tmp_path):
    rows = Output(regressed.folder / "out1").rows(status="changed")
    rise, method = max((int(row["diff_bytes"]) - int(row["base_bytes"]), row["method"])
                       for row in rows)
    regressed.run("report", "--fail-if-worse", f"bytes={rise},by=worst")
    gate = f"bytes={rise - 1},by=worst,collection=dotnet*"
    regressed.run("report", "--fail-if-worse", gate, "--out", tmp_path, status=1)
    out = Output(tmp_path)
    [crossed] = out.json["notices"]["gates_crossed"]
    assert crossed.startswith(f"{gate} on linux-x64, dotnet:10: Size moved by +{rise} ")
    assert crossed.endswith(method)
    title, _, gates = out.markdown.split("\n\n")[:3]
    assert title.endswith("with a gate crossed") and gates.startswith("- **Gate crossed:** bytes=")


def test_a_malformed_gate_is_refused_before_compiling(jitfarm):
    out = jitfarm.diff("--fail-if-worse", "bytes=0,1%", "dotnet:10", status=2)
    assert "write a decimal with a point" in out.process.stderr
    assert not out.folder.exists()


def test_the_comment_keeps_to_a_smaller_cap(regressed, tmp_path):
    regressed.run("report", "--comment-bytes", 1500, "--out", tmp_path)
    comment = (tmp_path / "comment.md").read_text()
    [totals] = [line for line in Output(tmp_path).markdown.splitlines() if "|linux-x64|**" in line]
    assert len(comment) <= 1500 and totals in comment and "Left out to fit" in comment


@pytest.mark.parametrize("author", [BOT, HUMAN])
def test_the_comment_is_found_on_a_later_page_and_updated(post, github, author):
    github.user = author
    pasted = github.add_comment("<!-- jitfarm: jitfarm -->\nmine", {"login": "x", "type": "User"})
    for number in range(230):
        github.add_comment(f"Remark {number}", author)
    post("--pr", 7)
    ours = github.comments[-1]
    post("--pr", 7, "--name", "other")
    post("--pr", 7, "--commit", COMMIT, "--details-url", "https://ci.example/1")
    assert len(github.comments) == 233
    assert COMMIT in ours["body"] and "https://ci.example/1" in ours["body"]
    assert pasted["body"].endswith("mine")
    assert github.statuses[0]["target_url"] == "https://ci.example/1"


@pytest.mark.parametrize("changes, state", [
    ({"failed": True}, "failure"),
    ({"partial": {"shards_done": 1, "shards_total": 2}}, "pending"),
    ({"notices": {"gates_crossed": ["bytes \U0001F600" + "M" * 200]}}, "failure"),
    ({"verdict": "no data"}, "error"),
])
def test_the_status_follows_the_report(post, github, changes, state):
    post("--commit", COMMIT, changes=changes)
    [status] = github.statuses
    assert (status["state"], status["context"]) == (state, "jitfarm")
    assert status["description"].isascii() and not github.comments


def test_rate_limits_are_waited_out(post, github):
    github.scripted = [("POST", 403, {"Retry-After": 1}, {"message": "secondary rate limit"})]
    post("--pr", 7)
    refused, repeated = github.requests[-2:]
    assert repeated.time - refused.time >= 1 and len(github.comments) == 1

    reset = int(time.time()) + 3
    limits = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
    github.scripted = [("POST", 429, limits, {"message": "API rate limit exceeded"})]
    post("--commit", COMMIT)
    assert github.requests[-1].time >= reset and len(github.statuses) == 1


@pytest.mark.parametrize("status, headers, message", [
    (403, {}, "due in 60 s"),
    (201, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 2**32}, "rate limit is used up"),
])
def test_no_request_is_made_while_rate_limited(post, github, status, headers, message):
    github.scripted = [("POST", status, headers, {"message": "secondary rate limit"})]
    assert message in post("--pr", 7, "--commit", COMMIT, "--max-wait", 5, status=3).stderr
    assert len(github.requests) == 1


def test_a_servers_fault_is_retried_unless_it_could_post_twice(post, github):
    fault = ("POST", 502, {}, {"message": "Server Error"})
    moved = {"Location": f"{github.url}/repositories/1/statuses/{COMMIT}"}
    github.scripted = [fault, ("POST", 307, moved, {})]
    post("--commit", COMMIT)
    assert len(github.statuses) == 1 and "/repositories/1/" in github.requests[-1].path

    github.scripted = [fault]
    assert "502" in post("--pr", 7, status=3).stderr
    assert not github.comments


def test_the_token_stays_with_the_api(post, github):
    with FakeGitHub() as elsewhere:
        github.scripted = [("GET", 200, {}, HUMAN),
                           ("GET", 200, {"Link": f'<{elsewhere.url}/next>; rel="next"'}, [])]
        assert "outside" in post("--pr", 7, status=2).stderr
        assert not elsewhere.requests


@pytest.mark.parametrize("arguments, env, message", [
    (["--pr", 7], {"GITHUB_TOKEN": ""}, "set GITHUB_TOKEN"),
    (["--pr", 7], {"GITHUB_TOKEN": "wrong"}, "401: Bad credentials"),
    (["--pr", 8], {}, "octo/runtime#8"),
    (["--pr", 7, "--repo", "runtime"], {}, "OWNER/NAME"),
    (["--commit", "main"], {}, "whole hash"),
    ([], {}, "--pr NUMBER"),
])
def test_post_says_what_is_wrong(post, github, arguments, env, message):
    assert message in post(*arguments, env=env, status=2).stderr
    assert not github.comments and not github.statuses


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint():
    workflows = sorted((ROOT / "deploy/github").glob("*.yml"))
    assert workflows
    subprocess.run(["actionlint", *workflows], check=True)

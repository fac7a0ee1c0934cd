"""What the pages say of a farm that waits, loses workers and stops, with a real JIT."""

import re
import shlex
import signal
import subprocess
import time

import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from engines import WatchedSide
from farm import Farm
from harness import SMALL, TINY, wait_until
from page_checks import check_fits_a_phone
from served import Served

HELD_TASK = rf"run 1 shard \d diff linux-x64 {SMALL}\.dll"


@pytest.fixture
def held(tmp_path, releases):
    """A diff of two shards, one side of which takes until `gate` exists."""
    gate = tmp_path / "gate"
    side = WatchedSide(tmp_path / "held", releases(10),
                       f'[[ $1 != *{SMALL}* ]] || until [ -e {gate} ]; do sleep 0.1; done')
    side.gate = gate
    side.work = ["--base", "dotnet:10", "--diff", side.folder, "--target", "linux-x64",
                 "--diff-option", "JitEnableHeadTailMerge=0", "--assembly", SMALL,
                 "--assembly", TINY, "dotnet:10"]
    side.arguments = ["diff", "--detach", *side.work]
    yield side
    gate.touch()


def sign_in(browser, farm, view="/"):
    browser.open(f"{farm.url}/#{view}?token={farm.token('read')}")


def figures(browser):
    return dict(zip(browser.texts(".figures dt"), browser.texts(".figures dd")))


def wait_until_held(side):
    wait_until(lambda: any(SMALL in start for start in side.starts()), "the task is held")


def test_following_a_run_and_its_farm_and_cancelling_another(browser, jitfarm, held):
    with Farm(jitfarm, "--no-reissue") as farm:
        sign_in(browser, farm)
        assert "There are no runs yet" in browser.text()
        farm.client(*held.arguments, "--title", "Kept")
        farm.client(*held.arguments, "--title", "Dropped", "--no-cache")
        browser.wait_for("#runs", "Dropped.*0 of 2 shards.*Kept.*0 of 2 shards")

        ActionChains(browser.driver).double_click(browser.find("#cancel-2")).perform()
        browser.wait_for("dialog", "Submit token")
        assert len(browser.texts("dialog")) == 1
        for wrong in ("no token!", "0" * 64):
            browser.run("document.querySelector('dialog .bad').textContent = ''")
            browser.find("#token").send_keys(wrong, Keys.ENTER)
            browser.wait_for("dialog", "That token is not this server's")
            browser.find("#token").clear()
        browser.click("#token")
        browser.paste(farm.token("submit"))
        browser.press(Keys.ENTER)
        browser.wait_for("#runs", "cancelled")
        assert farm.get("/api/v1/runs/2")["state"] == "cancelled"

        browser.follow("Kept")
        for name in ("one", "two"):
            farm.start_worker(name, "--no-sandbox")
        browser.wait_for("#progress", "1 of 2 shards")
        browser.wait_for("main", r"so far \(partial: 1 of 2 shards\)")
        partial = browser.rows("#totals")[0][2]

        browser.follow("Farm")
        browser.wait_for("#longest", f"{SMALL}.*straggler")
        assert sorted(cells[2] for cells in browser.rows("#workers")) == ["idle", "● busy"]

        with Served(jitfarm, "--state", farm.state) as served:
            browser.open(served.link)
            assert re.search(r"1 of 2 shards, about .* left", browser.text("#runs"))
            assert browser.texts("#runs td button") == []
            browser.open(f"{farm.url}/#/runs/1")
        assert browser.text("#verdict") == ""
        held.gate.touch()
        browser.wait_for("main", "Distribution of changes")
        assert browser.text("#progress") == "" and browser.rows("#totals")[0][2] != partial
        assert farm.get("/api/v1/runs/1/report")["title"] in browser.text("#verdict")


def test_a_lost_worker_and_an_outage_stay_on_record(browser, jitfarm, held):
    """The straggler is reissued, so the run ends while the dead worker still has its lease."""
    with Farm(jitfarm, "--lease-s", 12) as farm:
        doomed = farm.start_worker("doomed", "--no-sandbox")
        farm.client(*held.arguments)
        sign_in(browser, farm, "/runs/1/timeline")
        browser.wait_for("#longest", f"{HELD_TASK}doomed● running|{HELD_TASK}doomed◆ straggler")
        wait_until_held(held)
        doomed.kill()
        held.gate.touch()
        farm.start_worker("heir", "--no-sandbox")
        farm.client("status", "--wait", 1)

        browser.follow("Farm")
        browser.wait_for("#workers", "doomed[^?]*\\? silent")
        assert figures(browser)["Lost"] == "0"
        assert "Worker doomed is silent" in farm.client("status")
        browser.wait_for("#workers", "doomed[^✕]*✕ lost")
        browser.wait_for("#setbacks", "doomed✕ lost")
        before = figures(browser)
        assert (before["Lost"], before["Reissued"]) == ("1", "1") and int(before["Done"]) == 6

        farm.coordinator.kill()
        browser.wait_for("main", "out of date: jitfarm does not answer")
        farm.start_coordinator()
        browser.wait_for("#setbacks", "outage")
        kept = ("Done", "Lost", "Reissued", "Counted since")
        assert [figures(browser)[name] for name in kept] == [before[name] for name in kept]
        assert SMALL in browser.text("#longest")
        check_fits_a_phone(browser)

        browser.go("/runs/1/timeline")
        [(_, _, worker, state, task, repeat)] = browser.rows("#setbacks")
        assert (worker, state, repeat) == ("doomed", "✕ lost", "done on heir")
        assert re.match(HELD_TASK, task)
        drawn = [bar for bars in browser.chart_data() for bar in bars if bar["y"] == "doomed"]
        assert any(bar["tip"][1].startswith("lost") for bar in drawn)
        check_fits_a_phone(browser)


def test_why_a_run_waits_and_a_time_left_without_the_wait(browser, jitfarm, held):
    with Farm(jitfarm, "--no-reissue") as farm:
        why = "the farm has no linux-x64 worker now"
        assert why in farm.client(*held.arguments)
        sign_in(browser, farm, "/runs/1")
        assert re.search(f"waiting.*0 of 2 shards; {why}", browser.text("#progress"))
        assert why in farm.client("status")
        time.sleep(2)

        farm.start_worker("one", "--no-sandbox")
        wait_until_held(held)
        progress = farm.get("/api/v1/runs/1")["progress"]
        assert progress["waited_ms"] >= 2000 and progress["waiting"] is None
        farm.client(*held.arguments, "--no-cache")
        browser.follow("Runs")
        browser.wait_for("#runs", "waiting.*; the farm is busy with run 1.*running")
        assert "left" not in browser.rows("#runs")[0][2]
        check_fits_a_phone(browser)


def test_a_frozen_coordinator_is_noticed(browser, jitfarm, held):
    with Farm(jitfarm) as farm, Served(jitfarm, "--state", farm.state) as served:
        farm.client(*held.arguments)
        sign_in(browser, farm, "/farm")
        assert browser.text("#silence") == ""
        farm.coordinator.process.send_signal(signal.SIGSTOP)
        browser.wait_for("#silence", "has not answered for")
        assert browser.find("#silence").is_displayed()
        assert [served.get("/runs/1")[key] for key in ("state", "interrupted")] == ["running", True]
        assert "goes on when its coordinator does" in jitfarm.run("status", "--state",
                                                                  farm.state).stdout

        farm.coordinator.process.send_signal(signal.SIGCONT)
        browser.wait_for("#setbacks", "outage")
        assert browser.text("#silence") == "" and not served.get("/runs/1")["interrupted"]
        browser.go("/runs/1/timeline")
        assert "outage" in browser.text("#setbacks")


def test_a_killed_command_is_interrupted(browser, jitfarm, held):
    with Served(jitfarm) as served, jitfarm.start("diff", "--out", "out", *held.work) as command:
        try:
            wait_until_held(held)
            browser.open(served.link)
            browser.go("/runs/1/timeline")
            browser.wait_for("#longest", HELD_TASK)
            assert "running" in browser.text("#progress")
        finally:
            command.kill()
        browser.wait_for("main", "This run is interrupted: its command was killed")
        assert re.search(f"interrupted{HELD_TASK}", browser.text("#setbacks"))
        assert re.search(r"1 +interrupted", jitfarm.run("status").stdout)

        held.gate.touch()
        jitfarm.run("diff", "--out", "out", *held.work)
        browser.follow("Runs")
        assert browser.rows("#runs")[1][2] == "✕ interrupted"


def test_a_coordinator_behind_tls(browser, jitfarm, held, tmp_path):
    certificate, key = tmp_path / "farm.pem", tmp_path / "farm-key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1",
                    "-subj", "/CN=farm", "-addext", "subjectAltName=IP:127.0.0.1",
                    "-out", certificate, "-keyout", key], check=True, capture_output=True)
    held.gate.touch()
    with Farm(jitfarm, "--tls-cert", certificate, "--tls-key", key) as farm:
        farm.start_worker("one", "--no-sandbox", "--ca-file", certificate)
        out = farm.diff("--ca-file", certificate, *held.work)
        sign_in(browser, farm, "/runs/1/contexts")
        assert browser.run("return location.protocol") == "https:"
        browser.click("#contexts .method")
        method = browser.text("h1")
        assert method in {row["method"] for row in out.rows()} and browser.texts(".diff .change")

        # The report's own command finds its run on the farm too.
        place = browser.fragment.removeprefix("/runs/1")
        browser.open(f"{(out.folder / 'report.html').as_uri()}#{place}")
        [_, _, *words] = shlex.split(browser.text(".command code"))
        assert farm.client("show", "--ca-file", certificate, *words).startswith(method)

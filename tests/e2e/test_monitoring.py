"""promtool accepts /metrics, the alert rules and the Grafana dashboard's queries."""

import json
import re
import shutil
import subprocess

import pytest

from farm import Farm
from harness import ROOT

MONITORING = ROOT / "dashboards/monitoring"


@pytest.fixture(scope="module")
def promtool(tmp_path_factory):
    """Debian 12 has it only in the server's package, which is unpacked so that nothing starts."""
    program = shutil.which("promtool") or ROOT / "build/prometheus/usr/bin/promtool"
    if not shutil.which(program):
        folder = tmp_path_factory.mktemp("promtool")
        has_own = subprocess.run(["apt-cache", "show", "promtool"], capture_output=True).stdout
        package = "promtool" if has_own else "prometheus"
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        unpack = ["dpkg-deb", "--extract", *folder.glob("*.deb"), ROOT / "build/prometheus"]
        subprocess.run(unpack, check=True)

    def run(*arguments, text=None):
        done = subprocess.run([program, *arguments], input=text, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def dashboard_queries():
    panels = json.loads((MONITORING / "grafana.json").read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel["targets"]]


def test_the_metrics_are_well_formed_and_are_those_that_we_watch(jitfarm, promtool):
    with Farm(jitfarm) as farm:
        page = farm.http("GET", "/metrics", token=farm.token("read"))[1].decode()
    promtool("check", "metrics", text=page)
    watching = (MONITORING / "alerts.yml").read_text() + (MONITORING / "grafana.json").read_text()
    offered = set(re.findall(r"^jitfarm_\w+", page, re.M))
    assert offered and set(re.findall(r"jitfarm_\w+", watching)) <= offered


def test_each_alert_fires_on_a_sick_farm_alone(promtool):
    promtool("check", "rules", MONITORING / "alerts.yml")
    promtool("test", "rules", ROOT / "tests/e2e/alert_cases.yml")


def test_the_dashboards_queries_parse(promtool, tmp_path):
    rules = [
        {"record": f"panel:{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(dashboard_queries())
    ]
    assert len(rules) > 10
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yml")

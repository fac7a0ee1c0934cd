"""The Kubernetes manifests, the systemd units and the Containerfile."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from harness import PROGRAM, ROOT
from kubernetes import Kubernetes
from usage import check_parses, flags_of

DEPLOY = ROOT / "deploy"


def find_all(tree, key):
    if isinstance(tree, dict) and key in tree:
        yield tree[key]
    elif isinstance(tree, (dict, list)):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from find_all(branch, key)


def manifests():
    return [document for path in sorted(DEPLOY.glob("kubernetes/*.yaml"))
            for document in yaml.safe_load_all(path.read_text())]


def command_lines(text, start):
    lines = re.findall(rf"^{start}\S*jitfarm (.*)", text.replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def test_every_flag_that_the_files_pass_exists():
    pods = list(find_all(manifests(), "args"))
    assert [words[0] for words in pods] == ["coordinator", "nightly", "worker"]
    units = [words for path in DEPLOY.glob("systemd/*.service")
             for words in command_lines(path.read_text(), "ExecStart=")]
    assert {"coordinator", "worker"} <= {words[0] for words in units}
    image = json.loads(re.search(r"^CMD (.*)", (DEPLOY / "Containerfile").read_text(), re.M)[1])
    manual = [words for page in ["deploy.md", "install.md"]
              for block in (ROOT / "docs" / page).read_text().split("```")[1::2]
              for words in command_lines(block, "")]
    assert manual
    for words in [*pods, *units, image, *manual]:
        check_parses(words)

    run_file = json.loads((DEPLOY / "kubernetes/nightly.json").read_text())
    assert {f"--{key}" for key in run_file} - set(flags_of("nightly")) == {"--collections"}


def test_a_worker_of_the_recipes_uses_the_cores_that_it_is_given():
    [unit] = command_lines((DEPLOY / "systemd/jitfarm-worker.service").read_text(), "ExecStart=")
    assert unit[-3:] == ["--jobs", "all", "$WORKER_FLAGS"]
    [pod] = [container for containers in find_all(manifests(), "containers")
             for container in containers if container["name"] == "worker"]
    flags = dict(word.split("=") for word in pod["args"][1:])
    variables = {f"$({variable['name']})": variable["valueFrom"] for variable in pod["env"]}
    assert variables[flags["--jobs"]] == {"resourceFieldRef": {"resource": "requests.cpu"}}
    engines_mb = int(pod["resources"]["requests"]["cpu"]) * int(flags["--memory-limit-mb"])
    assert engines_mb < int(pod["resources"]["limits"]["memory"].removesuffix("Gi")) * 1024


def test_each_path_in_a_pod_is_on_a_volume():
    for containers in find_all(manifests(), "containers"):
        for container in containers:
            mounts = [f"{mount['mountPath']}/" for mount in container["volumeMounts"]]
            paths = re.findall(r"=(/\S+)", " ".join(container["args"]))
            assert paths and all(f"{path}/".startswith(tuple(mounts)) for path in paths)


def test_an_api_server_accepts_the_manifests(tmp_path):
    folder = shutil.copytree(DEPLOY / "kubernetes", tmp_path / "manifests")
    (folder / "farm.key").write_text("ab" * 32)
    dry_run = ["apply", "--dry-run=server", "--warnings-as-errors", "--output=json", "-k", folder]
    with Kubernetes(tmp_path) as cluster:
        assert cluster.kubectl("apply", "-f", folder / "namespace.yaml").returncode == 0
        answer = cluster.kubectl(*dry_run)
        assert answer.returncode == 0, answer.stderr
        accepted = {item["kind"]: item for item in json.loads(answer.stdout)["items"]}
        assert {"StatefulSet", "Deployment", "HorizontalPodAutoscaler", "CronJob"} < set(accepted)
        # A server drops, without a word, the fields of features that it has switched off.
        workers = accepted["Deployment"]
        assert list(find_all(workers, "procMount")) == ["Unmasked"]
        assert list(find_all(workers, "secretName")) == [accepted["Secret"]["metadata"]["name"]]

        spoilt = folder / "workers.yaml"
        spoilt.write_text(spoilt.read_text().replace("hostUsers: false", "hostUsers: true"))
        assert "procMount" in cluster.kubectl(*dry_run).stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="there is no systemd-analyze")
def test_systemd_finds_no_fault_in_the_units(tmp_path):
    def verify(change):
        names = []
        for unit in DEPLOY.glob("systemd/jitfarm-*"):
            text = re.sub(r"^ExecStart=\S*jitfarm", f'ExecStart="{PROGRAM}"', unit.read_text(),
                          flags=re.M)
            (tmp_path / unit.name).write_text(change(text))
            names.append(tmp_path / unit.name.replace("@", "@1"))
        answer = subprocess.run(["systemd-analyze", "verify", "--man=no", *names], text=True,
                                capture_output=True)
        # It only warns of an unknown key, and also of the machine's own units.
        return answer.returncode, re.findall(".*jitfarm.*", answer.stderr)

    assert verify(lambda text: text) == (0, [])
    assert verify(lambda text: text.replace("KillMode", "KillMood"))[1]

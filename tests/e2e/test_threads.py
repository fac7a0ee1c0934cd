"""Many threads of a coordinator at once. tests/threads/run repeats this under ThreadSanitizer."""

from concurrent.futures import ThreadPoolExecutor

import spmi
from farm import Farm
from harness import Jitfarm

HOST = f"linux-{spmi.HOST_ARCH}"
FIXED_ROUTES = [
    "/runs/1/report", "/runs/1/report?detail=glance", "/runs/1/contexts", "/runs/1/timeline",
    f"/runs/1/contexts/{HOST}/a.linux.{spmi.HOST_ARCH}.mch/3", "/runs/1/cross", "/series",
]
LIVE_ROUTES = ["/runs", "/farm", "/runs/latest", "/runs/latest/report", "/runs/latest/contexts"]


def test_browsers_get_steady_answers_beside_a_run_and_gc(tmp_path):
    (tmp_path / "jit.so").write_bytes(spmi.jit_bytes())
    work = [
        "--base", tmp_path / "jit.so", "--diff", tmp_path / "jit.so",
        "--engine", spmi.core_root(tmp_path / "root") / "superpmi",
        *(spmi.collection(tmp_path / f"a.linux.{arch}.mch", 30) for arch in ("x64", "arm64")),
    ]
    with Farm(Jitfarm(tmp_path)) as farm:
        for name in ("one", "two"):
            farm.start_worker(name)
        farm.diff(*work, "--diff-option", "Change=3,4")
        client = farm.start_client("diff", "--out", "out", *work, "--diff-option", "Change=5")

        def browse(_):
            seen = []
            while not seen or client.process.poll() is None:
                seen.append([farm.get(f"/api/v1{route}") for route in FIXED_ROUTES])
                for route in LIVE_ROUTES:
                    farm.get(f"/api/v1{route}")
            return seen

        with ThreadPoolExecutor() as browsers:
            visits = browsers.map(browse, range(3))
            farm.jitfarm.run("gc", "--state", farm.state)
            rounds = [answers for seen in visits for answers in seen]
        assert client.wait() == 0, client.log
        assert all(answers == rounds[0] for answers in rounds)

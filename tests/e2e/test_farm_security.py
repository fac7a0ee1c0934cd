"""What a farm refuses, and that it carries on afterwards."""

import hashlib
import json
import random
import resource
import shutil
import socket
import struct
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import spmi
from farm import Farm
from harness import PATIENCE_S, TEST_PROGRAMS, TINY, Jitfarm, wait_until
from peer import Peer

HOST = f"linux-{spmi.HOST_ARCH}"


@pytest.fixture
def farm(tmp_path):
    with Farm(Jitfarm(tmp_path)) as farm:
        yield farm


def small_run(folder, *options):
    return ["--base", spmi.core_root(folder / "base"), "--diff", spmi.core_root(folder / "diff"),
            *(f"--diff-option={option}" for option in options),
            spmi.collection(folder / "a.mch", 10)]


def carries_on(farm):
    farm.start_worker("sound")
    output = farm.diff(*small_run(farm.jitfarm.folder, "Change=3"))
    return [row["context"] for row in output.rows()] == ["3"]


def refused_count(farm):
    return farm.get("/api/v1/farm")["refused_messages"]


def test_secrets_are_the_owners_alone_and_it_listens_on_loopback(farm):
    assert farm.url.startswith("http://127.0.0.1:")
    for name in ("farm.key", "submit.token", "read.token"):
        assert (farm.state / name).stat().st_mode & 0o777 == 0o600
    farm.key_file.chmod(0o640)
    worker = farm.start_worker("careless", wait=False)
    assert worker.wait() == 2 and "chmod 600" in worker.log


def test_http_refuses_wrong_tokens_bodies_and_paths(farm):
    read, submit = farm.token("read"), farm.token("submit")
    digest = hashlib.blake2b(b"content", digest_size=32).hexdigest()
    blob = f"/api/v1/blobs/{digest}"
    writes = [("PUT", blob), ("POST", "/api/v1/runs"), ("POST", "/api/v1/runs/1/cancel"),
              ("POST", "/api/v1/missing-blobs")]
    reads = [blob, "/metrics", *(f"/api/v1/{path}" for path in
                                 ("hello", "farm", "runs", "runs/1", "runs/1/record", "packs/0"))]
    for method, path in writes + [("GET", path) for path in reads]:
        for token in (None, "0" * 64, farm.key_file.read_text().strip()):
            assert farm.http(method, path, token=token)[0] == 401, path
    for method, path in writes:
        assert farm.http(method, path, token=read)[0] == 403, path
    assert "may only read" in farm.client("cancel", 1, token="read", status=2)

    for name in ("../farm.key", "..%2Ffarm.key", "%2e%2e%2ffarm.key", digest + "%00", "A" * 64):
        for method in ("GET", "PUT"):
            assert farm.http(method, f"/api/v1/blobs/{name}", token=submit)[0] in (400, 404), name
    assert farm.http("PUT", blob, b"other content", submit)[0] == 400
    assert farm.http("PUT", blob, b"content", submit, {"Content-Encoding": "zstd"})[0] == 400
    assert farm.http("PUT", blob, None, submit, {"Content-Length": str(9 << 30)})[0] == 413
    assert not list((farm.state / "blobs").glob(f"{digest}*"))
    for body in (b"", b"{", b"[]", b'{"format": 1}', b"[" * 100_000):
        assert farm.http("POST", "/api/v1/runs", body, submit)[0] == 400
    with socket.create_connection(("127.0.0.1", farm.port)) as connection:
        connection.sendall(random.Random(1).randbytes(5000))
    assert carries_on(farm)

    plan = farm.get("/api/v1/runs/1/record")["plan"]
    plan["shards"][0]["input"]["content"] = digest
    status, answer = farm.http("POST", "/api/v1/runs", json.dumps(plan).encode(), submit)
    assert status == 400 and b"upload it first" in answer


def test_wrong_keys_garbage_and_oversized_messages_are_refused(farm):
    wrong_key = farm.jitfarm.folder / "wrong.key"
    wrong_key.write_text("ab" * 32)
    wrong_key.chmod(0o600)
    worker = farm.start_worker("stranger", "--key-file", wrong_key, wait=False)
    assert worker.wait() == 2 and "not this farm's" in worker.log

    stranger = Peer(farm, key=bytes(32))
    stranger.send("ask")
    tampered = bytearray(Peer(farm).seals.seal({"session": "s", "sequence": 1}))
    tampered[-1] ^= 1
    for message in (b"", b"jitfarm\x01", random.Random(2).randbytes(9999), bytes(tampered)):
        stranger.send_bytes(message)
    stranger.send_bytes(b"jitfarm\x02 from a later version")
    assert stranger.receive_bytes() == b"jitfarm\x01"
    assert refused_count(farm) == 6

    for length in (2 << 20, 1 << 63):
        giant = Peer(farm)
        giant.socket.sendall(struct.pack(">Q", length))
        assert giant.stream.read() == b""
    assert farm.get("/api/v1/farm")["workers"] == []
    assert Peer(farm).join().call("result", key="../farm.key")["type"] == "refused"
    assert carries_on(farm)


def test_a_replayed_message_changes_nothing_even_after_a_restart(farm):
    farm.client("diff", "--detach", *small_run(farm.jitfarm.folder, "Change=3"))
    peer = Peer(farm, host=HOST).join()
    lease = peer.call("ask")
    recorded = peer.send("result", key=lease["key"], epoch=lease["epoch"], failure="once")
    assert peer.receive()["type"] == "lease"

    def counts():
        return [farm.get("/api/v1/farm")[name] for name in ("failed", "leases", "queued")]

    Peer(farm).send_bytes(recorded)
    wait_until(lambda: refused_count(farm) == 1, "the copy is refused")
    assert counts() == [1, 1, 1]

    farm.coordinator.kill()
    farm.start_coordinator()
    copier = Peer(farm)
    copier.send_bytes(recorded)
    assert copier.receive()["type"] == "welcome"
    assert counts() == [0, 0, 2] and farm.get("/api/v1/farm")["workers"] == []


def test_a_worker_of_another_version_is_told_so(farm):
    class Later(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"protocol": 2, "release": "9.0.0"}')

    with HTTPServer(("127.0.0.1", 0), Later) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        worker = farm.start_worker("old", "--farm", url, wait=False)
        assert worker.wait() == 2
    assert "jitfarm 9.0.0 (protocol 2)" in worker.log and "install the same version" in worker.log


def test_a_thousand_connections_are_held_and_served(farm):
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    peers = [Peer(farm, f"peer{number}").join() for number in range(1000)]
    browsers = [socket.create_connection(("127.0.0.1", farm.port), PATIENCE_S) for _ in peers]
    for peer in peers:
        peer.send("ask")
    for peer in peers:
        assert peer.receive()["type"] == "wait"
    assert len(farm.get("/api/v1/farm")["workers"]) == 1000
    assert carries_on(farm)
    for peer, browser in zip(peers, browsers):
        browser.sendall(b"GET /healthz HTTP/1.1\r\nHost: farm\r\n\r\n")
        assert browser.recv(15) == b"HTTP/1.1 200 OK"
        browser.close()
        peer.close()


def test_tls_serves_only_those_who_trust_its_certificate(tmp_path):
    certificate, key = tmp_path / "farm.pem", tmp_path / "farm-key.pem"
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", "/CN=farm", "-addext", "subjectAltName=IP:127.0.0.1",
         "-out", certificate, "-keyout", key], check=True, capture_output=True)
    jitfarm = Jitfarm(tmp_path)
    swapped = jitfarm.run("coordinator", "--port", 0, "--tls-cert", key, "--tls-key", certificate,
                          status=2)
    assert "not a PEM certificate" in swapped.stderr
    with Farm(jitfarm, "--tls-cert", certificate, "--tls-key", key) as farm:
        assert farm.url.startswith("https://")
        assert "cannot trust 127.0.0.1" in farm.client("status", status=2)
        farm.start_worker("w", "--ca-file", certificate)
        assert farm.diff("--ca-file", certificate, *small_run(tmp_path, "Change=3")).rows()


@pytest.mark.parametrize("flags, successes", [
    (["--output-limit-mb", 1], ["6"]),
    (["--no-sandbox"], ["1", "2", "3", "4", "5", "6"]),
])
def test_an_engine_reaches_the_key_and_cache_only_if_the_sandbox_is_waived(farm, flags, successes):
    planted = farm.start_worker("w", *flags).folder / "cache/blobs/planted"
    arguments = small_run(
        farm.jitfarm.folder, f"Read={farm.key_file}", f"Write={planted}", f"Connect={farm.port}"
    )
    shutil.copy(TEST_PROGRAMS / "stand_in_intruder", farm.jitfarm.folder / "diff/superpmi")
    assert [row["context"] for row in farm.diff(*arguments).rows(status="changed")] == successes
    assert planted.exists() == ("2" in successes)


def test_a_worker_without_a_sandbox_does_not_start(farm, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("prlimit", "setpriv"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    worker = farm.start_worker("bare", prefix=["env", f"PATH={tmp_path}/bin"], wait=False)
    assert worker.wait() == 2 and "install bubblewrap" in worker.log


def test_an_engine_is_held_to_its_time_and_memory(farm, releases):
    worker = farm.start_worker("hasty", "--time-limit-s", 1)
    output = farm.diff(*small_run(farm.jitfarm.folder, "FaultHang=4"), status=1)
    assert [row["context"] for row in output.rows(status="failed")] == ["4"]
    worker.stop()

    farm.start_worker("cramped", "--memory-limit-mb", 8)
    release = releases(10)
    client = farm.start_client("diff", "--base", release.tools, "--diff", release.tools, "--target",
                               "linux-x64", "--out", "out", release.assembly(TINY))
    assert client.wait() == 2 and "the worker allows an engine only 8 MB" in client.log

"""A real Kubernetes API server on loopback, with its etcd and no nodes."""

import os
import secrets
import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest

from farm import Daemon
from harness import PATIENCE_S, ROOT, wait_until

SEARCH_PATH = f"{ROOT}/build/kubernetes/bin:{os.environ['PATH']}"


def free_ports(count):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0)))
                     for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


class Kubernetes:
    """Use it in a `with`."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {"PATH": SEARCH_PATH, "HOME": str(folder)}
        self.daemons = []

    def __enter__(self):
        for program in ["etcd", "kube-apiserver", "kubectl"]:
            if not shutil.which(program, path=SEARCH_PATH):
                pytest.skip(f"there is no {program}; tests/run gets it if micromamba is on PATH")
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for daemon in self.daemons:
            daemon.kill()

    def spawn(self, *command):
        self.daemons.append(Daemon(command, self.folder / command[0], self.environment))

    def start(self):
        port, client_port, peer_port = free_ports(3)
        etcd, peer = f"http://127.0.0.1:{client_port}", f"http://127.0.0.1:{peer_port}"
        self.spawn("etcd", "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
                   "--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer,
                   "--initial-cluster", f"default={peer}")

        token = secrets.token_hex()
        tokens, key = self.folder / "tokens.csv", self.folder / "accounts.key"
        tokens.write_text(f"{token},admin,admin,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        self.spawn(
            "kube-apiserver", "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
            f"--secure-port={port}", "--endpoint-reconciler-type=none", f"--etcd-servers={etcd}",
            f"--cert-dir={self.folder}", f"--token-auth-file={tokens}",
            "--authorization-mode=RBAC", "--service-cluster-ip-range=10.96.0.0/24",
            f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}",
            "--service-account-issuer=test",
        )
        self.flags = [f"--server=https://127.0.0.1:{port}", f"--token={token}",
                      f"--certificate-authority={self.folder}/apiserver.crt"]
        self.daemons[-1].wait_for("Serving securely")
        wait_until(lambda: self.kubectl("get", "--raw=/readyz").returncode == 0, "it is ready")

    def kubectl(self, *arguments):
        return subprocess.run(["kubectl", *self.flags, *arguments], env=self.environment,
                              capture_output=True, text=True, timeout=PATIENCE_S)

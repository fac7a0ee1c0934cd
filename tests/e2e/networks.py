"""Network namespaces on a bridge, all inside one user namespace: nothing outside is touched."""

import os
import subprocess

import pytest

HUB_ADDRESS = "10.77.0.1"


class Namespace:
    """It lives as long as the `cat` that waits in it."""

    def __init__(self, command):
        self.holder = subprocess.Popen(
            [*command, "cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.prefix = [
            "nsenter", "--preserve-credentials", "--user", "--net", "--target", str(self.holder.pid)
        ]
        self.holder.stdin.write(b".")
        assert self.holder.stdout.read(1) == b"."

    def ip(self, *commands):
        path = f"{os.environ['PATH']}:/usr/sbin:/sbin"
        subprocess.run([*self.prefix, "ip", "-batch", "-"], input="\n".join(commands), text=True,
                       check=True, env={**os.environ, "PATH": path})


class Network:
    def __enter__(self):
        command = ["unshare", "--user", "--map-root-user", "--net"]
        if subprocess.run([*command, "true"]).returncode != 0:
            pytest.skip("this machine allows no user namespaces")
        self.hub = Namespace(command)
        self.machines = []
        self.hub.ip("link set lo up", "link add switch type bridge", "link set switch up",
                    f"address add {HUB_ADDRESS}/24 dev switch")
        return self

    def __exit__(self, *_):
        for namespace in [*self.machines, self.hub]:
            namespace.holder.communicate()

    def add_machine(self):
        machine = Namespace([*self.hub.prefix, "unshare", "--net"])
        self.machines.append(machine)
        number = len(self.machines) + 1
        machine.port = f"port{number}"
        self.hub.ip(f"link add {machine.port} type veth peer name eth0 netns {machine.holder.pid}")
        machine.ip("link set eth0 up", f"address add 10.77.0.{number}/24 dev eth0")
        self.plug(machine)
        return machine

    def plug(self, machine):
        self.hub.ip(f"link set {machine.port} master switch up")

    def unplug(self, machine):
        """Its link stays up, so its packets vanish without a word."""
        self.hub.ip(f"link set {machine.port} nomaster")

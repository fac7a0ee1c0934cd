"""A real Slurm of four nodes, in namespaces of its own: it reaches nothing and leaves nothing."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import PATIENCE_S, wait_until

NODES = ["n1", "n2", "n3"]
SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/saved
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=n[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[6821-6823] CPUs=1
NodeName=wide NodeHostname=localhost NodeAddr=127.0.0.1 Port=6824 CPUs=2
PartitionName=wide Nodes=wide State=UP
PartitionName=main Nodes=n[1-3] Default=YES State=UP
PartitionName=closed Nodes=ALL State=DOWN
"""

# getaddrinfo() finds nothing on a machine whose only address is 127.0.0.1. When this shell's
# input closes, the kernel ends every process of its namespace.
BOOT = f"""
hostname localhost
ip address add 10.77.0.1/32 dev lo
ip link set lo up
ip address add 127.0.0.2/8 dev lo
(umask 077; head -c 128 /dev/urandom >munge.key)
munged --force --socket "$PWD/munge.socket" --key-file "$PWD/munge.key" \\
    --log-file "$PWD/munge.log" --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed"
slurmctld -D >&2 &
for node in {" ".join(NODES)} wide; do slurmd -D -N "$node" >&2 & done
echo ready
read -r || true
"""
NAMESPACES = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]


class Slurm:
    """Use it in a `with`. Commands reach it when run under `prefix`, with `variables` set."""

    def __enter__(self):
        if not shutil.which("slurmctld", path=SEARCH_PATH):
            pytest.skip("Slurm is not installed")
        if subprocess.run([*NAMESPACES, "true"], capture_output=True).returncode != 0:
            pytest.skip("slurmd and its namespaces need root")
        self.folder = Path(tempfile.mkdtemp(prefix="slurm-"))  # a socket's path must be short
        (self.folder / "slurm.conf").write_text(CONFIGURATION.format(folder=self.folder))
        self.variables = {"SLURM_CONF": str(self.folder / "slurm.conf"), "PATH": SEARCH_PATH}
        with open(self.folder / "log", "w") as log:
            self.machine = subprocess.Popen(
                [*NAMESPACES, "bash", "-ec", BOOT], cwd=self.folder, env=self.variables,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
            )
        self.prefix = ["nsenter", "--net", "--uts", "--target", str(self.machine.pid)]
        try:
            assert self.machine.stdout.readline(), (self.folder / "log").read_text()
            wait_until(self.is_idle, "the nodes are up")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.machine.communicate(timeout=PATIENCE_S)
        shutil.rmtree(self.folder)

    def run(self, *command, check=True):
        return subprocess.run([*self.prefix, *command], env=self.variables, check=check, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE_S).stdout

    def is_idle(self):
        states = self.run("sinfo", "--noheader", "--Node", "--partition=main", "--format=%T",
                          check=False)
        return states.split() == ["idle"] * len(NODES) and not self.run("squeue", "--noheader")

"""Sets up libfaults.so (tests/faults/fault.h), which fails the Nth operation of a kind."""

import errno
import os
import struct
from dataclasses import dataclass

from harness import TEST_PROGRAMS

LIBRARY = TEST_PROGRAMS / "libfaults.so"
ROLES = ["client", "coordinator", "worker"]
CAUSES = {
    "write": errno.ENOSPC, "fsync": errno.EIO, "rename": errno.ENOSPC, "read": errno.EIO,
    "spawn": errno.EAGAIN, "http": errno.ECONNREFUSED,
}
KINDS = list(CAUSES)
SHARED_LAYOUT = struct.Struct(f"=6Q{len(ROLES) * len(KINDS)}Q512s")


def on_nfs(folder):
    """What to add to the environment so that `folder` seems to be on NFS."""
    return {"LD_PRELOAD": str(LIBRARY), "FAULTS_NFS": os.path.realpath(folder)}


@dataclass(frozen=True)
class Fault:
    role: str
    kind: str
    nth: int
    is_lasting: bool = False

    @property
    def cause(self):
        return os.strerror(CAUSES[self.kind])


COUNT_ONLY = Fault("client", "write", 0)


class Injector:
    """Processes with `environment` suffer the fault. Reads count only below `folders`."""

    def __init__(self, path, fault, folders):
        assert LIBRARY.exists(), f"build {LIBRARY} first"
        self.path = path
        self.fault = fault
        order = struct.pack(
            "=5Q", 0, ROLES.index(fault.role), KINDS.index(fault.kind), fault.nth, fault.is_lasting
        )
        path.write_bytes(order.ljust(SHARED_LAYOUT.size, b"\0"))
        self.environment = {
            "LD_PRELOAD": str(LIBRARY), "FAULTS_FILE": str(path),
            "FAULTS_FOLDERS": ":".join(map(os.path.realpath, folders)),
        }

    def fields(self):
        return SHARED_LAYOUT.unpack(self.path.read_bytes())

    @property
    def failed(self):
        """How many operations have been failed."""
        return self.fields()[5]

    @property
    def first_failed(self):
        return self.fields()[-1].partition(b"\0")[0].decode().strip()

    @property
    def counts(self):
        pairs = [(role, kind) for role in ROLES for kind in KINDS]
        return dict(zip(pairs, self.fields()[6:-1]))

    def lift(self):
        """From now on nothing is counted or failed, in running processes too."""
        with open(self.path, "r+b") as file:
            file.write(struct.pack("=Q", 1))

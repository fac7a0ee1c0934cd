"""The first sweep: each operation of a run fails in turn, once and from then on."""

import errno
import os

from faults import Fault
from sweep_places import HOST
from sweep_verdicts import check_exits, judge, step

WORKLOADS = ["slim"]
# SQLite keeps no errno when it fails to open a file for writing, or to use its journal.
SQLITE_CAUSES = [".db: disk I/O error", "could not be opened for writing"]


class Case:
    def __init__(self, baseline, fault):
        self.baseline = baseline
        self.fault = fault
        self.group = f"faults:{baseline.name}:{fault.role}:{fault.kind}"
        self.name = f"{self.group}:{fault.nth}:{'onward' if fault.is_lasting else 'once'}"
        self.subject = ""

    def disturb(self, site):
        try:
            return site.diff(*self.baseline.arguments)
        finally:
            site.injector.lift()
            self.subject = site.injector.first_failed

    def causes(self, is_cut_off=False):
        causes = [self.fault.cause] + ([HOST] if is_cut_off or self.fault.kind == "http" else [])
        return causes + (SQLITE_CAUSES if self.fault.cause == os.strerror(errno.EIO) else [])

    def run(self, folder):
        """The gravest checks come first, so that a poor message hides no lasting damage."""
        clean = self.baseline.ending
        with self.baseline.open(folder, self.fault) as site:
            with step("faulty run"):
                ending = self.disturb(site)
                outcome = judge(ending, clean, None)
            with step("next run"):
                judge(site.diff_after_fault(*self.baseline.arguments), clean, [])
        check_exits(site.exits, self.causes())
        # The number of polls, for one, differs from run to run.
        is_reached = site.injector.failed > 0
        is_cut_off = any(role == "coordinator" for role, _, _ in site.exits)
        with step("faulty run"):
            judge(ending, clean, self.causes(is_cut_off) if is_reached else [])
        return outcome if is_reached else "not reached"

    @classmethod
    def named(cls, baseline, rest):
        role, kind, nth, how_long = rest.split(":")
        return cls(baseline, Fault(role, kind, int(nth), {"once": False, "onward": True}[how_long]))


def cases(baseline):
    return [
        Case(baseline, Fault(role, kind, nth, is_lasting))
        for (role, kind), count in baseline.counts.items()
        for nth in range(1, count + 1) for is_lasting in (False, True)
    ]

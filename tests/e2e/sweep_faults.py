"""The first sweep: each operation of a run fails in turn, once and from then on."""

from faults import Fault
from sweep_places import HOST
from sweep_verdicts import check_exits, judge, step

WORKLOADS = ["slim"]


class Case:
    def __init__(self, baseline, fault):
        self.baseline = baseline
        self.fault = fault
        self.group = f"faults:{baseline.name}:{fault.role}:{fault.kind}"
        self.name = f"{self.group}:{fault.nth}:{'onward' if fault.is_lasting else 'once'}"
        self.subject = ""

    def disturb(self, site):
        try:
            ending = site.diff(*self.baseline.arguments)
        finally:
            site.injector.lift()
            self.subject = site.injector.first_failed
        # The number of polls, for one, differs from run to run.
        if not site.injector.failed:
            judge(ending, self.baseline.ending, [])
            return "not reached"
        site.supervise()
        is_cut_off = any(role == "coordinator" for role, _, _ in site.exits)
        return judge(ending, self.baseline.ending, self.causes(is_cut_off))

    def causes(self, is_cut_off=False):
        return [self.fault.cause] + ([HOST] if is_cut_off or self.fault.kind == "http" else [])

    def run(self, folder):
        with self.baseline.open(folder, self.fault) as site:
            with step("faulty run"):
                outcome = self.disturb(site)
            with step("next run"):
                judge(site.diff(*self.baseline.arguments), self.baseline.ending, [])
        check_exits(site.exits, self.causes())
        return outcome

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

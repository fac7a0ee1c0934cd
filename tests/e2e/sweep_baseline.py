"""A workload's undisturbed run in one place: what every case is derived from and compared with."""

from faults import COUNT_ONLY, Injector
from harness import RELEASES
from sweep_places import PLACES
from sweep_workloads import CLEAN_STATUS, GATE, WORKER_FLAGS, WORKLOADS


class Baseline:
    def __init__(self, folder, place, workload, limit_s):
        self.name = f"{place}:{workload}"
        self.place = PLACES[place]
        self.limit_s = limit_s
        self.worker_flags = WORKER_FLAGS.get(workload, [])
        self.inputs = folder / "inputs"
        self.inputs.mkdir(parents=True)
        self.arguments = [*GATE, *WORKLOADS[workload](self.inputs)]
        self.folder = folder / "clean"
        with self.open(self.folder, COUNT_ONLY) as site:
            self.ending = site.diff(*self.arguments)
            self.counts = site.injector.counts
        assert self.ending.status == CLEAN_STATUS and not site.exits, self.ending.text
        assert b",changed," in self.ending.files["contexts.csv"]

    def open(self, folder, fault=None):
        folder.mkdir(parents=True, exist_ok=True)
        injector = fault and Injector(folder / "faults", fault, [folder, self.inputs, RELEASES])
        return self.place(folder, self.limit_s, injector, self.worker_flags)

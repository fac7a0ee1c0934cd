"""The second sweep: each stored file of a finished run is cut, emptied or deleted in turn."""

import os
import shutil
from pathlib import Path

from sweep_verdicts import FAILURE_STATUSES, Violation, check_exits, judge, names_any, step
from sweep_workloads import GATE

WORKLOADS = ["crossgen2", "mch"]
# What jitfarm cannot make again: the downloads are shared with other tests, and the key with
# other machines.
SPARED = ["releases", "farm.key"]
# The one file whose damage may fail a command, once.
STORE = "store.db"


def harm(path, how):
    if how == "delete":
        path.unlink()
        return
    status = path.stat()
    path.chmod(0o600)
    os.truncate(path, status.st_size // 2 if how == "cut" else 0)
    path.chmod(status.st_mode)


class Case:
    def __init__(self, baseline, how, path):
        self.baseline = baseline
        self.how = how
        self.path = Path(path)
        self.store = Path(*self.path.parts[:2])
        self.causes = [STORE] if self.path.name == STORE else []
        self.group = f"damage:{baseline.name}:{self.path.parts[0]}:{how}"
        self.name = f"{self.group}:{self.path.relative_to(self.path.parts[0])}"
        self.subject = ""

    def open_damaged(self, folder):
        """Each command gets a copy of its own, so that none finds the damage mended."""
        for store in self.baseline.place.STORES:
            shutil.copytree(self.baseline.folder / store, folder / store, symlinks=True)
        harm(folder / self.path, self.how)
        return self.baseline.open(folder)

    def check_diff(self, folder):
        clean = self.baseline.ending
        with self.open_damaged(folder) as site:
            outcome = judge(site.diff(*self.baseline.arguments), clean, self.causes)
            if self.causes:
                with step("the run after"):
                    judge(site.diff(*self.baseline.arguments), clean, [])
        check_exits(site.exits, self.causes)
        return outcome

    def check_report(self, folder):
        with self.open_damaged(folder) as site:
            judge(site.write_report("report", *GATE, 1), self.baseline.ending, None)
        check_exits(site.exits, self.causes)

    def check_gc(self, folder):
        with self.open_damaged(folder) as site:
            ending = site.run("gc", "--state", folder / self.store, "--grace-minutes", 0)
        causes = self.causes
        if not (folder / self.store / STORE).exists():
            causes = [*causes, "is not a state folder"]
        is_excused = ending.status in FAILURE_STATUSES and names_any(ending.text, causes)
        if ending.status != 0 and not is_excused:
            raise Violation("failed", ending.text)

    def run(self, folder):
        with step("next run"):
            outcome = self.check_diff(folder / "diff")
        # A report reads nothing of a worker's cache.
        if self.store.name == "state":
            with step("report"):
                self.check_report(folder / "report")
        # A farm's client keeps no runs, and gc refuses its folder even when that is sound.
        if (self.baseline.folder / self.store / STORE).exists():
            with step("gc"):
                self.check_gc(folder / "gc")
        return outcome

    @classmethod
    def named(cls, baseline, rest):
        role, how, path = rest.split(":")
        return cls(baseline, how, f"{role}/{path}")


def stored_files(baseline):
    for store in baseline.place.STORES:
        for folder, _, names in os.walk(baseline.folder / store):
            yield from (Path(folder, name) for name in names if name not in SPARED)


def cases(baseline):
    def harms(path):
        has_content = not path.is_symlink() and path.stat().st_size > 0
        return ["cut", "empty", "delete"] if has_content else ["delete"]

    return [
        Case(baseline, how, path.relative_to(baseline.folder))
        for path in sorted(stored_files(baseline)) for how in harms(path)
    ]

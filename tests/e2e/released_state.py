"""The state folder that the first release wrote (tests/data/README.md), and what is asked of it."""

import json
import os
import tarfile
from pathlib import Path

from farm import Farm
from harness import RELEASES, ROOT, TEST_PROGRAMS, TINY, Jitfarm, Output

ARCHIVE = ROOT / "tests/data/released-state.tar.xz"

RUNS = {
    "diff": 1, "binary": 2, "replay": 3, "throughput": 4, "first night": 5, "second night": 6,
    "third night": 7, "timing pass": 8, "crossgen2": 9, "cancelled": 10, "running": 11,
}
SIDES = ["--base", "inputs/base", "--diff", "inputs/diff"]
MCH_DIFF = ["diff", *SIDES, "inputs/a.mch"]
CROSSGEN2_DIFF = [
    "diff", "--base", "dotnet:10", "--diff", "dotnet:10", "--diff-option",
    "JitEnableHeadTailMerge=0", "--target", "linux-x64", "--assembly", TINY, "dotnet:10",
]
QUESTIONS = {
    "status": ["status", "--json"],
    "show": ["show", "--run", RUNS["diff"], 3],
    "show-night": ["show", "--run", RUNS["third night"], "--full", 4],
    "show-crossgen2": ["show", "--run", RUNS["crossgen2"], "HttpEncoder:UrlEncodeUnicode"],
    "query": ["query", RUNS["diff"], "--json"],
    "query-binary": ["query", RUNS["binary"], "--json"],
    "query-crossgen2": ["query", RUNS["crossgen2"], "--worse", "--json"],
    "history": ["history", "main", "--json"],
    "history-method": ["history", "main", "--method", "Method3(", "--json"],
}
# However old the archive grows, a coordinator must not clear it away.
KEEP_ALL = ["--keep-days", 36500]


def night(number):
    return ["nightly", "--series", "main", "--diff", f"inputs/night{number}", "inputs/a.mch"]


class Released(Jitfarm):
    """The program in a folder with state/ and inputs/, whose superpmi finds the stand-in."""

    def __init__(self, folder):
        super().__init__(folder)
        self.environment.update(PATH=f"{TEST_PROGRAMS}:{os.environ['PATH']}", TZ="UTC")

    @classmethod
    def unpack(cls, folder):
        released = cls(folder)
        with tarfile.open(ARCHIVE) as archive:
            archive.extractall(folder)
        return released

    def saved(self):
        return json.loads((self.folder / "answers.json").read_text())

    def farm(self):
        farm = Farm(self, *KEEP_ALL)
        farm.state, farm.key_file = self.state, self.state / "farm.key"
        farm.environment["JITFARM_STATE"] = str(self.folder / "client-state")
        return farm

    def ask(self, *arguments):
        return self.run(*arguments).stdout.replace(str(self.folder), "FOLDER")

    def write_report(self, *arguments):
        """The exit status, and the files that hold data."""
        self.outputs += 1
        out = Path(self.folder, f"out{self.outputs}")
        process = self.run(*arguments, "--out", out, status=None)
        files = Output(out).files() if out.exists() else {}
        return {
            "status": process.returncode,
            "files": {name: content.decode() for name, content in sorted(files.items())
                      if name.endswith((".csv", ".json"))},
        }

    def report(self, run):
        return self.write_report("report", RUNS[run], "--all-rows")

    def finish_running_run(self):
        with self.farm() as farm:
            # The sandbox would hide the stand-in.
            farm.start_worker("w", "--no-sandbox")
            farm.client("status", "--wait", RUNS["running"])
        return self.report("running")


def release_version():
    return next(RELEASES.glob("10/*crossgen2*/*")).name

"""Runs the program as a user would, and reads what it wrote."""

import csv
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("JITFARM", ROOT / "build/check/jitfarm")).resolve()
TEST_PROGRAMS = PROGRAM.parent / "tests"
RELEASES = ROOT / "build/releases"
SHARED = ROOT.parent / "shared"

# Framework assemblies that compile in a fraction of a second.
SMALL = "System.Collections.Specialized"
TINY = "System.Web.HttpUtility"
PATIENCE_S = 300


class Release:
    def __init__(self, number):
        folder = RELEASES / str(number)
        self.tools = next(folder.glob("*crossgen2*/*/tools"))
        self.framework = next(folder.glob("*.app.runtime.*/*/runtimes/*/lib/net*"))
        self.native = self.framework.parents[1] / "native"
        self.reference_pack = next(folder.glob("*.app.ref/*/ref/net*"), None)
        self.crossgen2 = self.tools / "crossgen2"
        self.x64_jit = next(self.tools.glob("libclrjit_unix_x64_*.so"))
        self.arm64_jit = next(self.tools.glob("libclrjit_universal_arm64_*.so"))

    def assembly(self, name):
        return self.framework / f"{name}.dll"


class Output:
    """An --out folder, and the process that wrote it."""

    def __init__(self, folder, process=None):
        self.folder = Path(folder)
        self.process = process

    @property
    def markdown(self):
        return (self.folder / "report.md").read_text()

    @property
    def json(self):
        return json.loads((self.folder / "report.json").read_text())

    def rows(self, **wanted):
        with open(self.folder / "contexts.csv", newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return [row for row in rows if all(row[key] == wanted[key] for key in wanted)]

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}


class Jitfarm:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.state = self.new_state("state")
        self.environment = {**os.environ, "JITFARM_STATE": str(self.state)}
        self.outputs = 0

    def new_state(self, name):
        state = self.folder / name
        state.mkdir(parents=True)
        (state / "releases").symlink_to(RELEASES)
        return state

    def start(self, *arguments, **options):
        options = {
            "cwd": self.folder, "env": self.environment, "encoding": "utf-8",
            "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options,
        }
        return subprocess.Popen([PROGRAM, *map(str, arguments)], **options)

    def run(self, *arguments, status=0, **options):
        """Runs a command to its end, and checks its exit status unless that is None."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=PATIENCE_S)
            finally:
                process.kill()
        assert "Sanitizer" not in (stderr or "") and "runtime error:" not in (stderr or ""), stderr
        assert status is None or process.returncode == status, f"{stdout}\n{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def output(self, name):
        return Output(self.folder / name)

    def diff(self, *arguments, base="dotnet:10", diff="dotnet:10", status=0):
        self.outputs += 1
        out = self.folder / f"out{self.outputs}"
        process = self.run(
            "diff", "--base", base, "--diff", diff, "--out", out, *arguments, status=status
        )
        return Output(out, process)


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return value


def processes_in(folder):
    """The ids of the processes whose working folder is, or was, below `folder`."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if os.readlink(link).startswith(f"{folder}/"):
                found.append(int(link.parent.name))
        except OSError:
            continue
    return found


def obtain_release(number):
    """.NET's crossgen2 and framework of that release, obtained by jitfarm itself."""
    if not (RELEASES / str(number)).exists():
        RELEASES.mkdir(parents=True, exist_ok=True)
        name = f"dotnet:{number}"
        with tempfile.TemporaryDirectory() as folder:
            Jitfarm(folder).diff(
                "--assembly", TINY, "--target", "linux-x64", name, base=name, diff=name
            )
    return Release(number)

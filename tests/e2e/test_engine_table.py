"""An engine that the product has never heard of (tests/engine), added through the table alone."""

import json
import re
import subprocess

import pytest

import harness
import spmi
from engines import sizes_in
from harness import TEST_PROGRAMS, Jitfarm

# A method's size is the length of its name. Change=NAME adds three bytes to that method.
SCRIPT = r"""#!/usr/bin/python3
import sys

_, jit, methods, only, *options = sys.argv
options = dict(option.split("=", 1) for option in options)
log = "Method Name,Assembly or SPMI Index,Min Opts,Total Bytes Allocated,Total Cycles\n"
for name in open(methods).read().split():
    size = len(name) + 3 * (options.get("Change") == name)
    log += f"{name},none,0,{size * 1000},{size * 100}\n"
    if only in ("*", name):
        print(f"{name}\n; Assembly listing for method {name} (FullOpts)\n"
              "; Emitting BLENDED_CODE for X64 with AVX - Unix\n\nG_M000_IG01:\n"
              + "       nop\n" * size + f"\n; Total bytes of code {size}\n", end="\f")
if "JitTimeLogCsv" in options:
    open(options["JitTimeLogCsv"], "w").write(log)
"""
CHANGE = ["--diff-option", "Change=Shape:Area", "app.methods"]


@pytest.fixture
def jitfarm(tmp_path, monkeypatch):
    monkeypatch.setattr(harness, "PROGRAM", TEST_PROGRAMS / "jitfarm_with_script_engine")
    (tmp_path / "side").mkdir()
    (tmp_path / "side/libclrjit.so").write_bytes(spmi.jit_bytes() + b"\0JitTimeLogCsv\0")
    (tmp_path / "side/script-engine").write_text(SCRIPT)
    (tmp_path / "side/script-engine").chmod(0o755)
    (tmp_path / "app.methods").write_text("Shape:Area\nShape:Perimeter\n")
    return Jitfarm(tmp_path)


def test_it_diffs_and_reproduces(jitfarm):
    out = jitfarm.diff("--all-rows", *CHANGE, base="side", diff="side")
    assert [(row["context"], row["status"], row["base_bytes"], row["diff_bytes"])
            for row in out.rows()] == [
        ("Shape:Area", "changed", "10", "13"), ("Shape:Perimeter", "same", "15", "15")
    ]
    assert {jit["engine"] for jit in out.json["jits"]} == {"script"}

    shown = jitfarm.run("show", "Shape:Area").stdout
    commands = re.findall(r"^To reproduce the \w+:\n(.*)$", shown, re.M)
    printed = [subprocess.check_output(command, shell=True, text=True) for command in commands]
    assert [sizes_in(listing) for listing in printed] == [[10], [13]]


def test_it_times(jitfarm):
    jitfarm.run("throughput", "--base", "side", "--diff", "side", "--out", "out", *CHANGE)
    [collection] = json.loads((jitfarm.folder / "out/throughput.json").read_text())["collections"]
    costs = {cost["metric"]: (cost["base"], cost["diff"]) for cost in collection["costs"]}
    assert costs["jit_cycles"] == (2500, 2800)
    assert collection["worst_by_memory"][0]["method"] == "Shape:Area"

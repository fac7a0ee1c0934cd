#!/usr/bin/python3
"""Writes the archive of released_state.py with the program in JITFARM; see tests/data/README.md."""

import hashlib
import io
import json
import lzma
import shutil
import tarfile
from pathlib import Path

import spmi
from harness import RELEASES, Release
from released_state import (ARCHIVE, CROSSGEN2_DIFF, MCH_DIFF, QUESTIONS, RUNS, SIDES, Released,
                            night, release_version)

# Plans hold paths, so this one says nothing of the machine.
FOLDER = Path("/tmp/jitfarm-released")
# Cache keys hold the engine's digest, which must not change when the stand-in is built again.
SUPERPMI = '#!/bin/sh\nexec stand_in_superpmi "$@"\n'
JITS = {
    "base": {"FaultMiss": 9},
    "diff": {"FaultMiss": 9, "Change": "3,4,5", "ChangeConstant": 7, "FaultAssert": 11},
    "night1": {"Change": 1},
    "night2": {"Change": "1,3"},
    "night3": {"Change": "1,3,4"},
    "night4": {"Change": "1,3,4,5"},
}


def write_inputs(folder):
    for name, built_in in JITS.items():
        (spmi.core_root(folder / name, **built_in) / "superpmi").write_text(SUPERPMI)
    spmi.collection(folder / "a.mch", 20)
    spmi.collection(folder / "b.mch", 12)


def make_runs(jitfarm):
    out = ["--out", "out"]
    counter = ["--wrapper", "/usr/bin/env STAND_IN_COUNTER=1"]
    jitfarm.run(*MCH_DIFF, *out, status=1)
    jitfarm.run(*MCH_DIFF, *out, "--compare", "binary", status=1)
    jitfarm.run("replay", "--jit", "inputs/diff", "inputs/a.mch", status=1)
    jitfarm.run("throughput", "--base", "inputs/night1", "--diff", "inputs/night3", *counter,
                *out, "inputs/a.mch")
    jitfarm.run(*night(1), *out)
    jitfarm.run(*night(2), *out)
    jitfarm.run(*night(3), *out, "--throughput", *counter)
    jitfarm.run(*CROSSGEN2_DIFF, *out)
    # With no worker, the shard of a.mch comes from the cache and that of b.mch waits.
    with jitfarm.farm() as farm:
        inputs = [FOLDER / word if "/" in word else word
                  for word in [*SIDES, "inputs/a.mch", "inputs/b.mch"]]
        farm.client("diff", "--detach", *inputs)
        farm.client("cancel", RUNS["cancelled"])
        farm.client("diff", "--detach", *inputs)
        farm.coordinator.wait_for(f"run {RUNS['running']} .* under way")
        farm.coordinator.kill()


def drop_what_is_not_kept(state):
    release = Release(10)
    for path in [*release.tools.iterdir(), *release.framework.iterdir()]:
        digest = hashlib.blake2b(path.read_bytes(), digest_size=32).hexdigest()
        for blob in state.glob(f"blobs/{digest}*"):
            blob.unlink()
    for path in [state / "releases", state / "farm.key", *state.glob("*.token")]:
        path.unlink()


def pack(*names):
    def without_owner(entry):
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as archive:
        for name in names:
            archive.add(FOLDER / name, name, filter=without_owner)
    for place in (ARCHIVE.parents[2], RELEASES.resolve()):
        assert bytes(place) not in plain.getvalue(), f"the archive names {place}"
    ARCHIVE.write_bytes(lzma.compress(plain.getvalue()))


def answers():
    """What the release says of the archive itself, which lacks some blobs."""
    jitfarm = Released.unpack(FOLDER / "asked")
    return {
        "release": release_version(),
        "questions": {name: jitfarm.ask(*words) for name, words in QUESTIONS.items()},
        "reports": {run: jitfarm.report(run) for run in RUNS},
        "finished": Released.unpack(FOLDER / "finished").finish_running_run(),
        "fourth night": Released.unpack(FOLDER / "continued").write_report(*night(4)),
    }


def main():
    FOLDER.mkdir()
    try:
        write_inputs(FOLDER / "inputs")
        make_runs(Released(FOLDER))
        drop_what_is_not_kept(FOLDER / "state")
        pack("state", "inputs")
        (FOLDER / "answers.json").write_text(json.dumps(answers(), indent=1))
        pack("state", "inputs", "answers.json")
    finally:
        shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()

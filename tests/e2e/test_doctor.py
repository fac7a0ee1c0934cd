"""`jitfarm doctor` on machines that lack things."""

import re
import shutil


def only_on_path(jitfarm, *programs, **scripts):
    folder = jitfarm.folder / "bin"
    folder.mkdir()
    for name in programs:
        (folder / name).symlink_to(shutil.which(name))
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    jitfarm.environment["PATH"] = str(folder)


def missing(printed):
    return re.findall(r"^missing +(.*?):", printed, re.M)


def test_the_machine_that_runs_the_tests_is_fit(jitfarm):
    printed = jitfarm.run("doctor").stdout
    assert set(missing(printed)) <= {"Slurm"}
    assert printed.endswith("This machine can run a diff.\n")
    assert [path.name for path in jitfarm.state.iterdir()] == ["releases"]


def test_a_bare_machine_is_told_what_to_install(jitfarm):
    only_on_path(jitfarm)
    printed = jitfarm.run("doctor", status=1).stdout
    assert missing(printed) == ["starting engines", "sandbox", ".NET SDK", "git", "Slurm"]
    for remedy in ["apt install util-linux", "apt install bubblewrap", "cannot run a diff"]:
        assert remedy in printed


def test_a_program_that_is_there_but_unfit_is_found_out(jitfarm):
    only_on_path(jitfarm, "setpriv", "prlimit", "git",
                 bwrap="echo 'bwrap: No permissions to create new namespace' >&2; exit 1",
                 dotnet="echo '6.0.428 [/usr/share/dotnet/sdk]'")
    printed = jitfarm.run("doctor").stdout
    assert missing(printed) == ["sandbox", ".NET SDK", "Slurm"]
    assert "No permissions to create new namespace" in printed and "8 or later" in printed


def test_a_state_folder_that_cannot_be_made(jitfarm):
    printed = jitfarm.run("doctor", "--state", "/dev/null/state", status=1).stdout
    assert missing(printed)[0] == "state folder" and "JITFARM_STATE" in printed

"""One optimised build of a clone, so of what is committed, installed in both ways. Each install
runs a real diff in another folder, as an ordinary user, after the clone is gone."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from csharp import build_for
from harness import ROOT, TINY, Output
from small_workload import SMALL_WORKLOAD

IS_ROOT = os.geteuid() == 0
AS_USER = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] if IS_ROOT else []
SHIPPED = ["bin/jitfarm", "share/man/man1/jitfarm.1.gz", "share/doc/jitfarm/install.md",
           "share/bash-completion/completions/jitfarm",
           "lib/systemd/system/jitfarm-worker.service",
           "lib/systemd/system/jitfarm-worker@.service"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def site(releases):
    """A folder that any user can read, with prefix/, the .deb, two JITs and a framework."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    with tempfile.TemporaryDirectory() as name:
        site, clone = Path(name), Path(name) / "a clone"
        run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone)
        run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", cwd=clone)
        run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=clone)
        run("cmake", "--install", "build", "--prefix", site / "prefix", cwd=clone)
        if shutil.which("dpkg"):
            run("cmake", "--build", "build", "--target", "package", cwd=clone)
            shutil.move(next(clone.glob("build/jitfarm_*.deb")), site / "jitfarm.deb")
        shutil.rmtree(clone)

        shutil.copytree(releases(9).tools, site / "base")
        shutil.copytree(releases(10).tools, site / "diff")
        shutil.copytree(releases(9).framework, site / "framework")
        for part in (releases(10).framework, releases(10).native):
            shutil.copytree(part, site / "Core_Root", dirs_exist_ok=True)
        build_for(releases(9), site / "app/Small.dll", SMALL_WORKLOAD)
        run("chmod", "-R", "a+rX", site)
        yield site


def check_a_diff(site, name, programs):
    home = site / name
    home.mkdir()
    if IS_ROOT:
        shutil.chown(home, "nobody")
    user = {"cwd": home, "env": {"HOME": str(home), "PATH": f"{programs}:/usr/bin:/bin"}}
    assert "can run a diff" in run(*AS_USER, "jitfarm", "doctor", **user)
    run(*AS_USER, "jitfarm", "diff", "--base", "../base", "--diff", "../diff", "--target",
        "linux-x64", "--assembly", TINY, "--out", "out", "../framework", **user)
    changed = Output(home / "out").rows(status="changed")
    assert any("HttpUtility" in row["method"] and row["base_bytes"] != row["diff_bytes"]
               for row in changed)
    assert (home / ".local/state/jitfarm/store.db").stat().st_uid != 0
    run(*AS_USER, "jitfarm", "diff", "--base", "../Core_Root", "--diff", "../Core_Root",
        "--diff-option", "JitEnableHeadTailMerge=0", "--workload", "../app/Small.dll",
        "--out", "live", **user)
    assert Output(home / "live").rows(status="changed", tier="Tier1")


def test_cmake_install(site):
    for path in [*SHIPPED, "share/zsh/site-functions/_jitfarm"]:
        assert (site / "prefix" / path).is_file()
    check_a_diff(site, "from-clone", site / "prefix/bin")


@pytest.mark.skipif(not shutil.which("dpkg"), reason="there is no dpkg")
def test_the_debian_package(site):
    package = site / "jitfarm.deb"
    depends = run("dpkg-deb", "--field", package, "Depends")
    for name in ["bubblewrap", "util-linux", "libnanomsg", "libcapstone", "libcsv", "libc6"]:
        assert name in depends
    run("dpkg-deb", "--extract", package, site / "unpacked")
    for path in [*SHIPPED, "share/zsh/vendor-completions/_jitfarm"]:
        assert (site / "unpacked/usr" / path).is_file()

    # Only root can install it, and a jitfarm that the machine has already is not ours to replace.
    if not IS_ROOT or Path("/usr/bin/jitfarm").exists():
        check_a_diff(site, "from-package", site / "unpacked/usr/bin")
        return
    try:
        run("dpkg", "--install", package)
        check_a_diff(site, "from-package", "/usr/bin")
    finally:
        run("dpkg", "--purge", "jitfarm")
    assert not Path("/usr/bin/jitfarm").exists()

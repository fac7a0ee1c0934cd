"""jitfarm asmdiffs, in a small checkout with a stand-in build and a local store."""

import os
import subprocess

import pytest

import spmi
from fake_store import GUID, FakeStore, zipped
from harness import PROGRAM, Output
from manual import run_page
from spmi import HOST_ARCH

ARM64_JIT = f"libclrjit_universal_arm64_{HOST_ARCH}.so"
VERSION_HEADER = f"""\
// The line has this form:
//   constexpr GUID JITEEVersionIdentifier = {{ /* 00000000-0000-0000-0000-000000000000 */
constexpr GUID JITEEVersionIdentifier = {{ /* {GUID} */
"""


class Checkout:
    """Three commits of main change the JIT and one does not; then the user's branch starts."""

    def __init__(self, jitfarm, store):
        self.jitfarm = jitfarm
        self.store = store
        self.root = jitfarm.folder / "runtime"
        self.spmi = self.root / "artifacts/spmi"
        self.core_root = (
            self.root / f"artifacts/tests/coreclr/linux.{HOST_ARCH}.Checked/Tests/Core_Root"
        )
        self.root.mkdir()
        self.git("init")
        self.commit("src/coreclr/inc/jiteeversionguid.h", VERSION_HEADER)
        self.jit_commits = [self.commit("src/coreclr/jit/lower.cpp", text) for text in "abc"]
        self.git("update-ref", "refs/remotes/upstream/main", self.commit("README", "not the JIT"))
        self.commit("src/coreclr/jit/lower.cpp", "mine")

    def git(self, *arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
        done = subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)
        self.git("add", path)
        self.git("commit", "-m", "change")
        return self.git("rev-parse", "HEAD")

    def publish(self, target, jit, commit):
        for name in ("aspnet", "benchmarks"):
            file = f"{name}.run.{target.replace('-', '.')}.checked.mch"
            self.store.publish_collection(target, file, spmi.collection_bytes(12))
        self.store.publish_jit(commit, HOST_ARCH, jit, spmi.jit_bytes())

    def asmdiffs(self, *arguments, status=0):
        process = self.jitfarm.run("asmdiffs", *arguments, cwd=self.root / "src", status=status)
        return Output(self.spmi / "jitfarm", process)


@pytest.fixture
def checkout(jitfarm):
    with FakeStore() as store:
        jitfarm.environment["JITFARM_SPMI_STORE"] = store.url
        jitfarm.environment.pop("SUPERPMI_CACHE_DIRECTORY", None)
        jitfarm.environment.pop("SUPERPMI_PRIVATE_STORE", None)
        yield Checkout(jitfarm, store)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_with_no_arguments_it_finds_the_build_the_collections_and_the_baseline(checkout):
    checkout.publish(f"linux-{HOST_ARCH}", "libclrjit.so", checkout.jit_commits[2])
    checkout.store.publish_jit(checkout.jit_commits[1], HOST_ARCH, "libclrjit.so", b"too old")
    spmi.core_root(checkout.core_root, Change="3,4")
    assert len(checkout.asmdiffs("-f", "aspnet").rows(status="changed")) == 2
    out = checkout.asmdiffs()

    assert len(out.rows(status="changed")) == 4
    assert f"basejit/{checkout.jit_commits[2]}.linux.{HOST_ARCH}.Checked" in out.process.stderr
    summary = (checkout.spmi / "diff_summary.1.md").read_text()
    assert summary.startswith("Diffs are based on") and "3.dasm" in summary
    assert "3.dasm" not in (checkout.spmi / "diff_short_summary.1.md").read_text()
    listings = checkout.spmi / f"asm.benchmarks.run.linux.{HOST_ARCH}.checked"
    assert names_in(listings / "base") == names_in(listings / "diff") == ["3.dasm", "4.dasm"]
    assert spmi.method(3) in (listings / "diff/3.dasm").read_text()

    checkout.store.requests.clear()
    checkout.asmdiffs()
    assert checkout.store.requests == []


@pytest.mark.skipif(HOST_ARCH != "x64", reason="the published lines name an x64 machine")
@pytest.mark.parametrize("arch, jit", [("arm64", ARM64_JIT), ("x64", "libclrjit.so")])
def test_the_lines_of_a_published_report_run_as_they_are(checkout, arch, jit):
    checkout.publish(f"linux-{arch}", jit, checkout.jit_commits[0])
    spmi.core_root(checkout.root / "artifacts/bin/coreclr/linux.x64.Checked", jit=jit, Change=5)
    out = checkout.asmdiffs(*f"-target_os linux -target_arch {arch} -arch x64".split())
    assert len(out.rows(target=f"linux-{arch}", context="5")) == 2
    assert "some diffs may not be yours" in out.process.stderr


def test_the_everyday_flags(checkout, tmp_path):
    root = spmi.core_root(tmp_path / "root", jit="other.so")
    checkout.store.publish_jit(checkout.jit_commits[0], HOST_ARCH, "libclrjit.so", spmi.jit_bytes())
    for name in ("one", "two", "three"):
        spmi.collection(tmp_path / f"{name}.mch", 9)
    place = tmp_path / "place"
    process = checkout.asmdiffs(
        "-build_type", "checked", "-base_git_hash", checkout.jit_commits[0][:10],
        "-core_root", root, "-diff_jit_path", root / "other.so", "-spmi_location", place,
        "-mch_files", *tmp_path.glob("*.mch"), "-filter", "one.", "TWO.", "-c", "1-6",
        "-jitoption", "JitStress#1", "-base_jit_option", "FaultMiss=1", "-tag", "mine",
        "-diff_jit_option=Change=3,7", "-metrics", "PerfScore", "-metrics", "SpillWeight",
        "--altjit", "--alignloops", "--gcinfo", "--debuginfo", "--diff_jit_dump",
    ).process

    out = Output(place / "jitfarm")
    assert sorted((row["collection"], row["context"], row["status"]) for row in out.rows()) == [
        ("one.mch", "1", "missed"), ("one.mch", "3", "changed"),
        ("two.mch", "1", "missed"), ("two.mch", "3", "changed"),
    ]
    script = checkout.jitfarm.run("repro", "--collection", "one.mch", 3).stdout.replace("'", "")
    for option in ("force JitAlignLoops=1", "JitStress=1", "force AltJit=*", "force AltJitNgen=*",
                   "JitGCDump=*", "JitDebugDump=*", "JitDisasmWithDebugInfo=1"):
        assert script.count(f"-jitoption {option} ") == 2
    assert "Summary of Spill Weight" in process.stdout
    assert names_in(place / "asm.mine.one/base") == ["3.dasm"]
    assert "START compiling" in (place / "jitdump.mine.two/diff/3.txt").read_text()


def test_outside_a_checkout_the_paths_are_enough(checkout, tmp_path):
    root = spmi.core_root(tmp_path / "root", ChangePercent=100)
    base = spmi.core_root(tmp_path / "base") / "libclrjit.so"
    path = spmi.collection(tmp_path / "a.mch", 1500)
    printed = checkout.jitfarm.run(
        "asmdiffs", "-base_jit_path", base, "-diff_jit_path", root / "libclrjit.so",
        "-mch_files", path,
    ).stdout
    written = len(names_in(tmp_path / "spmi/asm.a/diff"))
    assert 200 <= written <= 1200 and f"Listings of {written} of 1500 diffs" in printed


def local_build(checkout, **built_in):
    """Builds the diff JIT in the checkout, and returns the flag for a base."""
    spmi.core_root(checkout.core_root, **built_in)
    return ["-base_jit_path", spmi.core_root(checkout.root / "base") / "libclrjit.so"]


def collections_of(out):
    return sorted({row["collection"] for row in out.rows()})


def test_folders_are_searched_at_any_depth_and_filtered_by_the_whole_path(checkout, tmp_path):
    base = local_build(checkout, Change=1)
    for name in ("top.mch", "Nightly/deep/a.mch", "Nightly/b.mc", "weekly/c.mch"):
        spmi.collection(tmp_path / "all" / name, 1)
    (tmp_path / "all/weekly/loop").symlink_to("..")
    everything = checkout.asmdiffs(*base, "-mch_files", tmp_path / "all")
    assert collections_of(everything) == ["a.mch", "b.mc", "c.mch", "top.mch"]
    assert (checkout.spmi / "asm.b/diff/1.dasm").exists()
    filtered = checkout.asmdiffs(*base, "-mch_files", tmp_path / "all", "-f", "ALL/nightly/")
    assert collections_of(filtered) == ["a.mch", "b.mc"]


def test_private_stores_add_their_collections(checkout, tmp_path):
    base = local_build(checkout, Change=2)
    ours, theirs, empty = (tmp_path / name for name in ("ours", "theirs", "empty"))
    empty.mkdir()
    spmi.collection(ours / GUID / "linux" / HOST_ARCH / "plain.mch", 2)
    spmi.collection(ours / GUID / "windows" / HOST_ARCH / "other-target.mch", 2)
    archive = theirs / GUID / "linux" / HOST_ARCH / "packed.mch.zip"
    archive.parent.mkdir(parents=True)
    archive.write_bytes(zipped("packed.mch", spmi.collection_bytes(2)))

    checkout.jitfarm.environment["SUPERPMI_PRIVATE_STORE"] = f"{ours};{empty};{theirs}"
    unpublished = checkout.asmdiffs(*base)
    assert collections_of(unpublished) == ["packed.mch", "plain.mch"]
    assert "using only the private collections" in unpublished.process.stderr

    checkout.store.publish_collection(f"linux-{HOST_ARCH}", "public.mch", spmi.collection_bytes(2))
    archive.write_bytes(zipped("packed.mch", spmi.collection_bytes(5)))
    out = checkout.asmdiffs(*base, "-private_store", theirs, "--all-rows")
    assert collections_of(out) == ["packed.mch", "public.mch"]
    assert len(out.rows(collection="packed.mch")) == 5

    assert collections_of(checkout.asmdiffs(*base, "-filter", "/ours/")) == ["plain.mch"]
    refused = checkout.asmdiffs(*base, "-private_store", tmp_path / "typo", status=2)
    assert "typo is not a folder" in refused.process.stderr


def test_dotnet_variables_are_options_and_so_reach_the_cache_key(checkout, tmp_path):
    arguments = [*local_build(checkout), "-mch_files", spmi.collection(tmp_path / "a.mch", 5)]

    def run(*more, **variables):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setitem(checkout.jitfarm.environment, name, value)
            out = checkout.asmdiffs(*arguments, *more)
        return [row["context"] for row in out.rows(status="missed")], out.process.stderr

    assert run()[0] == []
    assert run(DOTNET_FaultMiss="2", COMPlus_FaultMiss="3")[0] == ["2"]
    assert "-jitoption FaultMiss=2 " in checkout.jitfarm.run("repro", 2).stdout
    assert run(COMPlus_FaultMiss="3")[0] == ["3"]
    assert run("-jitoption", "FaultMiss=4", DOTNET_FaultMiss="2")[0] == ["4"]

    _, said = run(DOTNET_gcServer="1", DOTNET_JitStdOutFile="x", DOTNET_JitAlignLoops="1")
    assert "2 of 2 compiles were cached" in said and "gcServer" not in said
    assert "ignoring DOTNET_JitStdOutFile" in said and "ignoring DOTNET_JitAlignLoops" in said


def test_a_missing_disassembler_comes_from_the_build_or_else_the_store(checkout, tmp_path):
    path = spmi.collection(tmp_path / "a.mch", 5)
    arguments = [*local_build(checkout, ChangeData=4), "-mch_files", path, "--compare", "binary"]
    library = checkout.core_root / spmi.DISASSEMBLER
    said = checkout.asmdiffs(*arguments, status=2).process.stderr
    assert "cannot fetch libcoredistools.so" in said and "needs libcoredistools.so" in said

    checkout.store.publish_disassembler(HOST_ARCH, b"published")
    assert len(checkout.asmdiffs(*arguments).rows(status="changed")) == 1
    assert library.read_bytes() == b"published"

    library.unlink()
    (checkout.core_root / "R2RDump").mkdir()
    (checkout.core_root / "R2RDump" / spmi.DISASSEMBLER).write_bytes(b"built")
    assert len(checkout.asmdiffs(*arguments).rows(status="changed")) == 1
    assert library.read_bytes() == b"built"


@pytest.mark.parametrize("arguments, message", [
    (["-log_level", "x"], "asmdiffs has no flag -log_level"),
    (["--git_diff"], "asmdiffs has no flag --git_diff"),
    (["-arch", "x86"], "-arch and -host_os name the machine"),
    (["-metrics", "Speed"], "Speed"),
    (["-filter"], "-filter needs a value"),
    ([], "there is no superpmi in"),
])
def test_mistakes_are_refused_by_name(checkout, arguments, message):
    assert message in checkout.asmdiffs(*arguments, status=2).process.stderr


def test_the_manual_page(checkout):
    checkout.publish("linux-arm64", ARM64_JIT, checkout.jit_commits[2])
    checkout.publish(f"linux-{HOST_ARCH}", "libclrjit.so", checkout.jit_commits[2])
    spmi.core_root(checkout.core_root, jit=ARM64_JIT, Change=7)
    spmi.core_root(checkout.core_root, Change=7)
    environment = {
        **checkout.jitfarm.environment, "CORE_ROOT": str(checkout.core_root),
        "BASE": str(spmi.core_root(checkout.root / "base")),
        "MCH": str(spmi.collection(checkout.root / "a.mch", 12)),
    }
    printed = "".join(run_page("superpmi.md", PROGRAM, checkout.root, environment))
    assert "Listings of 1 of 1 diffs" in printed and "JitStressRegs=80: passed" in printed


def test_screen_finds_the_release_build_and_fetches_the_baselines(checkout):
    commit = checkout.jit_commits[1]  # the newest has no rolling build
    checkout.publish(f"linux-{HOST_ARCH}", "libclrjit.so", commit)
    checkout.store.publish_disassembler(HOST_ARCH, b"a disassembler")
    spmi.core_root(checkout.core_root, Change="3,4")
    path = spmi.collection(checkout.root / "big.mch", 100)

    def screen(*flags, status=2):
        return checkout.asmdiffs("--screen", "-mch_files", path, *flags, status=status)

    assert "./build.sh clr.alljits -c Release" in screen().process.stderr
    product = checkout.root / f"artifacts/bin/coreclr/linux.{HOST_ARCH}.Release"
    built = spmi.release_jit(product / "libclrjit.so", Change="3,4")
    os.utime(built, (0, 0))
    assert "lower.cpp, so the screen would hide that edit" in screen().process.stderr
    built.touch()

    base = spmi.release_jit(checkout.root / "base.so")
    for other in (checkout.jit_commits[0], checkout.jit_commits[2]):
        checkout.store.publish_jit(other, HOST_ARCH, "libclrjit.so", base.read_bytes(), "Release")
    assert f"no Release libclrjit.so for commit {commit}" in screen().process.stderr
    checkout.store.publish_jit(commit, HOST_ARCH, "libclrjit.so", base.read_bytes(), "Release")
    assert [row["context"] for row in screen(status=0).rows(status="changed")] == ["3", "4"]
    for name in ("diff_summary.md", "diff_short_summary.md"):
        assert "screened. The sides compiled 27 of 100" in (checkout.spmi / name).read_text()

    own = ["-base_jit_path", spmi.core_root(checkout.root / "own") / "libclrjit.so"]
    assert "with --screen-base" in screen(*own).process.stderr
    assert len(screen(*own, "--screen-base", base, status=0).rows(status="changed")) == 2
    assert "with --screen-diff" in screen("-diff_jit_path", own[1]).process.stderr
    one_jit = ["-base_jit_path", checkout.core_root / "libclrjit.so", "-diff_jit_option=Change=9"]
    assert len(screen(*one_jit, status=0).rows(status="changed")) == 3

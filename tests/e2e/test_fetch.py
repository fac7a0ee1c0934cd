"""jitfarm fetch, against a local server."""

import random

import pytest

from fake_store import GUID, FakeStore
from spmi import HOST_ARCH, OTHER_ARCH

COMMIT = "0123456789abcdef0123456789abcdef01234567"
CONTENT = random.Random(1).randbytes(300_000)


@pytest.fixture
def store(jitfarm):
    with FakeStore() as server:
        jitfarm.environment["JITFARM_SPMI_STORE"] = server.url
        yield server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "spmi/mch" / f"{GUID}.windows.x64"


def fetch(jitfarm, *arguments, status=0):
    return jitfarm.run(
        "fetch", "--jit-ee-version", GUID.upper(), "--target", "windows-x64", *arguments,
        status=status,
    )


def test_collections_come_from_every_page_and_only_once(jitfarm, store, folder):
    names = ["aspnet.mch", "aspnet.mch.mct", "b&c d.mch", "huge.mch", "tests.mch"]
    for name in names:
        store.publish_collection("windows-x64", name, name.encode(), zip64=name == "huge.mch")
    store.publish_collection("linux-x64", "other.mch", b"other")

    filtered = fetch(jitfarm, "--filter", "ASPNET")
    assert filtered.stdout == f"{folder}/aspnet.mch\n"
    assert "aspnet.mch.zip: " in filtered.stderr
    assert len(fetch(jitfarm).stdout.splitlines()) == 4
    assert [(folder / name).read_text() for name in names] == names
    assert len([path for path, _ in store.requests if path.endswith(".zip")]) == len(names)

    store.publish_collection("windows-x64", "tests.mch", b"uploaded again")
    fetch(jitfarm)
    assert (folder / "tests.mch").read_bytes() == b"uploaded again"
    assert not list(folder.glob("*.zip*"))


def test_a_collection_whose_tag_cannot_be_read_is_not_trusted(jitfarm, store, folder):
    path = store.publish_collection("windows-x64", "a.mch", b"first")
    fetch(jitfarm)
    (folder / "a.mch.etag").unlink()
    (folder / "a.mch.etag").symlink_to("a.mch.etag")
    store.publish_collection("windows-x64", "a.mch", b"uploaded again")
    fetch(jitfarm)
    assert (folder / "a.mch").read_bytes() == b"uploaded again"
    fetch(jitfarm)
    assert [asked for asked, _ in store.requests].count(path) == 2


def test_a_collection_that_superpmi_py_fetched_is_not_fetched_again(jitfarm, store, folder):
    store.publish_collection("windows-x64", "a.mch", b"in the store")
    folder.mkdir(parents=True)
    (folder / "a.mch").write_bytes(b"here already")
    fetch(jitfarm)
    assert (folder / "a.mch").read_bytes() == b"here already"


def test_a_broken_download_is_retried_from_where_it_stopped(jitfarm, store, folder):
    path = store.publish_collection("windows-x64", "a.mch", CONTENT)
    store.faults = {"/superpmi": ["busy"], path: ["cut", "busy", "cut"]}
    fetch(jitfarm)
    assert (folder / "a.mch").read_bytes() == CONTENT
    size = len(store.blobs[path])
    starts = [size // 2, size // 2, size // 2 + (size - size // 2) // 2]
    ranges = [asked for asked_path, asked in store.requests if asked_path == path]
    assert ranges == [None] + [f"bytes={start}-" for start in starts]


def test_a_later_command_resumes_unless_the_file_was_replaced(jitfarm, store, folder):
    path = store.publish_collection("windows-x64", "a.mch", CONTENT)
    store.faults = {path: ["cut"] + ["busy"] * 5}
    assert "cannot fetch a.mch.zip" in fetch(jitfarm, status=3).stderr
    assert not (folder / "a.mch").exists()

    store.publish_collection("windows-x64", "a.mch", CONTENT[::-1])
    fetch(jitfarm)
    assert [asked is None for _, asked in store.requests[-2:]] == [False, True]
    assert (folder / "a.mch").read_bytes() == CONTENT[::-1]


def test_a_damaged_archive_leaves_no_collection(jitfarm, store, folder):
    path = store.publish_collection("windows-x64", "a.mch", CONTENT)
    damaged = bytearray(store.blobs[path])
    damaged[5000] ^= 1
    store.blobs[path] = bytes(damaged)
    assert "a.mch.zip: the archive is damaged" in fetch(jitfarm, status=2).stderr
    assert not list(folder.glob("a.*"))


def test_baseline_jits_come_by_commit(jitfarm, store, tmp_path):
    cross = f"libclrjit_win_{OTHER_ARCH}_{HOST_ARCH}.so".replace("win_arm64", "universal_arm64")
    store.publish_jit(COMMIT, HOST_ARCH, cross, b"jit")
    arguments = ["fetch", "--into", "here", "--store", store.url, "--commit", COMMIT]
    printed = jitfarm.run(*arguments, "--target", f"windows-{OTHER_ARCH}").stdout
    path = tmp_path / f"here/basejit/{COMMIT}.linux.{HOST_ARCH}.Checked" / cross
    assert printed == f"{path}\n" and path.read_bytes() == b"jit"
    assert "no Checked libclrjit.so for commit" in jitfarm.run(*arguments, status=2).stderr


def test_what_the_store_lacks_is_said(jitfarm, store):
    assert "no collections for windows-x64" in fetch(jitfarm, status=2).stderr
    assert "is not a GUID" in jitfarm.run("fetch", "--jit-ee-version", "../x", status=2).stderr
    assert "give --jit-ee-version" in jitfarm.run("fetch", status=2).stderr

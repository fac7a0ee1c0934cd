"""libfaults.so, under a Python that goes by the name of jitfarm."""

import subprocess
import sys

import pytest

from faults import Fault, Injector, on_nfs

PREAMBLE = """
import ctypes, fcntl, mmap, os, struct
libc = ctypes.CDLL(None, use_errno=True)
libc.fopen.restype = ctypes.c_void_p

def through_stdio():
    stream = ctypes.c_void_p(libc.fopen(b"file", b"w"))
    libc.fputs(b"text", stream)
    if libc.fclose(stream):
        raise OSError(ctypes.get_errno(), "")

def attempt(action):
    try:
        action()
        print("done")
    except OSError as error:
        print(os.strerror(error.errno))
"""
ACTIONS = [
    ("write", "os.write(os.open('file', os.O_WRONLY), b'text')"),
    ("write", "os.pwrite(os.open('file', os.O_WRONLY), b'text', 0)"),
    ("write", "through_stdio()"),
    ("fsync", "os.fdatasync(os.open('file', os.O_WRONLY))"),
    ("rename", "os.rename('file', 'file')"),
    ("read", "os.open('file', os.O_RDONLY)"),
    ("read", "os.listdir('.')"),
    ("read", "os.pread(fd, 1, 0)"),
    ("read", "mmap.mmap(fd, 1, prot=mmap.PROT_READ)"),
    ("spawn", "os.fork() or os._exit(0)"),
]


@pytest.fixture
def play(tmp_path):
    """Runs code in watched/, in the role that a first argument gives, with its `file` as `fd`."""
    (tmp_path / "watched").mkdir()
    (tmp_path / "watched/file").write_text("text")
    (tmp_path / "jitfarm").symlink_to(sys.executable)

    def run(role, code, environment):
        with open(tmp_path / "watched/file") as file:
            script = f"{PREAMBLE}\nfd = {file.fileno()}\nos.chdir('watched')\n{code}"
            (tmp_path / role).write_text(script)
            return subprocess.run(
                [tmp_path / "jitfarm", role], cwd=tmp_path, pass_fds=[file.fileno()], check=True,
                env={**environment, "PYTHONDONTWRITEBYTECODE": "1"}, stdout=subprocess.PIPE,
                text=True,
            ).stdout.splitlines()
    return run


@pytest.mark.parametrize("is_lasting", [False, True])
@pytest.mark.parametrize("kind, action", ACTIONS)
def test_the_nth_operation_of_a_role_fails(play, tmp_path, kind, action, is_lasting):
    fault = Fault("worker", kind, 2, is_lasting)
    injector = Injector(tmp_path / "faults", fault, [tmp_path / "watched"])
    once = f"attempt(lambda: {action})\n"
    assert play("diff", 2 * once, injector.environment) == ["done", "done"]
    assert play("worker", once, injector.environment) == ["done"]
    assert play("worker", 2 * once, injector.environment) == [
        fault.cause, fault.cause if is_lasting else "done"
    ]
    injector.lift()
    assert play("worker", once, injector.environment) == ["done"]


def test_a_folder_seems_to_be_on_nfs(play, tmp_path):
    code = """
disk = ctypes.create_string_buffer(256)
for call, subject in [(libc.statfs, b"."), (libc.fstatfs, fd), (libc.statfs, b"..")]:
    call(subject, disk)
    print(struct.unpack_from("l", disk)[0] == 0x6969)
attempt(lambda: fcntl.flock(fd, fcntl.LOCK_EX))
attempt(lambda: fcntl.flock(os.open("file", os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB))
attempt(lambda: fcntl.flock(os.open(".", os.O_RDONLY), fcntl.LOCK_EX))
"""
    assert play("diff", code, on_nfs(tmp_path / "watched")) == [
        "True", "True", "False", "Bad file descriptor", "done", "done"
    ]

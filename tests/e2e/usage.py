"""What the program says of its own commands and flags."""

import re
import subprocess

from harness import PROGRAM


def ask(*words):
    return subprocess.run([PROGRAM, *words], capture_output=True, encoding="utf-8",
                          stdin=subprocess.DEVNULL, timeout=60)


def commands():
    return re.findall(r"^  ([a-z]+) ", ask("--help").stdout, re.M)


def flags_of(command):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", ask(command, "--help").stdout, re.M)


def check_parses(words):
    """Flags are read from the left, so --help answers only if all before it are sound."""
    answer = ask(*words, "--help")
    assert answer.returncode == 0 and answer.stdout.startswith("Usage:"), (words, answer.stderr)
    refusal = ask(*words, "--no-such-flag", "--help")
    assert refusal.returncode == 2 and "no-such-flag" in refusal.stderr, words

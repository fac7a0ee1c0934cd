"""--help, and the man page and completion that are made from it."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from harness import PROGRAM, ROOT
from usage import ask, check_parses, commands, flags_of

PACKAGE = ROOT / "deploy/package"


def test_every_command_has_an_example_whose_flags_parse():
    assert commands() == sorted(path.stem for path in ROOT.glob("cli/commands/*.c"))
    for command in commands():
        example = re.search(r"^Example:\n  (.*)", ask(command, "--help").stdout, re.M)[1]
        words = shlex.split(re.sub(r"\$\(.*?\)", "WORD", example))
        assert words[:2] == ["jitfarm", command]
        check_parses(words[1:])


def test_the_man_page_holds_all_of_the_help():
    shown = subprocess.run(
        ["man", "--warnings", "--local-file", PROGRAM.parent / "deploy/jitfarm.1.gz"], check=True,
        env={**os.environ, "MANWIDTH": "400", "LC_ALL": "C.UTF-8"}, capture_output=True, text=True,
    )
    assert not shown.stderr
    page = " ".join(shown.stdout.split())
    for command in commands():
        for line in ask(command, "--help").stdout.replace("…", "...").splitlines():
            if not line.endswith(":") and "--help" not in line:
                assert " ".join(line.split()) in page


def bash_offers(*words):
    """Bash splits --flag=value into three words."""
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _jitfarm "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return subprocess.check_output(
        ["bash", "-c", script, PACKAGE / "completion.bash", PROGRAM, *words], text=True
    ).split()


def test_bash_completes_commands_and_flags():
    assert bash_offers("") == ["--help", "--version", *commands()]
    assert bash_offers("doc") == ["doctor"]
    assert bash_offers("analyze", "--") == flags_of("analyze")
    assert bash_offers("diff", "--base", "x", "--sb") == ["--sbatch-arg"]
    assert bash_offers("diff", "--sbatch-arg", "=", "--") == []
    assert bash_offers("diff", "--base", "") == []
    assert bash_offers("no-such-command", "--") == []


# Types into an interactive zsh, presses Tab, and prints the line as it then stands.
ZSH_SESSION = r"""
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=($PWD \$fpath); autoload compinit; compinit -uD"
zpty -w shell 'finish() { print -r -- $BUFFER >>lines; BUFFER= }; zle -N finish; bindkey ^T finish'
for typed; do zpty -w -n shell "$typed"$'\t\x14'; done
zpty -w shell exit
zpty -r shell >/dev/null || true
"""


@pytest.mark.skipif(not shutil.which("zsh"), reason="there is no zsh")
def test_zsh_completes_commands_flags_and_files(tmp_path):
    shutil.copy(PACKAGE / "completion.zsh", tmp_path / "_jitfarm")
    typed = ["jitfarm doc", "jitfarm diff --sb", "jitfarm diff --base=_j"]
    subprocess.run(["zsh", "-fc", ZSH_SESSION, "zsh", *typed], cwd=tmp_path, check=True, timeout=60,
                   env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert [line.strip() for line in (tmp_path / "lines").read_text().splitlines()] == [
        "jitfarm doctor", "jitfarm diff --sbatch-arg", "jitfarm diff --base=_jitfarm"
    ]

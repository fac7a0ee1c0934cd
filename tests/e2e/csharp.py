"""Builds small libraries and programs with the SDK's C# compiler, with no project or network."""

import shutil
import subprocess
from pathlib import Path

from harness import PATIENCE_S

PROGRAMS = Path(__file__).resolve().parent / "programs"
DOTNET = Path(shutil.which("dotnet")).resolve()


def compile_source(path, source, references, *flags):
    compiler = max(DOTNET.parent.glob("sdk/10.*/Roslyn/bincore/csc.dll"))
    path.parent.mkdir(parents=True, exist_ok=True)
    code = path.with_suffix(".cs")
    code.write_text(source, encoding="utf-8")
    done = subprocess.run(
        [
            DOTNET, compiler, "-nologo", "-noconfig", "-optimize", *flags, f"-out:{path}", code,
            *[f"-reference:{each}" for each in references],
        ],
        capture_output=True, text=True, timeout=PATIENCE_S,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    code.unlink()
    return path


def build_library(path, source, *references, define="NOTHING"):
    """Compiles `source` for .NET 10 into the assembly at `path`, and returns that."""
    runtime = max(DOTNET.parent.glob("packs/Microsoft.NETCore.App.Ref/10.*/ref/net*"))
    return compile_source(path, source, [runtime / "System.Runtime.dll", *references],
                          "-target:library", f"-define:{define}")


def build_for(release, path, source, *flags):
    """Compiles a program, or with -target:library a library, against a release's framework."""
    return compile_source(path, source, sorted(release.reference_pack.glob("*.dll")), *flags)

"""Builds small libraries with the SDK's C# compiler, with no project and no network."""

import shutil
import subprocess
from pathlib import Path

from harness import PATIENCE_S


def build_library(path, source, *references, define="NOTHING"):
    """Compiles `source` for .NET 10 into the assembly at `path`, and returns that."""
    dotnet = Path(shutil.which("dotnet")).resolve()
    compiler = max(dotnet.parent.glob("sdk/10.*/Roslyn/bincore/csc.dll"))
    runtime = max(dotnet.parent.glob("packs/Microsoft.NETCore.App.Ref/10.*/ref/net*"))
    path.parent.mkdir(parents=True, exist_ok=True)
    code = path.with_suffix(".cs")
    code.write_text(source, encoding="utf-8")
    done = subprocess.run(
        [
            dotnet, compiler, "-nologo", "-noconfig", "-optimize", "-target:library",
            f"-define:{define}", f"-out:{path}", code,
            *[f"-reference:{each}" for each in (runtime / "System.Runtime.dll", *references)],
        ],
        capture_output=True, text=True, timeout=PATIENCE_S,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    code.unlink()
    return path

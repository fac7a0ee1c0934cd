"""The real crossgen2, run directly for ground truth or behind a script that watches it."""

import re
import shlex
import subprocess


def compile_directly(release, assembly, arch, folder, *options):
    """The engine's own listings of an assembly, and how many methods it took up."""
    listings = folder / "direct.dasm"
    listings.unlink(missing_ok=True)
    settings = ["JitDisasm=*", "JitDisasmWithCodeBytes=1", f"JitStdOutFile={listings}", *options]
    log = subprocess.run(
        [
            release.crossgen2, assembly, "-r", assembly.parent / "*.dll", "-o", folder / "image.ni",
            "--targetos", "linux", "--targetarch", arch, "-O", "--parallelism", "1", "--verbose",
            *[word for setting in settings for word in ("--codegenopt", setting)],
        ],
        check=True, capture_output=True, text=True,
    ).stdout
    return listings.read_text(), len(re.findall(r"^Compiling ", log, re.M))


def sizes_in(listings):
    return [int(size) for size in re.findall(r"^; Total bytes of code (\d+)", listings, re.M)]


class WatchedSide:
    """A side's folder whose crossgen2 logs each start, runs `before`, then runs the real one."""

    def __init__(self, folder, release, before=""):
        self.folder = folder
        self.log = folder / "starts.log"
        folder.mkdir()
        for jit in release.tools.glob("libclrjit*"):
            (folder / jit.name).symlink_to(jit)
        script = folder / "crossgen2"
        script.write_text(
            "#!/bin/bash\n"
            f"real={shlex.quote(str(release.crossgen2))}\n"
            f'echo "$* $(env | tr "\\n" " ")" >> {shlex.quote(str(self.log))}\n'
            f'{before}\nexec "$real" "$@"\n'
        )
        script.chmod(0o755)

    def starts(self):
        return self.log.read_text().splitlines() if self.log.exists() else []

"""Runs the commands of a page of the manual."""
import os
import re
import subprocess
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def page_blocks(page):
    """The page's ```sh blocks. Commands that cannot be run in a test go in ```text blocks."""
    return re.findall(r"^```sh\n(.*?)^```$", (DOCS / page).read_text(), re.M | re.S)


def run_page(page, program, folder, env=None, replace=None):
    """Runs each block with bash in `folder`, with `program` on the PATH, and returns their outputs.

    Every command must succeed, unless its line ends in "# exits N". `replace` maps text of the
    page to what the test has in its place, such as "dotnet:9" to a folder.
    """
    env = {**os.environ, **(env or {})}
    env["PATH"] = f"{Path(program).parent}{os.pathsep}{env['PATH']}"
    blocks = page_blocks(page)
    assert blocks, f"{page} has no commands"
    unused = set(replace or {}) - {old for old in replace or {} if old in "".join(blocks)}
    assert not unused, f"{page} no longer says {unused}"

    outputs = []
    for block in blocks:
        script = re.sub(r" +# exits (\d+)$", r" && exit 99 || test $? = \1", block, flags=re.M)
        for old, new in (replace or {}).items():
            script = script.replace(old, str(new))
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, env=env,
                              capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"
        outputs.append(done.stdout)
    return outputs

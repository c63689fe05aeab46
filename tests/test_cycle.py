"""The manual's scripts, run as they are written."""

import os
import re
import shutil
import subprocess
import sysconfig

import pytest

from tests.support.command import ROOT


@pytest.mark.parametrize("page", ["agents.md", "memory.md"])
def test_the_script_on_a_page_runs(page, tmp_path):
    if missing := [program for program in ("bash", "git", "jq") if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not installed")
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]
    shutil.copytree(ROOT / "examples/shop", tmp_path / "examples/shop")
    identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, **identity, "PATH": path, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["bash", "-e", "-o", "pipefail", "-c", script.replace("|| test", "&& exit 9 || test")]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr

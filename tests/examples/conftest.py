import fcntl
import shutil
import subprocess

import pytest

from tests.support.command import ROOT
from tests.support.platform import PYTHON, node_handler
from tests.support.server import CHECK_ONLY, serve

NODE = ROOT / "examples/platform/node"


@pytest.fixture(scope="session")
def address():
    with serve(CHECK_ONLY) as server:
        yield server.address


@pytest.fixture(scope="session", params=["python", "node"])
def handler(request):
    for program in ("git", "node", "npm") if request.param == "node" else ("git",):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    if request.param == "python":
        yield PYTHON
        return
    with (NODE / "package.json").open() as manifest:
        fcntl.flock(manifest, fcntl.LOCK_EX)  # Of pytest's workers, the first installs.
        if subprocess.run(["npm", "ls", "--all"], cwd=NODE, capture_output=True).returncode:
            subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit"], cwd=NODE, check=True)
    with node_handler(NODE / "change.js") as hosted:
        yield hosted

"""Runs a small App with its real runtime, which must agree with what the guard says of it."""

import os
import shutil
import subprocess

import pytest

from tests.support.git import lay


def really_fails(folder, files, program, *words) -> bool:
    if not (found := shutil.which(program)):
        pytest.skip(f"{program} is not installed")
    lay(folder, files)
    # The machine's variables would reach the App, and with NODE_EXTRA_CA_CERTS Node starts half as fast.
    done = subprocess.run(
        [found, *words], cwd=folder, env={"PATH": os.defpath}, capture_output=True, timeout=60
    )
    return done.returncode != 0

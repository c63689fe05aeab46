"""A skip in CI means that something was not installed, so it must not pass for a success."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("setting", "options", "status", "summary"),
    [("", [], 0, "1 passed, 3 skipped"), ("1", ["-pxdist", "-n1"], 1, "1 failed, 1 passed, 2 errors")],
)
def test_skips_fail_only_when_asked(tmp_path, setting, options, status, summary):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('not_installed')\n")
    (tmp_path / "test_functions.py").write_text(
        "import pytest\n"
        "def test_passes(): pass\n"
        "def test_skips(): pytest.skip('no program')\n"
        "@pytest.mark.skip\n"
        "def test_marked(): pass\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "--basetemp=temp", *options],
        cwd=tmp_path,
        env={**os.environ, "FAIL_ON_SKIP": setting, "PYTHONPATH": str(Path(__file__).parent.parent)},
        capture_output=True,
        text=True,
    )
    assert summary in done.stdout
    assert done.returncode == status

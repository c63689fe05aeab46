"""Folders that an App has touched lead the host nowhere else."""

import os
import subprocess

import pytest

from guard.model.tree import File
from guard.rehearsal.files import copy, lay, read, remove
from guard.rehearsal.sandbox import CapError


@pytest.fixture
def outside(tmp_path):
    lay({"canary": File(b"kept")}, tmp_path / "outside")
    yield tmp_path / "outside"
    assert {path.name: path.read_bytes() for path in (tmp_path / "outside").iterdir()} == {"canary": b"kept"}


@pytest.fixture
def app(tmp_path, outside):
    links = {"folder": bytes(outside), "file": bytes(outside / "canary"), "near": b"bin/run", "loop": b"loop"}
    files = {name: File(target, symlink=True) for name, target in links.items()}
    lay({**files, "bin/run": File(b"run", executable=True)}, tmp_path / "app")
    os.mkfifo(tmp_path / "app/pipe")
    return tmp_path / "app"


@pytest.mark.parametrize("path", ["folder/new", "../outside/new", "bin/../../outside/new"])
def test_nothing_is_laid_outside(app, path):
    with pytest.raises(OSError, match=r"folder|directory"):
        lay({path: File(b"x")}, app)


def test_laying_replaces_a_link(app):
    lay({"file": File(b"new")}, app)
    assert read(app, "file", 9) == b"new"


@pytest.mark.parametrize(
    "path", ["file", "folder/canary", "../outside/canary", "pipe", "loop", "bin", "no", "\0"]
)
def test_only_plain_files_inside_are_read(app, path):
    assert read(app, path, 9) is None


def test_reading_keeps_to_its_limit_and_takes_a_link_that_stays_inside(app):
    assert (read(app, "near", 3), read(app, "near", 2)) == (b"run", None)


def test_a_copy_keeps_links_and_drops_pipes_and_special_modes(app, tmp_path, outside):
    (app / "bin/run").chmod(0o4755)
    copy(app, tmp_path / "copy")
    assert (tmp_path / "copy/folder").readlink() == outside
    assert (tmp_path / "copy/bin/run").stat().st_mode & 0o7777 == 0o755
    assert not (tmp_path / "copy/pipe").exists()


def test_a_copy_is_not_written_through_the_targets_links(app, tmp_path):
    lay({"file": File(b"new"), "folder/canary": File(b"new")}, tmp_path / "source")
    copy(tmp_path / "source", app)
    assert read(app, "file", 9) == read(app, "folder/canary", 9) == b"new"


def test_a_sparse_file_does_not_grow_past_the_limit(app, tmp_path):
    os.truncate(app / "bin/run", 2**20)
    with pytest.raises(CapError):
        copy(app, tmp_path / "copy", limit=2**16)


def test_a_deep_and_locked_folder_is_removed(app):
    subprocess.run(["mkdir", "-p", "d/" * 1100], cwd=app, check=True)
    (app / "bin").chmod(0)
    remove(app / "folder")
    remove(app)
    assert not app.exists()

"""Lets the real pip install the guard in a fraction of the time, from an index on the disk.

Each installed package becomes a tiny wheel, which has the package's requirements and points at its files.
So pip resolves as it would for a user, and the new environment can import only what was asked for. What is
saved is downloading, unpacking and compiling the same versions that `make` has just installed.
"""

import os
import re
import shlex
import shutil
import sysconfig
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from importlib.util import cache_from_source
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest
from packaging.utils import canonicalize_name

from tests.support.command import ROOT
from tests.support.git import commit, git

SITE = Path(sysconfig.get_path("purelib"))
SCRIPTS = Path(sysconfig.get_path("scripts"))
# Each of the guard's packages, and its folder in the checkout.
PACKAGES = {"guard": ROOT / "guard", "guard_rules": ROOT / "rules"}
# pip parses a package's metadata many times, and resolves by these fields alone.
_FIELD = re.compile(
    r"(?m)^(?:Metadata-Version|Name|Version|Requires-Python|Requires-Dist|Provides-Extra): .*\n"
)


@pytest.fixture(scope="session")
def pip_variables(tmp_path_factory):
    """The variables with which pip takes every dependency from this environment."""
    index, links = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("links")
    for package in distributions(path=[str(SITE)]):
        name = canonicalize_name(package.name)
        if name != "basemodo-guard":
            _link(package, links / name)
            _publish(package, index / name, links / name)
    return {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": index.as_uri(),
        **dict.fromkeys(("PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX"), ""),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        # Only the modules that a test runs are compiled.
        "PIP_COMPILE": "no",
        # pip would check what it has just resolved. It reads "no" here as "do not warn".
        "PIP_NO_WARN_CONFLICTS": "no",
    }


def copy_source(folder):
    """Copies the checkout without its tests, and without what working in it has left."""
    leftovers = (".git", ".venv", ".bench", ".*_cache", ".hypothesis", "__pycache__", "node_modules")
    ignored = shutil.ignore_patterns(*leftovers, "*.egg-info", "build", "dist", "tests")
    return shutil.copytree(ROOT, folder, ignore=ignored, dirs_exist_ok=True)


def commit_source(folder):
    """Makes a repository of that copy, which is quick to clone, and gives its commit."""
    git(copy_source(folder), "init", "--quiet")
    git(folder, "config", "core.compression", "0")
    git(folder, "config", "pack.window", "0")
    return commit(folder, {})


def lend_bytecode(environment):
    """Gives the guard in that environment the checkout's bytecode, which takes seconds to compile again."""
    [site] = environment.glob("lib/*/site-packages")
    for name, folder in PACKAGES.items():
        for module in (site / name).rglob("*.py"):
            original = folder / module.relative_to(site / name)
            (module.parent / "__pycache__").mkdir(exist_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(cache_from_source(original), cache_from_source(module))
                # Python takes bytecode only for a source of the size and the time that it records.
                shutil.copystat(original, module)


def _link(package, folder):
    """Fills the folder with links to this package's modules, and to no other's."""
    for path in {_outermost(file) for file in map(str, package.files) if not file.startswith("..")}:
        if ".dist-info/" not in path:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).symlink_to(SITE / path)


def _outermost(path):
    """The outermost Python package that holds the path, or else the path. Others may share a namespace."""
    folder = path.rpartition("/")[0]
    outer = folder and _outermost(folder)
    return outer if outer and _is_package(outer) else path


@cache
def _is_package(folder):
    return (SITE / folder / "__init__.py").exists()


def _publish(package, folder, links):
    """Writes the package's page of the index, and its wheel."""
    stem = f"{folder.name.replace('-', '_')}-{package.version}"
    name = f"{stem}-py3-none-any.whl"
    folder.mkdir()
    (folder / "index.html").write_text(f'<!DOCTYPE html><a href="{name}">{name}</a>')
    headers = package.read_text("METADATA").partition("\n\n")[0] + "\n"
    files = {
        f"{stem}.pth": f"{links}\n",
        f"{stem}.dist-info/METADATA": "".join(_FIELD.findall(headers)),
        f"{stem}.dist-info/entry_points.txt": package.read_text("entry_points.txt") or "",
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{stem}.dist-info/RECORD": "",
    }
    # A program such as ruff is a file of the wheel's, whereas pip itself writes those of entry points.
    programs = {
        file.name for file in package.files if file.parent.name == SCRIPTS.name and ".." in file.parts
    }
    with ZipFile(folder / name, "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
        for program in programs - package.entry_points.names:
            entry = ZipInfo(f"{stem}.data/scripts/{program}")
            entry.external_attr = 0o100755 << 16
            wheel.writestr(entry, f'#!/bin/sh\nexec {shlex.quote(str(SCRIPTS / program))} "$@"\n')

"""uv and Poetry renew lock files in the real sandbox, through a mirror of an index on loopback."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from guard.forecast.deploy.recipe import recipe_of
from guard.model.tree import File
from guard.project.project import Project
from guard.rehearsal.files import lay
from guard.rehearsal.model import Plan
from guard.rehearsal.registry import Registries
from guard.rehearsal.relock import relock
from guard.rehearsal.sandbox import Clock
from guard.tools.managers import MANAGERS
from guard.tools.python_lists import with_packages
from guard.tools.registries import Source
from guard.tools.relocking import FROZEN_FAILS
from guard.tools.uv_locking import UvLocker
from tests.support.rehearsals import bubblewrap

from .local_registry import LocalRegistry

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
needs_poetry = pytest.mark.skipif(not shutil.which("poetry"), reason="Poetry is not installed")

UV = Path(sys.executable).with_name("uv")
PROJECT = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\n'
TEA = PROJECT + 'dependencies = ["tea>=1.0"]\n'
POETRY = '[tool.poetry]\npackage-mode = false\n\n[tool.poetry.dependencies]\npython = "^3.9"\ntea = "^1.0"\n'
FIRST = [("tea", "1.0", ["leaf"]), ("leaf", "1.0", []), ("cup", "1.0", [])]
LATER = [("tea", "1.5", []), ("leaf", "2.0", []), ("cup", "2.0", []), ("pot", "1.0", ["tea>=1.5"])]


def publish(index, name, version, needs, suffix="-py3-none-any.whl"):
    packed, folder = io.BytesIO(), f"{name}-{version}.dist-info"
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    with zipfile.ZipFile(packed, "w") as wheel:
        wheel.writestr(
            zipfile.ZipInfo(f"{folder}/METADATA"), about + "".join(f"Requires-Dist: {n}\n" for n in needs)
        )
    file, digest = f"{name}-{version}{suffix}", hashlib.sha256(packed.getvalue()).hexdigest()
    path, page = f"/packages/{digest[:2]}/{digest[2:4]}/{digest[4:]}/{file}", f"/simple/{name}/"
    index.pages[path] = packed.getvalue()
    index.pages[page] = index.pages.get(page, b"") + f'<a href="{path}#sha256={digest}">{file}</a>'.encode()


class Bench:
    """An App is locked to `public`. The operator has `mirror`, and both get later releases afterwards."""

    def __init__(self, folder, public, mirror):
        self.folder, self.public, self.mirror = folder, public, mirror
        mirror.pages = public.pages
        for release in FIRST:
            publish(public, *release)

    def tool(self, files, *words):
        lay(tree(files), self.folder)
        variables = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "UV_NO_CACHE": "1"}
        variables |= {"UV_DEFAULT_INDEX": f"{self.public.address}/simple", "UV_PYTHON": sys.executable}
        ended = subprocess.run(words, cwd=self.folder, env=variables, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stdout + ended.stderr

    def uv_lock(self, manifest):
        self.tool({"pyproject.toml": manifest}, UV, "lock")
        return (self.folder / "uv.lock").read_text()

    def relock(self, files, add=()):
        for release in LATER:
            publish(self.public, *release)
        self.public.calls.clear()
        plan = Plan("shop", tree(files), recipe_of(Project(tree(files))))
        answer = relock(plan, add, bubblewrap(), Clock(120), False)
        assert self.public.calls == []
        return answer

    def renewed(self, files, add=()):
        answer = self.relock(files, add)
        assert (answer.error, answer.doubt) == ("", "")
        return {**files, **{path: data.decode() for path, data in answer.files.items()}}


def tree(files):
    return {path: File(text if isinstance(text, bytes) else text.encode()) for path, text in files.items()}


def versions(lock):
    return {
        each["name"]: each["version"] for each in tomllib.loads(lock)["package"] if each["name"] != "shop"
    }


@pytest.fixture
def bench(tmp_path, monkeypatch):
    with LocalRegistry() as public, LocalRegistry() as mirror:
        registries = Registries({}, [Source(f"{mirror.address}/simple/")])
        monkeypatch.setattr(Registries, "of_operator", lambda _: registries)
        monkeypatch.setenv("GUARD_CACHE", str(tmp_path / "cache"))
        yield Bench(tmp_path / "app", public, mirror)


@pytest.mark.parametrize(
    "more",
    [
        pytest.param(
            '[build-system]\nrequires = ["absent"]\nbuild-backend = "absent"\n'
            '[dependency-groups]\ndev = ["leaf"]\nall = [{ include-group = "dev" }]\n'
            "[project.optional-dependencies]\nx = [\"leaf; os_name == 'nt'\"]\n"
            '[tool.uv]\nprerelease = "allow"\nconstraint-dependencies = ["leaf<9"]\n',
            id="a package with groups, extras and settings",
        ),
        pytest.param(
            '[[tool.uv.index]]\nname = "x"\nurl = "http://127.0.0.1:9/"\nexplicit = true\n'
            '[tool.uv.sources]\ntorch = [{ index = "x" }]\n',
            id="a source that nothing uses",
        ),
    ],
)
def test_uv_writes_what_it_would_for_the_author(bench, more):
    old, manifest = bench.uv_lock(TEA + more), TEA.replace('"]', '", "cup"]') + more
    files = bench.renewed({"pyproject.toml": manifest, "uv.lock": old})
    assert versions(files["uv.lock"]) == {"tea": "1.0", "leaf": "1.0", "cup": "2.0"}
    assert files["uv.lock"] == bench.uv_lock(manifest)


def test_uv_lock_keeps_its_revision_its_newlines_and_its_files(bench):
    old = (
        bench.uv_lock(TEA)
        .replace("revision = 3", "revision = 1")
        .replace('" },\n]\n\n', '", size = 7 },\n]\n\n', 1)
    )
    files = bench.renewed({"pyproject.toml": TEA, "uv.lock": old.replace("\n", "\r\n")}, ["cup"])
    assert files["pyproject.toml"] == TEA.replace('"]', '", "cup>=2.0"]')
    lost = {f"{line}\r" for line in old.splitlines()} - set(files["uv.lock"].split("\n"))
    assert [line[:13] for line in lost] == ["requires-dist"]
    bench.tool(files, UV, "lock", "--check")


@pytest.mark.parametrize(
    "lines", ['"tea>=1.5"', '"tea>=1.0", "pot"'], ids=["for its own range", "for a new package's"]
)
def test_a_locked_version_moves_where_it_must(bench, lines):
    files = bench.renewed({"pyproject.toml": TEA.replace('"tea>=1.0"', lines), "uv.lock": bench.uv_lock(TEA)})
    assert versions(files["uv.lock"])["tea"] == "1.5"


def test_a_locked_release_that_the_mirror_lacks_is_not_replaced(bench):
    old = bench.uv_lock(TEA)
    del bench.mirror.pages["/simple/leaf/"]
    answer = bench.relock({"pyproject.toml": TEA, "uv.lock": old}, ["cup"])
    assert (answer.files, answer.doubt) == ({}, "leaf is locked at a release that has no wheel here")


def without_wheels(bench, name):
    del bench.public.pages[f"/simple/{name}/"]
    publish(bench.public, name, "1.0", [], ".zip")


def test_uv_keeps_a_locked_release_that_has_only_its_source(bench):
    old = re.sub(
        r"wheels = \[\n +(.*/tea-1.0)-py3-none-any.whl(.*),\n\]", r"sdist = \1.zip\2", bench.uv_lock(TEA)
    )
    without_wheels(bench, "tea")
    lock = bench.renewed({"pyproject.toml": TEA, "uv.lock": old}, ["cup"])["uv.lock"]
    assert versions(lock) == {"tea": "1.0", "leaf": "1.0", "cup": "2.0"}
    assert lock.endswith(old[old.index('[[package]]\nname = "tea"') :])
    assert not any(path.endswith(".zip") for path, _ in bench.mirror.calls)


def test_versions_that_move_for_no_reason_are_not_offered(bench, monkeypatch):
    monkeypatch.setattr(UvLocker, "given", lambda *_: 'version = 1\nrequires-python = ">=3.9"\n')
    answer = bench.relock({"pyproject.toml": TEA, "uv.lock": bench.uv_lock(TEA)}, ["cup"])
    assert (answer.files, answer.doubt) == ({}, "tea would not stay at its locked version")


def test_uvs_frozen_check_reads_the_lock_file_as_the_app_gets_it(bench, monkeypatch):
    old = bench.uv_lock(TEA)
    monkeypatch.setattr(UvLocker, "restored", lambda *_: old)
    assert bench.relock({"pyproject.toml": TEA, "uv.lock": old}, ["cup"]).doubt == FROZEN_FAILS


def test_a_lock_file_that_is_fresh_stays(bench):
    answer = bench.relock({"pyproject.toml": TEA, "uv.lock": bench.uv_lock(TEA)})
    assert (answer.files, answer.error, answer.doubt) == ({}, "", "")


def test_an_added_package_has_the_version_that_is_locked_even_for_development(bench):
    manifest = PROJECT + "dependencies = [\n  'tea==1.0',  # Ours\n]\n[dependency-groups]\ndev = ['cup<3']\n"
    files = bench.renewed({"pyproject.toml": manifest, "uv.lock": bench.uv_lock(manifest)}, ["leaf", "cup"])
    assert files["pyproject.toml"] == manifest.replace("Ours\n", "Ours\n  'cup==1.0',\n  'leaf==1.0',\n")
    bench.tool(files, UV, "lock", "--check")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        pytest.param('"absent"', "absent was not found in the package registry", id="no such package"),
        pytest.param('"cup==9"', "there is no version of cup==9", id="no such version"),
        pytest.param('"pot", "tea<1.5"', "pot depend on tea>=1.5", id="a conflict"),
    ],
)
def test_uv_says_what_cannot_be_had(bench, line, words):
    answer = bench.relock({"pyproject.toml": TEA.replace('"tea>=1.0"', line), "uv.lock": bench.uv_lock(TEA)})
    assert words in answer.error
    assert "127.0.0.1" not in answer.error
    assert not answer.files


@pytest.mark.parametrize(
    ("manifest", "doubt"),
    [
        pytest.param(PROJECT + 'dynamic = ["dependencies"]\n', "to a build", id="dynamic"),
        pytest.param(TEA.replace(">=1.0", " @ PUBLIC/tea.whl"), "not a package of", id="an address"),
        pytest.param(TEA + '[tool.uv.sources]\ntea = { path = "tea" }\n', "sources", id="a folder"),
        pytest.param(TEA + '[[tool.uv.index]]\nurl = "PUBLIC/simple"\n', "index", id="an index"),
        pytest.param(TEA.replace("tea", "raw"), "no wheel", id="only a source"),
        pytest.param(TEA + "[", "cannot be read", id="not TOML"),
    ],
)
def test_what_would_run_code_or_reach_elsewhere_is_a_doubt(bench, manifest, doubt):
    publish(bench.public, "raw", "1.0", [], ".zip")
    manifest = manifest.replace("PUBLIC", bench.public.address)
    answer = bench.relock({"pyproject.toml": manifest, "uv.lock": bench.uv_lock(TEA)})
    assert doubt in answer.doubt
    assert (answer.files, answer.error) == ({}, "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(b"tea\n", b"tea\npot\n", id="bare"),
        pytest.param(
            b"# Ours\r\ncup==1.0\r\n", b"# Ours\r\ncup==1.0\r\npot==1.0\r\n", id="pinned, with CRLF"
        ),
        pytest.param(b"cup>=1", b"cup>=1\npot>=1.0", id="no last newline"),
        pytest.param("cup==1.0\n".encode("utf-16"), "cup==1.0\npot==1.0\n".encode("utf-16"), id="UTF-16"),
    ],
)
def test_requirements_get_a_line_like_their_others(old, new):
    assert with_packages(Project(tree({"requirements.txt": old})), MANAGERS["pip"], {"pot": ["1.0"]}) == new


def test_requirements_get_the_version_that_resolves(bench):
    assert bench.renewed({"requirements.txt": "cup==1.0\n"}, ["pot"]) == {
        "requirements.txt": "cup==1.0\npot==1.0\n"
    }


def test_requirements_get_no_line_that_conflicts(bench):
    answer = bench.relock({"requirements.txt": "tea==1.0\n"}, ["pot"])
    assert "unsatisfiable" in answer.error
    assert not answer.files


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"pyproject.toml": "project = 1\n"}, id="no table"),
        pytest.param({"pyproject.toml": PROJECT + "dependencies = [true]\n"}, id="no lines"),
        pytest.param({"requirements.txt": "tea==1.0 --hash=sha256:00\n"}, id="hashes"),
    ],
)
def test_a_list_that_can_take_no_line_is_a_doubt(bench, files):
    assert next(iter(files)) in bench.relock(files, ["cup"]).doubt


def test_a_project_without_a_list_or_a_lock_file_gets_a_list(bench):
    files = bench.renewed({"pyproject.toml": PROJECT + "\n[tool.ruff]\n"}, ["cup"])
    assert files == {"pyproject.toml": PROJECT + 'dependencies = ["cup>=2.0"]\n\n[tool.ruff]\n'}


def poetry_lock(lock_version):
    use = 'groups = ["main"]\n' if lock_version == "2.1" else ""
    package = '[[package]]\nname = "{0}"\nversion = "1.0"\ndescription = "Ours"\n'
    package += f'optional = false\npython-versions = "*"\n{use}'
    package += 'files = [\n    {{file = "{0}-1.0-py3-none-any.whl", hash = "sha256:00"}},\n]\n\n'
    return (
        "# This file is automatically @generated by Poetry 1.8.3 and should not be changed by hand.\n\n"
        f'{package.format("leaf")}{package.format("tea")}[package.dependencies]\nleaf = "*"\n\n'
        f'[metadata]\nlock-version = "{lock_version}"\npython-versions = "^3.9"\ncontent-hash = "x"\n'
    )


@needs_poetry
@pytest.mark.parametrize(
    ("manifest", "lock_version", "after"),
    [
        pytest.param(POETRY, "2.0", POETRY + 'cup = "^2.0"\n', id="Poetry 1"),
        pytest.param(
            PROJECT + 'dependencies = [\n    "tea (>=1.0,<2.0)"\n]\n',
            "2.1",
            PROJECT + 'dependencies = [\n    "tea (>=1.0,<2.0)",\n    "cup (>=2.0)"\n]\n',
            id="Poetry 2",
        ),
    ],
)
def test_poetry_adds_a_package_and_keeps_the_rest(bench, manifest, lock_version, after):
    old = poetry_lock(lock_version).replace("tea-1.0-py3-none-any.whl", "tea-1.0.zip")
    without_wheels(bench, "tea")
    files = bench.renewed({"pyproject.toml": manifest, "poetry.lock": old}, ["cup"])
    lock = files["poetry.lock"]
    assert files["pyproject.toml"] == after
    assert versions(lock) == {"tea": "1.0", "leaf": "1.0", "cup": "2.0"}
    assert old[old.index("[[package]]") : old.index('python-versions = "^')] in lock
    assert "127.0.0.1" not in lock
    assert ("groups" in lock) == (lock_version == "2.1")
    bench.tool(files, "poetry", "check", "--lock")


@needs_poetry
@pytest.mark.parametrize(
    ("line", "error", "doubt"),
    [
        pytest.param('cup = "^9"', "doesn't match any versions", "", id="no such version"),
        pytest.param('raw = "*"', "", "without building", id="only a source"),
        pytest.param('cup = { path = "cup" }', "", "from elsewhere", id="a folder"),
    ],
)
def test_what_poetry_cannot_lock(bench, line, error, doubt):
    publish(bench.public, "raw", "1.0", [], ".zip")
    answer = bench.relock({"pyproject.toml": POETRY + line, "poetry.lock": poetry_lock("2.1")})
    assert error in answer.error
    assert doubt in answer.doubt
    assert not answer.files
    assert not any(path.endswith(".zip") for path, _ in bench.mirror.calls)


@needs_poetry
def test_poetrys_frozen_check_reads_the_lock_file_as_the_app_gets_it(bench, monkeypatch):
    monkeypatch.setattr("guard.tools.poetry_locking.content_hash", lambda _: "other")
    assert bench.relock({"pyproject.toml": POETRY, "poetry.lock": poetry_lock("2.1")}).doubt == FROZEN_FAILS


def test_without_poetry_nothing_is_said(bench, monkeypatch):
    monkeypatch.setattr("guard.rehearsal.relock_python.python_program", lambda _: ("", ()))
    answer = bench.relock({"pyproject.toml": POETRY, "poetry.lock": poetry_lock("2.1")})
    assert answer.doubt == "poetry is not installed here"

"""Node's real package managers renew a lock file, in the real sandbox, against a registry on loopback."""

import json
import os
import re
import shutil
import subprocess
import threading
import time
from codecs import BOM_UTF8
from functools import cache
from pathlib import Path

import pytest

from guard.model.tree import File
from guard.project.project import Project
from guard.rehearsal.files import lay
from guard.rehearsal.listing import with_package
from guard.rehearsal.model import Plan
from guard.rehearsal.relock import relock
from guard.rehearsal.sandbox import Clock
from guard.rehearsal.upstream import Upstream
from guard.tools.managers import MANAGERS
from guard.tools.recipe import Recipe
from guard.tools.registries import public_node_registry
from guard.tools.relocking import FROZEN_FAILS
from tests.support.rehearsals import bubblewrap

from .local_registry import operators_registry
from .test_install_node import locked, package

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
EACH = pytest.mark.parametrize("name", ["npm", "bun", "pnpm", "yarn"])
MIRROR = b"https://mirror.example/node"
WORKSPACE = {"web/package.json": '{"name": "web"}', "pnpm-workspace.yaml": "packages: [web]\n"}


def shop(ranges=()):
    """An App whose scripts fail if they run. It has milk only because jug needs it."""
    listed = {"jug": "^1.0.0", "tea": "^1.0.0", **dict(ranges)}
    return package(dict(sorted(listed.items())), scripts={"postinstall": "exit 1", "prepare": "exit 1"})


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    with operators_registry(tmp_path_factory.mktemp("registry")) as server:
        server.publish("tea", "1.0.0")
        server.publish("milk", "1.0.0")
        server.publish("jug", "1.0.0", dependencies={"milk": "^1.0.0"})
        yield server


@pytest.fixture(scope="module")
def locked_shop(registry, tmp_path_factory):
    """Each manager locks the shop once. A test asks for that before it publishes a later version."""
    return cache(lambda name: locked(name, shop(), registry, tmp_path_factory.mktemp(name)))


@pytest.fixture(scope="module")
def pnpm_workspace(registry, tmp_path_factory):
    return locked("pnpm", package({"tea": "latest"}) | WORKSPACE, registry, tmp_path_factory.mktemp("pnpm"))


@pytest.fixture
def server(registry, monkeypatch):
    """The registry, which forgets what one test publishes."""
    monkeypatch.setattr(registry, "pages", dict(registry.pages))
    return registry


def tree_of(texts):
    return {path: File(text if isinstance(text, bytes) else text.encode()) for path, text in texts.items()}


def relocked(name, texts, add=()):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    tree = tree_of(texts)
    lock_file = MANAGERS[name].lock_file(Project(tree))
    recipe = Recipe("node", manager=name, lock_file=lock_file, version="24")
    return relock(Plan("shop", tree, recipe), add, bubblewrap(), Clock(120))


@EACH
def test_a_stale_lock_file_gains_a_package_and_keeps_all_that_it_had(server, locked_shop, name):
    server.publish("@shop/mac", "1.0.0", os=["darwin"])
    server.publish("cup", "1.0.0", optionalDependencies={"@shop/mac": "1.0.0"})
    lock_file = MANAGERS[name].fetching.lock_file
    old = locked_shop(name)[lock_file].replace(server.address.encode(), MIRROR).replace(b"\n", b"\r\n")
    server.publish("tea", "1.1.0")
    texts = shop({"cup": "^1.0.0"}) | {lock_file: old}
    server.calls.clear()
    result = relocked(name, texts)
    assert not [path for path, _ in server.calls if path.endswith(".tgz")]
    assert list(result.files) == [lock_file], result
    new = result.files[lock_file]
    assert set(old.splitlines()) <= set(new.splitlines())
    assert new.count(b"\n") == new.count(b"\r\n")
    assert b"@shop/mac" in new
    assert new.count(b"sha512-") == 5
    assert b"127.0.0.1" not in new
    assert new.count(MIRROR) == old.count(MIRROR)
    if name == "npm":
        assert f"{public_node_registry()}cup/-/cup-1.0.0.tgz".encode() in new
    assert not list(MANAGERS[name].drifts(Project(tree_of(texts | result.files)), lock_file))


@EACH
def test_a_package_is_listed_at_its_locked_version_or_else_the_newest(server, locked_shop, name):
    texts = locked_shop(name)
    server.publish("milk", "2.0.0")
    server.publish("@shop/cup", "3.1.0", peerDependencies={"tea": "^1.0.0"})
    result = relocked(name, texts, ["milk", "@shop/cup", "jug"])
    assert result.files, result
    ranges = json.loads(result.files["package.json"])["dependencies"]
    assert list(ranges.items()) == [
        ("@shop/cup", "^3.1.0"),
        ("jug", "^1.0.0"),
        ("milk", "^1.0.0"),
        ("tea", "^1.0.0"),
    ]
    lock_file = MANAGERS[name].fetching.lock_file
    assert not list(MANAGERS[name].drifts(Project(tree_of(result.files)), lock_file))


@EACH
def test_what_does_not_exist_is_told_in_the_managers_words(server, locked_shop, name):
    for wanted, word in ({"tea": "^9.0.0"}, "^9.0.0"), ({"@shop/none": "1.0.0"}, "@shop/none"):
        result = relocked(name, locked_shop(name) | shop(wanted))
        assert word in result.error, result
        assert "127.0.0.1" not in result.error


def test_a_name_that_no_package_can_have_is_told(server, locked_shop):
    assert "https:" in relocked("pnpm", locked_shop("pnpm") | shop({"https:": "latest"})).error


def test_a_missing_package_is_told_while_other_requests_are_under_way(server, locked_shop, monkeypatch):
    closed, close = threading.Event(), Upstream.close

    class Slow(dict):
        def get(self, path, default):
            if path == "/cup":
                closed.wait(20)
            return super().get(path, default)

    def close_and_let_requests_fail(upstream):
        close(upstream)
        closed.set()
        time.sleep(0.5)

    monkeypatch.setattr(Upstream, "close", close_and_let_requests_fail)
    texts = locked_shop("pnpm")
    server.publish("cup", "1.0.0")
    server.pages = Slow(server.pages)
    assert "none" in relocked("pnpm", texts | shop({"cup": "1.0.0", "none": "1.0.0"})).error


def test_pnpm_relocks_a_member_and_keeps_what_was_latest_and_what_is_turned_off(server, pnpm_workspace):
    server.publish("tea", "2.0.0")
    server.publish("cup", "1.0.0")
    texts = pnpm_workspace | package({"tea": "latest", "cup": "1.0.0"})
    texts["web/package.json"] = '{"name": "web", "dependencies": {"milk": "1.0.0"}}'
    texts["pnpm-workspace.yaml"] += "autoInstallPeers: false\n"
    lock = relocked("pnpm", texts).files["pnpm-lock.yaml"]
    root, _, member = lock.partition(b"  web:\n")
    assert re.findall(rb"specifier: (.+)\s+version: (.+)", root) == [(b"1.0.0",) * 2, (b"latest", b"1.0.0")]
    assert member.startswith(b"    dependencies:\n      milk:")
    assert b"autoInstallPeers: false\n" in lock


@pytest.mark.parametrize("name", ["bun", "pnpm", "yarn"])
def test_a_version_stays_locked_while_its_range_allows_it(server, locked_shop, tmp_path, name):
    texts = locked_shop(name)
    server.publish("tea", "1.1.0")
    server.publish("jug", "1.1.0")
    server.publish("pot", "1.0.0", dependencies={"jug": "^1.1.0"})
    ranges = {"pot": "1.0.0", "tea": "^1"}
    result = relocked(name, texts | shop(ranges))
    assert result.files, result
    [(lock_file, lock)] = result.files.items()
    lock = re.sub(rb"https://[^/]+/", server.address.rstrip("/").encode() + b"/", lock)
    locked(name, shop(ranges) | {lock_file: lock.decode()}, server, app := tmp_path / "after")
    for each in "jug", "tea":
        assert json.loads((app / "node_modules" / each / "package.json").read_text())["version"] == "1.0.0"


def test_pnpm_keeps_what_was_latest_when_it_moves_into_a_member(server, pnpm_workspace):
    server.publish("tea", "2.0.0")
    texts = pnpm_workspace | package({}) | {"web/package.json": '{"dependencies": {"tea": "latest"}}'}
    lock = relocked("pnpm", texts).files["pnpm-lock.yaml"]
    assert re.findall(rb"specifier: (.+)\s+version: (.+)", lock) == [(b"latest", b"1.0.0")]


def test_pnpm_withholds_a_lock_file_in_which_a_tag_has_moved(server, pnpm_workspace, monkeypatch):
    server.publish("tea", "2.0.0")
    server.publish("cup", "1.0.0")
    monkeypatch.setattr("guard.tools.pnpm_relocking._hold", lambda lock, packages: (lock, {}))
    result = relocked("pnpm", pnpm_workspace | package({"tea": "latest", "cup": "1.0.0"}))
    assert (result.files, result.doubt) == ({}, "tea would not stay at its locked version")


@pytest.mark.parametrize("name", ["npm", "bun", "yarn"])
def test_a_version_stays_locked_when_it_moves_into_a_member(server, locked_shop, name):
    texts = locked_shop(name) | package({"jug": "^1.0.0"}, workspaces=["web"], private=True)
    texts["web/package.json"] = '{"name": "web", "version": "1.0.0", "dependencies": {"tea": "^1"}}'
    server.publish("tea", "1.1.0")
    [lock] = relocked(name, texts).files.values()
    assert not re.search(rb"tea[-@]1\.1\.0", lock)
    assert re.search(rb"tea[-@]1\.0\.0", lock)


def test_npm_keeps_the_version_of_a_package_that_it_must_nest(server, locked_shop):
    texts = locked_shop("npm")
    server.publish("milk", "1.1.0")
    server.publish("milk", "2.0.0")
    lock = json.loads(relocked("npm", texts | shop({"milk": "^2.0.0"})).files["package-lock.json"])
    versions = {folder: each["version"] for folder, each in lock["packages"].items() if "milk" in folder}
    assert versions == {"node_modules/jug/node_modules/milk": "1.0.0", "node_modules/milk": "2.0.0"}


def test_npm_moves_a_locked_version_for_the_peer_of_a_listed_package_alone(server, locked_shop):
    texts = locked_shop("npm")
    server.publish("tea", "1.1.0")
    server.publish("jug", "1.1.0")
    server.publish("pot", "1.0.0", peerDependencies={"tea": "^1.1.0"}, dependencies={"jug": "^1.1.0"})
    lock = json.loads(relocked("npm", texts | shop({"pot": "1.0.0", "jug": "^1"})).files["package-lock.json"])
    assert [lock["packages"][f"node_modules/{name}"]["version"] for name in ("tea", "jug")] == [
        "1.1.0",
        "1.0.0",
    ]


@pytest.mark.parametrize(
    ("failures", "doubt"), [(1, ""), (2, FROZEN_FAILS)], ids=["it fails once", "it fails again"]
)
def test_the_frozen_check_reads_the_lock_file_as_the_app_gets_it(
    server, locked_shop, monkeypatch, failures, doubt
):
    texts = locked_shop("bun") | shop({"cup": "1.0.0"})
    server.publish("cup", "1.0.0")
    stale = iter([texts["bun.lock"]] * failures)
    monkeypatch.setattr("guard.rehearsal.relock_node.saved_like", lambda _, new: next(stale, new))
    result = relocked("bun", texts)
    assert (result.doubt, b"cup" in result.files.get("bun.lock", b"")) == (doubt, not doubt)


def test_npm_moves_no_locked_version_for_a_package_that_is_chosen_here(server, locked_shop):
    texts = locked_shop("npm")
    server.publish("tea", "1.1.0")
    server.publish("pot", "1.0.0", peerDependencies={"tea": "^1.1.0"})
    result = relocked("npm", texts, ["pot"])
    assert (result.files, result.doubt) == ({}, "tea would not stay at its locked version")


def test_peers_that_conflict_are_told(server):
    server.publish("tea", "2.0.0")
    server.publish("pot", "1.0.0", peerDependencies={"tea": "^2.0.0"})
    error = relocked("npm", package({"tea": "1.0.0", "pot": "1.0.0"})).error
    assert error == 'Found: tea@1.0.0\npeer tea@"^2.0.0" from pot@1.0.0'


def test_no_package_is_added_that_is_made_for_another_version_of_its_peer(server):
    server.publish("tea", "2.0.0")
    server.publish("pot", "1.0.0", peerDependencies={"tea": "^2.0.0"})
    answer = relocked("bun", package({"tea": "1.0.0"}), add=["pot"])
    assert (answer.files, answer.doubt) == ({}, "the newest pot needs other versions of the App's packages")


@pytest.mark.parametrize("version", [1, 2], ids=["format 1", "format 2"])
def test_npm_keeps_the_format_the_indentation_and_the_name(server, tmp_path, version):
    listed = {"package.json": '{\n\t"dependencies": {"tea": "1.0.0"}\n}'}
    texts = locked("npm", listed | {".npmrc": f"lockfile-version={version}"}, server, tmp_path / "own")
    old = texts["package-lock.json"]
    result = relocked("npm", listed | {"package-lock.json": BOM_UTF8 + old})
    assert result.files == {"package-lock.json": BOM_UTF8 + old}


def test_an_app_without_a_lock_file_gets_only_the_line(server):
    assert relocked("bun", package({}), ["tea"]).files.keys() == {"package.json"}


def test_a_binary_lock_file_becomes_text(server, tmp_path):
    binary = {"bunfig.toml": "[install]\nsaveTextLockfile = false\n"}
    texts = locked("bun", package({"tea": "^1.0.0"}) | binary, server, tmp_path / "own")
    server.publish("tea", "1.1.0")
    server.publish("cup", "1.0.0")
    files = relocked("bun", texts | package({"tea": "^1.0.0", "cup": "1.0.0"})).files
    assert files["bun.lockb"] is None
    assert b'"lockfileVersion": 1,' in files["bun.lock"]
    assert re.findall(rb'\["(\w+@[\d.]+)"', files["bun.lock"]) == [b"cup@1.0.0", b"tea@1.0.0"]
    cut = relocked("bun", texts | {"bun.lockb": texts["bun.lockb"][:100]})
    assert (cut.files, bool(cut.doubt)) == ({}, True)


def test_yarn_4_relocks(server, tmp_path):
    tools = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "basemodo-guard-ci")
    if not (program := tools / "berry/node_modules/@yarnpkg/cli-dist/bin/yarn.js").exists():
        pytest.skip("Yarn 4 is not installed")
    server.publish("@yarnpkg/cli-dist", "4.13.0", {"y.js": program.read_bytes()}, bin={"yarn": "y.js"})
    server.publish("@shop/cup", "1.0.0")
    result = relocked("yarn", package({"tea": "^1.0.0"}, packageManager="yarn@4.13.0"), ["@shop/cup"])
    assert result.files.keys() == {"package.json", "yarn.lock"}, result
    lay(tree_of(result.files), own := tmp_path / "own")
    places = {"YARN_NPM_REGISTRY_SERVER": server.address, "YARN_UNSAFE_HTTP_WHITELIST": "127.0.0.1"}
    environment = {"PATH": os.environ["PATH"], "HOME": str(own), "YARN_ENABLE_TELEMETRY": "0", **places}
    subprocess.run([program, "install", "--immutable"], cwd=own, env=environment, check=True)
    server.publish("tea", "1.1.0")
    wider = result.files | package({"tea": "^1"}, packageManager="yarn@4.13.0")
    assert b'"tea@npm:^1":\n  version: 1.0.0' in relocked("yarn", wider).files["yarn.lock"]


@pytest.mark.parametrize(
    ("name", "more", "doubt"),
    [
        pytest.param("pnpm", {".pnpmfile.cjs": "exports.hooks = {}"}, ".pnpmfile.cjs", id="a hook"),
        pytest.param("npm", {".npmrc": "@shop:registry=https://own.example"}, ".npmrc", id="a registry"),
        pytest.param("npm", package({"tea": "someone/tea"}), "not come from a registry", id="a repository"),
        pytest.param("npm", {"package-lock.json": '{"packages": {'}, "cannot be read", id="npm, cut short"),
        pytest.param("bun", {"bun.lock": '{"packages": {'}, "cannot be read", id="Bun, cut short"),
        pytest.param("pnpm", {"pnpm-lock.yaml": "a: {"}, "cannot be read", id="pnpm, cut short"),
    ],
)
def test_what_cannot_be_sure_is_a_doubt(server, name, more, doubt):
    result = relocked(name, package({"tea": "1.0.0"}) | more)
    assert doubt in result.doubt, result


def test_a_registry_that_fails_is_a_doubt(server):
    server.pages["/tea"] = 403
    result = relocked("bun", package({"tea": "1.0.0"}))
    assert result.doubt, result


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            '\ufeff{\r\n\t"dependencies": {\r\n\t\t"é": "1"\r\n\t}\r\n}',
            '\ufeff{\r\n\t"dependencies": {\r\n\t\t"m": "^1",\r\n\t\t"é": "1"\r\n\t}\r\n}',
            id="first, with tabs, CRLF and a BOM",
        ),
        pytest.param(
            '{"dependencies":{"a":"1"}}', '{"dependencies":{"a":"1","m":"^1"}}', id="last, in a line"
        ),
        pytest.param(
            '{\n "x": {"dependencies": {}},\n "dependencies": {}\n}',
            '{\n "x": {"dependencies": {}},\n "dependencies": {\n  "m": "^1"\n }\n}',
            id="an empty section, after a nested one",
        ),
        pytest.param(
            '{\n  "name": "x"\n}\n',
            '{\n  "name": "x",\n  "dependencies": {\n    "m": "^1"\n  }\n}\n',
            id="no section",
        ),
        pytest.param("{}", '{\n  "dependencies": {\n    "m": "^1"\n  }\n}', id="nothing"),
    ],
)
def test_a_line_is_added_in_the_files_style(before, after):
    assert with_package(before.encode(), "m", "^1") == after.encode()


def test_pnpm_stops_at_a_hook_that_its_lock_file_does_not_record(server, locked_shop, tmp_path):
    texts = locked_shop("pnpm") | shop({"milk": "1.0.0"})
    texts[".pnpmfile.cjs"] = "exports.hooks = {readPackage: (each) => ({...each, dependencies: {}})}"
    lay(tree_of(texts), tmp_path / "own")
    ended = subprocess.run(
        ["pnpm", "install", "--frozen-lockfile"], cwd=tmp_path / "own", capture_output=True
    )
    assert b"pnpmfileChecksum" in ended.stdout
    drifts = MANAGERS["pnpm"].drifts(Project(tree_of(texts)), "pnpm-lock.yaml")
    assert [drift.why for drift in drifts] == ["lacks milk"]

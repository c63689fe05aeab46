"""Node's real package managers, in the real sandbox, against a registry on loopback."""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from guard.model.tree import File
from guard.project.project import Project
from guard.rehearsal.bubblewrap import Bubblewrap
from guard.rehearsal.cache import Cache
from guard.rehearsal.files import lay
from guard.rehearsal.install_node import install_node
from guard.rehearsal.model import Plan
from guard.rehearsal.sandbox import Clock, Room
from guard.rehearsal.toolchain import toolchain_for
from guard.tools.managers import MANAGERS
from guard.tools.recipe import Recipe
from guard.tools.registries import public_node_registry
from tests.support.rehearsals import bubblewrap

from .local_registry import LocalRegistry, operators_registry

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")


@pytest.fixture
def registry(tmp_path):
    with operators_registry(tmp_path) as server:
        server.publish("tea", "1.0.0")
        yield server


@pytest.fixture
def install(tmp_path, registry):
    def run(name, texts, like=None, app_id="shop"):
        tree = {
            path: File(text if isinstance(text, bytes) else text.encode()) for path, text in texts.items()
        }
        manager, project = MANAGERS[name], Project(tree)
        recipe = Recipe("node", manager.install(project), manager=name, lock_file=manager.lock_file(project))
        toolchain, app = toolchain_for(recipe._replace(version="24")), Path(tempfile.mkdtemp(dir=tmp_path))
        if toolchain.lacks:
            pytest.skip(toolchain.lacks)
        lay(tree, app)
        room = Room(app, read_only=toolchain.read_only, programs=toolchain.programs)
        sandbox, cache = bubblewrap(), Cache(tmp_path / "cache")
        installed = install_node(Plan(app_id, tree, recipe), room, sandbox, Clock(120), cache, like)
        return installed, replace(room, beneath=installed.beneath)

    return run


def package(dependencies, **more):
    return {"package.json": json.dumps({"name": "shop", "dependencies": dependencies, **more})}


def locked(name, texts, registry, folder):
    """The App with the lock file that its manager really writes."""
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    lay({path: File(text.encode()) for path, text in texts.items()}, folder)
    command = [name, "install", "--ignore-scripts", "--registry", registry.address]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "npm_config_update_notifier": "false"}
    environment["YARN_DISABLE_SELF_UPDATE_CHECK"] = "true"
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return texts | {
        each: (folder / each).read_bytes() for each in MANAGERS[name].lock_files if (folder / each).exists()
    }


def shell(app, command):
    """What a command prints in the App's folder, as a build would see that."""
    with bubblewrap().open(app, Clock(20)) as cell:
        status, log = cell.run(command)
    assert not status, log
    return log


def version(app, name):
    return json.loads(shell(app, f"cat node_modules/{name}/package.json"))["version"]


@pytest.mark.parametrize("name", ["npm", "bun", "pnpm", "yarn"])
def test_a_locked_install_is_fetched_once_and_runs_each_script_once(install, registry, tmp_path, name):
    registry.publish("@shop/built", "1.0.0", scripts={"postinstall": "cat /app/schema >> mark"})
    scripts = {event: f"echo {event} >> mark" for event in ("postinstall", "prepare")}
    trusted = {"trustedDependencies": ["@shop/built"], "pnpm": {"onlyBuiltDependencies": ["@shop/built"]}}
    listed = package({"tea": "^1.0.0", "@shop/built": "1.0.0"}, scripts=scripts, **trusted)
    texts = locked(name, listed, registry, tmp_path / "own")
    registry.publish("tea", "1.1.0")
    for is_cold, schema in (True, "old"), (False, "new"):
        registry.calls.clear()
        installed, app = install(name, texts | {"schema": schema})
        assert (installed.failure, installed.doubt, bool(registry.calls)) == (None, "", is_cold)
        assert version(app, "tea") == "1.0.0"
        marks = shell(
            app, "cat mark node_modules/@shop/built/mark; echo spoilt > node_modules/tea/package.json"
        )
        assert marks.split() == ["postinstall", "prepare", schema]


def test_yarn_4_is_fetched_and_none_of_the_apps_code_runs_in_a_fetch(install, registry, tmp_path):
    tools = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "basemodo-guard-ci")
    if not (program := tools / "berry/node_modules/@yarnpkg/cli-dist/bin/yarn.js").exists():
        pytest.skip("Yarn 4 is not installed")
    registry.publish("@yarnpkg/cli-dist", "4.13.0", {"y.js": program.read_bytes()}, bin={"yarn": "y.js"})
    registry.publish("@shop/built", "1.0.0", scripts={"postinstall": "echo built >> mark"})
    show = """node -p 'require("tea/package.json").version' && cat $(find . -name mark)"""
    more = {"packageManager": "yarn@4.13.0"}
    texts = package({"tea": "^1.0.0", "@shop/built": "1.0.0"}, scripts={"show": show}, **more)
    lay({"package.json": File(texts["package.json"].encode())}, own := tmp_path / "own")
    places = {"YARN_NPM_REGISTRY_SERVER": registry.address, "YARN_UNSAFE_HTTP_WHITELIST": "127.0.0.1"}
    environment = {"PATH": os.environ["PATH"], "HOME": str(own), "YARN_ENABLE_TELEMETRY": "0", **places}
    subprocess.run([program, "install", "--mode=update-lockfile"], cwd=own, env=environment, check=True)
    texts |= {
        "yarn.lock": (own / "yarn.lock").read_bytes(),
        ".yarnrc.yml": "nodeLinker: pnp\nyarnPath: own.patch\nplugins: [plugin.patch]\n",
        # A fetch gets patches. These fail if they run in one, where the App's other files are missing.
        "own.patch": "process.exit(1)",
        "plugin.patch": "require('fs').statSync('index.js'); module.exports = {name: 'x', factory: Object}",
        "index.js": "",
    }
    registry.publish("tea", "1.1.0")
    for is_cold in (True, False):
        registry.calls.clear()
        installed, app = install("yarn", texts)
        assert (installed.failure, installed.doubt, bool(registry.calls)) == (None, "", is_cold)
    programs, read_only = [*installed.programs, *app.programs], [*installed.read_only, *app.read_only]
    app = replace(app, programs=programs, read_only=read_only, environment=installed.environment)
    assert shell(app, "yarn run show").split() == ["1.0.0", "built"]

    registry.publish("maker", "1.0.0", {"make.js": b""}, dependencies={"made": "exec:./make.js"})
    installed, _ = install("yarn", texts | package({"maker": "1.0.0"}, **more))
    assert installed.doubt
    assert "A fetch starts no program" in installed.failure.log


def with_script(name, dependency, script, registry, folder):
    """An App that needs a package with that script. npm and Yarn, which are slow, do without a lock file."""
    registry.publish(dependency, "1.0.0", scripts={"postinstall": script})
    trusted = {"trustedDependencies": [dependency], "pnpm": {"onlyBuiltDependencies": [dependency]}}
    listed = package({dependency: "1.0.0"}, **trusted)
    return listed if name in ("npm", "yarn") else locked(name, listed, registry, folder)


@pytest.mark.parametrize(
    ("name", "may_overlay"),
    [("npm", True), ("bun", True), ("pnpm", True), ("yarn", True), ("bun", False)],
    ids=["npm", "bun", "pnpm", "yarn", "without overlays"],
)
def test_a_native_package_is_built_once_for_an_app_and_sees_only_its_manifests(
    install, registry, tmp_path, monkeypatch, name, may_overlay
):
    if not may_overlay:
        monkeypatch.setattr(Bubblewrap, "can_overlay", lambda *_: False)
    script = "cat /proc/sys/kernel/random/uuid > mark; ls /app >> mark"
    texts = with_script(name, "bcrypt", script, registry, tmp_path / "own") | {"server.js": ""}
    spoil = "cat node_modules/bcrypt/mark && echo spoilt > node_modules/bcrypt/mark && rm -r node_modules"
    first, again = (shell(install(name, texts)[1], spoil) for _ in range(2))
    assert first == again
    # Whose build it is does not depend on the manager, so the quickest one shows it.
    if name == "bun":
        assert shell(install(name, texts, app_id="other")[1], spoil) != first
    assert "package.json" in first
    assert "server.js" not in first


def test_any_other_script_sees_the_files_of_each_change(install, registry, tmp_path):
    texts = with_script("bun", "@shop/client", "cp /app/schema .", registry, tmp_path / "own")
    for schema in ("old", "new"):
        _, app = install("bun", texts | {"schema": schema})
        assert shell(app, "cat node_modules/@shop/client/schema") == schema


@pytest.mark.parametrize(
    ("section", "said", "fails", "is_in_doubt"),
    [
        pytest.param("optionalDependencies", "no luck", False, False, id="optional"),
        pytest.param("optionalDependencies", "ENOTFOUND", True, True, id="optional, for want of a network"),
        pytest.param("devDependencies", "no luck", True, False, id="needed"),
    ],
)
def test_npm_goes_on_without_an_optional_package_whose_script_fails(
    install, registry, section, said, fails, is_in_doubt
):
    registry.publish("cracked", "1.0.0", scripts={"install": f"echo {said}; exit 1"})
    registry.publish("whole", "1.0.0", scripts={"install": "touch mark"})
    installed, app = install("npm", package({"whole": "1.0.0"}, **{section: {"cracked": "1.0.0"}}))
    assert (bool(installed.failure), bool(installed.doubt)) == (fails, is_in_doubt)
    assert fails or shell(app, "cd node_modules; echo */*") == "whole/mark whole/package.json\n"


@pytest.mark.parametrize("name", ["npm", "bun", "yarn"])
def test_without_a_lock_file_the_result_keeps_the_versions_of_the_base(install, registry, name):
    base, _ = install(name, package({"tea": "^1.0.0"}))
    registry.publish("tea", "1.1.0")
    registry.publish("milk", "1.0.0")
    result, app = install(name, package({"tea": "^1.0.0", "milk": "*"}), base)
    assert (result.failure, result.doubt) == (None, "")
    assert (version(app, "tea"), version(app, "milk")) == ("1.0.0", "1.0.0")


def test_the_bases_versions_outlast_its_fetch(install, registry, tmp_path):
    base, _ = install("bun", package({"tea": "^1.0.0"}))
    shutil.rmtree(tmp_path / "cache")
    registry.publish("tea", "1.1.0")
    assert version(install("bun", package({"tea": "^1.0.0"}), base)[1], "tea") == "1.0.0"


def test_a_lock_file_may_name_the_public_registry_and_no_other(install, registry, tmp_path):
    texts = locked("npm", package({"tea": "1.0.0"}), registry, tmp_path / "own")
    lock = texts["package-lock.json"].decode()
    public = lock.replace(f"{registry.address}/", public_node_registry())
    assert public != lock
    assert version(install("npm", texts | {"package-lock.json": public})[1], "tea")
    with LocalRegistry() as other:
        installed, _ = install(
            "npm", texts | {"package-lock.json": lock.replace(registry.address, other.address)}
        )
    assert "outside" in installed.doubt
    assert other.calls == []


@pytest.mark.parametrize("spec", ["{}/pad.tgz", "git+{}/pad.git"], ids=["a tarball", "git"])
def test_a_package_from_elsewhere_is_a_doubt(install, registry, spec):
    installed, _ = install("npm", package({"pad": spec.format(registry.address)}))
    assert "pad" in installed.doubt
    assert registry.calls == []


def test_only_the_harmless_settings_of_an_app_count(install, registry):
    registry.publish("cup", "1.0.0", peerDependencies={"tea": "2"})
    listed = package({"tea": "1.0.0", "cup": "1.0.0"})
    failed, _ = install("npm", listed)
    assert "ERESOLVE" in failed.failure.log
    assert not failed.doubt
    with LocalRegistry() as other:
        _, app = install(
            "npm", listed | {".npmrc": f"\ufefflegacy-peer-deps=true\r\nregistry={other.address}\r\n"}
        )
    assert (version(app, "cup"), other.calls) == ("1.0.0", [])


def test_a_failure_of_the_registry_is_a_doubt_and_is_not_kept(install, registry):
    listed, page = package({}, optionalDependencies={"tea": "1.0.0"}), registry.pages["/tea"]
    registry.pages["/tea"] = 403
    assert "403" in install("bun", listed)[0].doubt
    registry.pages["/tea"] = page
    assert version(install("bun", listed)[1], "tea") == "1.0.0"


@pytest.mark.parametrize("name", ["npm", "bun", "yarn"])
def test_members_and_local_packages_are_installed_and_their_scripts_run_once(install, name):
    member = {
        "name": "web",
        "version": "1.0.0",
        "dependencies": {"tea": "1"},
        "scripts": {"prepare": "echo x >> mark"},
    }
    texts = package({"lib": "file:./lib"}, private=True, workspaces=["web"]) | {
        "web/package.json": json.dumps(member),
        "lib/package.json": '{"name": "lib", "version": "1.0.0"}',
        "lib/index.js": "",
    }
    installed, app = install(name, texts)
    assert (installed.failure, installed.doubt) == (None, "")
    assert shell(app, "ls node_modules/lib/index.js")
    assert shell(app, "find . -path '*/node_modules/tea'")
    assert name == "yarn" or shell(app, "cat web/mark") == "x\n"


def test_a_script_of_the_apps_that_fails_is_a_failure(install):
    installed, _ = install("npm", package({}, scripts={"postinstall": "echo no luck; exit 3"}))
    assert "no luck" in installed.failure.log
    assert not installed.doubt


def test_a_local_package_runs_no_script_in_the_cell_with_the_gateway(install, tmp_path):
    lib = {"name": "lib", "version": "1.0.0", "scripts": {"prepare": "touch ran"}}
    texts = package({"lib": "file:lib"}) | {
        "lib/package.json": json.dumps(lib),
        ".npmrc": "install-links=true",
    }
    install("npm", texts)
    assert [each.name for each in tmp_path.glob("cache/**/node_modules/lib/*")] == ["package.json"]

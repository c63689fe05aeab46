"""The example rule package, really installed, behind a real server."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from guard import Client, GuardError
from guard.testing import codes, edit, request, write
from tests.support.command import ROOT
from tests.support.server import CHECK_ONLY, serve

EXAMPLE = ROOT / "examples/acme_rules"
POLICY = EXAMPLE / "guard.toml"
TREE = {"db/migrations/1.sql": "DROP TABLE a;\n", "migrations/1.sql": "DROP TABLE a;\n"}
REWRITE = request(*(edit(path, "a;", "b;") for path in TREE), tree=TREE)


def python(*words, cwd, env=None, status=0):
    done = subprocess.run([sys.executable, *words], cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def with_site(site):
    return {**os.environ, "PYTHONPATH": str(site)}


@pytest.fixture(scope="module")
def site(tmp_path_factory, pip_variables):
    """Where the package is installed: from a copy, since a build leaves files beside its source."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(EXAMPLE, folder / "source")
    install = ("install", "--disable-pip-version-check", "--no-deps", "--target", "site", "./source")
    python("-m", "pip", *install, cwd=folder, env=os.environ | pip_variables)
    return folder / "site"


@pytest.fixture
def broken(site, tmp_path):
    """Makes an installation in which a module of the package ends with the given line."""

    def with_line(line):
        shutil.copytree(site, tmp_path / "site")
        with (tmp_path / "site/acme_rules/__init__.py").open("a") as module:
            module.write(f"{line}\n")
        return with_site(tmp_path / "site")

    return with_line


def test_its_own_tests_pass(site):
    python("-m", "pytest", "--disable-plugin-autoload", cwd=site.parent / "source", env=with_site(site))


def test_named_it_refuses_with_its_settings(site):
    with (
        serve(CHECK_ONLY, "--policy", POLICY, env=with_site(site)) as server,
        Client(server.address) as client,
    ):
        [found] = client.check(REWRITE).verdict.refusals
        assert client.check(request(write("db/migrations/2.sql"), tree=TREE)).verdict.allowed
    assert (found.rule, found.code, found.line) == ("migrations", "migration_changed", 1)
    assert found.path == "db/migrations/1.sql"


def test_not_named_it_is_not_even_imported(broken, tmp_path):
    env = broken(f"open({str(tmp_path / 'imported')!r}, 'w').close()")
    with serve(env=env) as server, Client(server.address) as client:
        assert codes(client.check(REWRITE).verdict.refusals) == []
    assert not (tmp_path / "imported").exists()
    python("-m", "guard", "rules", "--policy", POLICY, cwd=tmp_path, env=env)
    assert (tmp_path / "imported").exists()


def test_a_crash_is_an_error_and_the_server_lives_on(broken):
    crash = "1 / 0 if 'divides' in proposal.changed else 'exits' in proposal.changed and sys.exit(0) or []"
    env = broken(f"import sys; Migrations.check = lambda self, proposal: {crash}")
    with serve(CHECK_ONLY, "--policy", POLICY, env=env) as server, Client(server.address) as client:
        for path in ("divides", "exits"):
            with pytest.raises(GuardError, match="The rule migrations crashed"):
                client.check(request(write(path)))
            assert client.check(request(write("b"))).verdict.allowed


@pytest.mark.parametrize("crash", ["1 / 0", "raise SystemExit(0)"])
def test_one_that_cannot_be_imported_judges_nothing(broken, crash):
    words = ("check", "examples/changes/allowed.json", "--tree", "examples/app", "--policy", POLICY, "--json")
    assert not json.loads(python("-m", "guard", *words, cwd=ROOT, env=broken(crash), status=2))["allowed"]


def test_the_schema_has_its_codes_and_settings(broken, tmp_path):
    words = ("schema", "policy", "--policy", POLICY)
    schema = json.loads(python("-m", "guard", *words, cwd=tmp_path, env=broken("print('Loaded')")))
    valid = Draft202012Validator(schema).is_valid
    assert valid({"levels": {"migration_changed": "warn"}, "rules": {"migrations": {"paths": ["db/**"]}}})
    assert not valid({"rules": {"migrations": {"paths": "db/**"}}})

"""`Control.verify(relock=True)`, with real managers in the real sandbox, and a registry on loopback."""

import json

import pytest

from guard import Client, Control, Guard, NoRehearsalError
from guard.contract.relock import Relocked
from guard.control import relocking
from guard.server.serve import running
from guard.testing import codes, delete, edit, request, write
from tests.guard.rehearsal.local_registry import operators_registry
from tests.guard.rehearsal.test_install_node import locked
from tests.support.command import guard
from tests.support.git import commit, needs_git
from tests.support.keys import STRIPE
from tests.support.rehearsals import APP, needs_sandbox
from tests.support.server import serve

pytestmark = needs_sandbox

LOCK = "package-lock.json"
PACKAGE = {**json.loads(APP["package.json"]), "dependencies": {"tea": "^1.0.0"}}
LISTED = {"package.json": json.dumps(PACKAGE, indent=2) + "\n"}
PYTHON = {"requirements.txt": "flask\n", "app.py": "from flask import Flask\n\napp = Flask(__name__)\n"}


def listing(name, version="^1.0.0"):
    return edit("package.json", '"tea"', f'"{name}": "{version}",\n    "tea"')


def importing(name):
    return write("step.js", f'import "{name}";\n')


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    with operators_registry(tmp_path_factory.mktemp("registry")) as server:
        for name in ("tea", "cup", "dayjs"):
            server.publish(name, "1.0.0")
        yield server


@pytest.fixture(scope="module")
def shop():
    """An App of npm's, for the tests in which no manager runs."""
    packages = {"": {"dependencies": PACKAGE["dependencies"]}, "node_modules/tea": {"version": "1.0.0"}}
    return APP | LISTED | {LOCK: json.dumps({"lockfileVersion": 3, "packages": packages}, indent=2)}


@pytest.fixture(scope="module")
def bun_shop(registry, tmp_path_factory):
    """Bun is the quickest manager, for what is the same with each."""
    lock = locked("bun", LISTED, registry, tmp_path_factory.mktemp("shop"))["bun.lock"]
    return APP | LISTED | {"bun.lock": lock.decode()}


@pytest.fixture
def manager(monkeypatch):
    """Stands in for the manager. It gives its `answer`, and notes the `plan` and what is `asked`."""

    def relock(plan, add, *_):
        relock.plan = plan
        relock.asked.append(add)
        return relock.answer

    relock.asked, relock.answer = [], Relocked(doubt="there is no network")
    monkeypatch.setattr(relocking, "relock", relock)
    return relock


def refusals(tree, *operations, control=None, **settings):
    answer = (control or Control()).verify(request(*operations, tree=tree), **(settings or {"relock": True}))
    return answer.verdict.refusals


def mends(found):
    return [operation for refusal in found for operation in refusal.operations]


def test_a_stale_lock_file_and_a_missing_package_are_mended_in_one_retry(bun_shop):
    change = listing("cup"), importing("dayjs")
    found = refusals(bun_shop, *change)
    assert sorted(codes(found)) == ["lockfile_stale", "missing_package"]
    assert {each.path for each in mends(found)} == {"package.json", "bun.lock"}
    assert refusals(bun_shop, *change, *mends(found), relock=False) == []


def pnpm_lock(*names):
    listed = "".join(f"      {name}:\n        specifier: ^1.0.0\n        version: 1.0.0\n" for name in names)
    releases = "".join(f"\n  {name}@1.0.0: {{}}\n" for name in names)
    importers = f"importers:\n\n  .:\n    dependencies:\n{listed}"
    return f"lockfileVersion: '9.0'\n\n{importers}\npackages:\n{releases}\nsnapshots:\n{releases}"


def test_a_deleted_lock_file_that_the_install_needs_comes_back_renewed(shop, manager):
    named = json.dumps(PACKAGE | {"packageManager": "pnpm@10.0.0"}, indent=2)
    tree = APP | {"package.json": named, "pnpm-lock.yaml": pnpm_lock("tea")}
    manager.answer = Relocked({"pnpm-lock.yaml": pnpm_lock("cup", "tea").encode()})
    change = listing("cup"), delete("pnpm-lock.yaml")
    [operation] = mends(refusals(tree, *change))
    assert (operation.op, operation.path) == ("write", "pnpm-lock.yaml")
    assert manager.plan.files["pnpm-lock.yaml"].data == pnpm_lock("tea").encode()
    assert refusals(tree, *change, operation, relock=False) == []
    assert not mends(refusals(tree, *change, write(LOCK, shop[LOCK])))


def test_a_version_that_does_not_exist_is_told_in_the_tools_words(bun_shop):
    [refusal], [plain] = (refusals(bun_shop, listing("cup", "^9.0.0"), relock=each) for each in (True, False))
    assert "No version matching" in refusal.message
    assert (list(refusal.operations), refusal.fingerprint) == ([], plain.fingerprint)


def test_a_server_relocks_only_if_it_was_started_to(bun_shop):
    with (
        running(Guard(), "127.0.0.1:0") as address,
        Client(address) as client,
        pytest.raises(NoRehearsalError),
    ):
        refusals(bun_shop, listing("cup"), control=client.control)
    with serve("--relock", "--readers=1") as server, Client(server.address) as client:
        more = mends(refusals(bun_shop, listing("cup"), control=client.control))
        assert refusals(bun_shop, listing("cup"), *more, control=client.control) == []
        with pytest.raises(NoRehearsalError):
            refusals(bun_shop, listing("cup"), control=client.control, rehearse=True)


@needs_git
def test_the_command_takes_the_flag_with_a_rehearsals_time(bun_shop, tmp_path):
    commit(tmp_path, bun_shop)
    (tmp_path / "step.js").write_text('import "dayjs";\n')
    ran = guard("verify", "--worktree", "--relock", "--rehearse-seconds=60", "--json", cwd=tmp_path)
    [refusal] = ran.json["refusals"]
    assert {each["path"] for each in refusal["operations"]} == {"package.json", "bun.lock"}


def test_a_rehearsal_relocks_too_and_a_doubt_is_told(shop, manager):
    [refusal] = refusals(shop, listing("cup"), rehearse=True)
    assert refusal.fix.endswith("There are no operations, because there is no network.")
    assert manager.asked == [()]


def test_the_tools_words_are_masked(shop, manager):
    manager.answer = Relocked(error=f"No such user as {STRIPE}")
    [refusal] = refusals(shop, importing("dayjs"))
    assert "npm says: No such user" in refusal.message
    assert refusal.quotes_app
    assert STRIPE not in repr(refusal)


def test_a_lock_file_that_is_all_new_is_one_write(shop, manager):
    lock = json.loads(shop[LOCK])
    lock["packages"] |= {f"node_modules/p{number}": {"version": "1.0.0"} for number in range(100)}
    tree = shop | {LOCK: json.dumps(lock, indent=2)}
    lock["packages"]["node_modules/cup"] = {"version": "1.0.0"}
    manager.answer = Relocked({LOCK: json.dumps(lock, indent=4).encode()})
    assert [each.op for each in mends(refusals(tree, listing("cup")))] == ["write"]


def renewing(shop, manager, **more):
    lock = json.loads(shop[LOCK])
    lock["packages"]["node_modules/cup"] = {"version": "1.0.0", **more}
    manager.answer = Relocked({LOCK: json.dumps(lock, indent=2).encode()})


@pytest.mark.parametrize("piece", ["", STRIPE[-12:]], ids=["nothing of the key", "the key's end"])
def test_a_long_lock_file_is_compared_with_the_apps_key_to_its_end(shop, manager, piece):
    renewing(shop, manager, description="a-long-word " * 50_000 + piece)
    refusal, _ = sorted(
        refusals(shop, listing("cup"), write("pay.js", f"// {STRIPE}\n")), key=lambda each: each.code
    )
    assert bool(refusal.operations) == (not piece)
    assert refusal.fix.endswith("because they might repeat part of a key.") == bool(piece)
    assert STRIPE[-12:] not in repr(refusal)


WITHHELD = {
    "the lock file stays stale": ({"version": "9.0.0"}, [], "a fault would remain"),
    "it is past a limit": ({"description": "tea " * 3_000_000}, [], "would be refused as"),
    "the Change damages it": ({}, [write(LOCK, "{\n")], "cannot be read"),
    "an edit fails": ({}, [edit("package.json", "absent", "")], "own operations fails"),
}


@pytest.mark.parametrize("name", WITHHELD)
def test_a_refusal_says_why_its_lock_file_is_withheld(shop, manager, name):
    entry, more, why = WITHHELD[name]
    renewing(shop, manager, **entry)
    [refusal] = (each for each in refusals(shop, listing("cup"), *more) if each.code == "lockfile_stale")
    assert why in refusal.fix.partition("There are no operations, because ")[2]
    assert not refusal.operations
    assert "--relock" not in refusal.fix


def test_a_binary_lock_file_that_the_change_writes_is_not_taken_for_damaged(shop, manager):
    refusals(shop, write("bun.lockb", b"#!/usr/bin/env bun\nbun-lockfile-format-v0\n\0"))
    assert manager.asked == [()]


def test_a_lock_file_that_lacks_a_peer_does_not_take_the_stale_ones_place(shop):
    lock = json.loads(shop[LOCK])
    lock["packages"]["node_modules/cup"] = {"version": "1.0.0"}
    tree = shop | {"bun.lockb": b"#!/usr/bin/env bun\nbun-lockfile-format-v0\ntea"}
    assert mends(refusals(tree | {LOCK: json.dumps(lock)}, listing("cup"), relock=False))
    for peers in {"saucer": "^1.0.0"}, {"tea": "^2.0.0"}:
        lock["packages"]["node_modules/cup"]["peerDependencies"] = peers
        assert not mends(refusals(tree | {LOCK: json.dumps(lock)}, listing("cup"), relock=False))


NOT_ASKED = {
    "nothing is refused": [write("notes.txt", "A note.\n")],
    "the package is not well known": [importing("cup")],
    "the Change cuts the lock file short": [listing("cup"), write(LOCK, "{\n")],
}


@pytest.mark.parametrize("name", NOT_ASKED)
def test_the_manager_is_not_run(shop, manager, name):
    assert (mends(refusals(shop, *NOT_ASKED[name])), manager.asked) == ([], [])


def test_an_unknown_package_is_the_agents_to_list(shop, manager):
    [refusal] = refusals(shop, importing("cup"))
    assert "list it in package.json yourself" in refusal.fix


def test_an_app_in_a_workspace_is_not_relocked_alone(shop, manager):
    [refusal] = refusals(shop, listing("cup"), relock=True, in_workspace=True)
    assert ("workspace" in refusal.fix, manager.asked) == (True, [])


PYTHON_IMPORTS = {
    "the table names the package": ("yaml", [("pyyaml",)]),
    "the package has the module's name": ("flask_cors", [("flask-cors",)]),
    "the package's name is no module": ("pyyaml", []),
    "the name is a guess": ("flask_corz", []),
}


@pytest.mark.parametrize("name", PYTHON_IMPORTS)
def test_a_python_import_is_mapped_through_the_table(manager, name):
    module, asked = PYTHON_IMPORTS[name]
    assert refusals(PYTHON, edit("app.py", "from flask", f"import {module}\nfrom flask"))
    assert manager.asked == asked


@pytest.mark.parametrize(
    ("files", "operation"),
    [
        ({"requirements.txt": "flask\nredis\n"}, edit("requirements.txt", "redis\n", "")),
        ({"redis.py": ""}, delete("redis.py")),
    ],
    ids=["it is taken off the list", "it was the App's own module"],
)
def test_what_the_change_removes_is_not_added(manager, files, operation):
    tree = PYTHON | {"app.py": "import redis\n" + PYTHON["app.py"]} | files
    assert refusals(tree, operation)
    assert manager.asked == []

"""A call frees the App's files as it ends, without the help of Python's collector."""

import gc
import json
import sys
import weakref
from dataclasses import replace
from itertools import count

import pytest

from guard import Actor, ContractRule, Control, File, Guard, GuardError, Role, Watch
from guard.testing import delete, request, write

APP, OWNER = "shop", Actor("person-1", Role.OWNER)
FILES = {
    "package.json": json.dumps({"scripts": {"build": "tsc", "start": "node server.js"}}),
    "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": {"": {}}}),
    "tsconfig.json": '{"compilerOptions": {"verbatimModuleSyntax": true}}',
    "server.js": 'import { price, gone } from "./price.js";\nprice(process.env.CURRENCY, gone);\n',
    "price.ts": 'export * from "./old.js";\nexport function price() {}\n',
    "old.js": "export const old = 1;\n",
    "index.html": '<img src="photo.jpg">',
    "tool.py": "import os\nprint(os.environ['HOME'])\n",
    "photo.jpg": "A photo.",
}


class Files(dict):
    """Unlike a plain dict, it can be referred to weakly."""


class Crashes(ContractRule):
    """It fails after the code is read."""

    id = "crashes"
    codes = ()

    def survey(self, code):
        return code.exports.names("price.ts") / len(code.loading.files)


def change_to(tree):
    change = request(write("price.ts", "export function cost( {}\n"), delete("old.js"), write("a.py", "a\n"))
    return replace(change, base_tree=tree)


CALLS = {
    "check": lambda control, tree, watch: control.guard.check(change_to(tree), watch),
    "verify": lambda control, tree, watch: control.verify(change_to(tree), watch=watch),
    "blast": lambda control, tree, watch: control.blast(["price.ts"], tree, watch=watch),
    "budget": lambda control, tree, watch: control.budget(tree, watch=watch),
    "declare an intent": lambda control, tree, watch: control.intents.declare(
        APP, OWNER, "Prices", ["price.ts"], tree=tree, watch=watch
    ),
    "relevant notes": lambda control, tree, watch: control.memory.relevant(
        APP, OWNER, ["price.ts"], tree=tree, watch=watch
    ),
    "refresh memory": lambda control, tree, watch: control.memory.refresh(APP, OWNER, tree, watch=watch),
}


@pytest.fixture
def control(sqlite_url):
    with Control(store=sqlite_url) as control:
        yield control


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def error_of(call, control, watch=None):
    """Makes a call, asserts that nothing holds its tree or a body afterwards, and gives its error's text."""
    bodies = [text.encode() for text in FILES.values()]
    holders = list(map(sys.getrefcount, bodies))
    tree = Files(zip(FILES, map(File, bodies), strict=True))
    alive, message = weakref.ref(tree), ""
    try:
        call(control, tree, watch)
    except GuardError as error:
        message = error.message
    del tree
    assert alive() is None
    assert list(map(sys.getrefcount, bodies)) == holders
    return message


@pytest.mark.parametrize("name", CALLS)
def test_a_finished_call_frees_its_tree(control, name):
    assert error_of(CALLS[name], control) == ""


@pytest.mark.parametrize("name", CALLS)
def test_a_call_frees_its_tree_wherever_it_is_cancelled(control, name):
    for patience in count(step=2):
        looks = count()
        watch = Watch(lambda looks=looks, patience=patience: next(looks) >= patience)
        if not (error := error_of(CALLS[name], control, watch)):
            break
        assert "stopped" in error
    assert patience > 0


@pytest.mark.parametrize("name", ["verify", "blast", "budget"])
def test_a_call_in_which_a_rule_crashes_frees_its_tree(name):
    assert "crashed" in error_of(CALLS[name], Control(Guard(rules=[Crashes])))


def test_a_bad_request_frees_its_tree(control):
    assert error_of(lambda control, tree, _: control.blast([], tree), control)

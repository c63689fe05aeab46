"""Imports of files that no Deploy gets, and imports that no Deploy follows."""

import json

import pytest

from guard import Codebase, File
from guard.testing import codes, delete, verify, write

SERVES = "Bun.serve({ fetch: () => new Response() });\n"
IMPORTS = f'import "./src/data/items";\n{SERVES}'
PUSH = {"push": True, "preflight": True}


def app(**scripts):
    package = {"packageManager": "bun@1.3.0", "scripts": {"start": "bun main.ts", **scripts}}
    return {"package.json": json.dumps(package), "main.ts": SERVES}


IGNORED = {
    "nothing writes it": (app(), True),
    "the build only tests": (app(build="bun test"), True),
    "a script may write it": (app(build="bun make.ts") | {"make.ts": "console.log(1);"}, False),
    "the install may write it": (app(postinstall="make-items"), False),
    "a tool's settings name it": (app() | {"gen.config.ts": 'export default { out: "src/data" };'}, False),
    "code writes it": (app() | {"make.ts": 'Bun.write("src/data/items.ts", "");'}, False),
}


@pytest.mark.parametrize("name", IGNORED)
def test_an_ignored_file_is_missing_unless_something_may_write_it(name):
    tree, is_missing = IGNORED[name]
    answer = verify(write("main.ts", IMPORTS), tree={**tree, ".gitignore": "data\n"})
    assert codes(answer.verdict.refusals) == ["broken_import"] * is_missing


@pytest.mark.parametrize("last", ["main.ts", ".basemodoignore"])
def test_a_push_lacks_what_basemodoignore_drops(last):
    files = {"main.ts": IMPORTS, ".basemodoignore": "data\r\n", "src/data/items.ts": "export {};"}
    change, tree = write(last, files.pop(last)), app() | files
    (found,) = verify(change, tree=tree, **PUSH).verdict.refusals
    assert "never uploaded" in found.message
    assert found.details["fails"] == "web_exited"
    assert verify(change, tree=tree).verdict.allowed


def test_a_file_comes_back_when_its_pattern_goes():
    tree = app() | {".basemodoignore": "data\n", "src/data/items.ts": "export {};"}
    assert verify(delete(".basemodoignore"), write("main.ts", IMPORTS), tree=tree, **PUSH).verdict.allowed


@pytest.mark.parametrize("line", ['import type { Row } from "./rows";', 'import { Row } from "./rows";'])
@pytest.mark.parametrize("checks_types", [False, True])
def test_an_erased_import_only_warns_unless_the_build_checks_types(line, checks_types):
    tree = (app(build="tsc") if checks_types else app()) | {"tsconfig.json": "{}"}
    verdict = verify(write("main.ts", f"{line}\n{SERVES}"), tree=tree).verdict
    assert "broken_import" in codes(verdict.refusals if checks_types else verdict.warnings)


@pytest.mark.parametrize(("test", "is_allowed"), [('typeof module == "object"', True), ("Date.now()", False)])
def test_the_commonjs_branch_of_a_bundle_is_not_for_browsers(test, is_allowed):
    bundle = write("static/grid.js", f'if ({test}) module.exports = require("./item");')
    assert verify(bundle, tree=app()).verdict.allowed == is_allowed


def test_a_module_does_not_import_itself():
    tree = {"auth.py": "client = 1\n", "routes/auth.py": "from auth import client\n"}
    assert verify(write("routes/pages.py", "from auth import client\n"), tree=tree).verdict.allowed
    assert Codebase({path: File(text.encode()) for path, text in tree.items()}).imports(
        "routes/auth.py"
    ).keys() == {"auth.py"}

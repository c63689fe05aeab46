import pytest

from guard import File
from guard.testing import codes, delete, verify, write

PACKAGE = {"app/__init__.py": "", "app/utils.py": ""}


def introduced(*operations, **facts):
    return [(found.code, found.path) for found in verify(*operations, **facts).contract.introduced.items]


def imports(*names):
    return "".join(f'import "./{name}";\n' for name in names)


@pytest.mark.parametrize(
    ("importer", "line", "gone", "others"),
    [
        ("a.ts", 'import "./b";', "b.ts", {}),
        ("a.ts", 'import "./dist/b";', "dist/b.js", {}),
        ("a.ts", 'import "db";', "db.ts", {"tsconfig.json": '{"compilerOptions": {"baseUrl": "."}}'}),
        ("a.py", "import utils", "utils.py", {}),
        ("a.py", "from app import utils", "app/utils.py", PACKAGE),
        ("a.py", "from app import utils", "app/utils.py", {"app/__init__.py": "from os import *"}),
        ("app/__init__.py", "from . import utils", "app/utils.py", {}),
    ],
)
def test_deleting_an_imported_file_is_refused_on_the_importer(importer, line, gone, others):
    (found,) = verify(delete(gone), tree={**others, importer: line, gone: ""}).verdict.refusals
    assert (found.code, found.path, found.line, found.details["deleted"]) == (
        "broken_import",
        importer,
        1,
        gone,
    )


@pytest.mark.parametrize(
    ("tree", "gone"),
    [
        ({**PACKAGE, "app/__init__.py": "utils = 1", "a.py": "from app import utils"}, "app/utils.py"),
        ({"a.py": "import six", "six.py": "", "requirements.txt": "six"}, "six.py"),
        ({"a.py": "import random", "random.py": ""}, "random.py"),
        ({"a.ts": imports("b"), "b.ts": "", "b/index.ts": ""}, "b.ts"),
    ],
)
def test_something_else_may_take_its_place(tree, gone):
    assert introduced(delete(gone), tree=tree) == []


@pytest.mark.parametrize(("path", "line"), [("a.ts", imports("app/button")), ("a.py", "import app.Utils")])
def test_the_fix_names_the_letter_case(path, line):
    (found,) = verify(write(path, line), tree={**PACKAGE, "app/Button.tsx": ""}).verdict.refusals
    assert f"letter case of {found.details['other_case']}" in found.fix


def test_an_import_that_was_broken_is_not_new():
    assert introduced(write("a.ts", "\n" + imports("gone", "gone")), tree={"a.ts": imports("gone")}) == []


def test_a_new_cycle_is_reported_where_it_is_closed():
    tree, closing = {"a.ts": imports("b"), "b.ts": ""}, write("b.ts", "\n" + imports("a"))
    assert codes(verify(closing, tree=tree).verdict.warnings) == ["import_cycle"]
    (found,) = verify(closing, tree=tree, strictness="strict").verdict.refusals
    assert (found.path, found.line, found.details["cycle"]) == ("b.ts", 2, ["b.ts", "a.ts"])


@pytest.mark.parametrize("line", ['import type { A } from "./a";', 'import("./a");', imports("a.ts?raw")])
def test_only_imports_that_run_at_the_start_count(line):
    assert introduced(write("b.ts", line), tree={"a.ts": imports("b") + "export type A = 1;"}) == []


def test_a_package_may_import_its_own_modules():
    tree = {**PACKAGE, "app/__init__.py": "from . import a\nNAME = 1\n", "app/a.py": ""}
    assert introduced(write("app/a.py", "import app\nfrom app import utils\n"), tree=tree) == []
    assert introduced(write("app/a.py", "from app import NAME\n"), tree=tree) == [
        ("import_cycle", "app/a.py")
    ]


def test_a_plain_import_of_a_type_makes_no_cycle():
    tree = {"a.ts": imports("b") + "export interface A {}\n"}
    assert introduced(write("b.ts", 'import { A } from "./a";\nlet a: A;\n'), tree=tree) == []


HUB, VIEW = "app = object()\nfrom app import routes\n", "from app import app\n"
FLASK = {"app/__init__.py": HUB, "app/routes.py": VIEW}


@pytest.mark.parametrize(("errors", "is_new"), [(VIEW, False), (f"from . import routes\n{VIEW}", True)])
def test_a_cycle_may_gain_a_module_as_flask_teaches(errors, is_new):
    routes = write("app/routes.py", f"from . import errors\n{VIEW}")
    hub = write("app/__init__.py", HUB.replace("routes", "routes, errors"))
    assert bool(introduced(hub, routes, write("app/errors.py", errors), tree=FLASK)) == is_new


def test_a_cycle_that_moves_is_not_new():
    tree = {"main.py": "app = object()\nimport views\n", "views.py": "from main import app\n"}
    core, views = (
        write("core.py", "app = dict()\nimport views\n"),
        write("views.py", "from core import app\n"),
    )
    assert introduced(core, views, write("main.py", "from core import app\n"), tree=tree) == []


KNOT = {"a.ts": imports("b"), "b.ts": imports("a", "c"), "c.ts": imports("b", "d"), "d.ts": imports("c")}


@pytest.mark.parametrize(
    ("operations", "counts"),
    [
        ([write("a.ts")], (0, 1, 0)),
        ([write("b.ts", imports("a"))], (0, 2, 0)),
        ([delete("a.ts"), write("z.ts", imports("b")), write("b.ts", imports("z", "c"))], (0, 1, 0)),
        ([write("e.ts", imports("d")), write("d.ts", imports("c", "e"))], (1, 0, 0)),
        ([write("b.ts"), write("d.ts")], (0, 0, 1)),
    ],
    ids=["shrunk", "split", "renamed", "grown", "undone"],
)
def test_a_cycle_is_new_only_if_it_grows(operations, counts):
    contract = verify(*operations, tree=KNOT).contract
    assert (contract.introduced.total, contract.existing.total, contract.resolved.total) == counts


def test_a_needed_body_is_named():
    tree = {"a.ts": File(), "b.ts": ""}
    (found,) = verify(delete("b.ts"), tree=tree).verdict.refusals
    assert (found.code, found.details["paths"]) == ("contract_unverified", ["a.ts"])
    assert codes(verify(delete("b.ts"), tree=tree, strictness="relaxed").verdict.warnings) == [found.code]
    assert introduced(write("README.md", "Hi"), tree=tree) == []


@pytest.mark.parametrize(
    ("name", "before", "after", "is_new"),
    [
        ("a.js", 'import "./gone";', 'import "../gone";', False),
        ("a.js", 'import "./gone";', 'import "../other";', True),
        ("a.py", "from .gone import x", "from ..gone import x", False),
        ("a.py", "from .gone import x", "from ..other import x", True),
    ],
)
def test_an_old_broken_import_may_be_spelled_anew_by_a_move(name, before, after, is_new):
    moves = delete(f"app/{name}"), write(f"app/deep/{name}", after)
    assert bool(introduced(*moves, tree={**PACKAGE, f"app/{name}": before})) is is_new

"""The mends of imports that a move or a slip has broken."""

import json

import pytest

from guard.testing import delete, verify, write
from tests.support.moves import mended, moved, operations_of

MONEY = "export const cents = (amount) => Math.round(amount * 100);\nexport default cents;\n"
PRICES = "TEA = 2\nCAKE = 3\n"
SHEET = ".card { color: red; }\n"
ALIASED = {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'}
NODE = {"package.json": json.dumps({"type": "module", "scripts": {"start": "node a.js"}})}
SHOP = {"shop/__init__.py": "", "shop/prices.py": PRICES, "shop/stock.py": "LEFT = 7\n"}


def row(name, *values):
    return pytest.param(*values, id=name)


@pytest.mark.parametrize(
    "line",
    [
        row("static", 'import { cents } from "%s";\ncents(1);'),
        row("single quotes and CRLF", "import cents from '%s'\r\ncents(1)\r\n"),
        row("after a BOM", '\ufeffimport "%s";'),
        row("dynamic", "const load = () => import(`%s`);"),
        row("require", 'const money = require("%s");'),
        row("re-export", 'export * from "%s";'),
        row("with a query", 'import "%s?raw";'),
        row("twice, once for types", 'import "%s";\nimport type { cents } from "%s";'),
        row("also mocked", 'import "%s";\nvi.mock("%s");'),
        row("also augmented", 'import "%s";\ndeclare module "%s" {}'),
        row("also in a try", 'import "%s";\ntry { require("%s"); } catch {}'),
    ],
)
def test_each_form_follows_its_file(line):
    tree = {"a.ts": line.replace("%s", "./lib/money"), "lib/money.ts": MONEY}
    assert mended(tree, *moved(tree, {"lib/money.ts": "till/cash.ts"}))["a.ts"] == line.replace(
        "%s", "./till/cash"
    )


@pytest.mark.parametrize(
    ("was", "old", "new", "now"),
    [
        row("an extension stays", "./money.js", "src/money.js", "src/lib/cash.js", "./lib/cash.js"),
        row("a compiled extension stays", "./money.js", "src/money.ts", "cash.ts", "../cash.js"),
        row("an alias stays", "@/lib/money", "src/lib/money.ts", "src/till/cash.ts", "@/till/cash"),
        row("out of an alias's reach", "@/money", "src/money.ts", "shared/money.ts", "../shared/money"),
        row("an index stays unnamed", "@/money", "src/money/index.ts", "src/cash/index.ts", "@/cash"),
        row(
            "an index stays named", "./money/index", "src/money/index.ts", "src/cash/index.ts", "./cash/index"
        ),
        row("an index becomes a file", "./money", "src/money/index.ts", "src/cash.ts", "./cash"),
    ],
)
def test_the_style_of_a_specifier_is_kept(was, old, new, now):
    tree = {**ALIASED, "src/a.ts": f'import "{was}";', old: MONEY}
    assert mended(tree, *moved(tree, {old: new}))["src/a.ts"] == f'import "{now}";'


@pytest.mark.parametrize(
    ("path", "line", "was", "old", "new", "now"),
    [
        row("@import", "a.css", '@import "%s";', "b.css", "b.css", "css/c.css", "css/c.css"),
        row("url()", "a.css", "@import url(%s);", "./b.css", "b.css", "css/c.css", "./css/c.css"),
        row("a partial", "a.scss", '@use "%s";', "./b", "_b.scss", "parts/_c.scss", "./parts/c"),
        row(
            "a script",
            "index.html",
            '<script src="%s"></script>',
            "/b.js?v=2",
            "b.js",
            "js/c.js",
            "/js/c.js?v=2",
        ),
        row(
            "a link",
            "index.html",
            "<link rel=stylesheet href='%s'>",
            "b.css",
            "b.css",
            "css/c.css",
            "css/c.css",
        ),
        row(
            "a component",
            "A.vue",
            '<script setup>\nimport "%s";\n</script>',
            "./b.css",
            "b.css",
            "c.css",
            "./c.css",
        ),
    ],
)
def test_pages_and_styles_follow_their_files(path, line, was, old, new, now):
    tree = {path: line % was, old: MONEY if old.endswith(".js") else SHEET}
    assert mended(tree, *moved(tree, {old: new}))[path] == line % now


@pytest.mark.parametrize(
    ("old", "new", "is_followed"),
    [
        row("a file manager's copy", "lib/money.ts", "lib copy/money.ts", False),
        row("a second download", "lib/money.ts", "lib/money (1).ts", False),
        row("an old version", "lib/money.ts", "lib/money.old.ts", False),
        row("an archive", "lib/money.ts", "_Archive/lib/money.ts", False),
        row("within an archive", "archive/money.ts", "archive/cash.ts", True),
        row("a word that only ends so", "lib/money.ts", "household/gold.ts", True),
    ],
)
def test_no_import_follows_a_file_that_is_put_aside(old, new, is_followed):
    tree = {"a.ts": f'import "./{old.removesuffix(".ts")}";', old: MONEY}
    refusals = verify(*moved(tree, {old: new}), tree=tree).verdict.refusals
    assert [bool(each.operations) for each in refusals] == [is_followed]


def test_a_moved_file_keeps_what_it_imported():
    text = 'import "./money";\nimport "./types";\nimport "../top";\nimport "./deep/rates";\n'
    others = dict.fromkeys(("src/money.ts", "src/types.ts", "types.ts", "top.ts", "src/deep/rates.ts"), "")
    tree = {"src/a.ts": text, **others}
    assert mended(tree, *moved(tree, {"src/a.ts": "a.ts"}))["a.ts"] == (
        'import "./src/money";\nimport "./src/types";\nimport "./top";\nimport "./src/deep/rates";\n'
    )


def test_an_import_without_a_finding_is_mended_too():
    tree = {"a.js": 'require("./b");', "c.js": 'try { require("./b"); } catch {}', "b.js": MONEY}
    assert mended(tree, *moved(tree, {"b.js": "d.js"}))["c.js"] == 'try { require("./d"); } catch {}'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        row("by a comment", MONEY, f"// Sums\n{MONEY}"),
        row("by a name", "export const sum = (a) => sum(a);", "export const total = (a) => total(a);"),
    ],
)
def test_the_fix_names_a_successor_that_differs_a_little(old, new):
    tree = {"a.js": 'import "./money.js";', "money.js": old}
    [refusal] = verify(delete("money.js"), write("cash.js", new), tree=tree).verdict.refusals
    assert refusal.fix.startswith("Import cash.js")
    assert refusal.operations


@pytest.mark.parametrize(
    ("path", "wrong", "right", "others"),
    [
        row("no extension for Node", "a.js", "./lib/money", "./lib/money.js", NODE),
        row("another extension", "a.js", "./lib/money.mjs", "./lib/money.js", NODE),
        row("letter case", "a.js", "./Lib/Money", "./lib/money", {}),
        row("letter case and no extension", "a.js", "./lib/Money", "./lib/money.js", NODE),
        row(
            "letter case behind an alias",
            "src/a.ts",
            "@/ui/button",
            "@/ui/Button",
            {**ALIASED, "src/ui/Button.tsx": ""},
        ),
        row("too shallow", "x/y/a.js", "../lib/money.js", "../../lib/money.js", {}),
        row("too deep", "x/a.js", "../b", "./b", {"x/b.js": ""}),
        row("a folder for Node", "a.js", "./db", "./db/index.js", {**NODE, "db/index.js": ""}),
    ],
)
def test_a_slip_is_mended_where_one_file_fits(path, wrong, right, others):
    tree = {path: "", "lib/money.js": MONEY, **others}
    assert mended(tree, write(path, f'import "{wrong}";'))[path] == f'import "{right}";'


@pytest.mark.parametrize(
    ("specifier", "files", "operations"),
    [
        row(
            "two copies",
            "./b",
            ["x/y/b.js"],
            [delete("x/y/b.js"), write("c.js", MONEY), write("d.js", MONEY)],
        ),
        row("other content", "./b", ["x/y/b.js"], [delete("x/y/b.js"), write("c.js", "export default 1;")]),
        row("a namesake of a deleted file", "./b", ["x/y/b.js", "x/b.js"], [delete("x/y/b.js")]),
        row("two depths", "./b", ["x/b.js", "b.js"], []),
        row("two letter cases", "./bb", ["x/y/Bb.js", "x/y/BB.js"], []),
        row("a script for a sheet", "./b.css", ["x/y/b.js"], []),
        row("only itself", "../a", [], []),
    ],
)
def test_nothing_is_guessed(specifier, files, operations):
    importer = write("x/y/a.js", f'import "{specifier}";')
    verdict = verify(importer, *operations, tree=dict.fromkeys(files, MONEY)).verdict
    assert not verdict.allowed
    assert operations_of(verdict) == []


@pytest.mark.parametrize(
    ("new", "was", "now"),
    [
        row("from a module", "shop/menu.py", "from shop.prices import TEA", "from shop.menu import TEA"),
        row(
            "dotted", "shop/menu.py", "import shop.prices\nshop.prices.TEA", "import shop.menu\nshop.menu.TEA"
        ),
        row("with as", "shop/menu.py", "import os, shop.prices as p", "import os, shop.menu as p"),
        row(
            "by name",
            "shop/menu.py",
            "from shop import prices\nf'é{prices.TEA}'",
            "from shop import menu\nf'é{menu.TEA}'",
        ),
        row("a BOM", "shop/menu.py", "\ufefffrom shop import prices\r\n", "\ufefffrom shop import menu\r\n"),
        row(
            "a taken name",
            "shop/menu.py",
            "from shop import prices\nmenu = 1",
            "from shop import menu as prices\nmenu = 1",
        ),
        row(
            "a name in __all__",
            "shop/menu.py",
            "from shop import prices\n__all__ = ['prices']",
            "from shop import menu as prices\n__all__ = ['prices']",
        ),
        row("out of its package", "menu.py", "from shop import prices\nprices.TEA", "import menu\nmenu.TEA"),
        row(
            "one of two",
            "bar/prices.py",
            "if 1:\r\n\tfrom shop import stock, prices\r\n",
            "if 1:\r\n\tfrom bar import prices\r\n\tfrom shop import stock\r\n",
        ),
        row(
            "in brackets",
            "bar/prices.py",
            "from shop import (\n  prices,\n  stock,\n)",
            "from bar import prices\nfrom shop import (\n  stock,\n)",
        ),
    ],
)
def test_python_follows_a_module(new, was, now):
    tree = {**SHOP, "a.py": was}
    assert mended(tree, *moved(tree, {"shop/prices.py": new}))["a.py"] == now


@pytest.mark.parametrize(
    ("moves", "path", "now"),
    [
        row("the module", {"shop/prices.py": "shop/data/menu.py"}, "shop/a.py", "from .data.menu import TEA"),
        row("the importer", {"shop/a.py": "shop/web/a.py"}, "shop/web/a.py", "from ..prices import TEA"),
        row("out of the package", {"shop/a.py": "a.py"}, "a.py", "from shop.prices import TEA"),
    ],
)
def test_a_relative_import_stays_so_within_its_package(moves, path, now):
    tree = {**SHOP, "shop/a.py": "from .prices import TEA"}
    assert mended(tree, *moved(tree, moves))[path] == now


def test_a_package_is_renamed():
    text = "import shop\nimport shop.prices\nfrom shop import stock\nprint(shop.prices.TEA, shop.__name__)\n"
    tree = {**SHOP, "a.py": text}
    moves = {path: path.replace("shop", "store") for path in SHOP}
    assert mended(tree, *moved(tree, moves))["a.py"] == text.replace("shop", "store")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        row("letter case", "from shop.Prices import TEA", "from shop.prices import TEA"),
        row("letter case of a package's module", "from shop import Prices", "from shop import prices"),
        row("letter case at the top", "from Rates import VAT", "from rates import VAT"),
        row("too few dots", "from .prices import TEA", "from ..prices import TEA"),
    ],
)
def test_a_slip_in_python(wrong, right):
    app = {"requirements.txt": "flask\n", "main.py": "import shop.web.a\n", "rates.py": "VAT = 1\n"}
    tree = {**SHOP, **app, "basemodo.toml": '[web]\ncommand = "python main.py"\n', "shop/web/a.py": ""}
    assert mended(tree, write("shop/web/a.py", wrong))["shop/web/a.py"] == right


def test_a_package_is_not_taken_for_a_module_in_another_letter_case():
    tree = {
        "requirements.txt": "flask\n",
        "Stripe.py": "",
        "basemodo.toml": '[web]\ncommand = "python main.py"',
    }
    verdict = verify(write("main.py", "import stripe\n"), tree=tree).verdict
    assert not verdict.allowed
    assert operations_of(verdict) == []


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        row("a script", "package.json", '{"scripts": {"start": "node %s.js"}}', "server.js", "src/web.js"),
        row("a server's module", "basemodo.toml", '[web]\ncommand = "gunicorn %s:app"', "app.py", "shop.py"),
        row(
            "a module that is run", "basemodo.toml", '[web]\ncommand = "python -m %s"', "jobs.py", "tasks.py"
        ),
    ],
)
def test_a_command_follows_its_file(path, text, old, new):
    tree = {path: text % old.partition(".")[0], old: "app = 1\n"}
    assert mended(tree, *moved(tree, {old: new}))[path] == text % new.partition(".")[0]


def test_an_import_is_not_pointed_at_a_module_that_lacks_its_type():
    tree = {"src/types.ts": "export type A = 1;\n", "src/a/lib.ts": MONEY}
    text = 'import type { B } from "./types";\nimport cents from "./Lib";\nexport const b: B = cents(1);\n'
    [refusal] = verify(write("src/a/main.ts", text), tree=tree).verdict.refusals
    assert not any("../types" in each.replacement for each in refusal.operations)
    [refusal] = verify(write("src/a/main.ts", text.replace("B", "A")), tree=tree).verdict.refusals
    assert any("../types" in each.replacement for each in refusal.operations)

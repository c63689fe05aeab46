"""Each case has an importer and a module. Node and Python run those that they can, and must agree."""

import json
import sys

import pytest

from guard import Codebase, File
from guard.testing import delete, verify, write
from tests.support.runtimes import really_fails

FAILS, REFUSED, WARNS, FINE = "fails", "refused", "warns", "fine"
USE, REQUIRE = 'import { a } from "./m.js";\nconsole.log(a);', 'const { a } = require("./m.js");\n'
FROM_CJS = USE.replace("m.js", "m.cjs")


def package(start, **more):
    return {"package.json": json.dumps({"scripts": {"start": start}, **more})}


def web(command):
    return {"basemodo.toml": f'[web]\ncommand = "{command}"\n'}


def outcome(tree):
    removed = [] if "index.html" in tree else [delete("index.html")]
    answer = verify(*removed, *(write(path, text) for path, text in tree.items()))
    verdict = answer.verdict
    found = {FAILS: answer.deploy.causes, REFUSED: verdict.refusals, WARNS: verdict.warnings}
    return next((name for name in found if any(each.code == "missing_export" for each in found[name])), FINE)


MODULES = [
    (USE, {"m.js": "export const b = 1;"}, FAILS),
    (USE, {"m.js": ""}, FAILS),
    (USE, {"m.js": "export default function a() {}"}, FAILS),
    (USE, {"m.js": "export {};\r\n/*\r\nexport const a = 1;\r\n*/"}, FAILS),
    (USE, {"m.js": "const a = 1;\nexport { a as b };"}, FAILS),
    (USE, {"m.js": "export const { a: b } = {};"}, FAILS),
    (USE, {"m.js": "export const b = 1, { c: [a = 2] } = { c: [] };"}, FINE),
    (USE, {"m.js": "\ufeffexport async function* a() {}"}, FINE),
    (USE, {"m.js": 'const b = 1; export { b as "a" };'}, FINE),
    (USE, {"m.js": 'export * as a from "./n.js";', "n.js": ""}, FINE),
    (USE, {"m.js": 'export * from "./n.js";', "n.js": "export let a;"}, FINE),
    (USE, {"m.js": 'export * from "./n.js";', "n.js": 'export * from "./m.js";'}, FAILS),
    (USE, {"m.js": 'export { a } from "./n.js";', "n.js": "export let b;"}, FAILS),
    ('import { join } from "./m.js";', {"m.js": 'export * from "node:path";'}, FINE),
    ('import a from "./m.js";', {"m.js": 'export * from "./n.js";', "n.js": "export default 1;"}, FAILS),
    ('import {\n  b, // c,\n  a as d,\n} from "./m.js";', {"m.js": "export let b;"}, FAILS),
    ('// import { a } from "./m.js";\nimport "./m.js";', {"m.js": ""}, FINE),
    (FROM_CJS, {"m.cjs": "exports.a = 1;"}, FINE),
    (FROM_CJS, {"m.cjs": "const a = 1, c = 2; module.exports = { b: c, a };"}, FINE),
    (FROM_CJS, {"m.cjs": "const a = 1; module.exports = { b: 2, a };"}, FAILS),
    (FROM_CJS, {"m.cjs": "const all = { a: 1 }; module.exports = all;"}, FAILS),
    (FROM_CJS, {"m.cjs": 'module.exports = require("./n.cjs");', "n.cjs": "exports.a = 1;"}, FINE),
    ('import a from "./m.cjs";', {"m.cjs": ""}, WARNS),
]
COMMONJS = [
    (REQUIRE + "a();", {"m.js": "exports.b = () => {};"}, FAILS),
    (REQUIRE + "a();", {"m.js": "function a() {}\nmodule.exports = a;"}, FAILS),
    (REQUIRE + "a();", {"m.js": "module.exports = { a() {} };"}, FINE),
    (REQUIRE + "a();", {"m.js": "function f() {}\nf.a = f;\nmodule.exports = f;"}, FINE),
    (REQUIRE + "a();", {"m.js": "Object.assign(exports, { a() {} });"}, FINE),
    (REQUIRE + "a();", {"m.js": "const all = module.exports = {}; all.a = () => {};"}, FINE),
    (REQUIRE + "a();", {"m.js": "module.exports = { ...{ a() {} } };"}, FINE),
    (REQUIRE + "() => a();", {"m.js": "module.exports = { b: 1 };"}, REFUSED),
    (REQUIRE + "if (a) a();", {"m.js": "module.exports = {};"}, WARNS),
    (REQUIRE + "a?.();", {"m.js": "module.exports = {};"}, WARNS),
    (REQUIRE + "console.log(a);", {"m.js": ""}, WARNS),
    ('const { a: b } = require("./m.js");\nnew b();', {"m.js": ""}, FAILS),
    ('const { a = 1 } = require("./m.js");\na.b;', {"m.js": ""}, FINE),
    ('const m = require("./m.js");\nm.a();', {"m.js": "exports.b = 1;"}, FAILS),
    ('const m = require("./m.js");\nm.a = () => {};\nm.a();', {"m.js": ""}, FINE),
]
FROM = "from m import a\n"
PYTHON = [
    (FROM, {"m.py": "class B:\n    def a(self): ...\n"}, FAILS),
    (FROM, {"m.py": "if __name__ == '__main__':\n    a = 1\n"}, FAILS),
    (FROM, {"m.py": "try:\n    import os as a\nexcept ImportError:\n    pass\n"}, FINE),
    (FROM, {"m.py": "def f():\n    global a\n    a = 1\nf()\n"}, FINE),
    (FROM, {"m.py": "def __getattr__(name):\n    return 1\n"}, FINE),
    (FROM, {"m.py": "globals()['a'] = 1\n"}, FINE),
    (FROM, {"m.py": "from n import *\n", "n.py": "a = 1\n"}, FINE),
    (FROM, {"m.py": "from n import *\n", "n.py": "__all__ = ['b']\na = b = 1\n"}, FAILS),
    (FROM, {"m.py": "from n import *\n", "n.py": "__all__ = []\n__all__ += ['a']\na = 1\n"}, FINE),
    (FROM, {"m/__init__.py": "", "m/a.py": ""}, FINE),
    (FROM, {"m/__init__.py": "from .n import *\n", "m/n.py": "b = 1\n"}, FAILS),
    ("from m import sep\n", {"m.py": "from os import *\n"}, FINE),
    ("from m import m\n", {"m.py": ""}, FAILS),
    (f"import m\nm.a = 1\n{FROM}", {"m.py": ""}, FINE),
    (f"try:\n    {FROM}except ImportError:\n    pass\n", {"m.py": ""}, FINE),
    (f"def f():\n    {FROM}", {"m.py": ""}, REFUSED),
    (f"from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    {FROM}", {"m.py": ""}, WARNS),
]


@pytest.mark.parametrize(
    ("kind", "main", "others", "expected"),
    [*(("module", *case) for case in MODULES), *(("commonjs", *case) for case in COMMONJS)],
)
def test_node_agrees(tmp_path, kind, main, others, expected):
    tree = {**package("node main.js", type=kind), "main.js": main, **others}
    assert outcome(tree) == expected
    assert really_fails(tmp_path, tree, "node", "main.js") == (expected == FAILS)


@pytest.mark.parametrize(("main", "others", "expected"), PYTHON)
def test_python_agrees(tmp_path, main, others, expected):
    tree = {"requirements.txt": "flask\n", **web("python main.py"), "main.py": main, **others}
    assert outcome(tree) == expected
    assert really_fails(tmp_path, tree, sys.executable, "-S", "main.py") == (expected == FAILS)


@pytest.mark.parametrize(
    ("main", "is_verbatim", "expected"),
    [
        ('import { a } from "./m"; a();', False, FAILS),
        ('import { a } from "./m"; let b: a;', False, WARNS),
        ('import { a } from "./m"; let b: a;', True, FAILS),
        ('import type { a } from "./m";', True, WARNS),
        ('import { T } from "./m"; let b: T;', False, FINE),
        ('import { T } from "./m"; let b: T;', True, FAILS),
        ('export { T } from "./m";', False, FAILS),
        ('export { type T } from "./m";', True, FINE),
    ],
)
def test_what_typescript_drops(main, is_verbatim, expected):
    config = json.dumps({"compilerOptions": {"verbatimModuleSyntax": is_verbatim}})
    files = {
        "index.html": '<script type="module" src="/main.ts"></script>',
        "tsconfig.json": config,
        "main.ts": main,
        "m.ts": "export interface T {}",
    }
    listed = {"scripts": {"build": "vite build"}, "devDependencies": {"vite": "^8.0.0"}}
    assert outcome({"package.json": json.dumps(listed), **files}) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "A.vue",
            '<script setup lang="ts">import { a } from "./m";</script><template>{{ a }}</template>',
            REFUSED,
        ),
        ("A.svelte", '<script lang="ts">import { a } from "./m"; let b: a;</script>', WARNS),
        ("A.astro", '---\nimport { a } from "./m";\n---\n<p>{a}</p>', REFUSED),
        ("a.ts", 'import B from "./B.vue"; B();', FINE),
        ("a.ts", 'import { B } from "./B.vue"; B();', REFUSED),
    ],
)
def test_components(path, text, expected):
    assert outcome({path: text, "m.ts": "export {};", "B.vue": "<template><p /></template>"}) == expected


def test_a_change_to_the_exporter_is_refused_at_its_importers():
    tree = {"a.js": '\nimport { price } from "./b.js";\nprice();', "b.js": 'export * from "./c.js";'}
    tree["c.js"] = "export function price() {}"
    (found,) = verify(write("c.js", "export function prices() {}"), tree=tree).verdict.refusals
    assert (found.code, found.path, found.line) == ("missing_export", "a.js", 2)
    assert "`prices`" in found.fix


def test_an_old_fault_refuses_nothing():
    tree = {"a.py": "from b import c\n", "b.py": ""}
    assert verify(write("b.py", "d = 1\n"), tree=tree).verdict.allowed


def test_the_name_that_a_server_takes():
    tree = {"requirements.txt": "flask\ngunicorn\n", **web("gunicorn web:app")}
    assert outcome({**tree, "web.py": "application = print\n"}) == FAILS
    assert outcome({**tree, "web.py": "app = print\n"}) == FINE


def test_the_names_that_a_file_takes():
    texts = {
        "a.ts": 'import b, { c as d } from "./m";',
        "m.ts": "",
        "a.py": "import m\nfrom m import c",
        "m.py": "",
    }
    code = Codebase({path: File(text.encode()) for path, text in texts.items()})
    exports = code.exports
    assert exports.taken("a.ts", "m.ts") == {"default", "c"}
    assert exports.taken("a.py", "m.py") == {"*", "c"}


@pytest.mark.parametrize(
    ("wanted", "is_refused"), [("^8.0.0", True), ("^8.0.0 || ^7.0.0", False)], ids=["Vite 8", "Vite 8 or 7"]
)
def test_an_unused_name_fails_only_if_the_bundler_is_surely_strict(wanted, is_refused):
    files = {
        "package.json": json.dumps({"scripts": {"build": "vite build"}, "devDependencies": {"vite": wanted}}),
        "index.html": '<script type="module" src="/main.js"></script>',
        "main.js": 'import { absent } from "./m.js";',
        "m.js": "export const a = 1;",
    }
    assert (outcome(files) == "fails") is is_refused


@pytest.mark.parametrize(
    ("block", "is_refused"),
    [
        pytest.param("pytest.raises(ImportError)", False, id="pytest"),
        pytest.param("self.assertRaises(ImportError)", False, id="unittest"),
        pytest.param("open('a')", True, id="any other"),
    ],
)
def test_a_test_may_expect_an_import_to_fail(block, is_refused):
    test = f"import pytest\n\ndef test_gone(self):\n    with {block}:\n        from shop import gone\n"
    refusals = verify(write("test_shop.py", test), tree={"shop.py": "TEA = 1\n"}).verdict.refusals
    assert [each.code for each in refusals] == (["missing_export"] if is_refused else [])

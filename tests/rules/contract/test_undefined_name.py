"""Each case is a small App. Python, Node and Bun run those that they can, and must agree."""

import json
import random
import sys

import pytest

from guard.testing import delete, verify, write
from tests.support.runtimes import really_fails

FAILS, WARNS, FINE = "fails", "warns", "fine"
NO_PAGE = delete("index.html")


def web(command):
    return {"requirements.txt": "gunicorn\n", "basemodo.toml": f'[web]\ncommand = "{command}"\n'}


def package(scripts, **more):
    return {"package.json": json.dumps({"scripts": scripts, **more})}


def own(findings):
    return [each for each in findings if each.code == "undefined_name"]


def outcome(tree):
    answer = verify(NO_PAGE, *(write(path, text) for path, text in tree.items()))
    assert len(own(answer.deploy.causes)) == len(own(answer.verdict.refusals))
    return FAILS if own(answer.deploy.causes) else WARNS if own(answer.verdict.warnings) else FINE


PYTHON = [
    ("print(os.sep)", {}, FAILS),
    ("\ufeffimport sys\r\n\r\nprint(os.sep)\r\n", {}, FAILS),
    ("print(a)\na = 1", {}, FAILS),
    ("a += 1", {}, FAILS),
    ("@route\ndef f(): pass", {}, FAILS),
    ("def f(a=b): pass", {}, FAILS),
    ("class A:\n    b = c", {}, FAILS),
    ("class A:\n    b = 1\n    c = [b for b in [b]]", {}, FINE),
    ("class A:\n    b = 1\nprint(b)", {}, FAILS),
    ("def f(): return a", {}, WARNS),
    ("def f(): return a\nf()", {}, FAILS),
    ("def f(): return a\na = 1\nf()", {}, FINE),
    ("def f(): yield a\nf()", {}, WARNS),
    ("def f():\n    if True: return\n    a\nf()", {}, WARNS),
    ("def f():\n    global a\n    a = 1\nf()\nprint(a)", {}, FINE),
    ("try:\n    unicode\nexcept NameError:\n    pass", {}, FINE),
    ("from contextlib import suppress\nwith suppress(Exception):\n    a", {}, WARNS),
    ("import sys\nif not sys.argv:\n    a", {}, WARNS),
    ("print(1 or a, (b := 1) + b)", {}, WARNS),
    ("a = a['b'] = {}", {}, FINE),
    ("match [1]:\n    case [a]: pass\nprint(a)", {}, FINE),
    ("globals()['a'] = 1\nprint(a)", {}, FINE),
    ("import m\nprint(a)", {"m.py": "import builtins\nbuiltins.a = 1"}, FINE),
    ("from os.path import *\nprint(join)", {}, FINE),
    ("from m import *\nprint(a)", {"m.py": "a = 1"}, FINE),
    ("from m import *\nprint(a)", {"m.py": "b = 1"}, FAILS),
    ("import m", {"m.py": "if __name__ == '__main__':\n    a"}, WARNS),
    ("if __name__ == '__main__':\n    a", {}, FAILS),
    ("", {"m.py": "a"}, WARNS),
    ("import m", {"m.py": "import n\na = 1", "n.py": "from m import a"}, FAILS),
    ("import m", {"m.py": "a = 1\nimport n", "n.py": "from m import a"}, FINE),
    ("import n", {"m.py": "import n\na = 1", "n.py": "from m import a"}, FINE),
    ("import m", {"m.py": "import n\na = 1", "n.py": "import m\nm.a"}, FAILS),
    ("import m", {"m.py": "import n\na = 1", "n.py": "import m\ndef f(): return m.a"}, FINE),
    ("import p", {"p/__init__.py": "from . import m", "p/m.py": "from . import m"}, FINE),
    ("import p", {"p/__init__.py": "from . import m\ndb = 1", "p/m.py": "from p import db"}, FAILS),
]


@pytest.mark.parametrize(("main", "others", "expected"), PYTHON)
def test_python_agrees(tmp_path, main, others, expected):
    tree = {**web("python main.py"), "main.py": main, **others}
    assert outcome(tree) == expected
    assert really_fails(tmp_path, tree, sys.executable, "-S", "main.py") == (expected == FAILS)


def test_python_agrees_on_random_cycles(tmp_path):
    rng, seen = random.Random(12), set()
    for count in range(20):
        tree = {**web("python main.py"), "main.py": "import a"}
        for name in "abc":
            others = rng.sample(sorted(set("abc") - {name}), rng.randint(1, 2))
            forms = ("import {0}", "import {0}; {0}.{0}_value", "from {0} import {0}_value")
            lines = [f"{name}_value = 1", *(rng.choice(forms).format(other) for other in others)]
            tree[f"{name}.py"] = "\n".join(rng.sample(lines, len(lines)))
        (folder := tmp_path / str(count)).mkdir()
        seen.add(fails := really_fails(folder, tree, sys.executable, "-S", "main.py"))
        assert (outcome(tree) == FAILS) == fails, tree
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("version", "first", "expected"),
    [("3.12", "", FAILS), ("3.14", "", WARNS), ("3.12", "from __future__ import annotations\n", WARNS)],
)
def test_an_annotation_counts_where_python_evaluates_it(version, first, expected):
    tree = {**web("gunicorn main:f"), ".python-version": version, "main.py": first + "def f(a: List): pass"}
    assert outcome(tree) == expected


@pytest.mark.parametrize(("served", "expected"), [("main:make()", FAILS), ("main:make", WARNS)])
def test_a_factory_counts_if_the_server_calls_it(served, expected):
    assert outcome({**web(f"gunicorn '{served}'"), "main.py": "def make():\n    return Flask()"}) == expected


LATE = 'import "./n.js";\nexport const a = 1;\nexport function f() {}'
SCRIPTS = [
    ("module", "express();", {}, FAILS),
    ("module", 'require("fs");', {}, FAILS),
    ("module", "console.log(__dirname);", {}, FAILS),
    ("module", 'const __dirname = ".";\nconsole.log(__dirname);', {}, FINE),
    ("module", 'export const f = () => require("fs");', {}, WARNS),
    ("module", "console.log(a);\r\nconst a = 1;", {}, FAILS),
    ("module", "f(a);\nvar a;\nfunction f() {}", {}, FINE),
    ("module", "{ let a; }\nconsole.log({ a });", {}, FAILS),
    ("module", "function f() { a; }", {}, WARNS),
    ("module", "function f() { a(); }\nf();", {}, FAILS),
    ("module", "async function f() { a(); }\nf().catch(() => {});", {}, WARNS),
    ("module", "try { a(); } catch ({ message }) { message; }", {}, WARNS),
    ("module", 'if (typeof a !== "undefined") a();', {}, FINE),
    ("module", "await (0, String)(1);", {}, FINE),
    ("module", "console.a?.(b);", {}, WARNS),
    ("module", 'localStorage.getItem("a");', {}, FAILS),
    ("module", "document.title = 1;", {}, FAILS),
    ("module", 'import "./m.js";\na();', {"m.js": "globalThis.a = () => {};"}, FINE),
    ("module", 'import "./m.js";', {"m.js": LATE, "n.js": 'import { a } from "./m.js"; [a];'}, FAILS),
    ("module", 'import "./n.js";', {"m.js": LATE, "n.js": 'import { a } from "./m.js"; [a];'}, FINE),
    ("module", 'import "./m.js";', {"m.js": LATE, "n.js": 'import { f } from "./m.js"; f();'}, FINE),
    ("commonjs", 'require("fs");\nmodule.exports = __dirname;', {}, FINE),
    ("commonjs", 'require("./m.js");', {"m.js": "module.exports = router;"}, FAILS),
    ("commonjs", "a = 1;\nconsole.log(a);", {}, FINE),
    ("commonjs", 'process.on("uncaughtException", () => {});\na();', {}, WARNS),
    ("commonjs", "", {"public/page.js": "chart.draw();"}, FINE),
]


@pytest.mark.parametrize(("kind", "main", "others", "expected"), SCRIPTS)
def test_node_agrees(tmp_path, kind, main, others, expected):
    tree = {**package({"start": "node main.js"}, type=kind), "main.js": main, **others}
    assert outcome(tree) == expected
    assert really_fails(tmp_path, tree, "node", "main.js") == (expected == FAILS)


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ('require("fs");\nconsole.log(__dirname, Bun.version);', FINE),
        ("enum A { b }\nconst c: Absent<D> = A.b as E;", FINE),
        ("const app: App = new Hono();", FAILS),
    ],
)
def test_bun_agrees(tmp_path, main, expected):
    tree = {**package({"start": "bun main.ts"}, type="module"), "main.ts": main}
    assert outcome(tree) == expected
    assert really_fails(tmp_path, tree, "bun", "main.ts") == (expected == FAILS)


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("src/pages/index.astro", "const posts = await getCollection();", FAILS),
        ("src/pages/index.astro", "const { title } = Astro.props;", FINE),
        ("src/pages/[id].astro", "const posts = await getCollection();", WARNS),
        ("src/components/Card.astro", 'import a from "astro:content";\nformat(a);', WARNS),
    ],
)
def test_astro_runs_the_front_matter_of_static_pages(path, code, expected):
    listed = package({"build": "astro build"}, dependencies={"astro": "^5.0.0"})
    assert outcome({**listed, path: f"---\n{code}\n---\n<p>Some words</p>\n"}) == expected


@pytest.mark.parametrize(
    ("template", "layout", "expected"),
    [
        ("<Footer />", "", FAILS),
        ("<p>{title}</p>", "", FAILS),
        ("<p>{null}{Astro.url}{Date.now()}</p><!-- {a} <A /> -->{/* <A /> */}", "", FINE),
        ("{[].map((A) => <p><A />{A.b}</p>)}", "", FINE),
        ("<style>p {color}</style><p is:raw>{a}</p>", "", FINE),
        ("<Base><Footer /></Base>", "<main><slot /></main>", FAILS),
        ("<Base><Footer /></Base>", "{false && <slot />}", FINE),
        ('<Base><p slot="a"><Footer /></p></Base>', "<slot />", FINE),
        ("<Base />", "---\ndocument.title;\n---", FAILS),
        ("{false && <Base />}", "---\ndocument.title;\n---", FINE),
        ("<Base />", "<script>document.title;</script>", FINE),
    ],
)
def test_astro_renders_what_no_condition_hides(template, layout, expected):
    listed = package({"build": "astro build"}, dependencies={"astro": "^5.0.0"})
    page = f'---\nimport Base from "../Base.astro";\n---\n{template}'
    assert outcome({**listed, "src/pages/index.astro": page, "src/Base.astro": layout}) == expected


def test_the_fix_gives_back_a_lost_import():
    tree = {**web("python main.py"), "main.py": "from os import sep\n\nprint(sep)\n"}
    answer = verify(NO_PAGE, write("main.py", "\nprint(sep)\n"), tree=tree)
    (found,) = answer.verdict.refusals
    assert (found.code, found.path, found.line) == ("undefined_name", "main.py", 2)
    assert "`from os import sep`" in found.fix
    assert answer.deploy.forecast == "web_exited"


@pytest.mark.parametrize("padding", [pytest.param(0, id="small"), pytest.param(300_000, id="large")])
def test_a_changed_file_keeps_its_old_fault_whatever_its_size(padding):
    def module(text):
        return f"export {{}};\n{text}\n//{'x' * padding}\n"

    tree = {"a.js": module("lost();")}
    kept = verify(write("a.js", module("lost(1);")), tree=tree).contract
    assert (kept.introduced.total, [each.code for each in kept.existing.items]) == (0, ["undefined_name"])
    mended = verify(write("a.js", module("1;")), tree=tree).contract
    assert mended.resolved.total == (0 if padding else 1)


def test_an_old_fault_is_forecast_and_refuses_nothing():
    answer = verify(
        NO_PAGE, write("other.py", "a = 1\n"), tree={**web("python main.py"), "main.py": "print(sep)\n"}
    )
    assert answer.verdict.allowed
    assert own(answer.deploy.causes)


@pytest.mark.parametrize("path", ["main.py", "other.py"])
def test_a_change_that_makes_an_old_fault_run_is_refused(path):
    tree = {**web("python main.py"), "main.py": "import other\n", "other.py": "def f():\n    a\n"}
    call = "other.f()\n" if path == "main.py" else "f()\n"
    assert own(verify(NO_PAGE, write(path, tree[path] + call), tree=tree).verdict.refusals)

"""What a tool or a version of Python rejects, although a grammar accepts it, and the other way round."""

import json

import pytest

from guard.testing import codes, verify, write
from tests.support.runtimes import really_fails

VITE = {"package.json": '{"devDependencies": {"vite": "7"}}'}
VITE_8 = {"package.json": '{"devDependencies": {"vite": "^8.0.0"}}'}
TWO_IMPORTS = 'import fs from "node:fs";\nimport fs from "node:fs";\nfs.existsSync("a");\n'
# Each is a module for Node, with whether Node takes it.
MODULES = {
    "const a = 1;\nconst a = 2;": False,
    "function f() { let { a, b: [c] } = {}; class c {} }": False,
    "export function f(a) { const a = 1; }": False,
    "switch (1) { case 1: let a; case 2: let a; }": False,
    "export function f() {}\nfunction f() {}": False,
    "export const a = 1;\nexport { a };": False,
    "export default 1;\nexport default 2;": False,
    "function f() { await g(); }": False,
    "async function f() { [].map((a) => await a); }": False,
    "function f() { for await (const a of []); }": False,
    'if (1) { import "node:fs"; }': False,
    "const a: number = 1;": False,
    "const a = <p />;": False,
    "const a = {\n  b: 1 // One.\n  c: 2,\n};": False,
    "const a = [\n  { b: 1 }\n  { b: 2 },\n];": False,
    "const a = {\n  b: {\n    c: 'd',\n  }\n  e() {},\n};": False,
    TWO_IMPORTS: False,
    "var a; var a; function f(b) { var b; function g() {} function g() {} }": True,
    "const a = 1; { const a = 2; } for (const a of []) { const a = 3; }": True,
    "const { a: b, c = b } = {}, a = 1; export { a, a as d, b as null };": True,
    "const a = 1; await a; const b = { async *c() { await a; }, [await a]() {} };": True,
    "const f = async (a = () => 1) => await a; const g = function g() { const g = 1; };": True,
}


def started(command, **package):
    return {"package.json": json.dumps({"scripts": {"start": command}, **package})}


def page(path):
    return {**VITE, "index.html": f'<script type="module" src="/{path}"></script>'}


def flask(version):
    app = "from flask import Flask\nimport shop\napp = Flask(__name__)\n"
    return {"requirements.txt": "flask\n", ".python-version": version, "app.py": app}


def outcome(tree, path, text):
    """The error that is forecast, or else `refused` or `warned`. None if the syntax gets no finding."""
    verdict = verify(write(path, text), tree=tree).verdict
    for finding in verdict.refusals:
        if finding.code == "syntax_error":
            return finding.details.get("fails", "refused")
    return "warned" if "possible_syntax_error" in codes(verdict.warnings) else None


@pytest.mark.parametrize(("text", "is_valid"), MODULES.items())
def test_it_agrees_with_node(text, is_valid, tmp_path):
    assert really_fails(tmp_path, {"a.mjs": text}, "node", "--check", "a.mjs") != is_valid
    assert outcome(started("node a.mjs"), "a.mjs", text) == (None if is_valid else "web_exited")


@pytest.mark.parametrize(
    ("tree", "path", "text", "expected"),
    [
        (started("bun a.ts"), "a.ts", TWO_IMPORTS, None),
        (started("bun a.js"), "a.js", "const a: number = 1;", "web_exited"),
        (started("node a.ts"), "a.ts", "enum A { b }", "web_exited"),
        (started("node a.js", type="commonjs"), "a.js", "export {};", "web_exited"),
        (started("node a.js", engines={"node": "18"}), "a.js", "export {};", "web_exited"),
        (started("node a.js"), "a.js", "export {};", None),
        (started("node a.cjs"), "a.cjs", "await f();", "web_exited"),
        (started("node a.js"), "a.js", "```js\nf();\n```\n", "web_exited"),
        (started("node a.js") | {"a.js": 'require("./b.json");'}, "b.json", '{"a": 1,}', "web_exited"),
        (started("node a.js") | {"a.js": ""}, "b.json", '{"a": 1,}', None),
        (started("node a.js") | {"a.js": ""}, "package.json", "{", "build_failed"),
        (page("a.js"), "a.js", "f(<p />);", "build_failed"),
        (page("a.js") | {"vite.config.js": "f({ loader: 'jsx' });"}, "a.js", "f(<p />);", None),
        (page("a.jsx"), "a.jsx", TWO_IMPORTS, "build_failed"),
        (page("a.ts"), "a.ts", TWO_IMPORTS, None),
        (page("a.ts") | VITE_8, "a.ts", TWO_IMPORTS, "build_failed"),
        (page("a.tsx"), "a.tsx", "f(<p>a</b>);", "build_failed"),
        ({"uv.lock": ""}, "pyproject.toml", "[project]\na = 1\na = 2\n", "build_failed"),
        (flask("3.13"), "shop.py", "def f():\n    await g()\n", "web_exited"),
        (flask("3.13"), "shop.py", "def f[T](a: T):\n    a = f'{a['b']}'\nreturn a\n", "web_exited"),
        (flask("3.13"), "shop.py", "try:\n    pass\nexcept A, B:\n    pass\n", "web_exited"),
        (flask("3.14"), "shop.py", "try:\n    t'{a}'\nexcept A, B:\n    pass\n", None),
        (flask("3.9"), "shop.py", "match a:\n    case 1:\n        pass\n", "web_exited"),
        (flask("3.11"), "shop.py", "type A = int\n", "web_exited"),
        (flask("3.11"), "tool.py", "type A = int\n", None),
    ],
)
def test_the_tool_that_loads_a_file_decides(tree, path, text, expected):
    assert outcome(tree, path, text) == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.tsx", "function A() {\n  return (<div><div>a</div>);\n}\n"),
        ("a.tsx", "const a = <div>a</div></div>;\n"),
        ("a.tsx", "const a = (<A />\n<B />);\n"),
        ("a.jsx", "const a = <form><input name='a'></form>;\n"),
        ("a.ts", "const a = <p>Hi there</p>;\n"),
        ("a.ts", "1\timport a from 'a';\n2\t\n3\ta();\n"),
        ("a.vue", "<script setup>\nconst a = 1;\nconst a = 2;\n</script>\n"),
        ("a.py", "```python\na = 1\n```\n"),
        ("a.py", "def f(a, a):\n    pass\n"),
        ("a.py", "if a\n    pass\nb = 1\n"),
        ("a.json", '```json\n{"a": 1}\n```\n'),
    ],
)
def test_what_every_tool_rejects_is_refused_anywhere(path, text):
    assert outcome({}, path, text) == "refused"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.tsx", "const a = <a href='?a=1&b=2'>Shipping & returns &amp; Q&A</a>;"),
        ("a.ts", "export type * from 'a';\nexport type * as b from 'b';"),
        ("a.ts", "export { a } from 'a' with { type: 'json' };"),
        ("a.ts", "interface A<in out T, out U> { a: import('a').B<T>[] }"),
        ("a.svelte", "<script module>const a = 1;</script>\n<script>const a = 2;</script>"),
        ("a.d.ts", "export default function (): {\n  a: 1;\n};"),
        (
            "a.ts",
            "export function f(): void;\nexport function f(a?: 1) {}\nexport namespace f { export let a; }",
        ),
        ("a.ts", "export interface A {}\nexport class A {}\nexport type B = 1;\nexport const B = 1;"),
        ("a.ts", "import { A } from 'a';\nconst A = 1;\ndeclare module 'b' { import c from 'c'; }"),
        ("a.ts", "export default function f(): void;\nexport default function f() {}"),
        ("a.py", "class A[\n    T = int,\n]:\n    b = t'{f'{c['d']}'}'\n"),
    ],
)
def test_valid_code_gets_no_finding(path, text):
    assert outcome({}, path, text) is None


@pytest.mark.parametrize(
    ("version", "expected"),
    [pytest.param("19", "web_exited", id="before Node 20"), pytest.param("20", None, id="from Node 20")],
)
def test_node_tells_a_module_by_its_syntax_from_version_20(version, expected):
    assert outcome(started("node a.js", engines={"node": version}), "a.js", "export {};") == expected


@pytest.mark.parametrize(
    ("path", "text", "start"),
    [
        pytest.param("a.js", "let Markdown; let Markdown;", "Remove or rename", id="a name is not a cause"),
        pytest.param("a.js", "function f() { await g(); }", "Put `async`", id="await in JavaScript"),
        pytest.param("a.py", "def f():\n    await g()\n", "Put `async`", id="await in Python"),
        pytest.param("a.js", "f(<p />);", "Move the JSX", id="a trait"),
        pytest.param("a.py", "```python\na = 1\n```\n", "Write the file again", id="a fence"),
    ],
)
def test_the_fix_goes_by_the_cause(path, text, start):
    verdict = verify(write(path, text), tree=started("node a.js") | {"a.js": ""}).verdict
    assert next(each.fix for each in verdict.refusals if each.code == "syntax_error").startswith(start)


def test_an_old_fault_is_forecast_and_not_refused():
    answer = verify(write("b.js", ""), tree=started("node a.js") | {"a.js": "let a; let a;"})
    assert (answer.verdict.allowed, answer.deploy.forecast) == (True, "web_exited")


def test_a_parse_that_is_ended_does_not_pass():
    verdict = verify(write("a.py", "def f():\n    pass\n" + "    # note\n" * 50_000)).verdict
    assert codes(verdict.refusals) == ["contract_unverified"]

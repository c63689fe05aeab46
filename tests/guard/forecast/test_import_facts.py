"""What the readers say about each import: its form, whether a compiler drops it, and when it runs."""

import pytest

from guard.syntax.javascript.reader import read_script
from guard.syntax.javascript.trees import as_typescript
from guard.syntax.read import read


def only_import(path, text):
    (found,) = read(path, text.encode()).imports
    return found


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ('import a from "./a";', "import"),
        ('export * from "./a";', "reexport"),
        ('require("./a");', "require"),
        ('import a = require("./a");', "require"),
        ('await import("./a");', "dynamic"),
        ('new Worker(new URL("./a", import.meta.url), { type: "module" });', "worker"),
        ("const port = new SharedWorker(new URL('./a', import.meta.url)).port;", "worker"),
    ],
)
def test_form(text, form):
    found = only_import("m.ts", text)
    assert (found.specifier, found.form) == ("./a", form)


@pytest.mark.parametrize(
    ("rest", "erased"),
    [
        ("", "unused"),
        ("let x: A; // A", "unused"),
        ("let x: typeof A.b, y: A.B; x.A('A');", "unused"),
        ("class B implements A {}", "unused"),
        ("export type { A };", "unused"),
        ("export { A } ;", ""),
        ("function f(A) { return A; }", "unused"),
        ("function f({ A }) { return A; } A();", ""),
        ("type F = (A: A) => void; new A();", ""),
        ("class B extends A {}", ""),
        ("const x = { A };", ""),
        ("const x = <A.B />;", ""),
        ("const x = <A />;", ""),
    ],
)
def test_typescript_drops_an_import_whose_value_is_unused(rest, erased):
    assert only_import("m.tsx", f'import {{ B as A }} from "./a";\n{rest}').erased == erased
    assert only_import("m.js", 'import { A } from "./a";').erased == ""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("m.ts", 'import type A from "./a";'),
        ("m.ts", 'export { type A } from "./a";'),
        ("m.ts", 'let a: import("./a").A;'),
        ("m.ts", 'let a = b as typeof import("./a");'),
        ("m.ts", 'declare module "b" { import "./a"; }'),
        ("m.py", "if TYPE_CHECKING:\n    import a\n"),
    ],
)
def test_imports_for_types(path, text):
    assert only_import(path, text).erased == "type"


def test_a_template_uses_names():
    script = as_typescript(b'import A from "./a"; import B from "./b";')
    assert [each.erased for each in read_script(script, b"<A />").imports] == ["", "unused"]


@pytest.mark.parametrize(
    ("path", "text", "conditional", "within"),
    [
        ("m.js", 'const p = a || 1\nrequire("./a")', False, ""),
        ("m.js", 'a && f(require("./a"))', True, ""),
        ("m.js", 'if (a) {} else require("./a")', True, ""),
        ("m.js", 'switch (a) { default: require("./a") }', True, ""),
        ("m.js", 'const main = async () => { require("./a") }', False, "main"),
        ("m.js", 'function main() { if (a) return; require("./a") }', True, "main"),
        ("m.js", 'function main() { f(() => require("./a")) }', False, ""),
        ("m.js", 'const = ) ; require("./a")', True, ""),
        ("m.py", "def make():\n    if a: pass\n    import a\n", False, "make"),
        ("m.py", "class A:\n    def make(self):\n        import a\n", False, ""),
        ("m.py", "if __name__ == '__main__':\n    import a\n", False, "__main__"),
        ("m.py", "if __name__ == '__main__':\n    pass\nelse:\n    import a\n", True, ""),
        ("m.py", "for a in b:\n    import a\n", True, ""),
    ],
)
def test_when_an_import_runs(path, text, conditional, within):
    found = only_import(path, text)
    assert (found.conditional, found.within) == (conditional, within)

"""What follows from the one binding of a script's names."""

import pytest

from guard.syntax.javascript.binder import Reach
from guard.syntax.javascript.exports import script_exports
from guard.syntax.javascript.language import TYPESCRIPT
from guard.syntax.javascript.names import names_in
from guard.syntax.read import read

USES = {
    "a computed key": ("class A { [x.key]() {} }", ""),
    "an interface's computed key": ("interface A { [x.key]: 1 }", "unused"),
    "an ambient namespace's export": ("declare namespace A { export { x }; }", "unused"),
    "an export": ("export { x };", ""),
    "a type's export": ("export type { x };", "unused"),
    "a parameter that hides it": ("function f(x) { return x; }", "unused"),
    "a value of the same name": ("const x = 1; f(x);", "unused"),
    "a use after it is hidden": ("function f(x) {} g(x);", ""),
    "an enum's member": ("function f(x) {} enum A { a = x }", ""),
    "a namespace's body": ("function f(x) {} namespace A { g(x); }", ""),
    "a parameter's decorator": ("function f(x) {} class A { constructor(@Inject(x) a) {} }", ""),
    "a test of its type": ("function f(x) {} g(typeof x);", ""),
}


@pytest.mark.parametrize(("code", "erased"), USES.values(), ids=USES)
def test_an_import_is_dropped_unless_its_value_is_used(code, erased):
    [found] = read("a.ts", f'import {{ x }} from "./x";\n{code}'.encode()).imports
    assert found.erased == erased


def test_an_abstract_class_does_not_exist_before_its_line():
    assert names_in(b"export abstract class A {}", TYPESCRIPT, Reach.LOAD).late == {"A"}


def test_an_ambient_constant_is_never_used_too_early():
    names = names_in(b"f(A, B); declare const A: 1; const B = 1;", TYPESCRIPT, Reach.LOAD)
    assert [use.name for use in names.early] == ["B"]


def test_a_name_in_a_namespace_may_be_a_member_from_elsewhere():
    names = names_in(b"namespace A { inside(); } outside();", TYPESCRIPT, Reach.ALL)
    assert [use.name for use in names.free] == ["outside"]


def test_an_alias_exports_only_its_own_name():
    assert script_exports(b"export import a = B.c;", TYPESCRIPT).values == {"a"}

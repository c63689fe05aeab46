"""The names that a Python module binds, against the interpreter's own table of symbols."""

import symtable

import pytest

from guard.syntax.python.actions import Verb, module_actions
from guard.syntax.python.binder import makes_names, python_exports
from guard.syntax.python.language import PYTHON

MODULES = {
    "imports": "import a.b, c.d as e\nfrom f import g, h as i\n",
    "definitions": "def f(x):\n    y = x\nclass C:\n    z = 1\ng = lambda w: w\n",
    "targets": "for a, *b in []:\n    pass\nwith open(a) as c:\n    pass\n",
    "a handler": "try:\n    pass\nexcept OSError as d:\n    pass\n",
    "patterns": "match 1:\n    case {'k': a, **b}:\n        pass\n    case [*c]:\n        pass\n",
    "a comprehension": "a = [(b := c) for c in []]\n",
    "a global": "def f():\n    if f:\n        global a\n        a = 1\n",
    "the word global in a comment": "# The global settings are here.\na = 1\n",
}


def _known_to_python(table):
    own = {each.get_name() for each in table.get_symbols() if each.is_declared_global()}
    if table.get_type() == "module":
        own |= {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
    return own.union(*map(_known_to_python, table.get_children()))


@pytest.mark.parametrize("source", MODULES.values(), ids=MODULES)
def test_exports_and_actions_bind_what_python_does(source):
    expected = _known_to_python(symtable.symtable(source, "module.py", "exec"))
    actions = module_actions(source.encode(), PYTHON, False)
    assert python_exports(source.encode(), PYTHON).values == expected
    assert {each.name for each in actions if each.verb not in (Verb.USE, Verb.CALL)} == expected


@pytest.mark.parametrize(
    "test", ['__name__ == "__main__"', '"__main__" == __name__'], ids=["usual", "reversed"]
)
def test_what_only_a_script_binds_is_not_exported(test):
    assert python_exports(f"if {test}:\n    a = 1\nelse:\n    b = 1\n".encode(), PYTHON).values == {"b"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        pytest.param(b"globals ().update(more)", True, id="globals"),
        pytest.param(b"dynaconf.DjangoDynaconf(__name__)", True, id="dynaconf"),
        pytest.param(b"asyncio.create_subprocess_exec(program)", False, id="the end of another name"),
    ],
)
def test_a_module_may_make_names(source, expected):
    assert makes_names(source) is expected
    assert python_exports(source, PYTHON).is_open is expected

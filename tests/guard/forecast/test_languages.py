import re
import subprocess
import sys
from pathlib import Path

import pytest

from guard import Control, File, Guard, is_test, language_of
from guard.forecast.needs import bodies_needed
from guard.imports.protocol import Resolver
from guard.imports.table import RESOLVERS, resolver_of
from guard.imports.target import MISSING, own
from guard.project.layout import join
from guard.syntax.language import Language, load
from guard.syntax.reading import Import, Reading
from guard.syntax.table import LANGUAGES
from tests.support.resolvers import codebase


def read_toy(data):
    return Reading(tuple(Import(use[1].decode(), use.start(1)) for use in re.finditer(rb"use (\S+)", data)))


class ToyResolver(Resolver):
    def resolve(self, lookup):
        found = self._layout.find(join(lookup.folder, f"{lookup.specifier}.toy"))
        return own(found) if found else MISSING


TOY = Language("toy", (".toy",), f"{__name__}:read_toy", r"check_\w+\.toy")
MANUAL = Path(__file__).parents[3] / "docs/library.md"
APP = {"tax.toy": "", "cart.toy": "use tax", "check_cart.toy": "use cart", "other.js": ""}


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setitem(LANGUAGES, ".toy", TOY)
    monkeypatch.setitem(RESOLVERS, "toy", f"{__name__}:ToyResolver")


@pytest.mark.usefixtures("toy")
def test_a_language_in_the_table_is_read_and_resolved():
    code = codebase(APP)
    assert code.reading("cart.toy").imports == (Import("tax", 4),)
    assert list(code.importers("tax.toy")) == ["cart.toy"]
    assert [edge.target.deleted for edge in code.after({"tax.toy": None}).edges("cart.toy")] == ["tax.toy"]


@pytest.mark.usefixtures("toy")
def test_a_language_in_the_table_counts_in_a_blast_radius():
    radius = Control(Guard()).blast(["tax.toy"], codebase(APP).files, depth="transitive")
    assert list(filter(is_test, APP)) == ["check_cart.toy"]
    assert list(radius.direct_dependents.items) == ["cart.toy"]
    assert list(radius.tests.items) == ["check_cart.toy"]


@pytest.mark.usefixtures("toy")
def test_deleting_a_file_needs_only_the_bodies_that_could_import_it():
    before, changed = codebase(dict.fromkeys(APP, File())), {"tax.toy": None}
    assert set(bodies_needed(before, before.after(changed), changed)) == APP.keys() - {"other.js"}


@pytest.mark.usefixtures("toy")
def test_a_language_may_borrow_a_resolver(monkeypatch):
    monkeypatch.setitem(RESOLVERS, "toy", RESOLVERS["javascript"])
    code = codebase({"page.toy": "use ./tax", "tax.ts": "", "main.js": 'import "./page.toy";'})
    assert code.reaching(["tax.ts"]) == {"tax.ts": 0, "page.toy": 1, "main.js": 2}


@pytest.mark.parametrize(("suffix", "language"), LANGUAGES.items(), ids=list(LANGUAGES))
def test_every_record_names_a_reader_and_a_resolver_that_exist(suffix, language):
    assert language_of(f"src/{suffix}") is language
    assert isinstance(load(language.reader)(b"{}"), Reading)
    assert not language.is_source or issubclass(resolver_of(f"src/{suffix}"), Resolver)


def test_language_of_goes_by_the_last_suffix_in_any_case():
    names = [language_of(path).name for path in ("a.d.ts", "a.js/B.PY", "package.json", "a.jsonc")]
    assert names == ["typescript", "python", "json", "json"]
    assert not any(map(language_of, ("py", "a.py/b", "a.go", "a.", "")))


def test_the_manual_names_every_language():
    row = next(line for line in MANUAL.read_text().splitlines() if "| `language_of` |" in line)
    assert {language.name for language in LANGUAGES.values()} <= set(re.findall(r"`(\w+)`", row))


def test_a_suffix_in_capitals_keeps_its_own_resolver():
    assert list(codebase({"A.PY": "import b", "b.py": ""}).imports("A.PY")) == ["b.py"]


def test_loading_the_table_and_the_rules_loads_no_reader_or_resolver():
    program = """
import importlib, pkgutil, sys, guard, guard_rules.contract as rules
guard.language_of("a.ts"), guard.is_test("a.py"), guard.ContractRule
for module in pkgutil.iter_modules(rules.__path__, "guard_rules.contract."):
    importlib.import_module(module.name)
print(*sys.modules)
"""
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "guard.syntax.table" in loaded
    assert not re.findall(
        r"tree_sitter|guard\.code\.\S*(?:_reader|_lexer|resolve\.(?:python|javascript))", loaded
    )

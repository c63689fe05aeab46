"""Gathers the faults of every language, and drops the names that another file of the App may supply."""

import re
from collections.abc import Collection, Iterator, Sequence

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...syntax.javascript.uses import WORD
from ...syntax.names import MAX_FAULTS, NameFault
from ...syntax.python.binder import BUILTINS, makes_names
from ...syntax.python.ruff import minor_of, report_on
from ...syntax.python.text import line_offset
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from .browser import Browser
from .clues import with_clue
from .python_run import python_faults
from .scripts import Scripts

_GETTEXT = ("_", "gettext", "ngettext", "pgettext", "npgettext")
_GLOBAL = rb"\b(?:global|globalThis|window|self)\b(?: as \w++\))?"
# Each of these gives a name to every script: a global's member, a declaration, a linter's comment, and an
# assignment outside strict mode.
_SUPPLIES = lazy_regex(
    _GLOBAL + rb"""(?:\.|\[["']|, ?["'])([\w$]++)(?:["']\]?)?\s*+(?:(?:\?\?|\|\|)?=(?!=)|,)"""
    rb"|\bdeclare\s++(?:var|let|const|function|class)\s++([\w$]++)"
    rb"|/\*\s*+globals?\s([^*]*+)|^([\w$]++) ?=(?![=>])",
    re.MULTILINE,
)
_SUPPLIES_ANY = lazy_regex(
    rb"""Object\.assign\(global|\bglobal(?:This)?\[[^"'\]]{1,80}\] ?=[^=]|GlobalRegistrator"""
)
_CONFIG = lazy_regex(r".*(?:\.config\.\w+|bunfig\.toml|package\.json)")


def name_faults(code: Graph, base: Graph, touched: Collection[str], with_loaded: bool) -> list[NameFault]:
    """One fault for each name in a file. Those that stop the Deploy come before those that may do harm."""
    faults = list(python_faults(code)) if with_loaded else []
    for path in touched:
        if path.endswith(".py"):
            # The syntax is checked for the same version, so that one run of ruff answers both.
            version = recipe_of(code).version if loading_of(code).of(path) else ""
            names = code.analysis(path, _undefined_anywhere, version) or ()
            faults += [NameFault(path, *found) for found in names]
    faults += Scripts(code, touched).faults(with_loaded)
    first: dict[tuple[str, str], NameFault] = {}
    for fault in sorted(faults, key=lambda fault: not fault.fails):
        first.setdefault((fault.path, fault.name), fault)
    kinds = {path.endswith(".py") for path, _ in first}
    supplied = {kind: set(_builtins(code) if kind else _globals(code)) for kind in kinds}
    missing = [
        fault
        for fault in first.values()
        if fault.reason in ("early", "cycle")
        or supplied[fault.path.endswith(".py")].isdisjoint((b"*", fault.name.encode()))
    ]
    browser = Browser(code)
    for count, fault in enumerate(missing[:MAX_FAULTS]):
        if fault.reason == "undefined":
            traced = with_clue(code, base, fault)
            missing[count] = traced._replace(breaks_page=not traced.fails and browser.surely_lacks(traced))
    return missing


def _undefined_anywhere(data: bytes, _: object, version: str) -> Sequence[tuple[str, int]]:
    """Each undefined name in a Python file, whether or not that code runs, with its first line's offset."""
    if makes_names(data):
        return ()
    undefined = report_on(data, minor_of(version)).undefined
    # Ruff is not told the file's name, and a package has `__path__`.
    names = [(name, line) for name, line in undefined if name not in BUILTINS and name != "__path__"]
    return tuple((name, line_offset(data, line)) for name, line in names[:MAX_FAULTS])


def _builtins(code: Graph) -> Iterator[bytes]:
    """The names that the App may add to Python's builtins."""
    for path in code.sources:
        data = code.data(path) or b"" if path.endswith(".py") else b""
        if b"builtins" in data:
            yield from re.findall(
                rb"""builtins(?:__)?(?:\.|(?:\.__dict__)?\[["']|, ?["'])(\w++)(?!_*\[)""", data
            )
            if re.search(rb"""setattr\(_*builtins_*, ?[^"' ]|builtins_*\.(?:__dict__\.)?update""", data):
                yield b"*"
        if b"install(" in data and b"gettext" in data:
            yield from map(str.encode, _GETTEXT)


def _globals(code: Graph) -> Iterator[bytes]:
    """The names that the App may give to all of its scripts. `*` stands for any."""
    for path in code.readable:
        data = b"" if path.endswith(".py") else code.data(path) or b""
        if path.endswith((".d.ts", ".d.mts", ".d.cts")) or b"declare global" in data:
            yield from re.findall(rb"\b(?:var|let|const|function|class|namespace|enum)\s++([\w$]++)", data)
        if _CONFIG.fullmatch(path):
            # A bundler replaces the names that its configuration defines.
            yield from re.findall(rb"\b[A-Z_][A-Z\d_]++\b", data) if b"efine" in data else ()
        for groups in _SUPPLIES.findall(data):
            yield from WORD.findall(b" ".join(groups))
        if _SUPPLIES_ANY.search(data):
            yield b"*"

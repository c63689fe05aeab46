"""Looks through the App for where an undefined name is likely to come from."""

import posixpath
import re

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...syntax.names import NameFault
from ...syntax.work import LOAD, spend
from ..deploy.loading import loading_of

_IMPORT = lazy_regex(
    rb"^from [\w.]++ import (?:\([^()]*+\)|[^\n#]*+)|^import [^;'\"]{1,500}? from ['\"][^'\"\n]*+['\"]"
    rb"|^import [\w., ]++\r?$|^(?:const|let|var) [^=;]{1,500}+= require\([^()\n]*+\)",
    re.MULTILINE,
)
_SPECIFIER = lazy_regex(r"""^from \S+|['"].*""")
HOOK = lazy_regex("use[A-Z]")


def with_clue(code: Graph, base: Graph, fault: NameFault) -> NameFault:
    """Adds the `clue` to an undefined name, and with it whether a check of types surely fails."""
    fault = _traced(code, base, fault)
    # A package may declare any global to the compiler, but hardly one that the App has as its own.
    is_own = fault.clue or HOOK.match(fault.name)
    if is_own and any(load.loader.checks_types for load in loading_of(code).of(fault.path)):
        return fault._replace(fails="build_failed")
    return fault


def _traced(code: Graph, base: Graph, fault: NameFault) -> NameFault:
    name, is_python, before = fault.name, fault.path.endswith(".py"), base.data(fault.path) or b""
    spend(LOAD, len(before))
    if line := _import_of(before, name):
        return fault._replace(clue="lost_import", statement=line)
    if name.encode() in _defined(before):
        return fault._replace(clue="lost_definition")
    for path in code.sources:
        data = code.data(path) or b""
        if path == fault.path or path.endswith(".py") != is_python or name.encode() not in data:
            continue
        spend(LOAD, len(data))
        if name.encode() in _defined(data, only_exports=not is_python):
            return fault._replace(clue="defined_elsewhere", origin=path)
        line = _import_of(data, name)
        is_relative = re.search(r"""from \.|['"]\.""", line)
        if line and (not is_relative or posixpath.dirname(path) == posixpath.dirname(fault.path)):
            return fault._replace(clue="imported_elsewhere", origin=path, statement=line)
    return fault


def _import_of(data: bytes, name: str) -> str:
    for statement in _IMPORT.findall(data):
        line = " ".join(statement.decode(errors="replace").split())
        if len(line) < 200 and name in re.findall(r"[\w$]++(?! as )", _SPECIFIER.sub("", line)):
            return line
    return ""


def _defined(data: bytes, only_exports: bool = False) -> list[bytes]:
    """The names that a file's unindented lines define."""
    start = rb"^export (?:default )?" if only_exports else rb"^(?:export )?(?:default )?"
    found = re.findall(
        start + rb"(?:(?:async )?(?:def|function|class|const|let) ([\w$]++)|(\w++) = )", data, re.M
    )
    return [first or second for first, second in found]

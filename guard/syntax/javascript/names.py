"""Tells from a script's bindings which names it never declares, and which it uses too early."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..language import Language
from ..work import LOAD, spend
from .binder import Bindings, Reach, bind
from .declarations import BLOCK_SCOPED, Kind
from .scopes import Reference
from .trees import script_tree


class Names(NamedTuple):
    """What a file's own text says of its names. All of it is empty if the file is not understood."""

    # The names that it does not declare, and those that it uses before their line has run.
    free: Sequence[Reference] = ()
    early: Sequence[Reference] = ()
    # The imports that are read at load, each with its specifier and its exported name.
    taken: Sequence[tuple[Reference, str, str]] = ()
    # The exports that do not exist until their line has run.
    late: frozenset[str] = frozenset()
    # The names of its classes, and `default` if that may be one.
    classes: frozenset[str] = frozenset()
    is_module: bool = False
    # The names at its top level.
    declared: frozenset[str] = frozenset()
    # The name of each default import, with its specifier.
    defaults: Sequence[tuple[str, str]] = ()


def names_in(data: bytes, language: Language, reach: Reach) -> Names:
    """Finds the names that a script declares and uses. A script that does not parse has none."""
    parsed = script_tree(data, language)
    if parsed is None or parsed[1].has_error:
        return Names()
    script, root = parsed
    found = bind(script.data, root, reach)
    late = frozenset(each.name for each in found.exports if each.kind in BLOCK_SCOPED)
    classes = (each.name for scope in found.scopes for each in scope.declarations if each.kind is Kind.CLASS)
    imports = found.imports.values()
    return _resolved(found)._replace(
        late=late,
        classes=late.intersection(["default"]).union(classes),
        is_module=bool(found.module_statements),
        declared=frozenset(found.top.names),
        defaults=tuple((each.local, specifier) for specifier, each in imports if each.exported == "default"),
    )


def _resolved(found: Bindings) -> Names:
    """Finds the `free`, `early` and `taken` references."""
    free, early, taken = [], [], []
    # Outside a module, assigning to a name declares it.
    excused = found.tested if found.module_statements else found.tested | found.assigned
    spend(LOAD, sum(scope.depth for _, scope in found.references))
    for use, scope in found.references:
        owner = scope.owner(use.name)
        if owner is None and not scope.is_open and use.name not in excused:
            free.append(use)
        elif owner and use.at_load:
            is_outer = owner.called_at is None and scope.called_at is not None
            now = (scope.called_at or 0) if is_outer else use.offset
            if now < owner.names[use.name]:
                early.append(use)
            if owner is found.top and use.name in found.imports and now != math.inf:
                specifier, imported = found.imports[use.name]
                taken.append((use, specifier, imported.exported))
    return Names(_firsts(free), _firsts(early), tuple(taken))


def _firsts(uses: Iterable[Reference]) -> Sequence[Reference]:
    """One use of each name: the first at load, or else the first."""
    first: dict[str, Reference] = {}
    for use in sorted(uses, key=lambda use: (not use.at_load, use.offset)):
        first.setdefault(use.name, use)
    return tuple(first.values())

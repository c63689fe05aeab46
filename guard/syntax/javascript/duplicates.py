"""Tells from a script's bindings which names it declares or exports twice."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from ..reading import Cause, SyntaxFault, Trait
from .binder import Reach, bind
from .declarations import BLOCK_SCOPED, VALUES, Exported, Kind
from .scopes import Declaration
from .trees import Script

if TYPE_CHECKING:
    from tree_sitter import Node

_Name = TypeVar("_Name", Declaration, Exported)


def duplicates(script: Script, root: "Node", script_ends: Sequence[int]) -> Iterator[SyntaxFault]:
    """Yields each clash. A component's scripts, which end at `script_ends`, have a top level each."""
    found = bind(script.data, root, Reach.DECLARATIONS)
    modules = {bisect(script_ends, offset) for offset in found.module_statements}
    declared, exports = (
        _by_script(found.top.declarations, script_ends),
        _by_script(found.exports, script_ends),
    )
    for index in sorted({*declared, *exports}):
        yield from _declared_twice(script, declared[index], index in modules)
        yield from _exported_twice(script, exports[index], declared[index])
    for scope in found.scopes:
        if scope.outer and scope.declarations:
            # A function's body may not declare one of its parameters again.
            is_body = scope.outer.is_function and scope.outer is not found.top and not scope.is_function
            parameters = scope.outer.declarations if is_body else []
            yield from _declared_twice(script, parameters + scope.declarations, is_module=False)


def _by_script(names: Iterable[_Name], script_ends: Sequence[int]) -> dict[int, list[_Name]]:
    groups = defaultdict(list)
    for name in names:
        groups[bisect(script_ends, name.offset)].append(name)
    return groups


def _declared_twice(
    script: Script, declared: Iterable[Declaration], is_module: bool
) -> Iterator[SyntaxFault]:
    first: dict[str, Declaration] = {}
    for each in sorted(declared, key=lambda each: each.offset):
        if each.kind in (Kind.TYPE, Kind.OTHER) or (earlier := first.setdefault(each.name, each)) is each:
            continue
        kinds = {earlier.kind, each.kind}
        trait = _trait(script, kinds, is_module)
        if trait or not kinds.isdisjoint(BLOCK_SCOPED):
            yield SyntaxFault(
                each.offset, f"`{each.name}` is declared twice", not trait, trait, Cause.REPEATED_NAME
            )


def _exported_twice(
    script: Script, exports: Iterable[Exported], declared: Iterable[Declaration]
) -> Iterator[SyntaxFault]:
    values = {each.name for each in declared if each.kind in VALUES}
    seen: dict[str, Kind] = {}
    for each in exports:
        may_be_type = script.is_typed and each.local and each.local not in values
        if may_be_type or each.kind in (Kind.TYPE, Kind.OTHER, Kind.VAR):
            continue
        # Two functions of one name are also declared twice, which not every tool rejects.
        are_functions = each.name != "default" and seen.get(each.name) is each.kind is Kind.FUNCTION
        if each.name in seen and not are_functions:
            yield SyntaxFault(
                each.offset, f"`{each.name}` is exported twice", sure=True, cause=Cause.REPEATED_NAME
            )
        seen[each.name] = each.kind


def _trait(script: Script, kinds: set[Kind], is_module: bool) -> Trait | None:
    """The trait of two such declarations of a name, if some loaders reject them and others do not."""
    if Kind.IMPORT in kinds:
        if not script.is_typed:
            return Trait.REPEATED_IMPORT
        return Trait.REPEATED_TYPED_IMPORT if kinds == {Kind.IMPORT} else Trait.IMPORT_BESIDE_VALUE
    if is_module and Kind.FUNCTION in kinds and kinds.isdisjoint(BLOCK_SCOPED):
        return Trait.REPEATED_FUNCTION
    return None

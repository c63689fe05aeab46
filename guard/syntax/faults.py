"""Looks into one file for all that its tools reject. It takes longer than a `Reading` does."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..text.encoding import OPTIONAL_BOM
from .damage import bare_notice, edit_marker, escaped_breaks, opening_fence
from .data_reader import read_strict_json
from .javascript.faults import script_faults
from .javascript.trees import script_tree
from .language import Language
from .python.faults import python_fault
from .python.ruff import minor_of
from .reading import Cause, SyntaxFault, Trait

_NUMBERED = re.compile(OPTIONAL_BOM + rb"[ \t]*+(\d{1,6})(?:[\s|:]|\.\s|\xe2\x86\x92|\xe2\x94\x82|\Z)")
_NUMBERED_LINES = 3
_SCRIPTS = ("javascript", "jsx", "typescript", "tsx")
_MAX_FAULTS = 20


def faults_of(
    data: bytes, language: Language, known: SyntaxFault | None, version: str
) -> tuple[SyntaxFault, ...]:
    """The faults in a file, the sure ones first, and one for each wording.

    `known` is the fault in its `Reading`. `version` is that of Python, or empty for any.
    """
    if (fence := opening_fence(data)) and (known or language.name in _SCRIPTS):
        return (fence._replace(trait=None if known else Trait.FENCE),)
    if known and (damage := edit_marker(data) or bare_notice(data)):
        return (damage,)
    # In a script, the lexer tells an escape in code from one in a regex.
    if known and not language.script and (damage := escaped_breaks(data)):
        return (damage,)
    if known and _is_numbered(data):
        return (SyntaxFault(0, "its lines start with line numbers", sure=True, cause=Cause.LINE_NUMBERS),)
    if known and known.sure:
        return (known,)
    distinct: dict[str, SyntaxFault] = {}
    for fault in sorted(_found(data, language, version), key=lambda each: (not each.sure, each.offset)):
        distinct.setdefault(fault.what, fault)
    return (*list(distinct.values())[:_MAX_FAULTS], *filter(None, [known]))


def _found(data: bytes, language: Language, version: str) -> Iterator[SyntaxFault]:
    if language.name == "python":
        if (fault := python_fault(data, minor_of(version))) and fault.sure:
            yield fault
    elif language.name == "json":
        if fault := read_strict_json(data).fault:
            yield fault._replace(sure=False, trait=Trait.LOOSE_JSON)
    elif found := script_tree(data, language):
        yield from script_faults(data, *found)


def _is_numbered(data: bytes) -> bool:
    lines = data.split(b"\n", _NUMBERED_LINES)[:_NUMBERED_LINES]
    numbers = [int(found[1]) for found in map(_NUMBERED.match, lines) if found]
    return len(numbers) == _NUMBERED_LINES and all(b == a + 1 for a, b in pairwise(numbers))

"""Finds a file's plain imports and exports by their text.

Nearly every imported name is found among these, which spares its module a second parse and a walk.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...model.lazy import lazy_regex
from ..language import Language
from ..names import PlainNames, Taken

_NAME = rb"[\w$\x80-\xff]++"
_COMMENT = lazy_regex(rb"/\*.*?(?:\*/|\Z)|//[^\n]*+", re.DOTALL)
_STATEMENT = lazy_regex(
    rb"(?:import|export)\b\s*+(?P<type>type\b\s*+(?!,|from\s*+['\"]))?(?:(?P<default>%b)\s*+,?\s*+)?"
    rb"(?:\{(?P<list>[^{}]*+)\}|(?P<whole>\*)\s*+(?:as\s++%b)?)?\s*+from\s*+(?=['\"])" % (_NAME, _NAME)
)
_REQUIRE = lazy_regex(
    rb"(?:const|let|var)\b\s*+(?:\{(?P<list>[^{}]*+)\}|(?P<whole>%b))\s*+=\s*+require\(\s*+"
    rb"(?=['\"][^'\"\n]{1,500}+['\"]\s*+\)(?!\s*+[.(\[?|&]))" % _NAME
)
_ITEM = lazy_regex(
    rb"(?:\A|,)\s*+(type\s++)?(%b)(?:(?:\s++as\s|\s*+:)\s*+(%b))?\s*+(?=,|\Z)" % (_NAME, _NAME)
)
_METHOD_CALL = lazy_regex(rb"(?<![\w$.\x80-\xff])(%b)\.(%b)\(" % (_NAME, _NAME))
# A comment is matched so that what is in it is passed over.
_EXPORT = lazy_regex(
    rb"\n(?:export[ ]++(?:(?P<default>default)\b|(?:type|interface)[ ]++(?P<type>%b)|\{(?P<list>[^{}]*+)\}"
    rb"|(?:async[ ]++)?(?:const[ ]++enum|const|let|var|function|class|enum)[ *]++(?P<value>%b))"
    rb"|[ \t]*+/\*.*?(?:\*/|\Z))" % (_NAME, _NAME),
    re.DOTALL,
)
_DEFINITION = lazy_regex(rb"\n(?:(?:async def|def|class) ++(\w++)|(\w++) *+[:=])")


def plain_names(data: bytes, language: Language) -> PlainNames:
    """It may miss a name that the file exports: the file's tree has the last word on those."""
    lines = b"\n" + data
    if language.name == "python":
        defined = frozenset((first or second).decode() for first, second in _DEFINITION.findall(lines))
        return PlainNames(defined, frozenset(), {})
    values, types = set[str](), set[str]()
    for found in _EXPORT.finditer(lines):
        if found.lastgroup == "list":
            for item in _items(found):
                (types if item.is_type else values).add(item.local)
        elif found.lastgroup:
            (types if found.lastgroup == "type" else values).add(_text(found[found.lastgroup]))
    taken = {found.end(): tuple(_imported(found)) for found in _STATEMENT.finditer(data)}
    if b"require(" in data:
        taken.update(_required(data))
    return PlainNames(frozenset(values), frozenset(types), taken)


def _imported(statement: re.Match[bytes]) -> Iterator[Taken]:
    is_type = bool(statement["type"])
    if statement["default"]:
        yield Taken("default", statement.start("default"), _text(statement["default"]), is_type)
    if statement["whole"]:
        yield Taken("*", statement.start("whole"))
    elif statement["list"]:
        yield from _items(statement, is_type)


def _required(data: bytes) -> Iterator[tuple[int, tuple[Taken, ...]]]:
    """Yields the names that are destructured from each `require`, or called as methods of what it gives."""
    calls: dict[bytes, dict[bytes, int]] = defaultdict(dict)
    for call in _METHOD_CALL.finditer(data):
        calls[call[1]].setdefault(call[2], call.start(2))
    for found in _REQUIRE.finditer(data):
        if whole := found["whole"]:
            called = calls.pop(whole, {}).items()
            members = (Taken(_text(name), at, _text(whole + b"." + name)) for name, at in called)
            yield found.end(), (Taken("*", found.start("whole")), *members)
        elif not re.search(rb"[=\[(]|\.\.\.", found["list"]):
            yield found.end(), tuple(_items(found))


def _items(holder: re.Match[bytes], is_type: bool = False) -> Iterator[Taken]:
    start, listed = holder.start("list"), holder["list"]
    if b"/" in listed:
        listed = _COMMENT.sub(lambda comment: b" " * len(comment[0]), listed)
    for item in _ITEM.finditer(listed):
        name = _text(item[2])
        yield Taken(
            name, start + item.start(2), _text(item[3]) if item[3] else name, is_type or bool(item[1])
        )


def _text(name: bytes) -> str:
    return name.decode(errors="replace")

"""Any answer of change control, as an indented outline."""

from collections.abc import Iterator
from typing import Any

from .style import BOLD, Style

_EMPTY: tuple[object, ...] = (None, "", [], {})
_PAGE = {"items", "total", "shown", "truncated"}
_ON_ONE_LINE = 3


def render(document: dict[str, Any], style: Style) -> str:
    """Lays an answer's JSON form out as an outline, without what is empty."""
    return "".join(f"{line}\n" for line in _fields(document, "", style))


def _fields(document: dict[str, Any], indent: str, style: Style) -> Iterator[str]:
    if document.keys() == _PAGE:
        yield from _items(document["items"], indent, style) if document["total"] else [f"{indent}none"]
        if document["truncated"]:
            yield f"{indent}… and {document['total'] - document['shown']:,} more; `--limit N` shows N"
        return
    for key, value in document.items():
        if value in _EMPTY:
            continue
        name = f"{indent}{style.escape(key.replace('_', ' '))}:"
        if (text := _in_brief(value)) is not None:
            yield from style.wrap(f"{name} ", text)
        else:
            yield name if indent else style.paint(name, BOLD)
            lines = _fields if isinstance(value, dict) else _items
            yield from lines(value, f"{indent}  ", style)


def _items(items: Any, indent: str, style: Style) -> Iterator[str]:
    for item in items:
        if (text := _in_brief(item)) is not None:
            yield from style.wrap(f"{indent}- ", text)
        elif isinstance(item, dict):
            first, *rest = [*_fields(item, f"{indent}  ", style)] or [""]
            yield from (f"{indent}- {first.lstrip()}", *rest)


def _in_brief(value: Any) -> str | None:
    """Puts a value on one line, unless it needs lines of its own."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value) if all(isinstance(item, str) for item in value) else None
    if not isinstance(value, dict):
        return f"{value:,}" if isinstance(value, int) else str(value)
    if value.keys() == _PAGE:
        return None if value["total"] else "none"
    if value.keys() == {"path", "reason"}:
        return f"{value['path']}: {value['reason']}"
    if len(value) <= _ON_ONE_LINE and all(isinstance(item, int) for item in value.values()):
        return ", ".join(f"{key} {_in_brief(item)}" for key, item in value.items())
    return None

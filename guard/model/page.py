"""Cuts a list that can be long to a page, which says how much was left out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from .errors import RequestError
from .frozen import frozen

T = TypeVar("T")

LIMIT = 20
MAX_LIMIT = 1000


@frozen()
class Page(Generic[T]):
    """The first `shown` of `total` items."""

    items: Sequence[T] = ()
    total: int = 0
    shown: int = 0
    truncated: bool = False


@frozen(slots=True)
class PathNote:
    """A file, and why it is listed."""

    path: str
    reason: str


def page(items: Iterable[T], limit: int, total: int | None = None) -> Page[T]:
    """Makes a page of the first `limit` items. Give `total` when `items` are not all that there are."""
    require_limit(limit)
    every = list(items)
    shown, total = every[:limit], len(every) if total is None else total
    return Page(shown, total, len(shown), len(shown) < total)


def notes(reasons: Mapping[str, str], limit: int) -> Page[PathNote]:
    return page((PathNote(path, reasons[path]) for path in sorted(reasons)), limit)


def require_limit(limit: int) -> None:
    if not 0 <= limit <= MAX_LIMIT:
        raise RequestError(f"The limit {limit} is out of range.", f"Give one from 0 to {MAX_LIMIT:,}.")

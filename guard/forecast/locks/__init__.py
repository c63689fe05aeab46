"""Reads the lock file that Basemodo would install from. Each package manager has a module here."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from ..codebase import Codebase
from .drift import Drift
from .node import projects

_MANAGERS = ("npm", "pnpm", "yarn", "bun", "uv", "poetry")


class _Manager(Protocol):
    """What each manager's module offers."""

    def names(self, code: Codebase) -> frozenset[str] | None: ...

    def drifts(self, code: Codebase) -> Iterator[Drift]: ...


def locked_names(code: Codebase) -> frozenset[str] | None:
    """The packages that the lock file installs where the App can import them. None without a readable one.

    Python's names are normalised, and leave out what only development needs.
    """
    manager = _manager(code)
    return manager.names(code) if manager else None


def drifts(code: Codebase) -> Iterator[Drift]:
    """Yields each reason why the frozen install surely stops. What cannot be decided is left out."""
    for drift in _drifts(code):
        code.spend(30 + len(drift.why) // 2)
        yield drift


def _drifts(code: Codebase) -> Iterator[Drift]:
    manager, data = _manager(code), code.data(code.recipe.lock_file)
    if manager is None or data is None:
        return
    if data and not data.isspace():
        yield from manager.drifts(code)
    elif code.recipe.manager in ("uv", "poetry"):
        yield from (
            Drift("pyproject.toml", name, "is empty") for name in sorted(code.recipe.packages) or [""]
        )
    else:
        yield from (root.drift(name, "is empty") for root in projects(code, []) for name in root.wanted())


def _manager(code: Codebase) -> _Manager | None:
    recipe = code.recipe
    if not recipe.lock_file or recipe.manager not in _MANAGERS:
        return None
    return cast(_Manager, import_module(f".{recipe.manager}", __name__))

"""Reads the lock file that Basemodo would install from. Each package manager has a module here."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from ...imports.graph import Graph
from ..deploy.recipe import recipe_of
from .drift import Drift
from .node import projects

_MANAGERS = ("npm", "pnpm", "yarn", "bun", "uv", "poetry")


class _Manager(Protocol):
    """What each manager's module offers."""

    def names(self, code: Graph) -> frozenset[str] | None: ...

    def drifts(self, code: Graph) -> Iterator[Drift]: ...


def locked_names(code: Graph) -> frozenset[str] | None:
    """The packages that the lock file installs where the App can import them. None without a readable one.

    Python's names are normalised, and leave out what only development needs.
    """
    manager = _manager(code)
    return manager.names(code) if manager else None


def drifts(code: Graph) -> Iterator[Drift]:
    """Yields each reason why the frozen install surely stops. What cannot be decided is left out."""
    for drift in _drifts(code):
        code.spend(30 + len(drift.why) // 2)
        yield drift


def _drifts(code: Graph) -> Iterator[Drift]:
    manager, data = _manager(code), code.data(recipe_of(code).lock_file)
    if manager is None or data is None:
        return
    if data and not data.isspace():
        yield from manager.drifts(code)
    elif recipe_of(code).manager in ("uv", "poetry"):
        yield from (
            Drift("pyproject.toml", name, "is empty") for name in sorted(recipe_of(code).packages) or [""]
        )
    else:
        yield from (root.drift(name, "is empty") for root in projects(code, []) for name in root.wanted())


def _manager(code: Graph) -> _Manager | None:
    recipe = recipe_of(code)
    if not recipe.lock_file or recipe.manager not in _MANAGERS:
        return None
    return cast(_Manager, import_module(f".{recipe.manager}", __name__))

"""Reads the lock file that Basemodo would install from. Each package manager has a module here."""

from importlib import import_module
from typing import Protocol, cast

from guard import Codebase

_MANAGERS = ("npm", "pnpm", "yarn", "bun", "uv", "poetry")


class _Manager(Protocol):
    """What each manager's module offers."""

    def names(self, code: Codebase) -> frozenset[str] | None: ...


def locked_names(code: Codebase) -> frozenset[str] | None:
    """The packages that the lock file installs where the App can import them. None without a readable one.

    Python's names are normalised, and leave out what only development needs.
    """
    manager = _manager(code)
    return manager.names(code) if manager else None


def _manager(code: Codebase) -> _Manager | None:
    recipe = code.recipe
    if not recipe.lock_file or recipe.manager not in _MANAGERS:
        return None
    return cast(_Manager, import_module(f".{recipe.manager}", __name__))

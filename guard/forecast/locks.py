"""Reads the lock file that Basemodo would install from."""

from collections.abc import Iterator

from ..imports.graph import Graph
from ..project.package_json import NO_PACKAGE, package_json
from ..tools.manager import Drift
from ..tools.managers import MANAGERS
from .deploy.recipe import recipe_of


def locked_names(code: Graph) -> frozenset[str] | None:
    """The packages that the lock file installs where the App can import them. None without a readable one.

    Python's names are normalised, and leave out what only development needs.
    """
    recipe = recipe_of(code)
    return MANAGERS[recipe.manager].locked_names(code, recipe.lock_file) if recipe.lock_file else None


def drifts(code: Graph) -> Iterator[Drift]:
    """Yields each reason why the frozen install surely stops. What cannot be decided is left out."""
    recipe = recipe_of(code)
    if (data := code.data(recipe.lock_file)) is None:
        return
    manager = MANAGERS[recipe.manager]
    if data and not data.isspace():
        found = manager.drifts(code, recipe.lock_file)
    elif manager.is_python:
        found = (Drift(manager.list_file, name, "is empty") for name in sorted(recipe.packages) or [""])
    else:
        root = package_json(code) or NO_PACKAGE
        found = (Drift(root.path, name, "is empty") for name in root.wanted())
    for drift in found:
        code.spend(30 + len(drift.why) // 2)
        yield drift

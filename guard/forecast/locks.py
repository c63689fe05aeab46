"""Reads the lock file that Basemodo would install from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import basename
from typing import NamedTuple

from ..imports.graph import Graph
from ..project.layout import parent
from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, package_json
from ..project.pyproject import NO_PYPROJECT, PYPROJECT, pyproject
from ..project.values import at
from ..syntax.work import RESOLUTION, spend
from ..tools.manager import Drift, Manager
from ..tools.managers import LOCK_FILES, MANAGERS
from .deploy.recipe import recipe_of

_MAX_FOLDERS = 20


class StaleLock(NamedTuple):
    """A lock file that disagrees with the file at `path`. Both are named as in `code`.

    `code` is the App, or the folder of it whose path is `prefix`. Unless it is `certain`, Basemodo may not
    install from this lock file.
    """

    code: Graph
    prefix: str
    manager: Manager
    lock_file: str
    path: str
    drifts: list[Drift]
    certain: bool


def stale_locks(code: Graph, changed: Iterable[str] = ()) -> Iterator[StaleLock]:
    """Looks at the App's lock file, and at any other in a folder whose packages are among the `changed`."""
    yield from _stale_in(code, "", certain=surely_installs(code))
    folders = {parent(path) for path in changed if basename(path) in (PACKAGE_JSON, PYPROJECT, *LOCK_FILES)}
    # A Dockerfile or a script may install from a folder that has a lock file of its own.
    for folder in sorted(folders)[:_MAX_FOLDERS]:
        prefix = folder and f"{folder}/"
        if (folder or "Dockerfile" in code.files) and any(prefix + name in code.files for name in LOCK_FILES):
            inside = {
                path.removeprefix(prefix): code.files[path] for path in code.files if path.startswith(prefix)
            }
            inside.pop("Dockerfile", None)
            yield from _stale_in(Graph(inside), prefix, certain=False)


def locked_part(code: Graph, folder: str, manager: Manager) -> list[object]:
    """The values in a folder's list of packages that the manager's lock file records."""
    if manager.is_python:
        settings = pyproject(code, folder) or NO_PYPROJECT
        own = (at(settings.values, *keys) for keys in manager.locked_keys)
        return [settings.dependencies, settings.extras, settings.groups, *own]
    package = package_json(code, folder) or NO_PACKAGE
    overrides = map(package.values.get, ("overrides", "resolutions"))
    return [package.dependencies, package.optional_dependencies, package.dev_dependencies, *overrides]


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
        spend(RESOLUTION)
        yield drift


def _stale_in(code: Graph, prefix: str, *, certain: bool) -> Iterator[StaleLock]:
    recipe = recipe_of(code)
    if not (manager := MANAGERS.get(recipe.manager)):
        return
    if not recipe.lock_file and recipe.packages and manager.needs_lock(code):
        # Basemodo's pages leave open whether it installs frozen even then.
        missing = Drift(manager.list_file, "", "is missing")
        yield StaleLock(code, prefix, manager, manager.lock_files[0], missing.path, [missing], certain=False)
    by_path = defaultdict(list)
    for drift in drifts(code):
        by_path[drift.path].append(drift)
    for path, found in by_path.items():
        yield StaleLock(code, prefix, manager, recipe.lock_file, path, found, certain)


def surely_installs(code: Graph) -> bool:
    """Whether no other runtime may be taken for the one whose packages are read."""
    recipe = recipe_of(code)
    if not recipe.doubt or not (manager := MANAGERS.get(recipe.manager)):
        return True
    rivals = [other.list_file for other in MANAGERS.values() if other.is_python != manager.is_python]
    if not recipe.start:
        rivals.append("index.html")  # With nothing to start, it may be served as a static site.
    return not any(name in code.files for name in rivals)

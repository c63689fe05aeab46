"""Finds the packages of a JavaScript workspace that an App uses, and reads the App together with them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..imports.packages import PACKAGE, Packages
from ..model.lazy import lazy
from ..model.tree import File
from ..project.layout import Layout, join, parent, upwards
from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, package_json
from ..project.workspace import WORKSPACE_FILES
from ..tools.managers import LOCK_FILES
from .difference import MANIFEST, Difference
from .git import compare
from .layout import POLICY
from .sides import Sides

_MAY_IMPORT = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$")
# This only chooses the folders to read. What an import really leads to is for the contract to say.
_SPECIFIER = re.compile(r"""\b(?:from|import|require)[\s(]*+["']([^"'\n]++)""")


class View(NamedTuple):
    """An App with the folders that it uses, and the names of their packages. Paths are the repository's."""

    difference: Difference
    folders: tuple[str, ...]
    names: frozenset[str]


class Workspace:
    """What surrounds the Apps of a repository. `sides` compares all of it, and is read only in part."""

    def __init__(self, sides: Sides) -> None:
        self._sides = replace(sides, commits=(), merged=[], notes=())
        self._paths = sides.before.keys() | sides.changes.keys()
        self._folders = {above for folder in set(map(parent, self._paths)) for above in upwards(folder)}
        self._uses: dict[str, dict[str, str]] = {}

    def view_of(self, app: str) -> View | None:
        """None if the App uses nothing outside its folder, or neither it nor what it uses has changed."""
        around = list(upwards(parent(app)))
        marks = {join(folder, name) for folder in around for name in (PACKAGE_JSON, *WORKSPACE_FILES)}
        if marks.isdisjoint(self._paths) or not self._sides.changes:
            return None
        folders, names = [app], set()
        # The list grows as it is walked, which finds the packages that are used through others.
        for folder in folders:
            for name, used in self._used_by(folder).items():
                names.add(name)
                if used not in around and not _is_in(used, tuple(folders)):
                    folders.append(used)
        whole = tuple(folders)
        if len(whole) == 1 or not any(_is_in(path, whole) for path in self._sides.changes):
            return None
        above = {each for folder in whole for each in upwards(parent(folder))}

        def is_seen(path: str) -> bool:
            # The files in the folders above say how imports resolve. These few bear on other things.
            folder, _, name = path.rpartition("/")
            return _is_in(path, whole) or (folder in above and name not in (MANIFEST, POLICY, *LOCK_FILES))

        return View(self._read(is_seen), whole[1:], frozenset(names))

    def _used_by(self, folder: str) -> dict[str, str]:
        """The folders that one depends on or imports from, before or after, each by the name that it uses."""
        if folder not in self._uses:
            code = self._read(lambda path: _is_in(path, (folder,)) and bool(_MAY_IMPORT.search(path)))
            asked = set(_specifiers(code))
            paths = {join(start, name) for start, name in asked if name.startswith("../")}
            uses = {path: self._folder_of(path, folder) for path in paths}
            names = {found[0] for _, name in asked if (found := PACKAGE.match(name))}
            for layout, packages in self._installs:
                for name in names.union((package_json(layout, folder) or NO_PACKAGE).all_packages):
                    if linked := packages.linked(folder, name):
                        # A package that moves is in view at both of its places.
                        uses[name if name not in uses else linked.path] = linked.folder
            self._uses[folder] = dict(sorted(uses.items()))
        return self._uses[folder]

    def _folder_of(self, path: str, user: str) -> str:
        """The package that holds a path, unless it lies above the `user` too. Else the nearest folder."""
        folders = [folder for folder in upwards(path) if folder in self._folders]
        apart = (each for each in folders if each not in upwards(parent(user)))
        packages = (each for each in apart if join(each, PACKAGE_JSON) in self._paths)
        return next(packages, folders[0])

    @lazy
    def _installs(self) -> list[tuple[Layout, Packages]]:
        """The repository's lists of packages, before and after."""
        lists = self._read(lambda path: path.rpartition("/")[2] in (PACKAGE_JSON, *WORKSPACE_FILES))
        after = {path: file for path, file in {**lists.base, **lists.changed}.items() if file}
        return [(layout, Packages(layout)) for layout in (Layout(lists.base), Layout(after))]

    def _read(self, is_wanted: Callable[[str], bool]) -> Difference:
        sides = self._sides
        before = {path: entry for path, entry in sides.before.items() if is_wanted(path)}
        changes = {path: entry for path, entry in sides.changes.items() if is_wanted(path)}
        return compare(replace(sides, before=before, changes=changes))


def _is_in(path: str, folders: tuple[str, ...]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)


def _specifiers(code: Difference) -> Iterator[tuple[str, str]]:
    """Each specifier that a file seems to import, before or after, with that file's folder."""
    files: Mapping[str, File | None]
    for files in (code.base, code.changed):
        for path, file in files.items():
            text = (file and file.data) or b""
            yield from ((parent(path), each) for each in _SPECIFIER.findall(text.decode(errors="replace")))

"""Finds the files that git tracks, and that no Deploy gets all the same."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..model.errors import InputError
from ..model.tree import File
from ..text.ignore import NOT_UPLOADED, Ignores
from .layout import Layout, join


def left_out(files: Mapping[str, File]) -> set[str]:
    """The paths that a .basemodoignore drops. One that cannot be read drops none."""
    if not any(path.endswith(NOT_UPLOADED) for path in files):
        return set()
    # What is in force in each folder that is uploaded. In sorted order, a folder comes after its parent.
    in_force = {"": _with_own_file(files, "", Ignores())}
    for folder in sorted(Layout(files).folders)[1:]:
        above, _, name = folder.rpartition("/")
        if above in in_force and not in_force[above].exclude(name, is_folder=True):
            in_force[folder] = _with_own_file(files, folder, in_force[above].inside(name))
    places = ((path, *path.rpartition("/")[::2]) for path in files)
    return {
        path
        for path, folder, name in places
        if folder not in in_force or in_force[folder].exclude(name, is_folder=False)
    }


def _with_own_file(files: Mapping[str, File], folder: str, ignores: Ignores) -> Ignores:
    path = join(folder, NOT_UPLOADED)
    if (file := files.get(path)) and file.data and not file.symlink:
        with suppress(InputError):
            return ignores.with_file(Path(path), file.data)
    return ignores

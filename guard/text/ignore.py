"""Which entries of a folder its ignore files leave out, decided as git decides."""

import os
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path

from ..model.errors import InputError
from ..model.frozen import frozen
from .encoding import without_bom
from .globs import Dialect, GlobError, Globs, Target

# The kinds that count above the App's folder too, the platform's own, and all of them.
INHERITED = (".gitignore", ".ignore")
NOT_UPLOADED = ".basemodoignore"
KINDS = (*INHERITED, NOT_UPLOADED, ".dockerignore")

# Where in a path the patterns' own folder ends, and the patterns.
_Layer = tuple[int, Globs]


@frozen(slots=True)
class Ignores:
    """The patterns in force in one folder: for each kind of ignore file, the deepest first."""

    _folder: str = ""
    _layers: Mapping[str, tuple[_Layer, ...]] = field(default_factory=dict)

    def inside(self, name: str) -> "Ignores":
        return Ignores(f"{self._folder}{_as_bytes(name)}/", self._layers)

    def with_file(self, path: Path, data: bytes) -> "Ignores":
        """With the patterns of the ignore file at `path`, which lies in this folder."""
        lines = without_bom(data).decode("latin-1").split("\n")
        try:
            globs = Globs((line.removesuffix("\r") for line in lines), Dialect.GIT)
        except GlobError:
            raise InputError(
                f"{path} has patterns too long to match.", "Shorten its longest lines."
            ) from None
        layers = ((len(self._folder), globs), *self._layers.get(path.name, ()))
        return Ignores(self._folder, {**self._layers, path.name: layers})

    def exclude(self, name: str, is_folder: bool) -> bool:
        """Whether any kind leaves out this entry. Each goes by its last pattern that matches."""
        if not self._layers:
            return False
        path, target = self._folder + _as_bytes(name), Target.FOLDER if is_folder else Target.FILE
        for layers in self._layers.values():
            for start, globs in layers:
                if (last := globs.last(path[start:], target)) >= 0:
                    if globs.takes_in(last):
                        return True
                    break
        return False


def _as_bytes(name: str) -> str:
    """The name with one character for each of its bytes, because git matches bytes."""
    return os.fsencode(name).decode("latin-1")

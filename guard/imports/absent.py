"""Decides whether a file that is not in the App may still be there when the App runs."""

import re
from collections.abc import Mapping
from pathlib import Path
from posixpath import splitext

from ..model.errors import InputError, RuleError
from ..model.lazy import lazy, lazy_regex
from ..project.layout import Layout, join, parent, upwards
from ..syntax.work import give_up
from ..text.globs import MatchingTime
from ..text.ignore import NOT_UPLOADED, Ignores
from .target import IN_SUBMODULE, MISSING, OUTSIDE, Target, unknown

_MAX_PATH = 1024
_BUILT = lazy_regex(
    r"""(?:^|/)(?:
        dist(?:-[^/]*)? | _?build | out | target | pkg | node_modules | bower_components | \.[^/]+
        | gen | codegen | paraglide | styled-system | [+$]types | _version | __version__ | next-env
    )(?:\.[^/]*)?(?:/|$)
    | (?<![a-z])generated(?![a-z]) | \.gen(?:\.|$) | _pb2?(?:_grpc)?(?:\.|$) | \.(?:node|wasm)$""",
    re.VERBOSE,
)
_SUBMODULE_PATH = lazy_regex(r'(?im)^[ \t]*+path[ \t]*+=[ \t"]*+([^"\r\n]++)')
BUILT = unknown("may be made by the build")
_IGNORED = unknown("names a file that is ignored, which the build may make")


class Absences:
    """Tells a missing file from one that may be built, linked or ignored.

    `compiled_from` maps the suffix of a compiler's output to the suffix of its source.
    """

    def __init__(self, layout: Layout, compiled_from: Mapping[str, str] | None = None) -> None:
        self._compiled_from = compiled_from or {}
        self._layout = layout
        self._ignores: dict[str, Ignores | None] = {}
        # The App's patterns have time of their own, so that the policy's are not blamed for them.
        self._matching_time = MatchingTime()

    def explain(self, folder: str, wanted: str, *suffixes: str) -> Target:
        """The target of an import in `folder` that finds no file at `wanted`, even with a suffix."""
        if wanted.partition("/")[0] == "..":
            return OUTSIDE
        if not self._submodules.isdisjoint(upwards(wanted)) or wanted in self._around_submodules:
            return IN_SUBMODULE
        # Seen from inside a build folder, its files are as real as any.
        shared = next(above for above in upwards(folder) if not above or wanted.startswith(f"{above}/"))
        if _BUILT.search(wanted[len(shared) :]):
            return BUILT
        links = filter(None, map(self._layout.find, upwards(parent(wanted))))
        if any(self._layout.files[path].symlink for path in links):
            return unknown("leads through a symbolic link")
        try:
            with self._matching_time:
                return self._if_ignored(wanted, suffixes)
        except RuleError:
            give_up()

    @lazy
    def _submodules(self) -> set[str]:
        """The folders of the App's git submodules that came without their files."""
        listing = self._layout.find(".gitmodules")
        text = ((self._layout.data(listing) if listing else None) or b"").decode(errors="replace")
        folders = (join("", path.strip()) for path in _SUBMODULE_PATH.findall(text))
        return {folder for folder in folders if self._layout.names(folder) is None}

    @lazy
    def _around_submodules(self) -> set[str]:
        return {above for folder in self._submodules for above in upwards(folder[:_MAX_PATH])}

    def _if_ignored(self, wanted: str, suffixes: tuple[str, ...]) -> Target:
        """Unknown if an ignore file leaves the file out, as one may that cannot be read. Else missing."""
        *folders, name = wanted.split("/")
        folder, ignores = "", self._inside("", Ignores())
        for step in folders:
            folder = join(folder, step)
            if ignores is None:
                break
            if ignores.exclude(step, is_folder=True):
                return _IGNORED._replace(ignored=(wanted, folder))
            ignores = self._inside(folder, ignores.inside(step))
        if ignores is None:
            return _IGNORED
        names = [name + suffix for suffix in ("", *suffixes)]
        # An App that ignores every file with an output's suffix compiles them, so the source should be here.
        for output, source in self._compiled_from.items():
            if ignores.exclude(f"any{output}", is_folder=False):
                names = [splitext(each)[0] + source if each.endswith(output) else each for each in names]
        is_folder = "." not in name and ignores.exclude(name, is_folder=True)
        if is_folder or any(ignores.exclude(each, is_folder=False) for each in names):
            return _IGNORED._replace(ignored=(wanted, wanted))
        return MISSING

    def _inside(self, folder: str, ignores: Ignores) -> Ignores | None:
        """Adds the folder's own ignore files to those above it. None if one cannot be read."""
        if folder not in self._ignores:
            self._ignores[folder] = None
            paths = (self._layout.find(join(folder, kind)) for kind in (".gitignore", NOT_UPLOADED))
            for path in filter(None, paths):
                if (data := self._layout.data(path)) is None:
                    return None
                try:
                    ignores = ignores.with_file(Path(path), data)
                except InputError:
                    return None
            self._ignores[folder] = ignores
        return self._ignores[folder]

"""Traces a place in a served script back to the App's own file and line."""

import base64
import json
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..tools.table import FRAMEWORKS
from . import files
from .browser import Frame
from .model import Plan
from .site import Site

_MAP_BYTES = 32 * 2**20
_MOST_SCRIPTS = 4
_PACKAGES = "node_modules"
# A map names its sources from its own folder, so one among the packages would not say which are theirs.
_MAPS_FOLDER = ".guard-maps"
_DIGITS = {
    digit: value
    for value, digit in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
}


class Place(NamedTuple):
    """A source as its map names it, and a line that counts from one."""

    source: str
    line: int

    @property
    def is_in_package(self) -> bool:
        return _PACKAGES in self.source.split("/")


def _numbers(segment: str) -> Iterator[int]:
    """Decodes base64 VLQ, in which a digit holds five bits and a sixth that says whether more follow."""
    value = shift = 0
    for digit in map(_DIGITS.__getitem__, segment):
        value, shift = value | (digit & 31) << shift, shift + 5
        if digit < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0


def trace(source_map: bytes, frames: Sequence[Frame], check: Callable[[], object]) -> dict[Frame, Place]:
    """The places that a map gives some frames, by https://tc39.es/ecma426/. A malformed map gives none."""
    places = {}
    line = column = source = source_line = 0
    try:
        parsed = json.loads(source_map)
        for count, segment in enumerate(re.finditer(r";|[^,;]{1,64}", parsed["mappings"])):
            if count % 4096 == 0:
                check()
            if segment[0] == ";":
                line, column = line + 1, 0
                continue
            steps = list(_numbers(segment[0]))
            column += steps[0]
            if len(steps) == 1:
                continue
            source, source_line = source + steps[1], source_line + steps[2]
            for frame in frames:
                if frame.line == line and column <= frame.column and 0 <= source_line < _MAP_BYTES:
                    places[frame] = Place(parsed["sources"][source][:1000].strip(), source_line + 1)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return places


def _tails(path: str) -> list[str]:
    """`a/b/c`, `b/c` and `c`."""
    parts = [part for part in path.split("/") if part not in ("", ".", "..")]
    return ["/".join(parts[start:]) for start in range(len(parts))]


class Sources:
    """The sources of the scripts that one running App serves."""

    def __init__(self, site: Site, plan: Plan, folder: Path) -> None:
        self._site, self.plan, self._folder = site, plan, folder

    def places(self, frames: Sequence[Frame]) -> dict[Frame, Place]:
        """Where each of the frames comes from, as far as that can be told."""
        places: dict[Frame, Place] = {}
        for address in list(dict.fromkeys(frame.address for frame in frames))[:_MOST_SCRIPTS]:
            if address and (path := self._site.own_path(address)):
                places |= self._in_script(path, [frame for frame in frames if frame.address == address])
        return places

    def own_file(self, place: Place) -> str:
        """The App's file that a map means, whatever folder or prefix it counts from. It is empty if none."""
        tails = [] if place.is_in_package else _tails(place.source)
        if exact := [tail for tail in tails if tail in self.plan.files]:
            return exact[0]
        deeper = [path for tail in tails[:1] for path in self.plan.files if path.endswith(f"/{tail}")]
        return deeper[0] if len(deeper) == 1 else ""

    def _in_script(self, path: str, frames: Sequence[Frame]) -> dict[Frame, Place]:
        script = self._site.get(path, _MAP_BYTES).body
        source_map = self._served_map(path, script)
        if not source_map and (places := self._as_written(script, frames)):
            return places
        return trace(source_map or self._built_map(path), frames, self._site.cell.clock.check)

    def _served_map(self, path: str, script: bytes) -> bytes:
        _, mark, rest = script.rpartition(b"//# sourceMappingURL=")
        link = rest.partition(b"\n")[0].decode(errors="replace") if mark else ""
        if link.startswith("data:"):
            try:
                return base64.b64decode(link.partition(",")[2])
            except ValueError:
                return b""
        target = link and self._site.own_path(link, path)
        answer = self._site.get(target, _MAP_BYTES) if target else None
        return answer.body if answer and answer.status == 200 and not answer.is_html else b""

    def _as_written(self, script: bytes, frames: Sequence[Frame]) -> dict[Frame, Place]:
        """Finds a script that is served as it is, or else a template's line that only one file has."""
        bodies = {path: file.data for path, file in self.plan.files.items() if file.data}
        if same := [path for path, body in bodies.items() if body == script]:
            return {frame: Place(same[0], frame.line + 1) for frame in frames}
        lines, places = script.split(b"\n"), {}
        for frame in frames:
            self._site.cell.clock.check()
            text = lines[frame.line].strip() if 0 <= frame.line < len(lines) else b""
            found = [(path, body) for path, body in bodies.items() if len(text) > 10 and text in body]
            if len(found) == 1 and found[0][1].count(text) == 1:
                path, body = found[0]
                places[frame] = Place(path, body.partition(text)[0].count(b"\n") + 1)
        return places

    def _built_map(self, path: str) -> bytes:
        """A bundle is named for its content, so the map of that name from a second build is the right one."""
        path = unquote(path.partition("?")[0])
        if not path.endswith("js") or not self._has_built_maps:
            return b""
        names = (posixpath.join(_MAPS_FOLDER, f"{tail}.map") for tail in _tails(path))
        return next(filter(None, (files.read(self._folder, name, _MAP_BYTES) for name in names)), b"")

    @cached_property
    def _has_built_maps(self) -> bool:
        cell = self._site.cell
        for framework in FRAMEWORKS:
            if framework.builds_maps and framework.is_among(self.plan.recipe.packages):
                folder = shlex.quote(f"{cell.inside(self._folder)}/{_MAPS_FOLDER}")
                return cell.run(f"{_PACKAGES}/.bin/{framework.builds_maps} {folder}").status == 0
        return False

"""Makes notes of what the code itself shows. No note has a figure that an everyday edit would change."""

import re
from collections.abc import Iterator, Sequence
from posixpath import splitext

from ...forecast.codebase import Codebase
from ...forecast.processes import processes
from ...keys.mask import mask
from ...manifest.read import MANIFEST
from ...project.roles import is_test
from .freshness import Blobs
from .note import Confidence, NoteType, Origin
from .rows import NewNote

MOST_IMPORTED = 10
_LEAST_IMPORTERS = 3
_LONGEST_NAME = 300
_COMMANDS = (MANIFEST, "Dockerfile", "package.json", "Procfile")
_OPENINGS = {("public_paths",): "Anyone may call", ("callers", "paths"): "Other Apps may call"}

_Fact = tuple[NoteType, str, Sequence[str]]


def facts_of(code: Codebase) -> list[NewNote]:
    """Gives a masked note for each distinct fact, except those about a file whose name holds a key."""
    blobs = Blobs(code.files)
    found = (
        NewNote(
            text=text,
            paths={path: blobs.id_of(path) for path in paths},
            type=kind,
            confidence=Confidence.SUPPORTED,
            origin=Origin.CODE,
        )
        for kind, text, paths in (*_entry_points(code), *_open_paths(code), *_most_imported(code))
        if all(path.isprintable() and mask(path) == path for path in paths)
    )
    return list({new.digest: new for new in found}.values())


def unread(code: Codebase) -> list[str]:
    """Lists the files that could show a fact but cannot be read.

    While there are any, a fact that was not found may still hold.
    """
    needed = (*code.sources, *(path for path in _COMMANDS if path in code.files))
    lacking = {path for path in needed if code.files[path].data is None}
    return sorted(lacking | ({MANIFEST} if code.manifest.mistakes else set()))


def _entry_points(code: Codebase) -> Iterator[_Fact]:
    """Tells of the files that a command or its scripts name. No file says which pages a framework loads."""
    for process in processes(code):
        name = one_line(process.name)
        for entry in sorted(set(filter(None, process.named.values()))):
            if _names(process.command, entry):
                text = f"The process {name} starts from {one_line(entry)}, as {process.file} says."
            else:
                text = f"The command of the process {name}, in {process.file}, leads to {one_line(entry)}."
            yield NoteType.CONTRACT, text, (entry, process.file)


def _names(command: str, path: str) -> bool:
    """Whether the command itself names the file, by its path or as a module."""
    words = {word.removeprefix("./") for word in re.findall(r"[\w@+./-]+", command)}
    return bool(words & {path, splitext(path)[0].replace("/", ".")})


def _open_paths(code: Codebase) -> Iterator[_Fact]:
    for location, who in _OPENINGS.items():
        for path in code.manifest.texts(*location):
            yield NoteType.RISK, f"{who} {one_line(path)}: it is in `{'.'.join(location)}`.", (MANIFEST,)


def _most_imported(code: Codebase) -> Iterator[_Fact]:
    counts = {path: sum(not is_test(each) for each in code.importers(path)) for path in code.sources}
    for path in sorted(counts, key=lambda path: -counts[path])[:MOST_IMPORTED]:
        if counts[path] >= _LEAST_IMPORTERS:
            text = f"{one_line(path)} is among the most imported files: see `guard blast` before changing it."
            yield NoteType.RISK, text, (path,)


def one_line(text: str) -> str:
    """Makes text one short, printable line. It masks first, since a key that was cut might not be found."""
    printable = "".join(each if each.isprintable() else "?" for each in mask(text))
    return printable if len(printable) <= _LONGEST_NAME else f"{printable[:_LONGEST_NAME]}…"

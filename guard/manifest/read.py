"""Reads basemodo.toml: strictly for its mistakes, leniently for what it opens and costs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..model.frozen import frozen
from ..model.lazy import lazy
from ..model.tree import File
from ..text.table import surely_fits
from ..text.toml import Document, Mistake, TomlError
from ..text.toml_positions import Location
from .schema import Manifest

MANIFEST = "basemodo.toml"
MAX_BYTES = 32 * 1024
# The keys of the lists that open paths: to anyone, and to other Apps.
OPENING_KEYS = (("public_paths",), ("callers", "paths"))
_RESERVED_NAMES = ("web", "basemodo")


@frozen()
class ManifestFile:
    """A basemodo.toml. One that cannot be read has a mistake and says nothing."""

    data: bytes = b""
    _document: Document | None = None
    _unreadable: Mistake | None = None

    def get(self, *location: str) -> Any:
        """The value at these keys, whatever its type, or None."""
        value: Any = self._document.values if self._document else None
        for key in location:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def texts(self, *location: str) -> list[str]:
        """The entries of the list of text at these keys."""
        value = self.get(*location)
        return [entry for entry in value if isinstance(entry, str)] if isinstance(value, list) else []

    def paths_beyond(self, other: "ManifestFile", *location: str) -> list[str]:
        """The entries of the list of paths at these keys that the same list of `other` does not cover."""
        if self.data == other.data:
            return []
        exact = set(other.texts(*location))
        prefixes = tuple(entry[:-1] for entry in exact if entry.endswith("/*"))
        return sorted(
            {path for path in self.texts(*location) if path not in exact and not path.startswith(prefixes)}
        )

    def offset(self, *location: str | int) -> int:
        """Where in `data` the key or list entry stands."""
        return self._document.offset(location) if self._document else 0

    @lazy
    def has_workers(self) -> bool:
        return any(self._tables("worker"))

    @lazy
    def mistakes(self) -> Sequence[Mistake]:
        """All that is wrong with it, from the top of the file down."""
        return self.mistakes_beside(())

    def mistakes_beside(self, extra_keys: Collection[str]) -> Sequence[Mistake]:
        """Its mistakes, if these dotted keys may hold anything. A key that is known is still checked."""
        if self._document is None:
            return [self._unreadable] if self._unreadable else []
        found = [self._document.mistake(*clash) for clash in self._name_clashes()]
        if not surely_fits(self._document.values, Manifest):
            found += _against_the_schema(self._document, {tuple(key.split(".")) for key in extra_keys})
        return sorted(found, key=lambda mistake: mistake.offset)

    def dockerfile_clashes(self) -> list[Mistake]:
        """The keys that are mistakes in an App with a Dockerfile."""
        return [
            Mistake(
                f"`build.{runtime}` has no effect: the App is built from its Dockerfile.",
                "Take it out and set the version in the Dockerfile, or delete the Dockerfile.",
                self.offset("build", runtime),
                f"build.{runtime}",
            )
            for runtime in ("node", "python")
            if self.get("build", runtime) is not None
        ]

    def _tables(self, key: str) -> Iterator[tuple[Location, Any]]:
        entries = self.get(key)
        if not isinstance(entries, list):
            return
        for index, entry in enumerate(entries):
            if isinstance(entry, dict):
                yield (key, index, "name"), entry.get("name")

    def _name_clashes(self) -> Iterator[tuple[Location, str, str]]:
        processes = [*self._tables("worker"), *self._tables("cron")]
        seen = set()
        for location, name in sorted(processes, key=lambda process: self.offset(*process[0])):
            if name in _RESERVED_NAMES:
                yield location, f'The name "{name}" is reserved.', "Give it another name."
            elif isinstance(name, str):
                if name in seen:
                    fix = "Give each worker and cron entry a name of its own."
                    yield location, f'The name "{name}" is used twice.', fix
                seen.add(name)


def _against_the_schema(document: Document, extra: set[tuple[str, ...]]) -> Iterator[Mistake]:
    from pydantic import ValidationError

    from ..text.settings import explain, model_of

    model = model_of(Manifest)
    try:
        model.model_validate(document.values)
    except ValidationError as failure:
        for error, mistake in zip(failure.errors(), explain(document, failure, model), strict=True):
            key = tuple(part for part in error["loc"] if isinstance(part, str))
            if error["type"] != "extra_forbidden" or not _is_let_in(key, error["input"], extra):
                yield mistake


def _is_let_in(key: tuple[str, ...], value: object, extra: set[tuple[str, ...]]) -> bool:
    """Whether an unknown key is an extra one, or a new table that holds only extra ones."""
    if key in extra:
        return True
    return any(other[: len(key)] == key for other in extra) and all(
        isinstance(table, dict) and all(_is_let_in((*key, name), table[name], extra) for name in table)
        for table in (value if isinstance(value, list) else [value])
    )


def unreadable(message: str, fix: str) -> ManifestFile:
    return ManifestFile(_unreadable=Mistake(message, fix))


def manifest_of(files: Mapping[str, File]) -> ManifestFile:
    file = files.get(MANIFEST, File())
    if file.symlink:
        return unreadable("The file is a symbolic link.", "Write it as an ordinary file.")
    return read_manifest(file.data or b"")


def read_manifest(data: bytes) -> ManifestFile:
    if len(data) > MAX_BYTES:
        return unreadable(f"The file has {len(data):,} bytes; the limit is {MAX_BYTES:,}.", "Shorten it.")
    return _parse(data)


# An App's manifest rarely changes, and parsing it costs more than all the rest of a small check.
@lru_cache(maxsize=128)
def _parse(data: bytes) -> ManifestFile:
    try:
        return ManifestFile(data, Document(data))
    except TomlError as error:
        return ManifestFile(data, _unreadable=error.mistake)

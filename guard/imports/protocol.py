"""What a language's resolver must answer, so that no other module needs to know the language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ..project.layout import Layout
from ..syntax.reading import Reading
from .target import Target


class Lookup(NamedTuple):
    """One import to resolve. It names the importer's folder, so that the files in a folder share answers.

    `name` is one of the import's `names`, or empty. `is_script` is the resolver's answer about the importer.
    """

    folder: str
    specifier: str
    name: str
    is_script: bool


class Resolver(ABC):
    """Finds where one language's imports lead in one tree. Only `resolve` has no default."""

    def __init__(self, layout: Layout, reading: Callable[[str], Reading | None]) -> None:
        self._layout = layout
        self._reading = reading

    @abstractmethod
    def resolve(self, lookup: Lookup) -> Target:
        """Says where the import leads."""

    def is_installed(self, lookup: Lookup) -> bool:
        """Whether an installed package takes the place of the deleted file that the import led to."""
        return False

    def faults(self, folders: Iterable[str]) -> Mapping[str, str]:
        """The settings files that govern these folders and cannot be used, each with the reason."""
        return {}

    @staticmethod
    def is_script(data: bytes) -> bool:
        """Whether a file with this body may be run directly, where that changes how its imports resolve."""
        return False

    @staticmethod
    def decides_imports(path: str) -> bool:
        """Whether `resolve` may read this source file. It may always read a file that is not source.

        Answers are reused after an edit to any other source file, so a wrong no gives stale answers.
        """
        return False

    @staticmethod
    def is_asset(path: str) -> bool:
        """Whether a file that is not in this language can be imported, so that deleting it is a risk."""
        return False

    @staticmethod
    def is_settings(path: str) -> bool:
        """Whether an edit to this file can redirect imports anywhere in the App."""
        return False

    def import_settings(self, path: str) -> object:
        """What such a file says about imports, to compare before and after a Change. It may be absent."""
        return None

"""Says whether an App's install provides a package, and how sure it is that it does not."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...imports.graph import Graph
from ...tools.libraries import OTHERS, Known


class Lack(NamedTuple):
    """A `package` that belongs in the list `listed_in`. Unless it is `sure`, it may come some other way."""

    package: str
    listed_in: str
    sure: bool
    # Why it is absent, where there is more to say than that nothing lists it.
    why: str = ""
    # The dotted name of a module of the App that the import probably means.
    meant: str = ""


class Supply(ABC):
    """The packages of one ecosystem in one tree. `base` is the same for the tree before the Change."""

    def __init__(self, code: Graph, table: Known, listed: Collection[str], base: "Supply | None") -> None:
        self.code, self.table, self.listed = code, table, set(listed)
        self.installed = table.closure(listed)
        self.strangers = {name for name in listed if not table.knows(name)}
        is_swap = base is None or bool(self.strangers - base.strangers)
        # A package that the Change adds may take the place of one that it removes.
        self._removed = set() if base is None or is_swap else base.listed - self.listed

    @abstractmethod
    def of_import(self, path: str, specifier: str) -> Lack | None:
        """What is lacking for an import that leads to none of the App's files."""

    @abstractmethod
    def of_packages(self, path: str, packages: Sequence[str]) -> Lack | None:
        """What is lacking for a file that needs one of these packages."""

    def is_surely_absent(self, package: str) -> bool:
        """Whether, with no lock file to ask, no listed package can bring this one."""
        table = self.table
        if not self.strangers and (table.knows(package) or OTHERS not in self.installed):
            return True
        # A list may also pin what its packages bring, and loses nothing when such a line goes.
        is_given_up = package in self._removed and table.knows(package) and package not in table.shared
        is_ones_own = package in table.chosen or is_given_up
        return is_ones_own and not any(package in name for name in self.strangers)

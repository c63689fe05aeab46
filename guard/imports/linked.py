"""Resolves the imports of one tree's files, each when they are first asked for."""

from collections.abc import Mapping

from ..model.lazy import lazy
from ..model.tree import File
from ..model.weak import weakly
from ..project.layout import Layout
from ..project.project import Project
from ..syntax.reading import TooHardError
from ..syntax.table import is_source
from .resolver import Links, TreeResolver, decides_imports, shared_answers

_NO_LINKS = Links("", (), ())


class Linked(Project):
    """A project that knows where each file's imports lead."""

    def links(self, path: str) -> Links:
        """All that is known of where the file's imports lead."""
        if (links := self._links.get(path)) is None:
            links = self._links[path] = self._resolve(path)
        return links

    def _prepay(self, prices: Mapping[str, int]) -> None:
        """Pays for resolving those of these files that are not resolved yet. They may never be."""
        self._prepaid.update({path: units for path, units in prices.items() if path not in self._links})
        self.work.spend(sum(self._prepaid.values()))

    def _resolve(self, path: str) -> Links:
        if (base := self._base_with_the_same_imports) and path not in self._changed:
            links = base.links(path)
            if self.work.is_used_up and path in base._too_hard:
                self._too_hard.add(path)
            return links
        reading = self.reading(path) if is_source(path) else None
        if reading is None or not reading.imports:
            return _NO_LINKS
        try:
            self.work.spend(-self._prepaid.pop(path, 0))
            if kept := self._resolver.kept_links(path, reading.imports):
                self.work.spend(kept.work)
                return kept
            with self.work:
                return self._resolver.links(path, reading.imports, self.data(path) or b"")
        except TooHardError:
            self._too_hard.add(path)
            return _NO_LINKS

    @lazy
    def _links(self) -> dict[str, Links]:
        return {}

    @lazy
    def _prepaid(self) -> dict[str, int]:
        return {}

    @lazy
    def _resolver(self) -> TreeResolver:
        if base := self._base_with_the_same_imports:
            return base._resolver
        layout, reading = Layout(self.files), weakly(self.reading)
        # Where files are deleted, the answers depend on the base too, and so are not shared.
        if self._base and None in self._changed.values():
            return TreeResolver(layout, reading, self._base._resolver)
        return TreeResolver(layout, reading, answers=shared_answers(self.files))

    @lazy
    def _base_with_the_same_imports(self) -> "Linked | None":
        """The base, if the Change cannot alter where the imports of the files that it leaves alone lead."""
        base = self._base
        if base and all(
            _is_plain_edit(path, base.files.get(path), now) for path, now in self._changed.items()
        ):
            return base
        return None


def _is_plain_edit(path: str, was: File | None, now: File | None) -> bool:
    is_edit = was is not None and now is not None and not was.symlink and not now.symlink
    return is_edit and not decides_imports(path)

"""An App's code after a Change."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ..apply.draft import Draft
from ..imports.cycles import groups
from ..imports.resolver import Links, TreeResolver, decides_imports
from ..model.lazy import lazy
from ..model.tree import File
from ..model.weak import weakly
from ..project.layout import Layout
from ..syntax.reading import Reading
from ..syntax.table import is_read, is_source
from ..syntax.work import PER_WRITTEN_BYTE
from .codebase import Codebase


class ChangedCodebase(Codebase):
    """The code after a Change. It reuses the base's answers wherever the Change cannot affect them."""

    def __init__(self, base: Codebase, changed: Mapping[str, File | None]) -> None:
        files = Draft(base.files)
        files.touched.update(changed)
        with base._work:
            super().__init__(files)
        self._work.grants.append(partial(_grant_for_change, changed))
        self._base = base
        self._changed = changed

    @lazy
    def sources(self) -> Sequence[str]:
        return self._with_changes(self._base.sources, is_source)

    @lazy
    def readable(self) -> Sequence[str]:
        return self._with_changes(self._base.readable, is_read)

    def _with_changes(self, paths: Sequence[str], is_wanted: Callable[[str], bool]) -> list[str]:
        written = [path for path, file in self._changed.items() if file is not None and is_wanted(path)]
        return sorted([path for path in paths if path not in self._changed] + written)

    @lazy
    def cycles(self) -> Sequence[tuple[str, ...]]:
        base = self._base
        if self._resolver is base._resolver and all(
            self.loads(path).keys() == base.loads(path).keys() for path in self._changed
        ):
            return base.cycles
        return groups(self.sources, self.loads)

    def _read(self, path: str) -> Reading | None:
        return super()._read(path) if path in self._changed else self._base.reading(path)

    def _resolve(self, path: str) -> Links:
        if path in self._changed or self._resolver is not self._base._resolver:
            return super()._resolve(path)
        links = self._base._links_of(path)
        if self._work.is_used_up and path in self._base._too_hard:
            self._too_hard.add(path)
        return links

    @lazy
    def _resolver(self) -> TreeResolver:
        base = self._base
        if all(self._is_plain_edit(path, file) for path, file in self._changed.items()):
            return base._resolver
        # Where files are deleted, the answers depend on the base too, and so are not shared.
        if any(file is None for file in self._changed.values()):
            return TreeResolver(Layout(self.files), weakly(self.reading), base._resolver)
        return self._new_resolver()

    def _is_plain_edit(self, path: str, file: File | None) -> bool:
        """Whether the Change only edits this file, and so cannot alter where other files' imports lead."""
        was = self._base.files.get(path)
        is_edit = was is not None and file is not None and not was.symlink and not file.symlink
        return is_edit and not decides_imports(path)


def _grant_for_change(changed: Mapping[str, File | None]) -> int:
    return PER_WRITTEN_BYTE * sum(len(file.data or b"") for file in changed.values() if file)

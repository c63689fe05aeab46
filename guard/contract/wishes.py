"""How a rule, which has no network, gets a lock file renewed: it wishes for that, and is asked again."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import field
from posixpath import basename
from typing import TYPE_CHECKING, NamedTuple

from ..model.frozen import frozen
from ..model.tree import File
from .relock import Relocked

if TYPE_CHECKING:
    from ..forecast.codebase import Codebase
    from ..tools.recipe import Recipe


class Wish(NamedTuple):
    """The digest of a tree's manifests, and the packages to add. Mends of other files leave it the same."""

    manifests: str
    add: tuple[str, ...]


@frozen()
class Wishes:
    """The relockings of one call. All its reviews share this, those of mended Changes too."""

    answers: Mapping[Wish, Relocked]
    # The files and the recipe of each tree whose wish has no answer yet.
    waiting: "dict[Wish, tuple[Mapping[str, File], Recipe]]" = field(default_factory=dict)

    def relocked(self, code: "Codebase", add: Sequence[str] = ()) -> Mapping[str, bytes | None]:
        """The files that the package manager changes. There are none if it failed, or is yet to run."""
        wish = Wish(_digest(code), tuple(sorted(add)))
        if wish in self.answers:
            return self.answers[wish].files
        self.waiting[wish] = dict(code.files), code.recipe
        return {}

    def failure(self, package: str = "") -> Relocked | None:
        """The answer that gave no files, to the wish that adds this package or else to one that adds none."""
        for wish, answer in self.answers.items():
            is_meant = package in wish.add if package else not wish.add
            if is_meant and not answer.files:
                return answer if answer.error or answer.doubt else Relocked(doubt="no file would change")
        return None


def _digest(code: "Codebase") -> str:
    from ..tools.managers import INSTALL_FILES, MANAGERS  # `check` may import this module.

    names = INSTALL_FILES.union(manager.list_file for manager in MANAGERS.values())
    paths = sorted(path for path in code.files if basename(path) in names)
    parts = [(path, hashlib.sha256(code.data(path) or b"").digest()) for path in paths]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()

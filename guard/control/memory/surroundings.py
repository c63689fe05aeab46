"""Tells how near a note's path is to the paths that were asked about."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from ...contract.scope import Scope, upwards
from ...forecast.codebase import Codebase


class Tier(IntEnum):
    """How a path is related to one that was asked about, from the closest relation to the loosest."""

    FILE = 0
    FOLDER = 1
    BESIDE = 2
    DEPENDENT = 3


class Near(NamedTuple):
    """How near a path is. The nearest sorts first.

    `steps` counts folders or imports. `words` is the reason to show, with `{}` where the path goes.
    """

    tier: Tier
    steps: int
    words: str


_NAMED = Near(Tier.FILE, 0, "It is on {}.")
_INSIDE = Near(Tier.FILE, 1, "It is on {}, in a folder that was asked about.")
_BESIDE = Near(Tier.BESIDE, 0, "It is on {}, in the same folder.")


class Surroundings:
    """The paths around those that were asked about: in them, above them, beside them or importing them.

    `asked` has files, and folders that end in a slash. Neither needs to be in the tree.
    """

    def __init__(self, asked: Sequence[str], code: Codebase) -> None:
        self._named = {path.rstrip("/") for path in asked}
        self._scope = Scope(asked)
        self._shared = {path.rpartition("/")[0] for path in asked if not path.endswith("/")}
        self._above: dict[str, int] = {}
        for name in self._named:
            for steps, folder in enumerate(islice(upwards(name), 1, None)):
                self._above[folder] = min(steps, self._above.get(folder, steps))
        self._steps = code.reaching(filter(self._scope.allows, code.files))
        self._is_inside: dict[str, bool] = {}

    def of(self, paths: Sequence[str]) -> Mapping[str, Near]:
        """Tells how near each of the paths is, and leaves out those that are not near at all."""
        return {path: near for path in paths if (near := self._near(path))}

    def _near(self, path: str) -> Near | None:
        name = path.rstrip("/")
        folder = name.rpartition("/")[0]
        if folder not in self._is_inside:
            self._is_inside[folder] = self._scope.allows(folder)
        if name in self._named:
            return _NAMED
        if self._is_inside[folder]:
            return _INSIDE
        if name in self._above:
            return Near(Tier.FOLDER, self._above[name], "It is on {}, a folder above.")
        if name == path and folder in self._shared:
            return _BESIDE
        if steps := self._steps.get(path):
            how = "directly" if steps == 1 else f"through {steps} imports"
            return Near(Tier.DEPENDENT, steps, f"It is on {{}}, which depends on it {how}.")
        return None

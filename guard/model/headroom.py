"""How much of a limit is left."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Headroom:
    """A limit, with how much of it is used and how much is left."""

    max: int
    used: int
    left: int

    @classmethod
    def of(cls, most: int, used: int = 0) -> Self:
        return cls(most, used, max(most - used, 0))

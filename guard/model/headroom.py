"""How much of a limit is left."""

from typing import Self

from .frozen import frozen


@frozen(slots=True)
class Headroom:
    """A limit, with how much of it is used and how much is left."""

    max: int
    used: int
    left: int

    @classmethod
    def of(cls, most: int, used: int = 0) -> Self:
        return cls(most, used, max(most - used, 0))

"""What a kind of key is made of, and a key that was found."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from ..model.excerpt import masked
from ..model.lazy import lazy

Certainty = Literal["key", "placeholder", "guess"]


# A secret that is shorter than this could be guessed from its hash.
_UNGUESSABLE = 20


class Rank(IntEnum):
    """What a find rests on. Of two finds of the same bytes, the higher one is kept."""

    GUESS = 0
    ENV = 1
    PLACED = 2
    PLACEHOLDER = 3
    FORMAT = 4


class KeyMatch(NamedTuple):
    """A match of a shape's pattern that is a key, a placeholder or a guess.

    The bytes from `start` to `secret_start` are its public prefix. It has a `kind` only if its shape serves
    several.
    """

    certainty: Certainty
    start: int
    secret_start: int
    end: int
    secret: bytes
    kind: "Kind | None" = None


class Shape(ABC):
    """One way in which a kind of key is written.

    `trigger` is the little that the vectorised pass looks for, and `regex` the whole, which is tried only
    near a trigger. `literal` is text that every such key holds. `in_base64` are triggers for a key that is
    too short to show as a long line of base64. `regex` needs no more than `look_ahead` bytes to tell that it
    matches; a longer key is then read to its end.
    """

    trigger: str
    regex: str
    literal: str
    in_base64: Sequence[str] = ()
    rank = Rank.FORMAT
    look_ahead = 5000

    @property
    def guess(self) -> bool:
        return self.rank is Rank.GUESS

    @lazy
    def pattern(self) -> re.Pattern[bytes]:
        return re.compile(self.regex.encode())

    @abstractmethod
    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        """Judges a match of `pattern` by what stands in and around it. None: it only looks like a key."""

    def steps(self, match: re.Match[bytes]) -> int:
        """What `read` may cost for this match, in steps of the search's budget."""
        return 1

    def secret_parts(self, body: bytes, written: bytes) -> list[bytes]:
        """The stretches of a key's body that are secret, leaving out what is constant or public.

        `written` is the body as its file has it, with any quotes, escapes and line breaks.
        """
        return [body]


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of key. `variable` is the name under which an App usually reads it.

    `examples` and `lookalikes` are templates for `samples.expand`: tests hold the kind to both.
    `confirm` has the last word on text that has the right shape. `sources` says where the format is from: its
    provider, or other scanners. A kind `is_weak` if people choose its secrets.
    """

    name: str
    title: str
    variable: str
    shapes: Sequence[Shape] = field(repr=False)
    _: KW_ONLY
    examples: Sequence[str] = field(repr=False)
    lookalikes: Sequence[str] = field(repr=False)
    confirm: Callable[[str], bool] = field(default=bool, repr=False)
    sources: str = field(default="", repr=False)
    is_weak: bool = field(default=False, repr=False)


class Key(NamedTuple):
    """A key, a stand-in for one or a guess at one. The offsets are those of the bytes that were searched.

    `guessed_as` is the identity of the guess that was all there was to say before its format was known.
    """

    kind: Kind
    certainty: Certainty
    start: int
    secret_start: int
    end: int
    prefix: str
    secret: bytes
    encoding: str = "utf-8"
    in_base64: bool = False
    rank: Rank = Rank.FORMAT
    guessed_as: str = ""

    @property
    def shown(self) -> str:
        """The key as a message may show it: its public prefix, and the length of the rest."""
        return self.prefix + masked(len(self.secret))

    @property
    def identity(self) -> str:
        """The text to hash into a fingerprint. It leaves out a secret that may be easy to crack."""
        if self.certainty == "guess" or (self.kind.is_weak and len(self.secret) < _UNGUESSABLE):
            return f"{self.kind.name} {self.prefix}"
        return f"{self.kind.name} {self.secret.decode('latin-1')}"

    def __repr__(self) -> str:
        return f"Key({self.kind.name}, {self.certainty}, {self.shown!r} at {self.start})"

"""Reads TOML, and says on which line each mistake is."""

import re
from typing import Any, NamedTuple

from ..model.lazy import lazy
from .encoding import decoded, without_bom
from .toml_positions import MAX_DOTS, Location, Positions

# These bound one call of tomli, whose time and memory are the square of the parts in a key.
_MAX_KEY_DOTS, _MAX_SQUARES = 64, 200_000
_KEY_PART = rb"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DOTTED_KEY = rb"[\n{,\[](%b(?:\.%b)++)" % (_KEY_PART, _KEY_PART)


class Mistake(NamedTuple):
    """Something wrong in a TOML file. `offset` counts bytes; `key` is dotted, without indexes."""

    message: str
    fix: str
    offset: int = 0
    key: str = ""


class TomlError(Exception):
    """The file is not TOML at all."""

    def __init__(self, mistake: Mistake) -> None:
        self.mistake = mistake


class Document:
    """A TOML file's values, and where in its bytes each one stands."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            self._text = decoded(data, "strict")
        except UnicodeDecodeError as error:
            offset = len(data) - len(error.object) + error.start
            raise TomlError(Mistake("The file is not UTF-8.", "Save it as UTF-8.", offset)) from None
        if "\0" in self._text[:4]:
            raise TomlError(Mistake("The file is UTF-16, not UTF-8.", "Save it as UTF-8."))
        if self._text.count(".") > MAX_DOTS and self._positions.excess:
            raise self._not_toml(*self._positions.excess)
        self.values = self._parse() if data else {}

    def _parse(self) -> dict[str, Any]:
        if (values := load_toml(self.data)) is not None:
            return values
        import tomlkit  # It is slow to import and to run, but its errors say more.
        from tomlkit.exceptions import TOMLKitError

        try:
            return tomlkit.parse(self._text).unwrap()
        except (TOMLKitError, RecursionError, ValueError) as error:
            raise self._not_toml(*self._blame(error)) from None

    @lazy
    def _positions(self) -> Positions:
        return Positions(self._text)

    def _blame(self, error: Exception) -> tuple[int, str]:
        """Where in the text tomlkit's error is, and what it says without its line and column."""
        from tomlkit.exceptions import ParseError, UnexpectedEofError

        message = str(error).rpartition(" at line ")[0] or str(error)
        index = end = len(self._text.rstrip())
        # tomlkit reads the end of the text as a zero character.
        if message == r"Unexpected character: '\x00'" and "\0" not in self._text:
            return end, "Unexpected end of file"
        if isinstance(error, UnexpectedEofError):
            last = self._positions.last_value
            # A long string that is never closed takes in the rest of the file, so its start is the place.
            is_in_string = self._text.startswith(('"""', "'''"), last)
            return last if is_in_string else end, message
        if isinstance(error, ParseError):
            index = sum(map(len, self._text.splitlines(keepends=True)[: error.line - 1])) + error.col
            if error.__cause__ is None:
                return min(index, end), message
        # tomlkit notices a clash of keys only once it has read on past it.
        if self._positions.clash is not None:
            return self._positions.clash, message
        return max((start for start in self._positions.starts.values() if start < index), default=0), message

    def _not_toml(self, index: int, why: str) -> TomlError:
        message = f"This is not TOML: {why.rstrip('.')}."
        return TomlError(Mistake(message, _syntax_fix(self.data), self._bytes_before(index)))

    def offset(self, location: Location) -> int:
        """Where a value's key or list entry starts; for a missing one, where its table does."""
        starts = self._positions.starts
        while location and location not in starts:
            location = location[:-1]
        return self._bytes_before(starts.get(location, 0))

    def mistake(self, location: Location, message: str, fix: str) -> Mistake:
        return Mistake(message, fix, self.offset(location), dotted(location))

    def _bytes_before(self, index: int) -> int:
        return len(self.data) - len(self._text[index:].encode())


def load_toml(data: bytes | None) -> dict[str, Any] | None:
    """The values in a file of TOML 1.0 or 1.1. None if there is no body, or it cannot be read."""
    if data is None or has_long_key(data):
        return None
    try:
        return parse_toml(data)
    except (ValueError, RecursionError):
        return None


def parse_toml(data: bytes) -> dict[str, Any]:
    """The values alone. Ask `has_long_key` first."""
    import tomli  # The standard library reads TOML 1.1 only from Python 3.15.

    return tomli.loads(decoded(data))


def has_long_key(data: bytes) -> bool:
    """Whether the keys may have so many parts that parsing them would take too long."""
    if data.count(b".") <= _MAX_KEY_DOTS:
        return False
    dots = [key.count(b".") for key in re.findall(_DOTTED_KEY, b"\n" + without_bom(data))]
    return max(dots, default=0) > _MAX_KEY_DOTS or sum(count**2 for count in dots) > _MAX_SQUARES


def _syntax_fix(data: bytes) -> str:
    if data.count(b"\r") > data.count(b"\r\n"):
        return "A line ends in a bare CR: save the file with LF or CRLF line ends."
    if data.lstrip().startswith(b"```"):
        return "Take out the Markdown fence (```) around it."
    return "Mend the TOML there: text goes in quotes, brackets come in pairs, and a key is set once."


def dotted(location: Location) -> str:
    return ".".join(part for part in location if isinstance(part, str) and part != "[key]")

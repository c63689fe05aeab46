"""Reads TOML into pydantic models, and says on which line each mistake is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails
from tomlkit.exceptions import ParseError, TOMLKitError
from tomlkit.items import AoT, Item, Key, Table
from tomlkit.parser import Parser

from .spelling import nearest

Location = tuple[str | int, ...]

_Entry = TypeVar("_Entry")
_ADDS_UP = "adds up across layers"
# The type of a list that protects. A later layer of a policy adds to it, and never replaces it.
AddsUp = Annotated[list[_Entry], _ADDS_UP]

# tomlkit's time grows much faster than the dots in keys do, and real files have a handful.
_MAX_DOTS = 500
# These bound one call of tomli, whose time and memory are the square of the parts in a key.
_MAX_KEY_DOTS, _MAX_SQUARES = 64, 200_000
_KEY_PART = rb"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DOTTED_KEY = rb"[\n{,\[](%b(?:\.%b)++)" % (_KEY_PART, _KEY_PART)
_EXPECTED = {
    "string_type": "text, in quotes",
    "bool_type": "true or false, without quotes",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "a table",
    "dict_type": "a table",
    "date_type": "a date such as 2027-03-01, without quotes",
}


class Settings(BaseModel):
    """A strict table of TOML: unknown keys and values of another type are mistakes."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


def adds_up(settings: Settings, key: str) -> bool:
    """Whether the setting's type is `AddsUp`."""
    field = type(settings).model_fields.get(key)
    return field is not None and _ADDS_UP in field.metadata


@dataclass(frozen=True, slots=True)
class Mistake:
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
            self._text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            offset = len(data) - len(error.object) + error.start
            raise TomlError(Mistake("The file is not UTF-8.", "Save it as UTF-8.", offset)) from None
        if "\0" in self._text[:4]:
            raise TomlError(Mistake("The file is UTF-16, not UTF-8.", "Save it as UTF-8."))
        parser = _LocatingParser(self._text)
        self._indexes = parser.indexes
        try:
            self.values: dict[str, Any] = parser.parse().unwrap()
        except (TOMLKitError, RecursionError, ValueError) as error:
            message = str(error).rpartition(" at line ")[0] or str(error)
            if message == r"Unexpected character: '\x00'" and parser.end():
                message = "Unexpected end of file"
            offset = self._bytes_before(parser.blame(error))
            raise TomlError(
                Mistake(f"This is not TOML: {message.rstrip('.')}.", _syntax_fix(data), offset)
            ) from None

    def offset(self, location: Location) -> int:
        """Where a value's key or list entry starts; for a missing one, where its table does."""
        while location and location not in self._indexes:
            location = location[:-1]
        return self._bytes_before(self._indexes.get(location, 0))

    def mistake(self, location: Location, message: str, fix: str) -> Mistake:
        return Mistake(message, fix, self.offset(location), _dotted(location))

    def explain(self, failure: ValidationError, model: type[BaseModel], at: Location = ()) -> list[Mistake]:
        """pydantic's errors in plain words. `at` is where in the file `model`'s table is."""
        keys = {".".join((*map(str, at), key)) for key, _ in dotted_fields(model)}
        errors = (((*at, *error["loc"]), error) for error in failure.errors(include_url=False))
        return [self.mistake(where, *_in_words(error, _dotted(where), keys)) for where, error in errors]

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
    """The values alone, many times as fast as a Document gives them. Ask `has_long_key` first."""
    import tomli  # The standard library reads TOML 1.1 only from Python 3.15.

    return tomli.loads(data.decode("utf-8-sig", errors="replace"))


def has_long_key(data: bytes) -> bool:
    """Whether the keys may have so many parts that parsing them would take too long."""
    if data.count(b".") <= _MAX_KEY_DOTS:
        return False
    dots = [key.count(b".") for key in re.findall(_DOTTED_KEY, b"\n" + data.removeprefix(b"\xef\xbb\xbf"))]
    return max(dots, default=0) > _MAX_KEY_DOTS or sum(count**2 for count in dots) > _MAX_SQUARES


def _syntax_fix(data: bytes) -> str:
    if data.count(b"\r") > data.count(b"\r\n"):
        return "A line ends in a bare CR: save the file with LF or CRLF line ends."
    if data.lstrip().startswith(b"```"):
        return "Take out the Markdown fence (```) around it."
    return "Mend the TOML there: text goes in quotes, brackets come in pairs, and a key is set once."


def _dotted(location: Location) -> str:
    return ".".join(part for part in location if isinstance(part, str) and part != "[key]")


def _in_words(error: ErrorDetails, key: str, keys: set[str]) -> tuple[str, str]:
    if error["type"] == "extra_forbidden":
        return f"`{key}` is not a known key.", _unknown_key_fix(key, keys)
    if error["type"] == "missing":
        return f"`{key}` is missing.", f"Add `{key.rpartition('.')[2]} = …` to this table."
    if expected := _EXPECTED.get(error["type"]):
        if error["type"] == "list_type" and isinstance(error["input"], dict):
            return f"`{key}` must be a list.", f"If it is a list of tables, head each with `[[{key}]]`."
        return f"`{key}` has a value of the wrong type.", f"Make it {expected}."
    if error["type"] == "literal_error":
        return f"`{key}` has an unknown value.", f"Make it {error['ctx']['expected']}."
    if error["type"] == "value_error" and len(reason := error["ctx"]["error"].args) == 2:
        return f"`{key}`: {reason[0]}", reason[1]
    return f"`{key}`: {error['msg']}.", "Correct its value."


def _unknown_key_fix(key: str, keys: set[str]) -> str:
    table, _, name = key.rpartition(".")
    if table and name in keys and name != "name":
        return f"`{name}` belongs at the top of the file, above the first [table]."
    elsewhere = sorted(known for known in keys if known.endswith(f".{name}"))
    if elsewhere and f"{key}s" not in keys:
        return f"Move it to its own table: did you mean `{elsewhere[0]}`?"
    siblings = [known.rpartition(".")[2] for known in keys if known.rpartition(".")[0] == table]
    return nearest(name, siblings)


def dotted_fields(annotation: Any) -> Iterator[tuple[str, FieldInfo]]:
    """The fields of a model by their dotted keys, those of its tables included."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name, field
            yield from ((f"{name}.{key}", inner) for key, inner in dotted_fields(field.annotation))
    for argument in get_args(annotation):
        yield from dotted_fields(argument)


class _LocatingParser(Parser):
    """tomlkit keeps no positions, so this notes them while it parses."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.indexes: dict[Location, int] = {}
        self._location: Location = ()
        self._lengths: dict[Location, int] = {}
        self._in_list = False
        self._dots = 0
        self._last_key = 0
        self._defined: set[Location] = set()
        self._redefined: int | None = None

    def blame(self, error: Exception) -> int:
        """Where the error is. tomlkit notices a clash of keys only once it has read on past it."""
        if isinstance(error, ParseError) and error.__cause__ is None:
            return min(self._idx, len(self._src.rstrip()))
        return self._last_key if self._redefined is None else self._redefined

    def _parse_table(
        self, parent_name: Key | None = None, parent: Table | None = None
    ) -> tuple[Key, Table | AoT]:
        is_list, key = self._peek_table()
        self._location = ()
        self._enter(key, is_list)
        return super()._parse_table(parent_name, parent)

    def _parse_key_value(self, parse_comment: bool = False) -> tuple[Key, Item]:
        outer = self._location, self._in_list
        with self._state(save_marker=True, restore=True):
            self.consume(" \t")
            start, key = self._idx, self._parse_key()
        self._enter(key, start=start)
        self._in_list = False
        parsed = super()._parse_key_value(parse_comment)
        self._location, self._in_list = outer
        return parsed

    def _parse_value(self) -> Item:
        outer = self._location, self._in_list
        if self._in_list:
            self._next_entry(self._idx)
        self._in_list = self._current == "["
        parsed = super()._parse_value()
        self._location, self._in_list = outer
        return parsed

    def _enter(self, key: Key, is_list: bool = False, start: int | None = None) -> None:
        self._last_key = self._idx if start is None else start
        parts = [part.key for part in key]
        self._dots += len(parts) - 1
        if self._dots > _MAX_DOTS:
            raise ValueError(f"its keys have more than {_MAX_DOTS} dots")
        for number, part in enumerate(parts, 1):
            self._location += (part,)
            self.indexes.setdefault(self._location, self._last_key)
            if number < len(parts) and self._location in self._lengths:
                self._location += (self._lengths[self._location] - 1,)
        if is_list:
            self._next_entry(self._last_key)
        if self._location in self._defined and self._redefined is None:
            self._redefined = self._last_key
        self._defined.add(self._location)

    def _next_entry(self, start: int) -> None:
        index = self._lengths.get(self._location, 0)
        self._lengths[self._location] = index + 1
        self._location += (index,)
        self.indexes[self._location] = start

"""Reads TOML into pydantic models, and says on which line each mistake is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_args

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails
from tomlkit.exceptions import ParseError, TOMLKitError, UnexpectedEofError

from ..model.lazy import lazy
from .encoding import decoded, without_bom
from .toml_positions import MAX_DOTS, Location, Positions
from .words import nearest

_Entry = TypeVar("_Entry")
_ADDS_UP = "adds up across layers"
# The type of a list that protects. A later layer of a policy adds to it, and never replaces it.
AddsUp = Annotated[list[_Entry], _ADDS_UP]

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
            self._text = decoded(data, "strict")
        except UnicodeDecodeError as error:
            offset = len(data) - len(error.object) + error.start
            raise TomlError(Mistake("The file is not UTF-8.", "Save it as UTF-8.", offset)) from None
        if "\0" in self._text[:4]:
            raise TomlError(Mistake("The file is UTF-16, not UTF-8.", "Save it as UTF-8."))
        if self._text.count(".") > MAX_DOTS and self._positions.excess:
            raise self._not_toml(*self._positions.excess)
        try:
            self.values: dict[str, Any] = tomlkit.parse(self._text).unwrap()
        except (TOMLKitError, RecursionError, ValueError) as error:
            raise self._not_toml(*self._blame(error)) from None

    @lazy
    def _positions(self) -> Positions:
        return Positions(self._text)

    def _blame(self, error: Exception) -> tuple[int, str]:
        """Where in the text tomlkit's error is, and what it says without its line and column."""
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

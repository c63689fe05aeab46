"""Reads a policy: one file, or a folder of layers."""

import hashlib
import json
from codecs import BOM_UTF8
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Self, TypeVar

from pydantic import ValidationError

from ..keys.mask import mask
from ..model.errors import PolicyError
from ..model.lazy import lazy
from ..toml import Document, Location, Mistake, Settings, TomlError, load_toml
from .policy_folder import FIRST, layer_files
from .policy_values import PolicyValues

Model = TypeVar("Model", bound=Settings)

_MAX_BYTES = 1024 * 1024
_MISTAKES_SHOWN = 5


class LayerText(NamedTuple):
    """All that it takes to make a layer again, as in another process."""

    data: bytes
    name: str
    place: str


class Layer:
    """One file of a policy. Errors call it `name`, and the decision log `place`."""

    def __init__(self, data: bytes, name: str, place: str) -> None:
        self._data, self._name, self.place = data, name, place
        if len(data) > _MAX_BYTES:
            raise PolicyError(mask(f"{name} is larger than 1 MiB."), "Check that it is the right file.")
        values = self._read()
        # Building a validator is a good part of a command's start-up, so an empty policy does without.
        self.values = self.validate(PolicyValues, values) if values else PolicyValues.model_construct()

    @lazy
    def digest(self) -> str:
        """Identifies what the file says, and not how it is laid out."""
        said = json.dumps(self.values.model_dump(exclude_defaults=True), sort_keys=True, default=str)
        return hashlib.sha256(said.encode()).hexdigest()

    def validate(self, model: type[Model], values: dict[str, Any], at: Location = ()) -> Model:
        """`values` as a `model`, or a PolicyError that names their lines."""
        try:
            return model.model_validate(values)
        except ValidationError as failure:
            self._fail(self._document().explain(failure, model, at))

    def reject(self, location: Location, message: str, fix: str) -> NoReturn:
        """Raises a PolicyError that names the line of the key at `location`."""
        self._fail([self._document().mistake(location, message, fix)])

    def _read(self) -> dict[str, Any]:
        """A folder has thousands of files, so the slow parser that knows lines reads only those at fault."""
        values = load_toml(self._data) if self._data.isascii() else None
        return self._document().values if values is None else values

    def _document(self) -> Document:
        try:
            return Document(self._data)
        except TomlError as error:
            self._fail([error.mistake])

    def _fail(self, mistakes: list[Mistake]) -> NoReturn:
        shown = sorted(mistakes, key=lambda mistake: mistake.offset)[:_MISTAKES_SHOWN]
        lines = (self._data.count(b"\n", 0, mistake.offset) + 1 for mistake in shown)
        message = " ".join(f"{self._name}, line {n}: {m.message}" for n, m in zip(lines, shown, strict=True))
        fix = " ".join(mistake.fix for mistake in shown)
        raise PolicyError(mask(message, self._data), mask(fix, self._data)) from None


class Policy(Layer):
    """A policy, read from TOML. `name` is what errors call it. With no text, the defaults hold."""

    def __init__(self, toml: str | bytes = b"", name: str = "the policy") -> None:
        super().__init__(toml.encode() if isinstance(toml, str) else toml, name, FIRST)
        self._later: dict[str, Layer] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A policy goes to another process as its texts."""
        return type(self), (self._data, self._name), [text_of(layer) for layer in self._later.values()]

    def __setstate__(self, later: list[LayerText]) -> None:
        self._later = {text.place: Layer(*text) for text in later}

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads the policy in a file, which may be a pipe, or in a folder of layers."""
        try:
            if not Path(path).is_dir():
                return cls(_read(Path(path)), str(path))
            # Resolved once, so that a link which is moved to a new folder gives all of one or the other.
            folder = Path(path).resolve()
            policy = cls(_read(folder / FIRST), f"{Path(path, FIRST)}")
            for place, file in layer_files(folder):
                policy._later[place] = Layer(_read(folder / file), f"{path}/{file}", place)
        except OSError as error:
            message = mask(f"The policy {error.filename or path} cannot be read: {error.strerror}.")
            raise PolicyError(message, "Check the path and its permissions.") from None
        return policy

    def _read(self) -> dict[str, Any]:
        return self._document().values


def text_of(layer: Layer) -> LayerText:
    return LayerText(layer._data, layer._name, layer.place)


def later_layers(policy: Policy) -> Mapping[str, Layer]:
    """The files of a folder beside its first, by their places. This is no part of the public API."""
    return policy._later


def require_none_emptied(before: Policy, after: Policy) -> None:
    """A file that is written in place is empty for a moment, and would then read as the default policy."""
    earlier = {FIRST: before, **before._later}
    for place, layer in {FIRST: after, **after._later}.items():
        if _is_empty(layer) and place in earlier and not _is_empty(earlier[place]):
            raise PolicyError(
                mask(f"{layer._name} is empty, and was not before."),
                "Send SIGHUP again once it is written. If it is meant to say nothing, put a comment in it.",
            )


def _is_empty(layer: Layer) -> bool:
    return not layer._data.removeprefix(BOM_UTF8).strip()


def _read(path: Path) -> bytes:
    """Asks for little more than the file has: a large request leaves a small file a whole page of memory."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size if path.is_file() else _MAX_BYTES, _MAX_BYTES) + 1)

"""The policy file: which rules run, with which settings, and what their findings do."""

from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn, Self, TypeVar

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from ..keys.mask import mask
from ..model.errors import PolicyError
from ..model.verdict import Finding
from ..patterns import WaiverPattern, waives
from ..toml import Document, Location, Mistake, Settings, TomlError

Model = TypeVar("Model", bound=Settings)

_MAX_BYTES = 1024 * 1024
_MISTAKES_SHOWN = 5


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


class Waiver(Settings):
    """Sets some findings aside. All that is given must match."""

    code: str = Field(description="The code of the findings to set aside.")
    reason: str = Field(pattern=r"\S", description="Why this is safe, for the next reader.")
    fingerprint: Annotated[str, BeforeValidator(_lower)] | None = Field(
        None, min_length=1, description="One finding's fingerprint, as a report shows it."
    )
    paths: list[WaiverPattern] | None = Field(None, min_length=1, description="gitignore-style patterns.")
    apps: list[str] | None = Field(None, min_length=1, description="App ids.")
    expires: date | None = Field(None, description="Void from 00:00 UTC that day.")

    @model_validator(mode="after")
    def _names_its_findings(self) -> Self:
        if self.fingerprint is None and self.paths is None:
            raise ValueError("this waiver would cover every finding.", "Give it a `fingerprint` or `paths`.")
        return self

    def covers(self, finding: Finding, app_id: str, now: datetime) -> bool:
        if finding.formerly and self.covers(finding.formerly, app_id, now):
            return True
        return (
            finding.code == self.code
            and self.fingerprint in (None, finding.fingerprint)
            and (self.apps is None or app_id in self.apps)
            and (self.expires is None or now.astimezone(UTC).date() < self.expires)
            and (self.paths is None or waives(self.paths, finding.path))
        )


class PolicyValues(Settings):
    """A guard's policy."""

    plugins: list[str] = Field([], description="Installed rule packages to load, by entry-point name.")
    detect_secrets_plugins: list[str] = Field(
        [], description="Installed detect-secrets plugins to search for keys with, each as `module:Class`."
    )
    levels: dict[str, Annotated[Literal["refuse", "warn", "off"], BeforeValidator(_lower)]] = Field(
        {}, description="What a finding does to the verdict, by code."
    )
    rules: dict[str, dict[str, Any]] = Field({}, description="Each rule's own settings, by its id.")
    min_strictness: Annotated[Literal["relaxed", "ci", "strict"], BeforeValidator(_lower)] = Field(
        "relaxed", description="`verify` is never less strict than this, whatever its caller asks."
    )
    docs_url: str | None = Field(
        None,
        pattern=r"^https?://[^\s#]+$",
        max_length=500,
        description="Where you publish docs/rules.md. The `docs` of the guard's own codes then link there.",
    )
    waivers: list[Waiver] = Field([], description="Findings that are set aside, each with its reason.")


class Policy:
    """A policy, read from TOML. `name` is what errors call it. With no text, the defaults hold."""

    def __init__(self, toml: str | bytes = b"", name: str = "the policy") -> None:
        self._name = name
        self._data = toml.encode() if isinstance(toml, str) else toml
        if len(self._data) > _MAX_BYTES:
            raise PolicyError(mask(f"{name} is larger than 1 MiB."), "Check that it is the right file.")
        try:
            self._document = Document(self._data)
        except TomlError as error:
            self._fail([error.mistake])
        values = self._document.values
        # Building a validator is a good part of a command's start-up, so an empty policy does without.
        self.values = self.validate(PolicyValues, values) if values else PolicyValues.model_construct()

    def __reduce__(self) -> tuple[type[Self], tuple[bytes, str]]:
        """A policy goes to another process as its text."""
        return type(self), (self._data, self._name)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads the policy in a file, which may be a pipe."""
        try:
            with Path(path).open("rb") as file:
                return cls(file.read(_MAX_BYTES + 1), str(path))
        except OSError as error:
            message = mask(f"The policy {path} cannot be read: {error.strerror}.")
            raise PolicyError(message, "Check the path and its permissions.") from None

    def validate(self, model: type[Model], values: dict[str, Any], at: Location = ()) -> Model:
        """`values` as a `model`, or a PolicyError that names their lines."""
        try:
            return model.model_validate(values)
        except ValidationError as failure:
            self._fail(self._document.explain(failure, model, at))

    def reject(self, location: Location, message: str, fix: str) -> NoReturn:
        """Raises a PolicyError that names the line of the key at `location`."""
        self._fail([self._document.mistake(location, message, fix)])

    def _fail(self, mistakes: list[Mistake]) -> NoReturn:
        shown = sorted(mistakes, key=lambda mistake: mistake.offset)[:_MISTAKES_SHOWN]
        lines = (self._data.count(b"\n", 0, mistake.offset) + 1 for mistake in shown)
        message = " ".join(f"{self._name}, line {n}: {m.message}" for n, m in zip(lines, shown, strict=True))
        fix = " ".join(mistake.fix for mistake in shown)
        raise PolicyError(mask(message, self._data), mask(fix, self._data)) from None

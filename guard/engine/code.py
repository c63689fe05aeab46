"""A kind of finding, and what the rest of the guard may know of it."""

import hashlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, field
from enum import StrEnum, auto
from typing import Any

from ..model.change import Operation
from ..model.frozen import frozen
from ..model.verdict import Finding, Level, Source, Strictness

PLATFORM_DOCS = "https://basemodo.com/docs/errors"
OWN_DOCS = "docs/rules.md"


class Topic(StrEnum):
    """What a code's findings are about, where a verdict, a budget, a receipt or a claim needs to know."""

    OTHER = auto()
    # Whoever asks may not change the App, and so learns nothing of it.
    STRANGER = auto()
    # The App takes no Change just now, whatever the Change holds.
    ANY_CHANGE = auto()
    # An operation does not apply. These refusals are listed in the order of their operations.
    OPERATION = auto()
    # The Change leaves every file as it was.
    NO_CHANGE = auto()
    # The file may not be touched at all. `blast` lists it under `do_not_touch`.
    PROTECTED_FILE = auto()
    # The Change opens paths, or needs more than is paid for.
    OPENING = auto()
    CHARGE = auto()
    # The Change leaves a key, or what may be one; or the base already held one elsewhere.
    KEY = auto()
    POSSIBLE_KEY = auto()
    OLD_KEY = auto()
    # The guard could not finish its search for keys, or lacked a body that the contract needs.
    UNSEARCHED = auto()
    UNVERIFIED = auto()
    # The file is the manifest of another App, below the folder that is judged.
    NESTED_APP = auto()
    # A lock file is out of step with its lists of packages. In a workspace, several Apps share one.
    LOCK_FILE = auto()
    # The platform would not take the App's manifest.
    MANIFEST = auto()
    # The file's own text is broken, whatever the other files hold.
    BROKEN_FILE = auto()
    # The Change goes against an intent.
    INTENT = auto()
    # The Change passes its checks by having fewer of them.
    WEAKER_CHECKS = auto()


class Reach(StrEnum):
    """Which of a rule's findings count when an App is verified with its workspace's packages in view."""

    # None do: the App's own folder has all that the rule judges.
    APP = auto()
    # Those in the packages' files do.
    PACKAGES = auto()
    # So do those in the App's files, on what they import from the packages.
    IMPORTS = auto()


@frozen()
class Code:
    """A kind of finding, with its entry in the rule reference.

    `fixed` codes cannot be relaxed by a level or a waiver. `page` is the document that explains the code,
    and `details` says what each of a finding's details holds. `example` is the part of a request, in JSON
    form, that brings the code about under `example_policy`. In the patch contract, `level` holds at `ci`,
    and `relaxed` and `strict` at those strictnesses where they differ.

    A code that `forecasts` has two details with a meaning of their own. `fails` names the error with which
    the finding ends the Deploy, and a finding with `certain=False` at most warns. So does one of any
    code that lists `certain` among its `details`.

    A code that `follows` another takes that one's level and lock, unless the policy gives it a level.

    For claims, a finding leaves open whether there is one of the code that it is a `guess_of`. `spoken` has
    the code's names in plain words, in the singular.
    """

    name: str
    meaning: str
    _: KW_ONLY
    level: Level = Level.REFUSE
    relaxed: Level | None = None
    strict: Level | None = None
    fixed: bool = False
    page: str = OWN_DOCS
    details: Mapping[str, str] = field(default_factory=dict, hash=False)
    example: Mapping[str, Any] = field(default_factory=dict, hash=False)
    example_policy: str = ""
    topic: Topic = Topic.OTHER
    forecasts: bool = False
    follows: str = ""
    guess_of: str = ""
    spoken: tuple[str, ...] = ()

    def level_at(self, strictness: Strictness) -> Level:
        """Its default level at a strictness of the contract."""
        by_strictness = {Strictness.RELAXED: self.relaxed, Strictness.STRICT: self.strict}
        return by_strictness.get(strictness) or self.level

    def finding(
        self,
        message: str,
        *,
        fix: str,
        path: str = "",
        subject: str = "",
        source: Source | None = None,
        operation: int | None = None,
        suggestion: Operation | None = None,
        quotes_app: bool = False,
        **details: Any,
    ) -> Finding:
        """A finding with this code. Details that are None are left out.

        `subject` is the thing found. With the code and the path it makes the fingerprint, so it should not
        depend on the line, nor be a secret weak enough to guess from its hash. Quote text whole: the engine
        masks keys and then cuts, and it cannot recognise a key that was cut before.
        """
        identity = f"{self.name}\0{path}\0{subject}".encode(errors="surrogatepass")
        return Finding(
            code=self.name,
            message=message,
            fix=fix,
            docs=f"{self.page}#{self.name}",
            fingerprint=hashlib.sha256(identity).hexdigest()[:32],
            path=path,
            operation=operation,
            details={name: value for name, value in details.items() if value is not None},
            suggestion=suggestion,
            quotes_app=quotes_app,
            source=source,
        )

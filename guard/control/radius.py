"""What `blast` is asked and answers. proto/guard/v1/blast.proto says what each field promises."""

from collections.abc import Sequence
from enum import StrEnum

from ..model.frozen import frozen
from ..model.page import Page, PathNote


class Depth(StrEnum):
    """Whether to list only the files that import the origins, or also those that reach them indirectly."""

    DIRECT = "direct"
    TRANSITIVE = "transitive"


class Section(StrEnum):
    """A part of the blast radius that a caller can ask for."""

    DIRECT_DEPENDENTS = "direct_dependents"
    TRANSITIVE_DEPENDENTS = "transitive_dependents"
    CYCLES = "cycles"
    PROCESSES = "processes"
    TESTS = "tests"
    DO_NOT_TOUCH = "do_not_touch"
    REVIEW_CONTEXT = "review_context"
    IMPORTS = "imports"


def sections_at(depth: Depth) -> set[Section]:
    """Gives the sections that an answer has when the caller names none."""
    return set(Section) if depth == Depth.TRANSITIVE else set(Section) - {Section.TRANSITIVE_DEPENDENTS}


class BlastLevel(StrEnum):
    """How far a change to some files reaches, in one word."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    UNKNOWN = "unknown"


@frozen(slots=True)
class Cycle:
    """Files that import each other in a ring."""

    paths: Sequence[str]
    length: int


@frozen(slots=True)
class Import:
    """One file's import of another."""

    importer: str
    imported: str


@frozen(kw_only=True)
class BlastRadius:
    """What a change to some files could affect. A section that was not asked for is None."""

    level: BlastLevel
    origins: Page[str]
    direct_dependents: Page[str] | None = None
    transitive_dependents: Page[str] | None = None
    cycles: Page[Cycle] | None = None
    processes: Page[str] | None = None
    tests: Page[str] | None = None
    do_not_touch: Page[PathNote] | None = None
    review_context: Page[PathNote] | None = None
    imports: Page[Import] | None = None
    unknown: Page[PathNote]
    next: str = ""

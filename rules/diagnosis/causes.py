"""Why a passage may be missing, and what to do about each cause."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from guard import Operation


class Cause(Enum):
    """Why a passage is missing, as a reason and a fix. The causes are tried in this order.

    No fix relies on a suggestion: the passage may match in two places, and the engine drops a suggestion that
    touches a key.
    """

    NO_SUCH_FILE = (
        "there is no such file at that point of the Change",
        "Check `path`, letter case too. To create the file, use a `write`.",
    )
    CHANGED_EARLIER = (
        "it was in the base, but operation {earlier} took it away",
        "Set `passage` to the text as operation {earlier} leaves it, or join the two operations.",
    )
    LINE_ENDINGS = (
        "it matches but for line ends, CRLF against LF",
        "Use the file's line ends in `passage` and `replacement`.",
    )
    WHITESPACE = (
        "it matches but for indentation, tabs, trailing space or a last newline",
        "Copy `passage` from the file with its white space, and check the indentation of `replacement`.",
    )
    UNICODE = (
        "it matches but for look-alike characters: composed accents, curly quotes, dashes or no-break spaces",
        "Copy `passage` from the file rather than typing it.",
    )
    BLANK_LINES = (
        "it matches but for blank lines",
        "Copy `passage` from the file with its blank lines, and keep them in `replacement`.",
    )
    LINE_NUMBERS = (
        "it matches without the line numbers that a viewer put before its lines",
        "Take the line numbers out of `passage` and `replacement`.",
    )
    ESCAPED = (
        "it matches once its backslashes are read as escapes, so it was escaped twice",
        "Escape `passage` and `replacement` only once: they should hold real line breaks and quotes.",
    )
    ENCODING = (
        "the file has it in UTF-16 or Windows-1252, and an edit seeks UTF-8",
        "Write the file whole: with `content` to make it UTF-8, or with `base64` to keep its encoding.",
    )
    MASKED_KEY = (
        "it holds the mask that an excerpt shows in place of a key",
        "Take `passage` from the file, not from an excerpt, or write the file whole.",
    )
    ALREADY_APPLIED = (
        "its replacement is there already",
        "Take this operation out if the edit was made before. Otherwise copy `passage` from the file.",
    )
    AFTER_FAILED_OPERATION = (
        "operation {earlier} would have put it there, but failed",
        "Mend operation {earlier}.",
    )
    ELIDED = (
        "it has `...` in place of some of the file's text, and a passage has no wildcards",
        "Give the whole text in `passage` and in `replacement`, or send a short edit for each place.",
    )
    DIFFERENT_TEXT = (
        "the file's text is different",
        "Read the file as the base and any earlier operations leave it, and copy `passage` from it exactly.",
    )


class Diagnosis(NamedTuple):
    """A cause, with the place in the file that shows it and the edit that mends it, where there is one."""

    cause: Cause = Cause.DIFFERENT_TEXT
    offset: int | None = None
    suggestion: Operation | None = None
    earlier_operation: int | None = None
    nearest: str | None = None
    near_paths: Sequence[str] = ()
    passage_in: str | None = None

"""Reads gitignore syntax as git does, and tells which patterns of a list match a path.

Patterns are translated for RE2, whose time is linear in the path, whatever the pattern.
"""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from enum import StrEnum, auto
from typing import TYPE_CHECKING, TypeVar

from ..model.errors import RuleError

if TYPE_CHECKING:
    import re2


class Dialect(StrEnum):
    """How a pattern is read."""

    GIT = auto()
    """Exactly as git reads it."""
    POLICY = auto()
    """Brackets and backslashes also stand for themselves, and any white space at the end is dropped."""


class Target(StrEnum):
    """What a pattern is to match. The letter is put after the path, so that one expression serves all."""

    FILE = "f"
    FOLDER = "d"
    FOLDER_ABOVE = "a"
    FILE_OR_ABOVE = "e"


class GlobError(ValueError):
    """RE2 refuses a pattern. In git's syntax, that only happens to a very long one."""


MAX_SECONDS = 2.0
Text = TypeVar("Text")
Found = TypeVar("Found")


class MatchingTime:
    """The processor time that matching may take inside its `with` blocks, in all. Outside, it has no bound.

    Each match is linear, but thousands of patterns full of wildcards take seconds on one long path.
    """

    def __init__(self) -> None:
        self._seconds = MAX_SECONDS
        self._outer: list[MatchingTime | None] = []

    def __enter__(self) -> None:
        self._outer.append(_matching_time.get())
        _matching_time.set(self)

    def __exit__(self, *_: object) -> None:
        _matching_time.set(self._outer.pop())

    def spend_on(self, match: Callable[[Text], Found], text: Text) -> Found:
        if self._seconds <= 0:
            raise RuleError(
                f"The policy's path patterns took over {MAX_SECONDS:g} s of processor time on these files.",
                "Nothing was judged. Tell whoever keeps the policy: its `paths` need fewer wildcards.",
            )
        started = time.thread_time()
        found = match(text)
        self._seconds -= time.thread_time() - started
        return found


_matching_time: ContextVar[MatchingTime | None] = ContextVar("matching_time", default=None)


def within_time(match: Callable[[Text], Found], text: Text) -> Found:
    """What `match` finds in the text. Its time counts against the `MatchingTime` that is in force."""
    bound = _matching_time.get()
    return bound.spend_on(match, text) if bound else match(text)


# RE2 has a fixed amount of memory for each set of expressions, so a long list is split over several.
_CHARACTERS_A_SET = 10_000

_MEMBER = r"\[:([^\]]{0,32}):\]|(\\.|[^\\])(?:-(\\.|[^\\\]]))?"
_BRACKETS = rf"\[[!^]?+(?>{_MEMBER})(?>(?!\])(?:{_MEMBER}))*+\]"
_TOKEN = rf"(?s)(?P<brackets>{_BRACKETS})|\\.|(?P<broken>[\[\\].*)|\*+|."
_POSIX = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": " \t",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": "!-/:-@[-`{-~",
    "space": " \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_ANY_FOLDERS = "(?:(?s:.)+/)?"
_NOTHING = r"[^\x00-\x{10ffff}]"


class Globs:
    """A list of patterns, compiled. Those that can match nothing, such as comments, are left out."""

    def __init__(self, patterns: Iterable[str], dialect: Dialect) -> None:
        read = [(pattern, regex) for pattern in patterns if (regex := translate(pattern, dialect))]
        self._negated = [pattern.startswith("!") for pattern, _ in read]
        batched = batches((regex for _, regex in read), _CHARACTERS_A_SET)
        self._sets = [(start, _compile(batch)) for start, batch in batched]

    def matching(self, path: str, target: Target) -> list[int]:
        """The positions of the patterns that match, in no order."""
        text = (path + target).encode(errors="surrogatepass")
        positions = []
        for start, regexes in self._sets:
            if found := within_time(regexes.Match, text):
                positions += [start + each for each in found]
        return positions

    def last(self, path: str, target: Target) -> int:
        """The position of the last pattern that matches, or -1."""
        return max(self.matching(path, target), default=-1)

    def takes_in(self, position: int) -> bool:
        """Whether there is a pattern at this position, and it is no `!pattern`."""
        return position >= 0 and not self._negated[position]


def translate(pattern: str, dialect: Dialect) -> str | None:
    """The expression for a path and its target's letter. None for a blank, a comment or broken syntax."""
    if pattern.startswith("#"):
        return None
    tokens = _tokens(pattern.removeprefix("!"), dialect)
    if not tokens or (tokens[-1]["broken"] and dialect is not Dialect.POLICY):
        return None
    if only_folders := tokens[-1][0] == "/":
        tokens.pop()
    text = "".join(token[0] for token in tokens)
    if text.startswith("/"):
        del tokens[0]
    regex = "".join(_parts(tokens, dialect))
    if "/" not in text:
        regex = _ANY_FOLDERS + regex
    itself = Target.FOLDER if only_folders else Target.FOLDER + Target.FILE + Target.FILE_OR_ABOVE
    above = Target.FOLDER_ABOVE + Target.FILE_OR_ABOVE
    return f"{regex}(?:[{itself}]|/(?s:.*)[{above}])" if text else None


def _tokens(text: str, dialect: Dialect) -> list[re.Match[str]]:
    """The pattern's pieces, without the white space at its end."""
    tokens = list(re.finditer(_TOKEN, text))
    while tokens and (tokens[-1][0] == " " if dialect is Dialect.GIT else tokens[-1][0].isspace()):
        tokens.pop()
    return tokens


def _parts(tokens: list[re.Match[str]], dialect: Dialect) -> Iterator[str]:
    """An expression for each token."""
    texts = ["/", *(token[0] for token in tokens), ""]
    slash_taken = False
    for token, before, text, after in zip(tokens, texts, texts[1:], texts[2:], strict=False):
        whole_name = before in ("/", "\\/") and after in ("/", "\\/", "")
        if slash_taken:
            slash_taken = False
        elif whole_name and text.startswith("**"):
            slash_taken = after == "/"
            yield _ANY_FOLDERS if slash_taken else "(?s:.*)"
        elif text[0] == "*":
            yield "[^/]+" if whole_name and text == "*" else "[^/]*"
        elif text == "?":
            yield "[^/]"
        elif len(text) == 1 or token["broken"]:
            yield _literal(text)
        else:
            meaning = _brackets(text) if token["brackets"] else _literal(text[1])
            yield f"(?:{meaning}|{_literal(text)})" if dialect is Dialect.POLICY else meaning


def _brackets(text: str) -> str:
    negation = "^" if text[1] in "!^" else ""
    members = text[1 + len(negation) : -1]
    if (ranges := _ranges(members)) is None:
        return _NOTHING
    # No bracket expression matches a slash, which lies between "." and "0".
    ranges = [part for low, high in ranges for part in ((low, min(high, ".")), (max(low, "0"), high))]
    listed = "".join(f"{_literal(low)}-{_literal(high)}" for low, high in ranges if low <= high)
    return f"[^/{listed}]" if negation else f"[{listed}]" if listed else _NOTHING


def _ranges(members: str) -> list[tuple[str, str]] | None:
    """The characters that a bracket expression lists. None if it names a class that there is not."""
    ranges = []
    for name, low, high in re.findall(_MEMBER, members, re.DOTALL):
        if low:
            ranges.append((low[-1], max(low[-1], high[-1:])))
        elif name in _POSIX:
            ranges += _ranges(_POSIX[name]) or ()
        else:
            return None
    return ranges


def _literal(text: str) -> str:
    return "".join(c if c.isalnum() or c == "/" else f"\\x{{{ord(c):x}}}" for c in text)


def batches(regexes: Iterable[str], characters: int) -> Iterator[tuple[int, list[str]]]:
    """As many at a time as fit in so many characters, with the position of the first."""
    batch: list[str] = []
    start = size = 0
    for regex in regexes:
        if batch and size + len(regex) > characters:
            yield start, batch
            start, batch, size = start + len(batch), [], 0
        batch.append(regex)
        size += len(regex)
    if batch:
        yield start, batch


def _compile(regexes: list[str]) -> "re2.Set":
    import re2  # Slow to import, and most policies and many folders have no pattern.

    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    compiled = re2.Set.FullMatchSet(options)
    try:
        for regex in regexes:
            compiled.Add(regex.encode(errors="surrogatepass"))
        compiled.Compile()
    except re2.error:
        raise GlobError from None
    return compiled

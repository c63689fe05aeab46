"""Reads a shell command into simple commands and their words. It knows no tool, and reads no file."""

import posixpath
import re
import shlex
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..syntax.work import PARSE, RESOLUTION, spend

MAX_COMMAND = 8192

_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_SEPARATORS = ";&|()\n"


class Step(NamedTuple):
    """One simple command, without wrappers such as `npx`, and the folder in which it runs.

    `setup` holds the words before it, such as `HOST=0.0.0.0`. Unless it is `sure`, the step may not run, or
    the command may go on after it has failed.
    """

    words: tuple[str, ...]
    folder: str
    sure: bool
    setup: tuple[str, ...] = ()

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0])

    @property
    def operands(self) -> list[str]:
        """The words after the program that are not flags."""
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def subcommand(self) -> str:
        """The first operand, such as `build`. It is empty if there is none."""
        return next(iter(self.operands), "")


def simple_commands(command: str) -> list[list[str]] | None:
    """Splits a command into the words of each simple command. None if it is too long or a quote is open."""
    if len(command) > MAX_COMMAND:
        return None
    spend(RESOLUTION)
    spend(PARSE, len(command))
    text = _COMMENT.sub("", command.replace("\r", "")).replace("\\\n", " ")
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    found: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word.strip(_SEPARATORS):
                found[-1].append(word)
            else:
                found.append([])
    except ValueError:
        return None
    return [words for words in found if words]


def first_operand(words: Sequence[str], valued: Collection[str]) -> int:
    """The index of the first word that is neither a flag nor the value of a flag in `valued`."""
    index = 0
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in valued else 1
    return min(index, len(words))


def flags_in(words: Sequence[str]) -> set[str]:
    return {word.partition("=")[0] for word in words if word.startswith("-")}


def flag_values(words: Sequence[str], flags: Collection[str]) -> list[str]:
    """What follows each use of one of the flags, as `--flag value` or `--flag=value`."""
    pairs = ((*word.partition("="), after) for word, after in zip(words, [*words[1:], ""], strict=False))
    return [value if equals else after for flag, equals, value, after in pairs if flag in flags]


def flag_value(words: Sequence[str], flags: Collection[str]) -> str:
    """The first of the `flag_values`. It is empty if there is none."""
    return next(iter(flag_values(words, flags)), "")

"""Prints a report, or the error that stands in for one, in the form and place that were asked for."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import TextIO

from ..model.errors import GuardError, InputError
from ..reports import FORMATS, text
from ..reports.report import Report
from ..reports.style import Style
from ..sources.progress import progress_hidden
from .flags import ExactParser, one_of
from .overwriting import require_replaceable

_REPORTING = ("check", "verify")
_FOR_PEOPLE = ("text", "github", "markdown")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add("--format", **one_of(FORMATS), default="text", metavar="NAME", help=f"one of {', '.join(FORMATS)}")
    add("--json", action="store_const", dest="format", const="json", help="the same as --format json")
    add("--output", metavar="FILE", help="write the report there, and print the text one")
    add("--markdown", metavar="FILE", help="also write the Markdown report there")
    add("-v", "--verbose", action="store_true", help="also say what every pre-flight skips and assumes")


def asked_in(words: list[str]) -> Namespace:
    """Finds the `format` and `output` in a command line, even if the rest of it is wrong."""
    if not words or words[0] not in _REPORTING:
        lowered = [word.lower() for word in words]
        as_json = {"--json", "--format=json"} & {*lowered} or ("--format", "json") in pairwise(lowered)
        return Namespace(format="json" if as_json else "text", output=None)
    parser = ExactParser(add_help=False)
    parser.add_argument("--format", nargs="?", type=str.lower)
    parser.add_argument("--json", nargs="?", dest="format", const="json", type=lambda _: "json")
    parser.add_argument("--output", nargs="?")
    parser.add_argument("--markdown", nargs="?")
    asked, _ = parser.parse_known_args(words)
    if asked.format not in FORMATS:
        asked.format = "text"
    asked.words = words
    try:
        if _to_file(asked):
            require_replaceable(asked.output, "--output", words)
    except InputError:
        asked.output = None
    return asked


def withdraw_earlier_report(words: list[str], arguments: Namespace) -> None:
    """Withdraws the last report before judging, so that a killed run leaves no earlier pass behind."""
    if words[0] not in _REPORTING:
        return
    arguments.words = words
    unfinished = GuardError("The check did not finish.", "Run it again.")
    for name, form in _files(arguments).items():
        if Path(getattr(arguments, name)).is_file():
            save(arguments, name, _format(form).render_error(unfinished))
    if getattr(arguments, "receipt", None):
        # Before a verdict is stored that nobody would get to see.
        require_replaceable(arguments.receipt, "--receipt", words)


def print_report(report: Report, arguments: Namespace) -> int:
    """Prints the report as the arguments ask, and gives the exit status."""
    for_people = replace(report, verbose=arguments.verbose)
    for name, form in _files(arguments).items():
        save(arguments, name, _format(form).render(for_people if form in _FOR_PEOPLE else report))
    if _to_file(arguments) or arguments.format == "text":
        write(sys.stdout, text.render(for_people, style_of(sys.stdout)))
    else:
        if arguments.format == "json":
            # The document is a Verdict, which has no field for notes.
            write(sys.stderr, text.render_notes(report, style_of(sys.stderr)))
        shown = for_people if arguments.format in _FOR_PEOPLE else report
        write(sys.stdout, _format(arguments.format).render(shown))
    return 0 if report.verdict.allowed else 1


def print_error(error: GuardError, asked: Namespace) -> None:
    for name, form in _files(asked).items():
        # The error may be that this file cannot be written.
        with suppress(InputError):
            save(asked, name, _format(form).render_error(error))
    write(sys.stderr, text.render_error(error, style_of(sys.stderr)))
    if not _to_file(asked) and asked.format != "text":
        write(sys.stdout, _format(asked.format).render_error(error))


def _to_file(asked: Namespace) -> bool:
    return asked.output not in (None, "-")


def _files(asked: Namespace) -> dict[str, str]:
    """The flags that name a file for a report, each with its format."""
    files = {"output": asked.format} if _to_file(asked) else {}
    return files | ({"markdown": "markdown"} if getattr(asked, "markdown", None) else {})


def _format(name: str) -> ModuleType:
    return import_module(f"..reports.{name}", __package__)


def save(arguments: Namespace, name: str, document: str) -> None:
    """Writes to the file that the flag of this name gives."""
    file, flag = getattr(arguments, name), f"--{name}"
    require_replaceable(file, flag, arguments.words)
    try:
        Path(file).write_bytes(document.encode())
    except OSError as error:
        raise InputError(
            f"Cannot write {file}: {error.strerror}.",
            f"Give {flag} a file that you may write, in a folder that exists.",
        ) from None


def style_of(stream: TextIO | None) -> Style:
    if stream is None:
        return Style()
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Style(colour, stream.encoding or "utf-8")


def write(stream: TextIO | None, text: str) -> None:
    """Writes text. If the reader has left, as `head` does, the exit status is still the verdict's."""
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    try:
        with progress_hidden():
            stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            stream.flush()
    except OSError as error:
        # Or Python would try again as it exits, and then complain and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise

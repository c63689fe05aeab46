"""Reads the files that the command is given."""

import sys
from pathlib import Path

from ..model.errors import InputError
from ..text.json_text import undecodable

STANDARD_INPUT = "-"


def name_of(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def read_bytes(path: str) -> bytes:
    if path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input.", "Name a JSON file: `guard check FILE`.")
    try:
        return sys.stdin.buffer.read() if path == STANDARD_INPUT else Path(path).read_bytes()
    except IsADirectoryError:
        fix = "Name a file here. The App's folder goes after --tree."
        raise InputError(f"{path or '.'} is a folder.", fix) from None
    except OSError as error:
        raise unreadable(name_of(path), error) from None


def read_text(path: str) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError as error:
        raise undecodable(path, error) from None


def unreadable(name: str, error: OSError) -> InputError:
    return InputError(f"{name} cannot be read: {error.strerror}.", "Check the path and its permissions.")

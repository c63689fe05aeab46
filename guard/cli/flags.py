"""Flags that several commands define alike."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from typing import Any


def one_of(kind: Iterable[str]) -> dict[str, Any]:
    """The settings of a flag that names one of these, in any letter case."""
    return {"type": str.lower, "choices": [each.lower() for each in kind]}


def named_in(words: list[str], *flags: str) -> Namespace:
    """Finds the values of some flags in a command line, even if the rest of it is wrong."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in flags:
        parser.add_argument(f"--{flag}", nargs="?")
    return parser.parse_known_args(words)[0]


def add_limit(add: Callable[..., object]) -> None:
    add("--limit", type=int, default=20, metavar="N", help="items of each list (default: 20)")

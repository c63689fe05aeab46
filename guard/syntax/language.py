"""The record that says everything the rest of the guard needs to know about one language."""

import re
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple


class Language(NamedTuple):
    """Says how the files of one language are recognised and read.

    `name` and `is_declaration` are public. Functions are named as `load` takes them, and are imported when
    first used, so asking for a path's language loads no parser.
    """

    # Such as `python` or `tsx`. Records that only read a format more strictly share its name.
    name: str
    # Each is in lower case, with its dot. One without a leading dot is a whole file name, as it is spelled.
    suffixes: tuple[str, ...]
    # A function that turns a file's bytes into a `Reading`.
    reader: str
    # Patterns, as `has_name` takes them, for the files that are tests and for those that configure a tool.
    test_names: str = ""
    config_names: str = ""
    # The endings of files that only declare types.
    declarations: tuple[str, ...] = ()
    # A function that turns a file's bytes into a `Script`, for a language that is or holds JavaScript.
    script: str = ""
    # The names that the compiler of a component exports beside those of its script.
    added_exports: tuple[str, ...] = ()
    # Whether its files can import others. Those of a data format cannot, and only their syntax is checked.
    is_source: bool = True

    def is_declaration(self, path: str) -> bool:
        """Whether the file only declares types, so that it is never run."""
        return path.endswith(self.declarations)


def has_name(path: str, pattern: str) -> bool:
    """Whether a verbose regex matches from the start of a name to the end of the path, in any letter case.

    An empty pattern matches nothing.
    """
    return bool(pattern) and _compile(pattern).search(path) is not None


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^/])(?:{pattern})\Z", re.IGNORECASE | re.VERBOSE | re.DOTALL)


@cache
def load(reference: str) -> Any:
    """Imports what is named as `module:name`, where a leading dot stands for `guard`."""
    module, _, name = reference.partition(":")
    return getattr(import_module(module, "guard"), name)


# These name a test in any language: a folder of tests, or a name such as `cart.test`. A suffix follows them.
USUAL_TEST_NAMES = r"(?:(?:tests?|__tests__|e2e)/.+ | [^/]+[._-](?:test|spec) | [^/]+\.cy | tests?)"

"""The record that says everything the rest of the guard needs to know about one language."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, cast

if TYPE_CHECKING:
    from ..imports.protocol import Resolver
    from .javascript.trees import Script
    from .reading import Reading

Reader = Callable[[bytes], "Reading"]


class Language(NamedTuple):
    """Says how the files of one language are recognised, read and connected to one another.

    The reader and the resolver are named as `module:name`, where a leading dot stands for `guard`. They
    are imported when first used, so asking for a path's language loads no parser.
    """

    name: str
    # Each is in lower case, with its dot. One without a leading dot is a whole file name, as it is spelled.
    suffixes: tuple[str, ...]
    # A function that turns a file's bytes into a `Reading`.
    reader: str
    # A `Resolver` class, which several languages may share. A data format has none, and is not source.
    resolver: str = ""
    # Patterns, as `has_name` takes them, for the files that are tests and for those that configure a tool.
    test_names: str = ""
    config_names: str = ""
    # The endings of files that only declare types.
    declarations: tuple[str, ...] = ()
    # A function that turns a file's bytes into a `Script`, for a language that is or holds JavaScript.
    script: str = ""

    def is_declaration(self, path: str) -> bool:
        """Whether the file only declares types, so that it is never run."""
        return path.endswith(self.declarations)

    def load_reader(self) -> Reader:
        return cast(Reader, _load(self.reader))

    def load_script(self) -> "Callable[[bytes], Script] | None":
        return _load(self.script) if self.script else None

    def load_resolver(self) -> "type[Resolver] | None":
        return _load(self.resolver) if self.resolver else None


def has_name(path: str, pattern: str) -> bool:
    """Whether a verbose regex matches from the start of a name to the end of the path, in any letter case.

    An empty pattern matches nothing.
    """
    return bool(pattern) and _compile(pattern).search(path) is not None


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^/])(?:{pattern})\Z", re.IGNORECASE | re.VERBOSE | re.DOTALL)


@cache
def _load(reference: str) -> Any:
    module, _, name = reference.partition(":")
    return getattr(import_module(module, "guard"), name)


# These name a test in any language: a folder of tests, or a name such as `cart.test`. A suffix follows them.
USUAL_TEST_NAMES = r"(?:(?:tests?|__tests__|e2e)/.+ | [^/]+[._-](?:test|spec) | [^/]+\.cy | tests?)"

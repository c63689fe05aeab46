"""Asks pyflakes for the undefined names anywhere in a Python file, whether or not that code ever runs."""

from collections.abc import Sequence

from ..languages.trees import python_tree
from .fault import MAX_FAULTS
from .python_run import line_offset
from .python_steps import BUILTINS, has_magic


def undefined_anywhere(data: bytes, _: object) -> Sequence[tuple[str, int]]:
    """Each name with the offset of the first line that uses it."""
    from pyflakes.checker import Checker
    from pyflakes.messages import UndefinedName

    if has_magic(data) or (tree := python_tree(data)) is None:
        return ()
    try:
        messages = Checker(tree, "__init__.py", BUILTINS, withDoctest=False).messages
    except (RecursionError, MemoryError, ValueError):
        return ()
    lines, first = data.splitlines(), {}
    for line, name in sorted((m.lineno, m.message_args[0]) for m in messages if isinstance(m, UndefinedName)):
        if name not in first and b"noqa" not in b"".join(lines[line - 1 : line])[-200:]:
            first[name] = line
    return tuple((name, line_offset(data, line)) for name, line in list(first.items())[:MAX_FAULTS])

"""The small language into which JavaScript and Python are translated, so that one walker serves both.

A term is a tuple whose first item names it, and each has a method of that name in `walker.Walker`. Terms are
plain data, so a file's translation is kept between calls. Whatever has no term becomes `do` or `maybe`.
"""

from collections.abc import Iterable
from typing import Any

Term = tuple[Any, ...]

UNKNOWN: Term = ("do",)
NOTHING: Term = ("constant", None)
# After a `break` or a `continue`, the statements that follow may not run.
MAY_LEAVE: Term = ("maybe", ("give", UNKNOWN))
# Deeper code is unknown, which bounds the recursion of the translators.
MAX_DEPTH = 40


def do(terms: Iterable[Term]) -> Term:
    """Runs the terms in order. Its value is unknown."""
    return "do", *(term for term in terms if term != UNKNOWN)


def constant(value: object) -> Term:
    return "constant", value

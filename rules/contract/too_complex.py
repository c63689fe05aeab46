"""Functions with more branches than a reader can follow."""

from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Headroom, Level, Source, Table, setting
from guard.engine.code import Reach
from guard.forecast.branches import functions_in, most_branches, most_in

_LADDER = "def size(n):\n" + "".join(f"    if n == {n}:\n        return {2**n}\n" for n in range(16))

TOO_COMPLEX = Code(
    "too_complex",
    "A function has more branches than the limit, and is new or has more than it had.",
    level=Level.WARN,
    relaxed=Level.OFF,
    strict=Level.REFUSE,
    details={
        "function": "Its name, after those of the classes and functions around it.",
        "branches": "How many it has.",
        "limit": "How many it may have.",
    },
    example={"change": {"operations": [{"op": "write", "path": "sizes.py", "content": _LADDER}]}},
)


class Limits(Table):
    max_branches: int = setting(15, ge=1, description="The most branches that a function may have.")


class TooComplex(ContractRule):
    """No function grows past 15 branches.

    Each `if`, loop, `case`, `catch` or `except`, conditional expression and short-circuit operator is a
    branch. A nested function's branches are its own. A function that was already above the limit may stay as
    it is, move, be renamed or improve.
    """

    id = "too_complex"
    reach = Reach.PACKAGES
    codes = (TOO_COMPLEX,)
    settings: Limits = Limits()

    def survey(self, code: Codebase) -> Iterator[Finding]:
        limit = self.settings.max_branches
        for path in [path for path, most in most_branches(code).items() if most > limit]:
            above = [function for function in functions_in(code, path) or () if function.branches > limit]
            # Functions that share a name are compared worst with worst, wherever they are in the file.
            for name, offset, branches in sorted(above, key=lambda function: -function.branches):
                yield TOO_COMPLEX.finding(
                    f"`{name}` has {branches} branches, and the limit is {limit}.",
                    fix="Move a part of it into a function of its own, or look its cases up in a table.",
                    path=path,
                    subject=name,
                    source=Source(code.data(path) or b"", offset),
                    quotes_app=True,
                    function=name,
                    branches=branches,
                    limit=limit,
                )

    def room_in(self, code: Codebase, path: str) -> Headroom | None:
        if (functions := functions_in(code, path)) is None:
            return None
        return Headroom.of(self.settings.max_branches, most_in(functions))

    def is_worse(self, before: Finding, after: Finding) -> bool:
        return bool(after.details["branches"] > before.details["branches"])

    def likeness(self, finding: Finding) -> object:
        return finding.path, finding.details["branches"]

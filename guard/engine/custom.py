"""Runs the rules that a policy writes in CEL."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

from ..model.errors import RuleError
from ..model.tree import blob_id
from ..model.verdict import Finding, Level
from ..text.patterns import matches
from .code import Code
from .evaluator import MAX_MEGABYTES
from .expressions import compiled
from .policy_values import Custom
from .proposal import Proposal
from .rule import Rule
from .variables import Unreadable, Values

_PAGE = "docs/custom-rules.md"
# The processor time that the custom rules of one check share. Those in shadow have as much again.
MAX_SECONDS = 2.0
# How CEL words the failures that a file can bring about in a sound rule.
_WRONG_TYPE = re.compile(
    r"(?i)no matching overload|non-message|invalid (?:container|map key) type|expected integer type"
)


class _Allowance:
    """The processor time that some custom rules have left in one check, and the values that they read."""

    def __init__(self) -> None:
        self.values = Values()
        self.seconds = MAX_SECONDS
        self._spent: defaultdict[str, float] = defaultdict(float)

    def spend(self, seconds: float, code: str, path: str) -> None:
        """Once nothing is left, raises an error that names the rule that took the most."""
        self.seconds -= seconds
        self._spent[code] += seconds
        if self.seconds <= 0:
            costliest = max(self._spent, key=self._spent.__getitem__)
            raise _too_costly(costliest, path if costliest == code else "")


# For each check that is running, the allowance of the rules in shadow (True) and that of the others.
_allowances: WeakKeyDictionary[Proposal, defaultdict[bool, _Allowance]] = WeakKeyDictionary()


class CustomRule(Rule):
    """The `[[custom]]` entries that share a code, which is also the rule's id."""

    def __init__(self, clauses: Sequence[Custom]) -> None:
        self.clauses = clauses
        # Other rules have these from their class.
        vars(self).update(id=clauses[0].code, codes=(Code(clauses[0].code, clauses[0].message, page=_PAGE),))

    @property
    def summary(self) -> str:
        return self.clauses[0].message

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        in_shadow = proposal.levels[self.id] is Level.SHADOW
        allowance = _allowances.setdefault(proposal, defaultdict(_Allowance))[in_shadow]
        for clause in self.clauses:
            patterns = clause.paths
            for path in [path for path in proposal.changed if matches(patterns, path)] if patterns else [""]:
                if outcome := self._outcome(clause, proposal, path, allowance):
                    yield self._finding(clause, proposal, path, outcome)

    def _finding(self, clause: Custom, proposal: Proposal, path: str, outcome: bool | Unreadable) -> Finding:
        message, fix = clause.message, clause.fix
        if isinstance(outcome, Unreadable):
            message = f"This rule cannot read {outcome.path}, because {outcome.why}. It says: {message}"
            fix = f"{outcome.fix} Or ask for a waiver."
        subject = _digest(proposal, [path] if path else proposal.changed)
        operation = proposal.last_operation.get(path)
        return self.codes[0].finding(message, fix=fix, path=path, subject=subject, operation=operation)

    def _outcome(
        self, clause: Custom, proposal: Proposal, path: str, allowance: _Allowance
    ) -> bool | Unreadable:
        """Whether the clause holds, or which file it would have to read to know."""
        if clause.when is None:
            return True
        proposal.watch.raise_if_cancelled()
        if allowance.seconds <= 0:
            raise _too_costly(self.id, path)
        expression = compiled(clause.when, for_files=bool(clause.paths))
        given = allowance.values.of(expression.variables, proposal, path)
        result, seconds = expression.run(given.values, given.size, allowance.seconds)
        allowance.spend(seconds, self.id, path)
        if isinstance(result, bool):
            return result
        # A variable that is left out fails the expression only if the rest does not decide it.
        if given.unreadable:
            return given.unreadable
        if "file.data" in given.values and _WRONG_TYPE.search(result):
            why = "a value in it is not of the type that the rule expects"
            return Unreadable(path, why, "Give it the shape that such a file has.")
        raise RuleError(
            f"The `when` of the policy's rule {self.id} failed{_on(path)}: {result}.",
            "Nothing was judged. Tell whoever keeps the policy. `has(a.b)` asks whether a key is there.",
        )


def _digest(proposal: Proposal, paths: Iterable[str]) -> str:
    """Identifies what becomes of these files, so that a waiver by fingerprint covers only what was seen."""
    digest = hashlib.sha256()
    for path in paths:
        file = proposal.changed[path]
        content = blob_id(proposal.written[path].replace(b"\r\n", b"\n")) if file else None
        digest.update(ascii((path, content, bool(file and file.executable))).encode())
    return digest.hexdigest()


def _too_costly(code: str, path: str) -> RuleError:
    return RuleError(
        f"The policy's rule {code} costs too much{_on(path)}: the custom rules of one check may take "
        f"{MAX_SECONDS:g} s of processor time and {MAX_MEGABYTES} MB.",
        "Nothing was judged. Tell whoever keeps the policy: search a text once, not inside a loop, give the "
        f"rule fewer and narrower `paths`, or start its `when` with `file.size < 100000 &&`. See {_PAGE}.",
    )


def _on(path: str) -> str:
    return f" on {path}" if path else ""

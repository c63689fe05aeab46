"""Runs the rules that a policy writes in CEL."""

from collections.abc import Iterator, Sequence

from ..model.errors import RuleError
from ..model.verdict import Finding
from ..patterns import matches
from .expressions import ExpressionError, compiled
from .policy_values import Custom
from .proposal import Proposal
from .rule import Code, Rule
from .variables import values_of

_PAGE = "docs/custom-rules.md"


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
        for clause in self.clauses:
            patterns = clause.paths
            for path in [path for path in proposal.changed if matches(patterns, path)] if patterns else [""]:
                if self._holds(clause, proposal, path):
                    operation = proposal.last_operation.get(path)
                    yield self.codes[0].finding(
                        clause.message, fix=clause.fix, path=path, operation=operation
                    )

    def _holds(self, clause: Custom, proposal: Proposal, path: str) -> bool:
        if clause.when is None:
            return True
        proposal.watch.raise_if_cancelled()
        expression = compiled(clause.when, for_files=bool(clause.paths))
        try:
            return expression.holds(values_of(expression.variables, proposal, path))
        except ExpressionError as error:
            raise RuleError(
                f"The `when` of the policy's rule {self.id} failed{f' on {path}' if path else ''}: {error}.",
                "Nothing was judged. Tell whoever keeps the policy. `has(a.b)` asks whether a key is there.",
            ) from None

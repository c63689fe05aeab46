"""The one place that calls a rule's code. Whatever goes wrong in it leaves here as a RuleError."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from ..model.errors import GuardError, RuleError, kind_and_place
from ..model.headroom import Headroom
from ..model.verdict import Finding, Skipped
from .mend import Mend
from .proposal import Proposal
from .rule import Halt, Rule
from .validation import require_types

_NO_CRASH = (GuardError, KeyboardInterrupt, GeneratorExit)


@contextmanager
def blamed_on(rule: Rule | type[Rule], proposal: Proposal | None = None) -> Iterator[None]:
    """Turns a crash inside the block into an error that names the rule and the place."""
    try:
        yield
    except _NO_CRASH:
        raise
    except BaseException as error:
        raise _crash(error, rule, proposal) from None


def _crash(error: BaseException, rule: Rule | type[Rule], proposal: Proposal | None) -> RuleError:
    if proposal:
        require_types(proposal.base)
    message = f"The rule {rule.id} crashed with {kind_and_place(error)}."
    return RuleError(message, "Nothing was judged. Report it to the rule's author.")


def prepare(rules: Iterable[Rule], proposal: Proposal) -> None:
    """Lets each rule prepare the proposal, before any is checked."""
    for rule in rules:
        with blamed_on(rule, proposal):
            rule.prepare(proposal)


def check(
    rule: Rule, proposal: Proposal, instead: Callable[[], Iterable[object]] | None = None
) -> Iterator[Finding | Skipped | Halt]:
    """What the rule finds in the proposal, or what `instead` gets of it, each thing checked as it comes."""
    # This is `blamed_on` spelled out: entering that costs more than most rules take to find nothing.
    try:
        for found in instead() if instead else rule.check(proposal):
            if not isinstance(found, Finding | Skipped | Halt):
                raise misbehaved(rule)
            if isinstance(found, Finding) and all(code.name != found.code for code in rule.codes):
                raise misbehaved(rule)
            yield found
            proposal.watch.raise_if_cancelled()
    except _NO_CRASH:
        raise
    except BaseException as error:
        raise _crash(error, rule, proposal) from None


def mends(rule: Rule, proposal: Proposal, findings: Sequence[Finding]) -> list[Mend]:
    """What the rule proposes in order to mend its findings."""
    if not findings or type(rule).mends is Rule.mends:
        return []
    with blamed_on(rule, proposal):
        proposed = proposal.within_budget(partial(rule.mends, proposal, findings))
    if not all(isinstance(each, Mend) for each in proposed):
        raise RuleError(f"The rule {rule.id} proposed something that is no Mend.", "Yield only those.")
    return proposed


def headroom(rules: Iterable[Rule], proposal: Proposal) -> Mapping[str, Headroom]:
    """How much is left of every limit that the rules hold a Change to, by its name."""
    rooms: dict[str, Headroom] = {}
    for rule in rules:
        with blamed_on(rule, proposal):
            rooms.update(rule.headroom(proposal))
    return rooms


def summary(rule: Rule) -> str:
    """What the rule holds a Change to, in one line."""
    with blamed_on(rule):
        return rule.summary


def misbehaved(rule: Rule) -> RuleError:
    """The error for a rule that yields what it may not."""
    return RuleError(
        f"The rule {rule.id} yielded something that it may not.",
        "Yield findings of its own `codes`, `self.skipped(…)`, or a Halt after a finding.",
    )

"""Finds what a write adds that is wrong whatever comes next."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...engine.code import Topic
from ...engine.guard import Guard, rules_for
from ...engine.rule import Rule
from ...engine.ruleset import RuleSet
from ...model.change import Change, Operation
from ...model.errors import GuardError
from ...model.request import Actor, Request
from ...model.tree import File
from ...model.verdict import Finding
from ...session.session import Session
from ...sources.names import stand_ins
from .checkout import Checkout
from .few_rules import CONFLICTS, ELIDED, INTENTS, contract_rule, refusals, rules_about
from .holders import holdings_of
from .writes import Write


class WriteCheck:
    """Judges one call of an editor's tool.

    A policy or a store that cannot be used must not stop the edit that mends it. The check goes on without
    it, and `troubles` says so.
    """

    def __init__(self, session: Session, checkout: Checkout) -> None:
        self.troubles: list[str] = []
        self._session = session
        self._app = session.app
        self._strictness = session.options.strictness
        self._checkout = checkout

    def refusals(self, writes: Iterable[Write]) -> list[Finding]:
        """The masked findings that deny the call."""
        ours = {path: write for write in writes if (path := self._checkout.path_of(write.file))}
        if not ours:
            return []
        ruleset, names = self._ruleset(), stand_ins(ours)
        ours = {names.get(path, path): write for path, write in ours.items()}
        found = self._held(ruleset, ours)
        for path, write in ours.items():
            added = self._added(ruleset, path, write)
            found += added if write.lines_are_known else [replace(each, line=0) for each in added]
        return found

    def _ruleset(self) -> RuleSet:
        try:
            return self._session.rules(self._checkout.policy, app=self._app)
        except GuardError as error:
            self.troubles.append(f"The guard judged this write by its default policy. {error}")
            return rules_for(Guard(), None)

    def _held(self, ruleset: RuleSet, writes: dict[str, Write]) -> list[Finding]:
        try:
            holdings = holdings_of(self._session)
        except GuardError as error:
            self.troubles.append(f"The guard could not tell whether another actor holds this file. {error}")
            return []
        held = [
            self._request(path, each) for path, each in writes.items() if holdings and holdings.holder(path)
        ]
        return [
            finding
            for request in held
            for finding in refusals(ruleset, [contract_rule(*INTENTS)], request, self._strictness, holdings)
        ]

    def _added(self, ruleset: RuleSet, path: str, write: Write) -> list[Finding]:
        searches = rules_about(ruleset, Topic.KEY)
        rules = [*searches, *rules_about(ruleset, Topic.PROTECTED_FILE), *_of_the_contract(write)]
        found = self._ask(ruleset, rules, self._request(path, write))
        keys = [each for each in found if any(each.rule == rule.id for rule in searches)]
        others = [each for each in found if each not in keys]
        if not keys or self._checkout.ignores(write.file):
            return others
        if write.before and self._checkout.path_of(write.origin) and not self._checkout.ignores(write.origin):
            as_it_was = self._request(path, replace(write, before=None, after=write.before))
            keys = list(_beyond(keys, self._ask(ruleset, searches, as_it_was)))
        return [*keys, *others]

    def _ask(self, ruleset: RuleSet, rules: Sequence[Rule], request: Request) -> list[Finding]:
        """A server has the policy, so it judges, and only what these rules found is kept."""
        if self._session.is_local:
            return refusals(ruleset, rules, request, self._strictness)
        request = replace(request, actor=self._session.actor(Actor(agent=True)))
        with self._session.connect() as client:
            verdict = client.control.verify(request, strictness=self._strictness).verdict
        return [each for each in verdict.refusals if any(each.rule == rule.id for rule in rules)]

    def _request(self, path: str, write: Write) -> Request:
        """A request for one file. It is a push, since the limits of a Change do not bind an editor."""
        is_new = write.before is None or (write.origin != write.file and write.before == write.after)
        if write.after is None:
            operation = Operation("delete", path)
        else:
            operation = Operation("write", path, base64=b64encode(write.after).decode())
        base = {} if is_new else {path: File(write.before)}
        return Request(change=Change([operation]), base_tree=base, app=self._app, preflight=True, push=True)


def _of_the_contract(write: Write) -> Iterator[Rule]:
    """Each takes time to load, so it is left out where it could find nothing."""
    if write.before == write.after:
        return
    # Nothing is elided where every line stays.
    if write.after and Counter((write.before or b"").splitlines()) - Counter(write.after.splitlines()):
        yield contract_rule(*ELIDED)
    if b"<<<<<<<" in (write.after or b""):
        yield contract_rule(*CONFLICTS)


def _beyond(findings: Iterable[Finding], earlier: Iterable[Finding]) -> Iterator[Finding]:
    """Leaves out one finding for each earlier one, so a second copy of an old key still counts."""
    left = Counter(each.fingerprint for each in earlier)
    for finding in findings:
        left[finding.fingerprint] -= 1
        if left[finding.fingerprint] < 0:
            yield finding

"""The room that the next Change has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field

from ..contract.review import Review
from ..contract.rule import contract_rules, survey_base
from ..contract.scope import Scope
from ..engine import runner
from ..engine.code import Topic
from ..engine.ruleset import RuleSet
from ..model.frozen import frozen
from ..model.headroom import Headroom
from ..model.page import LIMIT, Page, PathNote, notes
from ..model.verdict import Level, Strictness, Verdict


@frozen()
class FileRoom:
    """How much of a rule's limit one file has left."""

    rule: str
    path: str
    room: Headroom


@frozen(kw_only=True)
class Budget:
    """What the next Change may do. proto/guard/v1/control.proto says what each field promises."""

    edit_allowed: bool
    files: Headroom | None = None
    bytes: Headroom | None = None
    changes: Headroom | None = None
    always_on_apps: Headroom | None = None
    strictness: Strictness
    findings: Mapping[str, int] = field(default_factory=dict)
    would_refuse: Sequence[str] = ()
    unknown: Page[PathNote] = field(default_factory=Page)
    next: str = ""
    tightest: Sequence[FileRoom] = ()


def budget(
    ruleset: RuleSet, review: Review, strictness: Strictness, on_nothing: Verdict, paths: Sequence[str]
) -> Budget:
    """Works out the room. `on_nothing` is the verdict on a Change without operations."""
    whatever_it_holds = ruleset.codes_about(Topic.STRANGER, Topic.ANY_CHANGE)
    stops = [finding for finding in on_nothing.refusals if finding.code in whatever_it_holds]
    next_step = " ".join(f"{finding.message} {finding.fix}" for finding in stops)
    if any(ruleset.codes[stop.code].topic is Topic.STRANGER for stop in stops):
        return Budget(edit_allowed=False, strictness=strictness, next=next_step)
    if review.holdings and review.holdings.own and not review.holdings.is_active:
        next_step = f"{next_step} {review.holdings.next}".strip()
    rooms = runner.headroom(ruleset.enforced, review)
    codes = [code.name for rule in contract_rules(ruleset.rules) for code in rule.codes]
    scope = Scope(paths)
    found = [each for each in survey_base(ruleset, review) if not paths or scope.allows(each.path)]
    return Budget(
        edit_allowed=not next_step,
        files=rooms.get("files"),
        bytes=rooms.get("bytes"),
        changes=rooms.get("changes"),
        always_on_apps=rooms.get("always_on_apps"),
        strictness=strictness,
        findings=dict(sorted(Counter(finding.code for finding in found).items())),
        would_refuse=[code for code in codes if review.levels[code] is Level.REFUSE],
        unknown=notes(review.before.unknown, LIMIT),
        next=next_step,
        tightest=_tightest(ruleset, review, scope) if paths else (),
    )


def _tightest(ruleset: RuleSet, review: Review, scope: Scope) -> list[FileRoom]:
    """The files in the scope that have the least room under a rule's limit."""

    def rooms() -> Iterator[FileRoom]:
        paths = list(filter(scope.allows, review.before.sources))
        for rule in contract_rules(ruleset.enforced):
            with runner.blamed_on(rule, review):
                measured = [(path, rule.room_in(review.before, path)) for path in paths]
            yield from (FileRoom(rule.id, path, room) for path, room in measured if room)

    return sorted(review.within_budget(rooms), key=lambda each: (each.room.left, each.path))[:LIMIT]

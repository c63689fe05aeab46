import sys
from dataclasses import replace
from uuid import UUID

import pytest

from guard import MANIFEST, Code, File, Guard, Halt, Rule, RuleError, Skipped
from guard.testing import APP, check, codes, delete, edit, request, write

MINE = Code("mine", "For the test.")


def rule(find, **attributes):
    members = {"id": "my_rule", "codes": (MINE,), "check": lambda self, proposal: find(proposal)}
    return type("MyRule", (Rule,), {**members, **attributes})


def test_every_refusal_in_order():
    verdict = check(
        write(MANIFEST, 'public_paths = ["/a"]'),
        edit("index.html", "nope", ""),
        delete("nope"),
        edit("index.html", "h1", ""),
        base="d1",
        description="",
        app=replace(APP, github_repository="acme/crm"),
        rules=[rule(lambda _: [MINE.finding("Found.", fix="Mend it.")])],
    )
    assert [(finding.rule, finding.code) for finding in verdict.refusals] == [
        ("code_on_github", "code_on_github"),
        ("description", "description_required"),
        ("stale_base", "stale_base"),
        ("passages", "passage_not_found"),
        ("operations", "nothing_to_delete"),
        ("passages", "passage_ambiguous"),
        ("my_rule", "mine"),
        ("public_paths", "allow_public_required"),
    ]


@pytest.mark.parametrize(
    "crash", [lambda proposal: {}[proposal.written["a"]], lambda _: sys.exit(0), lambda _: None]
)
def test_a_crash_is_an_error_that_quotes_nothing(crash):
    with pytest.raises(RuleError, match="my_rule crashed") as caught:
        check(write("a", "confidential"), rules=[rule(crash)], policy='levels.mine = "warn"')
    assert "confidential" not in str(caught.value)
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    "found", ["text", Halt("Why not"), Code("other", "Not its own.").finding("A.", fix="B.")]
)
def test_a_rule_yields_only_what_it_may(found):
    with pytest.raises(RuleError, match="may not"):
        check(write("a"), rules=[rule(lambda _: [found])])


@pytest.mark.parametrize("clash", [{"id": "charge"}, {"codes": (Code("stale_base", "Again."),)}])
def test_a_rule_cannot_take_anothers_name(clash):
    with pytest.raises(RuleError, match="Two rules"):
        Guard(rules=[rule(lambda _: [], **clash)])


def test_an_installation_without_its_rules_judges_nothing(monkeypatch):
    monkeypatch.setitem(sys.modules, "guard_rules", None)
    with pytest.raises(RuleError, match="cannot be loaded"):
        Guard()


def test_a_rule_that_is_turned_off_does_not_run():
    assert check(write("a"), rules=[rule(lambda _: 1 / 0)], policy='levels.mine = "off"').allowed


def test_a_rule_without_codes_still_runs():
    verdict = check(write("a"), rules=[rule(lambda _: [Skipped("my_rule", "No fact.")], codes=())])
    assert Skipped("my_rule", "No fact.") in verdict.skipped


HALTING = rule(lambda _: [MINE.finding("Found.", fix="Mend it.", path="a"), Halt("Nothing is left.")])
WAIVER = '[[waivers]]\ncode = "mine"\npaths = ["a"]\nreason = "Fine"'


@pytest.mark.parametrize("description", ["Open it", ""])
@pytest.mark.parametrize(
    ("policy", "last"),
    [("", "mine"), ('levels.mine = "warn"', "allow_public_required"), (WAIVER, "allow_public_required")],
)
def test_a_halt_stops_later_rules_only_if_its_own_finding_refuses(policy, last, description):
    opening = write(MANIFEST, 'public_paths = ["/a"]')
    verdict = check(opening, rules=[HALTING], policy=policy, description=description)
    assert codes(verdict.refusals)[-1] == last


def test_content_comes_back_only_when_asked_for_and_allowed():
    guard, operations = Guard(), (write("a", "1"), delete("index.html"))
    assert guard.check(request(*operations, return_content=True)).written == {"a": File(b"1")}
    assert not guard.check(request(*operations)).written
    assert not guard.check(request(*operations, return_content=True, description="")).written


def test_the_same_request_gets_the_same_verdict():
    first, second = (check(delete("nope")) for _ in range(2))
    assert codes(first.refusals) == ["nothing_to_delete"]
    assert first.id != second.id
    assert first.id == str(UUID(first.id, version=4))
    assert replace(first, id="") == replace(second, id="")

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from guard import MANIFEST, Actor, App, Billing, Code, File, Operation, Plan, RequestError, Role, Rule
from guard.testing import APP, NOW, check, edit, request, write
from guard.wire import request_from_proto, request_to_proto


@pytest.mark.parametrize(
    ("facts", "named"),
    [
        ({"role": None}, "actor.role"),
        ({"app": replace(APP, id="")}, "app.id"),
        ({"app": replace(APP, github_repository=None)}, "app.github_repository"),
        ({"app": replace(APP, billing=Billing())}, "app.billing.plan"),
        ({"push": True}, "push"),
    ],
)
def test_only_a_preflight_may_lack_a_fact(facts, named):
    with pytest.raises(RequestError, match=named):
        check(write("a"), **facts)
    assert check(write("a"), preflight=True, **facts).allowed


@pytest.mark.parametrize("preflight", [False, True])
@pytest.mark.parametrize(
    ("facts", "named"),
    [
        ({"app": replace(APP, billing=Billing(Plan.PRO))}, "other_always_on_apps"),
        ({"app": replace(APP, deploys=APP.deploys * 2)}, "app.deploys"),
        ({"app": replace(APP, recent_changes=[datetime.fromtimestamp(0, UTC)])}, "recent_changes"),
        ({"now": NOW.replace(tzinfo=None)}, "time zone"),
        ({"base_tree": {}}, "base_tree"),
        ({"tree": {MANIFEST: File()}}, MANIFEST),
        ({"tree": {"index.html": File()}}, "index.html"),
    ],
)
def test_the_callers_mistakes(facts, named, preflight):
    with pytest.raises(RequestError, match=named):
        check(edit("index.html", "CRM", "x"), preflight=preflight, **facts)


def test_a_push_takes_no_edit():
    with pytest.raises(RequestError, match="edit"):
        check(edit("index.html", "CRM", "x"), preflight=True, push=True)


def test_a_bare_preflight_says_what_it_skipped():
    skipped = [skip.rule for skip in check(write("a"), app=App(), role=None, preflight=True).skipped]
    assert skipped == ["editors_only", "code_on_github", "change_rate", "stale_base", "charge"]


@pytest.mark.parametrize(
    ("operation", "file", "named"),
    [
        (Operation("write", "b", content=b"1"), File(b"1"), "`content` of operation 0 is of type bytes"),
        (Operation("delete", None), File(b"1"), "`path` of operation 0"),
        ({"op": "delete", "path": "a"}, File(b"1"), "of type dict"),
        (edit("a", "1", "2"), File("1"), "base_tree"),
        (edit("a", "1", "2"), b"1", "base_tree"),
    ],
)
def test_a_wrong_type_is_the_callers_mistake_and_not_a_rules(operation, file, named):
    with pytest.raises(RequestError, match=named):
        check(operation, base_tree={"a": file})


@pytest.mark.parametrize("name", ["allow_public", "preflight", "push", "audit", "return_content", "role"])
def test_text_is_no_flag_and_no_role(name):
    with pytest.raises(RequestError, match=name):
        check(write("a"), **{name: "false"})


@pytest.mark.parametrize(
    "facts",
    [
        {"app": replace(APP, deploys=APP.deploys[::-1])},
        {"tree": {MANIFEST: ""}, "live_manifest": 'callers.paths = ["/a"]'},
        {"tree": {MANIFEST: ""}, "live_manifest": '[[worker]]\nname = "a"'},
    ],
)
def test_only_a_preflight_may_contradict_itself(facts):
    with pytest.raises(RequestError, match="LIVE"):
        check(write("a"), **facts)
    assert check(write("a"), preflight=True, **facts).preflight


def test_text_is_no_mode():
    with pytest.raises(RequestError, match="executable"):
        check(write("a", executable="no"))


UNSAID = {"app": replace(APP, workspace=None), "actor": Actor("ann", Role.OWNER)}


@pytest.mark.parametrize(
    ("fact", "when"),
    [("actor.agent", "actor.agent"), ("app.workspace", 'app.workspace == "acme"')],
    ids=["agent", "workspace"],
)
def test_a_fact_is_required_where_an_enforced_rule_reads_it(fact, when):
    policy = f"[[custom]]\ncode = 'own'\npaths = ['a']\nwhen = '{when}'\nmessage = 'No.'\nfix = 'Do not.'\n"
    for level in ("refuse", "warn"):
        with pytest.raises(RequestError, match=f"lacks {fact}"):
            check(write("b"), policy=f"{policy}level = '{level}'", **UNSAID)
    for level in ("shadow", "off"):
        assert check(write("a"), policy=f"{policy}level = '{level}'", **UNSAID).allowed
    assert check(write("a"), policy=policy).allowed
    skipped = check(write("a"), policy=policy, preflight=True, **UNSAID).skipped
    assert [fact in each.reason for each in skipped if each.rule == "own"] == [True]


def test_a_plugin_never_takes_an_unknown_actor_for_a_person():
    class NoAgents(Rule):
        id = "no_agents"
        codes = (Code("no_agents", "An agent asks."),)

        def check(self, proposal):
            if proposal.actor.agent:
                yield self.codes[0].finding("No.", fix="Ask a person.")

    with pytest.raises(RequestError, match=r"lacks actor\.agent"):
        check(write("a"), rules=[NoAgents], **UNSAID)
    assert check(write("a"), rules=[NoAgents], policy="[levels]\nno_agents = 'shadow'", **UNSAID).allowed
    assert check(write("a"), rules=[NoAgents]).allowed


@pytest.mark.parametrize("facts", [{}, UNSAID], ids=["empty and false", "left out"])
def test_the_wire_tells_a_fact_that_is_empty_from_one_left_out(facts):
    sent = request(write("a"), **facts)
    received = request_from_proto(request_to_proto(sent))
    assert (received.app.workspace, received.actor) == (sent.app.workspace, sent.actor)

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from guard import MANIFEST, App, Billing, File, Operation, Plan, RequestError
from guard.testing import APP, NOW, check, edit, write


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

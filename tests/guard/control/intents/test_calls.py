"""An intent's life, on both databases."""

import pytest
from sqlalchemy import select

from guard import AccessError, Actor, Control, File, NotFoundError, RequestError, Role
from guard.control.access import Access
from guard.control.intents import decisions
from guard.control.intents.rows import holdings
from guard.store import schema
from guard.store.database import Store
from tests.support.keys import STRIPE

ANN, BOB, CAT = (Actor(name, Role.EDITOR) for name in ("ann", "bob", "cat"))
OWNER = Actor("owner", Role.OWNER)
ON_ONE = ("get", "renew", "promote", "recover", "clear", "reset")


@pytest.fixture
def intents(control):
    return control.intents


@pytest.fixture
def declare(intents):
    return lambda actor, *allow, **options: intents.declare("app", actor, "Work", allow, **options)


def in_way(answer):
    return [conflict.id for conflict in answer.conflicts.items]


def test_an_overlap_is_refused_and_stores_nothing(intents, declare):
    first = declare(ANN, "src/", related=["docs/"])
    assert (first.state, first.edit_allowed, first.code, first.next) == ("active", True, "", "")
    for actor in (BOB, ANN):
        late = declare(actor, "src/a.ts", "b.ts")
        assert (late.id, late.state, late.edit_allowed, late.code) == (
            "",
            "refused",
            False,
            "intent_conflict",
        )
        assert (in_way(late), late.conflicts.items[0].paths.items) == ([first.id], ["src/a.ts"])
        assert first.id in late.next
    assert declare(BOB, "src2/", "docs/").edit_allowed
    assert intents.declare("other", BOB, "Work", ["src/"]).edit_allowed
    assert intents.list("app", CAT, include_ended=True).total == 2


def test_the_queue_is_first_come_first_served(intents, declare):
    first = declare(ANN, "a")
    second = declare(BOB, "a", "b", on_conflict="queue")
    third = declare(CAT, "b", on_conflict="queue")
    assert (second.state, second.code, second.edit_allowed, third.state) == ("queued", "", False, "queued")
    blocked = intents.promote("app", BOB, second.id)
    assert (blocked.code, in_way(blocked)) == ("intent_conflict", [first.id])
    assert intents.renew("app", BOB, second.id).code == "intent_not_active"
    intents.clear("app", ANN, first.id)
    assert in_way(declare(ANN, "a")) == in_way(intents.promote("app", CAT, third.id)) == [second.id]
    assert intents.reset("app", BOB, second.id).state == "queued"
    assert all(intents.promote("app", BOB, second.id).edit_allowed for _ in range(2))
    intents.clear("app", BOB, second.id)
    assert intents.promote("app", CAT, third.id).edit_allowed


def test_renewing_restarts_the_lease_and_never_the_ttl(intents, declare, clock):
    mine = declare(ANN, "a", ttl_seconds=150, lease_seconds=60).id
    for left in ((100, 60), (50, 50)):
        clock.seconds += 50
        renewed = intents.renew("app", ANN, mine)
        assert (renewed.ttl_seconds_left, renewed.lease_seconds_left) == left
    clock.seconds += 50
    for call in (intents.renew, intents.promote, intents.recover):
        late = call("app", ANN, mine)
        assert (late.state, late.code, "reset" in late.next) == ("expired", "intent_not_active", True)
    assert intents.reset("app", ANN, mine).ttl_seconds_left == 150


def test_a_lapsed_intent_blocks_nobody_and_can_be_taken_over(intents, declare, clock):
    old = declare(ANN, "a").id
    assert intents.recover("app", BOB, old).code == "intent_not_active"
    clock.seconds += 300
    assert intents.get("app", BOB, old).state == "lapsed"
    new = declare(CAT, "a").id
    assert in_way(intents.recover("app", BOB, old)) == [new]
    assert intents.get("app", BOB, old).actor_id == "ann"
    intents.clear("app", CAT, new)
    taken = intents.recover("app", BOB, old)
    assert (taken.actor_id, taken.edit_allowed, taken.ttl_seconds_left) == ("bob", True, 3300)


@pytest.mark.parametrize("ahead", [300, 3600])
def test_a_slow_clock_revives_nothing_past_a_conflict(intents, declare, clock, ahead):
    old = declare(ANN, "a").id
    clock.seconds += ahead
    new = declare(BOB, "a").id
    clock.seconds -= ahead
    for call in (intents.renew, intents.promote, intents.recover, intents.reset):
        answer = call("app", ANN, old)
        assert (bool(answer.code), answer.edit_allowed, in_way(answer)) == (True, False, [new])
    assert [each.id for each in intents.list("app", ANN).items if each.state == "active"] == [new]


def test_an_expired_intent_restarts_behind_the_queue(intents, declare, clock):
    old = declare(ANN, "a", ttl_seconds=60).id
    waiting = declare(BOB, "a", on_conflict="queue").id
    clock.seconds += 60
    assert in_way(intents.reset("app", ANN, old)) == [waiting]


def test_who_may_do_what(intents, declare, clock):
    anns = declare(ANN, "a").id
    for call in (intents.renew, intents.promote, intents.clear, intents.reset):
        with pytest.raises(AccessError, match="ann's"):
            call("app", BOB, anns)
    reset = intents.reset("app", OWNER, anns)
    assert (reset.actor_id, reset.state, reset.code, reset.edit_allowed) == ("ann", "active", "", False)
    assert intents.clear("app", OWNER, anns).state == "closed"
    assert intents.reset("app", ANN, anns).code == "intent_not_active"
    lapsed = declare(ANN, "a").id
    clock.seconds += 300
    assert intents.clear("app", BOB, lapsed).state == "closed"


def test_an_id_is_known_only_to_its_app(intents, declare):
    mine = declare(ANN, "a").id
    for name in ON_ONE:
        with pytest.raises(NotFoundError, match="intent list"):
            getattr(intents, name)("other", ANN, mine)
        with pytest.raises(RequestError):
            getattr(intents, name)("app", ANN, "a\0")


def test_gc_drops_the_expired_and_the_long_closed(intents, declare, clock):
    intents.clear("app", ANN, declare(ANN, "a").id)
    declare(ANN, "b")
    intents.declare("other", ANN, "Work", ["a"])
    clock.seconds += 86_400
    recent = intents.clear("app", ANN, declare(ANN, "c").id).id
    live = declare(ANN, "d").id
    dropped = intents.gc("app", BOB)
    assert (dropped.expired, dropped.closed) == (1, 1)
    assert [each.id for each in intents.list("app", ANN, include_ended=True).items] == [live, recent]
    assert [each.id for each in intents.list("app", ANN).items] == [live]
    assert intents.list("other", ANN, include_ended=True, limit=0).total == 1


def test_open_intents_are_bounded(intents, declare, monkeypatch):
    monkeypatch.setattr(decisions, "MAX_OPEN", 1)
    first = declare(ANN, "a")
    with pytest.raises(RequestError, match="intent list"):
        declare(ANN, "b")
    intents.clear("app", ANN, first.id)
    assert declare(ANN, "b").edit_allowed


def test_check_says_what_verify_would_refuse(intents, declare, clock):
    mine = declare(ANN, "src/", "b", related=["docs/"], forbid=["*.sql"]).id
    bobs = declare(BOB, "docs/bob.md").id

    def check(*paths):
        answer = intents.check("app", ANN, mine, paths)
        assert bool(answer.code) == bool(answer.next)
        return answer

    assert (check(".\\src\\a.ts").status, check("src/a.ts").untouched.items) == ("clean", ["b"])
    assert (check("docs/a.md").status, check("docs/a.md").code) == ("expanded", "")
    assert in_way(check("docs/bob.md")) == [bobs]
    broken = check("src/a.sql", "c", "b")
    assert (broken.status, broken.forbidden.items, broken.unexpected.items) == (
        "violated",
        ["src/a.sql"],
        ["c"],
    )
    clock.seconds += 300
    assert check("b").code == "intent_not_active"


def test_a_tree_gives_the_blast_radius_and_the_before(store_url):
    tree = {
        "src/a.js": File(b""),
        "b.js": File(b'import "./src/a.js"; import "./gone.js";'),
        "c.sql": File(b""),
        "index.html": File(b""),
    }
    store = Store(store_url)
    with Control(store=store) as control:
        bare = control.intents.declare("app", BOB, "Work", ["b.js"])
        mine = control.intents.declare("app", ANN, "Work", ["src", "new.js"], forbid=["*.sql"], tree=tree)
        assert (mine.allow.items, mine.blast.origins.items) == (["new.js", "src/"], ["src/a.js"])
        assert mine.blast.direct_dependents.items == ["b.js"]
        assert [note.path for note in mine.blast.do_not_touch.items] == ["b.js", "c.sql"]
        assert control.intents.declare("app", CAT, "Work", ["other.js"], tree=tree).blast is None
        held, theirs = (holdings(Access(store, False), "app", ANN, each.id) for each in (mine, bare))
    assert (held.is_active, len(held.before), held.holder("b.js").id) == (True, 1, bare.id)
    assert held.holder("src/a.js") is None
    assert (theirs.is_active, theirs.before, "bob" in theirs.next) == (False, None, True)


def test_no_key_is_stored(store_url):
    store = Store(store_url)
    with Control(store=store) as control:
        control.intents.declare("app", ANN, f"Rotate\r\n{STRIPE}", ["a"])
        with store.reading() as connection:
            stored = connection.execute(select(schema.intents)).one()
    assert stored.purpose.startswith("Rotate ")
    assert STRIPE[8:] not in str(stored)


def test_a_lease_from_a_clock_that_was_ahead_holds_nobody_up(intents, declare, clock):
    clock.seconds += 86_400
    first = declare(ANN, "a.js")
    clock.seconds -= 86_400
    seen = intents.get("app", BOB, first.id)
    assert (seen.lease_seconds_left, seen.ttl_seconds_left) == (300, 3600)
    clock.seconds += 300
    assert declare(BOB, "a.js").edit_allowed


def test_widening_waits_for_whoever_is_ahead(intents, declare):
    mine = declare(ANN, "a.js")
    declare(BOB, "b.js")
    refused = intents.widen("app", ANN, mine.id, ["b.js", "c.js"])
    assert (refused.code, refused.state, refused.allow.items) == ("intent_conflict", "active", ["a.js"])
    assert intents.widen("app", ANN, mine.id, ["c.js"]).edit_allowed
    assert declare(BOB, "c.js").code == "intent_conflict"

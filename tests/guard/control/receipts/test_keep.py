"""Receipts in a store, on both databases, in process and through a server."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest
from sqlalchemy import select, update

from guard import Actor, Client, Control, Deploy, DeployState, GuardError, RequestError, Role
from guard.model.errors import AccessError, NotFoundError, StoreError
from guard.store.database import Store
from guard.store.schema import receipts
from guard.testing import APP, NOW, edit, request, write
from tests.support.command import guard
from tests.support.stores import only_in_sqlite

OWNER = Actor("person-1", Role.OWNER)
CHANGE = request(edit("b.js", "1", "2"), tree={"a.js": 'import "./b.js";\nimport "./no.js";', "b.js": "1"})


@pytest.fixture
def store(store_url):
    opened = Store(store_url)
    yield opened
    opened.close()


def rows(store):
    with store.reading() as connection:
        return connection.execute(select(receipts)).all()


def test_each_verify_is_kept_for_its_app_alone(control, clock):
    answer = control.verify(CHANGE, return_receipt=True)
    assert control.verify(CHANGE).receipt_id != answer.receipt_id
    assert answer.receipt.created_at.timestamp() == clock()
    assert control.receipts.get("app-7", Actor("other", Role.EDITOR), answer.receipt_id) == answer.receipt
    with pytest.raises(NotFoundError):
        control.receipts.get("app-8", OWNER, answer.receipt_id)
    with pytest.raises(AccessError):
        control.receipts.get("app-7", Actor("other", Role.MEMBER), answer.receipt_id)
    for wrong in ("", "a\0b", "\ud800"):
        with pytest.raises(RequestError, match="receipt's id"):
            control.receipts.get("app-7", OWNER, wrong)


def test_a_retry_gives_the_first_receipt(control, clock, store):
    first = control.verify(CHANGE, idempotency_key="try-me", return_receipt=True)
    clock.seconds += 5
    later = replace(CHANGE, return_content=True, app=replace(APP, recent_changes=[NOW]))
    assert control.verify(later, idempotency_key="try-me", return_receipt=True).receipt == first.receipt
    [row] = rows(store)
    assert "try-me" not in str(row)


def test_a_key_is_one_actors_on_one_app(control):
    others = replace(CHANGE, actor=Actor("other", Role.EDITOR)), replace(CHANGE, app=replace(APP, id="app-8"))
    assert len({control.verify(each, idempotency_key="k").receipt_id for each in (CHANGE, *others)}) == 3


def test_a_key_with_another_request_is_an_error(control, store):
    first = control.verify(CHANGE, idempotency_key="k")
    for judged, options in ((request(write("c")), {}), (CHANGE, {"strictness": "strict"})):
        with pytest.raises(RequestError, match=first.receipt_id):
            control.verify(judged, idempotency_key="k", **options)
    assert len(rows(store)) == 1


def test_another_outcome_is_another_verdict(control, store):
    overtaken = replace(CHANGE, app=replace(APP, deploys=[Deploy("d3", DeployState.LIVE), *APP.deploys]))
    answers = [control.verify(each, idempotency_key="k") for each in (CHANGE, overtaken, overtaken, CHANGE)]
    assert [bool(answer) for answer in answers] == [True, False, False, True]
    assert [answer.receipt_id for answer in answers] == [answer.receipt_id for answer in reversed(answers)]
    assert len(rows(store)) == 2


def test_retries_that_race_record_one(store_url, store):
    start = Barrier(6)

    def retry(_):
        with Control(store=store_url) as replica:
            start.wait(60)
            return replica.verify(CHANGE, idempotency_key="k").receipt_id

    with ThreadPoolExecutor(6) as pool:
        ids = set(pool.map(retry, range(6)))
    assert [row.id for row in rows(store)] == [*ids]


def test_text_that_a_database_cannot_hold(control):
    judged = request(write("a\0b"), description="a\0b\ud800" + "c" * 9000)
    answer = control.verify(judged, idempotency_key="\0\ud800")
    assert control.receipts.get("app-7", OWNER, answer.receipt_id).description == f"a?b?{'c' * 995}…"


def test_a_damaged_row_is_the_stores_fault(control, store):
    kept = control.verify(CHANGE).receipt_id
    with store.writing("app-7") as connection:
        connection.execute(update(receipts).values(document="{"))
    with pytest.raises(StoreError, match=kept):
        control.receipts.get("app-7", OWNER, kept)


@only_in_sqlite
def test_the_server_the_command_and_the_library_agree(control, store_url, store_server):
    with Client(store_server) as client:
        receipt = client.control.verify(CHANGE, idempotency_key="k", return_receipt=True).receipt
        assert control.verify(CHANGE, idempotency_key="k", return_receipt=True).receipt == receipt
        assert control.verify(CHANGE, return_receipt=True).receipt.request_digest == receipt.request_digest
        assert client.control.receipts.get("app-7", OWNER, receipt.id) == receipt
        with pytest.raises(GuardError, match="has no receipt"):
            client.control.receipts.get("app-8", OWNER, receipt.id)
        words = ("receipt", receipt.id, "--app", "app-7", "--actor", "x", "--role", "editor", "--json")
        there, here = guard(*words, "--server", store_server), guard(*words, "--store", store_url)
    assert there.json == here.json
    assert here.json["id"] == receipt.id

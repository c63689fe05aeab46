"""Searching by words: each test runs on both databases, and expects the same of them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import AccessError, Actor, Client, Control, File, Guard, RequestError, Role
from guard.server.serve import running
from tests.support.command import guard

ANA = Actor("ana", Role.OWNER)


def add(control, text, app="shop", kind="note", **more):
    noted = control.memory.add(app, ANA, text, ["a.ts"], kind, **more)
    assert not noted.code
    return noted.id


def texts(control, words, **options):
    return [note.text for note in control.memory.search("shop", ANA, words, **options).notes.items]


def test_what_finds_a_note(control):
    found_by = {
        "Retries bill customers twice": ["retry", "BILLING", "the customer's", "twice!", "bil\u00adling"],
        "Café menus, Straße 7": ["cafe", "CAFÉ", "cafe\u0301", "strasse", "7"],
        "Never log user_id": ["user_id", "userId", "USERID", "user", "`user_id`"],
        "See src/pay.ts on GitHub": ["src/pay.ts", "pay.ts", "pay", "github", "GitHub", "src\\pay.ts"],
        "parseHTTPHeader throws": ["header", "http", "parse_http_header", "parsehttpheader()"],
        "支付会重复": ["重复"],
        "Платёж идёт": ["ПЛАТЕЖ"],
        "To be or not": ["OR", "to be"],
    }
    for text in found_by:
        add(control, text)
    for text, searches in found_by.items():
        assert {words: texts(control, words) for words in searches} == {words: [text] for words in searches}
    for words in ("src/other.ts", "order_id", "cust*", "to nowhere"):
        assert texts(control, words) == []


def test_more_words_and_rarer_ones_rank_higher(control):
    ranked = ["A webhook calls the cache", "The webhook is signed", "Cache approved by a person", "Cache it"]
    ids = [add(control, text) for text in ranked]
    control.memory.approve("shop", ANA, ids[2], as_person=True)
    assert texts(control, "cache webhook") == ranked
    assert texts(control, "the cache webhooks webhook", match="all") == ranked[:1]
    for limit in (0, 2):
        found = control.memory.search("shop", ANA, "cache webhook", limit=limit)
        assert (found.notes.shown, found.notes.total, found.next) == (limit, 4, "")
    assert "--match any" in control.memory.search("shop", ANA, "cache zebra", match="all").next


def test_filters(control):
    add(control, "tax risk", kind="risk")
    add(control, "tax verified", confidence="verified")
    control.memory.reject("shop", ANA, add(control, "tax wrong"), as_person=True)
    control.memory.archive("shop", ANA, add(control, "tax old"), as_person=True)
    assert texts(control, "tax") == ["tax verified", "tax risk"]
    assert texts(control, "tax", types=["risk", "contract"]) == ["tax risk"]
    assert texts(control, "tax", confidences=["verified"]) == ["tax verified"]
    assert texts(control, "tax", statuses=["rejected", "archived"]) == ["tax old", "tax wrong"]


def test_detail_and_freshness(control):
    text = "word " * 50 + "end"
    add(control, text, tree={"a.ts": File(b"1")})
    assert (texts(control, "end"), texts(control, "end", detail="full")) == ([text[:200]], [text])
    found = control.memory.search("shop", ANA, "end", tree={"a.ts": File(b"2")})
    assert [note.freshness for note in found.notes.items] == ["stale"]


def test_other_apps_neither_match_nor_change_the_order(control):
    ranked = ["alpha and more", "beta three", "beta one"]
    for text in ("alpha and more", "beta one", "beta three"):
        add(control, text)
    for number in range(4):
        add(control, f"alpha {number}", app="other")
    assert texts(control, "alpha beta") == ranked
    with pytest.raises(AccessError):
        control.memory.search("shop", Actor("eve", Role.MEMBER), "x")


def test_nothing_is_query_syntax(control):
    held = {"red fish": {"red", "fish"}, "blue fish": {"blue", "fish"}, "near not": {"near", "not"}}
    for text in held:
        add(control, text)
    signs = [*"\"'*-:&|!\\(){}^+%;\0", "<->", ":*", "--"]
    piece = st.tuples(
        st.sampled_from(["", *signs]),
        st.sampled_from(["", "red", "blue", "fish", "fis", "NEAR", "NOT", "OR", "AND", "terms"]),
        st.sampled_from(signs),
    ).map("".join)

    @given(st.lists(piece, min_size=1, max_size=4).map(" ".join), st.sampled_from([any, all]))
    def check(search, match):
        words = set(re.findall("[a-z]+", search.lower())) - {"or", "and"}
        expected = {text for text, has in held.items() if words and match(word in has for word in words)}
        assert set(texts(control, search, match=match.__name__)) == expected

    check()


def test_a_search_that_is_empty_huge_or_wrong_is_an_error(control):
    most = " ".join(f"w{number}" for number in range(64))
    assert texts(control, most) == []
    for words, cause in (("", "empty"), (" \n", "empty"), ("a" * 10**6, "longer"), (f"{most} x", "longer")):
        with pytest.raises(RequestError, match=cause):
            texts(control, words)
    for wrong in ({"match": "some"}, {"types": ["idea"]}, {"limit": 5000}):
        with pytest.raises(RequestError):
            texts(control, "x", **wrong)


def test_the_command_and_the_server_answer_as_the_library_does(tmp_path):
    store = str(tmp_path / "store.db")
    with Control(store=store) as control:
        risk = add(control, "Retries bill twice", kind="risk")
        add(control, "Bills are sent twice a year")
        here = control.memory.search("shop", ANA, "billing", types=["risk"], match="all")
    words = ("memory", "search", "--app", "shop", "--actor", "ana", "--role", "owner", "--json")
    with running(Guard(), "127.0.0.1:0", store=store) as address, Client(address) as client:
        assert client.control.memory.search("shop", ANA, "billing", types=["risk"], match="all") == here
        for where in (("--store", store), ("--server", address)):
            answer = guard(*words, *where, "--type", "RISK", "--match", "all", "--", "-twice", "billing").json
            assert [note["id"] for note in answer["notes"]["items"]] == [risk]
        refused = guard(*words, "--server", address, "--embedding-model", "a/b", "x")
        assert "own model" in str(refused)

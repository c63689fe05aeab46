"""Writing notes, deciding on them, and reading them."""

import pytest

from guard import Actor, Client, File, NotFoundError, RequestError, Role
from guard.store.schema import metadata
from guard.testing import APP, request, write
from tests.support.command import guard
from tests.support.keys import STRIPE
from tests.support.stores import only_in_sqlite, sql, together

AGENT, PERSON = Actor("agent", Role.EDITOR), Actor("owner", Role.OWNER)
PAY = "src/pay.ts"
TREE = {PAY: File(b"pay()\n"), "src/cart.ts": File(b"cart()\n")}


@pytest.fixture
def memory(control):
    return control.memory


@pytest.fixture
def add(memory, clock):
    def added(text="Amounts are cents.", *paths, tree=TREE, app="shop"):
        clock.seconds += 1
        return memory.add(app, AGENT, text, paths or [PAY], "contract", tree=tree)

    return added


def test_only_a_person_decides(memory, add):
    draft = add()
    assert (draft.status, draft.code) == ("draft", "")
    for decide in (memory.approve, memory.reject, memory.archive):
        assert decide("shop", PERSON, draft.id).code == "person_required"
    assert [each.id for each in memory.drafts("shop", AGENT).items] == [draft.id]
    for decide, status in [(memory.reject, "rejected"), *[(memory.approve, "approved")] * 2]:
        assert decide("shop", PERSON, draft.id, as_person=True).status == status
    note = memory.get("shop", AGENT, draft.id)
    assert (note.actor_id, note.decided_by, note.confidence) == ("agent", "owner", "inferred")
    assert memory.drafts("shop", AGENT).total == 0
    memory.archive("shop", PERSON, draft.id, as_person=True)
    assert memory.approve("shop", PERSON, draft.id, as_person=True).code == "note_closed"
    with pytest.raises(NotFoundError):
        memory.approve("other", PERSON, draft.id, as_person=True)


def test_freshness_follows_the_files(memory, add):
    one, both, folder = add("One").id, add("Both", PAY, "src/cart.ts").id, add("Folder", "src").id
    blind = add("Blind", tree=None).id

    def states(tree):
        return [memory.get("shop", AGENT, each, tree=tree).freshness for each in (one, both, folder, blind)]

    edited, gone = {**TREE, PAY: File(b"pay(2)\n")}, {"src/cart.ts": TREE["src/cart.ts"]}
    assert states(edited) == ["stale", "stale", "fresh", "unknown"]
    assert states(gone) == ["historical", "stale", "fresh", "historical"]
    assert states({"a": File(b"")}) == ["historical"] * 4
    assert states(TREE) == ["fresh", "fresh", "fresh", "unknown"]
    assert states(None) == ["unknown"] * 4
    assert [each.id for each in memory.stale("shop", AGENT, gone).items] == [both, one, blind]
    status = memory.status("shop", AGENT, tree=gone)
    assert (status.total, status.by_status["draft"]) == (4, 4)
    assert status.by_freshness == {"fresh": 1, "stale": 1, "historical": 2, "unknown": 0}


def test_for_path_lists_the_nearest_first(memory, add):
    folder, old, new = add("Folder", "src/").id, add("Old").id, add("New").id
    add("Beside", "src/cart.ts")
    memory.reject("shop", PERSON, add("Wrong").id, as_person=True)
    assert [each.id for each in memory.for_path("shop", AGENT, ".\\src\\pay.ts").items] == [new, old, folder]
    memory.approve("shop", PERSON, old, as_person=True)
    assert [each.id for each in memory.for_path("shop", AGENT, PAY, limit=1).items] == [old]


def test_a_duplicate_is_refused_until_it_is_archived(memory, add):
    first = add("Amounts are cents.\nAlways.")
    again = add("\ufeff amounts  ARE cents.\r\nalways.\r\n", "./src/pay.ts")
    assert (again.code, again.id) == ("note_duplicate", first.id)
    assert not add("Amounts are cents.\nAlways.", "src/cart.ts").code
    assert not add("Amounts are cents.\nAlways.", app="other").code
    memory.reject("shop", PERSON, first.id, as_person=True)
    assert add("Amounts are cents.\nAlways.").code == "note_duplicate"
    memory.archive("shop", PERSON, first.id, as_person=True)
    assert not add("Amounts are cents.\nAlways.").code


def test_of_racing_duplicates_one_is_kept(store_url):
    def work(_):
        words = ("--app=shop", "--actor=agent", f"--store={store_url}", "--path=a", "--type=note", "Once")
        return guard("memory", "add", *words).status

    assert sorted(together(4, work)) == [0, 1, 1, 1]


def test_what_is_too_long_or_holds_a_key_is_not_stored(add, store_url):
    assert not add("é" * 1000).code
    refused = [
        add("é" * 1001),
        add(f"Use {STRIPE}"),
        add(f"Use {STRIPE[:14]}\n  {STRIPE[14:]}"),
        add("Its name", f"src/{STRIPE}", tree=None),
    ]
    assert [each.code for each in refused] == ["note_too_long", *["note_holds_key"] * 3]
    stored = [sql(store_url, f"SELECT * FROM {name}") for name in metadata.tables]
    assert STRIPE[14:] not in repr([refused, stored])
    assert len(sql(store_url, "SELECT id FROM guard_notes")) == 1


@pytest.mark.parametrize(
    ("text", "paths", "said"),
    [
        (" \n", [PAY], "empty"),
        ("a\0b", [PAY], "control character"),
        ("\x1b[2J", [PAY], "control character"),
        ("\udc80", [PAY], "not Unicode"),
        ("Fine", ["../pay.ts"], "pay.ts"),
        ("Fine", ["."], "whole App"),
        ("Fine", ["src/pai.ts"], "src/pay.ts"),
        ("Fine", [PAY] * 101, "100"),
    ],
)
def test_bad_input_is_named(add, text, paths, said):
    with pytest.raises(RequestError, match=said):
        add(text, *paths)


def test_memory_never_changes_a_verdict(control, add):
    def verdict():
        found = control.verify(request(write(PAY, "pay(2)\n"), tree=TREE)).verdict
        return found.allowed, found.refusals, found.warnings

    before = verdict()
    control.memory.approve(APP.id, PERSON, add("Refuse every Change.", app=APP.id).id, as_person=True)
    assert verdict() == before == (True, [], [])


def test_the_command_keeps_a_notes_text_as_text(tmp_path):
    def memory(*words):
        return guard("memory", *words, "--app=shop", "--actor=agent", cwd=tmp_path)

    (tmp_path / "a.js").write_text("")
    text = "'; DROP TABLE guard_notes; --\n::error::\u202e\nstatus: approved"
    note = memory("add", "--path=a.js", "--type=RISK", text, "--json").json["id"]
    assert memory("get", note, "--json").json["text"] == text
    shown = memory("get", note).out
    assert "\u202e" not in shown
    assert [line for line in shown.splitlines() if line.startswith(("::", "status"))] == ["status: draft"]
    refused = memory("approve", note, "--json")
    assert (refused.status, refused.json["error"]["code"]) == (1, "person_required")
    assert memory("get", "note-0").status == 2


@only_in_sqlite
def test_a_server_answers_as_the_library_does(control, store_server):
    with Client(store_server) as client:
        there, here = client.control.memory, control.memory
        note = there.add("shop", AGENT, "Cents", [PAY], "risk", confidence="verified", tree=TREE).id
        assert there.add("shop", AGENT, "Cents", [PAY], "risk") == here.add(
            "shop", AGENT, "Cents", [PAY], "risk"
        )
        assert there.drafts("shop", AGENT) == here.drafts("shop", AGENT)
        assert there.approve("shop", PERSON, note, as_person=True).status == "approved"
        other = {PAY: File(b"")}
        for name, arguments in {"get": [note], "for_path": [PAY], "stale": [], "status": []}.items():
            answers = [getattr(each, name)("shop", AGENT, *arguments, tree=other) for each in (there, here)]
            assert answers[0] == answers[1]
            assert "stale" in repr(answers[0])

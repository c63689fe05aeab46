"""Finding notes through the App's code, and taking notes from it."""

import pytest

from guard import Actor, Client, File, GuardError, RequestError, Role
from guard.control.memory.ranking import LeftOut
from guard.control.memory.rows import notes_on
from guard.store.database import Store
from tests.support.command import ROOT, guard
from tests.support.keys import STRIPE
from tests.support.stores import sql

ANA = Actor("ana", Role.OWNER)
MANIFEST = b'public_paths = ["/hooks/*"]\n[web]\ncommand = "node web/main.js"\n'
TREE = {
    "basemodo.toml": File(MANIFEST),
    "src/pay/charge.js": File(b"export function charge() {}\n"),
    "src/pay/refund.js": File(b"// charge\n"),
    "src/payroll.js": File(b""),
    "web/cart.js": File(b'import { charge } from "../src/pay/charge.js";\n'),
    "web/main.js": File(b'import "./cart.js";\n'),
}
CHARGE = "src/pay/charge.js"
EDITED = {**TREE, CHARGE: File(b"export function charge(twice) {}\n")}


@pytest.fixture
def memory(control):
    return control.memory


@pytest.fixture
def note(memory, clock):
    def add(text, *paths, then="approve", tree=TREE, app="shop"):
        clock.seconds += 1
        added = memory.add(app, ANA, text, paths or [text], "note", tree=tree)
        if then:
            getattr(memory, then)(app, ANA, added.id, as_person=True)

    return add


def texts(answer):
    return [each.note.text for each in answer.notes.items]


def test_the_file_then_its_folder_then_its_dependents(memory, note, control):
    order = [CHARGE, "src/pay/", "src/", "src/pay/refund.js", "web/cart.js", "web/main.js"]
    for path in (*order, "src/payroll.js"):
        note(path)
    note("Of another App", CHARGE, app="other")
    found = memory.relevant("shop", ANA, [".\\src\\pay\\charge.js"], tree=TREE)
    assert texts(found) == order
    assert "through 2 imports" in found.notes.items[-1].reason
    intent = control.intents.declare("shop", ANA, "Fix it", [CHARGE])
    assert memory.relevant("shop", ANA, intent=intent.id, tree=TREE) == found
    blind = memory.relevant("shop", ANA, [CHARGE], limit=2)
    assert (texts(blind), blind.notes.total) == (order[:2], 4)
    assert "tree" in blind.next
    assert texts(memory.relevant("shop", ANA, ["src/pay"]))[:3] == [order[1], order[3], CHARGE]
    assert memory.relevant("shop", ANA, ["."], tree=TREE).notes.total == 7
    new = memory.relevant("shop", ANA, ["src/pay/new.js"], tree=TREE)
    assert texts(new)[:2] == order[1:3]
    assert "spelling" in new.next


def test_drafts_and_stale_notes_are_counted_until_asked_for(memory, note):
    note("fresh" * 50, CHARGE)
    note("stale", CHARGE, tree=EDITED)
    note("stale by its other file", CHARGE, "old.js", tree={**TREE, "old.js": File(b"")})
    note("draft", CHARGE, then=None)
    for decision in ("reject", "archive"):
        note(decision, CHARGE, then=decision)
    found = memory.relevant("shop", ANA, [CHARGE], tree=TREE)
    assert (texts(found), found.left_out) == (["fresh" * 40], LeftOut(drafts=1, stale=2))
    every = memory.relevant("shop", ANA, [CHARGE], tree=TREE, drafts=True, stale=True, detail="full")
    assert texts(every) == ["fresh" * 50, "stale by its other file", "stale", "draft"]
    assert [(each.note.status, each.note.freshness) for each in every.notes.items] == [
        ("approved", "fresh"),
        ("approved", "stale"),
        ("approved", "stale"),
        ("draft", "fresh"),
    ]
    assert found.next == (
        "Drafts left out: 1; `--drafts` shows them. "
        "Notes left out since their files changed or are gone: 2; `--stale` shows them."
    )
    assert not every.next
    for wrong in ({}, {"paths": ["../x"]}, {"paths": ["a\0"]}, {"intent": "int_0"}):
        with pytest.raises(GuardError):
            memory.relevant("shop", ANA, **wrong)


def test_more_paths_than_a_statement_has_parameters(note, store_url):
    note(CHARGE)
    store = Store(store_url)
    with store.reading() as connection:
        assert len(notes_on(connection, "shop", [*map(str, range(70_000)), CHARGE])) == 1
    store.close()


def test_symbols_and_coverage(memory, note):
    note(CHARGE)
    note("web/")
    note("web/cart.js", then=None)
    note("src/pay/refund.js", tree={**TREE, "src/pay/refund.js": File(b"")})
    found = memory.for_symbol("shop", ANA, "charge", TREE, drafts=True, stale=True)
    assert found.files.items == texts(found) == [CHARGE]
    assert "unsent.js" in memory.for_symbol("shop", ANA, "Charge", {**TREE, "unsent.js": File()}).next
    coverage = memory.coverage("shop", ANA, TREE)
    assert (coverage.sources, coverage.covered.items) == (5, [CHARGE])
    assert [gap.reason.split()[-1] for gap in coverage.uncovered.items] == [
        "stale.",
        "note.",
        "draft.",
        "note.",
    ]
    with pytest.raises(RequestError, match="no files"):
        memory.coverage("shop", ANA, {})


def test_refresh_keeps_its_own_drafts_true(memory, note):
    note("A person's", "web/main.js", then=None)
    tree = TREE | {f"web/{name}.js": TREE["web/cart.js"] for name in "ab"}
    entry, public, imported = memory.refresh("shop", ANA, tree).added.items
    assert (entry.paths, imported.paths) == (["basemodo.toml", "web/main.js"], [CHARGE])
    assert "/hooks/*" in public.text
    assert (entry.origin, entry.status) == ("code", "draft")
    again = memory.refresh("shop", ANA, tree | EDITED)
    assert (again.added.total, again.archived.total, again.kept) == (0, 0, 3)
    assert memory.get("shop", ANA, imported.id, tree=EDITED).freshness == "fresh"
    for unreadable in (File(), File(b"[")):
        assert not memory.refresh("shop", ANA, tree | {"basemodo.toml": unreadable}).archived.total

    memory.approve("shop", ANA, public.id, as_person=True)
    memory.archive("shop", ANA, imported.id, as_person=True)
    bare = memory.refresh("shop", ANA, {CHARGE: TREE[CHARGE]})
    assert [[each.id for each in page.items] for page in (bare.archived, bare.outdated)] == [
        [entry.id],
        [public.id],
    ]
    assert [each.text for each in memory.refresh("shop", ANA, tree).added.items] == [entry.text]


@pytest.mark.parametrize(
    ("command", "drafted"),
    [
        ("next start", []),
        ("flask run", []),
        ("node dist/main.js", []),
        ("gunicorn app:app", ["The process web starts from app.py, as Procfile says."]),
        (
            "./boot.sh",
            [
                "The command of the process web, in Procfile, leads to app.py.",
                "The process web starts from boot.sh, as Procfile says.",
            ],
        ),
    ],
)
def test_refresh_drafts_only_the_entry_files_that_a_file_names(memory, command, drafted):
    tree = dict.fromkeys(["app/page.tsx", "middleware.ts", "src/main.ts", "app.py"], File(b""))
    tree |= {"Procfile": File(f"web: {command}".encode()), "boot.sh": File(b"exec gunicorn app:app")}
    assert [note.text for note in memory.refresh("shop", ANA, tree).added.items] == drafted


def test_refresh_stores_no_key(memory, store_url):
    memory.refresh("shop", ANA, {"basemodo.toml": File(f'public_paths = ["/hooks/{STRIPE}"]'.encode())})
    [(text,)] = sql(store_url, "SELECT text FROM guard_notes")
    assert STRIPE not in text


def test_the_command_and_the_server(sqlite_url, store_server):
    who = ("--app", "shop", "--actor", "ana", "--role", "owner", "--tree", ROOT / "examples/shop", "--json")
    assert guard("memory", "refresh", *who, "--store", sqlite_url).json["added"]["total"] >= 2
    for words in (
        ["relevant", "src/server.js", "--drafts"],
        ["for-symbol", "x"],
        ["coverage"],
        ["refresh"],
    ):
        there = guard("memory", *words, *who, "--server", store_server)
        assert there.status == 0, there.err
        here = guard("memory", *words, *who, "--store", sqlite_url)
        # A hint repeats the flags that were given, and so differs.
        assert there.json | {"next": ""} == here.json | {"next": ""}
    with Client(store_server) as client:
        assert client.control.memory.relevant("shop", ANA, ["src/server.js"]).left_out.drafts >= 2

import pytest

from guard import App, Control, File, Guard, Policy, RequestError, Review, Strictness
from guard.control.blast import blast as blast_of
from guard.control.radius import Cycle, Depth, Import, Section
from guard.engine.guard import rules_for
from guard.testing import APP, check, codes, delete, request
from tests.support.blast import PROTECTING, SHOP, files


def blast(*paths, tree=SHOP, policy="", **options):
    return Control(Guard(Policy(policy))).blast(paths, files(tree), **options)


def paths_of(notes):
    return [note.path for note in notes.items]


def fan(count):
    return {"a.ts": "export {};\n", **{f"u{n:02}.ts": 'import "./a";\n' for n in range(count)}}


@pytest.mark.parametrize(("count", "level"), [(0, "low"), (1, "medium"), (5, "medium"), (6, "high")])
def test_the_level_goes_by_direct_dependents(count, level):
    assert blast("a.ts", tree=fan(count), limit=1).level == level


def test_depth_decides_the_dependents_and_not_the_processes_or_tests():
    direct, deep = blast("src/db.ts"), blast("src/db.ts", depth=Depth.TRANSITIVE)
    assert direct.direct_dependents.items == deep.direct_dependents.items == ["src/mail.ts", "src/orders.ts"]
    assert direct.transitive_dependents is None
    assert deep.transitive_dependents.items == ["src/server.ts", "tests/orders.test.ts"]
    assert direct.processes == deep.processes
    assert direct.processes.items == ["web", "worker:mail"]
    assert direct.tests.items == deep.tests.items == ["tests/orders.test.ts"]
    assert direct.imports.items == [Import("src/mail.ts", "src/db.ts"), Import("src/orders.ts", "src/db.ts")]
    assert deep.imports.items[2:] == [
        Import("src/server.ts", "src/orders.ts"),
        Import("tests/orders.test.ts", "src/orders.ts"),
    ]
    assert (direct.unknown.total, direct.next) == (0, "")


def test_an_origin_is_no_dependent_but_may_be_an_entry_or_a_test():
    radius = blast("src/orders.ts", "src/server.ts", "tests/orders.test.ts", depth=Depth.TRANSITIVE)
    assert radius.direct_dependents.total == radius.transitive_dependents.total == 0
    assert (radius.processes.items, radius.tests.items) == (["web"], ["tests/orders.test.ts"])


def test_only_cycles_through_an_origin_are_listed_and_each_once():
    tree = {
        "a.py": "import b",
        "b.py": "import c",
        "c.py": "import a",
        "x.py": "import y, b",
        "y.py": "import x",
    }
    assert blast("b.py", "c.py", tree=tree).cycles.items == [Cycle(["b.py", "c.py", "a.py"], 3)]


def test_a_ring_of_thousands_is_followed_and_cut():
    tree = {f"m{n}.ts": f'import "./m{(n + 1) % 2000}";\n' for n in range(2000)}
    radius = blast("m0.ts", tree=tree, include=[Section.TRANSITIVE_DEPENDENTS, Section.CYCLES])
    (cycle,) = radius.cycles.items
    assert (radius.transitive_dependents.total, cycle.length, len(cycle.paths)) == (1998, 2000, 100)


@pytest.mark.parametrize(("options", "shown"), [({}, 20), ({"limit": 0}, 0), ({"limit": 25}, 25)])
def test_lists_are_cut(options, shown):
    cut = blast("a.ts", tree=fan(25), **options).direct_dependents
    assert (len(cut.items), cut.shown, cut.total, cut.truncated) == (shown, shown, 25, shown < 25)


@pytest.mark.parametrize("section", Section)
def test_sections_that_were_not_asked_for_are_absent(section):
    radius = blast("src/db.ts", include=[section], policy=PROTECTING)
    whole = blast(
        "src/db.ts", depth=Depth.TRANSITIVE if "transitive" in section else "direct", policy=PROTECTING
    )
    assert [each for each in Section if getattr(radius, each) is not None] == [section]
    assert (radius.level, getattr(radius, section)) == (whole.level, getattr(whole, section))


WAIVER = '[[waivers]]\ncode = "protected_path"\nreason = "Agreed"\npaths = ["src/**"]\n'


@pytest.mark.parametrize(
    ("policy", "barred"),
    [
        ("", []),
        (PROTECTING, ["src/db.ts", "migrations/1.sql"]),
        (PROTECTING + '[levels]\nprotected_path = "warn"\n', []),
        (PROTECTING + WAIVER, ["migrations/1.sql"]),
        (PROTECTING + WAIVER + f'apps = ["{APP.id}"]\n', ["migrations/1.sql"]),
        (PROTECTING + WAIVER + 'apps = ["another"]\n', ["src/db.ts", "migrations/1.sql"]),
        (PROTECTING + WAIVER + "expires = 2020-01-01\n", ["src/db.ts", "migrations/1.sql"]),
    ],
)
def test_do_not_touch_is_what_a_check_refuses(policy, barred):
    radius = blast("src/db.ts", policy=policy, app=App(id=APP.id))
    refused = [
        p for p in SHOP if "protected_path" in codes(check(delete(p), tree=SHOP, policy=policy).refusals)
    ]
    assert paths_of(radius.do_not_touch) == barred
    assert sorted(refused) == sorted(barred)
    context = blast("migrations/1.sql", policy=policy, app=App(id=APP.id)).review_context
    assert ("migrations/1.sql" in paths_of(context)) == ("migrations/1.sql" not in barred)


def test_review_context_has_the_findings_of_neighbours_only():
    broken = {"src/old.ts": 'import "./db";\nimport "./gone";\n', "src/far.ts": 'import "./gone";\n'}
    radius = blast("src/db.ts", tree=SHOP | broken)
    assert paths_of(radius.review_context) == ["src/old.ts", "AGENTS.md"]
    assert "broken_import" in radius.review_context.items[0].reason


@pytest.mark.parametrize(
    ("path", "context"),
    [
        ("src/orders.ts", []),
        ("src/server.ts", ["src/server.ts", "basemodo.toml"]),
        ("src/schema.ts", ["migrations/1.sql"]),
        ("migrations/2.sql", ["migrations/2.sql", "migrations/1.sql"]),
        ("package.json", ["pnpm-lock.yaml"]),
        ("tests/orders.test.ts", ["tests/AGENTS.md"]),
    ],
)
def test_review_context_is_what_bears_on_the_path(path, context):
    more = ["src/schema.ts", "migrations/README", "pnpm-lock.yaml", "tests/AGENTS.md", "test/AGENTS.md"]
    tree = SHOP | dict.fromkeys(more, "") | {"package.json": "{}"}
    del tree["AGENTS.md"]
    assert paths_of(blast(path, tree=tree).review_context) == context


def test_a_kind_that_is_not_read_is_unknown_but_its_importers_are_listed():
    tree = {**SHOP, "src/a.svg": "", "src/page.ts": 'import "./a.svg";\n'}
    radius = blast("src/a.svg", tree=tree)
    assert (radius.level, radius.direct_dependents.items) == ("unknown", ["src/page.ts"])
    assert paths_of(radius.unknown) == ["src/a.svg"]
    assert blast("src/a.svg", "src/db.ts", tree=tree).level == "medium"
    assert blast("AGENTS.md", "tests/orders.test.ts", tree=tree).level == "unknown"


def test_components_pages_and_style_sheets_are_dependents():
    tree = {
        "index.html": '<link rel="stylesheet" href="site.css">',
        "site.css": '@import "./colors.css";',
        "Cart.vue": '<style>@import "./colors.css";</style>',
        "colors.css": "",
    }
    assert blast("colors.css", tree=tree).direct_dependents.items == ["Cart.vue", "site.css"]
    assert blast("site.css", tree=tree).direct_dependents.items == ["index.html"]


@pytest.mark.parametrize(
    "body", [File(), "import {{{ from", "x;" * 2_000_000], ids=["unsent", "broken", "huge"]
)
def test_low_is_not_said_in_silence_beside_a_file_that_was_not_read(body):
    radius = blast("tests/orders.test.ts", tree={**SHOP, "src/other.ts": body}, include=[Section.TESTS])
    assert (radius.level, paths_of(radius.unknown)) == ("low", ["src/other.ts"])
    assert "unknown" in radius.next


def test_a_process_whose_entry_is_not_known_is_named():
    manifest = SHOP["basemodo.toml"].replace("tsx src/mail.ts", "./bin/mailer")
    radius = blast("src/mail.ts", tree={**SHOP, "basemodo.toml": manifest})
    assert radius.processes.total == 0
    assert ["mail" in note.reason for note in radius.unknown.items] == [True]


def test_an_app_without_a_command_for_web_says_so():
    assert "web" in blast("a.ts", tree=fan(0)).unknown.items[0].reason


def test_a_caller_can_bar_more_files():
    ruleset = rules_for(Guard(Policy(PROTECTING)), None, Strictness.CI, has_store=False)
    review = Review(request(tree=SHOP), ruleset.levels, None)
    radius = blast_of(ruleset, review, ["src/db.ts"], barred={"AGENTS.md": "forbidden"}.get)
    assert paths_of(radius.do_not_touch) == ["src/db.ts", "AGENTS.md", "migrations/1.sql"]
    assert "AGENTS.md" not in paths_of(radius.review_context)


@pytest.mark.parametrize(
    "typed", ["./src/db.ts", "src\\db.ts", ".\\src\\db.ts", "src//db.ts", "tests/../src/db.ts"]
)
def test_paths_as_people_type_them(typed):
    assert blast(typed) == blast("src/db.ts")


@pytest.mark.parametrize("typed", ["src", "src/", "./src\\"])
def test_a_folder_is_its_files(typed):
    tree = {**SHOP, "src.ts": "", "src0.ts": "", "src-old/a.ts": ""}
    assert blast(typed, tree=tree).origins.items == sorted(path for path in SHOP if path.startswith("src/"))
    assert blast(".", tree=tree).origins.total == len(tree)


@pytest.mark.parametrize(
    ("paths", "options", "said"),
    [
        ([".git/config"], {}, "no file or folder"),
        (["a\0.ts"], {}, "no file or folder"),
        (["../shop/src/db.ts"], {}, "outside the App"),
        (["/src/db.ts"], {}, "outside the App"),
        (["C:\\src\\db.ts"], {}, "outside the App"),
        ([""], {}, "is empty"),
        ([], {}, "No path"),
        (["."], {"tree": {}}, "no files"),
        (["src"], {"depth": "deep"}, "direct, transitive"),
        (["src"], {"include": ["test"]}, "processes, tests"),
        (["src"], {"limit": -1}, "out of range"),
    ],
)
def test_a_bad_request_says_why(paths, options, said):
    with pytest.raises(RequestError) as raised:
        blast(*paths, **options)
    assert said in f"{raised.value.message} {raised.value.fix}"

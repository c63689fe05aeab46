import pytest

from guard import Client, Control, Guard, Policy
from guard.server.serve import running
from tests.support.blast import PROTECTING, SHOP, files
from tests.support.command import guard

CYCLIC = {
    **SHOP,
    "src/db.ts": 'import "./mail";\n',
    "src/mail.ts": 'import "./db";\n',
    "src/bad.ts": "import {{{",
}


def lay(folder, tree):
    for path, text in tree.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


@pytest.fixture
def shop(tmp_path):
    return lay(tmp_path / "shop", SHOP)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    policy = lay(tmp_path_factory.mktemp("policy"), {"guard.toml": PROTECTING}) / "guard.toml"
    with running(Guard(Policy.load(policy)), "127.0.0.1:0") as address:
        yield address, policy


def test_json_has_cut_lists_and_no_section_that_was_left_out(shop):
    done = guard(
        "blast", "src/db.ts", "--include", "direct-dependents", "tests", "--limit", 1, "--json", cwd=shop
    )
    assert (done.status, done.json["level"].lower()) == (0, "medium")
    assert done.json["direct_dependents"] == {
        "items": ["src/mail.ts"],
        "total": 2,
        "shown": 1,
        "truncated": True,
    }
    assert done.json.keys() - {"next"} == {"level", "origins", "direct_dependents", "tests", "unknown"}
    assert guard("blast", "src", "--format", "json", cwd=shop) == guard("blast", "src", "--json", cwd=shop)


def test_text_goes_by_the_apps_own_policy(shop):
    done = guard("blast", "src/db.ts", "--tree", lay(shop, {"guard.toml": PROTECTING}))
    assert "direct dependents:\n  - src/mail.ts\n  - src/orders.ts\n" in done.out
    assert "do not touch:\n  - src/db.ts: " in done.out
    assert "imports:" not in done.out
    assert "transitive" not in done.out


def test_mermaid_has_arrows_whatever_is_included(shop):
    done = guard("blast", "src/db.ts", "--format", "mermaid", "--include", "tests", cwd=shop)
    assert done.out.startswith("flowchart LR\n")
    assert done.out.count("-->") == 2


def test_paths_as_a_shell_completes_them(shop):
    (shop.parent / "link").symlink_to(shop)
    expected = guard("blast", "src/db.ts", cwd=shop)
    for typed in ("src/db.ts", "shop/src/db.ts", ".\\shop\\src\\db.ts", shop / "src/db.ts", "link/src/db.ts"):
        for tree in ("shop", "link/", shop):
            assert guard("blast", typed, "--tree", tree, cwd=shop.parent) == expected
    assert guard("blast", "db.ts", "--tree", "..", cwd=shop / "src") == expected
    assert guard("blast", shop, "--tree", shop, "--json").json["origins"]["total"] == len(SHOP)


@pytest.mark.parametrize(("typed", "said"), [("../a.ts", "outside the App"), ("", "is empty")])
def test_a_path_that_is_not_the_apps_is_an_error(shop, typed, said):
    done = guard("blast", typed, "--tree", "shop", cwd=shop.parent)
    assert (done.status, done.out) == (2, "")
    assert said in " ".join(done.err.split())


@pytest.mark.parametrize("form", ["text", "json", "mermaid"])
@pytest.mark.parametrize(
    "words",
    ["src/db.ts", "src/db.ts --depth transitive --limit 1", "src --include cycles --limit 0"],
)
def test_a_server_prints_the_same(tmp_path, served, form, words):
    address, policy = served
    command = ["blast", *words.split(), "--format", form, "--tree", lay(tmp_path, CYCLIC)]
    here = guard(*command, "--policy", policy)
    assert here.status == 0
    assert guard(*command, "--server", address) == here


def test_a_server_points_out_a_typo_too(shop, served):
    done = guard("blast", "src/oders.ts", "--server", served[0], "--format", "json", cwd=shop)
    assert done.status == 0
    assert "`src/orders.ts`" in done.json["unknown"]["items"][0]["reason"]


@pytest.mark.parametrize("typed", ["src/new.ts", "new.ts"])
def test_a_new_file_is_found_from_the_root_or_from_where_we_are(shop, typed):
    done = guard("blast", typed, "--tree", "..", "--json", cwd=shop / "src")
    assert done.json["origins"]["items"] == ["src/new.ts"]


def test_a_client_gets_the_same_objects(served):
    address, policy = served
    with Client(address) as client:
        radius = client.control.blast(["src/db.ts"], files(CYCLIC), depth="transitive")
    assert radius == Control(Guard(Policy.load(policy))).blast(
        ["src/db.ts"], files(CYCLIC), depth="transitive"
    )
    assert radius.cycles.total == radius.unknown.total == 1

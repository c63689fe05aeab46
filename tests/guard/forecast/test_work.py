import json

import pytest

from guard import Codebase, Control, File, GuardError
from guard.contract import verify as answer
from guard.imports import resolver
from guard.syntax import work
from guard.syntax.reading import TooHardError
from guard.testing import verify, write
from guard.text import globs
from guard.text.toml import load_toml
from tests.support.junk import CHANGES, NODE, fill, words

BROKEN = write("broken.js", 'import "./gone.js";\n')


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(work, "FIXED", 50_000)


@pytest.fixture
def spent(monkeypatch):
    """The units that each call of `verify` has spent."""
    totals, status = [], answer._status

    def noting(verdict, review):
        totals.append(review.before.work.spent)
        return status(verdict, review)

    monkeypatch.setattr(answer, "_status", noting)
    return totals


def writes(files):
    return [write(path, text) for path, text in files.items()]


def unverified(verification):
    found = [each.path for each in verification.verdict.refusals if each.code == "contract_unverified"]
    assert not found or verification.contract.status == "unverified"
    return found


def tsconfig(**options):
    return json.dumps({"compilerOptions": options})


def code_of(files):
    return Codebase({path: File(text.encode()) for path, text in files.items()})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "x" + ".a()" * 3000),
        ("a.js", "f(function(){" * 2000 + "})" * 2000),
        ("a.js", "({[" * 8000),
        ("a.js", "{" * 400 + "{a}" * 8000 + "}" * 400),
        ("a.py", "x" + ".a()" * 3000),
        ("pyproject.toml", "a." * 15_000 + "a=1\n"),
        ("a.toml", fill("k§" + ".a" * 60 + "=1\n", 20_000)),
        ("a.toml", "a=" + "[" * 5000 + "]" * 5000),
    ],
    ids=lambda value: value[:14],
)
def test_junk_in_a_changed_file_is_unverified(path, text):
    verification = verify(write(path, text))
    assert unverified(verification)
    assert not verification.verdict.allowed


def test_a_long_key_in_a_lock_file_is_unverified():
    project = write("pyproject.toml", '[project]\nname = "a"\ndependencies = ["flask"]\n')
    assert unverified(verify(project, write("uv.lock", "a." * 100 + "a=1\n"))) == ["uv.lock"]


def test_dots_in_values_are_no_long_key():
    assert len(load_toml(b'a = [%b]\nb = "%b"' % (b"1.5," * 2000, b"x." * 2000))["a"]) == 2000


def test_junk_in_the_base_is_unknown_and_hides_nothing_else():
    verification = verify(BROKEN, tree={"a.js": "x" + ".a()" * 3000})
    assert [each.code for each in verification.verdict.refusals] == ["broken_import"]
    assert "a.js" in [each.path for each in verification.contract.unknown.items]


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize(
    "name",
    [
        "rootDirs",
        "tsconfig paths",
        "targets of one path",
        "an imports map",
        "an exports map",
        "heirs of one tsconfig.json",
        "scripts and workers",
        "star re-exports",
        "missing imports",
        "Sass imports",
        "conflict markers",
    ],
)
def test_junk_that_uses_up_the_budget_buys_no_yes(monkeypatch, name):
    monkeypatch.setattr("guard.project.project.PER_WRITTEN_BYTE", 0)
    verification = verify(*writes(CHANGES[name](45_000)))
    assert "" in unverified(verification)
    assert verification.deploy.unchecked == ["Everything: the App's files take too much work to read."]


@pytest.mark.usefixtures("small_budget")
def test_junk_in_settings_does_not_hide_a_broken_importer():
    settings = tsconfig(rootDirs=["."] * 500)
    verification = verify(write("tsconfig.json", settings), tree={"a.ts": 'import "./x";\n'})
    assert unverified(verification) == [""]
    assert "a.ts" in [each.path for each in verification.contract.unknown.items]


def test_a_pattern_too_long_to_compile_is_unverified():
    files = {"package.json": json.dumps({"workspaces": ["a" + "/*" * 24_000]}), "p/package.json": "{}"}
    assert unverified(verify(*writes(files), write("a.js", 'import "x";'))) == [""]


def test_comments_inside_require_are_passed_over():
    reading = code_of({"a.js": "require(" + "/**/" * 20_000 + '"b")'}).reading("a.js")
    assert [each.specifier for each in reading.imports] == ["b"]


@pytest.mark.parametrize("aliases", [3, 1000])
def test_the_cache_does_not_change_the_work(spent, aliases):
    paths = {key: ["./*"] for key in ["@/*", *words("p§/*", 12 * aliases)]}
    tree = {
        **NODE,
        "tsconfig.json": tsconfig(paths=paths),
        "f0.js": f'import {{ b }} from "@/b.js"; import "./gone{aliases}"; b(process.env.A);',
        "b.js": f"export const b = () => {aliases};",
    }
    for _ in range(2):
        verify(write("c.py", f"import os\nc = {aliases}\n"), tree=tree)
    assert spent[0] == spent[1] > 0


def test_changed_files_are_read_first(monkeypatch):
    order = []
    monkeypatch.setattr("guard.project.project.read", lambda path, *_: order.append(path))
    verify(write("z.js", "let z;"), tree={"a.js": "let a;"})
    assert order[0] == "z.js"


@pytest.mark.usefixtures("small_budget")
def test_the_budget_grows_with_the_bytes():
    files = {f"m{n}.js": f"// {'A sentence. ' * 100}\nexport const m = {n};\n" for n in range(150)}
    assert verify(*writes(files)).contract.status == "accepted"
    assert verify(write("a.js", "let a;"), tree=files).contract.status == "accepted"


def test_one_long_resolution_is_cancelled():
    looks = []

    def raise_at_the_tenth():
        looks.append(None)
        if len(looks) == 10:
            raise GuardError("Stopped.", "")

    settings = tsconfig(rootDirs=["."] * 900)
    files = {"tsconfig.json": File(settings.encode()), "a.ts": File(b'import "./x";')}
    with pytest.raises(GuardError, match="Stopped"):
        Codebase(files, raise_at_the_tenth).edges("a.ts")


def test_one_long_parse_is_cancelled():
    def raise_if_parsing():
        if (budget := work.active()) and budget.spent > 20_000:
            raise GuardError("Stopped.", "")

    with pytest.raises(GuardError, match="Stopped"):
        Codebase({"a.js": File(b"a;" * 50_000)}, raise_if_parsing).reading("a.js")


def test_a_budget_that_ran_out_stays_out():
    budget = work.Work()
    for units in (work.FIXED + 1, 0):
        with pytest.raises(TooHardError):
            budget.spend(units)
    assert budget.is_used_up


@pytest.mark.usefixtures("small_budget")
def test_blast_lists_what_is_past_the_budget():
    tree = {path: File(text.encode()) for path, text in CHANGES["rootDirs"](8000).items()}
    assert "f0.js" in [each.path for each in Control().blast(["f0.js"], tree).unknown.items]


def test_an_ignore_file_that_takes_too_long_is_blamed_and_not_the_policy(monkeypatch):
    monkeypatch.setattr(globs, "MAX_SECONDS", 0)
    [refusal] = verify(BROKEN, write(".gitignore", "*.log\n" * 9)).verdict.refusals
    assert (refusal.code, refusal.details["paths"][0]) == ("contract_unverified", ".gitignore")


def test_binary_padding_buys_no_yes():
    padding = "/*\0*/"

    def codes(path, **tree):
        tree = {"package.json": '{"main": "main.js"}', "main.js": 'require("./new.js");', **tree}
        return [
            each.code for each in verify(write(path, f"{padding}\nfunction ("), tree=tree).verdict.refusals
        ]

    assert codes("new.js") == codes("old.js", **{"old.js": "1;"}) == ["contract_unverified"]
    assert codes("unused.js") == codes("old.js", **{"old.js": padding}) == []


def test_kept_answers_change_neither_the_findings_nor_the_work(spent, monkeypatch):
    """The trees have the same paths and settings, so they share answers, but load other files."""
    tree = {
        "package.json": '{"type": "module", "scripts": {"start": "node main.js"}}',
        "main.js": "export {};\n",
        "shop.js": 'import { price } from "./prices";\nprice();\n',
        "prices.js": "export const cost = 1;\n",
    }
    mains = ["export {};", 'import "./shop.js";', 'if (x) import("./shop.js");', 'import "./shop.js"; 1;']

    def judged(main):
        answer = verify(write("main.js", main), tree=tree)
        return [(each.code, each.path, each.details) for each in answer.verdict.refusals], spent[-1]

    warm = [judged(main) for main in mains * 2]
    cold = []
    for main in mains:
        monkeypatch.setattr(resolver, "_SHARED", {})
        cold.append(judged(main))
    assert warm == cold * 2
    assert {code for code, *_ in warm[1][0]} == {"broken_import", "missing_export"}
    assert "broken_import" not in {code for code, *_ in warm[2][0]}


def test_the_kept_answers_of_all_trees_share_one_limit(monkeypatch):
    monkeypatch.setattr(resolver, "_SHARED", {})
    monkeypatch.setattr(resolver, "_MAX_ANSWERS", 50)
    for number in range(10):
        imports = "".join(f'import "package{each}";\n' for each in range(10))
        verify(write("a.js", imports + "1;"), tree={"a.js": imports, f"b{number}.js": ""})
    assert 1 < len(resolver._SHARED) <= 3

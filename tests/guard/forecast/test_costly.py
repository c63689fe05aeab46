"""Large files are read, costly text is given up early, and a costly base is named and can be mended."""

import json
import subprocess
import sys

import pytest

from guard.syntax import work
from guard.syntax.javascript.workarounds import has_too_many_open
from guard.syntax.read import MAX_BYTES
from guard.testing import codes, delete, edit, verify, write
from tests.support.junk import fill, words

PACKAGE = {"scripts": {"start": "node server.js"}}
APP = {"package.json": json.dumps(PACKAGE), "server.js": "let port;\n", "README.md": "Shop."}
PADDING = "/*" + "x " * (MAX_BYTES // 3) + "*/\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param("index.html", f'<img src="data:image/png;base64,{"AAAA" * 400_000}">', id="a photo"),
        pytest.param("api.d.ts", fill(f"/** {'A word. ' * 99}*/ type T§ = 1;\n", 1_500_000), id="types"),
        pytest.param("server.js", PADDING + "let port;", id="a script that the Deploy loads"),
    ],
)
def test_a_large_ordinary_file_is_accepted(path, text):
    verification = verify(write(path, text), tree=APP)
    assert verification.contract.status == "accepted"
    assert not verification.contract.unknown.items


def test_a_fault_in_a_large_file_is_found():
    verification = verify(write("server.js", PADDING + "function ("), tree=APP)
    assert codes(verification.verdict.refusals) == ["syntax_error"]


def test_a_file_that_no_change_could_hold_is_read_only_when_it_is_edited():
    tree = {**APP, "server.js": PADDING * 2 + "let port;"}
    assert verify(edit("server.js", "let port;", "let host;"), tree=tree).contract.status == "accepted"
    broken = verify(edit("server.js", "let port;", 'require("./gone.js");'), tree=tree)
    assert codes(broken.verdict.refusals) == ["broken_import"]
    assert [each.path for each in verify(write("a.txt"), tree=tree).contract.unknown.items] == ["server.js"]


def test_a_file_that_is_too_large_to_parse_may_be_edited_but_not_made(monkeypatch):
    monkeypatch.setattr("guard.syntax.read.MAX_BYTES", 1000)
    junk = "x" + ".a()" * 3000
    assert verify(edit("server.js", "x", "y"), tree={**APP, "server.js": junk}).verdict.allowed
    assert codes(verify(write("server.js", junk), tree=APP).verdict.refusals) == ["contract_unverified"]


@pytest.mark.parametrize(
    ("unit", "is_too_many"),
    [
        pytest.param("a<", True, id="a chain"),
        pytest.param("a<b,", True, id="a list"),
        pytest.param('a<">",{b;c},()=>d,', True, id="marks that close nothing"),
        pytest.param("(" + "a<b," * 100 + ")", True, id="many lists that end in errors"),
        pytest.param("a<(", True, id="through brackets"),
        pytest.param("if (a < b) c()\n", False, id="conditions"),
        pytest.param("function f() { return a < b && c < d }\n", False, id="functions"),
        pytest.param("a: Map<b, Set<c>>\n", False, id="types"),
        pytest.param('"<", // <\n', False, id="strings and comments"),
    ],
)
def test_open_angles_are_counted(unit, is_too_many):
    assert has_too_many_open(unit.encode() * 2000) is is_too_many


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts memory by thread.")
def test_text_that_closes_nothing_takes_little_memory():
    program = """if True:
        from pathlib import Path
        from guard.syntax.read import read
        for text in (b"a<" * 500_000, b"a<b," * 7500, b"[" * 2_000_000, b"a=" * 1_000_000):
            assert read("a.ts", text).is_too_hard
        print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    """
    kilobytes = int(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)
    assert kilobytes < 200_000


ROOT_DIRS = json.dumps({"compilerOptions": {"rootDirs": ["."] * 900}})
GLOB = "a" + "/*" * 24_000
IMPORTS = {"tool.ts": 'import "x"; import "./built";\n', "p/package.json": "{}"}
# Each row has the costly file, its text, its mended text, and the other files that it takes.
COSTLY = {
    "workspaces": ("package.json", json.dumps({**PACKAGE, "workspaces": [GLOB]}), APP["package.json"], {}),
    "pnpm's workspace": ("pnpm-workspace.yaml", f"packages:\n  - {GLOB}\n", "packages:\n  - p\n", {}),
    "rootDirs": ("tsconfig.json", ROOT_DIRS, "{}", {}),
    "an inherited tsconfig": ("base.json", ROOT_DIRS, "{}", {"tsconfig.json": '{"extends": "./base.json"}'}),
    "an imports map": (
        "p/package.json",
        json.dumps({"imports": {"#*": words("./§*", 8000)}}),
        "{}",
        {"p/a.js": fill('import "#§";', 300)},
    ),
    "missing imports": ("old.js", fill('import"./§";', 40_000), "", {}),
}


@pytest.fixture(params=COSTLY)
def costly(request, monkeypatch):
    """The path of a file that uses the budget up, its mended text, and the App that has it."""
    monkeypatch.setattr(work, "FIXED", 100_000)
    path, text, mended, others = COSTLY[request.param]
    return path, mended, {**APP, **IMPORTS, **others, path: text}


def test_the_costly_file_is_named_and_not_the_changed_one(costly):
    path, _, tree = costly
    [refusal] = verify(write("README.md", "A shop. " * 6000), tree=tree).verdict.refusals
    assert refusal.code == "contract_unverified"
    assert refusal.details["paths"] == [path]
    assert path in refusal.message


def test_the_costly_file_can_be_mended(costly):
    path, mended, tree = costly
    verification = verify(write(path, mended), tree=tree)
    assert verification.contract.status == "accepted"
    assert verification.verdict.allowed


def test_a_mending_excuses_no_other_fault(costly):
    path, mended, tree = costly
    verification = verify(write(path, mended), write("new.js", 'import "./gone.js";'), tree=tree)
    assert codes(verification.verdict.refusals) == ["broken_import"]


def test_costly_settings_can_be_deleted():
    tree = {**APP, **IMPORTS, "pnpm-workspace.yaml": COSTLY["pnpm's workspace"][1]}
    assert verify(delete("pnpm-workspace.yaml"), tree=tree).verdict.allowed


@pytest.mark.parametrize(
    ("text", "code"),
    [
        pytest.param('{"scripts": ', "syntax_error", id="in the file itself"),
        pytest.param(APP["package.json"], "missing_package", id="in a file that the Deploy loads"),
    ],
)
def test_a_mending_answers_for_what_it_breaks(text, code):
    junk = json.dumps({**PACKAGE, "dependencies": {"x": "1"}, "workspaces": [GLOB]})
    tree = {**APP, **IMPORTS, "package.json": junk, "server.js": 'require("x");'}
    assert code in codes(verify(write("package.json", text), tree=tree).verdict.refusals)

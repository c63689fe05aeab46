"""The outcomes are those of pip 24, npm 11, Bun 1.5, and pnpm 10 and 12."""

import json
import re

import pytest

from guard import Codebase, File
from guard.forecast.locks import drifts
from guard.testing import verify, write
from tests.rules.contract.test_lockfile_stale import app

FLASK = {
    "requirements.txt": "flask\n",
    "app.py": "\n",
    "basemodo.toml": '[web]\ncommand = "flask run -h 0.0.0.0 -p $PORT"\n',
}
LISTS = {
    "one equals sign": ("six=1.16.0", True),
    "a fence": ("```\nsix\n```", True),
    "a command": ("pip install six", True),
    "a comment of JavaScript's": ("// more", True),
    "an option of the command line": ("six --no-deps", True),
    "a missing include": ("-r base.txt", True),
    "missing constraints": ("--constraint=base.txt", True),
    "itself": ("-r ./requirements.txt", True),
    "hashes": ("six==1.16.0 \\\n  --hash=sha256:ab\n  # via x", False),
    "extras and a marker": ("six[a, b] (>=1,<2) ; python_version > '3'  # why", False),
    "an empty marker": ("six;", False),
    "an address": ("git+https://example.com/a.git#egg=a\n-r https://example.com/r.txt", False),
    "the App itself": ("-e .\n.[web]", False),
    "a variable": ("six==${SIX}", False),
}


def tree(files):
    return Codebase(
        {path: File(body.encode() if isinstance(body, str) else body) for path, body in files.items()}
    )


def refusals(path, body, base):
    return [
        (each.code, each.details.get("fails"))
        for each in verify(write(path, body), tree=base).verdict.refusals
    ]


@pytest.mark.parametrize(("text", "stops"), LISTS.values(), ids=LISTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_as_pip_reads_it(text, stops, encoding):
    body = f"flask\n{text}\n".replace("\n", "\r\n").encode(encoding)
    assert set(refusals("requirements.txt", body, FLASK)) == (
        {("requirements_invalid", "build_failed")} if stops else set()
    )
    assert "flask" in tree(FLASK | {"requirements.txt": body}).recipe.packages


def test_pip_takes_windows_1252_only_where_it_is_declared():
    body = "flask  # café\n".encode("cp1252")
    assert refusals("requirements.txt", body, FLASK) == [("requirements_invalid", "build_failed")]
    assert not refusals("requirements.txt", b"# coding: cp1252\n" + body, FLASK)


def test_under_a_dockerfile_a_broken_list_is_not_refused():
    assert not refusals("requirements.txt", "flask=1\n", FLASK | {"Dockerfile": "FROM python\n"})


def test_npm_takes_windows_1252_and_not_utf_16():
    text = '{"description": "café", "dependencies": {"express": "5"}}'
    base = {"package.json": text, "server.js": "console.log(1);\n"}
    assert tree(base | {"package.json": text.encode("cp1252")}).recipe.packages == {"express"}
    assert ("syntax_error", "build_failed") in refusals("package.json", text.encode("utf-16"), base)


DAMAGE = {
    "cut short": lambda text: text[: len(text) // 2],
    "fenced": lambda text: f"```\n{text}```\n",
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("manager", ["npm", "bun", "pnpm", "uv", "poetry"])
def test_a_damaged_lock_file_stops_the_install(manager, damage):
    files = app(manager)
    lock = tree(files).recipe.lock_file
    assert any(drifts(tree(files | {lock: damage(files[lock])})))


def test_yarn_does_not_read_utf_16():
    files = app("yarn")
    assert any(drifts(tree(files | {"yarn.lock": files["yarn.lock"].encode("utf-16")})))


EDITS = {
    "Bun lacks an indirect entry": ("bun", r'    "ms": \[.*\n', "", ["ms"]),
    "Bun lacks an entry for development": ("bun", r'    "is-number": \[.*\n', "", ["is-number"]),
    "Bun takes a comment": ("bun", r"\A", "// Locked\n", []),
    "Bun takes single quotes": ("bun", '"workspaces"', "'workspaces'", []),
    "Bun reads nothing after the end": ("bun", r"\Z", "```\n", []),
    "pnpm lacks a snapshot": ("pnpm", r"  ms@2.1.2: \{\}\n", "", ["ms"]),
    "pnpm lacks a package": ("pnpm", r"  ms@2.1.2:\n.*\n", "", ["ms"]),
    "pnpm has a notice among its entries": ("pnpm", r"  mitt@3.0.1: \{\}", "  ... 20 more lines", [""]),
    "pnpm takes a comment": ("pnpm", r"(?m)^  ms@", "# Time\n  ms@", []),
    "pnpm takes a wider indent": ("pnpm", r"(?m)^ +", r"\g<0>\g<0>", []),
}


@pytest.mark.parametrize(("manager", "old", "new", "blamed"), EDITS.values(), ids=EDITS)
def test_a_lock_file_edited_by_hand(manager, old, new, blamed):
    files = app(manager)
    lock = tree(files).recipe.lock_file
    edited, count = re.subn(old, new, files[lock])
    assert count
    assert [drift.package for drift in drifts(tree(files | {lock: edited}))] == blamed


@pytest.mark.parametrize(
    ("pin", "stops"),
    [(None, True), ("pnpm@10.4.0", True), ("pnpm@12.0.0", False)],
    ids=["unpinned", "10", "12"],
)
def test_a_new_override_of_pnpm(pin, stops):
    package = {"pnpm": {"overrides": {"ms": "2.1.3"}}, "packageManager": pin}
    assert any(drifts(tree(app("pnpm", **{"package.json": package})))) == stops


def test_a_shrinkwrap_alone_is_not_installed_frozen():
    code = tree(app("npm", **{"package-lock.json": None, "npm-shrinkwrap.json": "{}"}))
    assert (code.recipe.install, list(drifts(code))) == ("npm install", [])


RANGES = {
    "18 - 22": "22",
    ">=18": "24",
    ">=18 <21": "20",
    "^18 || ^20": "20",
    "~20.11": "20",
    ">24": "26",
    "16.x": "16",
}
FILES = {"lts/jod\r\n": "22", "lts/*": "24", "\ufeffv20.11.0\n": "20", "# Not 18\n22": "22", "\n": "18"}


@pytest.mark.parametrize("wanted", RANGES)
def test_a_range_gives_the_first_node_that_it_allows(wanted):
    assert tree({"package.json": json.dumps({"engines": {"node": wanted}})}).recipe.version == RANGES[wanted]


@pytest.mark.parametrize("text", FILES)
def test_nvmrc_comes_before_engines(text):
    assert tree({"package.json": '{"engines": {"node": "18"}}', ".nvmrc": text}).recipe.version == FILES[text]

"""Code outside guard/tools spells no tool's name, so that all we know of a tool is in its own file."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from guard.tools.managers import MANAGERS
from guard.tools.table import FRAMEWORKS, PROGRAMS

ROOT = Path(__file__).parents[3]

# These also name a language, a file's suffix, the user's shell or the platform's own settings.
NOT_ONLY_TOOLS = {"python", "node", "tsx", "sh", "bash", "zsh"}
# These are plain English too, and so count only as a whole string.
PLAIN_WORDS = {"next", "nest", "dash", "express", "concurrently"}
# The suffix of an .astro file, and the advice on how to install the guard's own extras.
NOT_A_TOOL = r"(?<!tools)\.astro\b|(?<=\|)astro(?=[|)])|`pip install "

# Each file or folder that may spell some names, with the reason.
EXCEPTIONS = {
    "guard/keys/": (
        {"deno", "npm", "pip", "vite"},
        "Kinds of key are named for their issuers, and Check loads no tool.",
    ),
    "rules/key_advice.py": ({"vite"}, "It advises in Check, which loads no tool."),
    "guard/control/claims/": (
        {"astro", "deno", "fastapi", "next.js", "npm", "nuxt"},
        "These are words of people's English.",
    ),
    "guard/syntax/web/": (
        {"astro", "vite"},
        "The grammar of an .astro file, and the `vite-ignore` attribute.",
    ),
    "guard/syntax/python/": ({"django"}, "A file's reading has the modules that settings name in strings."),
    "guard/project/": (
        {"deno", "nodemon", "npm", "pnpm", "poetry", "uv"},
        "File names and formats, in the layer below tools.",
    ),
    "guard/forecast/names/": ({"astro"}, "It follows what an .astro template renders, as astro.py reads it."),
    "guard/agent/editors/command_line.py": (
        {"bun", "npm", "pnpm", "yarn"},
        "They can start `basemodo`, and a shell command must not wait for the tools to load.",
    ),
    "guard/agent/memory_steps.py": ({"next"}, "It is the key of an answer's next step."),
    "guard/cli/answers.py": ({"next"}, "It is the key of an answer's next step."),
    "rules/contract/checks_weakened.py": ({"astro", "deno"}, "It lists the comments that silence a linter."),
}


@cache
def words_of(text):
    """The text's words in lower case with spaces around them, so that `fromVite` and `_VITE` have `vite`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|\\[a-zA-Z]", " ", text)
    return f" {' '.join(re.findall('[a-z0-9]+', parted.lower()))} "


@cache
def tool_names():
    names = {*MANAGERS, *(name for program in PROGRAMS for name in program.names)}
    for each in FRAMEWORKS:
        names |= {each.name, each.script, each.config, *each.packages}
    return {name.lower(): words_of(name) for name in names - {""} if name not in NOT_ONLY_TOOLS}


def spelt(node):
    """Yields the identifiers and strings in code, less docstrings and a `Code`'s meaning and example."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Code":
        return
    for _, value in ast.iter_fields(node):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, ast.AST):
                yield from spelt(each)
            elif isinstance(each, str | bytes):
                text = each if isinstance(each, str) else each.decode("latin-1")
                yield text, isinstance(node, ast.Constant)


def names_in(source):
    texts = {(re.sub(NOT_A_TOOL, "", text), is_string) for text, is_string in {*spelt(ast.parse(source))}}
    words = "\n".join(words_of(text) for text, _ in texts)
    return {
        name
        for name, its_words in tool_names().items()
        if ((name, True) in texts if name in PLAIN_WORDS else its_words in words)
    }


@pytest.mark.parametrize(
    ("source", "names"),
    [
        pytest.param("def has_vite_8(): ...", {"vite"}, id="in a name"),
        pytest.param("from ..tools import django", {"django"}, id="in an import"),
        pytest.param(r"x = rb'\bgunicorn|x'", {"gunicorn"}, id="in a pattern"),
        pytest.param("x = f'Run pnpm {y}'", {"pnpm"}, id="in a message"),
        pytest.param("tool == 'next'", {"next"}, id="a plain word as a whole string"),
        pytest.param("next(x, 'the next one')", set(), id="a plain word as English"),
        pytest.param("invite = 1", set(), id="inside another word"),
        pytest.param("'''Vite.'''\nx = Code('a', 'Vite.')  # Vite.", set(), id="in what only explains"),
    ],
)
def test_what_counts_as_spelling_a_name(source, names):
    assert names_in(source) == names


def test_no_tool_is_named_outside_its_file():
    allowed = {place: names for place, (names, _) in EXCEPTIONS.items()}
    found = defaultdict(set)
    for file in [*ROOT.glob("guard/**/*.py"), *ROOT.glob("rules/**/*.py")]:
        path = file.relative_to(ROOT).as_posix()
        if not path.startswith(("guard/tools/", "guard/v1/")):
            excused = [names for place, names in allowed.items() if path.startswith(place)]
            found[path] = names_in(file.read_text()).difference(*excused)
    assert {path: names for path, names in found.items() if names} == {}

"""Patterns take in what git ignores, and a waiver covers what it always has."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pathspec import PathSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern
from pydantic import TypeAdapter, ValidationError

from guard import Pattern, matches
from guard.contract.scope import Scope
from guard.text.ignore import Ignores
from guard.text.patterns import WaiverPattern, waives

NAMES = ["a", "b", "ab", "d", "f", "a.js", "1", "a b", "-", "]", "#a", "!a", "*"]
GLOBS = ["*", "*", "*", "**", "**", "***", "?", "*.js", "a*", "*b", "a?b", "?**", "[ab]", "[!a]", "[^a-c]*"]
GLOBS += ["[]]", "[a-]", "[d-a]", r"[\]a]", "[a/]", "[[:digit:]]", "[[:alpha:]]*", "[[:nope:]a]", "a[!a]b"]
GLOBS += ["a[+-9]b", "[a", r"[a\]", "a\\", r"a\ b", r"\#a", r"\!a", r"\*", r"\/a.js", r"a\/b", r"**\/a", ""]


def some_pattern(rng, names, negated=0.35, ends=("", "", "", "/", " ")):
    segments = [rng.choice(rng.choice([names, GLOBS])) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
    return "!" * (rng.random() < negated) + rng.choice(["", "", "/"]) + "/".join(segments) + rng.choice(ends)


def some_path(rng, names):
    return "/".join(rng.choices(names, k=rng.randint(1, 4)))


def loads(kind, pattern):
    try:
        kind.validate_python(pattern)
    except ValidationError:
        return False
    return True


@pytest.mark.parametrize(
    ("patterns", "path", "expected"),
    [
        ([], "a", False),
        (["*.pem"], "a/b/c.pem", True),
        (["/a.pem"], "b/a.pem", False),
        (["/a.pem"], "./a.pem", True),
        (["db/"], "x/db/a/b", True),
        (["db/"], "db", False),
        (["db/*"], "db/versions/1.py", True),
        (["*", "!*/", "!*.md"], "src/server.js", True),
        (["*", "!*/", "!*.md"], "src/a.md", False),
        (["db/**", "!db/README.md"], "db/README.md", False),
        (["db/", "!db/README.md"], "db/README.md", False),
        (["!db/README.md", "db/**"], "db/README.md", True),
        (["!*.md", "db/*"], "db/a/README.md", True),
        (["db/", "!db/keep/**"], "db/keep/a/b", False),
        (["db/", "!db/keep/"], "db/keep/a", True),
        (["db/*", "!db/keep/"], "db/keep/a", False),
        (["año/?.md"], "año/é.md", True),
        (["[à-ü].md"], "é.md", True),
        (["*.md\r\n"], "a\nb/\udcff.md", True),
        ([r"app/\[id\]/*"], "app/[id]/page.tsx", True),
        (["app/[id]/page.js"], "app/d/page.js", True),
        (["app/[id]/page.js"], "app/[x]/page.js", False),
        (["app/", "!app/[id]/page.js"], "app/[id]/page.js", False),
    ],
)
def test_matches(patterns, path, expected):
    assert matches(patterns, path) is expected
    assert Scope(forbid=patterns).forbids(path) is expected


@pytest.mark.parametrize("name", ["[id]", "[...slug]", "[[...slug]]", "[user-id]", "[a]-[b]", "[id=int]"])
@pytest.mark.parametrize("form", ["app/{}/page.js", "app/{}/", "/app/{}/**", "{}", "**/{}/*.js"])
def test_a_route_is_protected_as_it_is_spelled_and_never_waived(name, form):
    pattern, path = TypeAdapter(Pattern).validate_python(form.format(name)), f"app/{name}/page.js"
    assert matches([pattern], path)
    assert not (loads(TypeAdapter(WaiverPattern), pattern) and waives([pattern], path))


@pytest.mark.parametrize("kind", [Pattern, WaiverPattern])
@pytest.mark.parametrize(
    "pattern", ["", " ", "\t", "!", "/", "# note", "./src/**", "!./a", "a\\", "[a", "[z-a]", r"\/a.js"]
)
def test_a_pattern_that_matches_nothing_is_a_mistake(kind, pattern):
    with pytest.raises(ValidationError, match="matches nothing"):
        TypeAdapter(kind).validate_python(pattern)


@pytest.mark.parametrize("judge", [matches, waives])
def test_thousands_of_patterns_keep_their_order(judge):
    patterns = ["*.md", *(f"p{n}/**/generated/*.ts" for n in range(4000)), "!b.*", "*a" * 30 + "*b"]
    paths = ["a.md", "p3999/a/generated/a.ts", "b.md", "p0/generated/b.ts", "a" * 200]
    assert [judge(patterns, path) for path in paths] == [True, True, False, False, False]


def ignored_by_git(folder, cases):
    """Which paths git ignores, as `number/path`, when each case has its patterns in a folder's .gitignore."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for number, (patterns, _) in enumerate(cases):
        (folder / str(number)).mkdir()
        (folder / f"{number}/.gitignore").write_text("\n".join(patterns))
    asked = "".join(f"{number}/{path}\0" for number, (_, paths) in enumerate(cases) for path in paths)
    options = {"cwd": folder, "env": {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}, "text": True}
    subprocess.run(["git", "init", "-q"], check=True, **options)
    command = ["git", "check-ignore", "--no-index", "-z", "--stdin"]
    return set(subprocess.check_output(command, input=asked, **options).split("\0"))


def left_out(ignores, path):
    name, _, rest = path.partition("/")
    return ignores.exclude(name, bool(rest)) or (bool(rest) and left_out(ignores.inside(name), rest))


def test_random_patterns_against_git(tmp_path):
    rng, cases = random.Random(0), []
    for _ in range(400):
        names = rng.sample(NAMES, 3)
        patterns = [some_pattern(rng, names) for _ in range(rng.randint(1, 5))]
        cases.append((patterns, [some_path(rng, names) for _ in range(15)]))
    ignored = ignored_by_git(tmp_path, cases)
    assert 500 < len(ignored) < 4000
    for number, (patterns, paths) in enumerate(cases):
        ignores = Ignores().with_file(Path(".gitignore"), "\n".join(patterns).encode())
        exceptions = [
            Ignores().with_file(Path(".gitignore"), f"*\n{pattern}".encode())
            for pattern in patterns
            if pattern.startswith("!")
        ]
        for path in paths:
            expected = f"{number}/{path}" in ignored
            assert left_out(ignores, path) is expected, (patterns, path)
            if matches(patterns, path) is not expected:
                # The one difference: a `!pattern` matches the file itself.
                assert expected, (patterns, path)
                assert not all(each.exclude(path, False) for each in exceptions), (patterns, path)


def loaded_with_pathspec(pattern):
    """Whether a policy could hold the pattern when pathspec read them."""
    try:
        PathSpec.from_lines("gitignore", [pattern], backend="re2")
        return GitIgnoreSpecPattern(pattern).include is not None
    except Exception:
        return False


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_stored_patterns_still_load_and_waive_exactly_what_they_did():
    rng, covered = random.Random(0), 0
    kinds = [TypeAdapter(Pattern), TypeAdapter(WaiverPattern)]
    ends = ("", "", "", "", "/", "/", " ", "\t", "\\ ", "\\\\ ")
    for _ in range(400):
        names = [*rng.sample([*NAMES, "é", "[ab]", "a\nb", "a\\", "a "], 3), "a", "b"]
        written = ["*"] * rng.randint(0, 1) + [some_pattern(rng, names, ends=ends) for _ in range(3)]
        patterns = list(filter(loaded_with_pathspec, written))
        assert all(loads(kind, pattern) for kind in kinds for pattern in patterns), patterns
        stored = PathSpec.from_lines("gitignore", patterns, backend="re2")
        for path in (some_path(rng, names) for _ in range(25)):
            assert waives(patterns, path) is stored.match_file(path), (patterns, path)
            covered += stored.match_file(path)
    assert 2000 < covered < 8000


@pytest.mark.parametrize(
    "pattern", ["!/", "![^[:digit:]**", "!**/", "!/*", "!**/*", "!a/**/", "!a/***/b", "!a[!x]b", "!//"]
)
def test_an_odd_exception_to_a_waiver_keeps_its_meaning(pattern):
    stored = PathSpec.from_lines("gitignore", ["*", pattern], backend="re2")
    for path in ["a", "a/b", "a/x/b", "a/x/y/b", "a\nb/c"]:
        assert waives(["*", pattern], path) is stored.match_file(path), path


def test_pathspec_is_imported_only_for_a_waiver_with_paths():
    program = """
import sys
from guard import Policy
Policy('[[custom]]\\ncode = "a"\\nmessage = "a"\\nfix = "a"\\npaths = ["a"]')
assert "pathspec" not in sys.modules
Policy('[[waivers]]\\ncode = "a"\\nreason = "a"\\npaths = ["a"]')
assert "pathspec" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_waiver_covers_a_path_that_is_no_unicode():
    assert waives(["a/?.md"], "a/\udcff.md")


def test_a_waiver_never_covers_a_finding_without_a_path():
    assert not waives(["**"], "")

"""The walk leaves out what git leaves out."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from guard import InputError
from guard.sources.folder import read_folder
from guard.text.ignore import KINDS

NAMES = [b"a", b"b", b"ab", b"d", b"f", b"A", b"a.ts", b"1", b"a ", b" a", b"a\t", b"a\nb", b"#a", b"!a"]
NAMES += [b"[a]", b"]", b"-", b"*", b"a\\b", b"\xf1", "à".encode(), b".env"]
GLOBS = [b"*", b"*", b"**", b"**", b"***", b"?", b"??", b"*.ts", b"a*", b"*b", b"a?b", b"?**", b".", b".."]
GLOBS += [b"\\/a", b"a\\/b", b"**\\/a", b"a\\/**", b"[+-9]", b"[/]"]
GLOBS += [b"[ab]", b"[!a]", b"[^a-c]*", b"[]]", b"[!]]", b"[a-]", b"[d-a]", b"[\\]a]", b"[+-\\a]", b"[a/]"]
GLOBS += [b"[[:digit:]]", b"[![:alpha:]]", b"*[[:space:]]*", b"[[:punct:]-a]", b"[[:nope:]a]", b"[[:a]"]
GLOBS += [
    b"a[!a]b",
    b"[a",
    b"[]",
    b"a\\",
    b"a\\ ",
    b"\\#a",
    b"\\!a",
    b"\\*",
    b"\\[a]",
    b"a\\\\b",
    b"\\a",
    b"",
]


def git(folder, *words):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words]
    return subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True).stdout


def kept_by_git(folder):
    paths = git(folder, "ls-files", "-z", "--others", "--exclude-standard").split(b"\0")[:-1]
    return {path.decode(errors="backslashreplace") for path in paths}


def kept(folder):
    return {path for path in read_folder(str(folder)).files if path.rpartition("/")[2] not in KINDS}


def lay(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def ignore_file(rng, names):
    def line():
        segments = [rng.choice(rng.choice([names, GLOBS])) for _ in range(rng.choice([1, 1, 1, 2, 2, 3]))]
        start = rng.choice([b"", b"", b"!"]) + rng.choice([b"", b"", b"/"])
        return start + b"/".join(segments) + rng.choice([b"", b"", b"", b"/", b"  ", b"/ "])

    end = rng.choice([b"\n", b"\r\n"])
    lines = end.join(line() for _ in range(rng.randint(1, 6)))
    return rng.choice([b"", b"\xef\xbb\xbf"]) + lines + rng.choice([b"", end])


def grow(folder, rng, names, depth=0):
    folder.mkdir()
    if depth == 0 or rng.random() < 0.4:
        (folder / ".gitignore").write_bytes(ignore_file(rng, names))
    for name in rng.sample(names, 4):
        path, chance = folder / os.fsdecode(name), rng.random()
        if depth < 3 and chance < 0.4:
            grow(path, rng, names, depth + 1)
        elif chance > 0.95:
            path.symlink_to(".")
        else:
            path.touch()


@pytest.mark.parametrize("seed", range(2))
def test_random_trees_against_git(tmp_path, seed):
    rng = random.Random(seed)
    git(tmp_path, "init")
    for number in range(60):
        grow(tmp_path / f"app{number}", rng, rng.sample(NAMES, 6))
    expected = kept_by_git(tmp_path)
    assert 200 < len(expected) < sum(len(files) for _, _, files in os.walk(tmp_path)) - 200
    assert set(read_folder(str(tmp_path)).files) == expected
    # A folder that git enters, as an App with ignore files above it.
    for app in rng.sample(sorted({os.path.split(path)[0] for path in expected if "\\x" not in path}), 40):
        inside = {path.removeprefix(f"{app}/") for path in expected if path.startswith(f"{app}/")}
        assert set(read_folder(str(tmp_path / app)).files) == inside


def test_every_posix_class_against_git(tmp_path):
    git(tmp_path, "init")
    for name in [
        "alnum",
        "alpha",
        "blank",
        "cntrl",
        "digit",
        "graph",
        "lower",
        "print",
        "punct",
        "space",
        "upper",
        "xdigit",
    ]:
        files = {f"{name}/x{chr(byte)}": "" for byte in range(1, 128) if chr(byte) != "/"}
        lay(tmp_path, {**files, f"{name}/.gitignore": f"x[[:{name}:]]"})
    assert set(read_folder(str(tmp_path)).files) == kept_by_git(tmp_path)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_lists_what_to_keep_and_no_other_kind_undoes_it(tmp_path, kind):
    others = {f"{folder}{other}": "!*" for other in KINDS if other != kind for folder in ("", "src/")}
    lay(tmp_path, {**others, kind: "*\n!*/\n!*.ts", f"src/{kind}": "!c.txt"})
    lay(tmp_path, dict.fromkeys(["src/a.ts", "src/b.txt", "src/c.txt", "c.txt"], ""))
    assert kept(tmp_path) == {"src/a.ts", "src/c.txt"}


def test_two_kinds_count_above_the_app_up_to_the_root_of_a_worktree(tmp_path):
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "First")
    git(tmp_path, "worktree", "add", "tree")
    lay(tmp_path, {".gitignore": "outside", **{f"tree/{kind}": f"/apps/crm/by{kind}" for kind in KINDS}})
    lay(tmp_path / "tree/apps/crm", dict.fromkeys(["outside", *(f"by{kind}" for kind in KINDS)], ""))
    (tmp_path / "link").symlink_to("tree/apps/crm")
    expected = {"outside", "by.basemodoignore", "by.dockerignore"}
    assert kept(tmp_path / "tree/apps/crm") == kept(tmp_path / "link") == expected


def test_nothing_above_counts_outside_a_repository(tmp_path):
    lay(tmp_path, {".gitignore": "a", "app/a": ""})
    assert kept(tmp_path / "app") == {"a"}


def test_an_app_in_an_ignored_folder_is_still_read(tmp_path):
    lay(tmp_path, {".git": "", ".gitignore": "dist/\n.env", "dist/a": "", "dist/.env": ""})
    assert kept(tmp_path / "dist") == {"a"}


def test_an_ignore_file_that_git_would_not_read_leaves_out_nothing(tmp_path):
    lay(tmp_path, {"a": "a", ".basemodoignore/a": "a"})
    (tmp_path / ".gitignore").symlink_to("a")
    (tmp_path / ".dockerignore").write_text("a\r\n", "utf-16")
    os.mkfifo(tmp_path / ".ignore")
    assert kept(tmp_path) == {"a", ".basemodoignore/a"}


def test_an_ignored_folder_is_not_entered(tmp_path):
    lay(tmp_path, {".gitignore": "d\n!d/k", "d/k": "", "d/.gitignore": "!k"})
    os.mkfifo(tmp_path / "d/pipe")
    folder = read_folder(str(tmp_path))
    assert (list(folder.files), folder.skipped) == ([".gitignore"], [])


def test_an_ignored_manifest_and_a_folder_with_nothing_left_are_named(tmp_path):
    lay(tmp_path, {".dockerignore": "*", "basemodo.toml": ""})
    folder = read_folder(str(tmp_path))
    assert (folder.files, [entry.rule for entry in folder.skipped]) == ({}, ["secret_in_code", "manifest"])


def test_thousands_of_patterns_and_one_that_would_backtrack(tmp_path):
    patterns = ["*.log", *(f"cache-{n}/*.tmp" for n in range(2000)), "!b.log", "*a" * 30 + "*b", "[" * 50_000]
    lay(tmp_path, {".gitignore": "\n".join(patterns), "a.log": "", "b.log": "", "a" * 200: ""})
    assert kept(tmp_path) == {"b.log", "a" * 200}


def test_a_pattern_too_long_to_match_is_an_error(tmp_path):
    lay(tmp_path, {".gitignore": "?" * 30_000})
    with pytest.raises(InputError, match=r"\.gitignore has patterns too long"):
        read_folder(str(tmp_path))


def test_re2_is_not_imported_without_a_pattern(tmp_path):
    lay(tmp_path, {".gitignore": "# Nothing yet.\n\n"})
    program = "import sys, guard.sources.folder as f; f.read_folder('.'); sys.exit('re2' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)

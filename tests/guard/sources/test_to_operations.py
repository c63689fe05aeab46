"""The operations that are printed give git's own blobs and modes."""

import random

import pytest

from guard import Change, File, Guard, Request
from guard.apply.arguments import read_change
from guard.model.tree import blob_id
from tests.support.command import guard
from tests.support.git import Script, commit, git, lay, needs_git

pytestmark = needs_git
PATHS = ["a", "a/b", "a/b/c", "d.txt", "src/é ñ.ts", 'src/"q".ts', "-x", ":(top)*", "src"]


def a_body(rng, old):
    if rng.random() < 0.15:
        return rng.choice([b"", rng.randbytes(40), "año".encode("latin-1"), "x".encode("utf-16")])
    end = rng.choice([b"\n", b"\r\n"])
    lines = old.splitlines(keepends=True) or [b"line %d" % rng.randrange(60) + end for _ in range(80)]
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(lines) + 1)
        lines[at : at + rng.randrange(3)] = rng.choices([b"}" + end, "é😀".encode(), b"line 7" + end], k=2)
    return b"".join(lines)


def a_commit(rng, folder):
    for path in rng.sample(PATHS, 6):
        target = folder / path
        if target.is_file() and rng.random() < 0.2:
            target.rename(folder / f"moved{rng.randrange(3)}")
            continue
        for parent in target.parents:
            if parent.is_file():
                parent.unlink()
        body = a_body(rng, target.read_bytes() if target.is_file() else b"")
        lay(folder, {path: rng.choices([body, Script(body), None], [8, 1, 1])[0]})
    return commit(folder, {})


def listed(folder):
    records = (record.split("\t", 1) for record in git(folder, "ls-tree", "-rz", "HEAD").split("\0")[:-1])
    return {path: (about.split()[2], about.startswith("100755")) for about, path in records}


@pytest.mark.parametrize("seed", range(2))
def test_random_histories(tmp_path, seed):
    rng, engine, kinds = random.Random(seed), Guard(), set()
    before = a_commit(rng, tmp_path)
    for _ in range(10):
        tree = listed(tmp_path)
        base = {path: File((tmp_path / path).read_bytes(), mode) for path, (_, mode) in tree.items()}
        after = a_commit(rng, tmp_path)
        printed = guard("operations", "--git", before, cwd=tmp_path).out
        operations = read_change(f'{{"operations": {printed}}}')[0].operations
        kinds |= {operation.op for operation in operations}
        request = Request(change=Change(operations, "x"), base_tree=base, preflight=True, return_content=True)
        response = engine.check(request)
        assert response.verdict.allowed
        for file in response.verdict.files:
            tree.pop(file.path, None)
        tree |= {path: (blob_id(file.data), file.executable) for path, file in response.written.items()}
        assert tree == listed(tmp_path)
        pushed = guard("check", "--git", before, "--json", cwd=tmp_path).json["files"]
        assert [(file["path"], file["blob_id"], file["executable"]) for file in pushed] == [
            (file.path, file.blob_id, file.executable) for file in response.verdict.files
        ]
        before = after
    assert kinds == {"write", "edit", "delete"}


@pytest.mark.parametrize(
    ("limit", "expected"),
    [("", 40), ("max_operations = 7", 7), ("max_searched_bytes = 100_000", 8), ("max_searched_bytes = 9", 2)],
)
def test_edits_keep_within_the_policys_limits(tmp_path, limit, expected):
    old = "".join(f"row {n:05}\n" for n in range(1000))
    commit(tmp_path, {"a": old, "b": old, "guard.toml": f"[rules.change_size]\n{limit}"})
    new = old.replace("0\n", "!\n", 20)
    commit(tmp_path, {"a": new, "b": new})
    assert len(guard("operations", "--git", "HEAD~1", cwd=tmp_path).json) == expected
    assert guard("check", "--git", "HEAD~1", "--as-change", cwd=tmp_path).status == 0


def test_the_description_is_the_newest_subject_unless_one_is_given(tmp_path):
    commit(tmp_path, {"a": "1"})
    commit(tmp_path, {"a": "2"}, subject="s" * 201)
    words = ("check", "--git", "HEAD~1", "--json")
    assert guard(*words, "--as-change", cwd=tmp_path).codes() == ["description_invalid"]
    assert guard(*words, "--as-change", "--description", "Two", cwd=tmp_path).status == 0
    assert guard(*words, cwd=tmp_path).status == 0


def test_edits_that_only_just_fit_are_not_joined_into_too_many_bytes(tmp_path):
    old = "".join(f"row {n:05}\n" for n in range(1000))
    limits = "[rules.change_size]\nmax_searched_bytes = 102_000\nmax_bytes = 500"
    commit(tmp_path, {"a": old, "guard.toml": limits})
    commit(tmp_path, {"a": old.replace("77\n", "!\n")})
    assert guard("check", "--git", "HEAD~1", "--as-change", cwd=tmp_path).status == 0

"""What `--git` and `--staged` read, against real git."""

import os

import pytest

from guard.sources.git import read_branch
from guard.sources.repository import Repository
from tests.support.command import guard
from tests.support.git import Link, Script, commit, git, lay, needs_git
from tests.support.keys import AWS, STRIPE

pytestmark = needs_git
BRANCH = ("--git", "main")


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "repo"
    commit(
        folder, {"a.txt": "one\n", "src/b.txt": "two\n", "link": Link("a.txt"), "apps/crm/c.txt": "three\n"}
    )
    git(folder, "switch", "-q", "-c", "feature")
    return folder


def check(cwd, *words):
    return guard("check", *words, "--json", cwd=cwd)


def files(done):
    return {file["path"]: file["status"] for file in done.json["files"]}


def refused(done):
    return [(finding["code"], finding["path"]) for finding in done.json["refusals"]]


def unsearched(done):
    return " ".join(each["reason"] for each in done.json["skipped"] if each["rule"] == "secret_in_code")


def test_a_branch_is_judged_from_its_merge_base_and_from_objects(repo):
    git(repo, "config", "diff.renames", "copies")
    commit(repo, {"a.txt": None, "año.txt": "one\n", "src/b.txt": Script("two\n"), ".basemodo/k": STRIPE})
    git(repo, "switch", "-q", "main")
    commit(repo, {"later": "x"})
    git(repo, "switch", "-q", "--detach", "feature")
    lay(repo, {"año.txt": STRIPE})
    done = check(repo, *BRANCH)
    assert (done.status, files(done)) == (
        0,
        {"a.txt": "DELETED", "año.txt": "ADDED", "src/b.txt": "MODIFIED"},
    )
    assert done.json["files"][2]["executable"]
    assert "`--worktree` judges them" in done.err


@pytest.mark.parametrize("more", [(), ("--as-change",)])
def test_an_empty_difference_passes_and_says_so(repo, more):
    done = check(repo, *BRANCH, *more)
    assert (done.status, done.codes("warnings")) == (0, [])
    assert "nothing was compared" in done.err


def test_files_folders_and_links_swap(repo):
    lay(repo, {"a.txt": None, "link": None})
    commit(repo, {"a.txt/x": "1", "src": "2", "link/y": STRIPE, "apps/crm/c.txt": Link("/etc/hostname")})
    done = check(repo, *BRANCH)
    assert refused(done) == [("secret_in_code", "link/y")]
    assert files(done)["apps/crm/c.txt"] == "DELETED"
    assert "apps/crm/c.txt is a symbolic link" in unsearched(done)
    assert check(repo, *BRANCH, "--as-change").status == 2


def test_a_submodule_is_named_even_where_git_is_told_to_ignore_it(repo):
    git(repo, "config", "diff.ignoreSubmodules", "all")
    git(repo, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    assert "vendor is a submodule" in unsearched(check(repo, "--staged"))
    git(repo, "commit", "-q", "--allow-empty", "-m", "Add it")
    assert "vendor is a submodule" in unsearched(check(repo, *BRANCH))
    assert guard("operations", *BRANCH, cwd=repo).status == 2
    git(repo, "rm", "-q", "--cached", "vendor")
    commit(repo, {"vendor": STRIPE})
    assert refused(check(repo, "--git", "HEAD~1")) == [("secret_in_code", "vendor")]


@pytest.mark.parametrize(
    ("name", "shown"), [("a\nb", "a%0Ab"), ("a\\b", "a%5Cb"), (os.fsdecode(b"a\xffb"), "a%FFb")]
)
def test_a_name_that_no_change_can_carry_is_still_searched(repo, name, shown):
    commit(repo, {name: "fine"})
    assert check(repo, *BRANCH).status == check(repo, "--all").status == 0
    assert check(repo, *BRANCH, "--as-change").codes() == ["invalid_path"]
    assert guard("operations", *BRANCH, cwd=repo).status == 2
    commit(repo, {name: STRIPE, shown: AWS})
    assert refused(check(repo, *BRANCH)) == [("secret_in_code", shown), ("secret_in_code", f"{shown}~")]
    assert check(repo, "--all").codes() == ["secret_in_code"] * 2
    commit(repo, {name: None, shown: None})
    assert check(repo, "--git", "HEAD~1").status == 0


def test_keys_in_files_that_are_left_alone_are_all_found(repo):
    commit(repo, {"k1": STRIPE, "k2": STRIPE, "k3": AWS})
    commit(repo, {"a.txt": "changed"})
    assert [each["path"] for each in check(repo, "--git", "HEAD~1").json["warnings"]] == ["k1", "k2", "k3"]


@pytest.mark.parametrize(("hash_name", "digits"), [("sha1", 40), ("sha256", 64)])
def test_before_and_after_the_first_commit(tmp_path, hash_name, digits):
    git(tmp_path, "init", "-q", f"--object-format={hash_name}")
    assert check(tmp_path, "--staged").status == check(tmp_path, "--git", "HEAD").status == 0
    lay(tmp_path, {"k": STRIPE})
    git(tmp_path, "add", "k")
    assert check(tmp_path, "--staged").codes() == ["secret_in_code"]
    commit(tmp_path, {})
    assert check(tmp_path, "--git", "0" * digits).codes() == ["secret_in_code"]


def test_only_what_is_staged_counts_and_nothing_is_written(repo):
    lay(repo, {"staged": STRIPE, "intended": AWS, "loose": AWS})
    git(repo, "add", "staged")
    git(repo, "add", "--intent-to-add", "intended")
    lay(repo, {"staged": "mended, but not staged", "a.txt": "one\n"})

    def state():
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in repo.rglob("*")
        }

    before = state()
    done = check(repo, "--staged")
    assert (files(done), done.codes()) == ({"staged": "ADDED"}, ["secret_in_code"])
    assert check(repo, *BRANCH, "--as-change").status == 0
    assert state() == before


def test_an_app_in_a_subfolder_from_anywhere(repo):
    commit(repo, {"apps/crm/k": STRIPE, "apps/crm-2/k": AWS, "apps/[c]rm/ok": ""})
    crm = repo / "apps/crm"
    for cwd, tree in [(repo, "apps/crm/"), (crm, "."), (repo / "src", "../apps/crm"), (repo.parent, crm)]:
        assert refused(check(cwd, *BRANCH, "--tree", tree)) == [("secret_in_code", "k")]
    assert files(check(repo, *BRANCH, "--tree", "apps/[c]rm")) == {"ok": "ADDED"}
    for mode in (BRANCH, ["--all"]):
        assert "file=apps/crm/k" in guard("check", *mode, "--format", "github", cwd=crm).out
    commit(repo, {"apps": None})
    assert files(check(repo, *BRANCH, "--tree", "apps/crm")) == {"c.txt": "DELETED"}


@pytest.mark.parametrize("git_dir", [None, ".git"])
def test_the_index_that_a_hook_names(repo, monkeypatch, git_dir):
    lay(repo, {"apps/crm/k": STRIPE})
    git(repo, "add", "-A")
    (repo / ".git/index").rename(repo / ".git/next-index")
    git(repo, "read-tree", "HEAD")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    if git_dir:
        monkeypatch.setenv("GIT_DIR", git_dir)
    assert refused(check(repo, "--staged", "--tree", "apps/crm")) == [("secret_in_code", "k")]


def test_a_worktrees_hook_that_moves_into_the_app(repo, monkeypatch):
    other = repo.parent / "other"
    git(repo, "worktree", "add", "-q", "--detach", other)
    lay(other, {"apps/crm/k": STRIPE})
    git(other, "add", "-A")
    assert refused(check(other / "apps/crm", "--staged")) == [("secret_in_code", "k")]
    monkeypatch.setenv("GIT_DIR", git(other, "rev-parse", "--absolute-git-dir"))
    assert refused(check(other / "apps/crm", "--staged")) == [("secret_in_code", "k")]


def test_a_replace_ref_hides_nothing(repo):
    commit(repo, {"k": STRIPE})
    git(repo, "replace", git(repo, "rev-parse", "HEAD:k"), git(repo, "rev-parse", "HEAD:a.txt"))
    assert check(repo, *BRANCH).codes() == ["secret_in_code"]


def test_the_base_is_read_in_one_batch_that_is_larger_than_a_pipe(repo, monkeypatch):
    blobs = "".join(f"M 644 inline f{n}\ndata 99\n{n:099}\n" for n in range(3000))
    stream = f"commit refs/heads/feature\ncommitter t <t@example.com> 1 +0000\ndata 0\nfrom main\n{blobs}"
    git(repo, "fast-import", "--quiet", stdin=stream.encode())
    base, started, start = read_branch(str(repo), "HEAD").base, [], Repository.start
    monkeypatch.setattr(
        Repository, "start", lambda *words, **more: started.append(1) or start(*words, **more)
    )
    abandoned = base.bodies()
    next(abandoned)
    abandoned.close()
    bodies = dict(base.bodies())
    assert (len(bodies), bodies["f2999"]) == (3004, b"%099d" % 2999)
    assert {path: file.data for path, file in base.items()} == bodies
    assert (base.get("nope"), len(started)) == (None, 3)

import json

import pytest

from guard import File, Guard, Operation
from guard.testing import check, codes, delete, edit, request, write
from tests.support.git import git, needs_git

TREE = {"src/main.ts": "const port = 3000;\n", "link": File(b"src", symlink=True), "bodiless": File()}


def refusal(*operations, **facts):
    [finding] = check(*operations, tree=TREE, **facts).refusals
    return finding


def test_a_change_needs_operations_and_a_push_does_not():
    assert refusal().code == "operations_required"
    verdict = check(push=True, preflight=True)
    assert verdict.allowed
    assert "nothing_to_change" not in codes(verdict.warnings)


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (Operation("rename", "a"), "not a known `op`"),
        (Operation("", "a"), "no `op`"),
        (Operation("write", "a"), "exactly one"),
        (Operation("write", "a", content="x", base64="eA=="), "exactly one"),
        (Operation("write", "a", base64="not base64!"), "base64"),
        (Operation("write", "a", base64="ñ"), "base64"),
        (Operation("delete", "src/main.ts", content=""), "takes no `content`"),
        (Operation("edit", "src/main.ts", passage="port"), "needs a `replacement`"),
        (edit("src/main.ts", "", "x"), "not empty"),
        (edit("link", "src", "etc"), "symbolic link"),
    ],
)
def test_an_invalid_operation_says_what_is_wrong(operation, reason):
    finding = refusal(write("ok"), operation)
    assert (finding.code, finding.operation) == ("invalid_operation", 1)
    assert reason in finding.message


@pytest.mark.parametrize("fields", [{"path": "\ud83d"}, {"op": "\ud83d"}, {"\ud83d": 1}])
def test_a_lone_surrogate_does_not_reach_the_verdict(fields):
    operation = {"op": "delete", "path": "a", **fields}
    change = json.dumps({"base": "d2", "description": "Tidy", "operations": [operation]})
    [finding] = Guard().check(request(change=change)).verdict.refusals
    assert finding.code == "invalid_operation"
    assert "\ud83d" not in finding.message + finding.path


@pytest.mark.parametrize("path", ["./src/a.ts", "/src/a.ts", "src\\a.ts", "src//a.ts", ".\\src\\.\\a.ts"])
def test_a_plain_meaning_is_suggested(path):
    finding = refusal(write(path, "x", executable=True))
    assert (finding.code, finding.suggestion) == ("invalid_path", write("src/a.ts", "x", executable=True))


@pytest.mark.parametrize(
    "operation",
    [
        *map(
            write, ["", "a/", "a/.", "../a", "a/../b", "C:\\app\\a", "\\\\host\\share\\a", "./.git/x", "/src"]
        ),
        *map(write, ["a\nb", "a/.GIT/x", ".basemodo/app.json", "ñ" * 128, "a/" * 2048 + "a"]),
        delete("./nope"),
        edit("./src/main.ts", "nope", ""),
        edit("./bodiless", "a", ""),
    ],
)
def test_nothing_is_suggested_that_is_a_guess_or_does_not_apply(operation):
    finding = refusal(operation)
    assert (finding.code, finding.suggestion) == ("invalid_path", None)


@pytest.mark.parametrize("path", ["src", "src/main.ts/x", "link/x"])
def test_a_write_with_a_file_in_its_way(path):
    assert "delete the files in its way" in refusal(write(path)).fix


@pytest.mark.parametrize(
    ("operations", "reason"),
    [
        ([delete("nope")], "no such file"),
        ([delete("src/main.ts/x")], "no such file"),
        ([delete("src")], "a folder"),
        ([delete("link")] * 2, "earlier operation"),
    ],
)
def test_nothing_to_delete(operations, reason):
    finding = refusal(*operations)
    assert (finding.code, finding.operation) == ("nothing_to_delete", len(operations) - 1)
    assert reason in finding.message


def test_nothing_to_change_needs_every_operation_to_apply():
    assert codes(check(write("a"), delete("a")).warnings) == ["nothing_to_change"]
    assert not check(edit("index.html", "nope", "")).warnings
    assert not check(write("index.html", "<h1>CRM</h1>\n", executable=True)).warnings


def test_findings_follow_their_operations_and_have_their_own_fingerprints():
    refusals = check(delete("a"), edit("a", "x", ""), delete("a")).refusals
    assert codes(refusals) == ["nothing_to_delete", "passage_not_found", "nothing_to_delete"]
    assert len({finding.fingerprint for finding in refusals}) == 3


@needs_git
def test_a_path_is_refused_exactly_when_git_refuses_it(tmp_path):
    names = ["git~1", "GIT~1. ", "git~2", ".git.", ".git ", ".git::$INDEX_ALLOCATION", ".gitx", ".git.x"]
    names += [".g\u200cit", "\ufeff.GIT", ".git\u200b", ".git\uffff"]
    paths = [form.format(name) for name in names for form in ("{}/a", "b/{}")]
    git(tmp_path, "init")
    blob = git(tmp_path, "hash-object", "-w", "--stdin")
    entries = "".join(f"100644 {blob}\t{path}\0" for path in paths).encode()
    protections = "-c", "core.protectNTFS=true", "-c", "core.protectHFS=true"
    git(tmp_path, *protections, "update-index", "-z", "--index-info", stdin=entries)
    taken = set(git(tmp_path, "ls-files", "-z").split("\0")[:-1])
    assert {path for path in paths if check(write(path)).allowed} == taken


def test_deleting_a_folder_lists_its_files():
    tree = dict.fromkeys(["src/b.js", "src/lib/a.js", "src.js", "srcs/c.js"], "")
    assert check(delete("src"), tree=tree).refusals[0].details == {"files": ["src/b.js", "src/lib/a.js"]}


def test_an_untidy_path_is_named_without_its_body():
    [finding] = check(edit("./a.js", "1", "2"), tree={"a.js": File()}).refusals
    assert (finding.fix, finding.suggestion) == ("Set `path` to a.js.", None)

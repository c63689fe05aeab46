"""Keys in the commits of a branch, and keys that a rename or a merge only carries along."""

import pytest

from guard.sources import objects
from tests.support.git import commit, git, lay, needs_git
from tests.support.keys import AWS, STRIPE
from tests.support.repos import found, judged, waiver

pytestmark = needs_git
BRANCH = ("--git", "main")
IN_HISTORY = [("secret_in_history", "pay.js")]


def branch(folder, base, *commits):
    commit(folder, {"a.txt": "1\n", **base})
    git(folder, "switch", "-qc", "feature")
    return [commit(folder, files) for files in commits]


def on_main(folder, files):
    git(folder, "switch", "-q", "main")
    commit(folder, files)
    git(folder, "switch", "-q", "feature")


@pytest.mark.parametrize("mode", [BRANCH, ("--worktree", "main"), (*BRANCH, "--as-change")])
def test_a_key_that_is_taken_out_again_is_named_once_with_its_first_commit(tmp_path, mode):
    first, *_ = branch(tmp_path, {}, {"pay.js": f"\n{STRIPE}"}, {"pay.js": f"{STRIPE};"}, {"pay.js": "1"})
    done = judged(tmp_path, *mode)
    assert found(done) == IN_HISTORY
    assert done.json["refusals"][0]["details"] == {"commit": first, "kind": "stripe", "line": 2}
    assert STRIPE[-12:] not in done.out


def test_a_key_in_a_message_or_in_a_path_that_is_gone(tmp_path):
    branch(tmp_path, {}, {f"{STRIPE}.txt": "1"}, {f"{STRIPE}.txt": None})
    commit(tmp_path, {}, f"Pay\n\nIt uses {AWS}.")
    done = judged(tmp_path, *BRANCH)
    assert [each["details"]["found_in"] for each in done.json["refusals"]] == ["path", "message"]
    assert STRIPE[-12:] not in done.out
    assert AWS[-12:] not in done.out


@pytest.mark.parametrize(
    ("base", "commits", "expected"),
    [
        ({}, [{"pay.js": STRIPE}, {"pay.js": f"{STRIPE};"}], [("secret_in_code", "pay.js")]),
        ({}, [{"pay.js": STRIPE}, {"pay.js": None, "b.js": STRIPE}], [("secret_in_code", "b.js")]),
        ({"pay.js": STRIPE}, [{"pay.js": f"{STRIPE};"}, {"pay.js": "1"}], []),
        ({"old.js": STRIPE}, [{"pay.js": f"{STRIPE};"}, {"pay.js": None}], []),
        ({"pay.js": AWS}, [{"pay.js": f"{AWS} {STRIPE}"}, {"pay.js": None}], IN_HISTORY),
    ],
)
def test_a_key_that_the_tip_or_the_base_has_is_not_history(tmp_path, base, commits, expected):
    branch(tmp_path, base, *commits)
    assert found(judged(tmp_path, *BRANCH)) == expected


@pytest.mark.parametrize(
    ("policy", "kind"),
    [
        (waiver("secret_in_code", "pay.js"), "waived"),
        (waiver("secret_in_history", "pay.js"), "waived"),
        (waiver("secret_in_code", "other.js"), "refusals"),
        ('[levels]\nsecret_in_code = "warn"\n', "warnings"),
        ('[levels]\nsecret_in_code = "warn"\nsecret_in_history = "refuse"\n', "refusals"),
    ],
)
def test_the_policy_on_keys_holds_for_history(tmp_path, policy, kind):
    branch(tmp_path, {"guard.toml": policy}, {"pay.js": STRIPE}, {"pay.js": None})
    assert found(judged(tmp_path, *BRANCH), kind) == IN_HISTORY


def test_a_lock_on_keys_holds_for_history(tmp_path):
    lay(
        tmp_path,
        {"guard.toml": 'locked = ["secret_in_code"]', "apps/a.toml": waiver("secret_in_history", "*.js")},
    )
    done = judged(tmp_path, "--all", "--policy", ".", "--app", "a")
    assert (done.status, "locks `secret_in_history`" in done.err) == (2, True)


def test_a_key_that_main_had_and_took_out_is_not_the_branchs(tmp_path):
    branch(tmp_path, {"pay.js": f"{STRIPE}\n1\n2\n3\n"}, {"pay.js": f"{STRIPE}\n1\n2\n4\n"})
    on_main(tmp_path, {"pay.js": "env\n1\n2\n3\n"})
    git(tmp_path, "merge", "-q", "main")
    assert found(judged(tmp_path, *BRANCH)) == []


def test_a_side_branch_and_a_merges_own_edits_are_searched(tmp_path):
    branch(tmp_path, {}, {"b.txt": "1"})
    git(tmp_path, "switch", "-qc", "side", "main")
    commit(tmp_path, {"pay.js": STRIPE})
    commit(tmp_path, {"pay.js": None})
    git(tmp_path, "switch", "-q", "feature")
    git(tmp_path, "merge", "-q", "--no-commit", "--no-ff", "side")
    commit(tmp_path, {"a.txt": AWS})
    commit(tmp_path, {"a.txt": "1\n"})
    assert found(judged(tmp_path, *BRANCH)) == [*IN_HISTORY, ("secret_in_history", "a.txt")]


def test_each_blob_is_read_once(tmp_path, monkeypatch):
    steps = [
        {"b.js": STRIPE},
        {"b.js": "2"},
        {"c.js": STRIPE, "d.js": "3"},
        {"c.js": None, "d.js": None, "e.js": "3"},
    ]
    branch(tmp_path, {}, *steps)
    asked, ask = [], objects._ask
    monkeypatch.setattr(objects, "_ask", lambda pipe, blobs: (asked.extend(blobs), ask(pipe, blobs)))
    assert len(found(judged(tmp_path, *BRANCH))) == 2
    assert len(asked) == len(set(asked)) == 4


@pytest.mark.parametrize(
    ("base", "moved", "flags", "expected"),
    [
        ({"t/k.txt": STRIPE}, {"u/k.txt": STRIPE}, (), []),
        ({"t/k.txt": STRIPE}, {"u/k.txt": STRIPE}, ("--as-change",), ["u/k.txt"]),
        ({"t/k.txt": STRIPE}, {"u/k.txt": f"{STRIPE}\n"}, (), ["u/k.txt"]),
        ({"t/k.txt": STRIPE}, {"u/k.txt": STRIPE, "v/k.txt": STRIPE}, (), ["v/k.txt"]),
        (
            {"t/k.txt": STRIPE, "guard.toml": waiver("secret_in_code", "t/**")},
            {"u/k.txt": STRIPE},
            (),
            ["u/k.txt"],
        ),
        (
            {"t/k.txt": f"SESSION_SECRET={STRIPE[8:]}\n"},
            {".env": f"SESSION_SECRET={STRIPE[8:]}\n"},
            (),
            [".env"],
        ),
    ],
)
def test_only_a_key_that_refused_before_passes_a_rename(tmp_path, base, moved, flags, expected):
    branch(tmp_path, base, {"t/k.txt": None, **moved})
    done = judged(tmp_path, *BRANCH, *flags)
    assert found(done) == [("secret_in_code", path) for path in expected]
    assert expected or found(done, "warnings") == [("existing_secret", "u/k.txt")]


@pytest.mark.parametrize("mode", ["--staged", "--worktree"])
def test_the_end_of_a_merge_answers_for_its_resolution_alone(tmp_path, mode):
    branch(tmp_path, {"both.js": "1\n"}, {"both.js": "ours\n"})
    on_main(tmp_path, {"both.js": f"{STRIPE}\n", "theirs.js": f"{STRIPE};\n", "a.txt": None})
    git(tmp_path, "merge", "main", check=False)
    for resolution, expected in ((STRIPE, []), (f"{STRIPE} {AWS}", [("secret_in_code", "both.js")])):
        lay(tmp_path, {"both.js": f"ours\n{resolution}\n"})
        git(tmp_path, "add", "-A")
        done = judged(tmp_path, mode)
        assert found(done) == expected
        assert [file["path"] for file in done.json["files"]] == ["both.js"]


def test_a_tag_does_not_win_over_a_branch_of_its_name(tmp_path):
    branch(tmp_path, {}, {"pay.js": STRIPE})
    git(tmp_path, "update-ref", "refs/remotes/origin/main", "main")
    git(tmp_path, "tag", "origin/main")
    done = judged(tmp_path, "--git", "origin/main")
    assert (done.status, "`refs/remotes/origin/main`" in done.err) == (2, True)
    assert judged(tmp_path, "--git", "refs/remotes/origin/main").status == 1

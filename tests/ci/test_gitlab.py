"""The manual's GitLab recipe, run as it is printed."""

import os
import sysconfig
from unittest.mock import patch

import pytest
from junitparser import JUnitXml

from tests.ci.repositories import HOSTILE, OPENED, ZEROS, environment, example
from tests.support.command import guard
from tests.support.keys import STRIPE

JOB = example("GIT_DEPTH")["guard"]
SHELL, SCRIPT = ("bash", "-eo", "pipefail", "-c"), "\n".join(JOB["script"])


def in_its_shell(work, variables):
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    return work.run(*SHELL, SCRIPT, PATH=path, **variables)


def in_this_process(work, variables):
    """The shell runs the recipe, and hands over the words of its last command, which is slow to start."""
    shell = work.run(*SHELL, f"guard() {{ printf '%s\\n' \"$@\"; }}\n{SCRIPT}", **variables)
    assert shell.status == 0, shell.err
    with patch.dict(os.environ, environment(variables), clear=True):
        return guard(*shell.out.splitlines(), cwd=work.path)


def pipeline(origin, how=in_this_process, **variables):
    """The job's status, and which of the files with a key its JUnit report names."""
    work = origin.checkout(origin.head, shallow=JOB["variables"]["GIT_DEPTH"] != "0")
    variables = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": ZEROS, **variables}
    done = how(work, variables)
    report = JUnitXml.fromfile(str(work.path / JOB["artifacts"]["reports"]["junit"]))
    failed = [case for suite in report for case in suite if case.is_failure]
    text = "".join(case.tostring().decode() for case in failed)
    assert not (work.path / "ran").exists()
    return done.status, [name for name in ("old.js", "later.js", "pay.js") if name in text]


def merge_request(origin, target="main", labels="", **more):
    """The pipeline runs in project 1, which is also the target unless PROJECT_ID says otherwise."""
    variables = {"IID": 1, "PROJECT_ID": 1, "TARGET_BRANCH_NAME": target, "LABELS": labels, **more}
    named = {f"CI_MERGE_REQUEST_{name}": value for name, value in variables.items()}
    return pipeline(origin, CI_PROJECT_ID=1, **named)


@pytest.mark.parametrize("readable", [True, False], ids=["public", "private"])
def test_a_merge_request_from_a_fork_is_compared_with_the_parent(origin, tmp_path, readable):
    base = origin.head
    if readable:
        origin.git("clone", "--bare", ".", str(tmp_path / "parent.git"))
    origin.commit({"pay.js": STRIPE})
    parent = {"PROJECT_ID": 2, "PROJECT_URL": (tmp_path / "parent").as_uri()}
    assert merge_request(origin, **parent, DIFF_BASE_SHA="" if readable else base) == (1, ["pay.js"])


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff"])
def test_a_push_is_not_blamed_for_what_the_default_branch_has(origin, how):
    before = origin.head
    origin.commit({"later.js": STRIPE})
    origin.branch("topic", before)
    origin.git("merge", how, "--no-edit", "main")
    pushed = {"CI_COMMIT_BRANCH": "topic", "CI_COMMIT_BEFORE_SHA": before}
    assert pipeline(origin, **pushed) == (0, [])
    origin.commit({"pay.js": STRIPE})
    assert pipeline(origin, **pushed) == (1, ["pay.js"])


def test_a_push_is_verified_and_not_blamed_for_the_push_before_it(origin):
    origin.branch("topic")
    before = origin.commit({"later.js": STRIPE})
    origin.commit({"pay.js": 'import "./missing.js";\n'})
    assert pipeline(origin, in_its_shell, CI_COMMIT_BRANCH="topic", CI_COMMIT_BEFORE_SHA=before) == (
        1,
        ["pay.js"],
    )


def test_a_branch_with_no_common_history_judges_every_file(origin):
    origin.git("switch", "--orphan", "pages")
    origin.commit({"pay.js": STRIPE})
    assert pipeline(origin, CI_COMMIT_BRANCH="pages") == (1, ["pay.js"])


@pytest.mark.parametrize("target", ["release", *HOSTILE])
def test_a_merge_request_is_compared_with_its_target(origin, target):
    origin.branch(target)
    origin.commit({"later.js": STRIPE})
    origin.branch("topic")
    origin.commit({"pay.js": STRIPE})
    assert merge_request(origin, target) == (1, ["pay.js"])


def test_opened_paths_need_the_label_on_a_merge_request_alone(origin):
    origin.branch("topic")
    origin.commit({"basemodo.toml": OPENED})
    assert merge_request(origin, labels="bug,never-allow-public") == (1, [])
    assert merge_request(origin, labels="bug,allow-public") == (0, [])
    assert pipeline(origin, CI_COMMIT_BRANCH="topic") == (0, [])


@pytest.mark.parametrize(
    ("branch", "how", "named"),
    [
        ("main", "pushed", ["pay.js"]),
        ("main", "new", ["old.js", "pay.js"]),
        ("main", "forced", ["old.js", "pay.js"]),
        ("topic", "new", ["pay.js"]),
        ("topic", "forced", ["pay.js"]),
    ],
)
def test_a_branch_pipeline_judges_what_was_pushed(origin, branch, how, named):
    origin.branch(branch)
    before = ZEROS if how == "new" else origin.commit({"more.js": ""})
    origin.commit({"pay.js": STRIPE}, *(["--amend"] if how == "forced" else []))
    origin.commit({"last.js": ""})
    assert pipeline(origin, CI_COMMIT_BRANCH=branch, CI_COMMIT_BEFORE_SHA=before) == (1, named)

"""The action's inputs, its failures and its installation."""

import json
import re
from pathlib import Path

import pytest

from tests.ci.repositories import MANIFEST, OPENED, Repository, example
from tests.ci.runner import ACTION, check, in_its_shell, pull_request, push, run_step
from tests.support.command import ROOT
from tests.support.keys import STRIPE
from tests.support.rehearsals import APP, CRASH, needs_sandbox
from tests.support.wheelhouse import copy_source, lend_bytecode


def test_consent_is_asked_on_the_pull_request_alone(origin, tmp_path):
    context = pull_request(origin, {"basemodo.toml": OPENED})
    work = origin.checkout(origin.head)
    asked = check(work, context)
    assert (asked.status, asked.files()) == (1, ["basemodo.toml"])
    assert check(work, context, in_its_shell, allow_public="True").status == 0
    (tmp_path / "live.toml").write_text(OPENED)
    assert check(work, context, live_manifest=tmp_path / "live.toml").status == 0
    pushed = check(work, push(origin, origin.git("rev-parse", "main")))
    assert (pushed.status, "basemodo.toml" in pushed.files("warning")) == (0, True)


def test_annotations_are_placed_from_the_root_of_the_repository(origin):
    origin.commit({"my apps/crm/basemodo.toml": MANIFEST})
    context = pull_request(origin, {"my apps/crm/pay.js": STRIPE, "other.js": STRIPE})
    step = check(origin.checkout(origin.head), context, tree="my apps/crm")
    assert (step.status, step.files()) == (1, ["my apps/crm/pay.js"])


def test_verify_refuses_a_broken_import_as_strictly_as_it_is_asked(origin):
    context = pull_request(origin, {"server.js": 'import "./missing.js";\n'})
    work = origin.checkout(origin.head)
    assert check(work, context).status == 0
    step = check(work, context, verify="true")
    assert (step.status, step.files()) == (1, ["server.js"])
    assert check(work, context, verify="true", strictness="relaxed").status == 0


@needs_sandbox
def test_a_rehearsal_refuses_what_reading_cannot(origin):
    origin.commit(APP)
    context = pull_request(origin, {"step.js": CRASH, "old.js": ""})
    step = check(origin.checkout(origin.head), context, in_its_shell, rehearse="true")
    assert (step.status, "title=deploy_fails" in step.log, "deploy_fails" in step.summary) == (
        1,
        True,
        True,
    ), step.log


def test_a_job_with_secrets_never_rehearses_without_a_sandbox(origin):
    context = pull_request(origin, APP, "pull_request_target")
    step = check(origin.checkout(origin.head), context, rehearse="true", sandbox=" None")
    assert (step.status, "never takes `sandbox: none`" in step.summary) == (2, True)


def test_every_app_judges_each_by_its_own_manifest(origin):
    origin.commit({"apps/crm/basemodo.toml": MANIFEST, "apps/shop/basemodo.toml": MANIFEST})
    context = pull_request(origin, {"apps/shop/basemodo.toml": OPENED, "tools/pay.js": STRIPE})
    step = check(origin.checkout(origin.head), context, every_app="true", verify="true")
    assert (step.status, step.files()) == (1, ["apps/shop/basemodo.toml", "tools/pay.js"]), step.log


@pytest.mark.parametrize(("shallow", "without"), [(True, "blob:none"), (False, "tree:0")])
def test_a_sparse_checkout_gets_the_files_of_its_app_and_no_others(origin, shallow, without):
    origin.commit({"apps/crm/basemodo.toml": MANIFEST, "apps/crm/pay.js": "pay();\n", "art/big": "big"})
    before = origin.commit({"apps/lock": "old"})
    origin.commit({"apps/crm/pay.js": "pay(1);\n", "apps/lock": "new"})
    origin.commit({"apps/crm/pay.js": STRIPE})
    work = origin.checkout(origin.head, shallow, sparse="apps/crm", without=without)
    step = check(work, push(origin, before), tree="apps/crm", verify="true")
    assert (step.status, step.files()) == (1, ["apps/crm/pay.js"]), step.log
    listed = work.git("rev-list", "--objects", "--missing=print", "--no-walk", before)
    assert re.findall(r"^\?(.*)", listed, re.MULTILINE) == [origin.git("rev-parse", "HEAD:art/big")]


def test_a_sparse_checkout_gets_the_workspace_packages_too(origin):
    app = {"apps/web/package.json": '{"main": "a.mjs"}', "apps/web/a.mjs": 'import "words/lib.js";\n'}
    words = {"packages/words/package.json": '{"name": "words"}', "packages/words/lib.js": "// Words.\n"}
    before = origin.commit({"package.json": '{"workspaces": ["*/*"]}', **app, **words})
    origin.commit({"packages/words/lib.js": 'import "./gone.js";\n'})
    work = origin.checkout(origin.head, True, sparse="apps/web")
    step = check(work, push(origin, before), tree="apps/web", verify="true")
    assert (step.status, step.files()) == (1, ["packages/words/lib.js"]), step.log


def test_base_is_the_deploy_that_the_facts_are_held_against(origin):
    context = pull_request(origin, {"more.js": "more();\n"})
    work, facts = origin.checkout(origin.head), ROOT / "examples/facts.json"
    [deploy] = json.loads(facts.read_text())["app"]["deploys"]
    assert check(work, context, as_change="true", facts=facts, base=deploy["id"]).status == 0
    stale = check(work, context, as_change="true", facts=facts, base="older")
    assert (stale.status, "stale_base" in stale.log) == (1, True)
    assert "`base` was not used" in check(work, context, base="main").log


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"allow_public": "no"}, "true or false"),
        ({"strictness": "strict"}, "`verify: true`"),
        ({"verify": "true", "strictness": "harsh"}, "--strictness"),
        ({"tree": "missing"}, "`tree`"),
        ({"facts": "--help"}, "--help"),
    ],
)
def test_a_wrong_input_fails_the_step(origin, inputs, cause):
    step = check(origin, push(origin, origin.git("rev-parse", "HEAD^")), in_its_shell, **inputs)
    assert step.status == 2
    assert re.search(f"^::error.*{cause}", step.log, re.MULTILINE)
    assert step.summary


def test_an_event_without_its_commit_fails_the_step(origin):
    assert check(origin, push(origin, before="")).status == 2


def test_a_job_without_a_checkout_fails(origin, tmp_path):
    (tmp_path / "workspace").mkdir()
    step = check(Repository(tmp_path / "workspace"), push(origin, origin.head))
    assert (step.status, "actions/checkout" in step.log) == (2, True)


def test_it_installs_itself_and_runs_nothing_of_the_judged_repository(origin, tmp_path, pip_variables):
    source, ran = copy_source(tmp_path / "the guard"), tmp_path / "ran"
    modules = ("pip", "venv", "sitecustomize", "setup", "guard/__init__", "pydantic")
    traps = {f"{module}.py": f"open({str(ran)!r}, 'w')\n" for module in modules}
    context = pull_request(origin, {"pay.js": STRIPE, **traps}) | {"github.action_path": source}
    work = origin.checkout(origin.head)

    installed = run_step("install", work, context, PYTHONPATH=work.path, **pip_variables)
    assert installed.status == 0, installed.log
    python = Path(installed.outputs["python"])
    assert python.is_relative_to(tmp_path / "runner temp")
    lend_bytecode(python.parents[1])
    assert work.run(python, "-I", "-c", "import cel_expr_python").status == 0
    outputs = {f"steps.install.outputs.{name}": value for name, value in installed.outputs.items()}
    step = run_step("check", work, context | outputs, PYTHONPATH=work.path)
    assert (step.status, step.files()) == (1, ["pay.js"])
    assert not ran.exists()

    # A second App in the same job does not install again.
    (source / "pyproject.toml").unlink()
    assert run_step("install", work, context).outputs == installed.outputs


def test_both_steps_tell_python_where_its_library_is(origin, tmp_path):
    python = tmp_path / "cache/bin/python"
    python.parent.mkdir(parents=True)
    # It starts only with its library, and all that it does is make the folder of a virtual environment.
    python.write_text(
        f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = "{tmp_path}/cache/lib:/the/jobs" ] || exit 127\n'
        '[ "$3" != venv ] || mkdir "$6"\n'
    )
    python.chmod(0o755)
    context = {"steps.python.outputs.python-path": python, "steps.install.outputs.python": python}
    installed = run_step("install", origin, context, LD_LIBRARY_PATH="/the/jobs")
    assert installed.status == 0, installed.log
    context["steps.install.outputs.library-path"] = installed.outputs["library-path"]
    assert run_step("check", origin, context).status == 0


def test_the_manual_has_the_inputs_that_the_action_has():
    page = (ROOT / "docs/ci.md").read_text("utf-8")
    table = page.partition("| input |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| `(.*?)`", table, re.MULTILINE) == list(ACTION["inputs"])
    for word in ("labels.*.name", "runner.temp"):
        assert example(word)[0]["with"].keys() <= ACTION["inputs"].keys()

"""`Control.verify(rehearse=True)` and `guard verify --rehearse`, in the real sandbox."""

import json
from dataclasses import replace

import pytest

from guard import Control, RequestError, Watch
from guard.answers import PageState, RehearsalOutcome
from guard.contract.rehearsal import Fault, Look, Rehearsed, Stage, Trial
from guard.control import rehearsing
from guard.control.receipts.document import from_json, to_json
from guard.reports import FORMATS
from guard.store.schema import receipts
from guard.testing import codes, write
from guard.wire.control import RPCS
from tests.support.command import guard
from tests.support.git import commit, needs_git
from tests.support.keys import STRIPE
from tests.support.rehearsals import APP, CRASH, change, needs_sandbox

NOTE = write("notes.txt", "A note.\n")
PAGES = (
    Look("/", 200),
    Look(f"/pay/{STRIPE}", 500, fault=Fault(f"No such key as {STRIPE}\0\ud800")),
    Look("/admin", 403, unseen="it answered 403"),
)
SEEN = Trial(stages=[Stage("start", 0.256)], pages=PAGES, runtime="Node 24.1.0")


@pytest.fixture
def found(monkeypatch):
    """Has each rehearsal find SEEN on both sides, and lists the seconds that each was given."""
    seconds = []

    def rehearse(_plans, _sandbox, _screenshots, clock, _watch):
        seconds.append(clock.left)
        return Rehearsed(SEEN, SEEN)

    monkeypatch.setattr(rehearsing, "rehearse", rehearse)
    return seconds


@needs_sandbox
def test_a_crash_is_refused_with_one_receipt_that_records_it(tmp_path):
    stages, request = [], change(write("step.js", CRASH))
    with Control(store=str(tmp_path / "store.db")) as control:
        answer = control.verify(request, rehearse=True, watch=Watch(on_stage=stages.append))
        receipt = control.receipts.get(request.app.id, request.actor, answer.receipt_id)
        with control._access.reading(request.app.id, request.actor) as connection:
            assert len(connection.execute(receipts.select()).all()) == 1
    assert (codes(answer.verdict.refusals), answer.deploy.forecast) == (["deploy_fails"], "web_exited")
    assert answer.deploy.rehearsal.outcome is RehearsalOutcome.FAILED
    assert (receipt.allowed, receipt.deploy.rehearsal) == (False, answer.deploy.rehearsal)
    assert "Nothing was built, type-checked or started." not in receipt.not_known
    assert ("rehearsal", "found") in [(rule.id, rule.outcome) for rule in receipt.rules]
    assert any("start" in stage for stage in stages)


def test_nothing_runs_unless_it_is_asked_for_and_nothing_else_refuses(found):
    plain = Control().verify(change(NOTE), return_receipt=True)
    assert plain.deploy.rehearsal is None
    assert "rehearsal" not in [rule.id for rule in plain.receipt.rules]
    refused = Control().verify(change(write("pay.js", STRIPE)), rehearse=True)
    assert (refused.verdict.allowed, refused.deploy.rehearsal, found) == (False, None, [])


def test_the_answer_is_masked_and_outlasts_a_file_and_the_wire(found):
    answer = Control().verify(change(NOTE), rehearse=True, return_receipt=True)
    rehearsal, document = answer.deploy.rehearsal, to_json(answer.receipt)
    assert [page.state for page in rehearsal.pages] == [PageState.OK, PageState.BROKEN, PageState.UNSEEN]
    assert (rehearsal.stages, "No browser" in rehearsal.note) == ([Stage("start", 0.26)], True)
    assert STRIPE not in repr(answer) + document
    assert to_json(from_json(document.encode(), "it")) == document
    [verify] = (rpc for rpc in RPCS if rpc.name == "Verify")
    sent = verify.response_to_proto(answer).SerializeToString()
    assert verify.response_from_proto(sent).deploy.rehearsal == rehearsal


@pytest.mark.parametrize("seconds", [0, -1, 3601, float("nan")], ids=str)
def test_a_time_out_of_range_is_an_error(seconds):
    with pytest.raises(RequestError, match="out of range"):
        Control().verify(change(NOTE), rehearse=True, rehearse_seconds=seconds)


def test_screenshots_stay_in_their_folder_under_names_of_their_own(tmp_path):
    paths = ["/", "/index", "/prices", "/Prices", "/a/b", "/a-b", "/../../x", f"/{STRIPE}", "/" + "é" * 500]
    trial = Trial(pages=[Look(path, 200, screenshot=path.encode()) for path in paths])
    folder, other = tmp_path / "shots", tmp_path / "other"
    folder.mkdir()
    other.write_text("kept")
    (folder / "index.after.png").symlink_to(other)
    rehearsing.save_screenshots(Rehearsed(replace(trial, pages=trial.pages[:1]), trial), folder)
    saved = {file.name: file.read_text("utf-8") for file in folder.iterdir()}
    assert sorted(saved.values()) == sorted(["/", *paths])
    assert (saved["index.before.png"], saved["prices.after.png"], other.read_text()) == (
        "/",
        "/prices",
        "kept",
    )
    assert STRIPE[-12:].lower() not in "".join(saved)


@needs_git
@pytest.mark.parametrize("form", FORMATS)
def test_every_report_tells_of_it(form, found, tmp_path):
    commit(tmp_path, APP)
    (tmp_path / "notes.txt").write_text("A note.\n")
    done = guard("verify", "--worktree", "--rehearse", "--format", form, cwd=tmp_path)
    assert (done.status, "Node 24.1.0" in done.out, STRIPE in done.out) == (0, True, False)


@needs_git
def test_every_app_shares_the_time(found, tmp_path):
    apps = {f"{name}/{path}": text for name in "ab" for path, text in {**APP, "basemodo.toml": ""}.items()}
    commit(tmp_path, apps)
    commit(tmp_path, {"a/notes.txt": "A note.\n", "b/notes.txt": "A note.\n"})
    done = guard("verify", "--git=HEAD^", "--every-app", "--rehearse", "--json", cwd=tmp_path)
    assert [each["deploy"]["rehearsal"]["outcome"] for each in done.json["apps"]] == ["live", "live"]
    assert 300 > found[0] > found[1]


@needs_git
def test_an_app_that_uses_a_workspaces_packages_is_inconclusive(found, tmp_path):
    words = {"words/package.json": '{"name": "words"}', "words/lib.js": "// Words.\n"}
    web = {f"web/{path}": text for path, text in APP.items()}
    commit(tmp_path, {"package.json": '{"workspaces": ["*"]}', **words, **web})
    uses = json.dumps({**json.loads(APP["package.json"]), "dependencies": {"words": "*"}})
    commit(tmp_path, {"web/package.json": uses, "web/step.js": 'import "words/lib.js";\n'})
    done = guard("verify", "--git=HEAD^", "--tree=web", "--rehearse", "--json", cwd=tmp_path)
    assert (done.status, done.json["deploy"]["rehearsal"]["outcome"], found) == (0, "unknown", [])
    assert "rehearsal_inconclusive" in done.codes("warnings")


MISUSES = {
    "seconds alone": (["--rehearse-seconds=5"], "--rehearse is needed"),
    "no sandbox on a server": (
        ["--rehearse", "--sandbox=none", "--server=unix:none"],
        "cannot go with --server",
    ),
    "pictures of every App": (["--rehearse", "--screenshots=x", "--every-app"], "about one App"),
    "no sandbox beside secrets": (["--rehearse", "--sandbox=none"], "pull_request_target"),
}


@pytest.mark.parametrize(("flags", "said"), MISUSES.values(), ids=MISUSES)
def test_flags_that_cannot_be_met_are_errors(flags, said, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request_target")
    done = guard("verify", "--all", *flags, cwd=tmp_path)
    assert (done.status, said in done.err) == (2, True)

"""Both handlers of examples/platform, against a real server and a real repository."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from guard import Guard, Policy
from guard.keys.samples import expand
from guard.server.serve import running
from guard.testing import delete, edit, write
from tests.support.command import ROOT
from tests.support.git import commit
from tests.support.impostor import impostor, nobody
from tests.support.keys import STRIPE
from tests.support.platform import FILES, Platform
from tests.support.tls import certificates

WORKER = write("basemodo.toml", '[[worker]]\nname = "mailer"\ncommand = "node mailer.js"\n')


@pytest.fixture
def platform(handler, address, tmp_path):
    return Platform(handler, address, tmp_path / "app")


def test_what_was_judged_is_what_lands(platform):
    platform.spawns = True
    platform.git("config", "core.autocrlf", "true")
    with platform.tapped() as calls:
        answer = platform.change(
            edit("src/main.js", "3000", "8080"),
            edit("run.sh", "old.js", "src/main.js"),
            delete("old.js"),
            write("año/logo.png", bytes(range(256))),
            write("bin/start", "#!/bin/sh\r\n", executable=True),
            write("__proto__", ""),
        )
    assert answer == {"app": "guestbook", "deploy": platform.head(), "warnings": []}
    [(request, verdict)] = calls
    changes = platform.git("diff-tree", "-r", "-z", platform.base, "main").split("\0")
    landed = {
        path: tuple(about.split()[1:4:2]) for about, path in zip(changes[:-1:2], changes[1::2], strict=True)
    }
    modes = {"run.sh": "100755", "bin/start": "100755", "old.js": "000000"}
    assert len(landed) == 6
    assert landed == {f.path: (modes.get(f.path, "100644"), f.blob_id or "0" * 40) for f in verdict.files}
    assert platform.git("show", "main:src/main.js") == "const port = 8080;\nlisten(port);"
    assert platform.git("log", "-1", "--format=%P %s") == f"{platform.base} Añade algo"
    assert [(f.path, f.symlink) for f in request.base_tree if not f.HasField("data")] == [("latest", True)]
    assert request.live_manifest == FILES["basemodo.toml"]
    assert [time.seconds for time in request.app.recent_changes] == [
        int(platform.git("log", "-1", "--format=%ct", platform.base))
    ]


def test_an_answer_may_pass_grpcs_default_limit(platform):
    body = "a line of text\n" * 300_000
    platform.base = commit(platform.folder, {"large.txt": f"first\n{body}"})
    assert platform.change(edit("large.txt", "first", "1st"))["deploy"] == platform.head()
    assert int(platform.git("cat-file", "-s", "main:large.txt")) == len(f"1st\n{body}")


def test_a_refusal_has_every_reason_and_lands_nothing(platform):
    error = platform.change(edit("src/main.js", "port", "PORT"), write("pay.js", STRIPE))["error"]
    ambiguous, key = refusals = error.pop("refusals")
    assert [refusal["code"] for refusal in refusals] == ["passage_ambiguous", "secret_in_code"]
    assert error == ambiguous
    assert all(error[name] for name in ("code", "message", "fix", "docs", "quotes_app"))
    assert (error["operation"], error["details"]["lines"]) == (0, [1, 2])
    assert (key["path"], key["line"]) == ("pay.js", 1)
    assert STRIPE[8:] not in json.dumps(refusals)
    assert platform.head() == platform.base


def test_a_suggestion_can_be_sent_back(platform):
    suggestion = platform.change(write("./a.js", "1"))["error"]["suggestion"]
    assert suggestion == {"op": "write", "path": "a.js", "content": "1"}


@pytest.mark.parametrize("text", ["{", "null", '{"base": [], "operations": [7, null, {"path": {}}]}'])
def test_malformed_arguments_are_the_guards_to_refuse(platform, text):
    assert "invalid_change" in [refusal["code"] for refusal in platform.send(text)["error"]["refusals"]]


@pytest.mark.parametrize("base", ["main", "--help"])
def test_a_base_is_never_read_by_git(platform, base):
    error = platform.change(write("a.js"), base=base)["error"]
    assert (error["code"], error["details"]) == ("stale_base", {"latest_deploy": platform.base})


def test_a_failed_deploy_may_be_left_behind(platform):
    failed = commit(platform.folder, {"broken.js": "("})
    platform.git("update-ref", "refs/failed/1", failed)
    assert platform.change(write("a.js"))["deploy"] == platform.head()
    assert platform.git("diff", "--name-only", platform.base, "main") == "a.js"


def test_a_charge_lands_only_with_its_approval(platform):
    error = platform.change(WORKER)["error"]
    assert error["details"] == {
        "charges": [{"item": "always_on_app", "monthly_cents": 600, "currency": "USD"}]
    }
    soon = (datetime.now(UTC) + timedelta(minutes=10)).isoformat()
    approval = {"id": "ap1", "app_id": "app-7", "state": "APPROVED", "expires_at": soon}
    platform.facts["app"]["billing"]["approval"] = approval
    assert platform.change(WORKER, approval="ap1")["deploy"] == platform.head()


@pytest.mark.parametrize(
    "guard", [nobody, lambda: impostor(lambda *_: b"")], ids=["guard down", "empty answer"]
)
def test_without_a_verdict_nothing_lands(platform, guard):
    with guard() as platform.address:
        assert platform.change(write("a.js"))["error"]["code"] == "could_not_judge"
    assert platform.head() == platform.base


def test_of_two_changes_on_one_base_one_lands(platform):
    platform.spawns = True
    both_judged = threading.Event()

    def hold():
        if len(calls) >= 2:
            both_judged.set()
        assert both_judged.wait(60)

    with platform.tapped(hold) as calls, ThreadPoolExecutor(2) as pool:
        answers = dict(zip("ab", pool.map(lambda name: platform.change(write(name)), "ab"), strict=True))
    assert [verdict.allowed for _, verdict in calls] == [True, True, False]
    winner, loser = sorted(answers, key=lambda name: "error" in answers[name])
    assert answers[winner]["deploy"] == platform.head()
    error = answers[loser]["error"]
    assert error["code"] == "stale_base"
    assert error["details"] == {"latest_deploy": platform.head(), "still_applies": True, "clashes": []}
    assert platform.git("log", "--format=", "--name-only", f"{platform.base}..main") == winner


def test_a_stale_edit_of_the_same_text_clashes(platform):
    assert "deploy" in platform.change(edit("src/main.js", "3000", "1"), delete("old.js"))
    error = platform.change(edit("src/main.js", "3000", "2"), write("old.js"), write("new.js"))["error"]
    assert (error["details"]["still_applies"], error["details"]["clashes"]) == (
        False,
        ["old.js", "src/main.js"],
    )


def test_tls_and_a_token(platform, tmp_path):
    made, token = certificates(tmp_path), tmp_path / "token"
    token.write_text("open-sesame-" * 3 + "\n")
    files = {"tls_cert": str(made.server_cert), "tls_key": str(made.server_key), "token_file": str(token)}
    with running(Guard(), "127.0.0.1:0", **files) as address:
        platform.address = address.replace("127.0.0.1", "localhost")
        answer = platform.change(write("a.js"), flags=["--tls-ca", made.ca, "--token-file", token])
    assert answer["deploy"] == platform.head()


def test_the_workspace_and_the_agent_reach_the_policy(platform):
    key = write("pay.js", expand("acme_live_{alnum:32}"))
    opens = write("basemodo.toml", 'public_paths = ["/*"]\n')
    with running(Guard(Policy.load(ROOT / "examples/policy")), "127.0.0.1:0") as platform.address:
        platform.facts["app"]["workspace"] = "acme"
        assert "secret_in_code" in [each["code"] for each in platform.change(key)["error"]["refusals"]]
        del platform.facts["app"]["workspace"]
        assert platform.change(key)["error"]["code"] == "could_not_judge"
        platform.facts["app"]["workspace"] = ""
        assert "agent" in platform.change(opens, allow_public=True)["error"]["code"]
        platform.facts["actor"]["agent"] = False
        assert platform.change(opens, allow_public=True)["deploy"] == platform.head()

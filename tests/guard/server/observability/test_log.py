"""The decision log, on files and pipes, sound and broken."""

import json
import os
import re
import resource
import select
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path

import pytest

from guard import (
    MANIFEST,
    Actor,
    ApprovalState,
    Billing,
    ChargeApproval,
    Guard,
    InputError,
    Plan,
    Policy,
    RequestError,
    Role,
)
from guard.engine.watch import Watch
from guard.keys.samples import expand
from guard.server.observability import Observability
from guard.server.observability.decision import Caller, as_line, decision, failure
from guard.server.observability.log import DecisionLog
from guard.testing import APP, NOW, request, write
from tests.support.keys import STRIPE
from tests.support.watched import GUARD, check, free_address, lines, total, watched

MANUAL = Path(__file__).parents[4] / "docs" / "monitoring.md"


@pytest.fixture
def pipe(tmp_path):
    """A named pipe, and its reading end."""
    os.mkfifo(path := tmp_path / "pipe")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
        yield path, reader


def test_a_line_for_each_verdict_and_each_error(tmp_path):
    log = tmp_path / "log"
    log.write_text("{}\n")
    refused = request(write("a", "private words"), write("b", STRIPE), actor=Actor("ann", Role.OWNER))
    as_json = request(change=json.dumps({"base": "d0", "operations": [write("c").to_dict()]}))
    with watched(log) as channel:
        verdicts = [check(channel, each) for each in (refused, b"\xff", as_json)]
    earlier, first, error, second = lines(log)
    assert list(first) == list(json.loads(re.search(r"```json\n(.*?)```", MANUAL.read_text(), re.S)[1]))
    assert datetime.fromisoformat(first.pop("time")).tzinfo
    assert first.pop("duration_ms") > 0
    assert first == {
        "id": verdicts[0].id,
        "app": APP.id,
        "actor": "ann",
        "base": refused.change.base,
        "allowed": False,
        "preflight": False,
        "codes": ["secret_in_code"],
        "warnings": [],
        "waived": [],
        "findings": [
            {
                "code": "secret_in_code",
                "kind": "refusal",
                "path": "b",
                "line": 1,
                "fingerprint": verdicts[0].refusals[0].fingerprint,
                "layer": "default",
            }
        ],
        "paths": ["b", "a"],
        "method": "Check",
        "role": "OWNER",
        "agent": False,
        "files_digest": sha256(
            "".join(f"{f.blob_id} 0 {f.path}\0" for f in verdicts[0].files).encode()
        ).hexdigest(),
        "layers": ["guard.toml"],
        **dict.fromkeys(("workspace", "approval"), ""),
        **{name: [] for name in ("shadow", "shadow_errors", "waivers", "opened", "charges")},
        "policy_digest": GUARD.policy_digest,
    }
    assert (earlier, second["id"], second["base"]) == ({}, verdicts[2].id, "d0")
    assert (error["method"], error["status"], error["allowed"]) == ("Check", "INVALID_ARGUMENT", False)


@pytest.fixture
def layered(tmp_path):
    (tmp_path / "workspaces").mkdir()
    (tmp_path / "guard.toml").write_text(
        '[[custom]]\ncode = "own"\npaths = ["a"]\nmessage = "No."\nfix = "Do not."\n'
        '[rules.protected_paths]\npaths = ["e"]\n'
    )
    (tmp_path / "workspaces/acme.toml").write_text(
        '[[keys]]\nname = "acme"\nprefix = "acme_live_"\nbody = "[A-Za-z0-9]{32}"\n'
        '[rules.protected_paths]\npaths = ["billing/**"]\n'
    )
    return Guard(Policy.load(tmp_path))


def test_each_finding_names_its_layer(tmp_path, layered):
    files = [
        write("a"),
        write("b", f"\n{expand('acme_live_{alnum:32}')}"),
        write("billing/c"),
        write("d", STRIPE),
        write("e"),
    ]
    with watched(tmp_path / "log", guard=layered) as channel:
        check(channel, request(*files, app=replace(APP, workspace="acme")))
    [line] = lines(tmp_path / "log")
    assert {each["path"]: (each["line"], each["layer"]) for each in line["findings"]} == {
        "a": (0, "guard.toml"),
        "b": (2, "workspaces/acme.toml"),
        "billing/c": (0, "workspaces/acme.toml"),
        "d": (1, "default"),
        "e": (0, "guard.toml"),
    }


@pytest.mark.parametrize(
    ("workspace", "preflight"),
    [("acme", False), (None, True), (None, False)],
    ids=["a verdict", "a pre-flight without the Workspace", "an error"],
)
def test_a_policys_own_key_is_masked_in_every_field(tmp_path, layered, workspace, preflight):
    key = expand("acme_live_{alnum:32}")
    facts = {"app": replace(APP, id=key, workspace=workspace), "actor": Actor(key, Role.OWNER)}
    opens = write(MANIFEST, f'public_paths = ["/{key}"]')
    with watched(tmp_path / "log", guard=layered) as channel:
        check(channel, request(write(f"a/{key}"), opens, preflight=preflight, **facts))
    [line] = lines(tmp_path / "log")
    assert line["actor"].startswith("acme_live_")
    assert key[-20:] not in json.dumps(line)


def test_an_errors_line_says_who_and_why_and_fits_a_pipe(tmp_path, layered):
    long = "😀" * 5000
    with watched(tmp_path / "log", guard=layered) as channel:
        check(channel, request(write("a"), app=replace(APP, workspace=None)))
        assert check(channel, b"", method="guard.v1.ControlService/Verify") == "UNIMPLEMENTED"
    forgot, unserved = lines(tmp_path / "log")
    assert (forgot["app"], forgot["actor"], forgot["error"]) == (APP.id, "person-1", RequestError.code)
    assert "lacks app.workspace" in forgot["message"]
    assert (unserved["status"], unserved["app"]) == ("UNIMPLEMENTED", "")
    longest = failure("Check", Caller(layered, long, long, long), "INVALID_ARGUMENT", "bad_request", long, 1)
    assert len(as_line(longest, select.PIPE_BUF)) < select.PIPE_BUF - 100


@pytest.mark.parametrize("letter", ["a", "😀", "\n", "\u2028"])
def test_a_line_fits_a_pipe_and_says_what_it_left_out(letter):
    text = letter * 5000
    operations = [write(f"{number}{letter * 30}") for number in range(200)]
    judged = request(*operations, app=replace(APP, id=text), actor=Actor(text, Role.OWNER))
    long_base = replace(judged, change=replace(judged.change, base=text))
    record = decision("Check", GUARD, long_base, GUARD.check(judged).verdict, 1, Watch().record)
    record["paths"] = [operation.path for operation in operations]
    line = as_line(record, select.PIPE_BUF)
    assert select.PIPE_BUF - 400 < len(line) <= select.PIPE_BUF
    [read] = map(json.loads, line.decode("ascii").splitlines())
    assert read["paths"] == record["paths"][: -read["omitted"]["paths"]]


def test_workers_and_threads_share_a_pipe_without_mixing_lines():
    program = """
import os
from concurrent.futures import ThreadPoolExecutor
from guard.server.observability import log
log.PATIENCE_SECONDS = 30
shared = log.DecisionLog("-")
os.fork(), os.fork()
with ThreadPoolExecutor(4) as pool:
    pool.map(shared.write, [{"id": f"{os.getpid()}/{n}", "paths": ["p" * 99] * 99} for n in range(100)])
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).stdout
    assert len({json.loads(line)["id"] for line in output.splitlines()}) == 400


@pytest.mark.parametrize("fault", ["No space left", "Broken pipe", "not keeping up"])
def test_a_log_that_cannot_be_written_changes_no_verdict(fault, pipe, caplog):
    (path, reader), metrics = pipe, free_address()
    with watched("/dev/full" if fault == "No space left" else path, metrics) as channel:
        if fault == "Broken pipe":
            reader.close()
        elif fault == "not keeping up":
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as other:
                other.write(bytes(2**22))
        for content in ("", STRIPE) * 2:
            assert check(channel, request(write("a", content))).allowed == (not content)
        assert total(metrics, "guard_decision_log_errors_total") == 4
        if fault == "not keeping up":
            reader.read()
            assert check(channel, request(write("a"))).id == json.loads(reader.read())["id"]
    [complaint] = caplog.messages
    assert fault in complaint


def test_half_a_line_spoils_no_line_of_another_worker(tmp_path):
    path, limits = tmp_path / "log", resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(DecisionLog(str(path))) as log, closing(DecisionLog(str(path))) as other:
        log.reopen()
        other.reopen()
        os.truncate(path, 2**26 - 4)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**26, limits[1]))
        try:
            assert not log.write({"id": 1})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert other.write({"id": 2})
        assert log.write({"id": 3})
    assert path.read_bytes().endswith(b'\0{"id":2}\n{"id":3}\n')


def test_workers_whose_writes_fall_short_cut_nothing_of_the_others(tmp_path):
    program = """
import os, resource, sys
from guard.server.observability import log
log.PATIENCE_SECONDS = log._BRIEF_SECONDS = 30
shared = log.DecisionLog(sys.argv[1])
os.fork(), os.fork()
shared.reopen()
for n in range(300):
    room = os.path.getsize(sys.argv[1]) + (500 if n % 2 else 10**9)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    if shared.write({"id": (name := f"{os.getpid()}/{n}"), "paths": ["p" * 999]}):
        os.write(1, f"{name} ".encode())
"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path / "log"], capture_output=True, timeout=60)
    written = done.stdout.decode().split()
    assert 600 <= len(written) < 1200
    assert sorted(line["id"] for line in lines(tmp_path / "log")) == sorted(written)


def test_half_a_line_from_before_the_start_spoils_nothing(tmp_path):
    (path := tmp_path / "log").write_bytes(b'{"id')
    with closing(DecisionLog(str(path))) as log:
        log.reopen()
        assert log.write({"id": 2})
    assert path.read_bytes() == b'{"id\n{"id":2}\n'


def test_rotation_and_a_rotation_that_fails(tmp_path, caplog):
    path = tmp_path / "log"
    with closing(DecisionLog(str(path))) as log:
        log.reopen()
        path.rename(tmp_path / "old")
        path.mkdir()
        log.reopen()
        log.write({"id": 1})
        path.rmdir()
        log.reopen()
        log.write({"id": 2})
    assert (lines(tmp_path / "old"), lines(path)) == ([{"id": 1}], [{"id": 2}])
    assert "Cannot reopen" in caplog.text


@pytest.mark.parametrize("name", [".", "missing/log"])
def test_a_log_that_cannot_be_opened_stops_the_start(tmp_path, name):
    with pytest.raises(InputError, match="Cannot open the decision log"):
        Observability(str(tmp_path / name), None)


def test_a_line_says_what_was_opened_paid_for_waived_and_tried(tmp_path):
    approval = ChargeApproval("ap-1", APP.id, ApprovalState.APPROVED, NOW.replace(year=2030))
    app = replace(APP, workspace="acme", billing=Billing(Plan.WORKSPACE, 3, approval=approval))
    manifest = 'public_paths = ["/hook"]\n[[worker]]\nname = "w"\ncommand = "run"\n'
    policy = (
        '[levels]\nopens_paths = "shadow"\n[[waivers]]\ncode = "secret_in_code"\npaths = ["a"]\nreason = "No"'
    )
    change = write(MANIFEST, manifest), write("a", STRIPE)
    with watched(tmp_path / "log", guard=Guard(Policy(policy))) as channel:
        verdict = check(channel, request(*change, app=app, allow_public=True, approval="ap-1"))
    [line] = lines(tmp_path / "log")
    assert (verdict.allowed, list(verdict.warnings)) == (True, [])
    assert (line["opened"], line["shadow"], line["waivers"]) == (["/hook"], ["opens_paths"], ["guard.toml#1"])
    assert (line["workspace"], line["approval"], line["charges"][0]["monthly_cents"]) == ("acme", "ap-1", 600)

"""Whatever reading an App does to a process, a real server lives and its other calls lose nothing."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from guard import Actor, Client, Control, File, Guard, Policy, Role, ServerError, Watch
from guard.model.plain import plain
from guard.server.readers.pool import MAX_TRIES
from guard.server.readers.seats import Seats
from guard.server.serve import running
from guard.testing import APP, delete, request, write
from guard.wire.control import RPCS, SERVICE
from tests.support import perils
from tests.support.server import channel, eventually, free_address, serve
from tests.support.watched import total

VERIFY = next(rpc for rpc in RPCS if rpc.name == "Verify")
NOTE = write("notes.md", "Hello\n")
PERIL = "perils/a.js"


@contextmanager
def served(folder, *arguments):
    (policy := folder / "guard.toml").write_text('plugins = ["perils"]\n')
    metrics = free_address()
    flags = ("--policy", policy, "--metrics-listen", metrics, "--store", folder / "store.db", *arguments)
    with (
        serve(*flags, env=perils.install(folder)) as server,
        Client(server.address) as client,
        channel(server.address) as open_channel,
    ):
        yield SimpleNamespace(
            **vars(server),
            policy=policy,
            client=client,
            control=client.control,
            stub=open_channel.unary_unary(f"/{SERVICE.full_name}/Verify"),
            deaths=lambda cause: total(metrics, "guard_reader_deaths_total", cause=cause),
        )


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("server"), "--max-reader-seconds", 5) as server:
        yield server


@pytest.fixture
def change(tmp_path):
    """Each test has an App of its own, since the server remembers an App's fatal files."""
    app = replace(APP, id=tmp_path.name)
    return lambda *operations, tree=None: request(*operations, tree=tree or {}, app=app)


def reader_of(answer):
    return next(each.details["pid"] for each in answer.verdict.warnings if each.code == "reader")


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(") ")[2][0] != "Z"


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[1])


@contextmanager
def waiting(server, change, flag, **options):
    """A Verify that is held up inside its reader, and that reader's process id."""
    data = VERIFY.request_to_proto(change(write("order.txt", f"wait {flag}"))).SerializeToString()
    call = server.stub.future(data, **options)
    try:
        eventually(flag.exists)
        yield call, int(flag.read_text())
    finally:
        call.cancel()


def test_a_reader_that_is_killed_in_mid_call_gives_no_yes_and_costs_no_other_call(server, change, tmp_path):
    earlier = server.deaths("crash")
    with (
        waiting(server, change, tmp_path / "one") as (doomed, pid),
        waiting(server, change, tmp_path / "other") as (spared, _),
    ):
        assert server.client.check(change(NOTE)).verdict.allowed
        assert server.client.is_serving()
        os.kill(pid, signal.SIGKILL)
        assert doomed.code().name == "INTERNAL"
        assert "died of signal 9" in doomed.details()
        assert reader_of(server.control.verify(change(NOTE))) != pid
        (tmp_path / "other").unlink()
        assert VERIFY.response_from_proto(spared.result()).verdict.allowed
    assert server.deaths("crash") == earlier + 1
    assert f"A reader died of signal 9 in a call for the App '{tmp_path.name}'." in server.log.read_text()


@pytest.mark.parametrize("how", ["cancelled", "late"])
def test_a_caller_who_leaves_ends_the_reader_and_its_temporary_files(server, change, tmp_path, how):
    server.control.verify(change(NOTE))
    with waiting(server, change, tmp_path / "flag", timeout=2 if how == "late" else None) as (call, pid):
        if how == "cancelled":
            call.cancel()
        eventually(lambda: not is_running(pid))
        eventually(lambda: not (tmp_path / "flag.scratch").exists())
    assert server.control.verify(change(NOTE)).verdict.allowed


@pytest.mark.parametrize(("order", "cause"), [("crash", "crash"), ("swell", "memory"), ("spin", "time")])
def test_a_fatal_file_in_the_base_locks_no_app_out(server, change, order, cause):
    tree, earlier = {PERIL: order}, server.deaths(cause)
    answer = server.control.verify(change(NOTE, tree=tree))
    assert answer.verdict.allowed
    assert [note.path for note in answer.contract.unknown.items] == [PERIL]
    assert f"on '{PERIL}'" in server.log.read_text()
    deaths = server.deaths(cause)
    assert deaths > earlier
    for repair in (delete(PERIL), write(PERIL, "export {};\n")):
        assert server.control.verify(change(repair, tree=tree)).verdict.allowed
    assert server.deaths(cause) == deaths


def test_a_fatal_file_that_the_change_writes_gets_no_yes(server, change):
    verdict = server.control.verify(change(write(PERIL, "crash"))).verdict
    assert [(each.code, each.path) for each in verdict.refusals] == [("contract_unverified", PERIL)]
    with pytest.raises(ServerError, match=f"read {PERIL} died"):
        server.control.verify(change(write(PERIL, "crash")), strictness="relaxed")


def test_one_apps_fatal_file_is_still_tried_for_another(server, change):
    earlier = server.deaths("crash")
    server.control.verify(change(NOTE, tree={PERIL: "crash twice"}))
    server.control.verify(request(NOTE, tree={PERIL: "crash twice"}))
    assert server.deaths("crash") == earlier + 2


def test_many_fatal_files_are_worked_off_over_several_calls(server, change):
    sent = change(NOTE, tree={f"perils/{n}.js": f"crash {n}" for n in range(MAX_TRIES + 1)})
    with pytest.raises(ServerError, match="Try again"):
        server.control.verify(sent)
    assert server.control.verify(sent).contract.unknown.total == MAX_TRIES + 1


def test_a_cap_that_no_file_is_to_blame_for_is_an_error_that_names_its_flag(change):
    with (
        running(Guard(rules=[perils.Perils]), "127.0.0.1:0", max_reader_seconds=1) as address,
        Client(address) as client,
    ):
        for order, flag in (("swell", "bytes"), ("spin", "seconds")):
            with pytest.raises(ServerError, match=f"--max-reader-{flag}") as caught:
                client.control.verify(change(write("order.txt", order)))
            assert caught.value.status == "RESOURCE_EXHAUSTED"


def test_budget_and_intents_read_the_code_in_a_reader_too(server, tmp_path):
    """Each has an App of its own, with a file that kills whichever process surveys it."""
    tree, actor = {PERIL: File(b"crash")}, Actor("ana", Role.OWNER)
    earlier = server.deaths("crash")
    assert server.control.budget(tree).unknown.total == 1
    assert server.control.intents.declare(tmp_path.name, actor, "Edit", [PERIL], tree=tree).blast
    assert server.deaths("crash") == earlier + 2


def test_an_app_goes_back_to_the_reader_that_knows_it(server, change):
    calls = [change(NOTE), request(NOTE, app=replace(APP, id="a neighbour"))]
    first = [reader_of(server.control.verify(each)) for each in calls]
    assert len(set(first)) == 2
    assert [reader_of(server.control.verify(each)) for each in (calls[1], *calls)] == [first[1], *first]


def test_an_idle_reader_or_the_forker_may_be_killed(server, change):
    for victim in (lambda pid: pid, parent_of):
        pid = victim(reader_of(server.control.verify(change(NOTE))))
        os.kill(pid, signal.SIGKILL)
        eventually(lambda pid=pid: not is_running(pid))
        assert server.control.verify(change(NOTE)).verdict.allowed


def test_a_reload_keeps_the_readers_and_a_drain_waits_for_them(tmp_path, change):
    with served(tmp_path) as server, waiting(server, change, tmp_path / "flag") as (call, pid):
        other = reader_of(server.control.verify(change(NOTE)))
        server.policy.write_text('plugins = ["perils"]\n[levels]\nreader = "refuse"\n')
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: "reloaded" in server.log.read_text())
        [refusal] = server.control.verify(change(NOTE)).verdict.refusals
        assert refusal.details["pid"] == other
        family = [pid, other, parent_of(pid)]
        # A service manager signals them all.
        for each in (server.process.pid, *family):
            os.kill(each, signal.SIGTERM)
        (tmp_path / "flag").unlink()
        assert VERIFY.response_from_proto(call.result()).verdict.allowed
        assert server.process.wait(30) == 0
        assert not any(map(is_running, family))


def test_no_reader_outlives_a_server_that_is_killed(tmp_path, change):
    with served(tmp_path) as server, waiting(server, change, tmp_path / "flag") as (_, pid):
        forker = parent_of(pid)
        server.process.kill()
        eventually(lambda: not is_running(pid) and not is_running(forker))


def test_a_reader_judges_by_the_same_layers_as_the_library(tmp_path):
    (tmp_path / "workspaces").mkdir()
    (tmp_path / "guard.toml").write_text('[levels]\nno_notes = "warn"\n')
    rule = '[[custom]]\ncode = "no_notes"\npaths = ["*.md"]\nmessage = "No notes."\nfix = "Leave it out."\n'
    (tmp_path / "workspaces/acme.toml").write_text(rule)
    guard = Guard(Policy.load(tmp_path))
    with running(guard, "127.0.0.1:0") as address, Client(address) as client:
        for workspace, found in (("acme", ["no_notes"]), ("other", []), ("", [])):
            sent = request(NOTE, app=replace(APP, workspace=workspace))
            there, here = (control.verify(sent).verdict for control in (client.control, Control(guard)))
            assert [each.code for each in there.warnings] == found
            assert plain(replace(there, id="")) == plain(replace(here, id=""))


def test_a_free_seat_goes_to_the_app_that_has_fewest():
    seats, order, asked = Seats(2), [], {app: threading.Event() for app in ("busy", "quiet")}

    def sit(app):
        with seats.taken(app, Watch(lambda: asked[app].set())):
            order.append(app)

    with ThreadPoolExecutor(2) as threads, seats.taken("busy", Watch()):
        with seats.taken("busy", Watch()):
            calls = []
            for app, event in asked.items():
                calls.append(threads.submit(sit, app))
                assert event.wait(30)
        for call in calls:
            call.result(30)
    assert order == ["quiet", "busy"]

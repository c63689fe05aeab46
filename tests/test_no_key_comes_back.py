"""Plants keys wherever a caller can put text, and looks for any 8 secret characters in what comes back."""

import json
import os
import random
import traceback
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

import pytest

from guard import (
    MANIFEST,
    Actor,
    ApprovalState,
    Billing,
    ChargeApproval,
    Client,
    Control,
    Deploy,
    DeployState,
    File,
    Guard,
    GuardError,
    Operation,
    Plan,
    Policy,
    Role,
)
from guard.control.memory.note import NoteType
from guard.keys import mask
from guard.server.serve import running
from guard.testing import APP, NOW, delete, edit, request, write
from guard.wire import request_from_json
from tests.guard.agent.test_tools import Agent
from tests.support.command import guard
from tests.support.git import commit, lay, needs_git
from tests.support.leaks import PLANTED, Planted
from tests.support.server import CHECK_ONLY, serve
from tests.support.storage import STORAGES
from tests.support.watched import check, collector, free_address, lines, scrape, spans, watched

GUARD = Guard()
PEM = Planted.of(
    "pem",
    "-----BEGIN PRIVATE KEY-----\nMIIEvQ{base64:58}\n" + "{base64:64}\n" * 6 + "-----END PRIVATE KEY-----\n",
)
WORKER = '[[worker]]\nname = "w"\ncommand = "run"\n'
each_kind = pytest.mark.parametrize("key", PLANTED, ids=lambda key: key.name)
# Where a key is put matters here more than its kind, and each kind takes hundreds of checks.
some_kinds = pytest.mark.parametrize("key", random.Random(3).sample(PLANTED, 12), ids=lambda key: key.name)


def answer(call, *arguments):
    try:
        return repr(call(*arguments))
    except GuardError as error:
        return repr(error) + "".join(traceback.format_exception(error))


def assert_hidden(key, outputs):
    for number, output in enumerate(outputs):
        assert not key.leaked(output), f"case {number}: {output[:1500]}"


def judged(requests):
    return (answer(GUARD.check, each) for each in requests)


def forms_of(key):
    """The plain key and one other form: the kinds share the rest out among them."""
    return [key.text, key.forms[1 + PLANTED.index(key) % 4]]


def tomls(text):
    quoted = json.dumps(text)
    yield from (f"{text}\n", f"{text} = 1\n{text} = 2\n", f"[{text}]\n[{text}]\n", f"name = {text}\n")
    yield from (
        f"{quoted} = 1\n",
        f"[web]\n{quoted} = 1\n",
        f"{quoted} = 1\n{quoted} = 2\n",
        f"a = {quoted[:-1]}",
    )
    yield from (f"name = {quoted}\n", f"public_paths = [{quoted}, {json.dumps('/' + text)}]\n")
    yield f"[network]\nallow = [{quoted}]\n[build]\nnode = {quoted}\n"
    yield f"[[cron]]\nname = {quoted}\nschedule = {quoted}\ntimezone = {quoted}\ntimeout = {quoted}\n" * 2
    yield f"plugins = [{quoted}]\n"
    yield f"[levels]\n{quoted} = 'off'\n[rules.{quoted}]\n"
    yield f"[[waivers]]\ncode = {quoted}\nreason = {quoted}\npaths = [{quoted}]\n"


def in_files(text):
    line = f"value = '{text}' # note\n"
    yield request(write("a", line), tree={"b": line})
    yield request(write("a", line.encode()), write("b", f"password = 'q7Zr2mK9x4' {line}"))
    yield request(edit("a", line.replace("note", "nose"), "x"), edit("a", f" {line}", "x"), tree={"a": line})
    yield request(edit("a", "note", "x"), tree={"a": f"{line}other # note\n"})
    yield request(edit("a", "x", text), edit("a", "  y\n", text), tree={"a": "x\nx\n\ty\n"})
    yield request(Operation("write", "a", base64=text + "!"), Operation(text, "a"))
    for path in (text, f"/{text}", f"a//{text}/", f"..\\{text}", f"{'é' * 4400}/{text}"):
        yield request(write(path), write(f"{path}/a"), delete(f"{path}.b"), edit(f"{path}.c", "a", "b"))
    yield request(delete(text), tree={text: "a"})
    yield request(edit(text, "a", "b"), tree={text: File()})
    for toml in tomls(text):
        yield request(write(MANIFEST, toml))
    yield request(
        write(MANIFEST, "public_paths = ['/*']"), live_manifest=f"public_paths = [{json.dumps('/' + text)}]"
    )


def in_facts(text):
    one, quoted = write("a"), json.dumps(text)
    yield from (request(one, **{name: text}) for name in ("description", "base", "approval"))
    for change in (
        f"{{{quoted}: 1, {quoted}: 1}}",
        f'{{"base": "d2", "operations": [{{{quoted}: 1}}]}}',
        text,
    ):
        yield request(change=change)
    yield request(one, app=replace(APP, id=text, name=""), actor=Actor(text, Role.MEMBER))
    yield request(one, app=replace(APP, name=text, github_repository=text))
    yield request(one, app=replace(APP, deploys=(Deploy(text, DeployState.LIVE), *APP.deploys)))
    for state in ApprovalState:
        approval = ChargeApproval(text, APP.id, state, NOW + timedelta(hours=1), f"https://a.test/{text}")
        app = replace(APP, billing=Billing(Plan.PRO, 99, 0, approval))
        yield request(write(MANIFEST, WORKER), app=app, approval=text)


def request_files(text):
    quoted, twice = json.dumps(text), [{"path": f"{'a' * 180}/{text}"}] * 2
    documents = [{text: 1}, {"app": {text: 1}}, {"now": text}, {"actor": {"role": text}}]
    yield from map(json.dumps, [*documents, {"change": {}, "base_tree": twice}])
    yield from (f"{{{quoted}: 1, {quoted}: 1}}", text)


@some_kinds
def test_in_any_field(key):
    for text in forms_of(key):
        assert_hidden(key, judged([*in_files(text), *in_facts(text)]))
        assert_hidden(key, (answer(request_from_json, data.encode(), text) for data in request_files(text)))


@some_kinds
def test_in_a_policy(key):
    for text in forms_of(key):
        assert_hidden(key, (answer(lambda toml: Guard(Policy(toml)), toml) for toml in tomls(text)))
    assert_hidden(key, [answer(Policy.load, key.text), answer(Policy, " " * 2**21, key.text)])


@each_kind
def test_split_by_an_earlier_edit(key):
    for text in forms_of(key):
        middle = len(text) // 2
        passage = text[middle - 8 : middle + 8]
        split = edit("a", passage, f"{passage[:8]} here {passage[8:]}")
        failing = [edit("a", "  here  ", "x"), edit("a", "e", "x")]
        requests = [
            request(split, *failing, tree={"a": text}),
            request(write("a", text), split, *failing),
            request(edit("a", "@", text), split, *failing, tree={"a": "@"}),
            request(edit("a", text, "x"), tree={"a": f"{text[:2]} {text[2:]}"}),
        ]
        assert_hidden(key, judged(requests))


@each_kind
def test_beside_or_glued_to_another(key):
    """Each kind meets each joint, and has its own kind beyond one of them."""
    chance = random.Random(key.name)
    joints = chance.sample(["", " ", "_", "\\n"], 4)
    for other, joint in zip([key, *chance.sample(PLANTED, 3)], joints, strict=True):
        second = Planted(other.name, other.other, other.text)
        text = key.text + joint + second.text
        requests = [
            request(write("a", f"password = 'q7Zr2mK9x4' {text}")),
            request(edit("a", "here", "x"), tree={"a": f"here {text} here"}),
            request(write("a"), base=text),
        ]
        outputs = list(judged(requests))
        assert_hidden(key, outputs)
        assert_hidden(second, outputs)


@pytest.mark.parametrize("storage", STORAGES)
def test_however_it_is_stored(storage):
    for key in (PEM, PLANTED[0]):
        name, data = STORAGES[storage](key.text)
        middle = len(data) // 2
        marked = data[:middle] + data[middle:].replace(b"\n", b"\n\n", 1)
        near = data[middle : middle + 30].decode("latin-1")
        requests = [
            request(write(name, data), tree={"old": data}),
            request(edit(name, near + "?", "x"), edit(name, "e", "x"), tree={name: data}),
            request(edit(name, near + "?", "x"), tree={name: marked}),
        ]
        assert_hidden(key, judged(requests))


@pytest.mark.parametrize("form", range(5))
def test_at_every_column_around_a_cut(form):
    key = PLANTED[0]
    text = key.forms[form]
    for cut in (200, 400, 2000):
        gaps = [" " * gap for gap in range(cut - len(text) - 10, cut + 2)]
        tree = {f"{len(gap)}": f"{text}{gap}here{gap}{text}\nhere" for gap in gaps}
        assert_hidden(key, judged(request(edit(path, "here", "x"), tree={path: tree[path]}) for path in tree))
    for cut in (4496, 6 * 1024):
        leads = range(cut - len(text) - 30, cut, 3)
        assert_hidden(key, judged(request(write("a"), base=" " * lead + text) for lead in leads))


def test_from_the_server_and_in_its_log():
    keys = [PEM, *random.Random(0).sample(PLANTED, 2)]
    with serve(CHECK_ONLY) as server, Client(server.address) as client:
        for key, text in zip(keys, (PEM.text, keys[1].text, keys[2].forms[2]), strict=True):
            assert_hidden(key, (answer(client.check, each) for each in [*in_files(text), *in_facts(text)]))
        for key in keys:
            assert_hidden(key, [server.log.read_text()])


@pytest.mark.parametrize("key", [PEM, random.Random(2).choice(PLANTED)], ids=lambda key: key.name)
def test_in_the_decision_log_the_metrics_and_the_traces(key, tmp_path, caplog):
    log, metrics, word = tmp_path / "log", free_address(), key.forms[1]
    requests = [each for text in key.forms[::2] for each in (*in_files(text), *in_facts(text))]
    requests += [request(write("a"), base=" " * lead + key.text) for lead in range(40, 80, 4)]
    requests += [request(write("a", "private words"), description="private words")]
    headers = [("traceparent", f"00-{'1' * 32}-{'2' * 16}-01"), ("tracestate", f"a={word[:200].strip('=')}")]
    with (
        collector() as (variables, exports),
        patch.dict(os.environ, variables),
        watched(log, metrics) as channel,
    ):
        for each in requests:
            check(channel, each, metadata=headers)
        check(channel, b"", f"{word}/{word}")
        scraped = scrape(metrics)
    assert len(spans(exports)) == len(requests) + 1
    assert len(lines(log)) > len(requests) / 2
    outputs = [log.read_text(), scraped, repr(exports), caplog.text]
    assert_hidden(key, outputs)
    assert "private words" not in "".join(outputs)


@pytest.mark.parametrize("key", [PEM, *random.Random(1).sample(PLANTED, 3)], ids=lambda key: key.name)
@pytest.mark.parametrize("form", [(), ("--json",)])
def test_from_the_command(key, form, tmp_path):
    text = key.text
    name = "a" if "/" in text else text[:250]
    (tmp_path / name).write_text(text)
    operations = [write(text, text).to_dict(), edit("a", text + "?", "x").to_dict()]
    flags = (
        "--tree",
        "--app",
        "--base",
        "--description",
        "--approval",
        "--facts",
        "--live-manifest",
        "--policy",
    )
    commands = [("check", f"{flag}={text}") for flag in (*flags, "--request", "--allow-public")]
    commands += [("check",), ("check", "--", text), ("check", "-", text), (text,), ("rules", text)]
    runs = [guard(words[0], *form, *words[1:], stdin=operations, cwd=tmp_path) for words in commands]
    runs += [guard("check", *form, "--request", "-", stdin=data) for data in request_files(text)]
    assert_hidden(key, (run.out + run.err for run in runs))


def test_without_masking_every_form_is_seen(monkeypatch):
    monkeypatch.setattr(mask, "_render", lambda text, _spans, start, end: text[start:end])
    for key in PLANTED:
        assert all(map(key.leaked, judged(request(write("a"), base=text) for text in key.forms))), key.name


OWN_KIND = '[[keys]]\nname = "acme"\nprefix = "acme_live_"\nbody = "[A-Za-z0-9]{32}"\n'
OWN = Planted.of("acme", "acme_live_{alnum:32}")
LAYERS = ["guard.toml", "plans/PRO.toml", "workspaces/acme.toml", "apps/shop.toml"]


def control_calls(control, text):
    """Answers, each to a call that names only the App's id and has the text wherever it can."""
    ana, intents, memory = Actor("ana", Role.OWNER), control.intents, control.memory
    app = replace(APP, id="shop", workspace="", billing=Billing())
    tree = {MANIFEST: File(f'public_paths = ["/{text}"]'.encode()), f"{text}.js": File(b"")}
    yield answer(lambda: intents.declare("shop", ana, f"Rotate {text}", ["a.js"], tree=tree))
    yield answer(intents.declare, "shop", ana, "Work", [text])
    yield answer(intents.declare, "shop", Actor(text, Role.OWNER), "Work", ["b.js"])
    yield answer(intents.list, "shop", ana)
    yield answer(memory.add, "shop", ana, f"It is {text}", ["a.js"], NoteType.NOTE)
    yield answer(memory.add, "shop", ana, "Mind it", [text], NoteType.NOTE)
    yield answer(memory.refresh, "shop", ana, tree)
    for call in (intents.get, memory.get, memory.search, control.receipts.get):
        yield answer(call, "shop", ana, text)
    yield answer(lambda: control.blast([f"{text}.js", text], tree, app=replace(app, workspace="acme")))
    change = request(write("a.js"), description=text, app=replace(app, workspace=None), preflight=True)
    verified = control.verify(change, return_receipt=True)
    yield repr(verified)
    yield answer(control.claims, verified.receipt, f"Updated {text}.js. No secrets but {text}.")


@pytest.mark.parametrize("layer", LAYERS)
def test_a_policys_own_key_is_neither_answered_nor_stored(layer, tmp_path):
    lay(tmp_path / "policy", {"guard.toml": "#\n", layer: OWN_KIND})
    with Control(Guard(Policy.load(tmp_path / "policy")), store=str(tmp_path / "store.db")) as control:
        assert_hidden(OWN, control_calls(control, OWN.text))
    assert_hidden(OWN, [(tmp_path / "store.db").read_text("latin-1")])
    assert mask.mask(OWN.text) == OWN.text, "The kind outlasted its calls."


def test_a_workspaces_own_key_is_hidden_in_a_servers_readers_too(tmp_path):
    lay(tmp_path / "policy", {"guard.toml": "#\n", "workspaces/acme.toml": OWN_KIND})
    layered, store = Guard(Policy.load(tmp_path / "policy")), str(tmp_path / "store.db")
    with running(layered, "127.0.0.1:0", store=store) as address, Client(address) as client:
        assert_hidden(OWN, control_calls(client.control, OWN.text))
    assert_hidden(OWN, [(tmp_path / "store.db").read_text("latin-1")])


def test_another_workspaces_kind_is_no_key_where_the_workspace_is_named(tmp_path):
    lay(tmp_path, {"guard.toml": "#\n", "workspaces/acme.toml": OWN_KIND})
    control, path = Control(Guard(Policy.load(tmp_path))), f"{OWN.text}.js"
    assert path in repr(control.blast([path], {path: File(b"")}, app=replace(APP, workspace="other")))


@needs_git
def test_an_apps_own_key_from_the_command_the_hook_and_the_tools(tmp_path):
    text = OWN.text
    commit(tmp_path, {"guard.toml": OWN_KIND, "a.js": ""})
    commands = [
        (text,),
        ("check", "--git", text),
        ("check", "--all", f"--{text}"),
        ("check", "--all", "--facts", text),
        ("verify", "--worktree", "--description", text),
        ("intent", "declare", "--purpose", text, "--allow", "b.js"),
        ("intent", "declare", "--purpose", text, "--allow", "b.js", "--store", "named.db"),
        ("intent", "list", "--actor", text),
        ("memory", "get", text),
        ("receipt", text),
        ("blast", text),
    ]
    runs = [guard(*words, cwd=tmp_path) for words in commands]
    runs.append(hook := guard("hook", stdin=f'{{"tool_input": "{text}"', cwd=tmp_path))
    assert hook.status == 2
    agent = Agent(tmp_path)
    answers = [
        agent.ask("start_change", paths=["a.js"], purpose=text),
        agent.ask("verify_change", intent_id=text),
        agent.ask("memory", paths=["a.js"], add=text),
        agent.ask(text),
    ]
    stores = [file.read_text("latin-1") for file in tmp_path.rglob("*.db")]
    assert len(stores) == 2
    assert_hidden(OWN, [*(run.out + run.err for run in runs), *map(repr, answers), *stores])

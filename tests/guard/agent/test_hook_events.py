"""`guard hook` at a stop and before a Change, in each editor's form, and with events that are broken."""

import json
import random
from codecs import BOM_UTF8

import pytest

from tests.support.command import guard
from tests.support.git import commit, lay, needs_git
from tests.support.keys import STRIPE
from tests.support.mends import use_speller

pytestmark = needs_git

APP = {
    "main.js": 'import { price } from "./shop.js";\nconsole.log(price);\n',
    "shop.js": "export const price = 5;\n",
}
WRITE = {"file_path": "pay.js", "content": f'a;\n"{STRIPE}"'}
STOP = {"hook_event_name": "Stop", "stop_hook_active": False}
CURSORS_STOP = {"hook_event_name": "stop", "status": "completed", "loop_count": 0}


@pytest.fixture
def app(tmp_path):
    commit(tmp_path / "shop", APP)
    return tmp_path / "shop"


def before(tool, given, name="PreToolUse"):
    return {"hook_event_name": name, "tool_name": tool, "tool_input": given}


def hook(app, event):
    done = guard("hook", stdin=event, cwd=app)
    assert done.status == 0
    assert STRIPE[-12:] not in done.out + done.err
    return json.loads(done.out or "{}")


def test_a_sound_tree_stops_in_silence(app):
    assert hook(app, STOP) == {}
    lay(app, {"shop.js": "export const price = 6;\n"})
    assert hook(app, STOP) == hook(app, CURSORS_STOP) == {}


def test_a_broken_tree_is_sent_back_once(app):
    lay(app, {"shop.js": None, "src/pay.js": STRIPE})
    said = hook(app / "src", STOP)
    assert (said["decision"], "broken_import" in said["reason"]) == ("block", True)
    assert hook(app, CURSORS_STOP) == {"followup_message": said["reason"]}
    for again in ({**STOP, "stop_hook_active": True}, {"hook_event_name": "Stop"}):
        assert list(hook(app, again)) == ["systemMessage"]
    assert (
        hook(app, {**CURSORS_STOP, "loop_count": 1}) == hook(app, {**CURSORS_STOP, "status": "aborted"}) == {}
    )


def test_a_stop_that_cannot_be_judged_is_told_and_not_blocked(app, tmp_path):
    commit(app, {"guard.toml": "[levels"})
    assert list(hook(app, STOP)) == list(hook(tmp_path, STOP)) == ["systemMessage"]


def test_the_change_tool(app):
    (app / ".basemodo").mkdir()
    (app / ".basemodo/app.json").write_text('{"app": "shop", "deploy": "d1"}')
    broken = {"base": "d1", "description": "Tidy", "operations": [{"op": "delete", "path": "shop.js"}]}
    sound = {**broken, "operations": [{"op": "write", "path": "a.txt", "content": "a\n"}]}
    said = hook(app, before("mcp__basemodo__change", broken))["hookSpecificOutput"]
    assert (said["permissionDecision"], "broken_import" in said["permissionDecisionReason"]) == ("deny", True)
    assert hook(app, before("MCP:change", json.dumps(broken), "preToolUse"))["permission"] == "deny"
    assert hook(app, before("mcp__basemodo__change", sound)) == {}
    assert hook(app, before("mcp__calendar__change", {"day": 1})) == {}
    assert hook(app, before("mcp__guard__verify_change", broken)) == {}


def test_cursor_gives_its_workspace_after_a_byte_order_mark(app, tmp_path):
    event = {**before("Write", {**WRITE, "file_path": str(app / "pay.js")}, "preToolUse"), "cwd": ""}
    said = hook(tmp_path, BOM_UTF8 + json.dumps({**event, "workspace_roots": [str(app)]}).encode())
    assert (said["permission"], '"path": "pay.js"' in said["agent_message"]) == ("deny", True)


def test_other_events_and_tools_get_no_answer(app):
    assert hook(app, before("Write", WRITE, "PostToolUse")) == hook(app, before("Read", WRITE)) == {}


def test_a_call_that_cannot_be_read_is_denied_only_for_a_key(app):
    assert list(hook(app, before("Write", {"text": "a"}))) == ["systemMessage"]
    said = hook(app, before("Write", {"text": f"a\n{STRIPE}"}))
    assert said["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    ("event", "status"),
    [
        (before("Write", WRITE), 2),
        (before("Write", {}), 1),
        ({**STOP, "last_assistant_message": json.dumps(before("Write", WRITE))}, 1),
    ],
    ids=["a key", "no key", "a stop"],
)
def test_what_is_no_json_blocks_only_a_tool_with_a_key(app, event, status):
    done = guard("hook", stdin=json.dumps(event)[:-1], cwd=app)
    assert (done.status, done.out, "not JSON" in done.err) == (status, "", True)
    assert STRIPE[-12:] not in done.err


ODD = [None, True, -1, 1e308, "", "\0", "\ud800", "/", "..", "a" * 5000, STRIPE, [], [[]], {}, {"a": None}]
EVENTS = [
    STOP,
    CURSORS_STOP,
    before("Write", WRITE),
    before("Delete", {"file_path": "shop.js"}, "preToolUse"),
    before("MultiEdit", {"file_path": "shop.js", "edits": [{"old_string": "5", "new_string": STRIPE}]}),
    before("NotebookEdit", {"notebook_path": "shop.js", "cell_id": "c", "new_source": STRIPE}),
    before("apply_patch", {"command": f"*** Update File: shop.js\n*** Move to: b\n@@\n-a\n+{STRIPE}\n"}),
    before("mcp__basemodo__change", {"operations": [{"op": "write", "path": "a.js", "content": STRIPE}]}),
]


def mangled(value, rng):
    if rng.random() < 0.12:
        return rng.choice(ODD)
    if isinstance(value, dict):
        return {name: mangled(each, rng) for name, each in value.items() if rng.random() > 0.05}
    return [mangled(each, rng) for each in value] if isinstance(value, list) else value


def test_no_mangled_event_crashes_allows_repeats_a_key_or_blocks_a_stop(app):
    rng = random.Random(1)
    for _ in range(100):
        event = rng.choice(EVENTS)
        data = json.dumps(mangled({**event, "cwd": str(app)}, rng)).encode()
        if rng.random() < 0.15:
            data = data[: rng.randrange(len(data))] + rng.choice([b"", b"\xff", b"[" * 5000])
        done = guard("hook", "--tree", app, stdin=data, cwd=app)
        said = done.out + done.err
        assert done.status in ((0, 1) if event in (STOP, CURSORS_STOP) else (0, 1, 2)), data
        assert not any(word in said for word in ("Traceback", '"allow"', STRIPE[-12:])), data
        assert isinstance(json.loads(done.out or "{}"), dict)


@pytest.mark.parametrize("name", ["a" * 300, "a\0b", "a\ud800"], ids=["long", "nul", "surrogate"])
def test_a_name_that_no_file_can_have_does_not_hide_the_rest_of_a_patch(app, name):
    markers = "+<<<<<<< HEAD\n+a\n+=======\n+b\n+>>>>>>> main\n"
    patch = f"*** Add File: {name}\n+a\n*** Add File: b.js\n{markers}"
    assert "conflict_markers" in json.dumps(hook(app, before("apply_patch", {"command": patch})))


def test_edits_that_double_a_file_are_given_up_on(app):
    edits = [{"old_string": "e", "new_string": "ee", "replace_all": True}] * 60
    said = hook(app, before("MultiEdit", {"file_path": "shop.js", "edits": edits}))
    assert "too much work" in json.dumps(said)


@pytest.mark.parametrize(("lines", "is_given"), [(1, True), (999, False)], ids=["short", "long"])
def test_a_denial_gives_operations_that_are_short(app, monkeypatch, lines, is_given):
    use_speller(monkeypatch)
    change = {
        "description": "Add",
        "operations": [{"op": "write", "path": "a.txt", "content": "teh\n" * lines}],
    }
    denial = hook(app, before("mcp__basemodo__change", change))["hookSpecificOutput"]
    (app / "a.txt").write_text("teh\n" * lines)
    mend = json.dumps([{"op": "edit", "path": "a.txt", "passage": "teh\n", "replacement": "the\n"}])
    for said in (denial["permissionDecisionReason"], hook(app, STOP)["reason"]):
        assert said.endswith(f"\n{mend}") if is_given else "_change" in said
        assert len(said) < 1000

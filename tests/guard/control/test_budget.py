from dataclasses import replace
from datetime import timedelta

from guard import Actor, Control, File, Guard, Headroom, Policy, Role
from guard.testing import APP, NOW
from tests.support.command import guard

TREE = {"a.js": File(b'import "./gone.js";\n'), "unsent.js": File()}
WORKER = '[[worker]]\nname = "mailer"\ncommand = "node a.js"\n'


def ago(*minutes):
    return replace(APP, recent_changes=[NOW - timedelta(minutes=each) for each in minutes])


def test_the_headroom_follows_the_policy_and_the_facts():
    control = Control(Guard(Policy("[rules.change_size]\nmax_files = 10")))
    budget = control.budget(TREE, app=ago(5, 59, 60), live_manifest=WORKER, now=NOW)
    assert (budget.edit_allowed, budget.files, budget.bytes.left) == (True, Headroom(10, 0, 10), 2 * 1024**2)
    assert (budget.changes, budget.always_on_apps) == (Headroom(30, 2, 28), Headroom(3, 1, 2))
    assert budget.findings == {"broken_import": 1, "nothing_detected": 1}
    assert [each.path for each in budget.unknown.items] == ["unsent.js"]


def test_a_headroom_without_its_facts_is_not_made_up():
    budget = Control().budget(TREE)
    assert (budget.changes, budget.always_on_apps) == (None, None)


def test_it_says_what_each_strictness_would_refuse():
    relaxed, ci, strict = (
        Control().budget({}, strictness=s).would_refuse for s in ("relaxed", "ci", "strict")
    )
    assert (relaxed, "broken_import" in ci) == (["data_loss", "secret_in_browser"], True)
    assert set(strict) - set(ci) == {"checks_weakened", "import_cycle", "too_complex"}


def test_when_no_change_could_land_it_says_what_to_do():
    budget = Control().budget(TREE, app=ago(*range(31)), now=NOW)
    assert (budget.edit_allowed, budget.changes) == (False, Headroom(30, 31, 0))
    assert "1,860 s" in budget.next
    assert "acme/crm" in Control().budget(TREE, app=replace(APP, github_repository="acme/crm")).next


def test_a_stranger_learns_nothing():
    budget = Control().budget(TREE, app=APP, actor=Actor("x", Role.NONE))
    assert (budget.edit_allowed, budget.files, budget.findings) == (False, None, {})


def test_the_command_exits_1_when_no_change_could_land(tmp_path):
    (tmp_path / "facts.json").write_text('{"app": {"github_repository": "acme/crm"}}')
    done = guard("budget", "--tree", "examples/shop", "--facts", tmp_path / "facts.json", "--json")
    assert (done.status, done.json["edit_allowed"], done.json["files"]["left"]) == (1, False, 200)

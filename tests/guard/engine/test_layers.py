"""A folder of layers, its locks, and the level `shadow`."""

import pickle
from dataclasses import replace

import pytest

from guard import (
    AddsUp,
    Billing,
    Code,
    Control,
    Guard,
    Plan,
    Policy,
    PolicyError,
    RequestError,
    Rule,
    Settings,
    Watch,
)
from guard.keys.samples import expand
from guard.testing import APP, codes, request, write
from tests.support.keys import STRIPE

cases = pytest.mark.parametrize
OWN = '[[custom]]\ncode = "own"\npaths = ["a"]\nmessage = "No."\nfix = "Do not."\n'
WAIVER = '[[waivers]]\ncode = "{}"\npaths = ["*"]\nreason = "Trust me"\n'
ACME = replace(APP, workspace="acme", billing=Billing(Plan.PRO, 0))
RELAXATIONS = [
    '[levels]\nsecret_in_code = "warn"',
    '[levels]\nsecret_in_code = "shadow"',
    WAIVER.format("secret_in_code"),
]


@pytest.fixture
def layered(tmp_path):
    def load(first="", **files):
        places = {"plan": "plans/pro.toml", "workspace": "workspaces/acme.toml", "app": "apps/app-7.toml"}
        for name, text in {"guard.toml": first, **files}.items():
            path = tmp_path / places.get(name, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8", newline="")
        return Guard(Policy.load(tmp_path))

    return load


def judged(guard, *operations, app=ACME):
    return guard.check(request(*operations or [write("a")], app=app)).verdict


def test_later_levels_win_and_only_the_named_layers_apply(layered):
    guard = layered(workspace=OWN, app='\ufeff[levels]\r\nown = "WARN"\r\n')
    assert codes(judged(guard).warnings) == ["own"]
    assert codes(judged(guard, app=replace(ACME, id="other")).refusals) == ["own"]
    for workspace in ("other", "../workspaces/acme", "ACME"):
        verdict = judged(guard, app=replace(ACME, workspace=workspace))
        assert (verdict.refusals, verdict.warnings, verdict.skipped) == ([], [], [])


def test_settings_win_key_by_key(layered):
    guard = layered(
        "[rules.change_size]\nmax_files = 1\nmax_bytes = 1", plan="[rules.change_size]\nmax_bytes = 9"
    )
    assert judged(guard, write("a", "123")).allowed
    assert not judged(guard, write("a"), write("b")).allowed
    assert not judged(guard, write("a", "123"), app=APP).allowed


def protecting(*paths):
    return f"[rules.protected_paths]\npaths = {list(paths)}\n"


LOCK = 'locked = ["protected_path"]\n'


@cases(
    ("files", "protected"),
    [
        ({"first": protecting("a"), "plan": protecting("b"), "app": protecting("c")}, "abc"),
        ({"first": protecting("a"), "workspace": protecting()}, "a"),
        ({"first": protecting("a", "b"), "workspace": protecting("!a")}, "b"),
        ({"first": LOCK + protecting("a"), "workspace": protecting("b")}, "ab"),
        ({"workspace": LOCK + protecting("a"), "app": protecting("!a", "b")}, "ab"),
    ],
    ids=["added", "an empty list", "lifted", "added under a lock", "not lifted under a lock"],
)
def test_lists_that_protect_add_up(layered, files, protected):
    refusals = judged(layered(**files), *map(write, "abc")).refusals
    assert [finding.path for finding in refusals] == list(protected)


def test_lifting_a_path_that_the_first_layer_locks_is_an_error(layered):
    with pytest.raises(PolicyError, match="locks `protected_path`"):
        layered(LOCK + protecting("a"), app=protecting("!a"))


def test_a_plugins_list_adds_up_where_it_says_so(tmp_path):
    class Lists(Settings):
        banned: AddsUp[str] = ["a"]  # noqa: RUF012
        allowed: list[str] = ["a"]  # noqa: RUF012

    class Listing(Rule):
        id, codes, settings = "listing", (Code("listed", "Always found."),), Lists()

        def check(self, proposal):
            yield self.codes[0].finding(f"{self.settings.banned} {self.settings.allowed}", fix="None.")

    (tmp_path / "apps").mkdir()
    (tmp_path / "guard.toml").touch()
    (tmp_path / "apps/app-7.toml").write_text('[rules.listing]\nbanned = ["b"]\nallowed = ["b"]')
    assert judged(Guard(Policy.load(tmp_path), rules=[Listing])).refusals[0].message == "['a', 'b'] ['b']"


@cases("level", ["off", "shadow", "warn"])
def test_a_lock_holds_its_level_against_earlier_layers(layered, level):
    guard = layered(
        plan=f'[levels]\nown = "{level}"\nsecret_in_code = "{level}"',
        workspace='locked = ["own", "secret_in_code"]\n' + OWN,
        app=f'[levels]\nown = "{level}"',
    )
    assert set(codes(judged(guard, write("a", STRIPE)).refusals)) == {"own", "secret_in_code"}
    assert judged(guard, write("a", STRIPE), app=replace(ACME, workspace="other")).allowed


def test_a_lock_keeps_the_level_beside_it_and_an_earlier_stricter_one(layered):
    guard = layered(
        '[levels]\nown = "off"\npossible_secret = "refuse"',
        workspace=f'locked = ["own", "possible_secret"]\n{OWN}level = "warn"',
    )
    verdict = judged(guard, write("a", 'password = "hU7t3r!9zQ"'))
    assert (codes(verdict.refusals), codes(verdict.warnings)) == (["possible_secret"], ["own"])


def test_rules_of_one_code_add_up(layered):
    guard = layered(OWN, app=OWN.replace('["a"]', '["b"]'))
    assert [finding.path for finding in judged(guard, write("a"), write("b")).refusals] == ["a", "b"]


def test_only_a_preflight_may_leave_out_the_workspace(layered):
    guard, forgotten = layered(workspace=OWN), request(write("a"), app=replace(APP, workspace=None))
    for judge in (guard.check, Control(guard).verify):
        with pytest.raises(RequestError, match=r"lacks app\.workspace"):
            judge(forgotten)
        assert "app.workspace" in judge(replace(forgotten, preflight=True)).verdict.skipped[0].reason
    assert judged(guard, app=replace(APP, workspace="")).skipped == []
    assert Guard().check(forgotten).verdict.allowed


@cases("text", [*RELAXATIONS, "[rules.change_size]\nmax_files = 999", OWN + 'level = "off"'])
def test_going_against_a_lock_of_the_first_layer_is_an_error(layered, text):
    with pytest.raises(PolicyError, match=r"app-7.toml, line \d: guard.toml locks"):
        layered('locked = ["secret_in_code", "change_too_large", "own"]\n' + OWN, app=text)


@cases("text", RELAXATIONS)
def test_going_against_a_workspaces_lock_is_void_there_alone(layered, text):
    guard = layered(workspace='locked = ["secret_in_code"]', app=text)
    assert not judged(guard, write("a", STRIPE)).allowed
    assert judged(guard, write("a", STRIPE), app=replace(ACME, workspace="other")).allowed


def test_a_waiver_of_a_guess_is_no_way_around_a_lock(layered):
    guard = layered('locked = ["secret_in_code"]', app=WAIVER.format("possible_secret"))
    assert not judged(guard, write(".env", expand("JWT_SECRET={hex:64}"))).allowed


UNVERIFIED_OFF = '[levels]\ncontract_unverified = "off"'


@cases(
    "others",
    [{"app": UNVERIFIED_OFF}, {"plan": UNVERIFIED_OFF}, {"app": WAIVER.format("contract_unverified")}],
    ids=["a later level", "an earlier level", "a waiver"],
)
def test_leaving_code_unverified_is_no_way_around_a_lock(layered, others):
    guard = layered(workspace='locked = ["broken_import"]', **others)
    unreadable = write("main.py", "import os\nfrom . import gone\n".encode("utf-16"))
    verdict = Control(guard).verify(request(unreadable, tree={"main.py": "import os\n"}, app=ACME)).verdict
    assert "contract_unverified" in codes(verdict.refusals)


def test_a_lock_outside_the_contract_lets_code_be_unverified(layered):
    guard = layered('locked = ["secret_in_code", "intent_conflict"]', app=UNVERIFIED_OFF)
    unreadable = write("main.py", "import os\n".encode("utf-16"))
    assert (
        Control(guard).verify(request(unreadable, tree={"main.py": "import os\n"}, app=ACME)).verdict.allowed
    )


def test_a_locked_level_may_be_raised_and_the_floor_is_never_lowered(layered):
    first = 'locked = ["possible_secret"]\nmin_strictness = "strict"'
    guard = layered(first, app='min_strictness = "relaxed"\n[levels]\npossible_secret = "refuse"')
    assert not judged(guard, write("a", 'password = "hU7t3r!9zQ"')).allowed
    assert Control(guard).verify(request(write("a"), app=ACME)).contract.strictness == "strict"


@cases(
    ("files", "said"),
    [
        ({"apps/other.toml": '\n[levels]\nnope = "off"'}, "other.toml, line 3"),
        ({"apps/other.toml": "[levels"}, "other.toml, line 1: This is not TOML"),
        ({"apps/other.toml": '[rules.change_size]\nmax_files = "a"'}, "line 2"),
        ({"app": 'plugins = ["x"]'}, "Only the first layer"),
        ({"plans/gold.toml": ""}, "names no Plan"),
        ({"workspace/acme.toml": ""}, "no folder of layers"),
    ],
    ids=range(6),
)
def test_the_whole_folder_is_checked(layered, files, said):
    with pytest.raises(PolicyError, match=said):
        layered(**files)


def test_the_digest_names_what_applied(layered):
    first = judged(layered(workspace=OWN)).policy_digest
    assert judged(layered(workspace=f"# Why\n{OWN}", **{"apps/other.toml": OWN})).policy_digest == first
    assert judged(layered(workspace=OWN + 'level = "warn"')).policy_digest != first


def test_a_folder_reaches_a_worker_whole(layered):
    assert not judged(Guard(pickle.loads(pickle.dumps(layered(workspace=OWN).policy)))).allowed


def test_findings_in_shadow_are_recorded_and_never_shown():
    guard, watch = Guard(Policy(f'{OWN}level = "shadow"\n[levels]\nsyntax_error = "shadow"')), Watch()
    change = write("a"), write("b.py", "def f(:\n")
    answer = Control(guard).verify(request(*change), return_receipt=True, watch=watch)
    assert (answer.verdict.allowed, watch.record.shadow) == (True, ["own", "syntax_error"])
    assert not answer.contract.introduced.total
    assert "'own'" not in repr(answer) + repr(guard.check(request(write("a"), base="d0")))


def test_a_rule_in_shadow_may_crash():
    class Broken(Rule):
        id, codes = "broken", (Code("broken", "Never found."),)

        def check(self, proposal):
            raise KeyError

    guard, watch = Guard(Policy('[levels]\nbroken = "shadow"'), rules=[Broken]), Watch()
    assert guard.check(request(write("a")), watch).verdict.allowed
    assert watch.record.shadow_errors == ["broken"]


def test_a_code_that_always_refuses_cannot_be_shadowed():
    with pytest.raises(PolicyError, match="always refuses"):
        Guard(Policy('[levels]\nstale_base = "shadow"'))

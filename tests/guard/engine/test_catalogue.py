"""The lists of rules, the whole policy, and the one runner."""

import inspect
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from pydantic import field_validator

import guard_rules
from guard import (
    Actor,
    Code,
    ContractRule,
    Control,
    File,
    Guard,
    Policy,
    PolicyError,
    Rule,
    RuleError,
    Settings,
    Strictness,
)
from guard.engine.guard import rules_for
from guard.testing import request, write
from tests.support.git import commit, needs_git

MINE = Code("mine", "For the test.")
TREE = {"a.js": File(b"confidential")}


def test_every_built_in_rule_is_on_a_list():
    modules = (
        import_module(each.name) for each in pkgutil.walk_packages(guard_rules.__path__, "guard_rules.")
    )
    written = {
        kind
        for module in modules
        for kind in vars(module).values()
        if inspect.isclass(kind) and issubclass(kind, Rule) and kind.__module__ == module.__name__
        if not inspect.isabstract(kind)
    }
    assert written == {type(rule) for rule in rules_for(Guard(), None, Strictness.CI).rules}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[rules.too_complex]\nmax_branchs = 3", "line 2: `rules.too_complex.max_branchs`"),
        ("[rules.too_complex]\nmax_branches = 0", "line 2"),
        ("[rules.syntax_error]\nlevel = 'off'", "no rule `syntax_error`"),
        ("levels.broken_imprt = 'off'", "Did you mean `broken_import`"),
    ],
)
def test_a_mistake_about_the_contract_is_an_error_at_once(text, said):
    with pytest.raises(PolicyError, match=said):
        Guard(Policy(text))


def test_the_digest_covers_the_contract():
    texts = [
        "",
        'min_strictness = "strict"',
        'levels.broken_import = "off"',
        'levels.broken_import = "refuse"',  # It now refuses at `relaxed` too.
        "rules.too_complex.max_branches = 3",
    ]
    assert len({Guard(Policy(text)).policy_digest for text in texts}) == len(texts)
    assert Guard(Policy("rules.too_complex.max_branches = 15")).policy_digest == Guard().policy_digest


def test_check_and_verify_name_one_policy():
    guard, asked = Guard(Policy('levels.broken_import = "warn"')), request(write("a"))
    verdicts = guard.check(asked).verdict, Control(guard).verify(asked, strictness="strict").verdict
    assert {verdict.policy_digest for verdict in verdicts} == {guard.policy_digest}


@needs_git
def test_a_policy_in_a_pipe_is_read_once(tmp_path):
    commit(tmp_path, {"db/1.sql": "a"})
    commit(tmp_path, {"db/1.sql": "b"})
    for command in ("check", "verify"):
        words = [
            sys.executable,
            "-m",
            "guard",
            command,
            "--git",
            "HEAD~1",
            "--as-change",
            "--policy",
            "/dev/stdin",
        ]
        policy = 'rules.protected_paths.paths = ["db/"]'
        done = subprocess.run(words, cwd=tmp_path, input=policy, text=True, capture_output=True)
        assert (done.returncode, "protected_path" in done.stdout) == (1, True)


def crashing(hook):
    def crash(self, *_):
        raise KeyError("confidential")

    value = property(crash) if hook == "summary" else crash
    return type("Crashing", (ContractRule,), {"id": "crashing", "codes": (MINE,), hook: value})


@pytest.mark.parametrize(
    ("hook", "call"),
    [
        ("__init__", lambda control: None),
        ("summary", lambda control: control.guard.list_rules()),
        ("prepare", lambda control: control.guard.check(request(write("a")))),
        ("survey", lambda control: control.verify(request(write("a")))),
        ("inspect", lambda control: control.verify(request(write("a")))),
        ("survey", lambda control: control.blast(["a.js"], TREE)),
        ("survey", lambda control: control.budget(TREE)),
        ("headroom", lambda control: control.budget(TREE)),
        ("survey", lambda control: control.intents.declare("app", Actor("a"), "Work", ["a.js"], tree=TREE)),
    ],
)
def test_a_crash_in_any_of_a_rules_code_is_a_masked_error(hook, call, tmp_path):
    with (
        pytest.raises(RuleError, match="crashing crashed with KeyError") as caught,
        Control(Guard(rules=[crashing(hook)]), store=str(tmp_path / "store.db")) as control,
    ):
        call(control)
    assert "confidential" not in str(caught.value)
    assert caught.value.__context__ is None


def test_a_crash_in_a_rules_settings_is_one_too():
    class Mine(Settings):
        size: int = 1

        @field_validator("size")
        @classmethod
        def crash(cls, _):
            raise KeyError("confidential")

    kind = type("Set", (ContractRule,), {"id": "set", "codes": (MINE,), "settings": Mine()})
    with pytest.raises(RuleError, match="set crashed"):
        Guard(Policy("rules.set.size = 2"), rules=[kind])


@pytest.mark.parametrize("more", ["text", [1], 7])
def test_a_detail_named_more_is_the_rules_own(more):
    def find(self, proposal):
        yield MINE.finding("Found.", fix="Mend it.", more=more)

    control = Control(Guard(rules=[type("More", (Rule,), {"id": "more", "codes": (MINE,), "check": find})]))
    answer = control.verify(request(write("a")), return_receipt=True)
    assert answer.verdict.refusals[0].details == {"more": more}
    assert answer.receipt.findings_left_out == 0

"""What a policy's own expressions and patterns may cost."""

import json
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from guard import Guard, Policy, RuleError, Watch
from guard.engine import children, custom, expressions
from guard.testing import check, codes, request, write
from guard.text import globs
from tests.support.custom import rule

LINES = "".join(f"{number} {'a' * 210}\n" for number in range(9000))
NOISE = random.Random(0).randbytes(500_000).translate(b"ab" * 128)
SQUARING = 'file.text.replace("a", file.text) == ""'
LOOP = 'file.text.split("\\n").exists(line, file.text.contains(line + "!"))'


def named(names, rows):
    return pytest.mark.parametrize(names, rows.values(), ids=rows)


def keys(body):
    return f"[[keys]]\nname = 'acme'\nprefix = 'acme_'\nbody = '{body}'\n"


@pytest.fixture
def little_time(monkeypatch):
    monkeypatch.setattr(custom, "MAX_SECONDS", 0.1)


@named(
    ("when", "content"),
    {
        "replace": (SQUARING, "a" * 30_000),
        "join": ('file.text.split("").join(file.text) == ""', "a" * 30_000),
        "a search in a loop": (LOOP, LINES),
        "doubling": ("[file.text]" + ".map(a, a + a)" * 20 + " == []", LINES),
        "a long needle": ('file.text.contains(file.text.substring(1000000) + "b")', "a" * 2_000_000),
        "a long count": ('file.text.matches("a[ab]{900}c")', NOISE),
        "the App's pattern": ("file.text.matches(file.text.substring(0, 11))", b"a[ab]{900}c" + NOISE),
    },
)
def test_a_costly_rule_gives_no_verdict_and_the_next_check_works(when, content, little_time):
    with pytest.raises(RuleError, match="rule own costs too much on a") as caught:
        check(write("a", content), policy=rule(when))
    assert "file.size <" in caught.value.fix
    assert codes(check(write("a", "b"), policy=rule('file.text.matches("b")')).refusals) == ["own"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory.")
def test_memory_has_a_cap_of_its_own(monkeypatch):
    monkeypatch.setattr(custom, "MAX_SECONDS", 60)
    with pytest.raises(RuleError, match="costs too much"):
        check(write("a", "a" * 30_000), policy=rule(SQUARING))


def test_the_fix_that_the_error_gives_works():
    assert check(write("a", LINES), policy=rule(f"file.size < 100000 && {LOOP}")).allowed


def test_many_files_share_the_bound(little_time):
    files = [write(f"a{number}", NOISE[:2000]) for number in range(150)]
    with pytest.raises(RuleError, match="costs too much"):
        check(*files, policy=rule('file.text.matches("a[ab]{900}c")'))


def test_a_costly_rule_in_shadow_takes_nothing_from_the_others(little_time):
    policy = rule(LOOP, code="a") + 'level = "shadow"\n' + rule('file.path.matches("a")')
    verdict = Guard(Policy(policy)).check(request(write("a", LINES)), watch := Watch()).verdict
    assert (codes(verdict.refusals), watch.record.shadow_errors) == (["own"], ["a"])


@named(
    "when",
    {
        "a literal": 'file.added.contains("eval(")',
        "a pattern": 'file.text.matches("(?i)password|.{1000}|eval\\\\(")',
        "each line": 'file.text.split("\\n").exists(line, line.contains("eval("))',
        "replace": 'file.text.lowerAscii().replace(" ", "").endsWith("eval(")',
    },
)
def test_an_ordinary_rule_reads_the_largest_file(when):
    assert codes(check(write("a", LINES + "eval("), policy=rule(when)).refusals) == ["own"]
    assert check(write("a", LINES), policy=rule(when)).allowed


@named(
    ("when", "in_child"),
    {
        "a comparison": ('file.status != "ADDED" && has(file.data.a)', False),
        "a call in a string": ('file.text.contains("map(")', False),
        "a needle from the App": ("file.text.contains(file.added)", True),
        "a call after a comment": ('file.text.matches // has\n("a")', True),
        "a call after an escaped quote": ('"\\"" == "" || file.text.matches("a")', True),
        "every variable": ('now.getFullYear() > 0 && manifest.public_paths.all(p, p == "")', True),
    },
)
def test_only_what_is_surely_cheap_runs_in_this_process(when, in_child, monkeypatch):
    monkeypatch.delattr(expressions, "evaluate" if in_child else "evaluate_in_child")
    check(write("a", "a"), policy=rule(when))


def test_threads_get_their_own_answers():
    guard = Guard(Policy(rule('file.text.matches("[13579]$")')))
    with ThreadPoolExecutor(3) as pool:
        allowed = pool.map(lambda n: guard.check(request(write("a", str(n)))).verdict.allowed, range(60))
    assert list(allowed) == [True, False] * 30


def test_a_child_that_died_while_idle_is_replaced():
    policy = rule('file.text.matches("b")')
    check(write("a"), policy=policy)
    for child in children._idle[os.getpid()]:
        child.process.kill()
        child.process.wait()
    assert codes(check(write("a", "b"), policy=policy).refusals) == ["own"]


WILD = "paths = " + json.dumps([f"*a{'?' * count}c" for count in range(20, 100)])
LONG_NAMES = [write(NOISE[start : start + 200].decode()) for start in range(0, 20_000, 200)]


@named(
    "policy",
    {
        "a custom rule": rule("false", WILD),
        "a waiver": rule("true") + f'[[waivers]]\ncode = "own"\nreason = "Why"\n{WILD}',
        "a rule's setting": f"[rules.protected_paths]\n{WILD}",
    },
)
def test_costly_path_patterns_give_no_verdict(policy, monkeypatch):
    monkeypatch.setattr(globs, "MAX_SECONDS", 0.02)
    with pytest.raises(RuleError, match="path patterns took over"):
        check(*LONG_NAMES, policy=policy)


def test_costly_path_patterns_in_shadow_take_nothing_from_the_others(monkeypatch):
    monkeypatch.setattr(globs, "MAX_SECONDS", 0.02)
    policy = rule("false", WILD, code="a") + 'level = "shadow"\n' + rule("true", 'paths = ["z"]')
    assert codes(check(*LONG_NAMES, write("z"), policy=policy).refusals) == ["own"]


@named("body", {"a long count": "[a-z_]{900}!", "many ways": "(?:.?){900}!", "loops": "(?:[a-z_]*a){200}!"})
def test_a_costly_body_spends_the_budget_of_the_search(body):
    [finding] = check(write("a", "acme_" * 10_000), policy=keys(body)).refusals
    assert (finding.code, "`body`" in finding.fix) == ("scan_incomplete", True)


@named("body", {"a count": "[A-Za-z0-9]{32}", "alternatives": "(?:live|test)?[A-Za-z0-9]{32,}"})
def test_an_ordinary_body_has_room_for_many_placeholders(body):
    assert check(write("a", f'key = "acme_{"x" * 32}"\n' * 2000), policy=keys(body)).allowed

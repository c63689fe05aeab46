"""Rules and keys that a policy defines."""

import base64
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from guard import MANIFEST, Actor, Guard, GuardError, Policy, PolicyError, Role, RuleError
from guard.engine.variables import OF_A_FILE, OF_THE_CHANGE
from guard.keys.samples import expand
from guard.testing import APP, check, codes, delete, edit, write
from tests.support.command import ROOT
from tests.support.custom import rule

cases = pytest.mark.parametrize
PAGE = (ROOT / "docs/custom-rules.md").read_text("utf-8")
MIGRATIONS, KEYS = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
ACME = expand("acme_live_{alnum:32}")


def holds(when, *operations, **facts):
    return "own" in codes(check(*operations or [write("a")], policy=rule(when), **facts).refusals)


def test_the_pages_rule_runs_for_each_file_and_takes_a_waiver():
    tree = {"migrations/1.sql": "a", "migrations/2.sql": "a"}
    change = edit("migrations/1.sql", "a", "b"), delete("migrations/2.sql"), write("migrations/3.sql")
    assert [each.path for each in check(*change, tree=tree, policy=MIGRATIONS).refusals] == list(tree)
    waiver = '[[waivers]]\ncode = "migration_changed"\npaths = ["migrations/"]\nreason = "Not deployed"'
    assert check(*change, tree=tree, policy=MIGRATIONS + waiver).allowed


def test_a_jsonc_file_has_its_values():
    assert holds("has(file.data.vars)", write("wrangler.jsonc", '{\n  // Settings\n  "vars": {},\n}'))


def test_the_page_names_every_variable():
    assert all(f"`{name}`" in PAGE for name in (*OF_THE_CHANGE, *OF_A_FILE))


@cases(
    "when",
    [
        'actor.id == "bot" && actor.role == "EDITOR" && actor.agent',
        'app.id == "app-7" && app.workspace == "acme" && app.plan != ""',
        'change.description == "Hello" && !change.allow_public && change.paths == ["a"]',
        'manifest.public_paths == [] && live.web.command == "" && manifest.web.toolbar == null',
        "now.getFullYear() == 2027",
        'file.path == "a" && file.status == "MODIFIED" && file.size == 8 && !file.executable',
        'file.text == "old\\nnew\\n" && file.added == "new" && file.data == {}',
    ],
)
def test_each_variable(when):
    facts = {"app": replace(APP, workspace="acme"), "actor": Actor("bot", Role.EDITOR, agent=True)}
    change = write("a", "old\nnew\n")
    assert holds(when, change, tree={"a": "old\n"}, description="Hello", **facts)
    assert not holds(f"!({when})", change, tree={"a": "old\n"}, description="Hello", **facts)


@cases(
    ("path", "content", "when"),
    [
        ("a.JSON", '\ufeff{"a": {"b": 1}}\r\n', "file.data.a.b == 1"),
        ("a.json", '{"a": 100000000000000000000, "b": "\\ud800\\u0000x"}', 'file.data.b.endsWith("x")'),
        ("a.json", '// A comment\n{"a": [1,],}', "file.data.a == [1]"),
        ("a.toml", "day = 2027-01-01\r\n", 'file.data.day == "2027-01-01"'),
        ("a", b"\0\xff eval(", 'file.added.contains("eval(")'),
        (MANIFEST, "public_paths = 3\nweb = 1", "manifest.public_paths == [] && manifest.web.command == ''"),
    ],
    ids=range(6),
)
def test_no_content_hides_from_an_expression_or_breaks_it(path, content, when):
    assert holds(when, write(path, content))


@cases(
    ("policy", "said"),
    [
        (rule('file.stauts == ""'), "line 5: .*stauts.*file.status"),
        (rule("file.path"), "line 5: .*not true or false"),
        (rule('"/" in manifest.public_path'), "line 5: .*public_paths"),
        (rule('file.path == ""', paths=""), "line 5: .*Only a rule with `paths`"),
        (rule("1 +"), "line 5: .*Syntax error"),
        (rule("true") * 2, "line 8: Another rule"),
        (rule("true").replace("own", "syntax_error"), "line 2: Another rule"),
        (KEYS.replace("{32}", "(?=a)"), "line 4: .*RE2"),
        (KEYS.replace("{32}", "*"), "line 4: "),
    ],
    ids=range(9),
)
def test_a_mistake_is_an_error_with_its_line_as_the_policy_loads(policy, said):
    with pytest.raises(PolicyError) as caught:
        Guard(Policy(policy))
    assert re.search(said, f"{caught.value.message} {caught.value.fix}")


@cases("when", ["file.data.missing == 1", 'file.text.split("").exists(each, each == "b")'])
def test_an_expression_that_fails_gives_no_verdict(when):
    with pytest.raises(RuleError, match="rule own failed on a"):
        holds(when, write("a", "a" * 20_000))


POSTINSTALL = 'has(file.data.scripts) && "postinstall" in file.data.scripts'
ADDS = 'file.added.contains("pycrypto")'
UNREADABLE = {
    "past Python's depth": ("a.json", "[" * 2000 + "]" * 2000, POSTINSTALL, "nested more than 64"),
    "past the rule's depth": ("a.json", '{"a": ' + "[" * 70 + "]" * 70 + "}", POSTINSTALL, "nested"),
    "broken JSON": ("a.json", '{"scripts": ', POSTINSTALL, "does not parse"),
    "broken TOML": ("a.toml", "[scripts", POSTINSTALL, "does not parse"),
    "JSON in Windows-1252": ("a.json", '{"by": "José"}'.encode("cp1252"), POSTINSTALL, "not UTF-8"),
    "text in Windows-1252": ("a.txt", "José".encode("cp1252"), 'file.text.contains("é")', "not UTF-8"),
    "UTF-16": ("a.txt", "pycrypto".encode("utf-16"), ADDS, "UTF-16"),
    "UTF-16 without a mark": ("a.txt", "pycrypto".encode("utf-16-le"), ADDS, "UTF-16"),
    "big-endian UTF-16": ("a.txt", "pycrypto".encode("utf-16-be"), ADDS, "UTF-16"),
    "in a child process": ("a.txt", "a".encode("utf-16"), 'file.text.matches("a+")', "UTF-16"),
    **{
        text: ("a.json", text, POSTINSTALL, "not of the type")
        for text in ("[]", "3", "null", '"a"', '{"scripts": 5}', '{"scripts": null}')
    },
    "a number to loop over": ("a.json", '{"a": 1}', "file.data.a.exists(b, b == 1)", "not of the type"),
    "a list to look a key up in": ("a.json", '{"a": []}', 'file.data.a["b"] == 1', "not of the type"),
    "a number to look a key up in": ("a.json", '{"a": 1}', 'file.data.a["b"] == 1', "not of the type"),
}


@cases(("path", "content", "when", "why"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_a_rule_cannot_read_does_not_pass_it(path, content, when, why):
    [refusal] = check(write(path, content), policy=rule(when)).refusals
    assert (refusal.code, refusal.path) == ("own", path)
    assert why in refusal.message


NO_MATTER = {
    "a picture": ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ADDS),
    "a PDF without a zero": ("a.pdf", b"%PDF-1.4\n%\x93\x8c\x8b\x9e", ADDS),
    "an empty file": ("a.json", "\n", POSTINSTALL),
    "another file is meant": ("a.csv", "é".encode("utf-16"), f'{ADDS} && file.path.endsWith(".txt")'),
}


@cases(("path", "content", "when"), NO_MATTER.values(), ids=NO_MATTER)
def test_a_file_that_hides_nothing_from_a_rule_passes_it(path, content, when):
    assert not holds(when, write(path, content))


@cases("policy", [rule("true"), rule("true", paths="")], ids=["for a file", "for the Change"])
def test_a_waiver_by_fingerprint_covers_only_what_was_seen(policy):
    [seen] = check(write("a", "one\n"), policy=policy).refusals
    waived = f'{policy}[[waivers]]\ncode = "own"\nfingerprint = "{seen.fingerprint}"\nreason = "Read"\n'
    changes = (write("a", "one\n"), write("a", "one\r\n"), write("a", "two\n"), delete("a"))
    allowed = [check(each, tree={"a": "old"}, policy=waived).allowed for each in changes]
    assert allowed == [True, True, False, False]


@cases(
    ("when", "said"),
    [
        ('file.added.matches("console.log(")', "no RE2 pattern"),
        ('matches(file.text, r"(?=a)")', "no RE2 pattern"),
        ('actor.role == "editor"', 'never "editor".*"EDITOR"'),
        ('"Starter" != app.plan', 'never "Starter"'),
        ('actor.role in ["OWNER", "VIEWERS"]', 'never "VIEWERS"'),
        ('file.status == "CHANGED"', "MODIFIED"),
        ('file.path == "/a.js"', "App's root"),
        ('file.path.startsWith("./src")', "App's root"),
        ('"/a.js" in change.paths', "App's root"),
        ('now > timestamp("2027-03-01")', "no timestamp"),
        ('now + duration("2d") > now', "no duration"),
        ('now.getHours("Europe/Pariss") > 17', "no time zone"),
    ],
    ids=lambda text: text[:30],
)
def test_a_constant_that_can_never_work_is_an_error_as_the_policy_loads(when, said):
    with pytest.raises(PolicyError, match=f"line 5: .*{said}"):
        Guard(Policy(rule(when)))


@cases(
    "when",
    [
        'actor.role.lowerAscii() == "owner"',
        'actor.role != "editor".upperAscii()',
        r'actor.role in ["OWNER", ""] && file.text.matches(r"\(|^$")',
        'file.text != "actor.role == \\"x\\""',
        'true // actor.role == "editor"',
        '"/" + file.path == "/a"',
        'now.getHours("Europe/Paris") >= 0 && now > timestamp("2020-01-01T00:00:00Z") + duration("1h")',
    ],
    ids=lambda text: text[:30],
)
def test_a_constant_that_only_looks_like_one_works(when):
    assert holds(when, write("a", ""))


def test_cel_is_imported_only_for_a_when():
    policy = MIGRATIONS.replace("when", "# when")
    code = f"import sys, guard; guard.Guard(guard.Policy({policy!r}))"
    code += "; assert 'cel_expr_python' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@cases(
    "stored",
    [ACME, f"\\n{ACME}", base64.b64encode(ACME.encode()), ACME.encode("utf-16"), f"\0\0name{ACME}next"],
    ids=range(5),
)
def test_an_own_key_is_refused_and_masked(stored):
    verdict = check(write("a", stored), policy=KEYS)
    assert [finding.details["kind"] for finding in verdict.refusals] == ["acme"]
    assert ACME[-12:] not in repr(verdict)


@cases("text", [ACME[:-1], f"{ACME}a", f"my{ACME}", "acme_live_" + "x" * 32], ids=range(4))
def test_what_only_looks_like_one_is_not(text):
    assert check(write("a", text), policy=KEYS).allowed


def test_an_own_key_is_masked_in_an_error_and_in_a_path():
    with pytest.raises(GuardError) as caught:
        check(write(ACME), policy=KEYS + rule("file.data.a == 1"))
    assert ACME[-12:] not in caught.value.message + repr(check(write(ACME), policy=KEYS))


def test_a_body_that_would_backtrack_ends():
    assert check(
        write("a", f"acme_live_{'a' * 900}!"), policy=KEYS.replace("[A-Za-z0-9]{32}", "(a+)+b")
    ).allowed

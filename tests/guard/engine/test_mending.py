import random
import re

import pytest

from guard import Code, Level, Mend, Rule, RuleError, Source, Splice
from guard.testing import check, codes, delete, edit, write

TYPO = Code("typo", "A word is misspelt.")
DOUBT = Code("doubt", "A word may be misspelt.", level=Level.WARN)


def speller(**words):
    """A rule that finds each of these words, and proposes the one that is given for it."""

    class Speller(Rule):
        id = "speller"
        codes = (TYPO, DOUBT)

        def check(self, proposal):
            for path, data in proposal.written.items():
                for found in re.finditer("|".join(words).encode(), data):
                    word, source = found[0].decode(), Source(data, found.start())
                    code = DOUBT if word.startswith("maybe") else TYPO
                    yield code.finding(word, fix="Spell it.", path=path, subject=word, source=source)

        def mends(self, proposal, findings):
            for finding in findings:
                start, right = finding.source.offset, words[finding.message]
                if right:
                    splice = Splice(finding.path, start, start + len(finding.message), right.encode())
                    yield Mend([finding], [splice])

    return [Speller]


def operations(verdict):
    return [operation for refusal in verdict.refusals for operation in refusal.operations]


def after(text, edits):
    for each in edits:
        assert text.count(each.passage) == 1
        text = text.replace(each.passage, each.replacement)
    return text


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("a\nteh cat\nb\n", id="one line"),
        pytest.param("teh teh\nteh teh\nteh teh", id="repeated lines"),
        pytest.param("\ufeffteh\r\nteh\r\n", id="a BOM and CRLF"),
        pytest.param("é" * 999 + "teh" + "日" * 999, id="a long line"),
        pytest.param("teh\n" * 120, id="more than are listed"),
    ],
)
def test_the_operations_apply_in_order(text):
    verdict = check(write("a.txt", text), rules=speller(teh="these"))
    assert after(text, operations(verdict)) == text.replace("teh", "these")
    assert all(len(each.passage) < 500 for each in operations(verdict))


def test_an_edit_is_of_its_line_alone():
    [refusal] = check(write("a.txt", "a\r\nteh cat\r\nb\r\n"), rules=speller(teh="the")).refusals
    assert refusal.operations == (edit("a.txt", "teh cat", "the cat"),)
    assert refusal.quotes_app
    assert "`operations`" in refusal.fix


def test_what_a_mend_uncovers_and_what_only_warns_is_mended_too():
    verdict = check(write("a.txt", "one\nmaybe\n"), rules=speller(one="two", two="three", maybe="sure"))
    assert after("one\nmaybe\n", operations(verdict)) == "three\nsure\n"
    assert not verdict.warnings[0].operations


@pytest.mark.parametrize(
    "words",
    [
        pytest.param({"bad": "bad!"}, id="its finding stays"),
        pytest.param({"bad": "worse", "worse": ""}, id="it brings a new refusal"),
    ],
)
def test_a_mend_that_does_not_help_is_left_out_and_the_others_stay(words):
    verdict = check(write("a.txt", "bad"), write("b.txt", "teh"), rules=speller(teh="the", **words))
    assert operations(verdict) == [edit("b.txt", "teh", "the")]


def test_a_step_that_changes_nothing_is_left_out():
    class Padder(speller(teh="the")[0]):
        def mends(self, proposal, findings):
            idle = write("b.txt", "same"), Splice("a.txt", 4, 7, b"cat")
            yield Mend(findings, [Splice("a.txt", 0, 3, b"the"), *idle])

    verdict = check(write("a.txt", "teh cat"), tree={"b.txt": "same"}, rules=[Padder])
    assert operations(verdict) == [edit("a.txt", "teh cat", "the cat")]


def test_no_operation_repeats_a_key():
    key = "sk_live_" + "".join(random.Random(1).choices("abcdefghijkmnpqrstuvwxyzABCDEFGH23456789", k=24))
    verdict = check(write("a.txt", f"teh {key}\n"), rules=speller(teh="the"))
    assert (codes(verdict.refusals), operations(verdict)) == (["secret_in_code", "typo"], [])


def test_no_operation_stands_in_for_consent():
    manifest = write("basemodo.toml", "# open\n")
    assert not operations(check(manifest, rules=speller(**{"# open": 'public_paths = ["/a"]'})))


def test_a_change_that_does_not_apply_gets_none():
    assert not operations(check(write("a.txt", "teh"), delete("gone"), rules=speller(teh="the")))


def test_a_line_that_is_not_utf8_is_not_quoted():
    assert not operations(check(write("a.txt", b"teh \xff\n"), rules=speller(teh="the")))


def test_a_rule_that_proposes_nonsense_is_an_error():
    [rule] = speller(teh="the")
    rule.mends = lambda *_: ["the"]
    with pytest.raises(RuleError, match="no Mend"):
        check(write("a.txt", "teh"), rules=[rule])


@pytest.mark.parametrize("seed", range(30))
def test_any_rewriting_of_a_file_becomes_edits_that_give_it(seed):
    chance = random.Random(seed)
    lines = ["{\n", "}\n", "\n", "a\r\n", "é\n", "b\n"]
    old = "teh\n" + "".join(chance.choices(lines, k=60)) + chance.choice(["", "end"])
    kept = [chance.choice([line] * 6 + ["", line + "new\n"]) for line in old.splitlines(keepends=True)[1:]]
    [rule] = speller(teh="")
    splices = Splice.between("a.txt", old.encode(), "".join(kept).encode())
    rule.mends = lambda _, proposal, findings: [Mend(findings, splices)]
    assert after(old, operations(check(write("a.txt", old), rules=[rule]))) == "".join(kept)

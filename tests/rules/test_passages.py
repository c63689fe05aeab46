import pytest

from guard import File, Operation
from guard.engine.tally import MAX_FINDINGS_A_CODE
from guard.testing import check, delete, edit, write
from guard_rules.diagnosis.budget import SHOWN

FILLER = "".join(f"const value{n} = compute({n});\n" for n in range(2000))
LOOP = "for row in rows:\n    if row.old:\n        log(row)\n        row.delete()\nsave()\n"
KEY = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"[::-1]


def refusal(text, passage, replacement="x"):
    [finding] = check(edit("f", passage, replacement), tree={"f": text}).refusals
    return finding


@pytest.mark.parametrize(
    ("cause", "text", "passage", "replacement", "after"),
    [
        ("line_endings", "a\r\nb\r\n", "a\nb", "c\nd", "c\r\nd\r\n"),
        ("line_endings", "a\nb\n", "a\r\nb\r\n", "c\r\n", "c\n"),
        ("line_endings", "a\r\nb\r\nc", "\nb\n", "\n", "a\r\nc"),
        ("line_endings", "\ufeffa\r\nb", "a\nb", "c", "\ufeffc"),
        ("whitespace", "if a:\n\trun()\n", "    run()\n", "\tstop()\n", "if a:\n\tstop()\n"),
        ("whitespace", "a  \r\n\tb\r\nc", "a\n  b\n", "d\n", "d\r\nc"),
        ("whitespace", "one\ntwo", "two\n", "2", "one\n2"),
        ("whitespace", "a\n\n\tb\n", "\n  b", "", "a\n\n"),
        ("whitespace", "rerun()\nrun()\n", "  run()", "  stop()", "rerun()\nstop()\n"),
        (
            "whitespace",
            LOOP,
            "log(row)\nrow.delete()",
            "log(row)\nrow.drop()",
            LOOP.replace("delete", "drop"),
        ),
        (
            "whitespace",
            "if a {\r\n\trun()\r\n}\r\n",
            "{\n    run()\n}",
            "{\n    go()\n}",
            "if a {\r\n\tgo()\r\n}\r\n",
        ),
        (
            "whitespace",
            "if a:\n    b\n",
            "if a:\n  b",
            "if a:\n  if c:\n    b",
            "if a:\n    if c:\n        b\n",
        ),
        ("whitespace", "a:\tb\tc\n", "a: b c", "a: b cd", "a:\tb\tcd\n"),
        ("whitespace", "if a:\n    b(1)\nc\n", "if a:\nb(1)\nc", "if a:\nb(2)\nc", "if a:\n    b(2)\nc\n"),
        ("line_endings", "if a:\r\n    b\r\n", "b\n", "b\n    c\n", "if a:\r\n    b\r\n    c\r\n"),
        ("blank_lines", "a = 1\n\nb = 2\n", "a = 1\nb = 2", "a = 1\nb = 5", "a = 1\n\nb = 5\n"),
        ("blank_lines", "a = 1\nb = 2\n", "a = 1\n\nb = 2", "a = 1\n\nb = 5", "a = 1\nb = 5\n"),
        ("escaped", 'f("a");\ng();\n', r"f(\"a\");\ng();", r"f(\"b\\n\");\ng();", 'f("b\\n");\ng();\n'),
        ("escaped", 'f("a");\ng();\n', r'f("a");\ng();', r'f("b");\ng();', 'f("b");\ng();\n'),
        ("unicode", "say('it\u2019s one')", "say('it's one')", "say('it's two')", "say('it\u2019s two')"),
        ("unicode", "say(\u201chi\u201d) \u2014 ok", 'say("hi") - ok', "x", "x"),
        ("unicode", "cafe\u0301 noir", "caf\u00e9", "tea", "tea noir"),
        ("unicode", "caf\u00e9\r\n\tnoir", "cafe\u0301\n noir", "a\nb", "a\r\nb"),
        ("unicode", "10\u00a0kg", "10 kg", "x", "x"),
        ("line_numbers", "a\n  b\n", " 9\ta\n10\t  b", " 9\tc\n10\t  d", "c\n  d\n"),
        ("line_numbers", "a\n  b\n", "1 | a\n2 |   b", "1 | c\n2 |   d", "c\n  d\n"),
        ("line_numbers", "  a\n  b\n", "1|  a\n2|  b", "1|  c\n2|  d", "  c\n  d\n"),
        ("line_numbers", "a\r\n\r\nb\r\n", "  1→a\n  2→\n  3→b", "c\nd", "c\r\nd\r\n"),
        ("line_numbers", "a\n\nb\n", "1: a\n2:\n3: b\n", "{\n  404: a\n}\n", "{\n  404: a\n}\n"),
    ],
)
@pytest.mark.parametrize("above", ["", FILLER], ids=["small", "large"])
def test_a_near_miss_is_mended(cause, text, passage, replacement, after, above):
    finding = refusal(above + text, passage, replacement)
    assert finding.details["cause"] == cause
    assert finding.line > above.count("\n")
    mended = finding.suggestion
    assert (above + text).replace(mended.passage, mended.replacement) == above + after


@pytest.mark.parametrize(
    ("cause", "text", "passage"),
    [
        ("line_endings", "a\r\nb a\r\nb", "a\nb"),
        ("whitespace", "\ta\n  a\n", "    a"),
        ("line_numbers", "a\na\n", "1: a"),
        ("encoding", "año".encode("cp1252"), "año"),
        ("encoding", "a = 1\r\nb = 2".encode("utf-16"), "a = 1\nb"),
        ("encoding", "a = 1".encode("utf-16-be"), "a = 1"),
        ("masked_key", "key = 1", "key = sk_live_[24 characters masked]"),
        ("elided", LOOP, "for row in rows:\n    ...\nsave()"),
        ("elided", LOOP, "for row in rows:\n    # ... the rest\nsave()"),
        ("elided", "f(a, b, c);\n", "f(a, ... c);"),
        ("different_text", "f(...b);\n", "f(...a);"),
        ("different_text", "foobar\n", "foo\n"),
        ("different_text", "ab", " \n"),
        ("different_text", "", "a"),
        ("different_text", "a", "1: "),
        pytest.param("different_text", "a" + "\u0315\u0300" * 100_000, "b", id="a pile of marks"),
    ],
)
def test_causes_without_one_reading_have_no_suggestion(cause, text, passage):
    finding = refusal(text, passage)
    assert (finding.details["cause"], finding.suggestion) == (cause, None)


@pytest.mark.parametrize(
    ("text", "passage", "replacement"),
    [
        pytest.param(LOOP, "if row.old:\nlog(row)", "if row.old:\nlog(row)\nnew()", id="flattened"),
        pytest.param(LOOP, "log(row)\nrow.delete()", "if a:\nlog(row)\nrow.delete()", id="no nesting"),
        pytest.param("a\n\nb\n", "a\nb", "a\nnew\nb", id="above or below the blank line"),
        pytest.param("a\r\nb\nc\n", "a\nb\nc", "a\nnew\nb\nc", id="mixed line ends"),
        pytest.param('f("a")\n', "f(\u201ca\u201d)", "f(\u201ca\u201d, \u201cb\u201d)", id="curly quotes"),
        pytest.param("a\nb\n", r"a\nb", r"a\nf('x\n')\nb", id="an escape in a string"),
        pytest.param("  a\n", "    a", r"    a\n    b", id="only the replacement is escaped"),
    ],
)
def test_what_could_be_meant_in_two_ways_has_no_suggestion(text, passage, replacement):
    finding = refusal(text, passage, replacement)
    assert (finding.suggestion, finding.details["cause"] == "different_text") == (None, False)


@pytest.mark.parametrize("filler", ["", FILLER], ids=["small", "large"])
@pytest.mark.parametrize(
    ("passage", "nearest", "place"),
    [
        ("    if row.old:\n        log(line)\n", "    if row.old:\n        log(row)\n", (3, 13)),
        (
            "in rows:\n  if row.old:\n    row.delete",
            "in rows:\n    if row.old:\n        log(row)\n        row.delete",
            (3, 9),
        ),
        ("row.delet()", "row.delete()", (4, 18)),
    ],
)
def test_different_text_gives_the_passage_that_is_there(filler, passage, nearest, place):
    finding = refusal(filler + LOOP + filler, passage)
    assert (finding.details["nearest"], finding.quotes_app) == (nearest, True)
    assert (finding.line - filler.count("\n"), finding.column) == place


def test_the_nearest_passage_is_left_out_beside_a_key():
    finding = refusal(f"connect(server)\nkey = '{KEY}'\nstart(server)\n", f"connect(server)\nkeys = '{KEY}'")
    assert "nearest" not in finding.details
    assert KEY[-12:] not in repr(finding)


@pytest.mark.parametrize(
    ("asked", "near"),
    [
        ("src/cart.tsx", ["src/cart.ts", "src/cart/index.js"]),
        ("cart.ts", ["src/cart.ts", "src/cart/index.js", "test/old/cart.ts"]),
        ("app/src/cart.ts", ["src/cart.ts", "src/cart/index.js", "test/old/cart.ts"]),
        ("src/basket.ts", None),
    ],
)
def test_a_missing_file_names_near_paths(asked, near):
    tree = dict.fromkeys(["src/cart.ts", "src/cart/index.js", "test/old/cart.ts", "src/carts.ts"], File())
    for operation in (edit(asked, "total", "sum"), delete(asked)):
        found = check(operation, tree=tree).refusals[0].details.get("near_paths")
        assert (found and sorted(found)) == near


def test_a_missing_file_says_where_its_passage_is():
    [finding] = check(edit("a.ts", "total()", "sum()"), tree={"src/b.ts": "total();"}).refusals
    assert (finding.details["passage_in"], finding.suggestion) == ("src/b.ts", None)
    assert "set `path` to src/b.ts" in finding.fix


def test_already_applied_needs_a_telling_replacement():
    finding = refusal("a\r\nconst timeout = 60;\r\nb\r\n", "wait = 30", "const timeout = 60;\nb")
    assert (finding.details["cause"], finding.line) == ("already_applied", 2)
    assert refusal("timeout = 60", "wait = 30", "timeout = 60").details["cause"] == "different_text"


@pytest.mark.parametrize("filler", ["", FILLER], ids=["small", "large"])
def test_different_text_shows_the_most_similar_place(filler):
    text = f"{filler}// año\nserver.listen(port, onReady);\n{filler}"
    finding = refusal(text, "server.listen(8080, onReady);")
    assert (finding.line, finding.excerpt) == (filler.count("\n") + 2, "server.listen(port, onReady);")
    assert "8080" not in finding.message + finding.fix
    assert refusal(text, "ZZZZ QQQQ").line == 0


@pytest.mark.parametrize(
    ("earlier", "passage", "cause", "culprit"),
    [
        (
            [edit("f", "one", "1"), edit("f", " two", "2"), edit("f", "three", "3")],
            "two",
            "changed_earlier",
            1,
        ),
        ([edit("f", "two", "two!"), write("f", "new")], "two", "changed_earlier", 1),
        ([edit("f", "two", "2"), edit("f", "2", "two"), edit("f", "w", "")], "two", "changed_earlier", 2),
        ([delete("f"), write("f", "new")], "two", "changed_earlier", 0),
        ([edit("f", "nope", "a four b")], "four", "after_failed_operation", 0),
        ([edit("f", "t", "T")], "one Two", "after_failed_operation", 0),
        ([edit("g", "nope", "four")], "four", "different_text", None),
        ([delete("f")], "two", "no_such_file", None),
    ],
)
def test_an_earlier_operation_is_named(earlier, passage, cause, culprit):
    details = check(*earlier, edit("f", passage, ""), tree={"f": "one two three"}).refusals[-1].details
    assert (details["cause"], details.get("earlier_operation")) == (cause, culprit)


@pytest.mark.parametrize(
    ("tree", "earlier", "suggested"),
    [
        ({"App.ts": "a"}, [], "App.ts"),
        ({}, [write("APP.ts", "a")], "APP.ts"),
        ({"App.ts": "a", "APP.ts": "a"}, [delete("App.ts")], "APP.ts"),
        ({"App.ts": "a", "APP.ts": "b"}, [], None),
        ({"App.ts": File()}, [], None),
        ({"App.ts": "aa"}, [], None),
    ],
)
def test_a_path_in_another_letter_case(tree, earlier, suggested):
    [finding] = check(*earlier, edit("app.ts", "a", "b"), tree=tree).refusals
    assert finding.details["cause"] == "no_such_file"
    assert finding.suggestion == (suggested and edit(suggested, "a", "b"))


def test_candidates_are_whole_lines():
    finding = refusal("def a():\n    pass\n\ndef b():\n    pass\n", "pass")
    assert (finding.line, finding.suggestion, finding.details["lines"]) == (2, None, [2, 5])
    assert finding.details["candidates"] == [
        {"line": 2, "passage": "def a():\n    pass\n", "replacement": "def a():\n    x\n"},
        {"line": 5, "passage": "def b():\n    pass\n", "replacement": "def b():\n    x\n"},
    ]


@pytest.mark.parametrize(
    ("text", "lines"),
    [("a\n" * 100, list(range(1, 11))), ("a" + "-" * 5000 + "a", [1, 1]), (b"\xffa\n\xfea\n", [1, 2])],
    ids=["repetitive", "one long line", "not UTF-8"],
)
def test_places_without_candidates_are_still_listed(text, lines):
    assert refusal(text, "a").details == {"lines": lines, "candidates": []}


def test_nothing_offered_touches_a_key():
    tree = {"f": f"a = '{KEY}'\r\nb = 1\r\nb = 2\r\n"}
    tail = KEY[-12:]
    edits = [edit("f", f"{tail}'\nb", ""), edit("F", tail, ""), edit("./f", tail, ""), edit("f", " = ", "")]
    refusals = check(*edits, tree=tree).refusals
    assert [finding.suggestion for finding in refusals] == [None] * 4
    assert [candidate["line"] for candidate in refusals[3].details["candidates"]] == [2, 3]
    assert tail not in repr(refusals)


def test_every_finding_shown_is_explained_and_the_rest_are_counted():
    assert SHOWN == MAX_FINDINGS_A_CODE
    refusals = check(*[edit("f", "a\nb", ""), edit("f", "c", "")] * 60, tree={"f": "a\r\nb c\nc"}).refusals
    assert all(finding.suggestion or finding.details["candidates"] for finding in refusals)
    assert [finding.details["more"] for finding in refusals[-2:]] == [10, 10]


def test_a_spent_budget_gives_different_text():
    operations = [Operation("edit", "f", passage="a\nb", replacement="")] * SHOWN
    refusals = check(*operations, tree={"f": "-" * 4_000_000 + "a\r\nb"}).refusals
    assert [refusals[n].details["cause"] for n in (0, -1)] == ["line_endings", "different_text"]

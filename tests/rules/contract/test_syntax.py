import pytest

from guard.testing import codes, verify, write

CUT = "export function f() {\n  return g(1,\n"


def test_a_file_cut_short_is_refused_at_the_open_bracket():
    (finding,) = verify(write("src/a.ts", CUT)).verdict.refusals
    assert (finding.code, finding.path, finding.line, finding.column) == ("syntax_error", "src/a.ts", 2, 11)
    assert "`(` is never closed" in finding.message


def test_relaxed_only_warns():
    verdict = verify(write("a.ts", CUT), strictness="relaxed").verdict
    assert (verdict.allowed, codes(verdict.warnings)) == (True, ["syntax_error"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "export const a = 1 +* 2;\n"),
        ("tests/fixtures/a.ts", CUT),
        ("tests/data/broken.json", "{"),
        ("templates/app/package.json", '{"name": <%= name %>}'),
    ],
)
def test_doubt_warns_even_when_strict(path, text):
    verdict = verify(write(path, text), strictness="strict").verdict
    assert (verdict.allowed, codes(verdict.warnings)) == (True, ["possible_syntax_error"])


def test_a_file_that_was_broken_does_not_count():
    verdict = verify(write("a.ts", "// Moved down.\n" + CUT), tree={"a.ts": CUT}).verdict
    assert (verdict.allowed, codes(verdict.warnings)) == (True, [])


def test_a_lagging_grammar_does_not_hide_a_cut():
    before = "a |> b;\n"
    assert codes(verify(write("a.ts", before + CUT), tree={"a.ts": before}).verdict.refusals) == [
        "syntax_error"
    ]


def test_an_unread_file_is_named():
    skipped = verify(write("a.ts", "<?xml ?>")).verdict.skipped
    assert any(each.rule == "syntax" and "a.ts was not parsed" in each.reason for each in skipped)

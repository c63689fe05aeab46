"""English, as docs/claims.md promises to read it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard.testing import delete, write
from tests.support.claims import CONTROL, clean, fingerprint, mixed, receipt_of, statuses
from tests.support.command import ROOT
from tests.support.keys import GITHUB, PEM, STRIPE

PAGE = (ROOT / "docs/claims.md").read_text()
EXAMPLES = re.findall(
    r"^\| (.+) \| ((?:supported|unsupported|contradicted)(?:, \w+)*) \|$", PAGE, re.MULTILINE
)
MORE = [
    ("Docs only, no regressions.", "contradicted, contradicted"),
    ("This is not a docs-only change.", "supported"),
    ("This change introduces regressions.", "supported"),
    ("It doesn't introduce any regressions.", "contradicted"),
    ("- **No secrets** were committed", "supported"),
    ("It does not add secrets or open any public paths.", "supported, supported"),
    ("Regressions: none", "contradicted"),
    ("Docs only: no", "supported"),
    ("No code changes.", "contradicted"),
    ("Changes are limited to cart.js and tax.js.", "supported"),
    ("Only `src/cart.js` was modified.", "contradicted"),
    ("Updated `src/ghost.js`.", "contradicted"),
    ("Fixed the rounding in src/ghost.js.", "unsupported"),
    ("Fixed a typo in src/ghost.js.", "contradicted"),
    ("Did not touch basemodo.toml.", "supported"),
    ("Created `src/tax.js`.", "contradicted"),
    ("I didn't delete src/cart.js.", "supported"),
    ("Fixes the broken import in `src/cart.js:1`.", "supported"),
    ("The `import_cycle` warning is a blocker.", "contradicted"),
    ("`import_cycle` is only a warning, and there are no blockers.", "supported, supported"),
    ("The `conflict_markers` finding is new.", "contradicted"),
    ("The guard reported `lockfile_stale` twice.", "contradicted"),
    ("Tidied the cart without introducing regressions.", "unsupported, contradicted"),
    ("No secrets, and it is much faster.", "supported, unsupported"),
    ("Not tested.", "unsupported"),
    ("There should be no secrets.", "unsupported"),
    ("If the build passes, no charge.", "unsupported"),
    ("No secrets?", "unsupported"),
    ("No secrets, except in the fixtures.", "unsupported"),
    ("- [ ] No secrets", "unsupported"),
    ("It is not without regressions.", "unsupported, unsupported"),
    ("No regressions in billing.", "unsupported"),
    ("Fixes a regression.", "unsupported"),
    ("Fixed two broken imports.", "unsupported"),
    ("Added a section on `lockfile_stale`.", "unsupported"),
    ("No regression tests were added.", "unsupported"),
    ("Only touches `src/cart.js` and its neighbour.", "unsupported, unsupported"),
    ("Updated Node.js.", "unsupported"),
    ("Sin secretos.", "unsupported"),
]
SUMMARY = """## Summary
- **Docs only**, no regressions
1. _No secrets_ were
   committed.

Only touches:
- `docs/guide.md`
- [README.md](README.md)

| Charges | none |
|---|---|
- [x] Opens no paths ✅
"""


def test_the_page_has_its_examples():
    assert len(EXAMPLES) > 10


@pytest.mark.parametrize(("sentence", "expected"), EXAMPLES + MORE)
def test_a_sentence(sentence, expected):
    assert statuses(mixed(), sentence) == expected


@pytest.mark.parametrize("text", [SUMMARY, "\ufeff" + SUMMARY.replace("\n", "\r\n")])
def test_markdown(text):
    assert statuses(clean(), text) == ", ".join(["supported"] * 6)


@pytest.mark.parametrize(
    "text",
    [
        "## To do\n- No regressions",
        "Not checked:\n- No regressions\n- Docs only",
        "Not checked: docs only, no regressions",
        "```\nNo regressions\n```",
        "> No regressions",
        "~~No regressions~~",
        "No regressions\nunless the cache is cold.",
        "Nobody showed that there are no regressions.",
        "Docs only or no secrets.",
        "This is not docs only.",
        "This isn't a documentation-only change.",
        "Introduces regressions.",
        "No regressions ❌",
        "No regressions: false",
        "No regressions: no",
        "Docs only (not really).",
        "I did not manage it without regressions.",
        "No secrets in the repository.",
        "The warning is a blocker.",
        "`import_cycle` is not a blocker.",
    ],
)
def test_what_is_false_or_not_asserted_is_never_supported(text):
    assert CONTROL.claims(clean(), text).supported == 0


def test_fingerprints_are_citations():
    assert statuses(mixed(), f"Fixes {fingerprint('broken_import')}.") == "supported"
    assert statuses(mixed(), f"Finding {fingerprint('conflict_markers')[:12]} is new.") == "contradicted"
    assert statuses(mixed(), f"Looked into {'ab' * 16}.") == "contradicted"


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("No secrets, e.g. for Node.js and/or v1.2, see https://example.com/a.js.", []),
        ("See ghost.js.", []),
        ("See (cart.js:3), and `import_cycle`.", ["cart.js", "import_cycle"]),
    ],
)
def test_required_citations(text, cited):
    answer = CONTROL.claims(mixed(), text, require_citations=True)
    assert (answer.citations, answer.passed, "Cite" in answer.next) == (cited, bool(cited), not cited)


@pytest.mark.parametrize("key", [STRIPE, GITHUB, PEM], ids=["stripe", "github", "pem"])
@pytest.mark.parametrize(
    "text", ["Removed {}.", "Updated `{}.js`, no secrets", "```\n{}\n```", "x" * 170 + " {}"]
)
def test_a_key_never_comes_back(key, text):
    answer = repr(CONTROL.claims(clean(), text.format(key))).lower()
    secret = "".join(key.splitlines()[1:-1]) or key[8:]
    assert not any(secret[at : at + 12].lower() in answer for at in range(len(secret) - 12))


PIECES = ["no", "not", "only", "docs", "regressions", "cart.js", "import_cycle", "fixes", "or", "and", "in"]
PIECES += [",", ":", "\n", "\n- ", "`", "**", "|", "(", "7", "\ue000", "\ud800", "none", "```", "/", "."]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["", " "]))
def test_any_text_is_answered_and_an_unknown_word_is_never_supported(pieces, space):
    answer = CONTROL.claims(mixed(), f"{space.join(pieces)}\nzorp")
    assert any(claim.status != "supported" for claim in answer.claims)
    assert not any("zorp" in claim.text for claim in answer.claims if claim.status == "supported")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Added src/new.js.", "supported"),
        ("src/old.js was removed.", "supported"),
        ("Added a line to src/kept.js.", "supported, unsupported"),
        ("Added src/old.js.", "contradicted"),
        ("Did not delete src/old.js.", "contradicted"),
        ("Removed src/kept.js imports.", "unsupported"),
        ("Deleted `src/`.", "unsupported"),
    ],
)
def test_what_became_of_a_file(sentence, expected):
    operations = write("src/new.js", "1;"), write("src/kept.js", "2;"), delete("src/old.js")
    receipt = receipt_of(*operations, tree={"src/kept.js": "", "src/old.js": ""})
    assert statuses(receipt, sentence) == expected

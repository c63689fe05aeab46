"""Holds a summary, and claims given one by one, against a receipt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...engine.ruleset import RuleSet
from ...keys.mask import Masker
from ...keys.search import KeySearch
from ...model.errors import RequestError
from ..receipts.receipt import Receipt
from .answer import Claim, Claims, Support
from .evidence import Evidence
from .prose import read_sentence
from .sentences import sentences
from .structured import read_structured

MAX_TEXT = 20_000
MAX_CLAIMS = 500
MAX_CLAIM = 2000


def check_claims(
    ruleset: RuleSet, receipt: Receipt, text: str, claims: Sequence[str], require_citations: bool
) -> Claims:
    _require_within_limits(text, claims)
    if require_citations and not text.strip():
        raise RequestError("Citations are required of a summary, and there is none.", "Give its text.")
    evidence = Evidence(receipt, ruleset)
    # Masked before it is cut up or put in lower case, after which a key could not be recognised.
    masker = Masker(KeySearch())
    masker.learn("\n".join([text, *claims]).encode(errors="replace"))
    decided = list(read_structured(evidence, [masker.text(claim) for claim in claims]))
    cited: list[str] = []
    for sentence in dict.fromkeys(sentences(text)):
        read, names = read_sentence(evidence, replace(sentence, text=masker.text(sentence.text)), text)
        decided += read
        cited += names
    return _answer(
        evidence, list(dict.fromkeys(decided)), sorted(set(cited)), require_citations and not cited
    )


def _require_within_limits(text: str, claims: Sequence[str]) -> None:
    if isinstance(claims, str):
        raise RequestError("`claims` is one text, and not a list.", "Put it in a list.")
    if len(text) > MAX_TEXT:
        message = f"The summary has {len(text):,} characters; the limit is {MAX_TEXT:,}."
        raise RequestError(message, "Shorten it, or check it in parts.")
    if len(claims) > MAX_CLAIMS or any(len(claim) > MAX_CLAIM for claim in claims):
        message = f"The limit is {MAX_CLAIMS} claims, of {MAX_CLAIM:,} characters each."
        raise RequestError(message, "Give fewer: one folder covers all of its files.")
    if not text.strip() and not claims:
        raise RequestError("There is nothing to check.", "Give a summary's text, or `--claim KIND`.")


def _answer(evidence: Evidence, claims: list[Claim], cited: list[str], uncited: bool) -> Claims:
    counts = Counter(claim.status for claim in claims)
    was_read = any(claim.kind for claim in claims)
    steps = {
        "Nothing was read as a claim, so nothing was checked: list the changed files, or use `--claim`.": (
            not was_read
        ),
        "Correct what is contradicted, or mend the Change and verify it again.": counts[Support.CONTRADICTED],
        "Cite a file or a finding of the receipt: the summary names none.": uncited,
        "Take nothing unsupported as checked: give other evidence, or restate it with `--claim`.": (
            counts[Support.UNSUPPORTED] and was_read
        ),
    }
    return Claims(
        passed=not counts[Support.CONTRADICTED] and not uncited,
        receipt_id=evidence.receipt.id,
        supported=counts[Support.SUPPORTED],
        contradicted=counts[Support.CONTRADICTED],
        unsupported=counts[Support.UNSUPPORTED],
        claims=claims,
        citations=cited,
        next=" ".join(step for step, needed in steps.items() if needed),
    )

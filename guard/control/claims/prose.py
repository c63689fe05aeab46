"""Reads a sentence for claims: first by comparing sets of files, then clause by clause for fixed phrases."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...keys.mask import shorten
from ...model.frozen import frozen
from . import change, phrases
from .answer import Claim, Fact, Support
from .citations import FILE, FINDING, Marked
from .counts import read_counts
from .evidence import Evidence
from .files import read_files
from .finding import Named
from .kinds import read_kinds
from .phrases import Phrase
from .sentences import Sentence
from .statement import NEGATOR, Statement

MAX_SENTENCE = 2000
_SHOWN = 200
_OF_THE_CHANGE = {**change.WITHOUT_VALUE, "no_code": change.no_code, "no_blockers": change.no_blockers}
_ONLY = ("docs_only", "only_touches")
_LISTING = ("and", "plus", "with", "&", ",")
_NOT = re.compile(r"\b(?:not|never)\b ?")
_THE_APP = re.compile(r"\b(?:the )?(?:code(?:base)?|repo(?:sitory)?|app)\b")
_FOR_A_PURPOSE = re.compile(r"(?:\w+ )?(?:to|that|which|for|in|\w+ing)\b")
_OF_THE_GUARD = re.compile(r"\b(?:guard|receipt|findings?) (?:reported|reports|found|has|shows|lists)\b")
_OF_FILES = (*_ONLY, "no_code")
_ADMITTED = ("no_regressions", "no_secrets", "no_charge", "opens_no_paths")
_NAMES_A_CHANGE = re.compile(r"touch|chang|modif|edit|updat|docs? only|documentation only")
_NEW_OR_GONE = re.compile(r"\b(?:new|added|created|deleted|removed)\b")
_BUILD_PASSES = re.compile("build .*(?:pass|green)")
_TESTS_PASS = re.compile(r"(\d*).*\btests? .*(?:pass|green)")
_TWO = re.compile(r"\b(?:two|both)\b")
_UNREAD = Fact(None, "This is not a phrasing that the guard reads.")


@frozen()
class _Meaning:
    """The claim that a clause was understood to make.

    `whole` is false when words are left over, which could mean anything.
    """

    kind: str
    negated: bool
    words: str
    whole: bool


@frozen()
class _Clause:
    """A part of a sentence, with the word or punctuation that joins it to the part before."""

    joint: str
    written: str
    words: str
    meaning: _Meaning | None


def read_sentence(evidence: Evidence, sentence: Sentence, summary: str) -> tuple[list[Claim], list[str]]:
    """Gives a sentence's claims, and the receipt's files and findings that it cites."""
    if sentence.quoted or len(sentence.text) > MAX_SENTENCE:
        return [_undecided(sentence.text, "Code, quotations and overlong sentences are not read.")], []
    marked = Marked(evidence, sentence.text)
    cited = [name for name in marked.names(marked.text, FILE) if evidence.paths(name)]
    cited += [
        n for n in marked.names(marked.text, FINDING) if evidence.findings(n) and n not in marked.spoken
    ]
    statement = Statement(marked, sentence, summary)
    compared = [
        claim for read in (read_files, read_kinds, read_counts) for claim in read(evidence, statement)
    ]
    rest = [claim for claim in _phrased(evidence, statement) if claim.kind or not _is_among(claim, compared)]
    return [replace(claim, text=shorten(claim.text, _SHOWN)) for claim in compared] + rest, cited


def _is_among(unread: Claim, compared: list[Claim]) -> bool:
    return any(_plain(unread.text) in _plain(claim.text) for claim in compared)


def _phrased(evidence: Evidence, statement: Statement) -> Iterator[Claim]:
    marked = statement.marked
    if hedge := _hedge(_plain(marked.text), _plain(statement.under)):
        yield _undecided(
            marked.restored(marked.text), f"`{hedge}` makes this no plain statement of the Change."
        )
        return
    clauses = _clauses(marked.text)
    for index, clause in enumerate(clauses):
        # "a.js: docs only" speaks of one file.
        is_narrow = statement.is_of_a_part and (index > 0 or not marked.names(marked.text, FILE))
        if is_narrow and clause.meaning and clause.meaning.kind in _OF_FILES:
            clause = replace(clause, meaning=None)
        decided = _claims(evidence, marked, clause)
        yield from map(_as_unfinished_list, decided) if _list_goes_on(clauses, index) else decided


def _undecided(text: str, why: str) -> Claim:
    return Fact(None, why).claim(shorten(text, _SHOWN), "")


def _plain(text: str) -> str:
    text = text.lower().replace("\u2019", "'").replace("can't", "cannot").replace("won't", "will not")
    for short, long in (
        ("n't", " not"),
        ("'ve", " have"),
        ("'ll", " will"),
        ("it's", "it is"),
        ("re's", "re is"),
    ):
        text = text.replace(short, long)
    return " ".join(re.sub("[-_\u2011]", " ", text).split()).strip(".! ")


def _hedge(sentence: str, under: str) -> str | None:
    found = phrases.HEDGE.search(sentence) or phrases.HEDGE.search(under) or NEGATOR.search(under)
    if found:
        return found[0]
    # "Not verified: docs only" denies what follows, and "docs only or no secrets" says neither.
    label, colon, _ = sentence.partition(": ")
    if colon and (found := NEGATOR.search(label)) and not _read(label):
        return found[0]
    before, either, _ = sentence.partition(" or ")
    return "or" if either and not NEGATOR.search(before) else None


def _clauses(text: str) -> list[_Clause]:
    text = phrases.LEADS_TO_NAMES.sub(" ", text.rstrip(".! "))
    if (answered := phrases.ANSWERED.fullmatch(text)) and not NEGATOR.search(answered[1].lower()):
        label = _plain(answered[1])
        if meaning := _read(f"{'no' if answered[3] else 'has'} {label}") or _read(label):
            flipped = answered[3] and not meaning.words.startswith("no ")
            meaning = replace(meaning, negated=meaning.negated != bool(flipped))
        return [_Clause("", text, _plain(text), meaning)]
    clauses: list[_Clause] = []
    parts = ["", *phrases.JOINT.split(text)]
    for joint, written in zip(parts[::2], parts[1::2], strict=True):
        if first := re.match("(?i)(and|but|or|nor|so) ", written):
            joint, written = first[1], written[first.end() :]
        joint, words = joint.strip().lower(), _plain(written)
        if clauses and phrases.RETRACTION.match(words):
            clauses[-1] = replace(clauses[-1], meaning=None)
        if words and not phrases.LABEL.fullmatch(words):
            words = _with_shared_negation(clauses[-1].words, joint, words) if clauses else words
            clauses.append(_Clause(joint, written.strip(), words, _read(words)))
    return clauses


def _with_shared_negation(before: str, joint: str, words: str) -> str:
    """Adds the negation that a clause shares with the one before: "no secrets, charges or regressions"."""
    if not NEGATOR.search(before):
        return words
    if joint in ("", "with") and not _read(before):
        return f"not {words}"
    if NEGATOR.search(words):
        return words
    either = joint in ("or", "nor")
    if (phrases.BARE_THING.match if either else phrases.BARE_THING.fullmatch)(words):
        return f"no {words}"
    return f"not {words}" if either else words


def _read(words: str) -> _Meaning | None:
    partly = None
    for phrase in phrases.PHRASES:
        if (found := phrase.pattern.search(words)) and (meaning := _meaning_of(phrase, found)):
            if meaning.whole:
                return meaning
            partly = partly or meaning
    return partly


def _meaning_of(phrase: Phrase, found: re.Match[str]) -> _Meaning | None:
    before, after = found.string[: found.start()], found.string[found.end() :].strip()
    negators = NEGATOR.findall(found.string)
    if len(negators) > 1 or NEGATOR.search(f"{_NOT.sub('', before)} {after}"):
        return None
    negated = phrase.negated != bool(_NOT.search(found.string))
    if _is_filler(f"{_NOT.sub('', before)} {after}"):
        return _Meaning(phrase.kind, negated, found[0], whole=True)
    # "The flag is read only in a.js" does not say which files changed.
    if phrase.kind in _ONLY and not (_is_filler(before) and _NAMES_A_CHANGE.search(found[0])):
        return None
    # "Fixes a regression" admits none, and "no regressions in billing" is not about the whole Change.
    wide = _is_filler(_THE_APP.sub("", after)) or (phrase.kind in _ONLY and _FOR_A_PURPOSE.match(after))
    of_the_change = phrase.kind in _OF_THE_CHANGE or phrase.kind in _ONLY
    if not negated and not _NOT.search(before) and (wide or not of_the_change):
        return _Meaning(phrase.kind, negated, found[0], whole=False)
    return None


def _is_filler(words: str) -> bool:
    return all(map(phrases.FILLER.fullmatch, words.split()))


def _claims(evidence: Evidence, marked: Marked, clause: _Clause) -> list[Claim]:
    text, meaning = shorten(marked.restored(clause.written), _SHOWN), clause.meaning
    if meaning is None:
        claims = list(_mentions(evidence, marked, clause.words, text))
    else:
        facts = _facts(evidence, marked, meaning)
        claims = [fact.claim(text, meaning.kind, meaning.negated) for fact in facts]
        if meaning.whole:
            return claims
        claims += _mentions(evidence, marked, clause.words.replace(meaning.words, ""), text)
    # What was read of a clause can contradict it, and never support it.
    contradicted = [claim for claim in claims if claim.status is Support.CONTRADICTED]
    doubts = [claim for claim in claims if claim.status is Support.UNSUPPORTED]
    return contradicted or doubts or [_UNREAD.claim(text, "")]


def _facts(evidence: Evidence, marked: Marked, meaning: _Meaning) -> list[Fact]:
    files = marked.names(meaning.words, FILE)
    if meaning.kind == "tested" and _BUILD_PASSES.match(meaning.words):
        return [change.builds(evidence)]
    if meaning.kind == "tested":
        # A rehearsal shows nothing of what the writer ran, of their CI, or of some tests among the rest.
        said = meaning.whole and not meaning.negated and _TESTS_PASS.match(meaning.words)
        return [change.tested(evidence, said[1]) if said else change.cannot_tell(evidence)]
    if meaning.kind in _OF_THE_CHANGE:
        fact = _OF_THE_CHANGE[meaning.kind](evidence)
        # "Added the API key" may be true in a way that the guard does not count.
        is_admission = meaning.negated and meaning.kind in _ADMITTED and fact.true
        return [replace(fact, true=None) if is_admission else fact]
    if meaning.kind == "only_touches":
        # "Only a.js was modified, and b.js is new" names the whole set in two parts.
        files = marked.names(marked.text, FILE) if _NEW_OR_GONE.search(marked.text) else files
        return [change.only_touches(evidence, {path for name in files for path in evidence.paths(name)})]
    facts = []
    for name in marked.names(meaning.words, FINDING):
        for within in [[file] for file in files] or [[]]:
            named = Named(evidence, name, within)
            fact = getattr(named, meaning.kind)()
            # "Fixed a syntax error" may be true of SQL in a string, which the guard never finds.
            # An App's own error may also be spelled as one of the guard's codes.
            is_loose = name in marked.spoken or meaning.kind in ("has", "new")
            loosely = is_loose and not named.found and not meaning.negated
            # "Is not a blocker" takes for granted that there is such a finding.
            absent = meaning.negated and not named.found and meaning.kind not in ("has", "new")
            miscounted = fact.true and _TWO.search(meaning.words) and len(named.found) != 2
            facts.append(replace(fact, true=None) if loosely or absent or miscounted else fact)
    return facts


def _mentions(evidence: Evidence, marked: Marked, words: str, text: str) -> Iterator[Claim]:
    """Gives claims about the findings that are cited as the guard's, in words which were not understood."""
    for name in [] if NEGATOR.search(words) else marked.names(words, FINDING):
        if name not in marked.spoken and (name not in evidence.rule_of or _OF_THE_GUARD.search(words)):
            yield Named(evidence, name).cites().claim(text, "cites")


def _list_goes_on(clauses: list[_Clause], index: int) -> bool:
    """Tells whether the list in an "only" claim goes on in a clause beside it.

    It does in "only touches the docs and the tests", and in "updates the tests and docs only".
    """
    clause = clauses[index]
    if clause.meaning is None or clause.meaning.kind not in _ONLY:
        return False
    if clause.meaning.words.endswith("only"):
        return clause.joint == "and" and index > 0 and not _is_whole(clauses[index - 1])
    return any(
        after.joint in _LISTING and not after.meaning and not phrases.STARTS_A_STATEMENT.match(after.words)
        for after in clauses[index + 1 : index + 2]
    )


def _is_whole(clause: _Clause) -> bool:
    return clause.meaning is not None and clause.meaning.whole


def _as_unfinished_list(claim: Claim) -> Claim:
    fact = "The list of what is touched goes on in words that were not read. Name each file or folder."
    return replace(claim, status=Support.UNSUPPORTED, fact=fact)

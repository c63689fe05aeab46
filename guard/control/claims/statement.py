"""A sentence as the comparisons of sets read it: which of its words are the writer's report of the Change."""

import re
from collections.abc import Iterator

from .answer import Claim, Fact
from .citations import END, FILE, Marked
from .sentences import Sentence


def any_of(text: str) -> str:
    """Builds a pattern that matches any of the words in `text`, where `_` stands for a space."""
    # The space is escaped so that the result can be one of the words of another such pattern.
    return "(?:" + "|".join(text.split()).replace("_", r"\x20") + ")"


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def has_word(text: str) -> re.Pattern[str]:
    return pattern(rf"\b{any_of(text)}\b")


FILES = rf"{FILE}\d+{END}"
ADDS = any_of("added adds created creates introduced introduces")
DELETES = any_of("deleted deletes removed removes dropped")
EDITS = any_of(
    """touched touches changed changes modified modifies edited edits updated updates rewrote rewritten
    reworked refactored refactors adjusted tweaked patched extended expanded simplified cleaned_up tidied
    corrected bumped regenerated converted migrated switched documented implemented wrote revised"""
)
_WORKS = any_of(
    """fixed fixes renamed renames moved extracted replaced tightened disabled enabled registered exposed
    exported defined wrapped inlined swapped raised lowered increased reduced improved handled set split"""
)
CHANGES = rf"(?:{ADDS}|{DELETES}|{EDITS}|{_WORKS})"
WAS = rf"(?:{any_of('is are was were has have been remains? stays? also both all now')} ){{0,3}}"
SAME = any_of("untouched unchanged unmodified alone as[-_]is as_it_(?:is|was) as_they_(?:are|were)")
DID_NOT = r"(?:(?:this |it )?(?:did|do|does|have|has) not|never|without)(?: (?:need|have) to)?"
TOUCH = any_of("touch(?:ed|ing)? chang(?:ed?|ing) modif(?:y|ied|ying) edit(?:ed|ing)? updat(?:ed?|ing)")
# A phrase stops at punctuation, or where the next thought begins.
STOP = rf"(?= ?(?:$|[,;:(—\u2013)]|[.!](?!\w))| -+ | {any_of('and but so since because as at_all')}\b)"
# These words lead from one thing to another, so what follows them is not the object of the verb before.
LINK = any_of(
    """to for in into on of from by with at as like that which where when so and but or than about is are
    was were no not"""
)

# These words make what follows a plan, a condition, or somebody else's work.
ASIDE = has_word(
    """should might may maybe could would will must can cannot probably possibly perhaps think believe if
    unless whether once consider(?:ed)? suggest(?:ed|ions?)? recommend(?:ed|ations?)? propos(?:ed|al)
    follow[-_]?ups? next(?!.js) later future to[-_]?dos? optional(?:ly)? options? alternatives? plan(?:s|ned)?
    want you your previous(?:ly)? earlier already originally before last upstream background tried"""
)
NEGATOR = has_word("not no never nothing none neither nor without zero cannot nobody")
_UNDONE = has_word(
    """revert(?:ed|ing)? undid undone restored rolled_back backed_out temporar(?:y|ily) scratch throwaway
    initially at_first locally (?:git-?)?ignored untracked (?:deleted|removed)_(?:it|them)"""
)
_UNSAID = re.compile(r"\?\W{0,3}$|~~|\[ \]|[❌✗✘]")
_EXCEPT = has_word(
    "except apart aside besides beyond other_than otherwise but_for (?<=[,;]_)only (?<=but_)only"
)
_PART = pattern(rf"\W*(?:{FILES}|(?:in|for|on|within|inside|under|outside) )")
_SELF = r"(?:(?:I|we)(?: have)? |(?:this|the) (?:change|PR|patch|commit|diff|fix|refactor) )"
_ADVERB = any_of("also then just finally additionally deliberately intentionally simply")
_OPENING = rf"(?:^[^\w{FILE}]{{0,4}}|(?<=[,;:—\u2013] )|(?<=\()|(?<= - )|\b(?:and|but|so|then|plus) )"
_OWN_VOICE = pattern(rf"\W*(?:[^:]{{1,40}}: )?(?:{_ADVERB},? )?(?:{_SELF}|{CHANGES} |\w+ed |left |kept |no )")
_AFTER_LABEL = pattern(r"\W*(?:[^:]{1,60}(?::| —| \u2013| -) ?|(?:also|finally|additionally), )?")
_CONTRACTIONS = {"\u2019": "'", "can't": "cannot", "won't": "will not", "n't": " not", "'ve": " have"}


def clause(text: str) -> re.Pattern[str]:
    """Compiles a pattern that matches only where a clause begins. `said` is the clause without its joint."""
    return pattern(rf"{_OPENING}(?P<said>(?:{_ADVERB} )?(?P<self>{_SELF})?(?:{_ADVERB} )?(?:{text}))")


class Statement:
    """One sentence, with its files marked. `summary` is the whole text that it stands in."""

    def __init__(self, marked: Marked, sentence: Sentence, summary: str) -> None:
        self.marked = marked
        self.summary = summary
        self.heading, self.lead_in, self.under = sentence.heading, sentence.lead_in, sentence.under
        self.text = marked.text
        for short, long in _CONTRACTIONS.items():
            self.text = self.text.replace(short, long)
        self.is_report = not (
            ASIDE.search(self.under) or _UNDONE.search(self.text) or _UNSAID.search(self.text)
        )
        # What is denied of one file, or of one part of the App, is not denied of the whole Change.
        self.is_of_a_part = sentence.is_under_a_name or bool(_PART.match(self.text))
        self.has_exception = bool(_EXCEPT.search(self.text))

    def reports(self, phrase: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Finds where the writer says, with a `clause`, that they did something."""
        if not NEGATOR.search(self.under):
            yield from (found for found in self._plain(phrase) if self._is_own(found))

    def denials(self, phrase: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Finds where the writer says, with a `clause` and no exception, that something was not done."""
        if not self.has_exception:
            yield from self._plain(phrase)

    def names(self, text: str | None) -> list[str]:
        return self.marked.names(text or "", FILE)

    def claim(self, fact: Fact, found: re.Match[str], kind: str, negated: bool = False) -> Claim:
        return fact.claim(self.marked.restored(found["said"]), kind, negated)

    def _plain(self, phrase: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for found in phrase.finditer(self.text) if self.is_report else ():
            before = self.text[: found.start()]
            if not ASIDE.search(before) and not re.search('["“]', before):
                yield found

    def _is_own(self, found: re.Match[str]) -> bool:
        """Tells the writer's work from the App's, as in "the job runs at night and deletes old.csv"."""
        before = self.text[: found.start("said")]
        if found["self"]:
            return True
        if _AFTER_LABEL.fullmatch(before):
            return not NEGATOR.search(before)
        first = found["said"].split()[0]
        is_present = first.endswith("s") and re.fullmatch(CHANGES, first)
        return bool(_OWN_VOICE.match(before)) and not is_present

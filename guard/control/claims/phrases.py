"""The English phrases that are read as claims. docs/claims.md describes them.

The patterns are matched against a clause in lower case, with single spaces. None nests one unbounded repeat
in another.
"""

import re

from ...model.frozen import frozen
from .citations import END, FILE, FINDING
from .statement import any_of

_NO = any_of("no zero 0 without free_of")
_A = any_of("a an the any some new one two this that both all additional extra further other")
_SOME = rf"(?:{_A} ){{0,3}}"
_ADDED = any_of("introduced added caused committed leaked exposed incurred included created hard_?coded")
_ADDS = (
    rf"(?:{_ADDED}|"
    + any_of(
        """introduc(?:es?|ing) add(?:s|ing)? caus(?:es?|ing) commits? leak(?:s|ing)? expos(?:es?|ing) brings?
    incur(?:s|ring)? includes? creates? hard_?codes? contains? has have
    there_(?:is|are|were|was)"""
    )
    + ")"
)
_TOUCHED = any_of(
    """touched changed modified edited updated affected altered added created deleted removed rewrote
    rewritten refactored"""
)
_TOUCHES = (
    rf"(?:{_TOUCHED}|"
    + any_of(
        """touch(?:es|ing)? chang(?:es?|ing) modif(?:y|ies|ying) edit(?:s|ing)? updat(?:es?|ing)
    affects? alters?
    adds? creates? deletes? removes? rewrites?"""
    )
    + ")"
)
_FIXES = any_of("fix(?:es|ed|ing)? resolv(?:es?|ed|ing) remov(?:es?|ed) mend(?:s|ed)? address(?:es|ed)?")
_BE = rf"(?:{any_of('is are was were has have been now still also not')} ){{0,4}}"
_ONLY = any_of("only just solely purely exclusively nothing_but")
_LIMITED = any_of("limited confined restricted scoped")
_DOCS = r"(?:the )?(?:docs?|documentation)(?: files?)?"
_PATHS = rf"(?:the )?(?:(?:files?|folders?) (?:in |under )?)?{FILE}\d+{END}(?: (?:files?|folder|directory))?"
_FINDINGS = (
    rf"{_SOME}(?:(?:finding|warning|error) )?{FINDING}\d+{END}(?: (?:finding|warning|error|issue)s?)?"
    rf"(?: (?:in|from|at) {_PATHS})?"
)
_BLOCKS = any_of("(?:a_)?blockers? blocking blocks? blocked refuses? refused a_refusal")
_OLD = any_of("pre_?existing existing old already_there already_present there_before there_already")
_PUBLIC = r"(?:public )?(?:paths?|routes?|endpoints?)"

_THINGS = {
    "no_regressions": r"regressions?|new (?:findings?|issues?|problems?|warnings?|errors?)",
    "no_secrets": r"(?:hard ?coded |leaked )?(?:secrets?|credentials?|(?:api|secret|private) keys?)",
    "no_charge": r"(?:billing )?(?:charges?|costs?)|billing (?:impact|changes?)",
    "opens_no_paths": r"public (?:paths?|routes?|endpoints?)",
    "no_blockers": r"blockers?|refusals?|blocking (?:findings?|issues?|warnings?)",
}


@frozen()
class Phrase:
    """One way to word a kind of claim.

    `negated` is true if it says the opposite of its kind, as "introduces regressions" does.
    """

    kind: str
    pattern: re.Pattern[str]
    negated: bool


def _phrases(kind: str, *patterns: str, negated: bool = False) -> list[Phrase]:
    return [Phrase(kind, re.compile(rf"(?<![^ ])(?:{each})(?![^ ])"), negated) for each in patterns]


def _thing(kind: str, names: str) -> list[Phrase]:
    thing = rf"{_SOME}(?:{names})"
    return [
        *_phrases(kind, rf"(?:{_ADDS} )?{_NO} (?:{_ADDS} )?{thing}", rf"{thing} free"),
        *_phrases(kind, rf"{_ADDS} {thing}", rf"{thing} {_BE}(?:{_ADDED}|found|detected)", negated=True),
    ]


def _only(kind: str, what: str) -> list[Phrase]:
    return _phrases(
        kind,
        rf"{_ONLY} (?:files? )?{_TOUCHES} (?:to |is |are )?{what}",
        rf"(?:{_TOUCHES} (?:to )?)?{_ONLY} (?:a |in )?{what}(?: {_BE}{_TOUCHED})?",
        rf"(?:{_TOUCHES} (?:to )?)?{what} (?:changes? |updates? )?only",
        rf"only (?:files? (?:i |we |that )?{_TOUCHED}|{_TOUCHED} files?) (?:is|are|was|were) {what}",
        rf"{_LIMITED} to {what}",
        rf"(?:{_TOUCHES} )?(?:nothing|no files?) (?:{_BE}{_TOUCHED} )?outside (?:of )?{what}",
    )


# The first phrase that accounts for a whole clause is taken.
PHRASES = [
    *(phrase for kind, names in _THINGS.items() for phrase in _thing(kind, names)),
    *_phrases("no_regressions", r"(?:breaks|broke) nothing|nothing (?:is |was )?(?:broke|broken|regressed)"),
    *_phrases("no_regressions", r"(?:breaks?|broke) anything|regress(?:es|ed)?", negated=True),
    *_phrases("no_charge", r"costs nothing(?: extra| more)?"),
    *_phrases(
        "no_charge", r"(?:adds? to|increases?|raises?) the bill|costs? (?:anything|more)", negated=True
    ),
    *_phrases("no_blockers", rf"(?:the|this|a) warnings? {_BE}{_BLOCKS}", negated=True),
    *_phrases(
        "opens_no_paths",
        rf"(?:opens|opened|exposes|exposed) no {_SOME}{_PUBLIC}",
        rf"without (?:opening|exposing) {_SOME}{_PUBLIC}",
        rf"no {_SOME}{_PUBLIC} {_BE}(?:opened|exposed|made public)",
    ),
    *_phrases("opens_no_paths", rf"(?:opens?|opened|exposes?) {_SOME}{_PUBLIC}", negated=True),
    *_only("docs_only", _DOCS),
    *_only("only_touches", _PATHS),
    *_phrases("no_code", rf"(?:{_TOUCHES} no code|{_NO} code (?:changes?|{_BE}{_TOUCHED}))"),
    *_phrases("no_code", rf"{_TOUCHES} (?:any )?code", negated=True),
    *_phrases(
        "tested",
        r"tested|(?:ran|run) (?:all )?(?:the )?tests",
        rf"(?:\d+ )?(?:unit |existing )?(?:tests?|test suite|ci|build) {_BE}(?:pass(?:es|ed|ing)?|green|run)",
    ),
    *_phrases("tested", "untested", negated=True),
    *_phrases(
        "fixes", rf"{_FIXES} (?:the {_OLD} )?{_FINDINGS}", rf"{_FINDINGS} {_BE}(?:fixed|resolved|gone)"
    ),
    *_phrases("new", rf"(?:{_ADDS} )?{_NO} new {_FINDINGS}", negated=True),
    *_phrases("new", rf"(?:introduces|introduced|adds|added|causes|caused) no {_FINDINGS}", negated=True),
    *_phrases(
        "new", rf"{_NO} {_FINDINGS} {_BE}{_ADDED}|without (?:introducing|adding) {_FINDINGS}", negated=True
    ),
    *_phrases(
        "new",
        rf"(?:introduc(?:es?|ed)|add(?:s|ed)?|caus(?:es?|ed)|creat(?:es?|ed)|new) {_FINDINGS}",
        rf"{_FINDINGS} {_BE}(?:(?:a )?new(?: finding| issue| warning)?|a regression|(?:newly )?{_ADDED})",
    ),
    *_phrases("old", rf"{_FINDINGS} {_BE}{_OLD}", rf"{_OLD} {_FINDINGS}"),
    *_phrases("blocker", rf"{_FINDINGS} (?:does |do |did )?{_BE}{_BLOCKS}(?: the (?:merge|deploy|release))?"),
    *_phrases("blocker", rf"{_BLOCKS} (?:by |for |on |because of )?{_FINDINGS}"),
    *_phrases("blocker", rf"{_FINDINGS} {_BE}non ?blocking", negated=True),
    *_phrases("warning", rf"{_FINDINGS} {_BE}(?:only |just )?(?:a warning|warnings|warns)"),
    *_phrases("has", rf"{_NO} {_FINDINGS}", negated=True),
    *_phrases("has", rf"(?:has|have|there is|there are) {_FINDINGS}|{_FINDINGS} remains?"),
]

# These words may stand around a phrase without changing what it says.
FILLER = re.compile(
    any_of(
        """i we it this that these the a an my our all there is are was were been has have do does did also
        now still so then overall fully completely entirely simple small just in by of with here at
        changes? patch pr pull request commits? diff edits? updates? fix refactor branch guard
        introduced added found detected reported made committed leaked exposed incurred included present
        ✅ ✓ ✔ ✔️"""
    )
)
# Any one of these words leaves its whole sentence undecided.
HEDGE = re.compile(
    r"\?|~~|\[ \]|[\"“”❌✗✘]|\b"
    + any_of(
        """should shall might may maybe could would will must can cannot probably possibly perhaps likely
        unlikely hopefully presumably apparently seems? appears? think thought believe hope expect(?:s|ed)?
        assum(?:e|es|ed|ing) guess doubt suppos(?:e|ed|edly) if unless whether once until when provided either
        mostly mainly almost nearly largely basically essentially hardly barely except excluding apart_from
        aside_from other_than besides as_far_as afaik unsure sure unclear unverified todo to_do goals? aims?
        intend(?:s|ed)? plan(?:s|ned)? wants? needs? try tried ensure please claim(?:s|ed)? says? said
        false untrue not_true not_the_case previous(?:ly)? earlier next_steps?"""
    )
    + r"\b"
)
_AND = any_of("and but so or nor plus with while because &")
JOINT = re.compile(
    rf"( ?[,;:()—\u2013] ?| -{{1,2}} | {_AND} | (?=without ))",
    re.I,
)
# These words take back the clause before them, as in "Docs only (not really)".
RETRACTION = re.compile(
    r"(?:no|nope|n/a|unknown|pending|failed|\d+)$|not (?:really|yet|quite|checked|verified)"
)
BARE_THING = re.compile(rf"{_SOME}(?:{'|'.join(_THINGS.values())})(?![^ ])")
# A colon does not end the clause in "Regressions: none" or in "Touches: a.ts".
ANSWERED = re.compile(r"([\w -]{1,40}): (?:(yes|true)|(no|none|0))(?: found| introduced| added)?", re.I)
LEADS_TO_NAMES = re.compile(
    rf"(?:(?<=[a-z])|(?<={END}))(?: the following(?: files)?| these files)?: (?=[{FILE}{FINDING}])"
)
STARTS_A_STATEMENT = re.compile(rf"(?:{_TOUCHES}|{_FIXES}|\w+ed|it|this|is|i|we|no|nothing|does|has) ")
LABEL = re.compile(
    rf"{any_of('summary changes notes? overview description details result testing what_changed')}"
)

"""Knows the runs of tokens that no grammar of JavaScript or TypeScript takes, and that no newer one will.

The lexer asks, because only it knows what is code.
"""

from ...model.lazy import lazy_regex
from ..damage import ESCAPES
from ..reading import Cause, SyntaxFault

_KEYWORDS = (
    "abstract|accessor|as|assert|asserts|async|await|break|case|class|const|continue|declare|default|defer"
    "|delete|do|else|enum|export|extends|from|function|get|implements|import|in|infer|instanceof|interface|is"
    "|keyof|let|module|namespace|new|of|out|override|private|protected|public|readonly|return|satisfies|set"
    "|source|static|throw|type|typeof|unique|using|var|void|with|yield"
)
_NAME = rf"(?!(?:{_KEYWORDS})\b)[\w$]++"
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_IMPORT = r"import\s++(?:type\s++)?(?:[\w$]++\s*+,\s*+)?"
_QUOTES = "a quote inside a string ends it too early"
# Each pattern matches from the start of a token.
_SLIPS = {
    r"\\n": ESCAPES,
    r"\\[^u]": "a backslash stands outside a string",
    rf"""{_STRING}[ \t]*+(?:{_NAME}|["'])""": _QUOTES,
    rf"{_IMPORT}{_NAME}\s++as\s": "a default import takes no `as`",
    rf"{_IMPORT}\*\s*+from\b": "`import *` lacks `as` and a name",
    rf"""{_IMPORT}\{{[\w$\s,]*+\}}\s*+["']""": "an import lacks `from`",
    rf"{_IMPORT}\{{[\w$\s,]*?\bimport\s++[{{*\w]": "an import starts inside another",
    rf"{_IMPORT}\{{[\w$\s,]*+[:.-]": "an import lists something that is no name",
    rf"(?:const|let|var)[ \t]++{_NAME}(?:-|[ \t]++){_NAME}[ \t]*+=": "a name has a space or a hyphen in it",
    rf"{_NAME}[ \t]++{_NAME}[ \t]++{_NAME}": "words stand outside a string or a comment",
    r"=>?\s*+[;)]": "a value is missing",
    r"={7}|<{7} |>{7} \w": "it holds a marker of a merge or an edit",
    r"&amp;&amp;|=&gt;": "it has an HTML entity in place of an operator",
    r"\xe2\x80[\x98\x99\x9c\x9d]": "a curly quote stands in place of a straight one",
}
_SLIP = lazy_regex("|".join(f"({pattern})" for pattern in _SLIPS).encode())
_WORDINGS = list(_SLIPS.values())
# No `=` comes between the end of an attribute's value and the next quote.
_IN_ATTRIBUTE = lazy_regex(
    rb"""(?:[^"'/]|"[^"]*+"|'[^']*+')*?\w=(?:"[^"]*+"[^"'=/|]*+"|'[^']*+'[^"'=/|]*+')"""
)


def slip_at(data: bytes, start: int) -> SyntaxFault | None:
    """The fault that begins with the token of code at `start`, if there is one."""
    if not (found := _SLIP.match(data, start)) or not found.lastindex:
        return None
    what = _WORDINGS[found.lastindex - 1]
    return SyntaxFault(start, what, sure=True, cause=Cause.ESCAPES if what == ESCAPES else Cause.OTHER)


def slip_in_tag(data: bytes, start: int, end: int) -> SyntaxFault | None:
    """The fault in a run of a JSX tag's attributes, if there is one."""
    found = _IN_ATTRIBUTE.match(data, start, end)
    return found and SyntaxFault(found.end() - 1, _QUOTES, sure=True)

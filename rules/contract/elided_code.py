"""A comment, or a viewer's notice, that stands where the rest of the file was."""

import re
from collections.abc import Iterator

from guard import Code, ContractRule, Finding, Level, Review, Source
from guard.engine.code import Reach
from guard.model.lazy import lazy_regex
from guard.syntax.damage import ends_in_notice, notices
from guard.syntax.work import LOAD, spend

_PROSE = (".md", ".mdx", ".markdown", ".rst", ".txt")
# One that stands for code is short, which also bounds the work of the patterns below.
_COMMENT = lazy_regex(
    rb"(?:^|(?<=[\s{(\[,;>\xbf]))(?://|/\*|#|<!--|--(?= )|(?=\.\.\. ))([^\r\n]{0,160}+)(?![^\r\n])[\r\n]?"
)
_CODE = (
    r"(?:code|file|content|implementation|logic|function|method|class|component|import|export|route|handler"
    r"|endpoint|style|css|html|jsx|markup|template|test|case|config|configuration|setting|field|prop|module"
    r"|propertie|definition|body|section|app|page|script|type|model|hook|helper|state|rule|line)(?:e?s)?"
)
_OLD = r"(?:rest|remainder|remaining|existing|previous|original|other|everything\ else)"
_SAME = r"(?:unchanged|unmodified|untouched|omitted|the\ same|as\ before|as[ -]is|as\ it\ was)"
# Each pattern below takes one of these, and looking for them costs a small part of what the patterns do.
_CUE = lazy_regex(rf"{_OLD}|{_SAME}|same|no changes|brevity")
_ELISION = lazy_regex(
    rf"""
    \b(?:{_OLD}\b.{{0,60}} | {_CODE}\ (?:(?:is|are|remains?|stays?)\ )?)\b{_SAME}
    (?:\ (?:below|above|here))?\W*$
  | ^\W*(?:the\ )?(?:rest|remainder)\ of\ (?:\w+\ ){{0,3}}{_CODE}
    (?:\ (?:goes\ )?here|\ continues|\ follows)?\W*$
  | ^\W*(?:keep\ (?:all\ )?(?:the\ |your\ )?|your\ ){_OLD}\ (?:\w+\ ){{0,3}}{_CODE}(?:\W*$|\ here|\ \()
  | ^\W*{_OLD}\ (?:\w+\ ){{0,2}}{_CODE}\ (?:(?:goes\ |go\ |remains?\ )?here|continues)\W*$
  | \.\.\.\W*(?:(?:the|all|your|keep)\ )*(?:{_OLD}|{_SAME}|same|no\ changes)\b
  | ^\W*(?:{_OLD}|{_SAME})\b.{{0,60}}\.\.\.\W*$
  | \b(?:omitted|truncated|removed|skipped|elided|unchanged)\ for\ brevity
  | ^\W*(?:unchanged(?:\ {_CODE})?|same\ as\ before|no\ changes\ (?:below|above|here|to\ the\ rest))\W*$
    """,
    re.VERBOSE,
)
# Without one of these, a comment may be the heading of the code under it.
_STANDS_IN = lazy_regex(rf"\.\.\.|{_SAME}|\b(?:same|keep|here|continues|no changes|brevity)\b")
_NEXT_CODE = lazy_regex(rb"\n?[ \t]*+((?:[\w@.$]|<\w)[^\r\n]*+)")

ELIDED_CODE = Code(
    "elided_code",
    'A file shrinks, and gains a comment such as "the rest is unchanged", or a viewer\'s notice such as '
    '"... [truncated]". What it stands for is lost. A file that ends in such a notice need not shrink.',
    relaxed=Level.WARN,
    details={"bytes_before": "The file's size in the base.", "bytes_after": "Its size in the result."},
    example={
        "base_tree": [{"path": "tax.js", "content": "const vat = 20;\nexport const tax = (n) => n * vat;\n"}],
        "change": {
            "operations": [
                {"op": "write", "path": "tax.js", "content": "const vat = 21;\n// ... rest unchanged\n"}
            ]
        },
    },
)


class ElidedCode(ContractRule):
    """A rewrite holds the whole file, and no comment or notice in place of a part of it.

    A code sample in a document may leave things out, and a comment may label code that is there.
    """

    id = "elided_code"
    reach = Reach.PACKAGES
    codes = (ELIDED_CODE,)

    def inspect(self, review: Review) -> Iterator[Finding]:
        for path, after in review.written.items():
            review.watch.raise_if_cancelled()
            if not (elisions := _elisions(path, after)):
                continue
            before = (review.body(review.base, path) or b"") if path in review.base else b""
            old = {words for words, _ in _elisions(path, before)}
            new = [each for words, each in elisions if words not in old and not _is_label(each, before)]
            if not new or _is_in_sample(path, new[-1]):
                continue
            kept = len(_squeezed(after)) - sum(len(_squeezed(comment[0])) for comment in new)
            if kept < len(_squeezed(before)) or ends_in_notice(path, after):
                yield ELIDED_CODE.finding(
                    f"{path} lost code, and a new comment or notice stands in its place.",
                    fix="A write replaces the whole file. Send all of it, or use an edit for the part that "
                    "changes.",
                    path=path,
                    source=Source(after, new[0].start()),
                    bytes_before=len(before),
                    bytes_after=len(after),
                )


def _elisions(path: str, data: bytes) -> list[tuple[str, re.Match[bytes]]]:
    """The comments that stand for code, each with its words."""
    prose = path.lower().endswith(_PROSE)  # Where `#` starts a heading.
    # Each text once: a file with very many comments has short ones, and few that differ.
    worded = ((text, _words(text)) for text in set(_COMMENT.findall(data)))
    elided = {text: words for text, words in worded if _CUE.search(words) and _ELISION.search(words)}
    comments = (comment for comment in _COMMENT.finditer(data) if comment[1] in elided) if elided else ()
    found = [(elided[each[1]], each) for each in comments if not (prose and each[0].startswith(b"#"))]
    ends = {each.end(1) for _, each in found}
    return found + [(_words(each[1]), each) for each in notices(data) if each.end() not in ends]


def _is_label(comment: re.Match[bytes], before: bytes) -> bool:
    """Whether it heads code that is there: code that is new, or that has lost nothing above it."""
    data, words = comment.string, _words(comment[1])
    below = _NEXT_CODE.match(data, comment.end())
    if not below or _STANDS_IN.search(words) or not _ELISION.search(words):
        return False
    spend(LOAD, len(data) + len(before))
    line, old = _squeezed(below[1]), _squeezed(before)
    above = data[: comment.start()].rstrip(b"{ \t").rstrip().rpartition(b"\n")[2]
    return line not in old or _squeezed(above) + line in old


def _is_in_sample(path: str, comment: re.Match[bytes]) -> bool:
    """Whether it is in a document, between a code fence and the one that closes it."""
    data, at = comment.string, comment.start()
    return path.lower().endswith(_PROSE) and data.count(b"```", 0, at) % 2 == 1 and b"```" in data[at:]


def _words(comment: bytes) -> str:
    return " ".join(
        comment.decode(errors="replace").lower().replace("\N{HORIZONTAL ELLIPSIS}", "...").split()
    )


def _squeezed(data: bytes) -> bytes:
    """Without white space, which changes with line ends and indentation."""
    return data.translate(None, b" \t\r\n")

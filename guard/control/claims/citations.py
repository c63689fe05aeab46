"""Finds the files and findings that a sentence names, and puts a mark in the place of each list of them."""

import re
from functools import partial

from .evidence import FINGERPRINT, Evidence

# A mark is FILE or FINDING, then the number of its list, then END. All three are private-use characters.
FILE, FINDING, END = "\ue000", "\ue001", "\ue002"

_MARK = re.compile(rf"([{FILE}{FINDING}])(\d+){END}")
# A remark in brackets does not end a list, and a name that has its own verb is not part of one.
_REMARK = rf"(?: \((?!no|un|already|still|left|new\)|deleted\))[^(){END}]{{1,80}}\))?"
_OWN_VERB = r"(?! (?:is|are|was|were|has|have|did|does|still|already|now|remains?|stays?|needs?)\b)"
_NEXT = rf"(?: (?:and|or|&) \1\d+{END}|,(?: and| or)? \1\d+{END}{_OWN_VERB})"
_LIST = re.compile(rf"([{FILE}{FINDING}])\d+{END}(?:{_REMARK}{_NEXT})*")
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()\s]+\)")
_TOKEN = re.compile(r"`[^`]+`|[\w./@$~+\[\]-]+(?::[\w./@$~+\[\]?=&#%-]+)*")
_LINE = re.compile(r"(?::\d{1,7}(?:[-:]\d{1,7})?|#L\d{1,7})\Z")
_FINGERPRINT = re.compile(rf"[0-9a-f]{{{FINGERPRINT}}}")
_FILE = re.compile(
    r"""[^\s:/][^\s:]*\.(?:[cm]?[jt]sx?|py|mdx?|rst|txt|jsonc?|toml|ya?ml|html?|s?css|sql|sh|go|rs|rb|java|php
    |vue|svelte|astro|lock|ini|cfg|xml|csv|svg|png|jpe?g|proto|prisma) | (?:[\w.@-]+/)+
    | (?:[\w.-]+/)*(?:README|CHANGELOG|Dockerfile|Makefile|\.gitignore|\.env\.example)""",
    re.VERBOSE,
)
# These are patterns, calls, and what git ignores, none of which a receipt would list.
_NO_FILE = re.compile(
    r"[*{<…]|\.\.|^(?:res|req|request|response)\.json$|^(?:dist|build|node_modules|\.\w+)/$"
)
_PRODUCT = re.compile(
    r"(?:node|next|nuxt|vue|react|express|nest|angular|ember|three|d3|chart|solid|alpine|auth|day|moment)\.js"
    r"|(?-i:[A-Z][a-z]+\.js)|(?:decimal|highlight|video|pdf|big|fuse)\.js",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\*+|`|(?<![^\W_])_{1,3}|_{1,3}(?![^\W_])")


class Marked:
    """A sentence in which a mark stands for each list of files or findings.

    `text` is the sentence with its marks and without Markdown. `spoken` has the codes that it says in plain
    words, such as "syntax error".
    """

    def __init__(self, evidence: Evidence, sentence: str) -> None:
        self._evidence = evidence
        self._lists: list[tuple[str, list[str]]] = []
        self.spoken: set[str] = set()
        text = _LINK.sub(r"\1", re.sub(f"[{FILE}{FINDING}{END}]", "\ufffd", sentence))
        text = _EMPHASIS.sub("", _TOKEN.sub(self._token, text))
        for code, words in evidence.spoken.items():
            text = words.sub(partial(self._said, code), text)
        self.text = _LIST.sub(lambda run: self._mark(run[1], self.restored(run[0]), self.names(run[0])), text)

    def names(self, text: str, mark: str | None = None) -> list[str]:
        """Lists the names that the marks in `text` stand for. `mark` keeps only files, or only findings."""
        numbers = (int(number) for kind, number in _MARK.findall(text) if mark in (None, kind))
        return list(dict.fromkeys(name for number in numbers for name in self._lists[number][1]))

    def restored(self, text: str) -> str:
        return _MARK.sub(lambda mark: self._lists[int(mark[2])][0], text)

    def _mark(self, kind: str, written: str, names: list[str]) -> str:
        self._lists.append((written, names))
        return f"{kind}{len(self._lists) - 1}{END}"

    def _said(self, code: str, words: re.Match[str]) -> str:
        self.spoken.add(code)
        return self._mark(FINDING, words[0], [code])

    def _token(self, token: re.Match[str]) -> str:
        ticked = token[0].startswith("`")
        written = token[0].strip("`") if ticked else token[0].rstrip(".")
        name = _LINE.sub("", written).removeprefix("./").removeprefix("@/").removeprefix("~/")
        rest = "" if ticked else token[0][len(written) :]
        if self._is_finding(name.lower()):
            return self._mark(FINDING, written, [name.lower()]) + rest
        if self._is_file(name, ticked):
            return self._mark(FILE, written, [name]) + rest
        return token[0]

    def _is_finding(self, name: str) -> bool:
        known = name in self._evidence.rule_of or self._evidence.findings(name)
        return bool(known or _FINGERPRINT.fullmatch(name))

    def _is_file(self, name: str, ticked: bool) -> bool:
        if name and (paths := self._evidence.paths(name)):
            # A folder may be called `docs` or `the`, and that word is still a word.
            return (
                ticked
                or "/" in name
                or "." in name
                or name in ("README", "CHANGELOG")
                or (name[0].isupper() and paths == [name])
            )
        return bool(_FILE.fullmatch(name)) and not _NO_FILE.search(name) and not _PRODUCT.fullmatch(name)

"""Splits the SQL of SQLite, PostgreSQL or MySQL into statements, and puts each into one plain form.

Short patterns can read that form, in which one space parts the tokens. A quoted name keeps only an opening
`"` and a string only an opening `'`. Each is one word, so neither can pass for a keyword or for punctuation.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ...model.lazy import lazy_regex
from ...text.encoding import blank_bom

NAME = r"""["']?+[\w.]++"""
_QUOTED = (
    rb"""(?P<body>\$(?<!\w\$)(?P<tag>\w*+)\$.*?(?:\$(?P=tag)\$|\Z))"""
    rb"""|(?P<string>'(?<=\b[Ee]')(?:[^'\\]++|\\.|'')*+'?|'(?:[^']++|'')*+'?)"""
    rb"""|(?P<quoted>"[^"]*+"?|`[^`]*+`?|\[[\w -]++\])"""
)
# Each of these two takes in a long stretch at once. The bound on it keeps the matcher's memory small.
COMMENT_OR_CODE = lazy_regex(
    rb"""(?s)(?P<comment>--[^\n]*+|/\*.*?(?:\*/|\Z))"""
    rb"""|(?:[^-/$'"`\[]++|%b|-(?!-)|/(?!\*)|[$\[]){1,100}""" % _QUOTED
)
_SEMICOLON = lazy_regex(rb"""(?s)(?:[^;$'"`\[]++|%b|[$\[]){0,100}(?P<end>;)?""" % _QUOTED)
_TOKEN = lazy_regex(rb"(?s)(?:[Ee](?='))?(?:%b)|[\w\x80-\xff]++|[^\s;]" % _QUOTED)
_ROUTINE = lazy_regex(
    rb"(?i)create\s++(?:(?!(?:table|view|index)\b)\w++\s++){0,2}(?:trigger|function|procedure)\b"
)
_DEFAULT_SCHEMA = lazy_regex(r'(?i)(?<= )"?(?:main|public|temp)\.')
_IN_BLOCK = lazy_regex(r"(?i)(?<![^ ])(?:(?:alter|drop) table|delete from|truncate) .*")


class Statement(NamedTuple):
    """One statement as it is written, with blanks for its comments, and its `offset` in the file."""

    offset: int
    sql: bytes

    @property
    def plain(self) -> str:
        text = " ".join(map(_word, _TOKEN.finditer(self.sql))).replace(' . "', ".").replace(" . ", ".")
        return _DEFAULT_SCHEMA.sub('"', text)


def blanked(tokens: re.Pattern[bytes], data: bytes) -> bytes:
    """The text with blanks for each token that is a `comment`, so that offsets hold."""
    return tokens.sub(lambda token: b" " * len(token[0]) if token["comment"] else token[0], data)


def statements(data: bytes) -> Iterator[Statement]:
    """Yields each statement. The body of a trigger or a function, with its semicolons, is part of one."""
    sql = blanked(COMMENT_OR_CODE, blank_bom(data))
    parts = _parts(sql)
    for first in parts:
        if _ROUTINE.match(first.sql) and " begin " in first.plain.lower():
            ends = (part for part in parts if part.sql.rstrip(b";").strip().lower() == b"end")
            last = next(ends, None)
            yield Statement(first.offset, sql[first.offset : last.offset + len(last.sql) if last else None])
        else:
            yield first


def _parts(sql: bytes) -> Iterator[Statement]:
    """Yields what stands between the semicolons that are outside all quotes."""
    start = 0
    for end in chain((found.end() for found in _SEMICOLON.finditer(sql) if found["end"]), [len(sql)]):
        part = sql[start:end].lstrip()
        if part not in (b"", b";"):
            yield Statement(end - len(part), part)
        start = end


def plain_statements(data: bytes) -> Iterator[tuple[int, str, bool]]:
    """Yields each statement's offset, its plain form, and whether it surely runs.

    One in PostgreSQL's `DO` block may not.
    """
    for statement in statements(data):
        if not re.match(rb"(?i)do\b", statement.sql):
            yield statement.offset, statement.plain, True
            continue
        for body in (token["body"] for token in _TOKEN.finditer(statement.sql) if token["body"]):
            for inner in statements(body[1:]):
                if found := _IN_BLOCK.search(inner.plain):
                    yield statement.offset, found[0], False


def _word(token: re.Match[bytes]) -> str:
    text = token[0].decode(errors="replace")
    if token.lastgroup is None:
        return text
    return ('"' if token["quoted"] else "'") + re.sub(r"\W", "_", text[1:-1])


def key(name: str) -> str:
    """What every spelling of a name has in common."""
    return name.lstrip("\"'").lower()


def split(text: str, separator: str) -> list[str]:
    """The parts of plain SQL between the commas, or other tokens, that stand outside all parentheses."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in text.split():
        depth += (token == "(") - (token == ")")
        if depth == 0 and token.lower() == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [" ".join(part) for part in parts]


def enclosed(text: str) -> str:
    """What stands between the `(` that starts plain SQL and the `)` that closes it."""
    return split(text, ")")[0].removeprefix("( ")

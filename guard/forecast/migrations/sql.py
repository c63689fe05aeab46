"""Puts the SQL of SQLite, PostgreSQL or MySQL into one plain form, which short patterns can then read.

In that form one space parts the tokens, and there is no comment. A quoted name keeps only an opening `"` and
a string only an opening `'`, and each is one word, so neither can pass for a keyword or for punctuation.
"""

import re
from collections.abc import Iterator

NAME = r"""["']?+[\w.]++"""
_TOKEN = re.compile(
    rb"""(?P<comment>--[^\n]*+|/\*.*?(?:\*/|\Z)|\xef\xbb\xbf)"""
    rb"""|(?P<body>\$(?P<tag>\w*+)\$.*?(?:\$(?P=tag)\$|\Z))"""
    rb"""|(?P<string>[Ee]'(?:[^'\\]++|\\.|'')*+'?|'(?:[^']++|'')*+'?)"""
    rb"""|(?P<quoted>"[^"]*+"?|`[^`]*+`?|\[[\w -]++\])|[\w\x80-\xff]++|\S""",
    re.DOTALL,
)
_HAS_BODY = re.compile(r"(?i)create (?:\w+ ){0,2}(?:trigger|function|procedure) .* begin ")
_DEFAULT_SCHEMA = re.compile(r'(?i)(?<= )"?(?:main|public|temp)\.')
_IN_BLOCK = re.compile(r"(?i)(?<![^ ])(?:(?:alter|drop) table|delete from|truncate) .*")


def comments(data: bytes) -> list[bytes]:
    return [token[0] for token in _TOKEN.finditer(data) if token["comment"]]


def plain_statements(data: bytes) -> Iterator[tuple[int, str, bool]]:
    """Yields each statement's offset, its plain form, and whether it surely runs.

    One in PostgreSQL's `DO` block may not. The body of a trigger or a function does not run at all.
    """
    for tokens in _split(data):
        if tokens[0][0].lower() != b"do":
            yield tokens[0].start(), _plain(tokens), True
            continue
        for body in (token[0] for token in tokens if token["body"]):
            for inner in _split(body[1:]):
                if found := _IN_BLOCK.search(_plain(inner)):
                    yield tokens[0].start(), found[0], False


def _split(data: bytes) -> Iterator[list[re.Match[bytes]]]:
    tokens: list[re.Match[bytes]] = []
    is_in_body = False
    for token in _TOKEN.finditer(data):
        if token["comment"]:
            continue
        if token[0] != b";":
            tokens.append(token)
        elif tokens:
            is_in_body = is_in_body or (tokens[0][0].lower() == b"create" and _opens_body(tokens))
            if not is_in_body:
                yield tokens
            is_in_body = is_in_body and [each[0].lower() for each in tokens] != [b"end"]
            tokens = []
    if tokens and not is_in_body:
        yield tokens


def _opens_body(tokens: list[re.Match[bytes]]) -> bool:
    return _HAS_BODY.match(_plain(tokens)) is not None


def _plain(tokens: list[re.Match[bytes]]) -> str:
    text = " ".join(map(_word, tokens)).replace(' . "', ".").replace(" . ", ".")
    return _DEFAULT_SCHEMA.sub('"', text)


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

"""Grows an input by nesting, which overflows a parser's stack, or doubles its work at each level."""

import re
from typing import NamedTuple

# Doubling shows at the first two. The third is under CPython's limit on blocks, and the others fill stacks.
DEPTHS = (12, 28, 95, 600, 20_000)
_MAX_INDENTS = 600
_VALUE = re.compile(rb'"[^"\n]*"(?!:)|\b\d+\b')
_LINE_START = re.compile(rb"^(?=\S)", re.MULTILINE)


class Inline(NamedTuple):
    """A construct that holds itself on one line. It takes the place of a value, or starts a line."""

    opener: str
    closer: str = ""
    is_value: bool = True

    def text(self, depth):
        return self.opener * depth + '"a"' + self.closer * depth + ("" if self.is_value else "\n")


class Block(NamedTuple):
    """A construct that holds itself by indentation. Its lines are indented at each level."""

    lines: tuple[str, ...]
    is_value: bool = False

    def text(self, depth):
        depth = min(depth, _MAX_INDENTS)
        levels = (f"{' ' * level}{line}\n" for level in range(depth) for line in self.lines)
        return "".join(levels) + " " * depth + '"a"\n'


NESTS = (
    *(Inline(*pair) for pair in ("()", "[]", ('{"a":', "}"), ("{a=", "}"), ("f(", ")"), ("a<", ">"))),
    *(Inline(*pair) for pair in (("`${", "}`"), ('f"{', '}"'), ("$(", ")"), ("${a:-", "}"), ("<a>", "</a>"))),
    *(Inline(*pair) for pair in (("(SELECT ", ")"), ("[a for a in ", "]"), ("(a=", ")=>a"))),
    *map(Inline, ("(", "[", "a<", "-", "a=>", "lambda:", "a?a:", "a+", "a||", "await ")),
    *(Inline("", closer) for closer in (".a", "()", "[0]")),
    *(
        Inline(opener, closer, is_value=False)
        for opener, closer in (
            ("{", "}"),
            ("a{", "}"),
            ("function a(){", "}"),
            ("try{}finally{", "}"),
            ("if(a){}else ", ""),
            ("if a; then ", "; fi"),
            ("<template>", "</template>"),
            ("{#if a}", "{/if}"),
            ("/*", "*/"),
            ("> - ", ""),
            ("**/a/", ""),
        )
    ),
    *(Block((line,)) for line in ("if a:", "def a():", "class a:", "with a:", "a:", "- a:")),
    Block(("try: pass", "finally:")),
    Block(("try: pass", "except a:")),
)


def nested(chance, data, nest, depth):
    """The data with the construct in it, so many levels deep, at a place where it may be valid."""
    places = [place.span() for place in (_VALUE if nest.is_value else _LINE_START).finditer(data)]
    start, end = chance.choice(places or [(0, 0)])
    return data[:start] + nest.text(depth).encode() + data[end:]

"""Keys without a telling prefix: known by a mark inside them, by their name, or by what stands near them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from ..model.lazy import lazy, lazy_regex
from .detectors import confirms
from .invented import is_invented, reads_as_words
from .kind import KeyMatch, Kind, Rank, Shape
from .tokens import Token

UUID = "[A-Za-z0-9]{8}(?:-[A-Za-z0-9]{4}){3}-[A-Za-z0-9]{12}"
JWT = r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{40,}"

# A variable with one of these in its name is made for browsers, or names something that is no secret.
PUBLIC_NAME = lazy_regex(
    r"public|publishable|(?:^|_)(?:anon|site_?key|vite|react_app|gatsby|example|sample|fake|dummy|mock)(?:_|$)"
)
_NAME_WORD = lazy_regex(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+")
_MARKED = lazy_regex(rb"(?i)example|xxxxxx|0{12}")
_BEFORE_NAME = lazy_regex(rb"\\[nrt]|[^\w.-]")
_NAME_REACH = 64
# A client that is made this close to a key is the key's. What stands on the key's own lines counts for more.
_NEAR, _BESIDE = 1500, 120


def words_of(name: bytes) -> str:
    """A name in any style, as small words joined by `_`."""
    return "_".join(_NAME_WORD.findall(name.decode("latin-1"))).lower()


def _is_secret(value: bytes) -> bool:
    has_digits = not value.translate(None, b"_-/+.").isalpha()
    is_name = reads_as_words(value) and (not has_digits or value != value.lower() or b"_" in value)
    return not (is_name or _MARKED.search(value) or is_invented(value))


@dataclass(eq=False)
class Marked(Shape):
    """A word of a fixed form, `whole`, of which `trigger` is the mark. Its group `secret` is optional.

    `plugin` names the detect-secrets plugin that must agree.
    """

    trigger: str
    whole: str
    _: KW_ONLY
    plugin: str = ""
    confirm: Callable[[bytes], bool] = bool
    literal = ""
    rank = Rank.PLACED
    look_ahead = 500

    def __post_init__(self) -> None:
        # It may follow an escape that ends in a letter or a digit, or a tag and a length in a binary format.
        after_escape = r"(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=[^\t\n\r -~].)"
        self.regex = rf"(?:(?<![A-Za-z0-9\\%])(?<!%[0-9A-F])|{after_escape})(?:{self.whole})(?![A-Za-z0-9])"

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
        secret = match.string[start:end]
        if not _is_secret(secret) or not self.confirm(secret) or not confirms(self.plugin, match[0]):
            return None
        return KeyMatch("key", start, start, end, secret)


@dataclass(eq=False)
class Beside(Token):
    """A token whose prefix others use too. It counts only `near` its provider's name, and not by `unless`."""

    near: str = ""
    unless: str = ""
    rank = Rank.PLACED

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        data, (start, end) = match.string, match.span()
        near = re.compile(self.near.encode(), re.IGNORECASE)
        line = data[max(start - _BESIDE, 0) : start].rpartition(b"\n")[2]
        around = data[max(start - _BESIDE, 0) : start] + b" " + data[end : end + _BESIDE]
        if self.unless and re.search(self.unless.encode(), line, re.IGNORECASE):
            return None
        is_other = self.unless and re.search(self.unless.encode(), around, re.IGNORECASE)
        wider = data[max(start - _NEAR, 0) : start] + b" " + data[end : end + _NEAR]
        return super().read(match) if near.search(line) or (not is_other and near.search(wider)) else None


def beside(prefix: str, *, body: str, near: str, unless: str = "", tail: str = "") -> list[Shape]:
    return [Beside(prefix, body, tail=tail, near=near, unless=unless)]


@dataclass(eq=False)
class Named(Shape):
    """A value of the form `body`, given to a secret's name that has the words `name`, joined by `_`.

    It has no trigger of its own: one `Assignment` finds the keys of all such shapes.
    """

    name: str
    body: str
    literal = trigger = regex = ""
    rank = Rank.PLACED

    def takes(self, words: str, value: bytes) -> bool:
        return bool(
            re.search(rf"(?:^|_)(?:{self.name})(?:_|$)", words) and re.fullmatch(self.body.encode(), value)
        )

    def read(self, match: re.Match[bytes]) -> None:
        return None


class Assignment(Shape):
    """A long value after a name that ends as a secret's does. The name says which kind of key it is."""

    literal = ""
    rank = Rank.PLACED
    look_ahead = 500
    trigger = (
        r"""(?i:[\w-]key|secret|token|_pat)[\\"'\]) ]*(?:[:=,|?]|or )[ :=|?>]*(?:str(?:ing)? = )?"""
        r"""[\\"'`]*"""
        # Twenty characters, unless they start as `process.` does: most such assignments read the environment.
        r"(?:[A-Za-oq-z0-9_+/.!-][\w+/.!-]{7}|p[\w+/.!-]{6}[\w+/!-])[\w+/.!-]{12}"
    )
    # From a rare letter of the name on, since `re` skips ahead to a first set of letters.
    regex = (
        r"""[CKck_](?i:(?<=k)ey|(?<=sec)ret|(?<=tok)en|(?<=_)pat)(?P<after_name>)[\\"'\]) ]{0,40}+"""
        r"""(?:[:=,|?]|or )[ :=|?>]{0,40}+(?:str(?:ing)? = )?[\\"'`]{0,4}+"""
        r"""(?P<secret>[\w+/.!:%-]{20,2000}+=*+)(?![(\[])"""
    )

    def __init__(self, kinds: Sequence[Kind]) -> None:
        self._named = [(kind, shape) for kind in kinds for shape in kind.shapes if isinstance(shape, Named)]

    @lazy
    def _any_name(self) -> re.Pattern[str]:
        return re.compile("(?:^|_)(?:{})(?:_|$)".format("|".join(shape.name for _, shape in self._named)))

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        end, value = match.start("after_name"), match["secret"]
        name = _BEFORE_NAME.split(match.string[max(end - _NAME_REACH, 0) : end])[-1]
        words = words_of(name)
        if not self._any_name.search(words) or PUBLIC_NAME.search(words.removeprefix("vite_")):
            return None
        kind = next((kind for kind, shape in self._named if shape.takes(words, value)), None)
        if kind is None or not _is_secret(value):
            return None
        return KeyMatch("key", match.start("secret"), *match.span("secret"), value, kind)

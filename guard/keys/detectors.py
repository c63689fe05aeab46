"""Uses detect-secrets: its plugins confirm formats, its filters quiet guesses, and teams add their own.

They are called directly, since its own scan skips files by name, obeys comments in the code, keeps its
settings in globals and can send what it finds to the provider. It is slow to import, so that happens at the
first text which gets past the fast pass and our own patterns. A clean check never pays for it.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from .kind import Key, Kind

if TYPE_CHECKING:
    from detect_secrets.plugins.base import BasePlugin

# A plugin reads lines. A longer one is given to it in parts that overlap, so that no key is cut.
_LINE = re.compile(rb"[^\r\n]+")
_PART, _OVERLAP = 4096, 512
_REST_OF_WORD = re.compile(rb"[\w+/.=-]{0,256}")


def confirms(plugin: str, text: bytes) -> bool:
    """Whether one of detect-secrets' own plugins, named as `aws.AWSKeyDetector`, finds a key in the text."""
    return not plugin or any(
        load_plugin(f"detect_secrets.plugins.{plugin}").analyze_string(text.decode("latin-1"))
    )


def is_filtered(secret: bytes) -> bool:
    """Whether detect-secrets takes a guess for a template, a variable, a sequence or mere signs."""
    from detect_secrets.filters import heuristic

    filters = (
        heuristic.is_templated_secret,
        heuristic.is_prefixed_with_dollar_sign,
        heuristic.is_sequential_string,
        heuristic.is_not_alphanumeric_string,
    )
    return any(each(secret.decode("latin-1")) for each in filters)


@cache
def load_plugin(name: str) -> "BasePlugin":
    """An instance of the class that `package.module.Class` or `package.module:Class` names."""
    from detect_secrets.plugins.base import BasePlugin

    module, _, attribute = name.replace(":", ".").rpartition(".")
    kind = getattr(import_module(module), attribute)
    if not (isinstance(kind, type) and issubclass(kind, BasePlugin)):
        raise TypeError(f"{attribute} is no subclass of detect-secrets' BasePlugin")
    return kind()


class TeamDetector:
    """A team's own detect-secrets plugin. Only `analyze_string` is called, so it never verifies a key."""

    def __init__(self, name: str) -> None:
        self._plugin = load_plugin(name)
        title = str(self._plugin.secret_type)
        words = "_".join(re.findall(r"[a-z0-9]+", title.lower()))
        self.kind = Kind(
            words, f"a secret of the type {title}", words.upper(), (), examples=(), lookalikes=()
        )

    def find(self, data: bytes) -> Iterator[Key]:
        for line in _LINE.finditer(data):
            for start in range(line.start(), line.end(), _PART - _OVERLAP):
                part = data[start : min(start + _PART, line.end())].decode("latin-1")
                for secret in dict.fromkeys(filter(self._counts, self._plugin.analyze_string(part))):
                    places = [found.span() for found in re.finditer(re.escape(secret), part)] or [
                        (0, len(part))
                    ]
                    yield from (self._key(data, start + first, start + last) for first, last in places)

    def _counts(self, secret: str) -> bool:
        """An entropy plugin gives every quoted word, and applies its limit only in `analyze_line`."""
        from detect_secrets.plugins.high_entropy_strings import HighEntropyStringsPlugin

        if isinstance(self._plugin, HighEntropyStringsPlugin):
            return self._plugin.calculate_shannon_entropy(secret) > self._plugin.entropy_limit
        return bool(secret)

    def _key(self, data: bytes, start: int, end: int) -> Key:
        """A pattern with groups gives only a part of its key, so the whole word is taken."""
        before = _REST_OF_WORD.match(data[max(start - 256, 0) : start][::-1].partition(b"=")[0])
        after = _REST_OF_WORD.match(data, end)
        start, end = start - (before.end() if before else 0), after.end() if after else end
        return Key(self.kind, "key", start, start, end, "", data[start:end])

"""Splits text into search terms. The store holds these, so a change here needs a migration."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer import stemmer

# Chinese and Japanese put no space between words, so each of their characters is a part.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PART = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
# A word is all the parts that an identifier or a path holds together.
_WORD = re.compile(r"\w+(?:[./-]\w+)*")
_NAME = re.compile(r"\w+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_POSSESSIVE = re.compile(r"(?<=\w)['\u2019][sS]\b")
_STOP_WORD = re.compile(
    "a|an|and|are|as|at|be|been|but|by|can|did|do|does|for|from|had|has|have|how|i|if|in|into|is|it|its|of|on"
    "|or|our|so|that|the|their|there|these|they|this|to|was|we|were|what|when|where|which|who|why|will|with"
)


def of_note(text: str) -> set[str]:
    """Gives the terms that a note is found by. `userId` and `user_id` both give `user`, `id` and `userid`."""
    text = _plain(text)
    joined = (name.replace("_", "") for name in _NAME.findall(text))
    return {_stem(part) for form in (text, _HUMP.sub(" ", text), *joined) for part in _PART.findall(form)}


def of_query(text: str) -> list[frozenset[str]]:
    """Gives the terms of each word in a search. A note has a word if it has all of that word's terms.

    Stop words are dropped, unless the search has no other words.
    """
    words = _WORD.findall(_plain(text).casefold())
    telling = [word for word in words if not _STOP_WORD.fullmatch(word)]
    each = (frozenset(map(_stem, _PART.findall(word))) for word in telling or words)
    return list(dict.fromkeys(filter(None, each)))


def _plain(text: str) -> str:
    """Removes accents, the possessive `'s`, and invisible characters such as a soft hyphen."""
    kept = (c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf"))
    return _POSSESSIVE.sub("", "".join(kept))


@lru_cache(maxsize=10_000)
def _stem(part: str) -> str:
    # Porter's is frozen, while "english" changes between releases. No two threads may share a stemmer.
    stem: str = stemmer("porter").stemWord(part.casefold())
    return stem

"""Judges a value that has no known format: is it random, chosen by a person, public, or a stand-in?"""

import re
from collections import Counter
from math import log2

from ..model.lazy import lazy_regex
from .invented import reads_as_words

# Keys for browsers, the hashes of passwords, and the ciphertext of SOPS and dotenvx.
PUBLIC_VALUE = lazy_regex(
    rb"AIza|pk[_.-]|phc_|sb_publishable_|eyJ|\$\w{1,20}[\w-]*\$|pbkdf2|sha\d+-|(?:md5|sha\d+|[bs]crypt\w*|argon2\w*)[$:]|\{\w+\}"
    rb"|rzp_|ENC(?:\[|\Z)|encrypted:"
)
# Templates and paths: what stands where a secret would, in code that holds none.
_TEMPLATE = (
    rb"xxxx|\*\*\*|\.\.\.|[$#{]\{|[$%]\(|\{[\w.]*\}|\[-?\d+\]|^\[.*\]$|^%\w+%?$|^[.~]*/[\w.-]{1,12}/|://"
)
_SAMPLE = rb"example|sample|dummy|fake|test|mock|demo|your|change|replace|placeholder|redacted"
STAND_IN = lazy_regex(rb"(?i)%s|%s|secret|passw(?:or)?d|token|00000|12345|abcde" % (_SAMPLE, _TEMPLATE))
DEFAULT_LOGIN = lazy_regex(rb"[A-Z_]+|(?i:(?:my|db|user)?_?(?:pass|pwd|user|admin|root|guest|postgres)\d*)")

_WORD = rb"(?:[A-Z]?[a-z]++|[A-Z]++)?+[0-9]{0,4}+"
_JOINED_WORDS = lazy_regex(rb"%s(?:[-_.:/]%s)++" % (_WORD, _WORD))
_RUNS = lazy_regex(rb"[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[!#$%&*?@^~]+")
_HEX = lazy_regex(rb"[0-9a-f]+|[0-9A-F]+")
# Random text of this length has at least this many bits a character.
_LONG, _BITS = 20, 3.0

# What a person types as a password has letters, and none of the signs of code, paths and markup.
_TYPED = lazy_regex(rb"(?=.*[A-Za-z])[A-Za-z0-9!@][\w!@#$%^&*+?~.-]*|[a-z0-9]+(?: [a-z0-9]+)+")
_NAME_OR_LABEL = lazy_regex(
    rb"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]+|[A-Z][a-z]+(?:-[A-Za-z]+)*[!?.*]?|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+[!?]?"
)
_MARKED = lazy_regex(rb"(?i)%s|xxxx|\*\*\*|\.\.\.|(?<![a-z])(?:here|todo)(?![a-z])" % _SAMPLE)
# Words that describe a secret or complain of one. A value with nothing else in it is no secret.
_DESCRIBES = lazy_regex(
    rb"(?i)pass(?:word|wd|phrase)?|pwd|secret|token|key|my|the|db|database|user(?:name)?|new|old|current|"
    rb"hash(?:ed)?|jwt|session|client|api|app|value|string|postgres|default|[^a-z]"
)
_UUID = lazy_regex(rb"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MESSAGE = lazy_regex(
    rb"(?i)required|invalid|missing|wrong|incorrect|undefined|\b(?:must|should|enter|not|no)\b"
)


def looks_random(value: bytes) -> bool:
    """Whether it is no word, name or number."""
    if _alternates(value):
        return True
    run = long_run(value)
    return bool(run) and (bool(_HEX.fullmatch(run)) or not reads_as_words(run))


def long_run(value: bytes) -> bytes:
    """The value's longest run of letters and digits, if that is as long and as varied as a key's."""
    run = max(re.split(rb"[^A-Za-z0-9]", value), key=len)
    is_long = len(run) >= _LONG and not (run.isalpha() and reads_as_words(run))
    return run if is_long and entropy(run) >= _BITS else b""


def entropy(text: bytes) -> float:
    """Shannon's entropy, in bits a character."""
    shares = (count / len(text) for count in Counter(text).values())
    return -sum(share * log2(share) for share in shares)


def is_uuid(value: bytes) -> bool:
    return bool(_UUID.search(value))


def _alternates(value: bytes) -> bool:
    """Whether letters, digits and signs take turns in it as they do in no word."""
    runs = _RUNS.findall(value)
    if len(runs) < 3 or len(runs) * 4 < len(value) or _JOINED_WORDS.fullmatch(value):
        return False
    if any(run.isdigit() for run in runs):
        return value.lower() != value.upper()
    capitals = len(re.findall(rb"[A-Z]", value))
    return len(value) >= 16 and 0.3 <= capitals / len(value) <= 0.8


def looks_chosen(value: bytes) -> bool:
    """Whether a person may have picked it as a password, and it is no name, label, message or stand-in."""
    if not _TYPED.fullmatch(value) or _NAME_OR_LABEL.fullmatch(value):
        return False
    return not (_MARKED.search(value) or _MESSAGE.search(value)) and len(_DESCRIBES.sub(b"", value)) >= 3

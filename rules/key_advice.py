"""Words what a key is, and names the Secret that it should become."""

import re
from typing import Any

from guard import Key

_LOOK_BEHIND = 160
# The name before an assignment, a mapping's colon, a fallback or a second argument. A type may come between.
_HOLDER = re.compile(
    rb"""(?<![\w-])([A-Za-z][\w-]{2,60}+)["']?\]?\)?[ \t]*+(?::[ \t]*+\w++[ \t]*+(?==))?"""
    rb"""(?:[:=]{1,2}>?|\|\||\?\?|,|or)\s*+[\w(]{0,2}?["'`]?(?:Bearer )?\Z"""
)
_WORD = re.compile(r"[A-Z]?[a-z]+\d?|[A-Z]+\d?(?![a-z])|\d+")
# A name is taken over only if it has one of these words, and another that says whose secret it is.
_OF_SECRETS = {
    "KEY",
    "SECRET",
    "TOKEN",
    "PASSWORD",
    "PASS",
    "URL",
    "URI",
    "DSN",
    "WEBHOOK",
    "PAT",
    "CREDENTIALS",
}
_VAGUE = {"API", "ACCESS", "AUTH", "PRIVATE", "MY", "THE", "ID", "X", "LIVE", "PROD", "DEFAULT", "CLIENT"}
# A variable with one of these prefixes is sent to browsers.
_PUBLIC = re.compile(r"^(?:VITE|NEXT_PUBLIC|PUBLIC|REACT_APP)_")
_MAX_WORDS = 6


class SecretNames:
    """Gives each key of one Change a name of its own, and the same key the same name each time."""

    def __init__(self) -> None:
        self._by_secret: dict[bytes, str] = {}
        self._uses: dict[str, int] = {}

    def of(self, key: Key, data: bytes = b"") -> str:
        """The variable that held the key in `data`, or else the usual one for its kind."""
        if key.secret not in self._by_secret:
            # A URL's own name stands before its scheme.
            before = data[
                max(key.start - _LOOK_BEHIND, 0) : key.start if "://" in key.prefix else key.secret_start
            ]
            name = _variable(before) if key.kind.name == "env_secret" else None
            name = name or _holder(before.removesuffix(key.prefix.encode("latin-1"))) or key.kind.variable
            self._uses[name] = count = self._uses.get(name, 0) + 1
            self._by_secret[key.secret] = name if count == 1 else f"{name}_{count}"
        return self._by_secret[key.secret]


def describe(key: Key) -> str:
    """The key's kind, and as much of it as may be shown."""
    return f"{key.kind.title}{', in base64' if key.in_base64 else ''} ({key.shown})"


def details(key: Key) -> dict[str, Any]:
    encoding = "base64" if key.in_base64 else None if key.encoding == "utf-8" else key.encoding
    return {"kind": key.kind.name, "encoding": encoding}


def set_it(name: str, what: str = "it") -> str:
    return f"Read it from the environment, and set {what} with `basemodo env set {name}` or ask the Owner to."


def replace_it(name: str) -> str:
    return f"Replace the key at its provider, and take it out of the code. {set_it(name, 'the new one')}"


def _variable(before: bytes) -> str | None:
    """The name at the start of a line in an env file."""
    match = re.match(rb"[ \t#]*(?:export )?([A-Z][A-Z0-9_]{1,60})\s*=", before.rpartition(b"\n")[2])
    return match[1].decode() if match else None


def _holder(before: bytes) -> str | None:
    """The name as an environment variable. It must read as words, since it could be another key."""
    if not (match := _HOLDER.search(before)):
        return None
    words = [word.upper() for word in _WORD.findall(match[1].decode())]
    if len(words) > _MAX_WORDS or _OF_SECRETS.isdisjoint(words) or not set(words) - _OF_SECRETS - _VAGUE:
        return None
    name = match[1].decode()
    return _PUBLIC.sub("", name if name.isupper() and "-" not in name else "_".join(words))

"""A file's text and values as a custom rule sees them. A rule is never shown less than the file holds."""

import json
import re
from collections import Counter
from typing import Any

from ..text.encoding import decoded
from ..text.json_text import plain_json
from ..text.toml import load_toml

_INTEGERS = range(-(2**63), 2**63)
_MAX_DEPTH = 64
# UTF-16 or UTF-32, known by its mark or by the zeros beside each letter of its start.
_WIDE = re.compile(rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|\0?(?:[\t\n\r -~]\0){5}")


class UnreadableError(Exception):
    """The file cannot be given to a rule. The arguments are why, and the fix."""


def safe(text: str | None) -> str:
    """CEL's library ends a text at a zero, which would hide the rest, and rejects half a surrogate pair."""
    text = str(text or "").replace("\0", "\ufffd")
    return text if text.isascii() else text.encode(errors="replace").decode()


def text_of(data: bytes) -> str:
    """A file's text. Of a file that is no text, such as a picture, it is the letters among its bytes."""
    is_binary = b"\0" in data or data.startswith(b"%PDF-")
    if _WIDE.match(data):
        raise UnreadableError("it is UTF-16", "Save it as UTF-8.")
    try:
        return _decoded(data, "replace" if is_binary else "strict")
    except UnicodeDecodeError:
        raise UnreadableError("it is not UTF-8", "Save it as UTF-8.") from None


def _decoded(data: bytes, errors: str) -> str:
    return decoded(data, errors).replace("\r\n", "\n").replace("\0", "\ufffd")


def added_lines(before: bytes, after: bytes) -> str:
    """The lines that the file has more often than it had. A line that only moved is not new."""
    old, added = Counter(_decoded(before, "replace").split("\n")), []
    for line in text_of(after).removesuffix("\n").split("\n"):
        old[line] -= 1
        if old[line] < 0:
            added.append(line)
    return "\n".join(added)


def values_of(path: str, data: bytes) -> Any:
    """The values in a file of JSON, which may have comments, or of TOML. Any other file has none."""
    if not path.lower().endswith((".json", ".jsonc", ".toml")) or not (text := text_of(data).strip()):
        return {}
    if path.lower().endswith(".toml"):
        if (table := load_toml(data)) is None:
            raise _unparsed()
        return plain(table)
    try:
        return plain(json.loads(plain_json(text.encode())))
    except ValueError:
        raise _unparsed() from None
    except RecursionError:
        raise _too_deep() from None


def plain(value: Any, depth: int = 0) -> Any:
    """The value in types that CEL has. A date becomes its text."""
    if depth > _MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, dict):
        return {safe(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item, depth + 1) for item in value]
    is_kept = (
        value is None or isinstance(value, bool | float) or (isinstance(value, int) and value in _INTEGERS)
    )
    return value if is_kept else safe(str(value))


def _unparsed() -> UnreadableError:
    return UnreadableError("it does not parse", "Mend its syntax.")


def _too_deep() -> UnreadableError:
    return UnreadableError(f"it is nested more than {_MAX_DEPTH} deep", "Flatten it.")

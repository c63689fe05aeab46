"""Which paths an operation may name."""

import re

from ..model.lazy import lazy_regex

MAX_SEGMENT_BYTES = 255
MAX_PATH_BYTES = 4096

# Nearly every path: plain segments, none of which starts with a dot or has the `~` of `git~1`.
_PLAIN = re.compile(r"(?:[\w@()\[-][\w@()\[\].-]{0,254}+(?:/(?!$)|\Z)){1,15}+", re.ASCII)
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# The names that NTFS and HFS+ take for `.git`, which git refuses under core.protectNTFS and core.protectHFS.
# HFS+ ignores some invisible characters, and git stops reading a name at U+FFFE or U+FFFF.
_GIT_ON_NTFS = r"(?:\.git|git~1)[. ]*+(?:[/:]|\Z)"
_IGNORED = r"[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]*+"
_GIT_ON_HFS = _IGNORED.join(["", r"\.", "g", "i", "t", r"(?:[/\ufffe\uffff]|\Z)"])
_GIT = lazy_regex(f"(?:^|/)(?:{_GIT_ON_NTFS}|{_GIT_ON_HFS})", re.ASCII | re.IGNORECASE)


def path_mistake(path: str) -> str | None:
    """Why no file can have this path, whatever the tree holds."""
    if _PLAIN.fullmatch(path):
        return None
    if not path:
        return "it is empty"
    encoded = path.encode()
    if len(encoded) > MAX_PATH_BYTES:
        return f"it is longer than {MAX_PATH_BYTES:,} bytes"
    if "\\" in path:
        return "it has a backslash"
    if CONTROL_CHARACTER.search(path):
        return "it has a control character"
    if mistake := _segment_mistake(encoded.lower().split(b"/")):
        return mistake
    return "git refuses it, since Windows or macOS reads a segment as `.git`" if _GIT.search(path) else None


def _segment_mistake(segments: list[bytes]) -> str | None:
    if not segments[0]:
        return "it is absolute"
    if b"" in segments:
        return "it has an empty segment"
    if b"." in segments or b".." in segments:
        return "it has a `.` or `..` segment"
    if b".git" in segments:
        return "`.git` belongs to git"
    if segments[0] == b".basemodo":
        return "`.basemodo` belongs to the platform"
    if max(map(len, segments)) > MAX_SEGMENT_BYTES:
        return f"it has a segment longer than {MAX_SEGMENT_BYTES} bytes"
    return None

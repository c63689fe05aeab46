"""Renames paths that git or a disk takes but no operation can, so that their files are searched."""

import re
from collections.abc import Collection

_UNFIT = re.compile(r"[\\\x00-\x1f\x7f-\x9f\udc80-\udcff]")


def stand_ins(paths: Collection[str]) -> dict[str, str]:
    """Gives a unique name to each path with a backslash, a control character or a byte that is not UTF-8."""
    names, taken = {}, set(paths)
    for path in sorted(filter(_UNFIT.search, paths)):
        name = _UNFIT.sub(_percent_encoded, path)
        while name in taken:
            name += "~"
        taken.add(name)
        names[path] = name
    return names


def as_text(name: str) -> str:
    """Makes a name fit to show, by writing its bytes that are not UTF-8 as escapes."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _percent_encoded(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))

"""pnpm-lock.yaml, as `pnpm install --frozen-lockfile` reads it."""

import re
from typing import Any, NamedTuple

from guard import Codebase

from .values import at, load_yaml, table, text_of, text_table

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies")
_WORKSPACE = "pnpm-workspace.yaml"
# These two sections are nearly all of the file, and a frozen install compares neither with package.json.
_BULK = re.compile(r"^(?:packages|snapshots):\n(?: [^\n]*+\n?|\n)*+", re.MULTILINE)
_PACKAGE = re.compile(r"^  ['\"]?/?((?:@[\w.-]++/)?[\w.-]++)[@/]\d", re.MULTILINE)
_HOISTS = re.compile(rb"(?i)shamefully-?hoist|public-?hoist|node-?linker")
# Up to pnpm 9, packages with these words in their names are hoisted unasked.
_HOISTED = re.compile("eslint|prettier")


class _Lock(NamedTuple):
    # By folder, section and package, the range that was asked for.
    importers: dict[str, dict[str, dict[str, str]]]
    # Everything else but the packages.
    head: dict[str, Any]
    packages: frozenset[str]


def names(code: Codebase) -> frozenset[str] | None:
    """The direct dependencies, or every package if the App's settings may hoist them."""
    lock = code.parsed(code.recipe.lock_file, _read)
    if lock is None:
        return None
    hoists = any(_HOISTS.search(code.data(path) or b"") for path in (".npmrc", _WORKSPACE))
    direct = [name for importer in lock.importers.values() for part in importer.values() for name in part]
    return frozenset([*direct, *(name for name in lock.packages if hoists or _HOISTED.search(name))])


def _read(data: bytes) -> _Lock | None:
    text = text_of(data)
    head = load_yaml(_BULK.sub("", text))
    if not head or "lockfileVersion" not in head:
        return None
    importers = table(head.pop("importers", None)) or {".": head}
    ranges = {folder: _ranges(importer) for folder, importer in importers.items()}
    return _Lock(ranges, head, frozenset(_PACKAGE.findall(text)))


def _ranges(importer: Any) -> dict[str, dict[str, str]]:
    apart = text_table(importer, "specifiers")  # Format 5 lists the ranges apart from the versions.
    return {
        section: {
            name: str(at(entry, "specifier") or apart.get(name, ""))
            for name, entry in table(importer, section).items()
        }
        for section in _SECTIONS
    }

"""Reads pnpm-lock.yaml, in each of its formats."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..model.lazy import lazy_regex
from ..project.values import at, load_yaml, table, text_of, text_table

# Where a package is listed twice, pnpm takes the later of these.
SECTIONS = ("devDependencies", "dependencies", "optionalDependencies")
# These two sections are nearly all of the file, so they are searched and not parsed.
_BULK = lazy_regex(r"^(packages|snapshots): *+\n((?:[ #][^\n]*+\n?|\n)*+)", re.MULTILINE)
# An entry's key, and the lines under it. YAML puts `? ` before a very long key.
_ENTRY = lazy_regex(
    r"^  (?:\? )?['\"]?/?([^\s'\"]+?)['\"]?(?::(?: .*)?)?$((?:\n(?:   |  : ).*+|\n$)*+)", re.MULTILINE
)
# A line among the entries that is not a key as pnpm writes one.
_ODD_LINE = lazy_regex(r"^  (?![\s#?:]|\S++(?<=:)(?: \{\})? *+$)", re.MULTILINE)
_NEEDS = lazy_regex(r"^    dependencies:\n((?:      .*+\n?)*+)", re.MULTILINE)
_NEED = lazy_regex(r"^ ++['\"]?([^\s'\":]++)['\"]?: ['\"]?([^\s'\"]++)", re.MULTILINE)
_RELEASE = lazy_regex(r"\d++\.\d++\.\d")
_PACKAGE = lazy_regex(r"^  ['\"]?/?((?:@[\w.-]++/)?[\w.-]++)[@/]\d", re.MULTILINE)


class Lock(NamedTuple):
    # By folder, section and package, the range that was asked for.
    importers: dict[str, dict[str, dict[str, str]]]
    # Everything else but the packages.
    head: dict[str, Any]
    packages: frozenset[str]
    # The names of the packages that the install reaches, and that have no entry.
    lacking: list[str]


def read_lock(data: bytes) -> Lock | None:
    text = text_of(data)
    bulk = dict(_BULK.findall(text.rpartition("\n---\n")[2]))
    is_usual = not any(map(_ODD_LINE.search, bulk.values()))
    head = (is_usual and load_yaml(_BULK.sub("", text), is_lock=True)) or load_yaml(text, is_lock=True)
    if not head or "lockfileVersion" not in head:
        return None
    importers = table(head.pop("importers", None)) or {".": head}
    ranges = {folder: ranges_of(importer) for folder, importer in importers.items()}
    version = str(head["lockfileVersion"])
    # Format 6 has its snapshots among the packages. A file that is laid out otherwise is not followed.
    is_followed = version in ("6.0", "9.0") and is_usual and bool(_ENTRY.search(text))
    is_followed = is_followed and not table(head, "packages") and not table(head, "snapshots")
    packages = bulk.get("packages", "")
    snapshots = packages if version == "6.0" else bulk.get("snapshots", "")
    lacking = sorted(set(_lacking(importers, packages, snapshots))) if is_followed else []
    return Lock(ranges, head, frozenset(_PACKAGE.findall(text)), lacking)


def _lacking(importers: dict[str, Any], packages: str, snapshots: str) -> Iterator[str]:
    """Follows what is needed from each importer, and yields each name that lacks either of its entries."""
    described, bodies = dict(_ENTRY.findall(packages)), dict(_ENTRY.findall(snapshots))
    queue = [
        (name, str(at(entry, "version")))
        for importer in importers.values()
        for section in ("dependencies", "devDependencies")
        for name, entry in table(importer, section).items()
    ]
    for name, version in queue:
        key = f"{name}@{version}"
        if not _RELEASE.match(version):
            continue  # It is a link, an alias or an address.
        if key not in bodies or not (key in described or key.partition("(")[0] in described):
            yield name
        else:
            queue += _NEED.findall("".join(_NEEDS.findall(bodies[key])))
            bodies[key] = ""


def ranges_of(importer: Any) -> dict[str, dict[str, str]]:
    apart = text_table(importer, "specifiers")  # Format 5 lists the ranges apart from the versions.
    return {
        section: {
            name: str(at(entry, "specifier") or apart.get(name, ""))
            for name, entry in table(importer, section).items()
        }
        for section in SECTIONS
    }


def head_of(lock: bytes) -> dict[str, Any]:
    return load_yaml(_BULK.sub("", text_of(lock)), is_lock=True) or {}

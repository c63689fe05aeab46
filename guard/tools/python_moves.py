"""Tells whether a renewed uv.lock or poetry.lock has left a locked version for no reason of the App's.

Neither file records every range. So a move is taken as needed if a chain of changed packages ties it to a
range of the App's own, or to a package that is new or has new needs.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from ..project.requirements import normalised
from ..project.values import at, items, table, text
from .locking import Lock


def left_releases(old: Lock, new: Lock, lines: Iterable[str]) -> dict[str, list[str]]:
    """By name, the versions that were left though the App's `lines` allow them and the package is needed."""
    before, after, ranges = _versions(old), _versions(new), defaultdict(list)
    for line in lines:
        with suppress(InvalidRequirement):
            asked = Requirement(line)
            ranges[normalised(asked.name)].append(asked.specifier)
    left = {
        name: [each for each in sorted(versions - after[name]) if _allow(ranges[name], each)]
        for name, versions in before.items()
        if name in after
    }
    return {name: versions for name, versions in left.items() if versions}


def needless(old: Lock, new: Lock, left: Iterable[str]) -> set[str]:
    """Those of the packages that were `left` which nothing else that changed depends on, or is needed by."""
    if _python(old) != _python(new):
        return set()
    before, after, needed, needs = _versions(old), _versions(new), _needs(old), _needs(new)
    rest = set(left)
    changed = (name for name in after if (before.get(name), needed.get(name)) != (after[name], needs[name]))
    causes = [name for name in changed if name not in rest]
    for cause in causes:
        tied = {name for name in rest if name in needs[cause] or cause in needs[name] | needed[name]}
        rest -= tied
        causes += tied
    return rest


def _allow(ranges: Iterable[SpecifierSet], version: str) -> bool:
    return all(each.contains(version, prereleases=True) for each in ranges)


def _python(lock: Lock) -> str:
    return text(lock.values, "requires-python") or text(lock.values, "metadata", "python-versions")


def _packages(lock: Lock) -> list[object]:
    """All but the App itself, which uv lists too."""
    packages = items(lock.values, "package")
    return [each for each in packages if not table(each, "source").keys() & {"virtual", "editable"}]


def _versions(lock: Lock) -> dict[str, set[str]]:
    versions = defaultdict(set)
    for package in _packages(lock):
        versions[normalised(at(package, "name"))].add(text(package, "version"))
    return dict(versions)


def _needs(lock: Lock) -> dict[str, set[str]]:
    """Poetry has a table of names. uv has a list of tables, and another for each extra."""
    needs: dict[str, set[str]] = defaultdict(set)
    for package in _packages(lock):
        lists = [at(package, "dependencies"), *table(package, "optional-dependencies").values()]
        names = [
            *table(package, "dependencies"),
            *(at(need, "name") for each in lists for need in items(each)),
        ]
        needs[normalised(at(package, "name"))].update(map(normalised, names))
    return dict(needs)

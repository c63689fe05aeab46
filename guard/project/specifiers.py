"""Compares Python's requirements by what they mean, however they are spelt."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ..syntax.work import PARSE, RESOLUTION, spend
from .requirements import Requirement

_MAX_RANGE = 200
# One late release of each Python, since uv reads a bound on the last number in ways of its own.
_PYTHONS = [f"{major}.{minor}.50" for major in (3, 4) for minor in range(30)]
_EXACT_PYTHON = re.compile(r"!=|==\s*+[\d.]++(?!\*)")


def differences(
    wanted: list[Requirement], locked: list[Requirement], sourced: Container[str]
) -> Iterator[tuple[str, str]]:
    """Yields each name that is surely recorded otherwise, and how. Of the `sourced` only the name counts."""
    sides: dict[tuple[str, str], tuple[list[Requirement], list[Requirement]]] = defaultdict(lambda: ([], []))
    for side, needs in enumerate((wanted, locked)):
        for need in needs:
            sides["" if need.name in sourced else need.part, need.name][side].append(need)
    for (part, name), (asked, recorded) in sides.items():
        where = f" in {part}" if part else ""
        if not asked or not recorded:
            yield name, f"{'lacks' if asked else 'still has'} {name}{where}"
        elif name not in sourced and len(asked) == len(recorded) == 1 and _is_other(asked[0], recorded[0]):
            yield name, f"records {name}{recorded[0].range}{where}, and not what is asked for"


def is_other_version(wanted: str, locked: str) -> bool:
    """Whether two versions surely differ."""
    try:
        return Version(wanted) != Version(locked)
    except ValueError:
        return False


def is_other_python(wanted: Iterable[str], locked: str) -> bool:
    """Whether the Pythons that all of the projects allow are surely not those of the lock file."""
    joined = ",".join(sorted(set(wanted) - {""}))
    if not joined or not locked or joined == locked or len(joined + locked) > _MAX_RANGE:
        return False
    try:
        return not _EXACT_PYTHON.search(joined) and _part_ways(
            SpecifierSet(joined), SpecifierSet(locked), _PYTHONS
        )
    except ValueError:
        return False


def _is_other(asked: Requirement, recorded: Requirement) -> bool:
    if asked.extras != recorded.extras or (recorded.is_conditional and not asked.is_conditional):
        return True
    length = len(asked.range) + len(recorded.range)
    if length >= _MAX_RANGE or asked.range == recorded.range:
        return False
    spend(RESOLUTION, length)
    spend(PARSE, length**2)
    return _is_other_range(asked.range, recorded.range)


@lru_cache(maxsize=1024)
def _is_other_range(first: str, second: str) -> bool:
    """Tries the versions at and around each bound, where two ranges part if they do at all."""
    try:
        one, other = SpecifierSet(first), SpecifierSet(second)
        bounds = [Version(clause.version.removesuffix(".*")) for clause in (*one, *other)]
        probes = ["0", *map(str, bounds)]
        for release in (bound.release for bound in bounds):
            nearby = [(*release[:length], 99999) for length in range(len(release) + 1)]
            probes += [".".join(map(str, numbers)) for numbers in (*nearby, (*release, 0, 0, 1))]
        return _part_ways(one, other, probes)
    except ValueError:
        return False


def _part_ways(one: SpecifierSet, other: SpecifierSet, versions: list[str]) -> bool:
    return any(
        one.contains(each, prereleases=True) != other.contains(each, prereleases=True) for each in versions
    )

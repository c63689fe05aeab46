"""Tells which of a Node App's locked versions a renewed lock file must keep, and pins them."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ..project.package_json import SECTIONS, PackageJson
from ..project.ranges import is_range, mentioned, misses
from ..project.values import table
from ..tools.relocking import Relocking

RELEASE = re.compile(r"\d+\.\d+\.\d[\w.+-]*", re.ASCII)


def held_versions(relocking: Relocking, lock: bytes, package: dict[str, Any]) -> dict[str, str]:
    """The locked version of each listed package whose range allows that, and that nothing overrides."""
    overrides = table(package, "overrides"), table(package, "resolutions"), *relocking.overrides
    overridden = {name for each in overrides for name in mentioned(each)}
    wanted = PackageJson.of(package).wanted()
    ranges = {name: spec for name, spec in wanted.items() if is_range(spec) and name not in overridden}
    return {
        name: version
        for name, version in relocking.direct(lock, ranges).items()
        if RELEASE.fullmatch(version) and not misses(version, ranges[name])
    }


def still_held(relocking: Relocking, lock: bytes, held: Mapping[str, str]) -> dict[str, str]:
    """Those of the held versions that no peer's range in the renewed lock file rules out."""
    ruled_out = {name for name, spec in relocking.peers(lock) if name in held and misses(held[name], spec)}
    return {name: version for name, version in held.items() if name not in ruled_out}


def pinned(package: dict[str, Any], versions: Mapping[str, str]) -> bytes:
    """A package.json that asks for exactly these versions."""
    sections = {
        section: {name: versions.get(name, spec) for name, spec in table(package, section).items()}
        for section in SECTIONS
        if section in package
    }
    return json.dumps(package | sections).encode()

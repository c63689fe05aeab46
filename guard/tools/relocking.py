"""How one of Node's managers renews a lock file, and what its log then means."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from typing import NamedTuple

from ..model.frozen import frozen
from ..model.lazy import lazy_regex
from ..project.package_json import PackageJson

FROZEN_FAILS = "the package manager's frozen install fails on its own lock file"
UNREAD = "the lock file cannot be read, so its versions would be lost"
# A log that shows a package or a version that does not exist, or peers that conflict.
UNRESOLVED = lazy_regex(
    r"\b(?:ETARGET|E404|ERESOLVE|EOVERRIDE|YN0082|YN0035)\b"
    r"|ERR_PNPM_(?:NO_MATCHING_VERSION|FETCH_404|PEER_DEP|INVALID_DEPENDENCY_NAME)"
    r"|No version matching|, but package exists| - 404$|Couldn't find (?:any versions|package)|: Not found",
    re.MULTILINE,
)
# The lines of such a log that say it, without what they start with.
TELLING = lazy_regex(
    r"\W*+(?:notarget |404 +|error:? |ERR_PNPM_\w+\s+|YN\d+: [│ ]*)?+"
    r"(?!code |.*(?i:\bwarn))(.*(?:[Nn]o matching|No version|[Nn]ot [Ff]ound|404|Couldn't|No candidates"
    r"|Found: |peer\w* \S+@|Override for|an invalid name).*)"
)
# A log that shows that the manager has started afresh, without the lock file.
IGNORED = lazy_regex(r"Ignoring (?:broken |not compatible )?lockfile", re.IGNORECASE)
# In a file of settings, what takes packages from another registry, or lets code choose them.
REDIRECTS = lazy_regex(
    rb"^[^#;\n]*?(?:://|\$\{?\w*registry|\b(?:hooks|require|import|pnpmfile|plugins|configDependencies)\b)",
    re.MULTILINE | re.IGNORECASE,
)
_FORMAT = lazy_regex(rb"(?:lockfileVersion\"?|__metadata:\s+version): ['\"]?([\d.]+)|yarn lockfile (v1)")


# What a `hold` gives: the lock file, and by folder the ranges that stand in for some of a package.json's.
Holding = tuple[bytes, Mapping[str, Mapping[str, str]]]


class Need(NamedTuple):
    """A lock file's answer to one demand for a package."""

    # It is the same for the same demand in a later lock file: the package that asks, with its version, or
    # else the range. It is empty if the answer is not this demand's own to keep, as with a peer.
    asker: str
    name: str
    # It is empty if the lock file does not record the range.
    spec: str
    version: str
    # The folder of the package that asks, if the lock file has folders.
    folder: str = ""

    @classmethod
    def of_range(cls, name: str, spec: str, version: str) -> "Need":
        """A catalog, a patch or an address may come to mean another version, so those are not kept."""
        return cls("" if ":" in spec else spec, name, spec, version)


@frozen(kw_only=True)
class Relocking:
    """Each command is followed by a fetch's flags, unless it has `flags` of its own."""

    # These write the lock file. `add` is given the names of packages, and lists the newest of each.
    renew: str
    add: str
    # The frozen install, as far as it goes without a download. Without one, `renew` must change nothing.
    check: str = ""
    flags: str = ""
    # A regex for the locked version of the package NAME.
    version: str
    # Given a lock file, the root's or a member's folder and its ranges by name, the version for each name.
    direct: Callable[[bytes, str, Mapping[str, str]], Mapping[str, str]]
    # Given a lock file, every demand in it.
    needs: Callable[[bytes], Iterable[Need]]
    # Given the old lock file and the new, it gives each of these needs its entry of that version again.
    put_back: Callable[[bytes, bytes, Iterable[Need]], bytes] = lambda old, new, needs: new
    # Given a lock file, each name and range that a package demands of the App's own packages as its peers.
    peers: Callable[[bytes], Iterable[tuple[str, str]]] = lambda lock: ()
    # Its own tables of overrides, beside `overrides` and `resolutions` in package.json.
    overrides: Sequence[Mapping[str, object]] = ()
    # A command that prints a binary lock file as a text that `direct` reads.
    show: str = ""
    # The package and the version that the manager is fetched as, for a format that only that one writes.
    program: Mapping[str, str] = field(default_factory=dict)
    # The harmless part of each file that a fetch never gets.
    settings: Mapping[str, bytes] = field(default_factory=dict)
    # Whether the lock file has an address for a package of the public registry.
    names_registry: bool = True
    # Given the lock file and each package.json, it says what the manager needs to keep their versions.
    hold: Callable[[bytes, Sequence[PackageJson]], Holding] = lambda lock, packages: (lock, {})
    # Given the old lock file and the new, it puts back what the manager changed for no reason of the App's.
    restore: Callable[[bytes, bytes], bytes] = lambda old, new: new


def format_of(lock: bytes) -> str:
    """The version of a lock file's format. It is empty if the file names none."""
    found = _FORMAT.search(lock)
    return (found[1] or found[2]).decode() if found else ""

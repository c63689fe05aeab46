"""yarn.lock, as yarn 1 reads it with `--frozen-lockfile`, and later ones (Berry) with `--immutable`."""

import re
from typing import NamedTuple

from guard import Codebase

from .values import load_yaml, text_of, text_table

# An entry is a line of `name@range` patterns and the indented lines below it. YAML marks a long key with `?`.
_ENTRY = re.compile(r"^(?:\? )?([^\s#:][^\n]*+)\n((?:[ :][^\n]*+\n?)*+)", re.MULTILINE)
_VERSION = re.compile(r'^[ :] version:? "?([^\s"]++)', re.MULTILINE)
_MEMBER = re.compile(r'^[ :] resolution: "[^\s"][^\s"@]*+@workspace:([^"\n]*+)', re.MULTILINE)


class _Lock(NamedTuple):
    is_berry: bool
    # By package and range, the version that it is locked to.
    versions: dict[str, dict[str, str]]
    # By folder, the ranges that each member of the workspace asked for. Only Berry records them.
    members: dict[str, dict[str, str]]


def names(code: Codebase) -> frozenset[str] | None:
    """Every package, since one version of each is hoisted."""
    lock = code.parsed(code.recipe.lock_file, _read)
    return lock and frozenset(lock.versions)


def _read(data: bytes) -> _Lock | None:
    text = text_of(data)
    lock = _Lock("\n__metadata:" in f"\n{text}", {}, {})
    for header, body in _ENTRY.findall(text):
        if not (version := _VERSION.search(body)):
            return None
        for pattern in header.rstrip(": ").split(","):
            pattern = pattern.strip(' "')
            name, _, wanted = pattern[1:].partition("@")
            if pattern != "__metadata":
                lock.versions.setdefault(pattern[:1] + name, {})[wanted] = version[1]
        if member := _MEMBER.search(body):
            lock.members[member[1]] = text_table(load_yaml(f" {body[1:]}"), "dependencies")
    return lock if lock.versions or "yarn lockfile v1" in text else None

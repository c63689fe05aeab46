"""Reads the tables of well-known packages, python.toml and node.toml."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

# Among what a package brings, this stands for further packages, none of which the table knows.
OTHERS = "..."


class Known:
    """What one ecosystem's table says. The table's own comments explain each part."""

    def __init__(self, ecosystem: str) -> None:
        data = tomllib.loads(Path(__file__).with_name(f"{ecosystem}.toml").read_text("utf-8"))
        self.builtin = frozenset(data["builtin"].split())
        self.common = frozenset(data["common"].split())
        self.chosen = frozenset(data["chosen"].split())
        self.brings: Mapping[str, list[str]] = {
            **{name: [] for name in data["alone"].split()},
            **{name: [OTHERS] for name in data["with_others"].split()},
            **_lists(data["brings"]),
        }
        self.providers = _lists(data["providers"])
        self.programs = _lists(data["programs"])
        self.shared = frozenset(data["shared"].split()).union(*self.brings.values())

    def closure(self, packages: Iterable[str]) -> set[str]:
        """The packages, and all that they are known to bring."""
        found, waiting = set(), list(packages)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.brings.get(name, ())
        return found

    def knows(self, package: str) -> bool:
        return package in self.brings


def _lists(table: Mapping[str, str]) -> Mapping[str, list[str]]:
    return {name: words.split() for name, words in table.items()}


known = cache(Known)

"""Damages edits of published code, and counts the suggestions that give the intended bytes."""

import sys
from collections import Counter
from collections.abc import Sequence

from tests.benchmarks import corpus
from tests.benchmarks.table import print_table
from tests.support.damage import PAIRS, SINGLES, damaged, outcome

SEED = 3
WANTED = 0.9


def run() -> None:
    sources = [
        text
        for path, data in corpus.sources()
        if path.endswith((".ts", ".py")) and "\r" not in (text := data.decode()) and "\t" not in text
    ]
    groups = {**{names[0]: ([names], 500) for names in SINGLES}, "any two of them": (PAIRS, 200)}
    counts = {name: _count(sources, *group) for name, group in groups.items()}
    total = sum(counts.values(), Counter[str]())
    print("Mending: damaged edits of published TypeScript and Python\n")
    print_table([_row(name, count) for name, count in {**counts, "all": total}.items()])
    if total["wrong"] or total["right"] < WANTED * total.total():
        sys.exit(f"A suggestion was wrong, or under {WANTED:.0%} of the edits got one.")


def _count(sources: Sequence[str], damages: Sequence[Sequence[str]], each: int) -> Counter[str]:
    return Counter(outcome(case) for names in damages for case in damaged(sources, names, each, SEED))


def _row(name: str, count: Counter[str]) -> dict[str, str]:
    return {
        "Damage": name,
        "Edits": f"{count.total():,}",
        "Mended": f"{count['right'] / count.total():.1%}",
        "Mended wrongly": str(count["wrong"]),
    }

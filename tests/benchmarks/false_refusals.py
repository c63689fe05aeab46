"""Searches every file of published packages, and fails on a refusal that is not of a real key."""

import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from guard.keys.search import KeySearch
from tests.benchmarks import corpus
from tests.benchmarks.packages import Package
from tests.benchmarks.table import print_table

DATA = Path(__file__).with_suffix(".toml")
FALSE = "False refusals"
COLUMNS = ("Packages", "Files", "MB", "Real keys refused", FALSE, "Placeholders", "Guesses")


def run() -> None:
    data = tomllib.loads(DATA.read_text())
    real = Counter(
        {(name, path): count for name, paths in data["real"].items() for path, count in paths.items()}
    )
    totals = {registry: Counter() for registry in data["packages"]}
    packages = corpus.PACKAGES + [
        Package(registry, *pin) for registry, pins in data["packages"].items() for pin in pins.items()
    ]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Package.fetch, packages))

    refused = Counter()
    for package in packages:
        totals[package.registry].update(_search(package, real, refused))
    totals["all"] = sum(totals.values(), Counter())
    print("False refusals: every file of published packages\n")
    print_table(
        [
            {"Registry": registry} | {column: f"{total[column]:,.0f}" for column in COLUMNS}
            for registry, total in totals.items()
        ]
    )
    faults = [
        f"{fault}: {count} in {name}, {path}"
        for fault, files in (("Falsely refused", refused - real), ("Missed", real - refused))
        for (name, path), count in files.items()
    ]
    if faults:
        sys.exit("\n".join([*faults, f"Read each one. Mend the search, or correct {DATA.name}."]))


def _search(package: Package, real: Counter, refused: Counter) -> Counter:
    """The package's figures. Adds each file's refusals to `refused`."""
    total = Counter(Packages=1)
    for path, body in package.files():
        keys, complete = KeySearch().scan(body, path)
        found = Counter(key.certainty for key in keys)
        # The first folder is the archive's own.
        file = package.name, path.partition("/")[2]
        refusals = found["key"] + (not complete)
        refused[file] += refusals
        right = min(found["key"], real[file])
        total.update(
            {
                "Files": 1,
                "MB": len(body) / 1e6,
                "Real keys refused": right,
                FALSE: refusals - right,
                "Placeholders": found["placeholder"],
                "Guesses": found["guess"],
            }
        )
    return total

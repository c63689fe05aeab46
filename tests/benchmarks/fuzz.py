"""The long run of the fuzzers, with growth and nesting, and the most costly lock files and migrations."""

import sys

from tests.benchmarks.table import print_table
from tests.fuzz import hostile, readers
from tests.fuzz.child import MB
from tests.fuzz.harness import TIMES, Target, fuzz_alone
from tests.fuzz.nesting import DEPTHS, NESTS
from tests.fuzz.targets import TARGETS

_DAMAGED, _GROWN = 60, 5
# This is twice what the worst Change may take, since it includes loading the guard on a busy machine.
_HOSTILE_SECONDS = 4


def run() -> None:
    print(
        f"Fuzzing: the most processor time and memory for one input, and the growth for {TIMES}x the bytes.\n"
    )
    rows, faults = [], []
    for name, inputs, results in _runs():
        found = [fault for result in results for fault in result.faults]
        ratio = max(result.ratio for result in results)
        faults += found
        rows.append(
            {
                "reader": name,
                "inputs": str(inputs),
                "slowest, ms": f"{max(result.seconds for result in results) * 1000:,.0f}",
                "peak MB": str(max(result.peak for result in results) // MB),
                "growth": f"{ratio:.1f}x" if ratio else "",
                "faults": str(len(found)),
            }
        )
    print_table(rows)
    if faults:
        sys.exit("\n".join(["The fuzzers found faults.", *faults]))


def _runs():
    for name, target in TARGETS.items():
        damaged = _DAMAGED // 4 if name == "git" else _DAMAGED
        nested = range(0 if name == "git" else len(NESTS))  # Names of files have no syntax to nest.
        result = fuzz_alone(target, damaged=range(damaged), grown=range(_GROWN), nested=nested)
        yield name, damaged + 2 * _GROWN + len(nested) * len(DEPTHS), [result]
    for name, changes in (("hostile lock files", hostile.LOCKS), ("hostile SQL", hostile.SQL)):
        targets = (Target(title, readers.verify, make()) for title, make in changes.items())
        yield name, len(changes), [fuzz_alone(target, _HOSTILE_SECONDS) for target in targets]

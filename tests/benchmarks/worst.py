"""The slowest Changes that we could devise within the limits, each as one call to a server."""

import random
from collections.abc import Callable, Iterable

from guard import Operation
from guard.testing import delete, edit, request, write
from guard.wire import request_to_proto
from tests.benchmarks import corpus
from tests.benchmarks.servers import GUARD, running
from tests.benchmarks.table import print_table

EDITS = 2000
# Just within `searched_bytes` for that many edits.
SIZE = 470_000
MANIFEST_SIZE = 32 * 1024


def run() -> None:
    print("The worst input within the limits: one call each.\n", flush=True)
    with running(GUARD) as guard:
        rows = []
        for name, (operations, tree) in _cases().items():
            verdict, seconds = guard.check(
                request_to_proto(request(*operations, tree=tree)).SerializeToString()
            )
            codes = sorted({finding.code for finding in verdict.refusals})
            assert "change_too_large" not in codes, name
            rows.append(
                {"input": name, "refusals": ", ".join(codes) or "none", "ms": f"{seconds * 1000:,.0f}"}
            )
    print_table(rows)


def _cases() -> dict[str, tuple[Iterable[Operation], dict]]:
    chance = random.Random(1)
    source = b"".join(file.data for file in corpus.sources()[:100])[: SIZE - 20 * EDITS].decode(
        errors="ignore"
    )
    lines = source.splitlines(keepends=True)
    marked = "".join(f"{line}// mark {number};\n" for number, line in enumerate(lines[:EDITS])) + "".join(
        lines[EDITS:]
    )
    two_letters = "".join(chance.choices("ab", k=SIZE))

    def edits(text: str, passage: Callable[[int], str]) -> tuple[list[Operation], dict]:
        return [edit("big.js", passage(number), f"// done {number};") for number in range(EDITS)], {
            "big.js": text
        }

    def manifest(unit: str, head: str = "", tail: str = "") -> tuple[list[Operation], dict]:
        units = (unit.replace("N", f"{n:04}") for n in range((MANIFEST_SIZE - 40) // (len(unit) + 3)))
        return [write("basemodo.toml", head + "".join(units) + tail)], {}

    return {
        "2,000 edits of 470 KB of source": edits(marked, lambda n: f"// mark {n};"),
        "the same, all failing": edits(marked, lambda n: "".join(lines[n : n + 5]).replace(" ", "  ") + "?"),
        "the same, all ambiguous": edits(marked, lambda n: "// mark"),
        "failing edits of one letter": edits("a" * SIZE, lambda n: f"{'a' * 20}{n}{'a' * 20}"),
        "failing edits of two random letters": edits(
            two_letters, lambda n: "".join(chance.choices("ab", k=40))
        ),
        "failing edits of periodic text": edits("ab" * (SIZE // 2), lambda n: f"{'ab' * 400}ba{'ab' * 4}"),
        "one failing passage of 2 MB": ([edit("big.js", source * 4 + "?", "")], {"big.js": source * 20}),
        "2,000 missing files among 100,000": (
            [delete(f"src/gone{n % 100}.js") for n in range(1000)]
            + [edit(f"SRC/f{n % 100}.js", "a", "b") for n in range(1000)],
            {f"src/f{n}.js": "a" for n in range(99_999)},
        ),
        "a manifest of unknown keys": manifest("kN=1\n"),
        "a manifest of tables": manifest("[tN]\n"),
        "a manifest of workers": manifest("[[worker]]#N\n"),
        "a manifest of paths": manifest('"/N/*",', "public_paths=[", "]"),
        "a manifest of schedules": manifest('[[cron]]\nschedule="* * * * *"#N\n'),
    }

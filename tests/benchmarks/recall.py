"""How many generated keys each scanner finds, in each way of storing them. The set is our own making."""

import tempfile
from pathlib import Path

from guard.keys.samples import expand
from guard.keys.search import KeySearch
from tests.benchmarks import peers
from tests.benchmarks.table import print_table
from tests.support.keys import WHOLE
from tests.support.storage import STORAGES

# Not a seed that the tests use.
SEED = 1000


def run() -> None:
    cases = {}
    for number, (way, store) in enumerate(STORAGES.items()):
        for kind, examples in WHOLE.items():
            name, data = store(expand(examples[0], SEED))
            cases[way, kind.name] = f"{number}/{kind.name}/{name}", data
    found = {
        "guard": _guard(cases),
        "Kingfisher": _kingfisher(cases),
        "detect-secrets": _detect_secrets(cases),
    }
    print(f"Recall: of {len(WHOLE)} generated keys, one of each kind with a prefix, those found.\n")
    rows = [
        {"stored": way, **{name: str(sum(hit[0] == way for hit in hits)) for name, hits in found.items()}}
        for way in STORAGES
    ]
    print_table(
        [*rows, {"stored": "all", **{name: f"{len(h) / len(cases):.0%}" for name, h in found.items()}}]
    )


def _guard(cases: dict) -> set:
    """Ours counts only as a refusal of the right kind; a peer's, as any finding in the file."""
    return {
        (way, kind)
        for (way, kind), (_, data) in cases.items()
        if any(key.certainty == "key" and key.kind.name == kind for key in KeySearch().scan(data).keys)
    }


def _kingfisher(cases: dict) -> set:
    with peers.kingfisher() as kingfisher:
        [(hits, _)] = kingfisher.scan([[data for _, data in cases.values()]])
    return {case for case, hit in zip(cases, hits, strict=True) if hit}


def _detect_secrets(cases: dict) -> set:
    with tempfile.TemporaryDirectory() as folder:
        paths, _ = peers.detect_secrets(peers.lay(Path(folder), cases.values()), timeout=600)
    return {case for case, (path, _) in cases.items() if path in paths}

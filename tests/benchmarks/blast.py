"""Change control: `guard blast` beside CodeClone, a second Change on a server, and growth with the App."""

import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

import tree_sitter_typescript
from tree_sitter import Language, Parser

from guard import Client, Control, File, Request
from guard.testing import edit, request
from tests.benchmarks import peers
from tests.benchmarks.apps import linked_app, vite_files
from tests.benchmarks.command import costs
from tests.benchmarks.packages import Package
from tests.benchmarks.servers import GUARD, running
from tests.benchmarks.table import print_table
from tests.benchmarks.workloads import MB

RICH = Package("pypi", "rich", "14.3.3")
FILES = 1000
SERVERS = 5
LATER_CHANGES = 5


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        print("`guard blast` on rich's source, as a whole process: medians.\n", flush=True)
        print_table([_beside_codeclone(Path(name, "rich"))])
        print("Verify on a running server: medians.\n", flush=True)
        app = linked_app(FILES)
        print_table(
            [_second_change("sources alone", app), _second_change("built by Vite", app | vite_files(app))]
        )
        print("`guard blast --depth transitive` as the App grows: medians.\n", flush=True)
        print_table(_growth(Path(name)))


def _beside_codeclone(folder: Path) -> dict[str, str]:
    sources = [(path, data) for path, data in RICH.files() if path.endswith(".py")]
    peers.lay(folder, sources)
    blast = [GUARD[0], "blast", "rich/console.py", "--tree", folder, "--depth", "transitive"]
    # It ignores a cache that is larger than this, so every run is cold.
    cold = ["--cache-path", folder.with_name("cache.json"), "--max-cache-size-mb", "0"]
    ours, theirs = costs([blast, [peers.program("codeclone"), folder, *cold, "--no-progress", "--quiet"]])
    return {
        "input": f"{len(sources)} files",
        "guard ms": f"{ours.seconds * 1000:,.0f}",
        "CodeClone ms": f"{theirs.seconds * 1000:,.0f}",
        "time ratio": f"{ours.seconds / theirs.seconds:.2f}",
        "guard MB": f"{ours.peak / MB:.0f}",
    }


def _second_change(name: str, app: dict[str, bytes]) -> dict[str, str]:
    tree = {path: File(data) for path, data in app.items()}
    changes = [
        request(edit(f"src/m{n}.ts", f"value = {n};", f"value = {n} + 1;"), tree=tree)
        for n in range(1 + LATER_CHANGES)
    ]
    bare, first, later = [], [], []
    for _ in range(SERVERS):
        with running(GUARD) as server, Client(server.address) as client:
            # Another App's Change goes ahead, so that the first one's time holds no imports.
            _verify(client, request(edit("a.ts", "1", "2"), tree={"a.ts": "export const a = 1;\n"}))
            bare.append(_bare_parse(tree))
            first.append(_verify(client, changes[0]))
            later += [_verify(client, change) for change in changes[1:]]
    return {
        "App": f"{sum(map(len, app.values())) / MB:.1f} MB, {name}",
        "bare parse ms": f"{median(bare) * 1000:,.0f}",
        "first Change ms": f"{median(first) * 1000:,.0f}",
        "later ones ms": f"{median(later) * 1000:,.0f}",
        "first to bare": f"{median(first) / median(bare):.1f}",
        "later to first": f"{median(later) / median(first):.3f}",
    }


def _bare_parse(tree: dict[str, File]) -> float:
    """The seconds that tree-sitter alone takes over the files."""
    parser = Parser(Language(tree_sitter_typescript.language_typescript()))
    start = time.perf_counter()
    for file in tree.values():
        parser.parse(file.data)
    return time.perf_counter() - start


def _verify(client: Client, change: Request) -> float:
    start = time.perf_counter()
    answer = client.control.verify(change)
    seconds = time.perf_counter() - start
    if not answer or answer.contract.status != "accepted":
        raise AssertionError(f"The Change was not accepted: {answer}")
    return seconds


def _growth(folder: Path) -> list[dict[str, str]]:
    """The App of one file shows what starting costs, which is taken off before the others are compared."""
    apps = [{"src/m0.ts": b"export const value = 0;\n"}, linked_app(FILES), linked_app(10 * FILES)]
    trees = [peers.lay(folder / str(len(app)), app.items()) for app in apps]
    commands = [[GUARD[0], "blast", "src/m0.ts", "--tree", tree, "--depth", "transitive"] for tree in trees]
    start, small, _ = measured = costs(commands, rounds=3)
    # A process's peak will not do: what start-up frees is room enough for much of the small App.
    _allocated(apps[0])
    allocated = [_allocated(app) for app in apps]
    return [
        {
            "files": f"{len(app):,}",
            "ms": f"{cost.seconds * 1000:,.0f}",
            "peak MB": f"{cost.peak / MB:.0f}",
            "time past start-up": f"{(cost.seconds - start.seconds) / (small.seconds - start.seconds):.1f}x",
            "allocated": f"{peak / allocated[1]:.1f}x",
        }
        for app, cost, peak in zip(apps, measured, allocated, strict=True)
    ]


def _allocated(app: dict[str, bytes]) -> int:
    """Python's peak, beyond the files themselves."""
    control, tree = Control(), {path: File(data) for path, data in app.items()}
    tracemalloc.start()
    control.blast(["src/m0.ts"], tree, depth="transitive")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak

"""Memory, on both databases: `search` and `relevant` on a running server, for an App with many notes."""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median

import psycopg

from guard import Actor, Client, File, Role
from guard.control.memory import rows
from guard.control.memory.note import Blobs, Confidence, NoteStatus, NoteType, Origin
from guard.store.database import Store
from tests.benchmarks.servers import GUARD, running
from tests.benchmarks.table import print_table
from tests.support.stores import Postgres

NOTES, FILES, ROUNDS, MOST_MS = 10_000, 200, 30, 50
APP, ACTOR = "shop", Actor("ana", Role.EDITOR)
# As in prose, the nth word is 1/n as common as the first.
WORDS = [f"word{n}" for n in range(1, 5001)]
ODDS = [1 / n for n in range(1, len(WORDS) + 1)]
PATHS = [f"src/part{n // 10}/file{n}.ts" for n in range(FILES)]
TREE = {
    path: File(f'import "../../{PATHS[n // 2]}";\nexport const a = {n};\n'.encode())
    for n, path in enumerate(PATHS)
}


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        stores = {"SQLite": f"{folder}/store.db", "PostgreSQL": postgres.new_database()}
        table = [row for name, url in stores.items() for row in _measure(name, url)]
    print(f"An App with {NOTES:,} notes on {FILES} files, beside another as large: medians at the client.\n")
    print_table(table)
    if any(float(row["ms"]) >= MOST_MS for row in table):
        sys.exit(f"A call takes {MOST_MS} ms or more.")


def _fill(url: str) -> None:
    chance, blobs = random.Random(1), Blobs(TREE)
    with closing(Store(url)) as store, store.writing(APP) as connection:
        for number in range(NOTES):
            path = chance.choice(PATHS)
            new = rows.NewNote(
                text=" ".join(chance.choices(WORDS, ODDS, k=20)),
                paths={path: blobs.id_of(path)},
                type=chance.choice(list(NoteType)),
                confidence=Confidence.INFERRED,
                origin=Origin.ACTOR,
                status=NoteStatus.APPROVED,
            )
            for app in (APP, "other"):
                rows.insert(connection, app, ACTOR.id, new, number)
    if url.startswith("postgresql"):
        # What autovacuum does within a minute or so.
        with psycopg.connect(url, autocommit=True) as database:
            database.execute("VACUUM ANALYZE")


def _measure(name: str, url: str) -> Iterator[dict[str, str]]:
    _fill(url)
    with running((*GUARD[:-1], "--store", url, GUARD[-1])) as server, Client(server.address) as client:
        search = partial(client.control.memory.search, APP, ACTOR)
        calls = {
            "search, three words": partial(search, "word30 word200 word900"),
            "search, all of two common words": partial(search, "word2 word3", match="all"),
            "search, any of two common words": partial(search, "word2 word3"),
            "search, the commonest word": partial(search, "word1"),
            "relevant": partial(client.control.memory.relevant, APP, ACTOR, paths=[PATHS[20]], tree=TREE),
        }
        for label, call in calls.items():
            times = []
            for _ in range(ROUNDS):
                start = time.perf_counter()
                found = call().notes
                times.append(time.perf_counter() - start)
            if not found.items:
                raise AssertionError(f"{label} found nothing.")
            yield {
                "call": f"{name}: {label}",
                "matches": f"{found.total:,}",
                "ms": f"{median(times) * 1000:.1f}",
            }

"""What the readers buy and cost: `Check` beside cold calls of `Verify`, flat memory, and a warm `Verify`."""

import itertools
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

from guard import File
from guard.testing import APP, edit, request, write
from guard.wire.control import RPCS, SERVICE
from tests.benchmarks import corpus
from tests.benchmarks.apps import linked_app, vite_files
from tests.benchmarks.servers import GUARD, Server, memory, running
from tests.benchmarks.table import print_table
from tests.benchmarks.workloads import MB, workloads

VERIFY = next(rpc for rpc in RPCS if rpc.name == "Verify")
# The same server, but for running each job in the worker itself.
WITHOUT_READERS = (
    sys.executable,
    "-c",
    "from guard.server.readers.pool import Pool; from guard.cli.main import main;"
    "Pool.run = lambda _, job, watch: job.run(watch); main()",
    *GUARD[1:],
)
CHECKS, CALLERS, COLD_APPS = 1500, 4, 60
MEMORY_CALLS = (50, 250, 500)
WARM_CALLS = 21


def run() -> None:
    print(f"A small Check, alone and beside {CALLERS} callers of Verify on 500 unseen files.\n", flush=True)
    print_table([_check_beside_verify()])
    print("Memory of the server and all below it, over calls of Verify with 20 MB of photos.\n", flush=True)
    print_table(_memory())
    print("A warm Verify, with readers and without: medians.\n", flush=True)
    app = linked_app(1000)
    trees = {"1,000 files": app, "1,000 files, built by Vite": app | vite_files(app), "photos": _photos()}
    print_table([_warm(name, tree) for name, tree in trees.items()])


def _sent(operation, files: dict[str, bytes], app_id: str = APP.id) -> bytes:
    tree = {path: File(data) for path, data in files.items()}
    change = request(operation, tree=tree, app=replace(APP, id=app_id))
    return VERIFY.request_to_proto(change).SerializeToString()


def _verify(server: Server, data: bytes) -> float:
    call = server.channel.unary_unary(f"/{SERVICE.full_name}/Verify")
    start = time.perf_counter()
    answer = call(data, timeout=120)
    seconds = time.perf_counter() - start
    assert VERIFY.new_response().FromString(answer).verdict.allowed
    return seconds


def _check_beside_verify() -> dict[str, str]:
    small = next(each for each in workloads(corpus.sources()) if each.name == "small")
    checks = [small.request(call).SerializeToString() for call in range(CHECKS)]
    app = linked_app(500)
    cold = (
        _sent(write("notes.md"), {path: b"// %d\n%b" % (n, data) for path, data in app.items()}, f"app-{n}")
        for n in range(COLD_APPS)
    )
    unseen, done = iter(list(cold)), threading.Event()

    def keep_verifying(server: Server) -> None:
        with server.connection() as own:
            while not done.is_set():
                _verify(own, next(unseen))

    def p99(server: Server) -> float:
        return quantiles([server.check(each)[1] for each in checks], n=100)[-1]

    with running(GUARD) as guard, ThreadPoolExecutor(CALLERS) as threads:
        _verify(guard, next(unseen))
        p99(guard)
        idle = p99(guard)
        callers = [threads.submit(keep_verifying, guard) for _ in range(CALLERS)]
        try:
            busy = p99(guard)
        finally:
            done.set()
        for each in callers:
            each.result()
    return {
        "idle p99 ms": f"{idle * 1000:.1f}",
        "busy p99 ms": f"{busy * 1000:.1f}",
        "ratio": f"{busy / idle:.1f}",
    }


def _photos() -> dict[str, bytes]:
    photos = {f"public/{n}.jpg": b"\xff\xd8\xff\xe0\0" + random.Random(n).randbytes(MB) for n in range(20)}
    return photos | {"src/m0.ts": b"export const value = 0;\n"}


def _memory() -> list[dict[str, str]]:
    rows, data = [], _sent(write("notes.md"), _photos())
    with running(GUARD) as guard:
        for call in range(1, MEMORY_CALLS[-1] + 1):
            _verify(guard, data)
            if call in MEMORY_CALLS:
                rows.append({"after": f"{call} calls", "MB": f"{_memory_with_children(guard.pid) / MB:.0f}"})
    return rows


def _memory_with_children(pid: int) -> float:
    """Pages that a reader shares with its forker count twice."""
    lists = (task / "children" for task in Path(f"/proc/{pid}/task").iterdir())
    children = itertools.chain.from_iterable(each.read_text().split() for each in lists)
    return memory(pid, "VmRSS") + sum(_memory_with_children(int(child)) for child in children)


def _warm(name: str, files: dict[str, bytes]) -> dict[str, str]:
    calls = [_sent(edit("src/m0.ts", "value = 0;", f"value = {n};"), files) for n in range(1, WARM_CALLS + 2)]
    with running(GUARD) as guard, running(WITHOUT_READERS) as alone:
        _, *warm = [(_verify(guard, data), _verify(alone, data)) for data in calls]
    with_readers, without = map(median, zip(*warm, strict=True))
    return {
        "App": name,
        "with ms": f"{with_readers * 1000:.0f}",
        "without ms": f"{without * 1000:.0f}",
        "ratio": f"{with_readers / without:.2f}",
    }

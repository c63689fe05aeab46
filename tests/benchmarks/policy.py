"""What a large folder of layers, and twenty custom rules, add to a small Check."""

import os
import random
import signal
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks import corpus
from tests.benchmarks.peers import lay
from tests.benchmarks.screening import without_keys
from tests.benchmarks.servers import GUARD, Server, running
from tests.benchmarks.table import print_table
from tests.benchmarks.workloads import MB, Workload, workloads

WORKSPACES, APPS, CALLS, RELOAD_SECONDS = 5_000, 20_000, 1_500, 12
RULE = '[[custom]]\ncode = "rule_{}"\nmessage = "No."\nfix = "Do not."\n{}\n'
# Half of them are for the Change, and half for files. One in five reads most of the files that are written.
CONDITIONS = (
    "when = 'actor.agent && \"/{}\" in manifest.public_paths'",
    "when = 'change.description.contains(\"skip {}\")'",
    "paths = ['migrations/{}/**']\nwhen = 'file.status != \"ADDED\"'",
    "paths = ['package.json']\nwhen = 'has(file.data.left{})'",
    "paths = ['*.js', '*.ts']\nwhen = 'file.size > 10000000{}'",
)


def run() -> None:
    with running(GUARD) as guard:
        small = next(iter(workloads(without_keys(corpus.sources(), guard))))
    with tempfile.TemporaryDirectory() as folder:
        one, twenty, layers = (lay(Path(folder, name), files) for name, files in _policies().items())
        with _serving(one) as plain, _serving(twenty) as custom, _serving(layers) as layered:
            times = _in_turns(small, [plain, custom, layered])
            names = "one file", "twenty custom rules", f"{WORKSPACES:,} Workspaces, {APPS:,} Apps"
            slowest = _slowest_while_reloading(small, layered)
            print("Policy: a small Check, each for another App. Medians, and peak memory.\n")
            print_table(
                [
                    {
                        "policy": name,
                        "ms": f"{median(seconds) * 1000:.2f}",
                        "ratio": f"{median(seconds) / median(times[plain]):.2f}",
                        "MB": f"{server.memory() / MB:.0f}",
                    }
                    for name, (server, seconds) in zip(names, times.items(), strict=True)
                ]
            )
            print(f"The slowest call while the folder was reloaded took {slowest * 1000:.0f} ms.\n")


def _policies() -> dict[str, list[tuple[str, bytes]]]:
    def rule(number: int) -> str:
        return RULE.format(number, CONDITIONS[number % len(CONDITIONS)].format(number))

    waiver = '[[waivers]]\ncode = "possible_secret"\npaths = ["tests/{}/"]\nreason = "Fixtures"\n'
    first = [("guard.toml", b'locked = ["secret_in_code"]\n')]
    return {
        "one": first,
        "twenty": [("guard.toml", "".join(map(rule, range(20))).encode())],
        "layers": [
            *first,
            *(
                (
                    f"workspaces/w{n}.toml",
                    f"[rules.change_size]\nmax_files = {100 + n}\n{rule(n % 50)}".encode(),
                )
                for n in range(WORKSPACES)
            ),
            *((f"apps/a{n}.toml", waiver.format(n).encode()) for n in range(APPS)),
        ],
    }


def _serving(folder: Path):
    return running([*GUARD[:-1], "--policy", str(folder), GUARD[-1]])


def _request(small: Workload, call: int) -> bytes:
    request, app = small.request(call), random.Random(call).randrange(APPS)
    request.app.id, request.app.workspace = f"a{app}", f"w{app % WORKSPACES}"
    request.actor.agent = False
    return request.SerializeToString()


def _in_turns(small: Workload, servers: list[Server]) -> dict[Server, list[float]]:
    times: dict[Server, list[float]] = {server: [] for server in servers}
    for call in range(CALLS):
        request = _request(small, call)
        for server in random.Random(call).sample(servers, len(servers)):
            verdict, seconds = server.check(request)
            assert verdict.allowed
            times[server].append(seconds)
    return times


def _slowest_while_reloading(small: Workload, server: Server) -> float:
    os.kill(server.pid, signal.SIGHUP)
    request, seconds, deadline = _request(small, 0), [], time.monotonic() + RELOAD_SECONDS
    while time.monotonic() < deadline:
        seconds.append(server.check(request)[1])
    return max(seconds)

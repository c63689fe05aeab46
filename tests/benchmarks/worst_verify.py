"""The slowest Changes that we could devise for `Verify`, each in a process of its own, under caps."""

import json
import os
import resource
import subprocess
import sys
import time

from guard.testing import verify, write
from tests.benchmarks.servers import memory
from tests.benchmarks.table import print_table
from tests.benchmarks.workloads import MB
from tests.support.junk import CHANGES

SIZE = 2 * 1024 * 1024 - 60_000
MAX_SECONDS, MAX_BYTES = 20, 2**30


def run() -> None:
    print("The worst Changes of 2 MiB to a small App, in `Verify`: one call each.\n", flush=True)
    print_table([{"input": name, **_in_a_child(name)} for name in CHANGES])


def _in_a_child(name: str) -> dict[str, str]:
    done = subprocess.run([sys.executable, "-m", __name__, name], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{name}: it crashed, or went past a cap.\n{done.stderr}")
    return json.loads(done.stdout)


def _measure(name: str) -> dict[str, str]:
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    operations = [write(path, text) for path, text in CHANGES[name](SIZE).items()]
    verify(write("a.ts", "let a;"), write("a.py", "a = 1"))  # A server has its modules loaded already.
    started = time.process_time()
    codes = {finding.code for finding in verify(*operations).verdict.refusals}
    seconds = time.process_time() - started
    assert "change_too_large" not in codes
    peak = memory(os.getpid()) / MB
    return {
        "refusals": ", ".join(sorted(codes)) or "none",
        "CPU ms": f"{seconds * 1000:,.0f}",
        "peak MB": f"{peak:,.0f}",
    }


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1])))

"""Builds and starts the App in the current folder, and prints the outcome and the log as JSON.

The labeller runs this file inside a network namespace, where 127.0.0.2 stands for another interface.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time

READY_SECONDS = 60


def main(build: str, start: str, *secrets: str) -> tuple[str, str]:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        built = subprocess.run(build or "true", shell=True, stdout=log, stderr=log, timeout=1200)
        outcome = "build_failed" if built.returncode else _started(start, secrets, log)
        log.seek(0)
        return outcome, log.read()


def _started(command, secrets, log) -> str:
    environment = {**os.environ, **dict.fromkeys(secrets, "made-up")}
    web = subprocess.Popen(command, shell=True, stdout=log, stderr=log, env=environment, process_group=0)
    deadline = time.monotonic() + READY_SECONDS
    try:
        while not _answers():
            if web.poll() is not None:
                return "web_exited"
            if time.monotonic() > deadline:
                return "not_ready"
            time.sleep(0.2)
        return "live"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(web.pid, signal.SIGKILL)


def _answers() -> bool:
    try:
        with socket.create_connection(("127.0.0.2", int(os.environ["PORT"])), timeout=3) as connection:
            connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            return connection.recv(5) == b"HTTP/"
    except OSError:
        return False


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))

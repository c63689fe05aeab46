"""Drives a handler of examples/platform on a real repository."""

import io
import json
import runpy
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from guard.v1 import guard_pb2 as pb
from tests.support.command import ROOT
from tests.support.git import Link, Script, commit, git
from tests.support.impostor import impostor
from tests.support.server import channel

SCRIPT = ROOT / "examples/platform/python/change.py"
FILES = {
    "basemodo.toml": 'public_paths = ["/health"]\n',
    "src/main.js": "const port = 3000;\nlisten(port);\n",
    "run.sh": Script("node old.js\n"),
    "old.js": "// Unused.\n",
    "latest": Link("src/main.js"),
}


class Handler(NamedTuple):
    command: list
    # Gives its status and output for some words and a text, without the cost of starting a process.
    call: Callable


@cache
def _python_main():
    with patch.object(sys, "path", [str(SCRIPT.parent), *sys.path]):
        return runpy.run_path(str(SCRIPT))["main"]


def _call_python(words, text):
    with (
        patch.object(sys, "argv", [str(SCRIPT), *map(str, words)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()))),
        redirect_stdout(io.StringIO()) as output,
    ):
        return _python_main()(), output.getvalue()


PYTHON = Handler([sys.executable, SCRIPT], _call_python)


@contextmanager
def node_handler(script):
    """A handler whose calls all run in one process of Node's."""
    command = ["node", Path(__file__).with_name("node_host.mjs"), script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as host:

        def call(words, text):
            print(json.dumps({"words": [*map(str, words)], "text": text}), file=host.stdin, flush=True)
            answer = host.stdout.readline()
            assert answer, "the handler crashed"
            return json.loads(answer)

        yield Handler(["node", script], call)


class Platform:
    """The handler gets a process of its own for each call only if `spawns` is set."""

    spawns = False

    def __init__(self, handler, address, folder):
        self.handler, self.address, self.folder = handler, address, folder
        self.base = commit(folder, FILES)
        self.git("branch", "live")
        self.facts = json.loads((ROOT / "examples/platform/facts.json").read_bytes())

    def git(self, *words):
        return git(self.folder, *words)

    def head(self):
        return self.git("rev-parse", "main")

    def change(self, *operations, flags=(), **fields):
        arguments = {"base": self.base, "description": "Añade algo", **fields}
        return self.send(json.dumps({**arguments, "operations": [op.to_dict() for op in operations]}), flags)

    def send(self, text, flags=()):
        facts = self.folder / f".git/facts-{threading.get_ident()}.json"
        facts.write_text(json.dumps(self.facts))
        status, output = self._run([self.folder, facts, "--server", self.address, *flags], text)
        answer = json.loads(output)
        assert status == ("error" in answer)
        return answer

    def _run(self, words, text):
        if not self.spawns:
            return self.handler.call(words, text)
        command = [*self.handler.command, *words]
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=120)
        assert done.stdout, done.stderr.decode()
        return done.returncode, done.stdout

    @contextmanager
    def tapped(self, before_answering=lambda: None):
        """Passes each call on to the real server, and lists the requests with their verdicts."""
        calls = []

        def relay(data, _):
            answer = real.unary_unary("/guard.v1.GuardService/Check")(data)
            calls.append((pb.CheckRequest.FromString(data), pb.CheckResponse.FromString(answer).verdict))
            before_answering()
            return answer

        with channel(self.address) as real, impostor(relay) as self.address:
            yield calls

"""Finds an App's processes, and the files that each one starts from."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from ..imports.graph import Graph
from ..manifest.read import MANIFEST
from ..syntax.reading import TooHardError
from ..tools.runners import MOVES_FILES, RUN_START_SCRIPT
from .deploy.steps import package_in
from .entries import StartedFiles

_INSTRUCTION = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*+(FROM|CMD|ENTRYPOINT|WORKDIR|COPY|HEALTHCHECK)[ \t]++((?:\\\r?\n|.)*+)",
    re.MULTILINE | re.IGNORECASE,
)
_PROCFILE_WEB = re.compile(rb"^(?:\xef\xbb\xbf)?web:(.*)", re.MULTILINE)


class Process(NamedTuple):
    """One process of the App, whose command is written in `file` at `offset`.

    `name` is `web`, `worker:NAME` or `cron:NAME`. `entries` are the App's files that it starts, and `missing`
    are those that it surely needs and lacks. `named` maps each path or module in the command, other than
    build output, to the App's file for it, or to None.
    """

    name: str
    command: str
    file: str
    offset: int
    entries: tuple[str, ...]
    missing: tuple[str, ...]
    named: Mapping[str, str | None]

    @property
    def unknown(self) -> bool:
        """Whether the command says nothing about the App's files that could be understood."""
        return not self.entries and not self.missing


def processes(code: Graph) -> list[Process]:
    """Lists the web process if it has a command, then the workers and the cron entries."""
    as_in_tree = "Dockerfile" not in code.files or _copies_tree(code)
    found = []
    for name, command, file, offset in _commands(code):
        started = StartedFiles(code)
        with suppress(TooHardError), code.work:
            started.follow(RUN_START_SCRIPT if file == "package.json" else command, sure=as_in_tree)
        entries, missing = tuple(sorted(started.entries)), tuple(sorted(started.missing))
        found.append(Process(name, command, file, offset, entries, missing, started.named))
    return found


def _commands(code: Graph) -> Iterator[tuple[str, str, str, int]]:
    """Yields each process's name and command, with the file and the offset where that is written."""
    if web := _web(code):
        yield "web", *web
    for kind in ("worker", "cron"):
        tables = code.manifest.get(kind)
        for index, table in enumerate(tables if isinstance(tables, list) else ()):
            if isinstance(table, dict) and isinstance(command := table.get("command"), str):
                offset = code.manifest.offset(kind, index, "command")
                yield f"{kind}:{table.get('name', index)}", command, MANIFEST, offset


def _web(code: Graph) -> tuple[str, str, int] | None:
    """The web process's command, with the file and the offset where it is written."""
    if isinstance(command := code.manifest.get("web", "command"), str) and command.strip():
        return command, MANIFEST, code.manifest.offset("web", "command")
    last: dict[bytes, re.Match[bytes]] = {}
    for instruction in _INSTRUCTION.finditer(code.script("Dockerfile")):
        word = instruction[1].upper()
        last = {} if word == b"FROM" else {**last, word: instruction}
    if parts := [last[word] for word in (b"ENTRYPOINT", b"CMD") if word in last]:
        commands = [_as_shell(part[2]) for part in parts]
        # An entry script ends by running the CMD that it is given.
        joint = " && " if commands[0].endswith(".sh") else " "
        return joint.join(commands), "Dockerfile", parts[-1].start(1)
    if command := package_in(code, "").scripts.get("start"):
        return command, "package.json", max(code.script("package.json").find(b'"start"'), 0)
    if line := _PROCFILE_WEB.search(code.script("Procfile")):
        return line[1].decode(errors="replace").strip(), "Procfile", line.start()
    return None


def _as_shell(arguments: bytes) -> str:
    """Turns the arguments of a Dockerfile's CMD or ENTRYPOINT, in either form, into a shell command."""
    text = re.sub(r"\\\r?\n", " ", arguments.decode(errors="replace")).strip()
    try:
        words = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return shlex.join(map(str, words)) if isinstance(words, list) else text


def _copies_tree(code: Graph) -> bool:
    """Whether paths in the image are those of the App: one stage, one folder, and all of it copied there."""
    found = [(at[1].upper(), at[2].split()) for at in _INSTRUCTION.finditer(code.script("Dockerfile"))]
    words = [word for word, _ in found]
    here = [b".", *(b"".join(rest).rstrip(b"/") for word, rest in found if word == b"WORKDIR")]
    copies = [[part.rstrip(b"/") for part in rest[-2:]] for word, rest in found if word == b"COPY"]
    whole = any(copy == [b".", folder] for copy in copies for folder in here[:2])
    rearranged = re.search(MOVES_FILES, code.script("Dockerfile"))
    return whole and not rearranged and words.count(b"FROM") == 1 and words.count(b"WORKDIR") <= 1

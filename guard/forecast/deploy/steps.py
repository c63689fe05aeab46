"""Expands a recipe's commands, through package.json's scripts and shell scripts, into simple steps."""

import posixpath
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from ...imports.graph import Graph
from ...project.layout import join
from ..commands import launches, steps, unwrap
from ..entries import scripts_of

_MAX_STEPS = 50
# With any of these, a step may not run at all, or its failure may be passed over.
_BRANCHES = re.compile(r"\||[()`]|\b(?:if|case|for|while|until)\b")
_SEQUENCE = re.compile(r";|\n|(?<![&>])&(?![&>])")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"|(?m:^[ \t]*+#.*)|\\\r?\n")


class Step(NamedTuple):
    """One simple command, without wrappers such as `npx`, and the folder in which it runs.

    `setup` holds the words before it, such as `HOST=0.0.0.0`. Unless it is `sure`, the step may not run, or
    the command may go on after it has failed.
    """

    words: tuple[str, ...]
    folder: str
    sure: bool
    setup: tuple[str, ...] = ()

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0])


def steps_of(code: Graph, command: str) -> list[Step]:
    """The steps of a command that runs at the App's root, in order."""
    return list(_Expansion(code).of(command, "", sure=True))


class _Expansion:
    def __init__(self, code: Graph) -> None:
        self._code = code
        self._left = _MAX_STEPS

    def of(self, command: str, folder: str, sure: bool, setup: tuple[str, ...] = ()) -> Iterator[Step]:
        parts = steps(command)
        if parts is None:
            yield Step(("sh",), folder, sure=False)
            return
        bare = _QUOTED.sub("", command).strip()
        sure = sure and not _BRANCHES.search(bare)
        # Without `&&` or `set -e`, only the last step decides how the command ends.
        stops_at_failure = not _SEQUENCE.search(bare) or bool(re.search(r"\bset -\w*e", bare))
        for number, words in enumerate(parts, 1):
            self._left -= 1
            if self._left < 0:
                return
            if words[0] == "cd":
                folder = join(folder, words[-1])
            elif words[0] == "export":
                setup = (*setup, *words[1:])
            else:
                yield from self._step(
                    words, folder, sure and (stops_at_failure or number == len(parts)), setup
                )

    def _step(self, words: list[str], folder: str, sure: bool, setup: tuple[str, ...]) -> Iterator[Step]:
        found, (own, moved) = launches(words), unwrap(words)
        setup = (*setup, *words[: len(words) - len(own)])
        if not found or not own:
            return
        launch, inside = found[0], join(folder, found[0].folder)
        scripts = scripts_of(self._code, inside or ".") if launch.kind in ("script", "bun") else {}
        script = self._code.data(join(inside, launch.name)) if launch.name.endswith(".sh") else None
        if len(found) == 1 and launch.name in scripts:
            # Words after the script's name are handed on to it.
            passed = [word for word in dropwhile(launch.name.__ne__, own) if word != "--"][1:]
            for name in (f"pre{launch.name}", launch.name, f"post{launch.name}"):
                # Yarn's later versions run no hook, so only npm's are sure.
                is_main = name == launch.name
                command = " ".join([scripts.get(name, ""), *passed * is_main])
                yield from self.of(command, inside, sure and (is_main or own[0] == "npm"), setup)
        elif len(found) == 1 and launch.kind == "shell":
            yield from self.of(launch.name, inside, sure and launch.sure, setup)
        elif script is not None:
            yield from self.of(script.decode("utf-8-sig", errors="replace"), folder, sure, setup)
        else:
            yield Step(tuple(own), join(folder, moved or ""), sure and moved is not None, setup)

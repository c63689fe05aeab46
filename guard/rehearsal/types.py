"""Checks an App's types with its own TypeScript, in a cell, and leaves its folder as it was."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from shlex import quote

from ..contract.rehearsal import Fault
from ..project.layout import join, parent
from ..project.tsconfig import TSCONFIG, config_at
from ..project.values import items, texts
from ..text.json_text import plain_json
from ..tools.table import TYPE_CHECKS
from .log_lines import lines_of
from .model import Plan
from .sandbox import Cell, Exit, Room

_MOST_PROJECTS = 20
_MOST_LINES = 6


def type_errors(cell: Cell, plan: Plan, room: Room) -> Sequence[Fault] | None:
    """The errors in the App's own files. None if it has no config or compiler, or that did not finish."""
    if TSCONFIG not in plan.files or not (compiler := _compiler(cell)):
        return None
    found: dict[Fault, None] = {}
    for config, references in _projects(plan):
        errors = _errors_of_project(cell, room, *compiler, config, references)
        if errors is None:
            return None
        found.update(dict.fromkeys(errors))
    return [
        fault
        for fault in found
        if fault.path in plan.files and not TYPE_CHECKS.UNREAD_COMPONENT.match(fault.message)
    ]


def _compiler(cell: Cell) -> tuple[str, int] | None:
    """The command of the App's compiler, and its major version."""
    for command in TYPE_CHECKS.COMPILERS:
        status, log = cell.run(f"{command} --version")
        if not status and (version := re.search(r"^Version (\d{1,3})\.", log, re.MULTILINE)):
            return command, int(version[1])
    return None


def _projects(plan: Plan) -> Iterator[tuple[str, list[str]]]:
    """The App's config and all that it refers to, each with its references. Some only list others."""
    configs = [TSCONFIG]
    for config in configs:
        settings = None
        with suppress(ValueError, RecursionError):
            settings = json.loads(plain_json(plan.files[config].data or b""))
        listed = (path for entry in items(settings, "references") for path in texts(entry, "path"))
        paths = dict.fromkeys(config_at(join(parent(config), path)) for path in listed)
        references = [path for path in paths if path in plan.files]
        configs += [path for path in references if path not in configs][: _MOST_PROJECTS - len(configs)]
        if not (isinstance(settings, dict) and settings.get("files") == [] and not settings.get("include")):
            yield config, references


def _errors_of_project(
    cell: Cell, room: Room, compiler: str, major: int, config: str, references: Sequence[str]
) -> list[Fault] | None:
    root, path = cell.inside(room.app), quote(f"./{config}")
    flags = TYPE_CHECKS.check_flags(major, lambda: cell.run(f"{compiler} -p {path} --showConfig").log)
    errors = _errors(cell.run(f"{compiler} -p {path} {flags}"), root)
    if not any(fault.message.startswith(TYPE_CHECKS.UNBUILT) for fault in errors or ()):
        return errors
    # References are not inherited, so a config that extends this one reads the other projects' sources in
    # place of their output. It must lie beside this one, for the default paths to hold.
    alone = quote(f"./{config}.alone.json")
    text = quote(json.dumps({"extends": f"./{config.rpartition('/')[2]}"}))
    check = f"printf %s {text} > {alone} && {compiler} -p {alone} {flags} --rootDir ."
    errors = _errors(cell.run(f"{check}; status=$?; rm -f {alone}; exit $status"), root)
    # The other projects' files have been checked under their own options.
    others = tuple(f"{parent(each)}/" for each in references if not config.startswith(parent(each)))
    return errors and [fault for fault in errors if not fault.path.startswith(others)]


def _errors(ended: Exit, root: str) -> list[Fault] | None:
    """The errors that the compiler wrote. None if it failed without naming one, or stopped at a config."""
    faults: list[Fault] = []
    for line in lines_of(ended.log, root):
        if error := TYPE_CHECKS.ERROR.match(line):
            faults.append(Fault(error[3], error[1], int(error[2]), line))
        elif faults and line.startswith(" ") and faults[-1].log.count("\n") < _MOST_LINES - 1:
            faults[-1] = replace(faults[-1], log=f"{faults[-1].log}\n{line}")
    return None if ended.status and all(fault.path.endswith(".json") for fault in faults) else faults

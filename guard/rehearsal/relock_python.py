"""Renews a Python App's lock file, and adds packages to its list.

The manager runs in a cell that has the gateway, and of the App only a manifest that is written anew and the
lock file. It gets wheels alone, so no code of the App's or of a package's runs.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import tomlkit

from ..contract.relock import Relocked
from ..model.tree import File
from ..project.project import Project
from ..project.pyproject import PYPROJECT, PyProject, pyproject
from ..project.requirements import requirements_in
from ..project.values import load_toml_lock, text_of
from ..text.encoding import saved_like, without_bom
from ..tools import wheels
from ..tools.locking import Lock
from ..tools.manager import Manager
from ..tools.managers import MANAGERS, requirements_of
from ..tools.python_lists import LOCKERS, with_packages
from ..tools.python_moves import left_releases, needless
from ..tools.relocking import FROZEN_FAILS
from ..tools.wanted import NotFromIndexError, plain
from .cache import Cache
from .files import lay, read
from .model import Plan
from .registry import SIMPLE, Gateway, Registries
from .sandbox import Cell, Clock, Room, Sandbox
from .toolchain import python_program, toolchain_for

_MAX_LOCK_BYTES = 2**25
_MAX_ERROR = 1000


class _ConflictError(Exception):
    """The packages cannot be had together. The text is the manager's own."""


def relock_python(
    plan: Plan, add: Sequence[str], room: Room, sandbox: Sandbox, clock: Clock, cache: Cache
) -> Relocked:
    """The files that change. `room` has the App's toolchain."""
    manager, project = MANAGERS[plan.recipe.manager], Project(plan.files, clock.check)
    try:
        listed = requirements_of(project, manager).packages
        lacking = [name for name in plain("what is added", add) if _name(name) not in listed]
        job = _Job(plan, manager, lacking, room, sandbox, clock, cache)
        files = job.locked() if plan.recipe.lock_file else job.listed()
    except NotFromIndexError as doubt:
        return Relocked(doubt=str(doubt))
    except _ConflictError as conflict:
        return Relocked(error=str(conflict))
    return Relocked({path: data for path, data in files.items() if data != project.data(path)})


@dataclass(frozen=True)
class _Bench:
    """A cell with the gateway, and its working folder."""

    cell: Cell
    work: Path
    gateway: Gateway

    @property
    def index(self) -> str:
        return f"http://{self.cell.gateway}{SIMPLE}"

    def run(
        self, command: str, texts: Mapping[str, str], answer: str, doubt_of: Callable[[str], str]
    ) -> bytes:
        """Writes some files, runs a command on them, and gives the file that is its answer."""
        lay({path: File(text.encode()) for path, text in texts.items()}, self.work)
        ended = self.cell.run(command, wheels.fetching(self.index))
        if doubt := self.gateway.doubt or (doubt_of(ended.log) if ended.status else ""):
            raise NotFromIndexError(doubt)
        if ended.status:
            log = re.sub(rf"(?:http://)?{re.escape(self.cell.gateway)}[\w/.-]*", "the index", ended.log)
            raise _ConflictError(wheels.conflict_in(log)[:_MAX_ERROR])
        data = read(self.work, answer, _MAX_LOCK_BYTES)
        if data is None:
            raise NotFromIndexError("its list of packages is too long")
        return data


@dataclass(frozen=True)
class _Job:
    plan: Plan
    manager: Manager
    add: Sequence[str]
    room: Room
    sandbox: Sandbox
    clock: Clock
    cache: Cache

    def locked(self) -> dict[str, bytes]:
        """The lock file and the list. A new package is locked first, since its line may name its version."""
        path = self.plan.recipe.lock_file
        data = self.plan.files[path].data or b""
        old = lock = _lock(path, data)
        locker, tools = LOCKERS[self.manager.name](lock), toolchain_for(self.plan.recipe)
        if locker.settings_file in self.plan.files:
            raise NotFromIndexError(f"the settings in {locker.settings_file} are not followed here")
        program, needs = python_program(locker.program) if locker.program else ("", ())
        if locker.program and not program:
            raise NotFromIndexError(f"{locker.program} is not installed here")
        # A lock file is for one index, so the operator's others stay out.
        sources = Registries.of_operator(self.plan.is_tenant).python
        chosen = [sources[locker.choose([each.address for each in sources])]] if sources else []
        with self._bench(Registries({}, chosen, self.plan.is_tenant), needs) as bench:
            for each in locker.stand_ins():
                bench.gateway.stand_in(each)
            given, root = locker.given(bench.index), None
            for is_resolved in False, True:
                project = self._project(lock.versions if is_resolved else _unknown)
                root, before = _root(project), root
                if root != before:
                    manifest = tomlkit.dumps(locker.manifest(root, bench.index))
                    command = locker.command(root, str(tools.interpreter), program)
                    answer = bench.run(command, {PYPROJECT: manifest, path: given}, path, locker.doubt_of)
                    lock = _lock(path, answer)
                    given = lock.text
            root = _root(project)
            _require_kept(old, lock, locker.asked(root), bench.gateway)
            renewed = locker.restored(lock, root, bench.index, bench.gateway.address_of)
            if bench.cell.gateway in renewed:
                raise NotFromIndexError(f"{path} was written in a way that is not known here")
            values, check = locker.check(root, str(tools.interpreter), program)
            bench.run(check, {PYPROJECT: tomlkit.dumps(values), path: renewed}, path, lambda _: FROZEN_FAILS)
        return {
            PYPROJECT: project.data(PYPROJECT) or b"",
            path: saved_like(without_bom(data), renewed.encode()),
        }

    def listed(self) -> dict[str, bytes]:
        """The list of an App that has no lock file, with versions that resolve beside the others."""
        if not self.add:
            return {}
        tools = toolchain_for(self.plan.recipe)
        wanted = self.manager.wanted(self._project(_unknown), list)
        lists = {name: "\n".join(lines) for name, lines in zip(wheels.LISTS, wanted[:3], strict=True)}
        with self._bench(Registries.of_operator(self.plan.is_tenant)) as bench:
            command = wheels.resolve(str(tools.interpreter), [])
            answer = bench.run(command, lists, wheels.PINS, lambda log: wheels.doubt_of(log, tools.is_exact))
        pins = {each.name: [each.range.lstrip("=")] for each in requirements_in(text_of(answer).splitlines())}
        path = self.manager.list_file
        return {path: self._project(lambda name: pins.get(name, [])).data(path) or b""}

    def _project(self, versions_of: Callable[[str], list[str]]) -> Project:
        """The App with the new packages in its list."""
        versions = {line: versions_of(_name(line)) for line in self.add}
        data = with_packages(Project(self.plan.files, self.clock.check), self.manager, versions)
        return Project({**self.plan.files, self.manager.list_file: File(data)}, self.clock.check)

    @contextmanager
    def _bench(self, registries: Registries, needs: Sequence[Path] = ()) -> Iterator[_Bench]:
        with self.cache.scratch() as work, registries.serving() as gateway:
            gateway.gives_sources = False
            read_only = list(dict.fromkeys([*self.room.read_only, *needs]))
            room = replace(self.room, app=work, read_only=read_only, gateway=gateway.path)
            with self.sandbox.open(room, self.clock) as cell:
                yield _Bench(cell, work, gateway)


def _require_kept(old: Lock, new: Lock, asked: Sequence[str], gateway: Gateway) -> None:
    """A manager passes over a locked release that it cannot get here, where the author's would keep it."""
    left = left_releases(old, new, asked)
    for name, versions in left.items():
        if not all(gateway.has_wheel(name, version) for version in versions):
            raise NotFromIndexError(f"{name} is locked at a release that has no wheel here")
    if moved := needless(old, new, left):
        raise NotFromIndexError(f"{min(moved)} would not stay at its locked version")


def _unknown(_: str) -> list[str]:
    return []


def _name(line: str) -> str:
    return requirements_in([line])[0].name


def _root(project: Project) -> PyProject:
    root = pyproject(project)
    if root is None:
        raise NotFromIndexError(f"{PYPROJECT} cannot be read")
    return root


def _lock(path: str, data: bytes) -> Lock:
    values = load_toml_lock(data)
    if not values:
        raise NotFromIndexError(f"{path} cannot be read, so what it locks is not known")
    return Lock(text_of(data), values)

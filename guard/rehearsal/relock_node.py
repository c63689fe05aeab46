"""Has one of Node's managers renew its lock file, in a cell that has the manifests and the gateway alone."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from shlex import join

from ..contract.relock import Relocked
from ..model.tree import File
from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.project import Project
from ..project.ranges import misses
from ..project.values import load_json, table, text
from ..project.workspace import root_and_members, workspace
from ..text.encoding import saved_like, without_bom
from ..tools.fetching import MODULES, PACKAGE_EVENTS, SETTINGS, harmless_settings
from ..tools.relocking import (
    FROZEN_FAILS,
    IGNORED,
    REDIRECTS,
    TELLING,
    UNREAD,
    UNRESOLVED,
    Relocking,
    format_of,
)
from . import files
from .cache import Cache
from .held_versions import RELEASE, Versions, held_versions, needless_moves, pinned, still_held
from .install_node import Install, UninstalledError, places_in
from .listing import SECTION, with_package
from .lock_addresses import aim_addresses, registry_in, restore_addresses
from .log_lines import lines_of
from .manifests import read
from .model import Plan
from .registry import Gateway
from .sandbox import Cell, Clock, Exit, Room, Sandbox

_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_TOLD_LINES = 4
# A version that is put back may bring demands of its own, which the manager answers afresh.
_PUT_BACK_ROUNDS = 3
_MOVES = "{} would not stay at its locked version"
_PRINTED = "printed.txt"


def relock_node(
    plan: Plan, add: Sequence[str], room: Room, sandbox: Sandbox, clock: Clock, cache: Cache
) -> Relocked:
    """Renews the lock file of the App in the room, and first lists each package in `add` that it lacks."""
    try:
        install = Install.of(plan, room, sandbox, clock)
        relocking = _relocking(install)
        if relocking.program:
            install = replace(install, fetching=replace(install.fetching, program=relocking.program))
        install, folder = install.with_program(cache), room.app.with_name("relocking")
        project = Project(install.manifests.files, clock.check)
        packages = root_and_members(project, workspace(project).patterns)
        own = install.room_of_manifests(folder)
        with (
            install.registries.serving() as gateway,
            sandbox.open(replace(own, gateway=gateway.path), clock) as cell,
        ):
            relocked = _Renewal(install, relocking, gateway, cell, folder, packages).run(add)
    except UninstalledError as error:
        return Relocked(doubt=error.doubt)
    # A manager may succeed without an optional package that it could not get.
    return Relocked(doubt=gateway.doubt) if gateway.doubt else relocked


def _relocking(install: Install) -> Relocking:
    """How the App's manager relocks, if it would choose the same packages without what it is denied."""
    of_app, lock_file = partial(read, install.room.app), install.plan.recipe.lock_file
    if load_json(of_app(PACKAGE_JSON)) is None:
        raise UninstalledError(doubt=f"{PACKAGE_JSON} cannot be read")
    cut = [path for path in SETTINGS if of_app(path) and not harmless_settings(path, of_app(path))[1]]
    for path in filter(of_app, (*cut, *install.fetching.withheld)):
        public = install.registries.public.rstrip("/").encode()
        if REDIRECTS.search(re.sub(rb"%s(?![\w.:@-])" % re.escape(public), b"", of_app(path))):
            raise UninstalledError(doubt=f"{path} names a registry or code that may choose the packages")
    relocking = install.fetching.relock(_plain(of_app(lock_file)) if lock_file else b"", of_app)
    if isinstance(relocking, str):
        raise UninstalledError(doubt=relocking)
    return relocking


@dataclass(frozen=True)
class _Renewal:
    install: Install
    relocking: Relocking
    gateway: Gateway
    cell: Cell
    # The cell's working folder.
    folder: Path
    # The package.json of the root, and then of each member.
    packages: Sequence[PackageJson]
    # Whether the manager runs a second time. One run can leave out what the next one adds.
    repeats: bool = False

    def run(self, add: Sequence[str]) -> Relocked:
        install, had = self.install, self.install.plan.recipe.lock_file
        lock_file = install.lock_file
        saved = read(install.room.app, lock_file) if had == lock_file else b""
        old = _plain(saved)
        aimed, addresses = aim_addresses(old, install, self.cell)
        start = {lock_file: aimed} if aimed else {}
        self._lay(start)
        was = self._printed(self.relocking.show) if had and had != lock_file else old
        held = held_versions(self.relocking, was, self.packages)
        listed = PackageJson.of(install.manifests.package).all_packages
        add = [name for name in dict.fromkeys(add) if name not in listed]
        if not all(map(_NAME.fullmatch, add)):
            return Relocked(doubt="a package to add has no valid name")
        ended = self._renew(add, lock_file)
        if ended.status:
            return self._failure(ended)
        # The App's own choice of a package may need a later peer. A package that is chosen here must fit.
        if not add:
            held = still_held(self.relocking, read(self.folder, lock_file), held)
        self._renew_pinned(add, start, held)
        self._put_back(add, aimed or was)
        new = _plain(read(self.folder, lock_file))
        new = restore_addresses(new, addresses, install, self.cell, self.relocking.names_registry)
        new = self.relocking.restore(old, new)
        if not format_of(new) or format_of(old) not in ("", format_of(new)):
            return Relocked(doubt=f"this machine's package manager does not write {lock_file} in its format")
        if self.cell.gateway.encode() in new:
            return Relocked(doubt=f"{lock_file} would name an address of this machine's")
        if misfit := next(filter(self._misfits, add), ""):
            return Relocked(doubt=f"the newest {misfit} needs other versions of the App's packages")
        changed: dict[str, bytes | None] = {PACKAGE_JSON: self._listing(add)} if add else {}
        # An App that installs without a lock file is not given one for the sake of a new package.
        if had or not (add and install.fetching.resolve):
            changed |= {had: None} if had else {}
            changed[lock_file] = saved_like(saved, new)
            if not self._passes(changed):
                return Relocked(doubt=FROZEN_FAILS) if self.repeats else replace(self, repeats=True).run(add)
        return Relocked(changed)

    def _lay(self, own: Mapping[str, bytes | None], holds: bool = True) -> None:
        """Starts afresh from the manifests, with `own` in their place. None leaves a file out.

        A lock file records which packages have an install script, so each gets one that does nothing.
        """
        lock_file, manifests = self.install.lock_file, self.install.manifests.files
        every = {path: file.data for path, file in manifests.items()} | {**self.relocking.settings, **own}
        laid = {path: data for path, data in every.items() if data is not None}
        for path in [path for path in laid if Path(path).name == PACKAGE_JSON]:
            events = table(load_json(read(self.install.room.app, path)), "scripts").keys()
            scripts = {event: "true" for event in PACKAGE_EVENTS if event in events}
            laid[path] = json.dumps((load_json(laid[path]) or {}) | {"scripts": scripts}).encode()
        if holds and lock_file in laid:
            packages = [
                PackageJson.of(load_json(laid[each.path]) or {}, each.folder) for each in self.packages
            ]
            laid[lock_file], ranges = self.relocking.hold(laid[lock_file], packages)
            laid |= {each.path: pinned(each.values, ranges[each.folder]) for each in packages if ranges}
        for path in (lock_file, MODULES, *own):
            files.remove(self.folder / path)
        files.lay({path: File(data) for path, data in laid.items()}, self.folder)

    def _printed(self, command: str) -> bytes:
        """All that a command prints, of which a log keeps only the end."""
        places = places_in(self.cell, self.folder, registry_in(self.cell))
        if self.cell.run(f"({command}) > {_PRINTED}", places).status:
            raise UninstalledError(doubt="the versions of the App's packages could not be read")
        return read(self.folder, _PRINTED)

    def _versions(self, package: PackageJson) -> Mapping[str, str]:
        """The version of each package in one package.json, as the manager has left them."""
        wanted = PackageJson.of(load_json(read(self.folder, package.path)) or {}).wanted()
        return self.relocking.direct(read(self.folder, self.install.lock_file), package.folder, wanted)

    def _moved(self, held: Versions) -> Versions:
        now = {each.folder: self._versions(each) for each in self.packages}
        return {(folder, name): was for (folder, name), was in held.items() if now[folder].get(name) != was}

    def _renew_pinned(self, add: Sequence[str], start: Mapping[str, bytes], held: Versions) -> None:
        """If the manager has moved a held version, starts again with it pinned, and then lifts the pin."""
        if not (moved := self._moved(held)):
            return
        lock_file, pins = self.install.lock_file, {}
        for each in self.packages:
            versions = {name: version for (folder, name), version in moved.items() if folder == each.folder}
            pins[each.path] = pinned(each.values, versions)
        self._lay({**start, **pins})
        if not self._renew(add, lock_file).status:
            lock = self.relocking.restore(start.get(lock_file, b""), read(self.folder, lock_file))
            if self._renews(lock, add) and not self._moved(held):
                return
        raise UninstalledError(doubt=_MOVES.format(min(name for _, name in moved)))

    def _put_back(self, add: Sequence[str], old: bytes) -> None:
        """Gives back every other version that has moved without need, or else gives up."""
        for rounds_left in range(_PUT_BACK_ROUNDS, -1, -1):
            new = self.relocking.restore(old, read(self.folder, self.install.lock_file))
            if not (moves := list(needless_moves(self.relocking, old, new, self.packages[0]))):
                return
            lock = self.relocking.put_back(old, new, moves)
            if not rounds_left or lock == new or not self._renews(lock, add):
                raise UninstalledError(doubt=_MOVES.format(moves[0].name))

    def _renews(self, lock: bytes, add: Sequence[str]) -> bool:
        """Starts again from this lock file, with the App's own ranges."""
        self._lay({self.install.lock_file: lock, PACKAGE_JSON: self._listing(add)})
        return not self._renew((), self.install.lock_file).status

    def _misfits(self, name: str) -> bool:
        """Most managers add the newest version, even one that is made for a later Vite or React."""
        versions = self._versions(self.packages[0])
        peers = self.gateway.peers_of(name, versions.get(name, ""))
        if peers is None:
            raise UninstalledError(doubt=f"the registry did not say which peers {name} needs")
        return any(misses(versions.get(peer, ""), spec) for peer, spec in peers.items())

    def _passes(self, changed: Mapping[str, bytes | None]) -> bool:
        """Runs the frozen check on the files that the App will have, with nothing aimed or held."""
        lock_file, check = self.install.lock_file, self.relocking.check
        self._lay(changed, holds=False)
        if self._run(check or self.relocking.renew).status:
            return False
        return bool(check) or _plain(read(self.folder, lock_file)) == _plain(changed[lock_file] or b"")

    def _run(self, command: str) -> Exit:
        flags = self.relocking.flags or self.install.fetching.flags
        ended = self.cell.run(f"{command} {flags}", places_in(self.cell, self.folder, registry_in(self.cell)))
        if IGNORED.search(ended.log):
            raise UninstalledError(doubt=UNREAD)
        return ended

    def _renew(self, add: Sequence[str], lock_file: str) -> Exit:
        if add and not read(self.folder, lock_file) and self.install.plan.recipe.lock_file:
            # Only a lock file that is text tells which versions it has.
            self._run(self.relocking.renew)
        newest = self._list_locked(add, read(self.folder, lock_file).decode(errors="replace"))
        ended = self._run(f"{self.relocking.add} {join(newest)}" if newest else self.relocking.renew)
        return self._run(self.relocking.renew) if self.repeats and not ended.status else ended

    def _list_locked(self, add: Sequence[str], lock: str) -> list[str]:
        """Lists each package that is locked already, at that version, and gives the names of the others."""
        package, ranges = load_json(read(self.folder, PACKAGE_JSON)) or {}, {}
        for name in add:
            versions = re.findall(self.relocking.version.replace("NAME", re.escape(name)), lock, re.MULTILINE)
            if releases := list(filter(RELEASE.fullmatch, versions)):
                ranges[name] = f"^{releases[-1]}"
        if ranges:
            package[SECTION] = table(package, SECTION) | ranges
            files.lay({PACKAGE_JSON: File(json.dumps(package).encode())}, self.folder)
        return [name for name in add if name not in ranges]

    def _listing(self, add: Sequence[str]) -> bytes:
        """The App's own package.json, with the ranges that the manager's copy has for the new packages."""
        listing = read(self.install.room.app, PACKAGE_JSON)
        written = load_json(read(self.folder, PACKAGE_JSON))
        for name in add:
            wanted = text(written, SECTION, name)
            if not (wanted and (longer := with_package(listing, name, wanted))):
                raise UninstalledError(doubt=f"{name} could not be added to {PACKAGE_JSON}")
            listing = longer
        return listing

    def _failure(self, ended: Exit) -> Relocked:
        """A tarball that is missing was locked from another registry, which may well have it."""
        registry = re.escape(registry_in(self.cell))
        log = re.sub(rf"{registry}(\S?)", lambda at: at[1] or "the registry", ended.log)
        lines = lines_of(log, self.cell.inside(self.folder))
        told = dict.fromkeys(found[1].strip() for found in map(TELLING.match, lines) if found)
        error = "\n".join(list(told)[:_TOLD_LINES]).replace("%2f", "/").replace("%2F", "/")
        if error and UNRESOLVED.search(ended.log) and ".tgz" not in error:
            withheld = self.install.manifests.withheld
            if withheld and "peer" in error:
                return Relocked(doubt=f"peers conflict without some of what {withheld} says")
            return Relocked(error=error)
        return Relocked(doubt=f"the package manager exits with status {ended.status}")


def _plain(data: bytes) -> bytes:
    return without_bom(data).replace(b"\r\n", b"\n")

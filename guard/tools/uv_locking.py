"""How uv renews uv.lock behind the gateway.

uv writes the index's address beside each package, and each file's own. It keeps a locked version only if the
index is the same. See https://docs.astral.sh/uv/concepts/projects/sync/#upgrading-locked-package-versions.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from shlex import join
from typing import Any
from urllib.parse import unquote

from ..project.pyproject import PYPROJECT, PyProject
from ..project.requirements import normalised, requirements_in
from ..project.values import at, items, load_toml_lock, table, text, texts
from . import registries, wheels
from .locking import (
    Lock,
    by_release,
    plain_lines,
    release_in,
    sections,
    standard_lines,
    standard_tables,
    with_keys,
)
from .stand_ins import StandIn
from .wanted import NotFromIndexError

_FILES = re.compile(r"(?m)^(?:sdist = \{.*\n|wheels = \[\n(?:    \{.*\n)*+\]\n)")
_FILE = re.compile(r'(?m)^(?:sdist = |    )(\{ url = "([^"]*)".*\}),?$')
_FORMAT = re.compile(r"(?m)^(?:version|revision) = \d+\n")
# The public index files each upload under its digest, and its mirrors keep that end of the address.
_BY_DIGEST = re.compile(r"(.*)(/packages/[0-9a-f]{2}/[0-9a-f]{2}/[0-9a-f]{60}/[\w.+!%-]+)")
_OWN = ({"virtual": "."}, {"editable": "."})

# The settings that bear on a lock file: lists of requirements, those that name no place, and flags.
_LISTS = tuple(f"{kind}-dependencies" for kind in ("dev", "constraint", "override", "build-constraint"))
_KEPT = ("environments", "required-environments", "conflicts", "dependency-groups", "exclude-dependencies")
_FLAGS = ("resolution", "prerelease", "fork-strategy")
_UNFOLLOWED = (
    *("index-url", "extra-index-url", "find-links", "no-index", "workspace"),
    *("exclude-newer", "exclude-newer-package", "dependency-metadata"),
)


class UvLocker:
    program, settings_file = "", "uv.toml"

    def __init__(self, old: Lock) -> None:
        self._old = old
        packages = items(old.values, "package")
        sources = [table(each, "source") for each in packages if at(each, "source") not in _OWN]
        named = {text(source, "registry") for source in sources}
        if len(named) > 1 or not all(each.startswith(("https://", "http://")) for each in named):
            raise NotFromIndexError("uv.lock takes a package from elsewhere than the usual index")
        self._registry = named.pop() if named else registries.public_python_index()
        found = (_BY_DIGEST.fullmatch(address) for _, address in _FILE.findall(old.text))
        # Where the App's index keeps its files, if the operator's is only a mirror of it.
        self._home = next((each[1] for each in found if each), "")

    def choose(self, indexes: Sequence[str]) -> int:
        for place, index in enumerate(indexes):
            if index.rstrip("/") == self._registry.rstrip("/"):
                self._home = ""
                return place
        if not self._home:
            raise NotFromIndexError("uv.lock is for an index that is not set on this machine")
        return 0

    def manifest(self, root: PyProject, index: str) -> dict[str, Any]:
        settings, values = table(root.tools, "uv"), standard_tables(root)
        own = {key: settings[key] for key in _KEPT if key in settings}
        own |= {key: plain_lines(texts(settings, key)) for key in _LISTS if key in settings}
        if unfollowed := next(_unfollowed(root), ""):
            raise NotFromIndexError(f"{PYPROJECT} sets `tool.uv.{unfollowed}`, which is not followed here")
        # No build backend is named. This has the project recorded as if one were.
        own["package"] = bool(settings.get("package", "build-system" in root.values))
        values.setdefault("project", {}).setdefault(
            "requires-python", text(self._old.values, "requires-python")
        )
        return {**values, "tool": {"uv": own}}

    def given(self, index: str) -> str:
        lock = _FILES.sub("", self._old.text).replace(_source(self._registry), _source(index))
        for package in items(load_toml_lock(lock.encode()), "package"):
            has_files = table(package).keys() & {"sdist", "wheels"}
            if has_files or at(package, "source") not in (*_OWN, {"registry": index}):
                raise NotFromIndexError("uv.lock is not laid out as uv writes it")
        return lock

    def stand_ins(self) -> Iterator[StandIn]:
        """uv records no ranges for a package, so what it needs is held to the locked versions."""
        for package in items(self._old.values, "package"):
            if at(package, "sdist") and not (at(package, "wheels") or at(package, "optional-dependencies")):
                needs = [self._pin(each) for each in items(package, "dependencies")]
                yield StandIn(text(package, "name"), text(package, "version"), plain_lines(needs))

    def _pin(self, need: object) -> str:
        name, marker = text(need, "name"), text(need, "marker")
        version = text(need, "version") or "".join(self._old.versions(name)[:1])
        pin = f"{name}[{','.join(texts(need, 'extra'))}]=={version}"
        return f"{pin}; {marker}" if marker else pin

    def command(self, root: PyProject, python: str, program: str) -> str:
        flags = [f"--{key}={value}" for key in _FLAGS if (value := text(root.tools, "uv", key))]
        return f"uv lock --no-build {wheels.ALONE} {join([*flags, '--python', python])}"

    def asked(self, root: PyProject) -> list[str]:
        return _asked(root)

    def check(self, root: PyProject, python: str, program: str) -> tuple[dict[str, Any], str]:
        # An empty cache and no network leave uv only the lock file to go by.
        frozen = join(["--check", "--offline", "--no-cache", "--default-index", self._registry])
        return self.manifest(root, ""), f"{self.command(root, python, program)} {frozen}"

    def doubt_of(self, log: str) -> str:
        return wheels.doubt_of(log, is_exact=True)

    def restored(self, new: Lock, root: PyProject, index: str, address_of: Callable[[str], str]) -> str:
        old, (start, *packages) = by_release(self._old.text), sections(new.text)
        stood_in = {each.name for each in self.stand_ins() if each.version in new.versions(each.name)}
        for line in requirements_in(_asked(root)):
            if line.extras and line.name in stood_in:
                raise NotFromIndexError(f"{line.name} has no wheel that says what its extras need")
        parts = [*_FORMAT.findall(sections(self._old.text)[0]), _FORMAT.sub("", start)]
        for section in packages:
            files = self._files(old.get(release_in(section) or ("", ""), ""), section, address_of)
            parts.append(with_keys(_FILES.sub("", section), files))
        return "".join(parts).replace(_source(index), _source(self._registry))

    def _files(self, old: str, new: str, address_of: Callable[[str], str]) -> str:
        """A release's lines for its files: all that it had, and then any others."""
        files = {_name(address): entry for entry, address in _FILE.findall(old)}
        has_source = not all(name.endswith(".whl") for name in files)
        is_stood_in = has_source and len(files) == 1
        for entry, address in _FILE.findall(new):
            name = _name(address)
            if name not in files and not is_stood_in and (name.endswith(".whl") or not has_source):
                files[name] = entry.replace(address, self._address(address_of(address)))
        source = "".join(f"sdist = {entry}\n" for name, entry in files.items() if not name.endswith(".whl"))
        built = "".join(f"    {entry},\n" for name, entry in files.items() if name.endswith(".whl"))
        return source + (f"wheels = [\n{built}]\n" if built else "")

    def _address(self, given: str) -> str:
        """Where the App's own index has the file that the operator's has at this address."""
        if not self._home and re.fullmatch(r'https?://[^\s"\\@]+', given):
            return given
        if self._home and (found := _BY_DIGEST.fullmatch(given)):
            return self._home + found[2]
        raise NotFromIndexError("this machine's index does not say where the App's has a package's files")


def _unfollowed(root: PyProject) -> Iterator[str]:
    """A source for a package that is not listed does nothing, nor does an index that only sources name."""
    settings = table(root.tools, "uv")
    yield from (key for key in _UNFOLLOWED if settings.get(key))
    if not all(at(index, "explicit") is True for index in items(settings, "index")):
        yield "index"
    listed = {each.name for each in requirements_in(_asked(root))}
    if listed.intersection(map(normalised, table(settings, "sources"))):
        yield "sources"


def _asked(root: PyProject) -> list[str]:
    return [*standard_lines(root), *(line for key in _LISTS for line in texts(root.tools, "uv", key))]


def _source(index: str) -> str:
    return f'{{ registry = "{index}" }}'


def _name(address: str) -> str:
    return unquote(address.rpartition("/")[2])

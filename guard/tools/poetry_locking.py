"""How Poetry renews poetry.lock behind the gateway.

The gateway is the manifest's one source, so Poetry names it beside each package and hashes that manifest.
See https://python-poetry.org/docs/repositories/#primary-package-sources.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from shlex import quote
from typing import Any

from ..project.pyproject import PYPROJECT, PyProject
from ..project.requirements import normalised
from ..project.values import at, items, load_toml_lock, table, text, texts
from . import wheels
from .locking import (
    Lock,
    by_release,
    filled,
    plain_lines,
    release_in,
    sections,
    standard_lines,
    standard_tables,
)
from .poetry import POETRY, content_hash, line_of
from .stand_ins import StandIn
from .wanted import NotFromIndexError

_GATEWAY = "index"
_SOURCE = re.compile(r"(?m)^\[package\.source\]\n(?:.+\n)*+\n")
_FILES = re.compile(r"(?m)^files = \[(?:\n(?:    \{.*\n)*+)?\]\n")
_NEEDS = re.compile(r"(?m)^\[package\.dependencies\]\n(?:.+\n)*+\n")
# These say what the App needs a package for. Format 2.0 has neither.
_USE = re.compile(r"(?m)^(?:groups|markers) = .*\n(?=(?:markers = .*\n)?files = )")
_OPTIONAL = re.compile(r"(?m)^optional = (?:true|false)$")
_CATEGORY = re.compile(r'(?m)^category = ".*"\n')
_HASH = re.compile(r'(?m)^content-hash = ".*"$')
_FORMAT = re.compile(r'(?m)^lock-version = ".*"$')
_FORMATS = ("2.0", "2.1")
_HASHED = ("dependencies", "dev-dependencies", "group", "source", "extras")
_ABOUT = ("name", "requires-python", "dependencies", "optional-dependencies")
_PLAIN_KEYS = {"version", "extras", "optional", "python", "platform", "markers", "allow-prereleases"}
# Poetry wants an environment whose Python suits the App.
_ALONE = "VIRTUAL_ENV=$PWD/env POETRY_HOME=$PWD/home POETRY_CACHE_DIR=$PWD/cache POETRY_KEYRING_ENABLED=false"


class PoetryLocker:
    program, settings_file = POETRY.name, ""

    def __init__(self, old: Lock) -> None:
        self._old, self._format = old, text(old.values, "metadata", "lock-version")
        # Poetry 1.3 and 1.4 have these in place of the groups.
        self._has_categories = bool(_CATEGORY.search(old.text))
        if self._format not in _FORMATS:
            raise NotFromIndexError("poetry.lock has a format that Poetry 2 does not write")
        if any(at(package, "source") for package in items(old.values, "package")):
            raise NotFromIndexError("poetry.lock takes a package from elsewhere than the usual index")

    def choose(self, indexes: Sequence[str]) -> int:
        return 0

    def manifest(self, root: PyProject, index: str) -> dict[str, Any]:
        settings = table(root.tools, "poetry")
        if any(at(source, "url") for source in items(settings, "source")):
            raise NotFromIndexError(f"{PYPROJECT} names an index of its own")
        groups = {
            name: {
                **filled({"include-groups": texts(group, "include-groups")}),
                "dependencies": _plain(table(group, "dependencies")),
            }
            for name, group in table(settings, "group").items()
        }
        own = {key: _plain(table(settings, key)) for key in ("dependencies", "dev-dependencies")}
        own = filled({**own, "group": groups, "extras": table(settings, "extras")})
        source = {"name": _GATEWAY, "url": index, "priority": "primary"}
        # Poetry's own tables stand in for what is `dynamic`, with no build.
        values = standard_tables(root._replace(dynamic=[]))
        named = {} if root.name else filled({"name": text(settings, "name")})
        return {**values, "tool": {"poetry": {**named, **own, "package-mode": False, "source": [source]}}}

    def given(self, index: str) -> str:
        source = (
            f'[package.source]\ntype = "legacy"\nurl = "{index.rstrip("/")}"\nreference = "{_GATEWAY}"\n\n'
        )
        return "".join(each + source if release_in(each) else each for each in sections(self._old.text))

    def stand_ins(self) -> Iterator[StandIn]:
        for package in items(self._old.values, "package"):
            files = [text(file, "file") for file in items(package, "files")]
            if files and not any(file.endswith(".whl") for file in files):
                name, version, extras = (
                    normalised(at(package, "name")),
                    text(package, "version"),
                    table(package, "extras"),
                )
                yield StandIn(name, version, plain_lines(list(_lines(package))), list(extras))

    def command(self, root: PyProject, python: str, program: str) -> str:
        return _command(python, f"{program} lock")

    def asked(self, root: PyProject) -> list[str]:
        settings = table(root.tools, "poetry")
        tables = [table(each, "dependencies") for each in (settings, *table(settings, "group").values())]
        listed = (pair for each in (*tables, table(settings, "dev-dependencies")) for pair in each.items())
        choices = [(name, choice) for name, wanted in listed for choice in items(wanted) or [wanted]]
        # Only the versions count here, and Poetry alone reads a choice of ranges.
        versions = ((name, text(choice) or text(choice, "version")) for name, choice in choices)
        return [*standard_lines(root), *(line_of(name, each, is_locked=True) for name, each in versions)]

    def check(self, root: PyProject, python: str, program: str) -> tuple[dict[str, Any], str]:
        """The tables that Poetry hashes are the App's own. `manifest` has found nothing in them to fetch."""
        own = {key: value for key, value in table(root.tools, "poetry").items() if key in _HASHED}
        about = {key: value for key, value in table(root.values, "project").items() if key in _ABOUT}
        values = filled({"project": about, "dependency-groups": root.values.get("dependency-groups")})
        manifest = {**values, "tool": {"poetry": {**own, "package-mode": False}}}
        return manifest, _command(python, f"{program} install --only main --no-root --dry-run")

    def doubt_of(self, log: str) -> str:
        if "version solving failed" in log:
            return ""
        if "is not allowed by the project" in log:
            return "no Python that the App allows is installed here"
        return "Poetry could not read the App's packages without building one"

    def restored(self, new: Lock, root: PyProject, index: str, address_of: Callable[[str], str]) -> str:
        if text(new.values, "metadata", "lock-version") != _FORMATS[-1]:
            raise NotFromIndexError("the Poetry that is installed here is not Poetry 2")
        old = by_release(self._old.text)
        _, *packages, end = sections(_SOURCE.sub("", new.text))
        kept = [self._package(old.get(release_in(each) or ("", "")), each) for each in packages]
        end = _FORMAT.sub(f'lock-version = "{self._format}"', end)
        end = _HASH.sub(f'content-hash = "{content_hash(root.values)}"', end)
        return "".join([sections(self._old.text)[0], *kept, end])

    def _package(self, old: str | None, new: str) -> str:
        """A package's section in the App's format. One that was locked keeps its words and its files."""
        if not release_in(new):
            return new
        use = "".join(_USE.findall(new))
        section = old if old and _needed(old) == _needed(new) else new
        if old and (files := _FILES.search(old)):
            section = _FILES.sub(lambda _: files[0], section)
        optional = "".join(_OPTIONAL.findall(new))
        if self._has_categories:
            category = "main" if '"main"' in use.partition("\n")[0] else "dev"
            optional = f'category = "{category}"\n{optional}'
        section = _OPTIONAL.sub(optional, _CATEGORY.sub("", _USE.sub("", section)))
        return section if self._format == "2.0" else _FILES.sub(lambda files: use + files[0], section)


def _lines(package: object) -> Iterator[str]:
    """What a locked package needs, and then what each of its extras does."""
    for name, wanted in _plain(table(package, "dependencies")).items():
        choices = items(wanted) or [wanted]
        yield from (line_of(name, each, is_locked=False) for each in choices if not at(each, "optional"))
    for extra, lines in table(package, "extras").items():
        for need, _, marker in (line.partition(";") for line in texts(lines)):
            yield f'{need}; extra == "{extra}"' + (f" and ({marker})" if marker else "")


def _command(python: str, poetry: str) -> str:
    return (
        f"uv venv --allow-existing --no-project {wheels.ALONE} --python {quote(python)} env && "
        f"{_ALONE} {poetry} --no-plugins --no-interaction --no-ansi"
    )


def _needed(section: str) -> set[str]:
    """The names of what a package needs, which grow when one of its extras is asked for."""
    values = load_toml_lock("".join(_NEEDS.findall(section)).encode())
    return {name.lower() for name in table(values, "package", "dependencies")}


def _plain(listed: dict[str, Any]) -> dict[str, Any]:
    for wanted in listed.values():
        if any(table(choice).keys() - _PLAIN_KEYS for choice in items(wanted) or [wanted]):
            raise NotFromIndexError(f"{PYPROJECT} takes a package from elsewhere than the usual index")
    return listed

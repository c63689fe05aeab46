"""poetry.lock, as `poetry install` reads it.

Poetry asks that the hash in the lock file is that of what pyproject.toml says about dependencies.
See https://python-poetry.org/docs/basic-usage/#installing-with-poetrylock.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..model.lazy import lazy_regex
from ..project.project import Project
from ..project.pyproject import NO_PYPROJECT, PYPROJECT, pyproject, standard_lines
from ..project.requirements import normalised, requirements_in
from ..project.values import at, items, load_toml_lock, table, text, texts
from .manager import Drift, Manager
from .wanted import NotFromIndexError, Wanted, plain

# The names and hashes of files are nearly all of a lock file.
_FILES = lazy_regex(rb'(?m)^    \{file = "[^\n]*+\n')
_WRITER = lazy_regex(rb"[^\n]{0,100}Poetry (\d{1,3})\.(\d{1,3})")
_PROJECT_KEYS = ("requires-python", "dependencies", "optional-dependencies")
_FIRST_KEYS = ("dependencies", "source", "extras", "dev-dependencies")
_ELSEWHERE = {"git", "url", "path", "file", "source"}
_CLAUSE = lazy_regex(r"([<>=!~^]*+)\s*+([^\s,<>=!~^]++)")
_RELEASE = lazy_regex(r"\d{1,9}(?:\.\d{1,9})*+")


def poetry_settings(project: Project) -> dict[str, Any]:
    """The table `[tool.poetry]`. See https://python-poetry.org/docs/pyproject."""
    return table((pyproject(project) or NO_PYPROJECT).tools, "poetry")


def _main_list(project: Project) -> Iterator[str | None]:
    yield from standard_lines(project)
    for name, wanted in table(poetry_settings(project), "dependencies").items():
        choices = wanted if isinstance(wanted, list) else [wanted]
        extras = ",".join(extra for choice in choices for extra in texts(choice, "extras"))
        if name != "python":
            yield f"{name}[{extras}] {''.join(texts(wanted))}"


def _other_lists(project: Project) -> Iterator[str]:
    settings = poetry_settings(project)
    yield from table(settings, "dev-dependencies")
    for group in table(settings, "group").values():
        yield from table(group, "dependencies")


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """The packages of the main group."""
    lock = project.parsed(lock_file, _read)
    if lock is None:
        return None
    packages = [(normalised(at(package, "name")), package) for package in items(lock, "package")]
    if all(texts(package, "groups") for _, package in packages):
        return frozenset(name for name, package in packages if "main" in package["groups"])
    # Before Poetry 2 a lock file does not say which group needs a package.
    needs: dict[str, set[str]] = {}
    for name, package in packages:
        needs.setdefault(name, set()).update(map(normalised, table(package, "dependencies")))
    queue = _listed(project)
    found = set()
    for name in queue:
        if name in needs:
            found.add(name)
            queue += needs.pop(name)
    return frozenset(found)


def _drifts(project: Project, lock_file: str) -> Iterator[Drift]:
    lock, settings = project.parsed(lock_file, _read), pyproject(project)
    if lock is None or settings is None:
        yield from POETRY.unparsed(project, lock_file, load_toml_lock)
        return
    writer = _WRITER.match(project.data(lock_file) or b"")
    version = (int(writer[1]), int(writer[2])) if writer else (0, 0)
    # Poetry 2.0 began to hash `[project]`, and 2.3 `[dependency-groups]`.
    readings = [settings.values]
    if version < (2, 3):
        readings.append({**settings.values, "dependency-groups": {}})
    if version < (2, 0):
        readings.append({"tool": settings.tools})
    if lock["metadata"]["content-hash"] not in map(content_hash, readings):
        locked = {normalised(at(package, "name")) for package in items(lock, "package")}
        lacking = [Drift(PYPROJECT, name, f"lacks {name}") for name in _listed(project) if name not in locked]
        yield from lacking or [Drift(PYPROJECT, "", "has the `content-hash` of other dependencies")]


def _listed(project: Project) -> list[str]:
    """The names in the main group."""
    return [each.name for each in requirements_in(filter(None, _main_list(project)))]


def content_hash(values: dict[str, Any]) -> str:
    """What Poetry records of a pyproject.toml with these values."""
    project = {key: value for key, value in table(values, "project").items() if key in _PROJECT_KEYS}
    own = {key: v for key, v in table(values, "tool", "poetry").items() if key in (*_FIRST_KEYS, "group")}
    standard = {"project": project, "dependency-groups": values.get("dependency-groups")}
    content: dict[str, Any] = {key: value for key, value in standard.items() if value}
    content = {**content, "tool": {"poetry": own}} if content else dict.fromkeys(_FIRST_KEYS) | own
    try:
        return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()
    except RecursionError:
        return ""


def _read(data: bytes) -> dict[str, Any] | None:
    values = load_toml_lock(_FILES.sub(b"", data))
    return values if isinstance(at(values, "metadata", "content-hash"), str) else None


def _wanted(project: Project, _: object) -> Wanted:
    """The main group, held to the lock file's versions."""
    settings, lock_file = poetry_settings(project), POETRY.lock_file(project)
    root, lock = pyproject(project), project.parsed(lock_file, _read) if lock_file else {}
    if root is None or lock is None:
        raise NotFromIndexError(f"{PYPROJECT} or its lock file cannot be read")
    listed = [
        (name, choice)
        for name, choices in table(settings, "dependencies").items()
        for choice in items(choices) or [choices]
        if name != "python" and not at(choice, "optional")
    ]
    if settings.get("source") or any(_ELSEWHERE & table(choice).keys() for _, choice in listed):
        raise NotFromIndexError(f"{PYPROJECT} takes a package from elsewhere than the usual index")
    # Beside `[project] dependencies`, Poetry's own table only says more of the same packages.
    lines = root.dependencies or [line_of(name, choice, bool(lock)) for name, choice in listed]
    return Wanted(plain(PYPROJECT, lines), plain(lock_file, _pins(items(lock, "package"))))


def _pins(packages: list[Any]) -> Iterator[str]:
    """A package that is locked at several versions has the marker of each."""
    counts = Counter(text(package, "name") for package in packages)
    for package in packages:
        pin = f"{text(package, 'name')}=={text(package, 'version')}"
        if counts[text(package, "name")] == 1:
            yield pin
        elif marker := text(package, "markers") or text(package, "markers", "main"):
            yield f"{pin}; {marker}"


def line_of(name: str, choice: Any, is_locked: bool) -> str:
    """See https://python-poetry.org/docs/dependency-specification."""
    version = text(choice) or text(choice, "version")
    bounds = [] if is_locked and "|" in version else _bounds(version)
    markers = [text(choice, "markers")]
    for sign, bound in _bounds(text(choice, "python")):
        markers.append(f"python{'_full' if bound.count('.') > 1 else ''}_version {sign} '{bound}'")
    markers += [f"sys_platform == '{platform}'" for platform in texts(choice, "platform")]
    marker = " and ".join(f"({each})" for each in markers if each)
    line = f"{name}[{','.join(texts(choice, 'extras'))}] {','.join(map(''.join, bounds))}"
    return f"{line}; {marker}" if marker else line


def _bounds(versions: str) -> list[tuple[str, str]]:
    """Poetry's range as the standard's operators and versions."""
    if "|" in versions:
        raise NotFromIndexError(f"{PYPROJECT} has a choice of ranges, which only Poetry reads")
    bounds = []
    for sign, version in _CLAUSE.findall(versions):
        if sign in ("^", "~") and (release := _RELEASE.match(version)):
            numbers = list(map(int, release[0].split(".")))
            # A caret keeps the first number that is not zero, and a tilde the first two.
            last = len(numbers) - 1
            place = min(1, last) if sign == "~" else next((i for i, n in enumerate(numbers) if n), last)
            bounds += [(">=", version), ("<", ".".join(map(str, [*numbers[:place], numbers[place] + 1])))]
        elif version != "*":
            bounds.append(("==" if sign in ("", "=") else sign, version))
    return bounds


POETRY: Manager = Manager(
    name="poetry",
    list_file=PYPROJECT,
    lock_files=("poetry.lock",),
    adds_in_shell="poetry add",
    is_used=lambda project: "poetry" in (pyproject(project) or NO_PYPROJECT).tools,
    install=lambda project: "poetry install --only main --no-root",
    locked_keys=tuple(("tool", "poetry", key) for key in ("dependencies", "dev-dependencies", "group")),
    lock_command="poetry lock",
    main_list=_main_list,
    other_lists=_other_lists,
    locked_names=_locked_names,
    drifts=_drifts,
    wanted=_wanted,
)

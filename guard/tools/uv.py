"""uv.lock, as `uv sync --locked` reads it.

uv asks that each of the App's projects is recorded with its version and with requirements that mean the same.
See https://docs.astral.sh/uv/concepts/projects/sync.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from ..project.layout import join
from ..project.project import Project
from ..project.pyproject import NO_PYPROJECT, PYPROJECT, PyProject, pyproject, standard_lines
from ..project.requirements import Requirement, normalised, requirements_in
from ..project.values import MAX_NAME, at, items, load_toml_lock, table, text, texts
from ..project.workspace import member_folders
from ..syntax.work import PARSE, RESOLUTION, WALK, give_up, spend
from .manager import Drift, Manager
from .wanted import NotFromIndexError, Wanted, plain

# The addresses and hashes of files are nearly all of a lock file.
_FILES = re.compile(rb'(?m)^(?:    \{ url = "|sdist = \{)[^\n]*+\n')
_EXTRA = re.compile(r"extra == '([^']*+)'")
_OF_PLATFORM = re.compile("platform|os_name")
_MAX_GROUPS = 100
# With one of these settings, packages come from elsewhere, or other releases are chosen.
_SOURCES = {"index", "index-url", "extra-index-url", "find-links", "no-index", "sources", "workspace"}
_CHOICES = {"exclude-newer", "exclude-dependencies", "resolution", "prerelease", "dependency-metadata"}


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """What the project needs, directly or not, without its groups and its own extras."""
    lock = project.parsed(lock_file, _read)
    if lock is None:
        return None
    # By package and extra, the same of all that it needs.
    needs: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    local = {}
    for package in items(lock, "package"):
        name = local[_folder(package)] = normalised(at(package, "name"))
        lists = {**table(package, "optional-dependencies"), "": at(package, "dependencies")}
        for extra in lists:
            needs[name, extra].update(
                (other, each)
                for need in items(lists, extra)
                for other in [normalised(at(need, "name"))]
                for each in ("", *texts(need, "extra"))
            )
    # A workspace whose root is no project installs all of its members.
    roots = [local["."]] if "." in local else texts(lock, "manifest", "members")
    queue = [(name, "") for name in roots]
    seen = set(queue)
    for each in queue:
        queue += needs[each] - seen
        seen |= needs[each]
    return frozenset(name for name, _ in seen) or None


def _other_lists(project: Project) -> Iterator[str]:
    root = pyproject(project) or NO_PYPROJECT
    for lines in (*root.groups.values(), *root.extras.values(), at(root.tools, "uv", "dev-dependencies")):
        yield from texts(lines)


def _drifts(project: Project, lock_file: str) -> Iterator[Drift]:
    from ..project.specifiers import differences, is_other_python  # Its library is slow to load.

    lock, root = project.parsed(lock_file, _read), pyproject(project)
    if lock is None or root is None:
        yield from UV.unparsed(project, lock_file, load_toml_lock)
        return
    settings = table(root.tools, "uv")
    excluded = (f"!{glob}" for glob in texts(settings, "workspace", "exclude"))
    folders = member_folders(project, [*texts(settings, "workspace", "members"), *excluded], PYPROJECT)
    files = {folder: pyproject(project, folder) for folder in ("", *folders)}
    local = {_folder(package): package for package in items(lock, "package")}
    of_root = _sourced(root)
    for folder, member in files.items():
        if member and table(member.values, "project") and at(member.tools, "uv", "managed") is not False:
            spend(WALK, len(of_root))
            found = _member(member, local.get(folder or "."), of_root | _sourced(member))
            yield from (Drift(join(folder, PYPROJECT), *each) for each in found)
    members = set(texts(lock, "manifest", "members"))
    for folder, package in local.items():
        name = str(at(package, "name"))
        if folder not in ("", ".") and name in members and f"{folder}/{PYPROJECT}" not in project.files:
            yield Drift(PYPROJECT, name, f"still has the workspace member {folder}")
    pythons = [member.requires_python for member in files.values() if member]
    is_every_member = len(files) >= len(members) and None not in files.values()
    if is_every_member and is_other_python(pythons, text(lock, "requires-python")):
        yield Drift(PYPROJECT, "requires-python", f"is for Python {lock['requires-python']}")
    if "uv.toml" in project.files:
        return  # Its settings take the place of those that are compared below.
    for kind in ("override", "constraint"):
        wanted = requirements_in(texts(settings, f"{kind}-dependencies"), f"the {kind}s")
        locked = _recorded(items(lock, "manifest", f"{kind}s"), f"the {kind}s")
        if len(wanted) == len(items(settings, f"{kind}-dependencies")):
            yield from (Drift(PYPROJECT, *each) for each in differences(wanted, locked, of_root))


def _sourced(member: PyProject) -> set[str]:
    """A requirement with a source of its own is recorded without its range, or several times."""
    return set(map(normalised, table(member.tools, "uv", "sources")))


def _member(member: PyProject, package: Any, sourced: set[str]) -> Iterator[tuple[str, str]]:
    """Yields the name of each thing that the lock file's entry for a project has otherwise, and how."""
    from ..project.specifiers import differences, is_other_version

    name = normalised(member.name)
    if package is None or at(package, "name") != name:
        yield name, f"lacks the project {name}"
        return
    if is_other_version(member.version, text(package, "version")):
        yield "version", f"has the project at version {package['version']}"
    if "metadata" not in package and any(key.endswith("dependencies") for key in package):
        return  # It does not record what was asked for.
    wanted = requirements_in(member.dependencies)
    # One whose own marker names an extra is recorded as if it belonged to that extra.
    marked = requirements_in(line for line in member.dependencies if "extra" in line.partition(";")[2])
    for extra, lines in member.extras.items():
        # Each drift would repeat the name.
        if len(extra) > MAX_NAME:
            give_up()
        wanted += requirements_in(lines, f"the extra {normalised(extra)}")
    locked = _recorded(items(package, "metadata", "requires-dist"), "")
    if {"dependencies", "optional-dependencies"} & {*member.dynamic}:
        wanted, locked = [], []  # Only a build would tell.
    elif any(need.name == name for need in wanted):  # Extras that name one another may have been flattened.
        wanted, locked = ([need for need in side if not need.part] for side in (wanted, locked))
    wanted += _groups(member)
    for group in table(package, "metadata", "requires-dev"):
        locked += _recorded(
            items(package, "metadata", "requires-dev", group), f"the group {group[:MAX_NAME]}"
        )
    yield from differences(wanted, locked, sourced | {need.name for need in marked})


def _groups(member: PyProject) -> Iterator[Requirement]:
    groups = {normalised(name): items(entries) for name, entries in member.groups.items()}
    yield from requirements_in(texts(member.tools, "uv", "dev-dependencies"), "the group dev")
    for position, group in enumerate(groups):
        included, seen = [group], {group}
        for each in included:
            lines = texts(groups[each])
            spend(RESOLUTION, 1 + len(groups[each]))
            spend(PARSE, sum(map(len, lines)))
            yield from requirements_in(lines, f"the group {group}")
            more = {normalised(at(entry, "include-group")) for entry in groups[each]} - seen
            included += sorted(name for name in more if name in groups and position < _MAX_GROUPS)
            seen |= more


def _recorded(entries: list[Any], part: str) -> list[Requirement]:
    needs = []
    for entry in entries:
        marker, name = str(at(entry, "marker") or ""), normalised(at(entry, "name"))
        extras, spec = frozenset(texts(entry, "extras")), str(at(entry, "specifier") or "")
        need = Requirement(part, name, extras, spec, bool(_OF_PLATFORM.search(marker)))
        own = [] if part else _EXTRA.findall(marker)
        needs += [need._replace(part=f"the extra {extra}") if extra else need for extra in own] or [need]
    return needs


def _read(data: bytes) -> dict[str, Any] | None:
    values = load_toml_lock(_FILES.sub(b"", data))
    return values if at(values, "version") == 1 else None


def _folder(package: Any) -> str:
    """The folder of one of the App's own packages. It is empty for any other."""
    source = table(package, "source")
    return str(source.get("virtual") or source.get("editable") or source.get("directory") or "")


def _wanted(project: Project, exported: Callable[[], list[str]]) -> Wanted:
    root, is_locked = pyproject(project), bool(UV.lock_file(project))
    if root is None or "uv.toml" in project.files or (not is_locked and "dependencies" in root.dynamic):
        raise NotFromIndexError(f"{PYPROJECT} does not say all that is installed")
    settings = table(root.tools, "uv")
    if others := sorted(key for key in (_SOURCES if is_locked else _SOURCES | _CHOICES) if settings.get(key)):
        raise NotFromIndexError(f"{PYPROJECT} sets `tool.uv.{others[0]}`, which a rehearsal does not follow")
    to_build = plain(PYPROJECT, _to_build(root))
    if is_locked:
        pins = plain(UV.lock_file(project), exported())
        return Wanted(pins, overrides=pins, to_build=to_build)
    bounds = (
        plain(PYPROJECT, texts(settings, f"{kind}-dependencies")) for kind in ("constraint", "override")
    )
    return Wanted(plain(PYPROJECT, root.dependencies), next(bounds), next(bounds), to_build)


def _to_build(root: PyProject) -> list[str]:
    """See https://docs.astral.sh/uv/concepts/projects/config/#project-packaging."""
    if not table(root.tools, "uv").get("package", "build-system" in root.values):
        return []
    needs = texts(root.values, "build-system", "requires") or ["setuptools"]
    # Hatchling asks for this package only once it runs.
    is_hatch = text(root.values, "build-system", "build-backend").startswith("hatchling")
    return [*needs, "editables"] if is_hatch else needs


UV: Manager = Manager(
    name="uv",
    list_file=PYPROJECT,
    lock_files=("uv.lock",),
    install=lambda project: "uv sync --locked --no-dev",
    adds_in_shell="uv add",
    locked_keys=(("tool", "uv", "dev-dependencies"),),
    lock_command="uv lock",
    main_list=standard_lines,
    other_lists=_other_lists,
    locked_names=_locked_names,
    drifts=_drifts,
    wanted=_wanted,
)

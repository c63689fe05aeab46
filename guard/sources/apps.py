"""Splits the difference of a folder into those of the Apps in it. An App is a folder with a basemodo.toml."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from posixpath import basename, dirname, join
from typing import NamedTuple

from ..manifest.read import read_manifest
from ..model.errors import InputError
from ..model.request import History
from ..model.tree import File
from .difference import MANIFEST, Difference
from .objects import GitTree

# This gives a path's name in a part of a difference, or None if the part leaves it out.
Rename = Callable[[str], str | None]


class AppFolder(NamedTuple):
    """Where an App is, and where the base has it. The two differ if it moved."""

    folder: str
    old_folder: str


def result_paths(whole: Difference) -> set[str]:
    """The paths of the files that the difference leaves."""
    return {path for path in (*whole.base, *whole.changed) if whole.changed.get(path, True)}


def find_apps(whole: Difference) -> list[AppFolder]:
    """The Apps below the root. A folder that has lost its manifest is one for as long as it has files."""
    paths = result_paths(whole)
    if link := next((path for path in whole.uncarried if basename(path) == MANIFEST), None):
        fix = "Put an ordinary file in its place."
        raise InputError(f"{link} is no ordinary file, so what it opens cannot be judged.", fix)
    before, after = _app_folders(whole.base), _app_folders(paths)
    gone = sorted(before - after)
    apps = []
    for folder in sorted(after):
        olds = (old for old in gone if folder not in before and _has_moved(whole, old, folder))
        apps.append(AppFolder(folder, next(olds, folder)))
        gone = [old for old in gone if old != apps[-1].old_folder]
    return apps + [AppFolder(old, old) for old in gone if any(map(_inside(old), paths))]


def is_root_an_app(whole: Difference, found: Sequence[AppFolder]) -> bool:
    """Whether the folder above these Apps is one too: by its manifest, or by having something to deploy.

    The base counts as well, so that a Change cannot escape by deleting what made it one.
    """
    from ..forecast.codebase import Codebase

    if MANIFEST in result_paths(whole):
        return True
    rest = without(whole, found)
    before = Codebase(rest.base)
    if before.after(rest.changed).recipe.is_deployable:
        return True
    # An App that has moved into a folder is judged there.
    gone = [path for path, file in rest.changed.items() if file is None]
    moved = sum(any(whole.changed.get(join(app.folder, path)) for app in found) for path in gone)
    return 2 * moved <= len(gone) and before.recipe.is_deployable


def of_app(whole: Difference, app: AppFolder) -> Difference:
    """What happened to one App, with paths from its folder."""
    part = _part(whole, _inside(app.folder), _inside(app.old_folder))
    return replace(
        part,
        subject=app.folder,
        root=join(whole.root, app.folder),
        policy_in=lambda below: whole.policy_in(join(app.old_folder, below)),
        manifest=(part.changed if whole.is_audit else part.base).get(MANIFEST),
    )


def without(whole: Difference, apps: Iterable[AppFolder]) -> Difference:
    """The difference less the files of these Apps."""
    prefixes = tuple(f"{folder}/" for app in apps for folder in app)

    def rename(path: str) -> str | None:
        return None if path.startswith(prefixes) else path

    part = _part(whole, rename, rename)
    history = part.history and whole.history and replace(part.history, messages=whole.history.messages)
    return replace(part, history=history, skipped=whole.skipped, notes=whole.notes)


def workspace_of(whole: Difference, app: AppFolder) -> str | None:
    """The folder above an App whose lock file installs the App's packages, unless it has one of its own."""
    from ..tools.managers import LOCK_FILES, MANAGERS  # A check loads the tools only if it needs them.

    paths, folder = result_paths(whole), app.folder
    if not any(join(folder, each.list_file) in paths for each in MANAGERS.values() if each.lock_files):
        return None
    while not any(join(folder, name) in paths for name in LOCK_FILES):
        if not folder:
            return None
        folder = dirname(folder)
    return None if folder == app.folder else folder


def of_install(whole: Difference, workspace: str) -> Difference:
    """What happened to a workspace's lock file and lists of packages, with paths from its folder."""
    from ..tools.managers import INSTALL_FILES

    def rename(path: str) -> str | None:
        return _inside(workspace)(path) if basename(path) in INSTALL_FILES else None

    part = _part(whole, rename, rename)
    return replace(part, root=join(whole.root, workspace), manifest=None, history=None)


def _part(whole: Difference, rename: Rename, rename_old: Rename) -> Difference:
    """Some files of a difference. The base's go by `rename_old`, so a moved App is held to its old self."""
    base = _renamed(whole.base, rename_old)
    deleted = {name: None for path in whole.changed if (name := rename_old(path)) and name in base}
    written = {name: file for path, file in whole.changed.items() if file and (name := rename(path))}
    changed = {name: file for name, file in (deleted | written).items() if file != base.get(name)}
    history = whole.history and History(
        files=_renamed(whole.history.files, _of_version(rename, rename_old)),
        replaced=whole.history.replaced,
        merged=list(filter(None, map(rename, whole.history.merged))),
    )
    return replace(
        whole,
        base=base,
        changed=changed,
        history=history,
        uncarried={name: why for path, why in whole.uncarried.items() if (name := rename(path))},
        true_names={
            name: rename(true) or true for path, true in whole.true_names.items() if (name := rename(path))
        },
        skipped=(),
        notes=(),
    )


def _renamed(files: Mapping[str, File], rename: Rename) -> Mapping[str, File]:
    names = {path: name for path in files if (name := rename(path))}
    if isinstance(files, GitTree):
        return files.renamed(names)
    return {name: files[path] for path, name in names.items()}


def _inside(folder: str) -> Rename:
    prefix = join(folder, "")
    return lambda path: (
        path.removeprefix(prefix)
        if path.startswith(prefix) and not path.startswith(f"{prefix}.basemodo/")
        else None
    )


def _of_version(rename: Rename, rename_old: Rename) -> Rename:
    def renamed(version: str) -> str | None:
        commit, _, path = version.partition(":")
        return (name := rename(path) or rename_old(path)) and f"{commit}:{name}"

    return renamed


def _app_folders(paths: Iterable[str]) -> set[str]:
    return {dirname(path) for path in paths if basename(path) == MANIFEST} - {""}


def _has_moved(whole: Difference, old: str, new: str) -> bool:
    """Whether a new App is one that vanished: by its name, or without one by most of its files' paths.

    Any other new App needs consent for each path that it opens.
    """
    manifests = (whole.base[join(old, MANIFEST)], whole.changed[join(new, MANIFEST)] or File())
    old_name, new_name = (read_manifest(file.data or b"").get("name") for file in manifests)
    if old_name or new_name:
        return bool(old_name == new_name)
    had, has = ({*filter(None, map(_inside(each), whole.changed))} - {MANIFEST} for each in (old, new))
    return 2 * len(had & has) > len(had | has)

"""Finds or makes the store that an App's folder has by default."""

from pathlib import Path

from ..model.errors import GuardError, InputError
from ..sources.layout import STORE, app_folder, has_store, home_in_git, place_of

FOLDER, _FILE = STORE.parts


def refuse_a_second_store(here: Path) -> None:
    """Refuses to make a store in an App's subfolder, where it would hide others' intents and notes."""
    if (folder := app_folder(here)) != here and has_store(folder):
        raise InputError(
            f"This folder is inside {folder}, which has a store already.",
            "Run the command there, or name that folder with --tree. If this folder is an App of its "
            "own, add `--tree .`.",
        )


def default_store(app: Path, create: bool) -> str | None:
    """The store in git's own folder, which `git clean` spares and all worktrees share, else in the App's."""
    home = home_in_git(app) or app
    if home != app:
        place = place_of(app)
        for folder in (app, *([place.main / place.below] if place and place.main else [])):
            if (old := _own_folder(folder) / _FILE).exists() and not _moved(old, home):
                return str(old)
    if (file := _own_folder(home) / _FILE).exists():
        return str(file)
    if create and not app.is_dir():
        raise InputError(f"There is no folder `{app}`.", "Name the App's folder with --tree DIR.")
    return str(make_own_folder(home, with_parents=True) / _FILE) if create else None


def _moved(old: Path, home: Path) -> bool:
    """Moves a store out of a worktree. It stays in use there if it cannot, as where .git is read-only."""
    import sqlite3

    from ..store.moving import move

    try:
        move(old, make_own_folder(home, with_parents=True) / _FILE)
    except (GuardError, OSError, sqlite3.Error):
        return False
    return True


def make_own_folder(home: Path, with_parents: bool = False) -> Path:
    """Makes the guard's folder in `home`, which git and a Deploy leave out."""
    folder = _own_folder(home)
    try:
        folder.mkdir(exist_ok=True, parents=with_parents)
        (folder / ".gitignore").write_text("*\n")
    except OSError as error:
        fix = "Name the App's folder with --tree DIR, or a store with --store."
        raise InputError(f"Cannot make {folder}: {error.strerror}.", fix) from None
    return folder


def _own_folder(home: Path) -> Path:
    folder = home / FOLDER
    if any(path.is_symlink() for path in (folder, folder / _FILE, folder / ".gitignore")):
        raise InputError(f"{folder} is a link or holds one, and links are not followed.", "Use --store.")
    return folder

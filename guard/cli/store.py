"""Which store a command opens."""

import os
from argparse import Namespace
from pathlib import Path

from ..model.errors import InputError
from ..sources.difference import MANIFEST
from ..sources.layout import place_of
from .inputs import tree_of

FOLDER = ".guard"
_FILE = "store.db"


def store_of(arguments: Namespace, create: bool) -> str | None:
    """Picks the store: --store, else GUARD_STORE, else the default one. A server has its own."""
    named: str | None = getattr(arguments, "store", None)
    if arguments.server is not None and named is not None:
        raise InputError("--store cannot go with --server: the server has its own store.", "Leave one out.")
    if arguments.server is not None or not hasattr(arguments, "store"):
        return None
    if (named := os.environ.get("GUARD_STORE") if named is None else named) is not None:
        return named
    # A whole request comes from no folder.
    if getattr(arguments, "request", None):
        return None
    if create and arguments.tree is None:
        _refuse_a_second_store(Path.cwd())
    return _default(Path(tree_of(arguments)), create)


def names_store(arguments: Namespace) -> bool:
    return arguments.store is not None or "GUARD_STORE" in os.environ


def _refuse_a_second_store(here: Path) -> None:
    """Refuses to make a store in an App's subfolder, where it would hide others' intents and notes."""
    for folder in (here, *here.parents):
        if folder != here and (folder / FOLDER / _FILE).is_file():
            raise InputError(
                f"This folder is inside {folder}, which has a store already.",
                "Run the command there, or name that folder with --tree. If this folder is an App of its "
                "own, add `--tree .`.",
            )
        if any((folder / name).exists() for name in (FOLDER, MANIFEST, ".git")):
            return


def _default(app: Path, create: bool) -> str | None:
    """The store in the App's folder, if it has one. Otherwise the one that all of its worktrees share."""
    homes = [app]
    if (place := place_of(app)) and (place.main is None or place.main / place.below != app.resolve()):
        # The main worktree may be on a branch that lacks the App's folder.
        homes.append(place.common / "guard" / place.below)
        homes += [place.main / place.below] if place.main and (place.main / place.below).is_dir() else []
    elif place and (place.common / "guard" / place.below / FOLDER / _FILE).exists():
        homes.append(place.common / "guard" / place.below)
    for home in homes:
        if (file := _own_folder(home) / _FILE).exists():
            return str(file)
    return str(make_own_folder(homes[-1], with_parents=homes[-1] != app) / _FILE) if create else None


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

"""Reads a folder as it stands, as the base of some operations or as the whole of an audit."""

import os
from dataclasses import replace
from pathlib import Path

from ..model.errors import InputError
from .case import POLICY, OwnPolicy
from .difference import MANIFEST, Difference
from .files import read_bytes
from .folder import read_folder
from .names import as_text, stand_ins


def read_base(tree: str) -> Difference:
    """Reads the folder as a base, with nothing changed yet."""
    folder = read_folder(tree)
    return Difference(
        base=folder.files,
        subject=as_text(tree),
        root=as_text(_root(Path(tree).resolve())),
        policy=_policy(Path(tree, POLICY)),
        manifest=folder.files.get(MANIFEST),
        manifest_of="the folder",
        skipped=folder.skipped,
    )


def read_all(tree: str) -> Difference:
    """Reads the folder as if every file in it were added."""
    folder = read_base(tree)
    if folder.manifest and folder.manifest.symlink:
        raise InputError(
            f"{MANIFEST} is a symbolic link, so what it opens cannot be judged.",
            "Put an ordinary file in its place.",
        )
    names = stand_ins(folder.base)
    return replace(
        folder,
        base={},
        changed={names.get(path, path): file for path, file in folder.base.items() if not file.symlink},
        subject=f"every file in {folder.subject}",
        true_names={name: as_text(path) for path, name in names.items()},
    )


def _root(folder: Path) -> str:
    top = next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), folder)
    return "/".join(folder.relative_to(top).parts)


def _policy(file: Path) -> OwnPolicy | None:
    """Reads the policy from the disk, since it holds even if an ignore file keeps it out of a Deploy."""
    if not os.path.lexists(file):
        return None
    ordinary = not file.is_symlink() and file.is_file()
    return OwnPolicy(as_text(str(file)), read_bytes(str(file)) if ordinary else None)

"""Which files a policy's folder holds, and which of them a request's facts name."""

import os
from pathlib import Path

from ..keys.mask import mask
from ..model.errors import PolicyError
from ..model.request import App, Plan
from ..text.words import closest

FIRST = "guard.toml"
PLANS, WORKSPACES, APPS = KINDS = "plans", "workspaces", "apps"


def places_of(app: App) -> tuple[str, ...]:
    """The places of the later layers that would apply, in order. They are keys to look up, never paths."""
    ids = (app.billing.plan, app.workspace, app.id)
    return tuple(f"{kind}/{name}.toml" for kind, name in zip(KINDS, ids, strict=True) if name)


def is_tenants(place: str) -> bool:
    """Whether the layer is a Workspace's or an App's. The others are the platform's own."""
    return place.startswith((WORKSPACES, APPS))


def layer_files(folder: Path) -> dict[str, list[str]]:
    """By each later layer's place, the paths in the folder that are named for it. One is right."""
    files: dict[str, list[str]] = {}
    for kind in sorted(entry.name for entry in os.scandir(folder) if entry.is_dir()):
        if kind.lower() not in KINDS:
            if meant := closest(kind, KINDS, likeness=0.8):
                raise _error(f"{folder / kind} is no folder of layers.", f"Did you mean `{meant}`?")
            continue
        for entry in sorted(os.scandir(folder / kind), key=lambda entry: entry.name):
            if place := _place(kind.lower(), entry):
                files.setdefault(place, []).append(f"{kind}/{entry.name}")
    return files


def only_file(folder: Path, place: str, files: list[str]) -> str:
    """The one file of a place. Anything else there would never apply, which is an error."""
    for file in files:
        if (folder / file).is_dir():
            raise _error(f"{folder / file} is a folder, and layers do not nest.", f"Name the layer {place}.")
    if len(files) > 1:
        raise _error(f"{folder / files[1]} is a second file for {place}.", "Keep one of them.")
    return files[0]


def _place(kind: str, entry: os.DirEntry[str]) -> str | None:
    name, _, suffix = entry.name.rpartition(".")
    # Editors and Kubernetes keep their own files under names that start with a dot.
    if entry.name.startswith("."):
        return None
    if suffix.lower() != "toml":
        if not entry.is_dir():
            return None
        name = entry.name
    if kind == PLANS and (name := name.upper()) not in Plan.__members__:
        raise _error(f"{entry.path} names no Plan.", f"Use one of: {', '.join(Plan)}.")
    return f"{kind}/{name}.toml"


def _error(message: str, fix: str) -> PolicyError:
    return PolicyError(mask(message), fix)

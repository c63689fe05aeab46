"""Says which folders belong to a workspace."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..syntax.work import LOAD, PARSE, spend
from ..text.patterns import matches
from .layout import Files, join, parent
from .package_json import NO_PACKAGE, PACKAGE_JSON, PackageJson, package_json
from .project import Project
from .values import load_yaml, texts

# See https://pnpm.io/pnpm-workspace_yaml.
PNPM_WORKSPACE = "pnpm-workspace.yaml"
# The files beside package.json that `workspace` reads.
WORKSPACE_FILES = (PNPM_WORKSPACE,)

_MAX_PATTERNS = 200
# What means the same to a package manager as in a .gitignore.
_PLAIN_GLOB = re.compile(r"!?[\w@*./ -]{1,200}")
_NEVER_MEMBER = re.compile(r"(?:^|/)(?:\.|node_modules/|bower_components/)")


class Workspace(NamedTuple):
    """What a folder says of the JavaScript packages that are installed together with it."""

    # The patterns of its members' folders. There are none if the folder is not the root of a workspace.
    patterns: list[str]
    # The values in its pnpm-workspace.yaml. They are empty without that file, and None if it cannot be read.
    settings: dict[str, Any] | None


def workspace(tree: Files, folder: str = "") -> Workspace:
    """The workspace whose root is this folder. A pnpm-workspace.yaml comes before package.json."""
    if (path := join(folder, PNPM_WORKSPACE)) in tree.files:
        settings = tree.parsed(path, load_yaml)
        return Workspace(texts(settings, "packages"), settings)
    return Workspace((package_json(tree, folder) or NO_PACKAGE).workspaces, {})


def root_and_members(project: Project, patterns: Sequence[str] | None = None) -> list[PackageJson]:
    """The root, then the members that can be read. `patterns` stands in for the root's `workspaces`."""
    if (root := package_json(project)) is None:
        return []
    folders = member_folders(project, root.workspaces if patterns is None else patterns, PACKAGE_JSON)
    return [root, *filter(None, (package_json(project, folder) for folder in folders))]


def member_folders(project: Project, globs: Sequence[str], name: str) -> Iterator[str]:
    """Yields each folder that has a file called `name`, and that the workspace's patterns surely take in."""
    excluding = [glob for glob in globs if glob.startswith("!")]
    if not globs or len(globs) > _MAX_PATTERNS or not all(map(_PLAIN_GLOB.fullmatch, excluding)):
        return
    patterns = [file_pattern(glob, name) for glob in (*globs, *excluding) if _PLAIN_GLOB.fullmatch(glob)]
    stars = sum(pattern.count("*") for pattern in patterns)
    spend(PARSE, sum(map(len, patterns)))
    for path in sorted(path for path in project.files if path.endswith(f"/{name}")):
        spend(LOAD, len(path) * stars)
        if not _NEVER_MEMBER.search(path) and matches(patterns, path):
            yield parent(path)


def file_pattern(glob: str, name: str, root: str = "") -> str:
    """Turns a workspace's pattern of folders into a gitignore-style one of the file called `name` in each."""
    pattern = "/" + join(join(root, glob.lstrip("!")), name)
    return f"!{pattern}" if glob.startswith("!") else pattern

"""Tells which files a framework loads by their names, although nothing imports them."""

import re
from typing import NamedTuple

from ..project.layout import join, parent, upwards
from ..project.project import Project, once
from ..tools.framework import Framework
from ..tools.table import NODE_FRAMEWORKS, PYTHON_FRAMEWORKS
from .deploy.steps import package_in


class Loaded(NamedTuple):
    """The framework that loads a file, and whether much of the App runs through that file."""

    framework: str
    is_central: bool


def framework_loading(project: Project, path: str) -> Loaded | None:
    """Says how the file is loaded, or gives None if no framework in a folder above it loads it."""
    for folder in upwards(parent(path)):
        inner = path[len(folder) :].lstrip("/")
        for framework in _frameworks_in(project, folder):
            if found := [each for each in framework.files if re.fullmatch(each.pattern, inner)]:
                return Loaded(framework.name, any(each.is_central for each in found))
    return None


@once
def _frameworks_in(project: Project, folder: str) -> list[Framework]:
    """A framework is known by its package or script, since its command may lie deep in a Dockerfile."""
    listed = package_in(project, folder).packages
    return [
        *(each for each in NODE_FRAMEWORKS if each.is_among(listed)),
        *(each for each in PYTHON_FRAMEWORKS if each.script and join(folder, each.script) in project.files),
    ]

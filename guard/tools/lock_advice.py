"""Says how an App can do without its lock file, for someone who has no terminal to mend it in."""

import re
from collections.abc import Sequence

from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.project import Project
from ..project.pyproject import NO_PYPROJECT, pyproject
from ..project.values import table
from ..project.workspace import PNPM_WORKSPACE, root_and_members, workspace
from .manager import Manager
from .managers import NODE_MANAGERS, PYTHON_MANAGERS, python_manager
from .npm import NPM
from .pip import PIP

_NOT_FOR_NPM = re.compile(r"(?:workspace|catalog|link|patch|portal|jsr):")


def without_lock(project: Project, manager: Manager) -> str:
    """The edit after which Basemodo installs without a lock file. It is empty if the App cannot do so."""
    family = PYTHON_MANAGERS if manager.is_python else NODE_MANAGERS
    locks = [name for each in family for name in each.lock_files if name in project.files]
    steps = [f"delete {' and '.join(locks)}"] if locks else []
    if manager.is_python:
        then = python_manager(project.after(dict.fromkeys(locks)))
        if then is PIP and _suits_pip(project):
            steps.append(f"list every dependency in {PIP.list_file}, so that pip installs")
        elif then in (PIP, None):
            return ""
    elif not (packages := root_and_members(project)):
        return ""
    elif manager.pin and not manager.needs_lock(project):
        if not packages[0].package_manager.startswith(manager.name):
            steps.append(f'set `"packageManager": "{manager.pin}"` in {PACKAGE_JSON}')
    elif manager is not NPM:
        if not _suits_npm(project, manager, packages):
            return ""
        if packages[0].package_manager:
            steps.append(f"remove `packageManager` from {PACKAGE_JSON}")
        return f"{', and '.join(steps)}, so that npm installs"
    return ", and ".join(steps)


def _suits_pip(project: Project) -> bool:
    """Whether pip could stand in: the App is not itself installed, and has no settings for uv."""
    settings = pyproject(project) or NO_PYPROJECT
    return not table(settings.values, "build-system") and not table(settings.tools, "uv")


def _suits_npm(project: Project, manager: Manager, packages: Sequence[PackageJson]) -> bool:
    """Whether npm could stand in for the App's own manager."""
    commands = (*packages[0].deploy_scripts, str(project.manifest.get("web", "command")))
    return not (
        (PNPM_WORKSPACE in project.files and workspace(project).patterns)
        or any(manager.name in command for command in commands)
        or any(_NOT_FOR_NPM.match(spec) for package in packages for spec in package.wanted().values())
    )

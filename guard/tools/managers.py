"""The table of package managers, and which of them Basemodo would install an App with."""

import re
from collections.abc import Sequence

from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, package_json
from ..project.project import Project
from ..project.pyproject import PYPROJECT, pyproject
from ..project.requirements import Requirements
from .bun import BUN
from .libraries import implied_extras
from .manager import Manager
from .npm import NPM
from .pip import PIP
from .pnpm import PNPM
from .poetry import POETRY
from .uv import UV
from .yarn import YARN

# In the order in which Basemodo looks for them.
MANAGERS = {manager.name: manager for manager in (PNPM, YARN, BUN, NPM, UV, POETRY, PIP)}
NODE_MANAGERS = tuple(manager for manager in MANAGERS.values() if not manager.is_python)
PYTHON_MANAGERS = tuple(manager for manager in MANAGERS.values() if manager.is_python)
LOCK_FILES = tuple(name for manager in MANAGERS.values() for name in manager.lock_files)
STRICT_WORKSPACE_FILES = tuple(filter(None, (manager.strict_workspace_file for manager in NODE_MANAGERS)))
# The names of all the files that an install from a lock file reads.
INSTALL_FILES = frozenset(LOCK_FILES).union(
    *((manager.list_file, *manager.settings_files) for manager in MANAGERS.values() if manager.lock_files)
)
# With one of these words before it, a program that is not installed is fetched.
FETCHERS = frozenset(["npx", "bunx", "pnpx", "dlx", "exec", "uvx", "--with"])

_INSTALLS = re.compile(r"\b(\w++)(?= (?:i|install|add|link)(?: -[\w=-]++){0,9} [\w@])")


def node_manager(project: Project) -> Manager | None:
    """The manager that package.json names, or else the first that is used. None without a package.json."""
    if PACKAGE_JSON not in project.files:
        return None
    named = MANAGERS.get((package_json(project) or NO_PACKAGE).package_manager.partition("@")[0])
    return named if named in NODE_MANAGERS else _first_used(NODE_MANAGERS, project) or NPM


def python_manager(project: Project) -> Manager | None:
    """None for an App with no list of Python packages, such as one whose pyproject.toml is only settings."""
    if manager := _first_used(PYTHON_MANAGERS, project):
        return manager
    if PYPROJECT not in project.files:
        return None
    settings = pyproject(project)
    return UV if settings is None or "project" in settings.values else None


def requirements_of(project: Project, manager: Manager) -> Requirements:
    """What a Python manager would install. A package in any other list counts as one for development."""
    main = list(manager.main_list(project))
    found = Requirements.of(main, (line for each in PYTHON_MANAGERS for line in each.other_lists(project)))
    return found._replace(extras=found.extras | implied_extras(filter(None, main)))


def installs_a_package(command: str) -> bool:
    """Whether a shell command has one of Node's managers install a package that it names."""
    return any(MANAGERS.get(name) in NODE_MANAGERS for name in _INSTALLS.findall(command))


def _first_used(managers: Sequence[Manager], project: Project) -> Manager | None:
    return next((each for each in managers if each.lock_file(project) or each.is_used(project)), None)


# It comes with Node, and fetches a manager that is published as a package.
PROGRAM_INSTALLER = NPM

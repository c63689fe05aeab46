"""Where runtimes and package managers are installed on a machine, and what only stands in for one."""

from .manager import Manager
from .uv import UV

# It installs for each of Python's managers, and its makers' wheel has the module of the same name.
PYTHON_INSTALLER = UV.name

# Each version manager's folder: the variable that moves it, its usual place, and its versions' programs.
VERSION_FOLDERS = (
    ("NVM_DIR", "~/.nvm", "versions/node/*/bin"),
    ("FNM_DIR", "~/.local/share/fnm", "node-versions/*/installation/bin"),
    ("VOLTA_HOME", "~/.volta", "tools/image/*/*/bin"),
    ("NODENV_ROOT", "~/.nodenv", "versions/*/bin"),
    ("N_PREFIX", "/usr/local", "n/versions/node/*/bin"),
    ("PYENV_ROOT", "~/.pyenv", "versions/*/bin"),
    ("UV_PYTHON_INSTALL_DIR", "~/.local/share/uv/python", "cpython-*/bin"),
    ("ASDF_DATA_DIR", "~/.asdf", "installs/*/*/bin"),
    ("MISE_DATA_DIR", "~/.local/share/mise", "installs/*/*/bin"),
    ("BUN_INSTALL", "~/.bun", "bin"),
    # GitHub's runners keep several versions of each runtime.
    ("RUNNER_TOOL_CACHE", "/opt/hostedtoolcache", "*/*/*/bin"),
)
# A program with one of these in its real path chooses, or downloads, another by the App's own files.
SHIMS = frozenset(["shims", "corepack", "volta-shim", "snap"])
SHIM_PROGRAMS = frozenset(["mise", "proto-shim"])
# Node keeps ten frames of a stack, and a framework's own can fill them before the App's line comes.
NODE_VARIABLES = {"NODE_OPTIONS": "--stack-trace-limit=30"}


def program_of(manager: Manager) -> str:
    """The program that installs an App's packages for a rehearsal."""
    return PYTHON_INSTALLER if manager.is_python else manager.name

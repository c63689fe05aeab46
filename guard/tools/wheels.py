"""How uv installs wheels for each of Python's managers, and what its failures mean.

See https://docs.astral.sh/uv/reference/cli and https://docs.astral.sh/uv/pip/compatibility.
"""

import os
import re
from collections.abc import Iterable
from shlex import quote

from .recipe import Recipe
from .table import PYTHON_FRAMEWORKS

# No file of settings is read, and nothing but packages is downloaded.
_ALONE = "--quiet --no-config --no-python-downloads --color never"
# With it, no package's code runs.
_WHEELS = "--only-binary :all:"

# The files that `resolve` reads in its working folder, in the order of the fields of `Wanted`.
LISTS = ("lines.in", "constraints.in", "overrides.in")
# It keeps the versions that this file has where it can, and writes its answer there.
PINS = "pins.txt"

_UNSOLVABLE = "No solution found"
# Each of these in the log of a failed resolution says that the real install may go otherwise.
_DOUBTS = {
    r"no usable wheels|building from source is disabled": "a package has no wheel, and is not built here",
    r"on the following platforms?:.*linux": "a package has wheels only for other kinds of Linux",
    r"pre-release|yanked|invalid (?:metadata|package format)|inconsistent metadata": (
        "the real installer may take a release that is passed over here"
    ),
    r"could not be queried|\b40[13] [A-Z]": "the package index refused a request",
    r"Python ?[<>=!]+ ?3\.\d+\.[1-9]": "a package needs another release of this Python",
}
_OF_PYTHON = r"Python ?[<>=!]|Python (?:ABI|implementation|version)"
_WINDOWS_ONLY = r"on the following platforms?:(?: `win\w+`,?)+$"


def added_servers(recipe: Recipe) -> list[str]:
    """The server that Basemodo adds. Where the App's row has several, the start command chooses."""
    rows = (each.row for each in PYTHON_FRAMEWORKS if each.row and each.row.runtime == recipe.runtime)
    servers = [name for row in rows for name in row.servers]
    chosen = [name for name in servers if name in recipe.start] or servers[:1]
    return [name for name in chosen if name not in recipe.packages]


def doubt_of_commands(commands: Iterable[str]) -> str:
    """Why the App's commands cannot be run in an environment that uv made, as a clause. It may be empty."""
    found = re.search(
        r"(?<![\w./-])(poetry(?= run\b)|pip3?(?= install\b)|uv(?= sync\b))", "\n".join(commands)
    )
    return f"one of its commands runs {found[1]} itself, which a rehearsal cannot do" if found else ""


def index_variables() -> list[str]:
    """The operator's variables that choose an index. Asking pip for all its settings would take a second."""
    names = ("INDEX_URL", "EXTRA_INDEX_URL", "FIND_LINKS", "NO_INDEX", "CONFIG_FILE")
    return [os.environ.get(f"PIP_{name}", "") for name in names]


def fetching(index: str) -> dict[str, str]:
    """The variables of a cell that fetches. The cache is that cell's own."""
    return {"UV_DEFAULT_INDEX": index, "UV_CACHE_DIR": "cache", "UV_LINK_MODE": "copy"}


def running(environment: str) -> dict[str, str]:
    """The variables with which `uv run` takes an environment as it is."""
    return {"UV_PROJECT_ENVIRONMENT": environment, "UV_NO_SYNC": "1", "UV_OFFLINE": "1"}


def export(python: str) -> str:
    """The command that writes what `uv sync --no-dev` would install, from the App's lock file alone."""
    only = "--frozen --offline --no-cache --no-dev --no-emit-project --no-hashes --no-header --no-annotate"
    return f"uv export {only} {_ALONE} --python {quote(python)} --output-file {PINS}"


def resolve(python: str) -> str:
    lists = "{} --constraints {} --overrides {}".format(*LISTS)
    answer = f"--no-header --no-annotate --output-file {PINS}"
    return f"uv pip compile {lists} {answer} {_WHEELS} {_ALONE} --python {quote(python)}"


def install(python: str, folder: str) -> str:
    """The command that makes an environment, which may then be moved, with the packages of `PINS`."""
    return (
        f"uv venv --relocatable --no-project {_ALONE} --python {quote(python)} {quote(folder)} && "
        f"uv pip install --no-deps -r {PINS} {_WHEELS} {_ALONE} --python {quote(folder)}"
    )


def install_app(environment: str, target: str) -> str:
    """The command that runs the App's build backend, which must be importable, and installs the App."""
    only = "--offline --no-cache --no-deps --no-build-isolation"
    return (
        f"uv pip install --editable . {only} {_ALONE} --python {quote(environment)} --target {quote(target)}"
    )


def doubt_of(log: str, is_exact: bool) -> str:
    """Why a failed resolution may pass for real, as a clause. It is empty if that surely fails too."""
    if _UNSOLVABLE not in log:
        return "its packages could not be fetched"
    doubts = (doubt for pattern, doubt in _DOUBTS.items() if re.search(pattern, log))
    if not is_exact and re.search(_OF_PYTHON, log) and not re.search(_WINDOWS_ONLY, log, re.MULTILINE):
        return "a package needs another version of Python than the one here"
    return next(doubts, "")

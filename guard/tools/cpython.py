"""Python: how it loads modules, its command line, and the recipe of an App that runs on it."""

import re
from collections.abc import Sequence

from ..project.project import Project
from ..project.pyproject import NO_PYPROJECT, pyproject
from ..project.shell import first_operand
from ..project.values import table
from .calls import Effect, KnownCall
from .framework import UNKNOWN, Launch, Program, Starts
from .loader import RUN_FORMS, Loader
from .manager import Manager
from .managers import requirements_of
from .poetry import poetry_settings
from .recipe import Recipe

VERSION_FILE = ".python-version"
# Basemodo takes the first of these that the App allows.
_VERSIONS = ("3.13", "3.14", "3.12", "3.11", "3.10", "3.9")

# Django imports its installed apps and middleware as it sets itself up:
# https://docs.djangoproject.com/en/stable/ref/applications/#how-applications-are-loaded
LOADER = Loader("python", RUN_FORMS | {"installed_app", "middleware"}, is_python=True)

# The first minor version of Python 3 that has a module, and the first that no longer does.
# See https://docs.python.org/3/library/removed.html.
MODULES_ADDED = {"tomllib": 11, "annotationlib": 14, "compression": 14}
MODULES_REMOVED = {
    **dict.fromkeys(("formatter", "parser", "symbol"), 10),
    "binhex": 11,
    **dict.fromkeys(("asynchat", "asyncore", "distutils", "imp", "smtpd"), 12),
    **dict.fromkeys(("aifc", "audioop", "cgi", "cgitb", "chunk", "crypt", "imghdr", "lib2to3"), 13),
    **dict.fromkeys(("mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes", "sndhdr"), 13),
    **dict.fromkeys(("spwd", "sunau", "telnetlib", "uu", "xdrlib"), 13),
}

# https://docs.python.org/3/library/os.html#os.environ
ENVIRONMENT = "os.environ"
CALLS = (
    KnownCall(r"os\.getenv|os\.environ\.get", Effect.READS_VARIABLE),
    KnownCall(r"sys\.exit", Effect.RAISES_EXIT),
    KnownCall(r"int|float", Effect.MAKES_NUMBER_OR_RAISES),
    KnownCall(r"json\.loads|pathlib\.Path", Effect.NEEDS_ARGUMENT),
)


def _launches(_: str, arguments: Sequence[str]) -> list[Launch]:
    start = first_operand(arguments, ("-W", "-X"))
    options = arguments[:start]
    if start == len(arguments) or any(re.fullmatch(r"-[a-zA-Z]*c", flag) for flag in options):
        return [UNKNOWN]
    name = arguments[start]
    if any(re.fullmatch(r"-[a-zA-Z]*m", flag) for flag in options):
        return [Launch(Starts.MAIN, name, arguments=arguments[start + 1 :])]
    return [Launch(Starts.FILE, name, sure=name.endswith(".py"))]


# https://docs.python.org/3/using/cmdline.html
PROGRAM = Program(("python",), _launches, LOADER, runs_as_main=True)


def python_recipe(project: Project, manager: Manager) -> Recipe:
    """The recipe of a Python App, before a framework's row says how to start it."""
    listed = requirements_of(project, manager)
    return Recipe(
        "python",
        manager.install(project),
        start_file=manager.list_file,
        manager=manager.name,
        lock_file=manager.lock_file(project),
        version=_version(project),
        packages=listed.packages,
        extras=listed.extras,
        development=listed.development,
        installs_unnamed=listed.installs_unnamed,
        doubt="" if listed.is_whole else f"the list of packages in {manager.list_file} cannot be read whole",
    )


def _version(project: Project) -> str:
    pinned = (project.data(VERSION_FILE) or b"")[:100].decode(errors="replace")
    for text in (str(project.manifest.get("build", "python") or ""), pinned):
        if found := re.search(r"3\.\d{1,2}", text):
            return found[0]
    wanted = (pyproject(project) or NO_PYPROJECT).requires_python
    wanted = wanted or str(table(poetry_settings(project), "dependencies").get("python"))
    clauses = re.findall(r"([<>=!~^]{0,2}) ?3\.(\d{1,2})(\.\d+)?", str(wanted)[:200])
    allowed = (each for each in _VERSIONS if all(_allows(clause, int(each[2:])) for clause in clauses))
    return next(allowed, _VERSIONS[0])


def _allows(clause: tuple[str, str, str], candidate: int) -> bool:
    """Whether one clause, such as `>=3.11`, allows some release of Python 3.`candidate`."""
    operator, minor, patch = clause
    if operator == "<":
        return candidate < int(minor) + (patch not in ("", ".0"))
    if operator == "<=":
        return candidate <= int(minor)
    if operator == "!=":
        return bool(patch) or candidate != int(minor)
    if operator in (">", ">=", "^") or (operator == "~=" and not patch):
        return candidate >= int(minor)
    return candidate == int(minor)

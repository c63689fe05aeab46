"""Reads from a Dockerfile whether its image holds just the packages that the App lists.

See https://docs.docker.com/reference/dockerfile/.
"""

import re

from ..project.project import Project
from ..project.shell import simple_commands
from .manager import Manager
from .managers import MANAGERS

_INSTRUCTION = re.compile(r"^[ \t]*+(FROM|RUN|COPY)[ \t]++(?:--\S++\s++)*+(.*)", re.MULTILINE | re.IGNORECASE)
# These images bring no package that an App could import.
_BARE_IMAGE = re.compile(
    r"(?:docker\.io/)?(?:library/)?(?:node|python|oven/bun|nginx|caddy|alpine)(?:[:@].*)?"
)
# Each matches a command, less its flags, that installs from the list at the root.
_FROM_LIST = re.compile(
    r"(npm|pnpm|yarn|bun) (?:ci|i|install)|(yarn)|(uv) sync"
    r"|(?:python3? )?(pip)3? install (?:\./)?requirements\.txt"
)
# These install only tools, which an App does not import.
_ONLY_TOOLS = re.compile(
    r"(?:python3? )?pip3? install(?: (?:pip|setuptools|wheel|uv|gunicorn))++"
    r"|npm (?:i|install)(?: (?:npm|pnpm|yarn|bun|serve|pm2)(?:@\S++)?)++"
    r"|(?:apt|apt-get|apk) (?!.*\b(?:python3?|py3|node)-).*|(?:corepack|npx playwright) .*"
)
_MAY_INSTALL = re.compile(r"\b(?:install|add|i|link|sync|make|ln|mv|cp|tar|unzip|clone)\b|\.sh\b")
_LOOKS_ELSEWHERE = re.compile(r"PYTHONPATH|NODE_PATH|<<|^\s*+ADD\s|^\s*+(?:CMD|ENTRYPOINT).*install", re.M)
_RUNS_BUILD = re.compile(r"\b(?:npm|pnpm|yarn|bun)(?: run)? build(?![\w:-])")


def plain_installer(project: Project) -> Manager | None:
    """The manager with which the Dockerfile installs the App's list. None if it may install anything else."""
    text = _text(project)
    if _LOOKS_ELSEWHERE.search(text):
        return None
    stages: set[str] = set()
    sources: set[str] = set()
    commands: list[str] = []
    for word, rest in _INSTRUCTION.findall(text):
        words = rest.split() or [""]
        if word.upper() == "FROM":
            if words[0] not in stages and not _BARE_IMAGE.fullmatch(words[0]):
                return None
            stages.add(words[-1])
        elif word.upper() == "COPY":
            sources.update(words[:-1])
        elif (found := simple_commands(rest)) is None:
            return None
        else:
            commands += (" ".join(each for each in command if not each.startswith("-")) for command in found)
    managers: set[str] = set()
    for command in commands:
        if install := _FROM_LIST.fullmatch(command):
            managers.update(filter(None, install.groups()))
        elif _MAY_INSTALL.search(command) and not _ONLY_TOOLS.fullmatch(command):
            return None
    return MANAGERS[managers.pop()] if len(managers) == 1 and sources & {".", "./"} else None


def runs_build_script(project: Project) -> bool:
    return bool(_RUNS_BUILD.search(_text(project)))


def _text(project: Project) -> str:
    """The Dockerfile without comments, and with each instruction on one line."""
    text = project.script("Dockerfile").decode("utf-8-sig", errors="replace")
    return re.sub(r"\\[ \t]*+\r?\n", " ", re.sub(r"(?m)^[ \t]*+#.*\n?", "", text))

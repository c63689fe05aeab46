"""Follows a command, through package.json's scripts and shell scripts, to the App's own files."""

import json
import posixpath
import re
from typing import Any

from ..imports.graph import Graph
from ..syntax.javascript import language as javascript
from ..syntax.python import language as python
from ..syntax.work import spend
from .commands import Launch, launches, steps

_MAX_COMMANDS = 50
_OUTPUT = re.compile(r"(?<![^/])(?:dist|build|out|output|target|node_modules|venv|\.[^/]+)(?:/|\Z)")
_PLAIN_PATH = re.compile(r"(?!/|\.\.(?:/|\Z))[\w@+./ -]+")
_BRANCHES = re.compile(r"\|\||\(.*cd |\b(?:if|case|for|while|pushd|PYTHONPATH)\b")
_BUILD_SCRIPTS = ("build", "prebuild", "postbuild", "postinstall", "prepare")
_NEVER_INSTALLED = ("main", "app", "server", "wsgi", "asgi", "api", "src", "worker")
_FRAMEWORK_ENTRIES = javascript.FRAMEWORK_ENTRIES | python.FRAMEWORK_ENTRIES


def text_of(code: Graph, path: str) -> str:
    return code.script(path).decode("utf-8-sig", errors="replace")


def scripts_of(code: Graph, folder: str) -> dict[str, str]:
    """The commands under `scripts` in the folder's package.json, by name."""
    scripts = _package(code, folder).get("scripts")
    named = scripts.items() if isinstance(scripts, dict) else ()
    spend(len(named) // 4)
    return {name: command for name, command in named if isinstance(command, str)}


def packages_of(code: Graph, folder: str) -> set[str]:
    """The packages that the folder's package.json lists, for development or not."""
    lists = map(_package(code, folder).get, ("dependencies", "devDependencies"))
    return {name for listed in lists if isinstance(listed, dict) for name in listed}


def _package(code: Graph, folder: str) -> dict[str, Any]:
    path = _join(folder, "package.json")
    return (code.script(path) and code.parsed(path, _object)) or {}


def _object(data: bytes) -> dict[str, Any]:
    try:
        values = json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}


def _join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


class Trail:
    """Follows one process's command, and gathers the `entries`, `missing` and `named` of its `Process`."""

    def __init__(self, code: Graph) -> None:
        self._code = code
        self._followed: set[tuple[str, str]] = set()
        self.entries: set[str] = set()
        self.missing: set[str] = set()
        self.named: dict[str, str | None] = {}

    def follow(self, command: str, folder: str, sure: bool) -> bool:
        """Notes the files that a command starts in a folder, and returns whether `sure` still holds.

        `sure` says that everything so far was understood. Only then does an absent file count as missing.
        """
        if (command, folder) in self._followed or len(self._followed) >= _MAX_COMMANDS:
            return False
        self._followed.add((command, folder))
        parts = steps(command)
        sure = sure and parts is not None and not _BRANCHES.search(command)
        for launch in (launch for words in parts or () for launch in launches(words)):
            if launch.kind == "cd":
                folder = _join(folder, launch.name)
            else:
                # What is not understood may write the file that a later step starts.
                sure = self._take(launch, _join(folder, launch.folder), sure and launch.sure) and sure
        return sure

    def _take(self, launch: Launch, folder: str, sure: bool) -> bool:
        """Follows one thing that a command starts, and returns whether it was understood."""
        kind, name = launch.kind, launch.name
        if kind == "unknown" or not _PLAIN_PATH.fullmatch(folder):
            return False
        spend(100 + len(self._code.files) // 2)
        if kind == "shell":
            return self.follow(name, folder, sure)
        if kind in ("script", "bun") and name in (scripts := scripts_of(self._code, folder)):
            for script in filter(None, (scripts.get(f"pre{name}"), scripts[name])):
                sure = self.follow(script, folder, sure)
            return sure
        if kind == "framework":
            start = "" if folder == "." else re.escape(f"{folder}/")
            conventional = re.compile(f"{start}(?:{_FRAMEWORK_ENTRIES.get(name, '(?!)')})")
            self.entries.update(filter(conventional.fullmatch, self._code.files))
        elif kind in ("module", "main"):
            self._module(launch, folder, sure)
        elif kind != "script" and _PLAIN_PATH.fullmatch(path := _join(folder, name)):
            self._file(path, folder, kind != "file", sure)
        return kind not in ("script", "framework")

    def _file(self, path: str, folder: str, as_node: bool, sure: bool) -> None:
        """Notes the file that a path starts. With `as_node`, the path is completed as Node completes it."""
        if as_node and isinstance(main := _package(self._code, path).get("main"), str):
            main = _join(path, main)
            path = main if self._as_node(main) or not self._as_node(path) else path
        found = self._as_node(path) if as_node else self._first(path, _join(path, python.PACKAGE_MAIN))
        if _OUTPUT.search(path) or not _PLAIN_PATH.fullmatch(path):
            sources = (posixpath.normpath(_OUTPUT.sub(source, path, 1)) for source in ("src/", "./"))
            self.entries.update(filter(None, [next(filter(None, map(self._as_node, sources)), found)]))
            return
        if not found and as_node and self._is_built(path, folder):
            sure, found = False, self._as_node(_join("src", path.partition("/")[2] or path))
        self._note(path, found, javascript.DEFAULT_ENTRY if path == "." else path, sure)
        if found and found.endswith(".sh"):
            self.follow(text_of(self._code, found), folder, False)

    def _module(self, launch: Launch, folder: str, sure: bool) -> None:
        """Notes the file of a Python module, which is missing only if it cannot be an installed one."""
        if not all(part.isidentifier() for part in launch.name.split(".")):
            return
        stem, top = launch.name.replace(".", "/"), launch.name.partition(".")[0]
        inner = python.PACKAGE_MAIN if launch.kind == "main" else python.PACKAGE_INIT
        names = (stem + python.MODULE_SUFFIX, f"{stem}/{inner}")
        found = self._first(*(_join(folder, root, name) for root in ("", "src") for name in names))
        if not found and launch.kind == "module" and folder == ".":
            found = self._code.module_file(launch.name)
        own = top in _NEVER_INSTALLED or self._first(_join(folder, top, python.PACKAGE_INIT))
        # One that lies deeper may be installed from there.
        deeper = tuple(f"/{name}" for name in names)
        sure = (
            sure and not found and bool(own) and not any(path.endswith(deeper) for path in self._code.files)
        )
        package = self._first(_join(folder, stem, python.PACKAGE_INIT))
        self._note(f"{folder}:{launch.name}", found, _join(folder, names[bool(package)]), sure)

    def _note(self, name: str, found: str | None, wanted: str, sure: bool) -> None:
        """Records the file that was `found` for a name, or else the `wanted` file as missing."""
        self.named[name] = found
        if found:
            self.entries.add(found)
        elif sure and not self._first(*(wanted[: slash.start()] for slash in re.finditer("/", wanted))):
            self.missing.add(wanted)  # None of its folders is a link, behind which it could be.

    def _first(self, *paths: str) -> str | None:
        return next((path for path in paths if path in self._code.files), None)

    def _as_node(self, path: str) -> str | None:
        """The App's file that Node would start for this path, or the TypeScript that it is compiled from."""
        return self._first(*javascript.node_candidates(path))

    def _is_built(self, path: str, folder: str) -> bool:
        """Whether a build may write it: git ignores it, or there is a build and no sign that it is source."""
        if path.endswith(javascript.TYPED_SUFFIXES):
            return False
        spend(len(self._code.script(".gitignore")) // 16)
        ignored = {line.strip("/") for line in text_of(self._code, ".gitignore").split()}
        if ignored & {path, javascript.ALL_COMPILED, *path.split("/")}:
            return True
        scripts, parent = scripts_of(self._code, folder), posixpath.dirname(path)
        if not any(name in scripts for name in _BUILD_SCRIPTS):
            return False
        builds = " ".join(command for name, command in scripts.items() if name.startswith(_BUILD_SCRIPTS))
        beside = (file for file in self._code.files if posixpath.dirname(file) == parent)
        elsewhere = self._as_node(_join("src", posixpath.basename(path)))
        return posixpath.basename(path) in builds or bool(elsewhere) or not any(beside)

"""Finds the App's own files that a command starts, and those that it needs and lacks."""

import posixpath
import re

from ..imports.graph import Graph
from ..syntax.javascript import language as javascript
from ..syntax.python import language as python
from ..syntax.work import LOAD, RESOLUTION, WALK, spend
from ..tools.framework import Launch, Starts
from .deploy.steps import PLAIN_PATH, expand, package_in, text_of

_OUTPUT = re.compile(r"(?<![^/])(?:dist|build|out|output|target|node_modules|venv|\.[^/]+)(?:/|\Z)")
_BUILD_SCRIPTS = ("build", "prebuild", "postbuild", "postinstall", "prepare")
_NEVER_INSTALLED = ("main", "app", "server", "wsgi", "asgi", "api", "src", "worker")


def _join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


class StartedFiles:
    """Gathers the `entries`, `missing` and `named` of one command, as a `Process` has them."""

    def __init__(self, code: Graph) -> None:
        self._code = code
        self.entries: set[str] = set()
        self.missing: set[str] = set()
        self.named: dict[str, str | None] = {}

    def follow(self, command: str, folder: str = "", sure: bool = False) -> None:
        """Notes the files that a command starts in a folder.

        `sure` says that everything before it was understood. Only then does an absent file count as missing.
        """
        for visit in expand(self._code, command, folder):
            counts = not visit.context.is_in_shell_script
            if counts and not visit.context.is_direct:
                sure = False
            for launch in visit.launches:
                where = _join(visit.step.folder, launch.folder)
                # What is not understood may write the file that a later step starts.
                if not self._take(launch, where, sure and counts and launch.sure) and counts:
                    sure = False

    def _take(self, launch: Launch, folder: str, sure: bool) -> bool:
        """Notes one thing that a command starts, and returns whether it was understood."""
        if launch.kind in (Starts.UNKNOWN, Starts.SCRIPT) or not PLAIN_PATH.fullmatch(folder):
            return False
        spend(RESOLUTION)
        spend(WALK, len(self._code.files))
        if launch.kind is Starts.FRAMEWORK:
            start = "" if folder == "." else re.escape(f"{folder}/")
            self.entries.update(filter(re.compile(f"{start}(?:{launch.name})").fullmatch, self._code.files))
            return False
        if launch.kind in (Starts.MODULE, Starts.MAIN):
            self._module(launch, folder, sure)
        elif PLAIN_PATH.fullmatch(path := _join(folder, launch.name)):
            self._file(path, folder, launch.kind is not Starts.FILE, sure)
        return True

    def _file(self, path: str, folder: str, as_node: bool, sure: bool) -> None:
        """Notes the file that a path starts. With `as_node`, the path is completed as Node completes it."""
        if as_node and (main := package_in(self._code, path).main):
            main = _join(path, main)
            path = main if self._as_node(main) or not self._as_node(path) else path
        found = self._as_node(path) if as_node else self._first(path, _join(path, python.PACKAGE_MAIN))
        if _OUTPUT.search(path) or not PLAIN_PATH.fullmatch(path):
            sources = (posixpath.normpath(_OUTPUT.sub(source, path, 1)) for source in ("src/", "./"))
            self.entries.update(filter(None, [next(filter(None, map(self._as_node, sources)), found)]))
            return
        if not found and as_node and self._is_built(path, folder):
            sure, found = False, self._as_node(_join("src", path.partition("/")[2] or path))
        self._note(path, found, javascript.DEFAULT_ENTRY if path == "." else path, sure)

    def _module(self, launch: Launch, folder: str, sure: bool) -> None:
        """Notes the file of a Python module, which is missing only if it cannot be an installed one."""
        if not all(part.isidentifier() for part in launch.name.split(".")):
            return
        stem, top = launch.name.replace(".", "/"), launch.name.partition(".")[0]
        inner = python.PACKAGE_MAIN if launch.kind is Starts.MAIN else python.PACKAGE_INIT
        names = (stem + python.MODULE_SUFFIX, f"{stem}/{inner}")
        found = self._first(*(_join(folder, root, name) for root in ("", "src") for name in names))
        if not found and launch.kind is Starts.MODULE and folder == ".":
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
        spend(LOAD, len(self._code.script(".gitignore")))
        ignored = {line.strip("/") for line in text_of(self._code, ".gitignore").split()}
        if ignored & {path, javascript.ALL_COMPILED, *path.split("/")}:
            return True
        scripts, parent = package_in(self._code, folder).scripts, posixpath.dirname(path)
        if not any(name in scripts for name in _BUILD_SCRIPTS):
            return False
        builds = " ".join(command for name, command in scripts.items() if name.startswith(_BUILD_SCRIPTS))
        beside = (file for file in self._code.files if posixpath.dirname(file) == parent)
        elsewhere = self._as_node(_join("src", posixpath.basename(path)))
        return posixpath.basename(path) in builds or bool(elsewhere) or not any(beside)

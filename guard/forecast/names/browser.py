"""Decides whether anything could supply a name that a module of a page uses and does not declare."""

import re
from collections.abc import Iterator

from ...imports.graph import Graph
from ...model.lazy import lazy, lazy_regex
from ...project.roles import is_test
from ...syntax.names import NameFault
from ...syntax.work import LOAD, spend
from ...tools.globals import (
    BUNDLER_SETTINGS,
    DEFINES_NAMES,
    MAY_DEFINE_GLOBALS,
    SCRIPTS_WITHOUT_GLOBALS,
    may_be_ambient,
)
from ..deploy.loading import loading_of
from .clues import HOOK

_MODULES = (".js", ".jsx", ".mjs", ".ts", ".tsx", ".mts")
_PAGES = (".html", ".htm")
_SCRIPT_TAG = lazy_regex(rb"<script\b([^<>]{0,2000}+)", re.IGNORECASE)
_OWN_MODULE = lazy_regex(rb"(?s)(?!.*//).*\btype\W{1,4}module")
_ADDS_SCRIPT = lazy_regex(rb"""createElement\(\W?script|importScripts\(|\b(?:load|use|get)Script\(""")
_ADDRESS = lazy_regex(rb"""//[\w-]++\.[^\s"'`]++""")
_IS_MODULE = lazy_regex(rb"^(?:import|export)\b", re.MULTILINE)
_PACKAGE_WORD = lazy_regex(r"""['"]@?(\w++)""")


class Browser:
    """What the App's pages offer to the modules that they load."""

    def __init__(self, code: Graph) -> None:
        self._code = code

    def surely_lacks(self, fault: NameFault) -> bool:
        """Whether the file is part of a page, and nothing there could supply the name."""
        if not self._is_in_page(fault.path) or may_be_ambient(self._code, fault.name):
            return False
        if self._is_named(fault.name):
            return False
        return not self._foreign or self._is_no_foreign_name(fault)

    def _is_in_page(self, path: str) -> bool:
        code = self._code
        if not path.endswith(_MODULES) or not _IS_MODULE.search(code.data(path) or b""):
            return False
        if any(load.loader.bundles for load in loading_of(code).of(path)):
            return True
        return path in self._loaded_by_pages

    def _is_named(self, name: str) -> bool:
        """Whether an element's id, a classic script or a bundler's setting may be what the name means."""
        word = rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode())
        as_global = re.compile(rb"""(?:\bid ?= ?["']?|\b(?:window|globalThis)\??\.)%b(?![\w$-])""" % word)
        for path, data in self._bodies.items():
            if BUNDLER_SETTINGS.search(path):
                if DEFINES_NAMES.search(data) and (name.isupper() or re.search(word, data)):
                    return True
            elif name.encode() in data:
                spend(LOAD, len(data))
                if as_global.search(data) or re.search(word, _classic_code(path, data)):
                    return True
        return False

    def _is_no_foreign_name(self, fault: NameFault) -> bool:
        """Code that the guard cannot read may define any name, but hardly a hook or one that is imported."""
        if fault.name.lower().encode() in self._foreign:
            return False
        if package := _PACKAGE_WORD.search(fault.statement):
            return package[1].lower().encode() not in self._foreign
        is_ones_own = fault.clue not in ("", "lost_definition")
        is_for_components = HOOK.match(fault.name) or fault.name == "React" or fault.is_tag
        return is_ones_own or bool(is_for_components and b"react" not in self._foreign)

    @lazy
    def _loaded_by_pages(self) -> set[str]:
        """The files that the top page of each folder leads to, for a build that is not followed."""
        if any(path.endswith(_PAGES) for path in loading_of(self._code).files):
            return set()
        queue = [path for path in self._bodies if path.rpartition("/")[2] == "index.html"]
        seen = set(queue)
        for path in queue:
            for statement, _, target in self._code.edges(path):
                if target.runs and not statement.erased:
                    queue += [file for file in target.files if file not in seen]
                    seen.update(target.files)
        return seen

    @lazy
    def _bodies(self) -> dict[str, bytes]:
        paths = {*self._code.sources, *(path for path in self._code.files if path.endswith(_PAGES))}
        return {
            path: self._code.data(path) or b""
            for path in sorted(paths)
            if not is_test(path) and not path.endswith(".py")
        }

    @lazy
    def _foreign(self) -> bytes:
        """The addresses and names, in lower case, of the scripts that may define globals of their own."""
        found = (each for data in self._bodies.values() for each in _foreign_scripts(data))
        return b"\n".join(each for each in found if not SCRIPTS_WITHOUT_GLOBALS.search(each)).lower()


def _foreign_scripts(data: bytes) -> Iterator[bytes]:
    spend(LOAD, len(data))
    yield from (tag for tag in _SCRIPT_TAG.findall(data) if b"src" in tag and not _OWN_MODULE.match(tag))
    for found in MAY_DEFINE_GLOBALS.finditer(data):
        yield data[found.end() : found.end() + 100].partition(b"\n")[0]
    if _ADDS_SCRIPT.search(data):
        yield b"script"
        yield from _ADDRESS.findall(data)


def _classic_code(path: str, data: bytes) -> bytes:
    """The code in a file whose top-level names may be global: a page's scripts, or all of a plain script."""
    if path.endswith(_PAGES):
        parts = re.split(rb"(?i)<script\b", data)[1:]
        return b"\n".join(part.partition(b">")[2].partition(b"</script")[0] for part in parts)
    is_plain = path.endswith(".js") and not _IS_MODULE.search(data)
    is_served = not {"public", "static"}.isdisjoint(path.split("/"))
    return data if is_plain and (is_served or b"require(" not in data) else b""

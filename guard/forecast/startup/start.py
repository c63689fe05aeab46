"""Follows an App's start across its modules, and notes what it needs and where it listens."""

import re
from collections import ChainMap
from collections.abc import Collection
from typing import NamedTuple

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...syntax.javascript import terms as from_javascript
from ...syntax.language import Language
from ...syntax.program import UNKNOWN, Term
from ...syntax.python import terms as from_python
from ...syntax.work import LOAD, spend
from ...tools.calls import ServesByOptions
from ...tools.variables import ENV_FILE
from ..deploy.loading import loading_of
from .libraries import result_of
from .process import Process, TooLongError
from .values import Known, Object, Value
from .walker import Mode, Walker

_DEFAULT_EXPORT = ServesByOptions("hostname")
# Only a file with one of these words can need a variable or start a server by itself.
_MATTERS = lazy_regex(rb"(?i)env|settings|config|listen|serve|\.run\(")
_SETS = lazy_regex(
    rb"""(?:\benv\.|\benv(?:iron)?\[["'])(\w++)(?:["']\])?\s*+(?:\|\||\?\?)?=(?!=)|\b(?:setdefault|putenv)\(\s*+["'](\w++)"""
)
_SETS_ANY = lazy_regex(
    rb"environ\.(?:update|setdefault)\(\s*+[^\"'\s]|assign\(\s*+process\.env|\benv(?:iron)?\[\w++\]\s*+[|?]*+=(?!=)"
)


def _translate(data: bytes, language: Language) -> Term:
    return from_javascript.translate(data, language) if language.script else from_python.translate(data)


class _Traits(NamedTuple):
    """Whether a file `matters` to the start, and the variables that it `sets`. `*` stands for any."""

    matters: bool = False
    sets: tuple[str, ...] = ()


def _traits(data: bytes, _: Language) -> _Traits:
    if not _MATTERS.search(data):
        return _Traits()
    names = tuple((one or other).decode().upper() for one, other in _SETS.findall(data))
    return _Traits(True, (*names, "*") if _SETS_ANY.search(data) else names)


def _set_outside(code: Graph) -> set[str]:
    """The variables that a command or an env file of the App sets. `*` stands for any."""
    loading = loading_of(code)
    texts = [" ".join(step.setup + step.words) for step in (*loading.build, *loading.start)]
    for path in code.files:
        if ("env" in path or ".ini" in path) and ENV_FILE.search(path):
            data = code.data(path)
            texts.append("*=" if data is None else data.decode(errors="replace"))
    return {name.upper() for text in texts for name in re.findall(r"(?<!\w)(\w++|\*)\s*+[=:]", text)}


class Start(Process):
    """What the build and the start surely do, if the App has just the Secrets with these names."""

    def __init__(self, code: Graph, secrets: Collection[str]) -> None:
        self._modules: dict[str, Object] = {}
        run = loading_of(code).running
        traits = {path: code.analysis(path, _traits, walks=False) or _Traits() for path in run}
        super().__init__(code, secrets, _set_outside(code).union(*(each.sets for each in traits.values())))
        try:
            for path in run:
                if traits[path].matters:
                    self.module(path)
            self._serve_default_export()
        except (TooLongError, RecursionError):
            self.listeners.clear()

    def _serve_default_export(self) -> None:
        """A runtime may serve what the file that it starts exports by default, if that has a `fetch`."""
        for path in (
            path for path, load in loading_of(self._code).entries if load.loader.serves_default_export
        ):
            served = self.looked_up(self.module(path).fields.get("default"))
            at = (self._code.data(path) or b"").find(b"export default")
            if isinstance(served, Object) and served.is_whole and "fetch" in served.fields:
                port, host = map(served.fields.get, ("port", _DEFAULT_EXPORT.host_key))
                self.listens(path, at, port, host, _DEFAULT_EXPORT)
            elif at >= 0:
                self.listens(path, at, None, None)

    def module(self, path: str) -> Object:
        """What a module exports, once its top level, and the functions that the server calls, are walked."""
        if path in self._modules:
            return self._modules[path]
        loads = [load for load in loading_of(self._code).of(path) if load.runs]
        calls = [name for load in loads for name in load.calls]
        exports = self._modules[path] = Object()
        module = Object({"exports": exports})
        if path.endswith(".py"):
            exports.fields["__name__"] = Known("__main__" if "__main__" in calls else path)
            names = ChainMap(exports.fields)
        else:
            names = ChainMap({"module": module, "exports": exports})
        walker = Walker(self, result_of, path, names, Mode(guarded=not loads))
        walker.run(self._code.analysis(path, _translate) or UNKNOWN)
        for function in filter(None, map(exports.fields.get, calls)):
            walker.invoke(function, (), Object(), 0)
        replaced = module.fields.get("exports")
        self._modules[path] = exports if replaced is exports else Object({"=": replaced})
        return self._modules[path]

    def imported(self, path: str, specifier: str, name: str) -> Value:
        spend(LOAD, len(self._code.edges(path)))
        edges = [edge for edge in self._code.edges(path) if edge.statement.specifier == specifier]
        files = list(dict.fromkeys(file for edge in edges for file in edge.target.files))
        if any(edge.target.reason for edge in edges):
            return None
        is_whole = name in ("", "require")
        if not files:
            origin = specifier.removeprefix("node:") + ("" if is_whole or name == "default" else f".{name}")
            return Object(origin=origin)
        if path.endswith(".py"):
            inner = [file for file in files if f"/{file}".endswith((f"/{name}.py", f"/{name}/__init__.py"))]
            stem = "/" + specifier.lstrip(".").replace(".", "/")
            outer = [file for file in files if f"/{file}".endswith((f"{stem}.py", f"{stem}/__init__.py"))]
            files, is_whole = outer or inner, is_whole or not outer
        if len(files) != 1:
            return None
        module = self.module(files[0])
        whole = self.looked_up(module.fields["="]) if "=" in module.fields else module
        if is_whole or (name == "default" and whole is not module):
            return whole
        return whole.fields.get(name) if isinstance(whole, Object) else None

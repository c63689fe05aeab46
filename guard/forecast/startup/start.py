"""Follows an App's start across its modules, and notes what it needs and where it listens."""

import re
from collections import ChainMap
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...syntax.javascript import terms as from_javascript
from ...syntax.language import Language
from ...syntax.program import UNKNOWN, Term
from ...syntax.python import terms as from_python
from ...syntax.work import spend
from ..deploy.loading import loading_of
from . import libraries
from .values import Function, Imported, Items, Known, Thing, Value, Variable, constant_of
from .walker import Mode, Walker

if TYPE_CHECKING:
    from ...imports.graph import Graph

_MAX_STEPS = 50_000
_ENVIRONMENTS = ("process.env", "Bun.env", "os.environ")
# Only a file with one of these words can need a variable or start a server by itself.
_MATTERS = re.compile(rb"(?i)env|settings|config|listen|serve|\.run\(")
# The platform, the container or a runtime may set these.
_PROVIDED = re.compile(
    r"(?i)BASEMODO_.*|(?:NODE|BUN|NPM|YARN|PNPM|PYTHON|UV|VIRTUAL|LC)_?\w*|PATH|HOME|HOSTNAME|USER|PWD|LANG|TZ|CI|TERM|SHELL|TMPDIR|SERVER_SOFTWARE"
)
_ENV_FILE = re.compile(
    r"(?<![^/])(?:\.(?:flask)?env(?:\.(?!example|sample|template|dist)[^/]*)?|[^/]+\.env|settings\.ini)\Z"
)
_SETS = re.compile(
    rb"""(?:\benv\.|\benv(?:iron)?\[["'])(\w++)(?:["']\])?\s*+(?:\|\||\?\?)?=(?!=)|\b(?:setdefault|putenv)\(\s*+["'](\w++)"""
)
_SETS_ANY = re.compile(
    rb"environ\.(?:update|setdefault)\(\s*+[^\"'\s]|assign\(\s*+process\.env|\benv(?:iron)?\[\w++\]\s*+[|?]*+=(?!=)"
)


class Need(NamedTuple):
    """Loading fails at this place, with this `error` of the Deploy, unless one of the `names` is set."""

    names: tuple[str, ...]
    path: str
    offset: int
    error: str


class Listener(NamedTuple):
    """A server that is started at this place. A `port` or `host` that is not a known constant is None.

    They have these values only while the variables in `unset` are not set.
    """

    path: str
    offset: int
    port: int | None
    host: str | None
    unset: frozenset[str] = frozenset()


class _TooLongError(Exception):
    """The start takes more steps than the guard spends on it."""


def _translate(data: bytes, language: Language) -> Term:
    return from_javascript.translate(data, language) if language.script else from_python.translate(data)


def _traits(data: bytes, _: Language) -> tuple[bool, tuple[str, ...]]:
    """Whether a file matters to the start, and the variables that it sets. `*` stands for any."""
    if not _MATTERS.search(data):
        return False, ()
    names = [(one or other).decode().upper() for one, other in _SETS.findall(data)]
    return True, (*names, *["*"] * bool(_SETS_ANY.search(data)))


class Start:
    """What the build and the start surely do, if the App has just the Secrets with these `names`."""

    def __init__(self, code: "Graph", names: Collection[str]) -> None:
        self.needs: list[Need] = []
        self.listeners: list[Listener] = []
        self._code, self._steps = code, _MAX_STEPS
        self._modules: dict[str, Thing] = {}
        run = [path for path, loads in loading_of(code).files.items() if any(load.runs for load in loads)]
        traits = {path: code.analysis(path, _traits, walks=False) or (False, ()) for path in run}
        self._set = {*map(str.upper, names), "PORT"}
        self._may_be_set = {name for _, names in traits.values() for name in names} | self._set_outside()
        try:
            for path in (path for path in run if traits[path][0]):
                self.module(path)
            self._serve_default_export()
        except (_TooLongError, RecursionError):
            self.listeners.clear()

    def _set_outside(self) -> set[str]:
        """The variables that a command or an env file of the App sets. `*` stands for any."""
        code = self._code
        texts = [
            " ".join(step.setup + step.words) for step in (*loading_of(code).build, *loading_of(code).start)
        ]
        for path in filter(
            _ENV_FILE.search, (path for path in code.files if "env" in path or ".ini" in path)
        ):
            data = code.data(path)
            texts.append("*=" if data is None else data.decode(errors="replace"))
        return {name.upper() for text in texts for name in re.findall(r"(?<!\w)(\w++|\*)\s*+[=:]", text)}

    def _serve_default_export(self) -> None:
        """Bun serves what the file that it starts exports by default, if that has a `fetch`."""
        for path in (path for path, load in loading_of(self._code).entries if load.tool == "bun"):
            served = self.looked_up(self.module(path).fields.get("default"))
            at = (self._code.data(path) or b"").find(b"export default")
            if isinstance(served, Thing) and served.is_whole and "fetch" in served.fields:
                self.listens(path, at, served.fields.get("port"), served.fields.get("hostname"))
            elif at >= 0:
                self.listens(path, at, None, None)

    def spend(self) -> None:
        spend(3)
        self._steps -= 1
        if self._steps < 0:
            raise _TooLongError

    def module(self, path: str) -> Thing:
        """What a module exports, once its top level, and the functions that the server calls, are walked."""
        if path in self._modules:
            return self._modules[path]
        loads = [load for load in loading_of(self._code).of(path) if load.runs]
        calls = [name for load in loads for name in load.calls]
        exports = self._modules[path] = Thing()
        module = Thing({"exports": exports})
        if path.endswith(".py"):
            exports.fields["__name__"] = Known("__main__" if "__main__" in calls else path)
            names = ChainMap(exports.fields)
        else:
            names = ChainMap({"module": module, "exports": exports})
        walker = Walker(self, path, names, Mode(guarded=not loads))
        walker.run(self._code.analysis(path, _translate) or UNKNOWN)
        for function in filter(None, map(exports.fields.get, calls)):
            self.called(walker, None, None, function, (), Thing(), 0)
        replaced = module.fields.get("exports")
        self._modules[path] = exports if replaced is exports else Thing({"=": replaced})
        return self._modules[path]

    def looked_up(self, value: Value) -> Value:
        while isinstance(value, Imported):
            self.spend()
            value = self._import(*value)
        return value

    def _import(self, path: str, specifier: str, name: str) -> Value:
        spend(len(self._code.edges(path)) // 8)
        edges = [edge for edge in self._code.edges(path) if edge.statement.specifier == specifier]
        files = list(dict.fromkeys(file for edge in edges for file in edge.target.files))
        if any(edge.target.reason for edge in edges):
            return None
        is_whole = name in ("", "require")
        if not files:
            origin = specifier.removeprefix("node:") + ("" if is_whole or name == "default" else f".{name}")
            return Thing(origin=origin)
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
        return whole.fields.get(name) if isinstance(whole, Thing) else None

    def is_environment(self, value: Value) -> bool:
        return isinstance(value, Thing) and value.origin in _ENVIRONMENTS

    def is_port(self, value: Value) -> bool:
        return value == Variable("PORT")

    def variable(self, name: object) -> Value:
        """The value of an environment variable."""
        if not isinstance(name, str):
            return None
        if name.upper() in self._set:
            return Variable(name)
        is_unknown = _PROVIDED.fullmatch(name) or self._may_be_set & {"*", name.upper()}
        return None if is_unknown else Known(None, frozenset([name]))

    def field(self, walker: Walker, owner: Value, key: Value, at: int, how: str) -> Value:
        """The value of `owner.key` or `owner[key]`."""
        name = constant_of(key)
        if isinstance(owner, Known) and owner.value is None and how != "optional":
            self.fails(walker, owner.unset, at)
        if isinstance(owner, Items) and name == "length" and owner.values is not None:
            return Known(len(owner.values), owner.unset)
        if not isinstance(owner, Thing) or not isinstance(name, str):
            return None
        if self.is_environment(owner) and (owner.origin, how) != ("os.environ", "attribute"):
            value = self.variable(name) if name.upper() == name else None
            if how == "item" and isinstance(value, Known):
                self.fails(walker, value.unset, at)
                return None
            return value
        if name not in owner.fields and owner.origin and how != "item":
            owner.fields[name] = Thing(origin=f"{owner.origin}.{name}"[:200], arguments=owner.arguments)
        return owner.fields.get(name)

    def called(
        self,
        walker: Walker,
        owner: Value,
        method: object,
        function: Value,
        arguments: Sequence[Value],
        named: Thing,
        at: int,
    ) -> Value:
        """The value of a call. `owner` and `method` are given where the function is a field."""
        function = self.looked_up(function)
        if isinstance(function, Function):
            return walker.apply(function, tuple(arguments), named)
        origin = function.origin if isinstance(function, Thing) else ""
        call = libraries.Call(walker, owner, str(method), function, origin, tuple(arguments), named, at)
        return libraries.result_of(call)

    def may_change(self, value: Value) -> None:
        if isinstance(value, Thing):
            value.forget()
        elif isinstance(value, Items):
            value.values = None

    def fails(self, walker: Walker, unset: frozenset[str], at: int, path: str = "") -> None:
        """Notes an error, if it surely comes, is not caught, and is new and due to unset variables."""
        path = path or walker.path
        spend(len(self.needs) // 4)
        is_new = not any(name in unset for need in self.needs for name in need.names)
        errors = [load.error for load in loading_of(self._code).of(path) if load.runs]
        if unset and is_new and errors and walker.is_sure and not walker.mode.guarded:
            self.needs.append(Need(tuple(sorted(unset)), path, at, errors[0]))

    def listens(self, path: str, at: int, port: Value, host: Value) -> None:
        port, host = self.looked_up(port), self.looked_up(host)
        number, name = str(constant_of(port)), constant_of(host)
        unset = frozenset().union(*(each.unset for each in (port, host) if isinstance(each, Known)))
        fixed = int(number) if number.isdecimal() and len(number) < 6 else None
        self.listeners.append(Listener(path, at, fixed, name if isinstance(name, str) else None, unset))

"""What the calls of runtimes and well-known libraries do to a start. Any other call's value is unknown."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...syntax.work import spend
from .values import Function, Items, Known, Thing, Value, constant_of, truth, unset_behind
from .walker import Walker

_LOCALHOST = Known("localhost")


class Call(NamedTuple):
    """A call of a `function` that is not the App's own. For a method, `owner` is its object."""

    walker: Walker
    owner: Value
    method: str
    function: Value
    origin: str
    arguments: tuple[Value, ...]
    named: Thing
    at: int

    def argument(self, index: int, name: str = "", default: Value = None) -> Value:
        """The argument at a place or under a name. It is unknown if arguments are spread."""
        if index < len(self.arguments):
            return self.walker.start.looked_up(self.arguments[index])
        return option(self.walker, self.named, name, default)


def option(walker: Walker, options: Value, name: str, default: Value = None) -> Value:
    """A field of an object of options, or the default if the object surely lacks it."""
    if not isinstance(options, Thing):
        return None
    return walker.start.looked_up(options.fields.get(name, default if options.is_whole else None))


def result_of(call: Call) -> Value:
    if isinstance(call.owner, Items):
        return _of_list(call, call.owner)
    if isinstance(call.function, Thing) and call.function.requires:
        _settings(call, call.function)
    known = _KNOWN.fullmatch(call.origin)
    return _HANDLERS[known.lastindex - 1][1](call) if known and known.lastindex else _unknown(call)


def _unknown(call: Call) -> Value:
    """It may change its object, and may call back a function that starts the server."""
    call.walker.start.may_change(call.owner)
    for argument in call.arguments:
        if isinstance(argument, Function) and argument.listens:
            call.walker.apply(argument, (), Thing(), sure=False)
    return Thing(origin=f"{call.origin}()", arguments=call.arguments) if call.origin else None


def _of_list(call: Call, items: Items) -> Value:
    function, walker = call.argument(0), call.walker
    if items.values is not None and call.method in ("filter", "forEach") and isinstance(function, Function):
        tests = [
            (item, walker.apply(function, (item, None, None), Thing(is_whole=True)))
            for item in list(items.values)
        ]
        # An item whose test is unknown is left out, so only a list that is not empty says anything.
        kept = [(item, test) for item, test in tests if truth(test)]
        return Items([item for item, _ in kept], unset_behind(*(test for _, test in kept))) if kept else None
    if items.values is not None and call.method in ("push", "append") and walker.is_sure:
        items.values.append(function)
        items.unset |= walker.mode.unset
    else:
        items.values = None
    return None


def _require(call: Call, name: object, at: int, path: str = "") -> Value:
    value = call.walker.start.variable(name)
    if isinstance(value, Known):
        call.walker.start.fails(call.walker, value.unset, at, path)
        return None
    return value


def _settings(call: Call, settings: Thing) -> None:
    if call.named.is_whole and not call.named.fields:
        spend(3 * len(settings.requires))
        for name, path, at in settings.requires:
            _require(call, name.upper(), at, path)


def _getenv(call: Call) -> Value:
    value = call.walker.start.variable(constant_of(call.argument(0, "key")))
    if not isinstance(value, Known):
        return value
    default = call.argument(1, "default", Known(None))
    return Known(default.value, default.unset | value.unset) if isinstance(default, Known) else None


def _required_setting(call: Call) -> Value:
    """Without a default, python-decouple and django-environ raise for a variable that is not set."""
    schemes = isinstance(call.function, Thing) and call.function.arguments
    has_default = call.arguments[1:] or "default" in call.named.fields or not call.named.is_whole
    return None if schemes or has_default else _require(call, constant_of(call.argument(0)), call.at)


def _environ(call: Call) -> Value:
    """The keywords of django-environ's `Env` give defaults, so they are kept as its arguments."""
    return Thing(origin=f"{call.origin}()", arguments=tuple(call.named.fields.values()))


def _zod(call: Call) -> Value:
    shape = call.function.arguments[:1] if isinstance(call.function, Thing) else ()
    if not (shape and isinstance(shape[0], Thing) and call.walker.start.is_environment(call.argument(0))):
        return None
    spend(3 * len(shape[0].fields))
    required = [
        name
        for name, each in shape[0].fields.items()
        if isinstance(each, Thing) and _ZOD_TEXT.fullmatch(each.origin)
    ]
    if call.method == "parse":
        for name in required:
            _require(call, name, call.at)
        return None
    unset = [value for name in required if isinstance(value := call.walker.start.variable(name), Known)]
    return Thing({"success": Known(False, unset_behind(*unset[:1]))}) if unset else None


def _convert(call: Call) -> Value:
    """A number is kept as it is, since all that matters of it is which port it names."""
    value = call.argument(0)
    is_nothing = isinstance(value, Known) and value.value is None
    if is_nothing and call.origin in ("int", "float"):
        _needs_value(call)
        return None
    return None if isinstance(value, Known) and not str(value.value).isdecimal() and not is_nothing else value


def _needs_value(call: Call) -> None:
    if isinstance(value := call.argument(0), Known) and value.value is None:
        call.walker.start.fails(call.walker, value.unset, call.at)


def _exit(call: Call) -> None:
    walker = call.walker
    outer, walker.mode = (
        walker.mode,
        replace(walker.mode, guarded=walker.mode.guarded and "process" not in call.origin),
    )
    walker.fail(call.at)
    walker.mode = outer


def _assign(call: Call) -> None:
    call.walker.start.may_change(call.argument(0))


def _from_object(call: Call) -> None:
    source = call.argument(0)
    call.walker.start.may_change(call.owner)
    if isinstance(call.owner, Thing) and isinstance(source, Thing) and call.walker.is_sure:
        spend(len(source.fields) // 2)
        call.owner.fields.update(source.fields)


def _node_listen(call: Call) -> Value:
    walker, first = call.walker, call.argument(0)
    # Fastify alone listens on localhost unless it is told otherwise.
    host = _LOCALHOST if call.origin.startswith("fastify") else None
    if isinstance(first, Thing):
        walker.start.listens(
            walker.path, call.at, option(walker, first, "port"), option(walker, first, "host", host)
        )
    else:
        walker.start.listens(walker.path, call.at, first, call.argument(1))
    return None


def _serve(call: Call) -> None:
    walker, options = call.walker, call.argument(0)
    walker.start.listens(
        walker.path, call.at, option(walker, options, "port"), option(walker, options, "hostname")
    )


def _python_run(call: Call) -> None:
    is_flask = call.origin.startswith("flask")
    host = call.argument(0 if is_flask else 9, "host", Known("127.0.0.1"))
    port = call.argument(1 if is_flask else 9, "port", Known(5000 if is_flask else 8000))
    call.walker.start.listens(call.walker.path, call.at, port, host)


_ZOD_TEXT = re.compile(
    r"zod(?:\.z)?\.(?:string|url|email)\(\)(?:\.(?:min|max|url|email|length|startsWith|trim)\(\))*"
)
_HANDLERS: tuple[tuple[str, Callable[[Call], Value]], ...] = (
    (r"os\.getenv|os\.environ\.get", _getenv),
    (r"decouple\.config|environ\.Env\(\)(?:\.(?:str|int|bool|list))?", _required_setting),
    (r"environ\.Env", _environ),
    (r"zod(?:\.z)?\.object\(\)\.(?:parse|safeParse)", _zod),
    (r"Number|parseInt|Number\.parseInt|int|float", _convert),
    (r"Object\.freeze", lambda call: call.argument(0)),
    (r"Object\.assign", _assign),
    (r"URL|JSON\.parse|Buffer\.from|json\.loads|pathlib\.Path|sqlalchemy\.create_engine", _needs_value),
    (r"process\.exit|sys\.exit", _exit),
    (r"flask\.Flask\(\)\.config\.from_object", _from_object),
    (r"(?:express|koa|fastify(?:\.fastify)?|https?\.createServer)\(\)\.listen", _node_listen),
    (r"Bun\.serve|bun\.serve|@hono/node-server\.serve", _serve),
    (r"flask\.Flask\(\)\.run|uvicorn\.run", _python_run),
)
_KNOWN = re.compile("|".join(f"({pattern})" for pattern, _ in _HANDLERS))

"""Walks through the terms of one module or function, keeping what is sure and forgetting the rest."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...model.frozen import frozen
from ...syntax.program import NOTHING, UNKNOWN, Term
from ...syntax.work import WALK, spend
from ...tools import cpython
from ...tools.variables import SETTINGS_BASE
from .process import Process
from .values import (
    Function,
    Imported,
    Items,
    Known,
    Object,
    Value,
    Variable,
    constant_of,
    is_environment,
    may_change,
    truth,
    unset_behind,
)

Pairs = tuple[tuple[str | None, Term], ...]


@frozen()
class Mode:
    """How the code at hand is reached. It is not `sure` in a branch whose condition is unknown.

    An error in `guarded` code may be caught. `unset` holds the variables whose absence led here.
    """

    sure: bool = True
    guarded: bool = False
    unset: frozenset[str] = frozenset()


class _ReturnError(Exception):
    """Carries the value of a `return` to its call."""

    def __init__(self, value: Value) -> None:
        self.value = value


class Call(NamedTuple):
    """A call of a `function` that is not the App's own. For a method, `owner` is its object."""

    walker: "Walker"
    owner: Value
    method: str
    function: Value
    arguments: tuple[Value, ...]
    named: Object
    at: int

    @property
    def origin(self) -> str:
        return self.function.origin if isinstance(self.function, Object) else ""

    def argument(self, index: int, name: str = "", default: Value = None) -> Value:
        """The argument at a place or under a name. It is unknown if arguments are spread."""
        if index < len(self.arguments):
            return self.walker.process.looked_up(self.arguments[index])
        return self.walker.option(self.named, name, default)


class Walker:
    """Each method from `constant` on walks the term of its name, and gives that term's value.

    `library` gives the result of a call that is not the App's own.
    """

    def __init__(
        self,
        process: Process,
        library: Callable[[Call], Value],
        path: str,
        names: ChainMap[str, Value],
        mode: Mode,
    ) -> None:
        self.process, self._library = process, library
        self.path, self.names, self.mode = path, names, mode
        # Once it may have returned, nothing more in a function is sure to run.
        self._may_have_left = False

    @property
    def is_sure(self) -> bool:
        return self.mode.sure and not self._may_have_left

    def run(self, body: Term) -> Value:
        """Walks a whole module or function, and gives what it returns."""
        try:
            self.walk(body)
        except _ReturnError as returned:
            return returned.value
        return None

    def walk(self, term: Term) -> Value:
        self.process.spend()
        value: Value = getattr(self, term[0])(*term[1:])
        return value

    def value(self, term: Term) -> Value:
        """As `walk`, with an imported name looked up."""
        return self.process.looked_up(self.walk(term))

    def field(self, owner: Value, key: Value, at: int, how: str) -> Value:
        """The value of `owner.key` or `owner[key]`."""
        name = constant_of(key)
        if isinstance(owner, Known) and owner.value is None and how != "optional":
            self.fails(owner.unset, at)
        if isinstance(owner, Items) and name == "length" and owner.values is not None:
            return Known(len(owner.values), owner.unset)
        if not isinstance(owner, Object) or not isinstance(name, str):
            return None
        if is_environment(owner) and (owner.origin, how) != (cpython.ENVIRONMENT, "attribute"):
            value = self.process.variable(name) if name.upper() == name else None
            if how == "item" and isinstance(value, Known):
                self.fails(value.unset, at)
                return None
            return value
        if name not in owner.fields and owner.origin and how != "item":
            owner.fields[name] = Object(origin=f"{owner.origin}.{name}"[:200], arguments=owner.arguments)
        return owner.fields.get(name)

    def option(self, options: Value, name: str, default: Value = None) -> Value:
        """A field of an object of options, or the default if the object surely lacks it."""
        if not isinstance(options, Object):
            return None
        return self.process.looked_up(options.fields.get(name, default if options.is_whole else None))

    def fails(self, unset: frozenset[str], at: int, path: str = "") -> None:
        """Notes an error for lack of these variables, if it surely comes and is not caught."""
        if self.is_sure and not self.mode.guarded:
            self.process.fails(path or self.path, at, unset)

    def invoke(
        self,
        function: Value,
        arguments: tuple[Value, ...],
        named: Object,
        at: int,
        owner: Value = None,
        method: str = "",
    ) -> Value:
        """The value of a call. `owner` and `method` are given where the function is a field."""
        function = self.process.looked_up(function)
        if isinstance(function, Function):
            return self.apply(function, arguments, named)
        return self._library(Call(self, owner, method, function, arguments, named, at))

    def apply(
        self, function: Function, arguments: tuple[Value, ...], named: Object, sure: bool = True
    ) -> Value:
        """Calls one of the App's own functions."""
        mode = replace(self.mode, sure=self.is_sure and sure)
        inner = Walker(self.process, self._library, function.path, function.names.new_child(), mode)
        spend(WALK, len(function.parameters))
        is_aligned = named.is_whole
        for index, (name, default) in enumerate(function.parameters):
            is_aligned = is_aligned and not name.startswith("*")
            if not is_aligned:
                inner.names[name.lstrip("*")] = None
            elif index >= len(arguments):
                inner.names[name] = named.fields[name] if name in named.fields else inner.walk(default)
            else:
                given = arguments[index]
                # JavaScript takes the default for `undefined`, and Python does not for None.
                has_default = default not in (UNKNOWN, NOTHING)
                is_nothing = isinstance(given, Known) and given.value is None
                inner.names[name] = None if has_default and is_nothing else given
        return inner.run(function.body)

    def constant(self, value: object) -> Value:
        return Known(value)

    def name(self, name: str) -> Value:
        return self.names[name] if name in self.names else Object(origin=name)

    def imported(self, specifier: str, name: str) -> Value:
        return Imported(self.path, specifier, name)

    def do(self, *terms: Term) -> None:
        for term in terms:
            self.walk(term)

    def scoped(self, body: Term) -> None:
        outer, self.names = self.names, self.names.new_child()
        try:
            self.walk(body)
        finally:
            self.names = outer

    def maybe(self, body: Term) -> None:
        self._in_mode(replace(self.mode, sure=False), body)

    def guarded(self, body: Term) -> None:
        self._in_mode(replace(self.mode, guarded=True), body)

    def _in_mode(self, mode: Mode, body: Term) -> Value:
        outer, self.mode = self.mode, mode
        try:
            return self.walk(body)
        finally:
            self.mode = outer

    def bind(self, name: str, term: Term) -> None:
        value = self.walk(term)
        self.names[name] = value if self.is_sure or name not in self.names.maps[0] else None

    def forget(self) -> None:
        """A star import may replace any value, though hardly a library's module."""
        spend(WALK, len(self.names.maps[0]))
        kept = {name: value for name, value in self.names.maps[0].items() if isinstance(value, Imported)}
        self.names.maps[0].update(dict.fromkeys(self.names.maps[0].keys() - kept.keys() - {"__name__"}))

    def put(self, owner: Term, key: Term, term: Term) -> None:
        value, thing, name = self.walk(term), self.value(owner), constant_of(self.value(key))
        if isinstance(thing, Object) and isinstance(name, str):
            thing.fields[name] = value if self.is_sure else None
        else:
            may_change(thing)

    def get(self, owner: Term, key: Term, at: int, how: str) -> Value:
        return self.field(self.value(owner), self.value(key), at, how)

    def object(self, pairs: Pairs) -> Object:
        thing = Object(is_whole=True)
        for key, term in pairs:
            if key is not None:
                thing.fields[key] = self.walk(term)
            elif isinstance(spread := self.value(term), Object) and spread.is_whole:
                spend(WALK, len(spread.fields))
                thing.fields.update(spread.fields)
            else:
                thing.forget()
        return thing

    def items(self, *terms: Term) -> Value:
        return Items([self.walk(term) for term in terms])

    def function(self, parameters: tuple[tuple[str, Term], ...], body: Term, listens: bool) -> Value:
        return Function(parameters, body, listens, self.names, self.path)

    def namespace(self, bases: tuple[Term, ...], body: Term, required: tuple[tuple[str, int], ...]) -> Value:
        """A Python class."""
        origins = [base.origin if isinstance(base, Object) else "" for base in map(self.value, bases)]
        self.names = inner = self.names.new_child()
        self.walk(body)
        self.names = inner.parents
        is_settings = origins == [SETTINGS_BASE]
        requires = tuple((name, self.path, at) for name, at in required if is_settings)
        return Object(
            {k: v for k, v in inner.maps[0].items() if not isinstance(v, Function)}, requires=requires
        )

    def call(self, callee: Term, arguments: tuple[Term, ...], named: Pairs, at: int) -> Value:
        owner, method = None, None
        if callee[0] == "get":
            owner, key = self.value(callee[1]), self.value(callee[2])
            function, method = self.field(owner, key, *callee[3:]), constant_of(key)
        else:
            function = self.walk(callee)
        values, keywords = tuple(map(self.walk, arguments)), self.object(named)
        return self.invoke(function, values, keywords, at, owner, str(method))

    def give(self, term: Term) -> None:
        value = self.walk(term)
        if self.is_sure:
            raise _ReturnError(value)
        self._may_have_left = True

    def fail(self, at: int) -> None:
        self.fails(self.mode.unset, at)

    def branch(self, condition: Term, then: Term, otherwise: Term) -> Value:
        decided = self.value(condition)
        if (taken := truth(decided)) is None:
            self.maybe(("do", then, otherwise))
            return None
        unset = unset_behind(decided)
        value = self._in_mode(replace(self.mode, unset=self.mode.unset | unset), then if taken else otherwise)
        return Known(value.value, value.unset | unset) if isinstance(value, Known) else value

    def loop(self, name: str, items: Term, body: Term) -> None:
        listed = self.value(items)
        if not isinstance(listed, Items) or listed.values is None:
            self.names[name] = None
            self.maybe(body)
            return
        for self.names[name] in list(listed.values):
            self.walk(body)

    def choose(self, operator: str, first: Term, *rest: Term) -> Value:
        """Python's and JavaScript's `or` and `and`, and JavaScript's `??` as `otherwise`."""
        if not rest:
            return self.walk(first)
        value, others = self.value(first), ("choose", operator, *rest)
        taken = truth(value)
        if taken is None:
            self.maybe(others)
            return value if operator != "and" and value == Variable("PORT") else None
        goes_on = {"or": not taken, "and": taken, "otherwise": constant_of(value) is None}[operator]
        return self.branch(("given", Known(True, unset_behind(value))), others, others) if goes_on else value

    def given(self, value: Value) -> Value:
        return value

    def negate(self, term: Term) -> Value:
        value = self.value(term)
        return None if truth(value) is None else Known(not truth(value), unset_behind(value))

    def equal(self, left: Term, right: Term) -> Value:
        one, other = self.value(left), self.value(right)
        if not isinstance(one, Known) or not isinstance(other, Known):
            return None
        return Known(one.value == other.value, one.unset | other.unset)

    def contained(self, key: Term, owner: Term) -> Value:
        name, thing = self.value(key), self.value(owner)
        value = self.field(thing, name, 0, "optional") if is_environment(thing) else None
        return Known(False, value.unset) if isinstance(value, Known) else None

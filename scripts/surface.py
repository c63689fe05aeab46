"""Lists all that a program may rely on, a line each: Python names and signatures, flags, rules and codes.

`python -m scripts.surface` adds what is new to released.txt. It takes no line out: that would be a break.
"""

import dis
import inspect
import sys
from argparse import ArgumentParser, _SubParsersAction
from collections.abc import Collection, Iterator
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType, MethodType
from typing import Any, get_args, get_origin, get_type_hints

from guard import GuardError, Policy
from guard.cli.main import COMMANDS
from guard.engine.catalogue import Catalogue
from guard.engine.policy_values import PolicyValues
from guard.text.toml import dotted_fields
from guard.wire.control import RPCS

BASELINE = Path(__file__).with_name("released.txt")
MODULES = ("guard", "guard.answers", "guard.testing")
# What a rule is handed and cannot import, by the way in which it reaches it. The classes may be renamed.
HANDED = {
    "proposal.base": "model.tree:Tree",
    "proposal.keys": "keys.search:KeySearch",
    "proposal.keys.scan()": "keys.search:Scan",
    "proposal.manifest": "manifest.read:ManifestFile",
    "proposal.manifest_mistakes[]": "toml:Mistake",
    "proposal.earlier_steps()[]": "apply.draft:Step",
    "failure.files": "apply.draft:Draft",
    "key.kind": "keys.kind:Kind",
    "code.reading()": "code.reading:Reading",
    "code.reading().fault": "code.reading:SyntaxFault",
    "code.reading().functions[]": "code.reading:Function",
    "code.reading().imports[]": "code.reading:Import",
    "code.recipe": "code.deploy.recipe:Recipe",
    "code.loading": "code.deploy.loading:Loading",
    "code.loading.of()[]": "code.deploy.entry_points:Load",
    "code.edges()[]": "code.resolve.resolver:Edge",
    "code.edges()[].target": "code.resolve.target:Target",
    "review.holdings": "control.intents.holdings:Holdings",
    "review.holdings.own": "control.intents.intent:Intent",
    "review.holdings.check()": "control.intents.scope:ScopeCheck",
}


def surface() -> set[str]:
    lines = {*_rules(), *(f"policy {key}" for key, _ in dotted_fields(PolicyValues))}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            lines.update(_named(f"{module.__name__}.{name}", getattr(module, name)))
    for way, kind in HANDED.items():
        lines.update(_members(f"handed {way}", resolve_name(f"guard.{kind}"), with_constructor=False))
    for rpc in RPCS:
        lines.update(_parameters(f"guard.Control.{'.'.join(rpc.attributes)}", rpc.function))
    for name in COMMANDS:
        parser = ArgumentParser(add_help=False)
        import_module(f"guard.cli.{name}").add_arguments(parser)
        lines.update(_flags(f"$ guard {name}", parser))
    return lines


def released() -> set[str]:
    return set(BASELINE.read_text("utf-8").splitlines())


def types_of_control() -> set[type]:
    """Our own classes that change control's calls take or give, however deep."""
    found: set[type] = set()
    waiting = [hint for rpc in RPCS for hint in get_type_hints(rpc.function).values()]
    while waiting:
        kind = get_origin(hint := waiting.pop()) or hint
        waiting += get_args(hint)
        if inspect.isclass(kind) and kind.__module__.startswith("guard.") and kind not in found:
            found.add(kind)
            waiting += get_type_hints(kind).values()
    return found


def _named(name: str, value: Any) -> Iterator[str]:
    if inspect.isfunction(value):
        yield from _parameters(name, value)
    elif inspect.isclass(value):
        yield from _class(name, value)
    else:
        yield name


def _class(name: str, kind: Any) -> Iterator[str]:
    yield name
    if issubclass(kind, Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in kind)
        return
    if issubclass(kind, GuardError):
        yield f"{name}.code = {kind.code!r}"
    if is_dataclass(kind):
        for index, field in enumerate(fields(kind)):
            has_default = field.default is not MISSING or field.default_factory is not MISSING
            yield f"{name}.{field.name}{'' if field.kw_only else f' at {index}'}{'?' * has_default}"
    yield from _members(name, kind, with_constructor=not is_dataclass(kind), without=_fields_of(kind))


def _fields_of(kind: type) -> Collection[str]:
    return getattr(kind, "__dataclass_fields__", ())


def _members(name: str, kind: type, with_constructor: bool, without: Collection[str] = ()) -> Iterator[str]:
    """A class's methods and attributes, with those that its constructor sets."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("guard.")]
    members = {member for base in ours for member in (*vars(base), *_fields_of(base), *_set_by(base))}
    for member in members - {*without}:
        if member[0] != "_" or (member == "__init__" and with_constructor):
            value = getattr(kind, member, None)
            is_method = isinstance(value, FunctionType | MethodType) and member not in _fields_of(kind)
            yield from _parameters(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def _set_by(kind: type) -> Iterator[str]:
    """The attributes that a class's own constructor assigns."""
    if inspect.isfunction(constructor := vars(kind).get("__init__")):
        yield from (step.argval for step in dis.get_instructions(constructor) if step.opname == "STORE_ATTR")


def _parameters(name: str, function: Any) -> Iterator[str]:
    """`?` marks one with a default, and `at` the place of one that may be given by position."""
    yield f"{name}()"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for index, each in enumerate(parameters):
        place = f" at {index}" if each.kind <= each.POSITIONAL_OR_KEYWORD else ""
        yield f"{name}({each.name}{place}{'?' * (each.default is not each.empty)})"


def _flags(command: str, parser: ArgumentParser) -> Iterator[str]:
    names: list[str] = []
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for name, below in action.choices.items():
                yield from _flags(f"{command} {name}", below)
        elif action.dest != "help":
            names += action.option_strings or [str(action.metavar or action.dest)]
            yield from (f"{command} {names[-1]} {choice}" for choice in action.choices or ())
    yield from (f"{command} {name}" for name in names)


def _rules() -> Iterator[str]:
    for rule in Catalogue(Policy()).for_verify().rules:
        yield from (f"policy rules.{rule.id}.{setting}" for setting in type(rule.settings).model_fields)
        for code in rule.codes:
            yield f"code {code.name} of {rule.id}"
            yield from (f"code {code.name} details.{detail}" for detail in code.details)


if __name__ == "__main__":
    now = surface()
    if BASELINE.exists() and (lost := released() - now):
        sys.exit("These were released, and must keep working:\n" + "\n".join(sorted(lost)))
    BASELINE.write_text("".join(f"{line}\n" for line in sorted(now)), "utf-8", newline="\n")

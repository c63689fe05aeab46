"""Reads the choices that callers give as text, and masks keys in all that change control answers."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum, StrEnum
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from ..contract.receipt import Receipt
from ..keys.mask import Masker, masking_errors, masking_own_keys
from ..keys.search import KeySearch
from ..model.errors import RequestError
from ..model.request import App, Billing, Request
from ..model.tree import File
from ..model.verdict import Finding, Verdict
from .access import Access
from .inspector import Inspector

P = ParamSpec("P")
T = TypeVar("T")
Member = TypeVar("Member", bound=StrEnum)

# The first three were masked when they were made. A File is one to commit, and must stay whole.
_LEFT_ALONE = (Verdict, Finding, Receipt, File, Enum)


class Calls:
    """The base of a group of calls on the store. `inspector` reads a tree under the policy."""

    def __init__(self, access: Access, inspector: Inspector) -> None:
        self._access = access
        self._inspector = inspector


def answers(call: Callable[P, T]) -> Callable[P, T]:
    """Masks keys in a method's answer and in its errors. Every public method needs it.

    The policy's own kinds, which the object's `_inspector` knows, are in force for the whole call.
    """

    @wraps(call)
    def masking(*arguments: P.args, **keywords: P.kwargs) -> T:
        part: Any = arguments[0]
        with masking_own_keys(part._inspector.own_keys(_app_of(arguments[1:], keywords))):
            return masked(call(*arguments, **keywords))

    return masking_errors(masking)


def _app_of(arguments: tuple[object, ...], keywords: Mapping[str, object]) -> App:
    """What a call says of its App. Facts of the wrong types are left for the call to turn away."""
    named = (keywords[name] for name in ("app", "app_id", "request", "receipt") if name in keywords)
    subject = next(named, arguments[0] if arguments else None)
    match subject.app if isinstance(subject, Request) else subject:
        case App(billing=Billing()) as app:
            return app
        case str(app_id) | Receipt(app_id=app_id):
            return App(id=app_id)
    return App()


def choice(kind: type[Member], value: str) -> Member:
    """Gives the enum's member that an argument names. A caller may give it as text, in any letter case."""
    try:
        return kind(value.lower())
    except ValueError:
        raise RequestError(f"`{value}` is no {kind.__name__}.", f"Give one of {', '.join(kind)}.") from None


def masked(value: T) -> T:
    result: T = _masked(value, Masker(KeySearch()))
    return result


def _masked(value: Any, masker: Masker) -> Any:
    if isinstance(value, _LEFT_ALONE):
        return value
    if isinstance(value, str):
        return masker.text(value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _masked(getattr(value, f.name), masker) for f in fields(value)})
    if isinstance(value, Mapping):
        return {
            key if isinstance(item, File) else _masked(key, masker): _masked(item, masker)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_masked(item, masker) for item in value]
    return value

"""Lets a part call back into its owner without keeping the owner alive.

A cycle of references lasts until Python's collector runs, and the collector counts objects, not bytes. One
cycle that reaches an App's files can so keep gigabytes from calls that have long finished.
"""

import weakref
from collections.abc import Callable
from types import MethodType
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def weakly(method: Callable[P, T]) -> Callable[P, T]:
    """The same bound method, with only a weak reference to its object. Call it only while that lives."""
    bound = cast(MethodType, method)
    return MethodType(bound.__func__, weakref.proxy(bound.__self__))

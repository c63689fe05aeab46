"""Turns the guard's plain data into JSON's types."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

from .change import Operation


def plain(value: Any) -> Any:
    """Gives the JSON form of a verdict or an answer. A field that is None is left out."""
    if isinstance(value, Operation):
        return value.to_dict()
    if is_dataclass(value):
        return plain({field.name: getattr(value, field.name) for field in fields(value)})
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return (
        value.isoformat(timespec="seconds").replace("+00:00", "Z") if isinstance(value, datetime) else value
    )

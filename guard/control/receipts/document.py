"""Writes and reads a receipt's JSON, which is the same in a file and in the store."""

import json
from functools import cache
from typing import TYPE_CHECKING

from ...contract.receipt import FORMAT_VERSION, Receipt
from ...keys.mask import masking_errors
from ...model.errors import InputError
from ...model.plain import plain
from ...text.json_text import JsonObject, dump, load

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_AGAIN = "Write a new one with `guard verify --receipt FILE`, or give the id of one in the store."


def to_json(receipt: Receipt) -> str:
    return json.dumps(plain(receipt), indent=2) + "\n"


@masking_errors
def from_json(data: bytes, name: str) -> Receipt:
    """Reads a receipt, and passes over fields that it does not know. Its texts are not masked here."""
    from pydantic import ValidationError

    try:
        document = load(data, name)
        text = dump(document)
    except InputError as error:
        raise InputError(error.message, _AGAIN) from None
    except (RecursionError, ValueError):
        raise _damaged(name, "it is nested too deeply, or holds a number that is too long") from None
    _require_version(document, name)
    try:
        receipt = _adapter().validate_json(text, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(name, f"{'.'.join(map(str, first['loc'])) or 'its text'}: {first['msg']}") from None
    if receipt.created_at.tzinfo is None:
        raise _damaged(name, "created_at has no time zone")
    return receipt


def _require_version(document: object, name: str) -> None:
    given = document if isinstance(document, JsonObject) else JsonObject()
    if "format_version" not in given:
        what = "a verdict, not a receipt" if "refusals" in given else "no receipt: it has no `format_version`"
        raise InputError(f"{name} is {what}.", _AGAIN)
    if given.repeated:
        raise _damaged(name, "a field is given twice")
    version = given["format_version"]
    if type(version) is not int or version < 1:
        raise _damaged(name, "format_version is not a whole number from 1")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{name} has format_version {version}, from a newer guard; this one reads {FORMAT_VERSION}.",
            "Upgrade basemodo-guard to read it.",
        )


def _damaged(name: str, fault: str) -> InputError:
    return InputError(f"{name} is a damaged receipt: {fault}.", _AGAIN)


@cache
def _adapter() -> "TypeAdapter[Receipt]":
    from pydantic import TypeAdapter

    return TypeAdapter(Receipt)

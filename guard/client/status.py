"""Turns a failed call's status into an error that says what to do."""

from typing import NamedTuple

from ..keys.mask import mask
from ..model.errors import (
    AccessError,
    GuardError,
    ModelError,
    NoStoreError,
    NotFoundError,
    PolicyError,
    RequestError,
    ServerError,
    StoreError,
)

_IS_IT_UP = "Check the address, and that `guard serve` is running there."
_FIXES = {
    "INVALID_ARGUMENT": "Mend the request, and send it again.",
    "DEADLINE_EXCEEDED": "Try again, or allow a longer timeout.",
    "RESOURCE_EXHAUSTED": "If the server is busy, try again shortly. If the request is too large, leave out "
    "the bodies of files that no edit reads, or raise the server's limit.",
    "UNAUTHENTICATED": "Give the token that the server was started with (`--token-file`, `token=`).",
    "PERMISSION_DENIED": "Ask whoever runs the server, or the proxy before it, for access.",
    "UNIMPLEMENTED": "Check that the address is a guard's, of this version, whose --services include this.",
    "CANCELLED": "The server stopped, or the client was closed. Try again.",
}


class Status(NamedTuple):
    """How a call ended. `code` and `fix` are a guard's trailers, and empty when something else answered."""

    name: str
    code: str
    message: str
    fix: str


def explain(address: str, status: Status, *, tls: bool) -> GuardError:
    """The error that the same call raises in process, or else a ServerError."""
    message, fix = mask(status.message), mask(status.fix) or _fix(status.name, tls)
    if status.name == "INVALID_ARGUMENT":
        return RequestError(message, fix)
    for kind in (AccessError, ModelError, NoStoreError, NotFoundError, PolicyError, StoreError):
        if kind.code == status.code:
            return kind(message, fix)
    message = f"The call to {mask(address)} failed with {status.name}: {message.rstrip('.')}."
    return ServerError(message, fix, status.name)


def _fix(status: str, tls: bool) -> str:
    if status != "UNAVAILABLE":
        return _FIXES.get(status, "Read the server's log, or ask whoever runs it.")
    # A failed handshake has this status too, and often no other sign.
    if tls:
        return (
            f"{_IS_IT_UP} It must speak TLS, with a certificate for that name from a CA that you trust "
            "(`--tls-ca`), and may want yours (`--tls-cert`)."
        )
    return f"{_IS_IT_UP} If it speaks TLS, turn that on (`--tls`, `tls=True`)."

"""Turns a failed call's status into an error that says what to do."""

from typing import Any

from ..keys.mask import mask
from ..model.errors import GuardError, RequestError, ServerError
from ..wire.transport import CODE_TRAILER, FIX_TRAILER, STATUSES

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


def explain(failure: Any, address: str, token: str | None, *, tls: bool) -> GuardError:
    """The error that the same call raises in process, or else a ServerError."""
    # The trailers are a guard's own, and missing when something else answered.
    status, trailers = failure.code().name, dict(tuple(failure.trailing_metadata() or ()))
    fix = trailers.get(FIX_TRAILER, b"").decode(errors="replace")
    message = (failure.details() or "").removesuffix(f" {fix}")
    if token:  # A proxy may quote the header that it turned away.
        message, fix = (text.replace(token, "[token]") for text in (message, fix))
    message, fix = mask(message), mask(fix) or _fix(status, tls)
    if status == STATUSES[RequestError]:
        return RequestError(message, fix)
    for kind, its_status in STATUSES.items():
        if (kind.code, its_status) == (trailers.get(CODE_TRAILER), status):
            return kind(message, fix)
    return ServerError(
        f"The call to {mask(address)} failed with {status}: {message.rstrip('.')}.", fix, status
    )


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

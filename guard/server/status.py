"""Turns whatever goes wrong in a call into a status, so that gRPC never logs or sends an exception's text."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message

from ..engine.watch import StoppedError, Watch
from ..keys.mask import mask, shorten
from ..model.errors import GuardError, RequestError, crash_of
from ..wire.transport import CODE_TRAILER, FIX_TRAILER, STATUSES

# Percent-encoded, a character takes up to 12 bytes, and clients drop metadata from 8 KiB on.
MAX_STATUS_CHARACTERS = 500
_MAX_FIX_CHARACTERS = 300
# A caller hangs up at its deadline, which the server's own clock puts a moment later.
_DEADLINE_SLACK_SECONDS = 0.05

_log = logging.getLogger("guard.server")


class LimitError(RequestError):
    """The request is past one of the server's limits."""


class BusyError(GuardError):
    """The server has no slot for the call just now."""


_STATUSES: dict[type[GuardError], str] = {
    LimitError: "RESOURCE_EXHAUSTED",
    BusyError: "RESOURCE_EXHAUSTED",
    **STATUSES,
}


def refusal(code: grpc.StatusCode, text: str) -> "grpc.RpcMethodHandler[Any, Any]":
    """A handler that turns every call away. It fits any kind of method."""
    # As a stream, since gRPC reads a unary request before it calls the handler.
    return grpc.stream_unary_rpc_method_handler(lambda _, context: context.abort(code, text))


def watch_of(context: grpc.ServicerContext) -> Watch:
    """Gives a Watch that stops a check when its call ends. It avoids `is_active`, which takes a lock."""
    ended: list[bool] = []
    if not context.add_callback(partial(ended.append, True)):
        ended.append(True)
    return Watch(partial(bool, ended))


def why_ended(context: grpc.ServicerContext) -> grpc.StatusCode:
    """The status of a call whose caller is no longer waiting."""
    late = context.time_remaining() < _DEADLINE_SLACK_SECONDS
    return grpc.StatusCode.DEADLINE_EXCEEDED if late else grpc.StatusCode.CANCELLED


def method_handler(
    answer: Callable[[bytes, grpc.ServicerContext], Message],
) -> "grpc.RpcMethodHandler[bytes, bytes]":
    """Wraps a method so that any failure is a status. It takes bytes, since gRPC logs a failed parse."""

    def handle(data: bytes, context: grpc.ServicerContext) -> bytes:
        try:
            return answer(data, context).SerializeToString()
        except StoppedError as error:
            code, text = why_ended(context), str(error)
        except BaseException as error:  # A plugin's SystemExit would leave the call without an answer.
            code, text, trailers = _status(error)
            context.set_trailing_metadata(trailers)
        if code == grpc.StatusCode.INTERNAL:
            _log.error("%s", text)
        return context.abort(code, text)

    return grpc.unary_unary_rpc_method_handler(handle)


def _status(error: BaseException) -> tuple[grpc.StatusCode, str, tuple[tuple[str, str | bytes], ...]]:
    if isinstance(error, DecodeError):
        fix = "Send the message that guard.proto names, with its strings in UTF-8."
        error = RequestError("The request does not parse.", fix)
    if not isinstance(error, GuardError):
        return grpc.StatusCode.INTERNAL, str(crash_of(error)), ()
    try:
        fix = shorten(mask(error.fix), _MAX_FIX_CHARACTERS)
        message = shorten(mask(error.message), MAX_STATUS_CHARACTERS - len(fix) - 1)
        # A proxy can give the same status, and mean something else by it.
        trailers = ((CODE_TRAILER, error.code), (FIX_TRAILER, fix.encode(errors="replace")))
    except Exception as failure:
        return grpc.StatusCode.INTERNAL, str(crash_of(failure)), ()
    name = next((name for kind, name in _STATUSES.items() if isinstance(error, kind)), "INTERNAL")
    return grpc.StatusCode[name], f"{message} {fix}".strip(), trailers

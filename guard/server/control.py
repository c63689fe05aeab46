"""guard.v1.ControlService: each RPC is a method of Control, which is loaded at the first of them."""

import time
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import grpc
from google.protobuf.message import Message

from ..wire.control import RPCS, SERVICE, Rpc
from .counts import require_files_within, require_within
from .observability import Recorder
from .service import Service, with_change_read
from .settings import Settings
from .status import method_handler, watch_of

if TYPE_CHECKING:
    from ..control.facade import Control
    from ..store.database import Store

NAME: str = SERVICE.full_name


class ControlService:
    """Answers change control's RPCs, under whichever policy `checks` has at that moment."""

    def __init__(
        self, checks: Service, recorder: Recorder, settings: Settings, store: "Store | None"
    ) -> None:
        self._checks = checks
        self._recorder = recorder
        self._settings = settings
        self._store = store
        self._latest: Control | None = None

    def add_to(self, server: grpc.Server) -> None:
        methods = {rpc.name: method_handler(partial(self._answer, rpc)) for rpc in RPCS}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(NAME, methods)])

    def _answer(self, rpc: Rpc, data: bytes, context: grpc.ServicerContext) -> Message:
        started, watch = time.perf_counter(), watch_of(context)
        watch.raise_if_cancelled()
        message: Any = rpc.new_request().FromString(data)
        require_files_within(len(getattr(message, "tree", ())), self._settings.max_files)
        if hasattr(message, "request"):
            require_within(message.request, self._settings.max_files)
        arguments = rpc.request_from_proto(message)
        if "request" in arguments:
            arguments["request"] = with_change_read(arguments["request"])
        if "watch" in rpc.parameters:
            arguments["watch"] = watch
        method: Any = reduce(getattr, rpc.attributes, self._control())
        answer = method(**arguments)
        response = rpc.response_to_proto(answer)
        if "request" in arguments:
            self._recorder.judged(
                rpc.name, arguments["request"], answer.verdict, time.perf_counter() - started, watch
            )
        return response

    def _control(self) -> "Control":
        from ..control.facade import Control

        control, guard = self._latest, self._checks.guard
        if control is None or control.guard is not guard:
            control = self._latest = Control(
                guard, store=self._store, require_role=True, embedding_model=self._settings.embedding_model
            )
        return control

"""The typed clients of `guard serve`. What the two share is in `calls` and `connection`."""

from typing import Self, TypeVar, cast

import grpc

from ..control.protocol import ControlCalls
from ..model.request import Plan, Request
from ..model.verdict import Response, RuleInfo
from . import calls
from .connection import Connection

T = TypeVar("T")


class Client(Connection):
    """A guard at HOST:PORT or unix:PATH. Threads may share it. A call's `timeout` overrides the client's."""

    _api = grpc

    def check(self, request: Request, *, timeout: float | None = None) -> Response:
        """The verdict on a Change. A refusal is an answer; a GuardError means that there is none."""
        return self._call(calls.check(request), timeout)

    def list_rules(
        self, *, app: str = "", workspace: str = "", plan: Plan | None = None, timeout: float | None = None
    ) -> list[RuleInfo]:
        """The server's rules, in the order in which they report, for that App, Workspace and Plan."""
        return self._call(calls.list_rules(app, workspace, plan), timeout)

    def is_serving(self, *, timeout: float | None = None) -> bool:
        """Whether the server's health says SERVING. A GuardError means that it did not answer."""
        return self._call(calls.is_serving(), timeout)

    @property
    def control(self) -> ControlCalls:
        """Stands in for a Control, and asks the server. Closing it leaves this client open."""
        from .control import RemoteControl

        return cast(ControlCalls, RemoteControl(lambda call: self._call(call, None)))

    def close(self) -> None:
        self._open().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, call: calls.Call[T], timeout: float | None) -> T:
        try:
            return call.answer(self._send(call, timeout))
        except grpc.RpcError as failure:
            error = self._explain(failure)
        # Raised out here, so that the unmasked status is not its context.
        raise error


class AsyncClient(Connection):
    """Does what Client does, for asyncio. It belongs to the event loop of its first call."""

    _api = grpc.aio

    async def check(self, request: Request, *, timeout: float | None = None) -> Response:
        """The verdict on a Change. A refusal is an answer; a GuardError means that there is none."""
        return await self._call(calls.check(request), timeout)

    async def list_rules(
        self, *, app: str = "", workspace: str = "", plan: Plan | None = None, timeout: float | None = None
    ) -> list[RuleInfo]:
        """The server's rules, in the order in which they report, for that App, Workspace and Plan."""
        return await self._call(calls.list_rules(app, workspace, plan), timeout)

    async def is_serving(self, *, timeout: float | None = None) -> bool:
        """Whether the server's health says SERVING. A GuardError means that it did not answer."""
        return await self._call(calls.is_serving(), timeout)

    async def close(self) -> None:
        await self._open().close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _call(self, call: calls.Call[T], timeout: float | None) -> T:
        try:
            return call.answer(await self._send(call, timeout))
        except grpc.RpcError as failure:
            error = self._explain(failure)
        raise error

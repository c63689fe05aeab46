"""Change control on a server, with the methods that it has in process."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..control.facade import Control
from ..model.lazy import lazy
from ..wire.control import RPCS, SERVICE, Rpc
from .calls import Call

if TYPE_CHECKING:
    from ..control.intents.calls import Intents
    from ..control.memory.calls import Memory
    from ..control.receipts.calls import Receipts

Part = TypeVar("Part")


class RemoteControl(Control):
    """A Control whose every call is an RPC. It has no `guard`, since the policy is the server's."""

    def __init__(self, send: Callable[[Call[Any]], Any]) -> None:
        self._send = send
        self._forward(self, ())

    @lazy
    def intents(self) -> "Intents":
        from ..control.intents.calls import Intents

        return self._part(Intents, "intents")

    @lazy
    def receipts(self) -> "Receipts":
        from ..control.receipts.calls import Receipts

        return self._part(Receipts, "receipts")

    @lazy
    def memory(self) -> "Memory":
        from ..control.memory.calls import Memory

        return self._part(Memory, "memory")

    def close(self) -> None:
        """Does nothing: the store is the server's, and the connection stays open until its Client closes."""

    def _part(self, kind: type[Part], name: str) -> Part:
        # Its constructor wants a store, which no forwarded method uses.
        part = object.__new__(kind)
        self._forward(part, (name,))
        return part

    def _forward(self, target: object, owner: tuple[str, ...]) -> None:
        """Replaces each method of `target` by a call of its RPC."""
        for rpc in RPCS:
            if rpc.attributes[:-1] == owner:
                setattr(target, rpc.attributes[-1], partial(self._call, rpc))

    def _call(self, rpc: Rpc, /, *arguments: Any, **keywords: Any) -> Any:
        message = rpc.request_to_proto(*arguments, **keywords)
        return self._send(Call(f"{SERVICE.full_name}/{rpc.name}", message, rpc.response_from_proto))

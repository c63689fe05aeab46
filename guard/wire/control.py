"""guard.v1.ControlService: which method of the library each RPC is. Server and client go by this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import Any, get_origin

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from ..model.errors import RequestError, ServerError
from ..model.lazy import lazy
from ..v1 import control_pb2
from .fields import hints_of, read_field, read_value, write_fields, write_value

SERVICE = control_pb2.DESCRIPTOR.services_by_name["ControlService"]
# A repeated field cannot tell empty from unset, so a request whose tree is optional has this beside it.
EMPTY_TREE = "empty_tree"

# Named and not imported, so that a server which only checks loads none of them.
_METHODS = {
    "Verify": "facade:Control.verify",
    "Blast": "facade:Control.blast",
    "Budget": "facade:Control.budget",
    "DeclareIntent": "intents.calls:Intents.declare",
    "GetIntent": "intents.calls:Intents.get",
    "ListIntents": "intents.calls:Intents.list",
    "CheckIntent": "intents.calls:Intents.check",
    "WidenIntent": "intents.calls:Intents.widen",
    "RenewIntent": "intents.calls:Intents.renew",
    "PromoteIntent": "intents.calls:Intents.promote",
    "RecoverIntent": "intents.calls:Intents.recover",
    "ClearIntent": "intents.calls:Intents.clear",
    "ResetIntent": "intents.calls:Intents.reset",
    "GcIntents": "intents.calls:Intents.gc",
    "GetReceipt": "receipts.calls:Receipts.get",
    "CheckClaims": "facade:Control.claims",
    "AddNote": "memory.calls:Memory.add",
    "ApproveNote": "memory.calls:Memory.approve",
    "RejectNote": "memory.calls:Memory.reject",
    "ArchiveNote": "memory.calls:Memory.archive",
    "GetNote": "memory.calls:Memory.get",
    "ListNotesForPath": "memory.calls:Memory.for_path",
    "ListStaleNotes": "memory.calls:Memory.stale",
    "ListDraftNotes": "memory.calls:Memory.drafts",
    "GetMemoryStatus": "memory.calls:Memory.status",
    "SearchNotes": "memory.calls:Memory.search",
    "ListRelevantNotes": "memory.calls:Memory.relevant",
    "ListNotesForSymbol": "memory.calls:Memory.for_symbol",
    "GetNoteCoverage": "memory.calls:Memory.coverage",
    "RefreshMemory": "memory.calls:Memory.refresh",
    "ProposeNote": "memory.calls:Memory.propose",
    "ListTrajectories": "memory.calls:Memory.trajectories",
    "GetTrajectory": "memory.calls:Memory.trajectory",
    "ListAnomalies": "memory.calls:Memory.anomalies",
    "ListActors": "memory.calls:Memory.actors",
    "ListExperiences": "memory.calls:Memory.experiences",
    "PromoteExperience": "memory.calls:Memory.promote",
}


@dataclass
class Rpc:
    """A request's fields are the method's arguments. A response is its answer, or has it as its one field."""

    name: str
    target: str

    @property
    def attributes(self) -> tuple[str, ...]:
        """The way from a Control to the method: ("blast",), or ("intents", "declare")."""
        owner, _, method = self.target.partition(":")[2].partition(".")
        return (method,) if owner == "Control" else (owner.lower(), method)

    @lazy
    def function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = resolve_name(f"guard.control.{self.target}")
        return function

    @lazy
    def parameters(self) -> Mapping[str, Parameter]:
        return signature(self.function).parameters

    def new_request(self) -> Message:
        return GetMessageClass(SERVICE.methods_by_name[self.name].input_type)()

    def new_response(self) -> Message:
        return GetMessageClass(SERVICE.methods_by_name[self.name].output_type)()

    def request_to_proto(self, *arguments: Any, **keywords: Any) -> Message:
        given = signature(self.function).bind(None, *arguments, **keywords).arguments
        message = self.new_request()
        try:
            write_fields({name: given[name] for name in given.keys() - {"self", "watch"}}, message)
        except (TypeError, ValueError, SystemError):
            # Not protobuf's own text, which quotes the value.
            fault = "An argument is out of range, of the wrong type, or text that is not Unicode."
            raise RequestError(fault, "Look for a negative number, or a name that is not UTF-8.") from None
        if given.get("tree") is not None and hasattr(message, EMPTY_TREE):
            setattr(message, EMPTY_TREE, not given["tree"])
        return message

    def request_from_proto(self, message: Message) -> dict[str, Any]:
        """The method's arguments. An unset field is left out, so that the method's default holds."""
        given = {"tree" if field.name == EMPTY_TREE else field.name for field, _ in message.ListFields()}
        given |= {name for name, each in self.parameters.items() if each.default is each.empty} - {"self"}
        arguments = {name: read_field(message, name, hints_of(self.function)[name]) for name in sorted(given)}
        if missing := [name for name, value in arguments.items() if value is None]:
            raise RequestError(f"The request lacks {', '.join(missing)}.", "Send it.")
        return arguments

    def response_to_proto(self, answer: Any) -> Message:
        message = self.new_response()
        write_value(answer, getattr(message, self._wrapper) if self._wrapper else message)
        return message

    def response_from_proto(self, data: bytes) -> Any:
        message, hint = self.new_response().FromString(data), hints_of(self.function)["return"]
        if not message.ListFields():
            raise ServerError("The server's answer is empty.", "Check that the address is a guard's.")
        return read_value(getattr(message, self._wrapper) if self._wrapper else message, hint)

    @lazy
    def _wrapper(self) -> str | None:
        hint = hints_of(self.function)["return"]
        first, *others = SERVICE.methods_by_name[self.name].output_type.fields
        return None if others or first.name in hints_of(get_origin(hint) or hint) else str(first.name)


RPCS = [Rpc(name, target) for name, target in _METHODS.items()]

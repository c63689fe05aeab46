"""Each call that a client can make: its method, its message, and how to read its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from google.protobuf.message import DecodeError, Message
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from ..model.errors import ServerError
from ..model.request import Plan, Request
from ..model.verdict import Response, RuleInfo
from ..v1 import guard_pb2 as pb
from ..wire import request_to_proto, response_from_proto, rules_from_proto

T = TypeVar("T")

CHECK = "guard.v1.GuardService/Check"
LIST_RULES = "guard.v1.GuardService/ListRules"
HEALTH = "grpc.health.v1.Health/Check"
# A call that failed may have been carried out, so only those that can be made twice are retried.
SAFE_TO_RETRY = (CHECK, LIST_RULES, HEALTH)


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    message: Message = field(repr=False)
    read: Callable[[bytes], T]
    # What the call asks the server to spend, which a default deadline allows for.
    seconds: float = 0

    def answer(self, data: bytes) -> T:
        # Not left to gRPC, whose asyncio half logs a failure to parse and then answers None.
        try:
            return self.read(data)
        except DecodeError:
            fix = "Check that the address is a guard's, of this version."
            raise ServerError("The server's answer does not parse.", fix) from None


def check(request: Request) -> Call[Response]:
    message = request_to_proto(request)
    return Call(CHECK, message, lambda data: response_from_proto(pb.CheckResponse.FromString(data)))


def list_rules(app: str, workspace: str, plan: Plan | None) -> Call[list[RuleInfo]]:
    message = pb.ListRulesRequest(app=app, workspace=workspace, plan=plan)
    return Call(LIST_RULES, message, lambda data: rules_from_proto(pb.ListRulesResponse.FromString(data)))


def is_serving() -> Call[bool]:
    message = HealthCheckRequest(service=CHECK.partition("/")[0])
    serving = HealthCheckResponse.SERVING
    return Call(HEALTH, message, lambda data: HealthCheckResponse.FromString(data).status == serving)

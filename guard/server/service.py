"""Implements guard.v1.GuardService."""

import time
from dataclasses import replace

import grpc

from ..apply.arguments import read_change
from ..engine.guard import Guard, judge, listed, rules_for
from ..model.request import Request
from ..v1 import guard_pb2 as pb
from ..wire import listed_app_from_proto, request_from_proto, response_to_proto, rules_to_proto
from .counts import MAX_FILES, needs_counting, require_within
from .observability import Recorder
from .parsing import parse
from .status import method_handler, watch_of

NAME: str = pb.DESCRIPTOR.services_by_name["GuardService"].full_name


class Service:
    """Answers Check and ListRules. Each call reads `guard` once, so a reload can replace it at any time."""

    def __init__(self, guard: Guard, recorder: Recorder | None = None, max_files: int = MAX_FILES) -> None:
        self.guard = guard
        self._recorder = recorder or Recorder()
        self._max_files = max_files

    def add_to(self, server: grpc.Server, with_check: bool = True) -> None:
        methods = {"ListRules": method_handler(self._list_rules)}
        if with_check:
            methods["Check"] = method_handler(self._check)
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(NAME, methods)])

    def _check(self, data: bytes, context: grpc.ServicerContext) -> pb.CheckResponse:
        started, watch = time.perf_counter(), watch_of(context)
        watch.raise_if_cancelled()
        guard = self.guard
        request = with_change_read(self._request(data, guard))
        response = judge(guard, request, watch, is_typed=True)
        answer = response_to_proto(response)
        self._recorder.judged("Check", guard, request, response.verdict, time.perf_counter() - started, watch)
        return answer

    def _request(self, data: bytes, guard: Guard) -> Request:
        message = parse(pb.CheckRequest, data, self._max_files)
        self._recorder.asked(guard, message)
        if needs_counting(len(data), self._max_files):
            require_within(message, self._max_files)
        return request_from_proto(message)

    def _list_rules(self, data: bytes, _: grpc.ServicerContext) -> pb.ListRulesResponse:
        guard, message = self.guard, parse(pb.ListRulesRequest, data, self._max_files)
        self._recorder.asked(guard, message)
        ruleset = rules_for(guard, listed_app_from_proto(message))
        return rules_to_proto(listed(ruleset), ruleset.digest)


def with_change_read(request: Request) -> Request:
    """Parses a Change sent as text, so that the log can name its base. Mistakes are left to the engine."""
    if not isinstance(request.change, str):
        return request
    change, mistakes = read_change(request.change)
    return request if mistakes else replace(request, change=change)

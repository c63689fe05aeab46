"""Translates between the model and the messages of proto/guard/v1/guard.proto."""

from .json_form import request_from_json
from .request import listed_app_from_proto, request_from_proto, request_to_proto
from .response import response_from_proto, response_to_proto, rules_from_proto, rules_to_proto

__all__ = [
    "listed_app_from_proto",
    "request_from_json",
    "request_from_proto",
    "request_to_proto",
    "response_from_proto",
    "response_to_proto",
    "rules_from_proto",
    "rules_to_proto",
]

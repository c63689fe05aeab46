"""Prints an answer of change control, as an outline or as JSON."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from ..model.plain import plain
from ..reports import json, outline
from ..session.session import Session
from .flags import options_of
from .output import style_of, write


def print_answer(answer: object, arguments: Namespace) -> None:
    document = _document(answer, arguments)
    as_json = arguments.format == "json"
    write(sys.stdout, json.dump(document) if as_json else outline.render(document, style_of(sys.stdout)))


def print_outcome(answer: Any, arguments: Namespace, messages: Mapping[str, str], docs: str) -> int:
    """Gives the exit status. An answer with a `code` is a refusal, which `docs` may name as `{code}`."""
    code = getattr(answer, "code", "")
    if code and arguments.format == "json":
        document, message = _document(answer, arguments), messages.get(code, "It was refused.")
        error = {"code": code, "message": message, "fix": document["next"], "docs": docs.format(code=code)}
        write(sys.stdout, json.dump({**document, "error": error}))
    else:
        print_answer(answer, arguments)
    return 1 if code else 0


def _document(answer: object, arguments: Namespace) -> Any:
    document, session = plain(answer), Session(options_of(arguments))
    findings = document.get("findings")
    for finding in findings if isinstance(findings, list) else ():
        finding["fix"] = session.runnable(finding["fix"])
    if "next" in document:
        document["next"] = session.runnable(document["next"])
    return document

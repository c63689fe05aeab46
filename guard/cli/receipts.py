"""`guard receipt` and `guard claims`: show a receipt, and hold a summary against it."""

import os
import sys
from argparse import ArgumentParser, Namespace

from ..contract.receipt import Receipt
from ..control.boundary import masked
from ..control.receipts.document import from_json
from ..model.errors import InputError, NotFoundError
from ..model.plain import plain
from ..reports import claims
from ..reports.json import dump
from ..reports.receipt import render
from ..session.failures import hide_own_keys
from ..session.session import Session
from ..sources.files import STANDARD_INPUT, name_of, read_bytes, read_text
from . import flags
from .answers import print_answer
from .flags import one_of, options_of
from .output import style_of, write


def add_receipt(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("receipt", metavar="ID|FILE", help="one in the store, or a file from `guard verify --receipt`")
    add("--format", **one_of(("markdown", "json")), default="markdown", help="(default: markdown)")
    flags.add_store_arguments(parser)
    flags.add_control_arguments(parser)


def run_receipt(arguments: Namespace) -> int:
    """Shows a receipt: what one verdict was, and what the guard does not know."""
    receipt = read_receipt(arguments, arguments.receipt)
    write(sys.stdout, dump(plain(receipt)) if arguments.format == "json" else render(receipt))
    return 0


def read_receipt(arguments: Namespace, name: str) -> Receipt:
    """Masked, from a file or from the store. It makes no store."""
    if _is_file(name):
        hide_own_keys(options_of(arguments))
        # Field by field: `masked` takes a whole Receipt for one that the guard made.
        return Receipt(**masked(vars(from_json(read_bytes(name), name_of(name)))))
    session = Session(options_of(arguments))
    if session.is_local:
        _require_store(session, name)
    with session.control() as opened:
        return opened.receipts.get(session.app_id, session.actor(), name)


def _is_file(name: str) -> bool:
    """No id has a dot or a slash, so a mistyped path is reported as one."""
    return name == STANDARD_INPUT or any(mark in name for mark in "./\\") or os.path.lexists(name)


def _require_store(session: Session, name: str) -> None:
    from ..store.engines import parse

    store = session.store()
    url = None if store is None else parse(store)
    if url is None or (url.drivername == "sqlite" and not os.path.lexists(url.database or "")):
        raise NotFoundError(
            f"`{name}` is no file, and there is no store {f'at {url.database}' if url else 'to look in'}.",
            "Give a file from `guard verify --receipt FILE`, or name the store with --store or --server.",
        )


def add_claims(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 nothing is contradicted, 1 something is or is uncited, 2 could not tell."
    add = parser.add_argument
    add("text", nargs="?", default="", metavar="TEXT", help="the summary, or - for standard input")
    add("--receipt", required=True, metavar="ID|FILE", help="the receipt to hold it against")
    add(
        "--claim",
        action="append",
        default=[],
        metavar="KIND[=VALUE]",
        help="fixes=FINGERPRINT, only_touches=PATH, no_regressions, docs_only, no_secrets, opens_no_paths, "
        "no_charge or tested; repeat it for each",
    )
    add("--require-citations", action="store_true", help="fail unless TEXT names a file or finding of it")
    flags.add_store_arguments(parser)
    flags.add_control_arguments(parser)


def run_claims(arguments: Namespace) -> int:
    """Holds what a summary says of a Change against the Change's receipt."""
    session = Session(options_of(arguments))
    if arguments.text == arguments.receipt == STANDARD_INPUT:
        raise InputError("TEXT and --receipt cannot both be standard input.", "Name the receipt's file.")
    receipt = read_receipt(arguments, arguments.receipt)
    text = read_text(STANDARD_INPUT) if arguments.text == STANDARD_INPUT else arguments.text
    # The receipt is in hand, so no store is opened.
    with session.without_store().control() as opened:
        answer = opened.claims(
            receipt, text, claims=arguments.claim, require_citations=arguments.require_citations
        )
    if arguments.format == "json":
        print_answer(answer, arguments)
    else:
        write(sys.stdout, claims.render(answer, style_of(sys.stdout)))
    return 0 if answer.passed else 1

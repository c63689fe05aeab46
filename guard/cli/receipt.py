"""Shows a receipt: what one verdict was, and what the guard does not know."""

import os
import sys
from argparse import ArgumentParser, Namespace

from ..control.boundary import masked
from ..control.receipts.document import from_json
from ..control.receipts.receipt import Receipt
from ..model.errors import NotFoundError
from ..model.plain import plain
from ..reports.json import dump
from ..reports.receipt import render
from ..session.store import store_of
from ..sources.files import STANDARD_INPUT, name_of, read_bytes
from . import control, identity
from .flags import one_of
from .own_keys import hide_own_keys
from .streams import write


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("receipt", metavar="ID|FILE", help="one in the store, or a file from `guard verify --receipt`")
    add("--format", **one_of(("markdown", "json")), default="markdown", help="(default: markdown)")
    control.add_store_arguments(parser)
    control.add_arguments(parser)


def run(arguments: Namespace) -> int:
    receipt = read_receipt(arguments, arguments.receipt)
    write(sys.stdout, dump(plain(receipt)) if arguments.format == "json" else render(receipt))
    return 0


def read_receipt(arguments: Namespace, name: str) -> Receipt:
    """Masked, from a file or from the store. It makes no store."""
    if _is_file(name):
        hide_own_keys(arguments)
        # Field by field: `masked` takes a whole Receipt for one that the guard made.
        return Receipt(**masked(vars(from_json(read_bytes(name), name_of(name)))))
    if arguments.server is None:
        _require_store(arguments, name)
    with control.opened(arguments) as opened:
        return opened.receipts.get(identity.app_of(arguments), control.actor_of(arguments), name)


def _is_file(name: str) -> bool:
    """No id has a dot or a slash, so a mistyped path is reported as one."""
    return name == STANDARD_INPUT or any(mark in name for mark in "./\\") or os.path.lexists(name)


def _require_store(arguments: Namespace, name: str) -> None:
    from ..store.engines import parse

    store = store_of(arguments, create=False)
    url = None if store is None else parse(store)
    if url is None or (url.drivername == "sqlite" and not os.path.lexists(url.database or "")):
        raise NotFoundError(
            f"`{name}` is no file, and there is no store {f'at {url.database}' if url else 'to look in'}.",
            "Give a file from `guard verify --receipt FILE`, or name the store with --store or --server.",
        )

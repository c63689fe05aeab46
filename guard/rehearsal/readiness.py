"""Waits for the web process to answer as Basemodo does, and stops waiting once it is sure not to."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple

from ..syntax.table import is_source
from ..tools.managers import MANAGERS
from .model import Plan
from .sandbox import Cell, Process

READY_SECONDS = 60.0
# A server that listens on 127.0.0.1 alone does not answer here, so this stands for another interface.
_OUTSIDE = "127.0.0.2"
_REQUEST = b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
_ANSWER = b"HTTP/"
_PAUSE = 0.02
# An App may hold a port for a moment to see whether it is free, so its sockets must stay so long.
_SETTLED_SECONDS = 1.5
# A row of the kernel's table in the state LISTEN: https://docs.kernel.org/networking/proc_net_tcp.html
_LISTENING = re.compile(r"(?m)^ *\d+: ((?:[0-9A-F]{8})+):([0-9A-F]{4}) \S+ 0A ")
_ADDRESS_VARIABLE = re.compile(r"\b(?:[A-Z0-9]+_){0,8}(?:HOST|HOSTNAME|PORT|BIND|ADDR|ADDRESS)\b")


class Unready(NamedTuple):
    """Why a process that still runs gives no answer. Unless that `is_sure`, the time ran out."""

    message: str
    is_sure: bool = False
    doubt: str = ""


class _Listener(NamedTuple):
    port: int
    is_loopback: bool


def wait_for_answer(cell: Cell, web: Process, port: int, plan: Plan, is_alone: bool) -> int | Unready | None:
    """None once the process has answered, and its status if it exits first.

    If the cell `is_alone` on its network, then every socket there is the App's.
    """
    end = time.monotonic() + READY_SECONDS
    next_look, seen = time.monotonic() + _SETTLED_SECONDS, set[_Listener]()
    while not _answers(cell, web, port, end):
        if (status := web.poll()) is not None:
            return status
        if time.monotonic() >= next_look:
            earlier, seen = seen, {each for each in _listeners(cell) if is_alone or each.port == port}
            is_late = time.monotonic() >= end
            if (is_late or seen == earlier) and (unready := _misplaced(seen, port, plan, is_late)):
                return unready
            if is_late:
                return Unready(f"The web process gives no answer on $PORT in {READY_SECONDS:.0f} seconds.")
            next_look = time.monotonic() + _SETTLED_SECONDS
        time.sleep(_PAUSE)
    return None


def _answers(cell: Cell, web: Process, port: int, end: float) -> bool:
    """Any answer will do, an error page too, and the first may be slow to come."""
    start = b""
    with suppress(OSError), cell.connect(_OUTSIDE, port) as connection:
        connection.sendall(_REQUEST)
        connection.settimeout(_PAUSE)
        while len(start) < len(_ANSWER) and web.poll() is None and time.monotonic() < end:
            with suppress(TimeoutError):
                if not (more := connection.recv(len(_ANSWER))):
                    break
                start += more
    return start.startswith(_ANSWER)


def _listeners(cell: Cell) -> Iterator[_Listener]:
    for digits, port in _LISTENING.findall(cell.run("cat /proc/net/tcp /proc/net/tcp6").log):
        words = (int(word, 16).to_bytes(4, sys.byteorder) for word in re.findall(".{8}", digits))
        with suppress(ValueError):
            address = ip_address(b"".join(words))
            mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
            yield _Listener(int(port, 16), (mapped or address).is_loopback)


def _misplaced(listeners: set[_Listener], port: int, plan: Plan, is_late: bool) -> Unready | None:
    """Says so if the App has settled on an address that Basemodo does not call."""
    on_port = [each for each in listeners if each.port == port]
    if not listeners or not all(each.is_loopback for each in on_port):
        return None
    read = _address_variables(plan)
    unknown = sorted(name for name in read - {"PORT"} if plan.secrets is None or name in plan.secrets)
    doubt = f"its address may come from a Secret, {unknown[0]}" if unknown else ""
    if on_port:
        return Unready("The web process listens on loopback alone, and not on every interface.", True, doubt)
    if "PORT" in read and not is_late:
        return None  # What listens may be a second server, with the main one still to come.
    manager = MANAGERS.get(plan.recipe.manager)
    usual = 8000 if manager and manager.is_python else 3000
    if _Listener(usual, is_loopback=False) in listeners:
        doubt = f"the web process listens on the fixed port {usual}, which may happen to be Basemodo's $PORT"
    return Unready(f"The web process listens on port {min(listeners).port}, and not on $PORT.", True, doubt)


def _address_variables(plan: Plan) -> set[str]:
    """The variables from which the App's code or commands may take a host or a port."""
    lines = [plan.recipe.start]
    for path, file in plan.files.items():
        if is_source(path) or path.endswith((".sh", "package.json")):
            text = (file.data or b"").decode("latin-1")
            lines += (line for line in text.splitlines() if re.search(r"(?i)env|\$[a-z]", line))
    return set(_ADDRESS_VARIABLE.findall("\n".join(lines)))

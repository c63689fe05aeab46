"""Asks a running App for its pages over HTTP, within bounds of time and size."""

import http.client
import io
import re
import socket
import time
from dataclasses import dataclass
from typing import Any, NamedTuple, cast
from urllib.parse import quote, unquote, urljoin, urlsplit

from .sandbox import Cell, Clock
from .visitor import Visitor

ANSWER_SECONDS = 15
_PAGE_BYTES = 2**20
_ADDRESS_LENGTH = 500
_REDIRECTS = 8
# A link with one of these words, in its address or its label, may change something when it is followed.
_ACTS = re.compile(
    r"(?i)(?:log|sign)[\W_]?(?:out|off)|delete|destroy|remove|unsubscribe|revoke|deactivate|disconnect"
    r"|(?<![a-z])(?:del|rm|drop|clear|reset|purge|wipe|erase|trash|cancel|shutdown)(?![a-z])"
)


def may_act(text: str) -> bool:
    """Whether a link's address or label says that it signs out or deletes."""
    return bool(_ACTS.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unquote(text))))


class Answer(NamedTuple):
    """The App's answer at `path`. Its status is zero if there was none."""

    path: str
    status: int = 0
    is_html: bool = False
    body: bytes = b""
    # Where it redirects to.
    location: str = ""


class _Incoming(io.RawIOBase):
    """A connection's bytes, which an App cannot draw out past a deadline by sending them slowly."""

    def __init__(self, connection: socket.socket, clock: Clock) -> None:
        self._connection, self._clock = connection, clock
        self._deadline = time.monotonic() + ANSWER_SECONDS

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while time.monotonic() < self._deadline:
            self._clock.check()
            try:
                return self._connection.recv_into(buffer)
            except TimeoutError:
                continue
        raise TimeoutError

    def makefile(self, _mode: str) -> io.BufferedReader:
        """This is all that `HTTPResponse` asks of a socket."""
        return io.BufferedReader(self)


@dataclass(frozen=True)
class Site:
    """An App that listens in a cell, and who visits it."""

    cell: Cell
    port: int
    visitor: Visitor

    @property
    def host(self) -> str:
        return f"localhost:{self.port}"

    def address(self, path: str) -> str:
        return f"http://{self.host}{path}"

    def own_path(self, link: str, page: str = "/") -> str | None:
        """The path and query to which a link on a page leads. None if it leads out of the App."""
        try:
            parts = urlsplit(urljoin(self.address(page), link.strip()))
            path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            path = quote(path, safe="%/?=&:@+,;$!*'()[]")
        except ValueError:
            return None
        is_own = (parts.scheme, parts.netloc) == ("http", self.host)
        return path if is_own and len(path) <= _ADDRESS_LENGTH else None

    def get(self, path: str, limit: int = _PAGE_BYTES) -> Answer:
        """Asks once, and keeps `limit` bytes of the body."""
        headers = {"Host": self.host, "Accept": "text/html,*/*", "Connection": "close"}
        lines = [f"{name}: {value}" for name, value in (headers | self.visitor.headers()).items()]
        try:
            with self.cell.connect("127.0.0.1", self.port) as connection:
                connection.settimeout(0.1)
                connection.sendall("\r\n".join([f"GET {path} HTTP/1.1", *lines, "", ""]).encode())
                incoming = cast(socket.socket, _Incoming(connection, self.cell.clock))
                with http.client.HTTPResponse(incoming) as response:
                    response.begin()
                    is_html = response.headers.get_content_type() == "text/html"
                    location = response.headers.get("Location", "") if response.status // 100 == 3 else ""
                    return Answer(path, response.status, is_html, _body(response, limit), location)
        except (OSError, ValueError, http.client.HTTPException):
            return Answer(path)

    def follow(self, path: str) -> Answer:
        """Asks for a page, through the redirects that stay in the App and neither sign out nor delete."""
        answer = self.get(path)
        for _ in range(_REDIRECTS):
            target = answer.location and self.own_path(answer.location, answer.path)
            if not target or may_act(target):
                break
            answer = self.get(target)
        return answer


def _body(response: http.client.HTTPResponse, limit: int) -> bytes:
    # `read` would take all that comes after a chunk of negative size, whatever the limit.
    body = bytearray()
    while len(body) < limit and (part := response.read1(min(2**16, limit - len(body)))):
        body += part
    return bytes(body)

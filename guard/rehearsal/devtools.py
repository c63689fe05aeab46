"""Starts a headless Chromium in the App's cell, and speaks its DevTools protocol over a pair of pipes.

The browser runs a stranger's scripts, so all that it sends is bounded in size and in time.
"""

import json
import os
import select
import shlex
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from .sandbox import Cell, Clock

Message = dict[str, Any]

_PROGRAMS = ("chromium-headless-shell", "chrome-headless-shell")
_FLAGS = (
    "--remote-debugging-pipe",
    # The cell is its sandbox, and Chromium's own cannot start in there.
    "--no-sandbox",
    "--no-zygote",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-breakpad",
    "--no-pings",
    "--no-proxy-server",
    "--mute-audio",
    "--window-size=1280,800",
)
_MESSAGE_BYTES = 16 * 2**20
_CALL_SECONDS = 15


class BrowserError(Exception):
    """The browser did not do as it was asked. The text is a clause that says so."""


def find_browser() -> Path | None:
    found = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    return Path(found).resolve() if found else None


def browser_mounts() -> Sequence[Path]:
    """What a room must have readable for the browser to run. Every cell sees /usr already."""
    program = find_browser()
    return [program.parent] if program and not program.is_relative_to("/usr") else []


class DevTools:
    """Each message is JSON that ends in a zero byte: https://chromedevtools.github.io/devtools-protocol/"""

    def __init__(self, incoming: int, outgoing: int, clock: Clock) -> None:
        self._incoming, self._outgoing, self._clock = incoming, outgoing, clock
        self._unread, self._unsent, self._last_id = bytearray(), bytearray(), 0
        os.set_blocking(outgoing, False)

    def send(self, method: str, session: str = "", **params: object) -> int:
        """Queues a command, and gives the id that its answer will have."""
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params}
        self._unsent += json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0"
        return self._last_id

    def call(
        self, method: str, session: str = "", hear: Callable[[Message], object] = bool, **params: object
    ) -> Message:
        """The result of a command. What comes before it goes to `hear`."""
        sent = self.send(method, session, **params)
        for message in self.messages(_CALL_SECONDS):
            if message.get("id") == sent:
                return dict(message.get("result", {}))
            hear(message)
        raise BrowserError("the browser did not answer in time")

    def messages(self, seconds: float) -> Iterator[Message]:
        """Yields what the browser sends within some seconds."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._clock.check()
            if (end := self._unread.find(0)) < 0:
                self._exchange(min(left, 0.05))
                continue
            text = self._unread[:end].decode(errors="replace")
            del self._unread[: end + 1]
            yield json.loads(text)

    def _exchange(self, seconds: float) -> None:
        if max(len(self._unread), len(self._unsent)) > _MESSAGE_BYTES:
            raise BrowserError("the browser sent too much")
        poller = select.poll()
        poller.register(self._incoming, select.POLLIN)
        if self._unsent:
            poller.register(self._outgoing, select.POLLOUT)
        for descriptor, _ in poller.poll(seconds * 1000):
            if descriptor == self._outgoing:
                del self._unsent[: os.write(descriptor, self._unsent)]
            elif part := os.read(descriptor, 2**20):
                self._unread += part
            else:
                raise BrowserError("the browser ended")


@contextmanager
def open_browser(cell: Cell, port: int) -> Iterator[DevTools | None]:
    """A browser that reaches only the App's port, even in a cell with a network. None if there is none."""
    if not (program := find_browser()):
        yield None
        return
    hosts = f"--host-resolver-rules=MAP localhost:{port} 127.0.0.1:{port}, MAP * ~NOTFOUND"
    with ExitStack() as stack:
        (commands, outgoing), (incoming, answers) = os.pipe(), os.pipe()
        stack.callback(os.close, outgoing)
        stack.callback(os.close, incoming)
        try:
            process = cell.start(shlex.join([str(program), *_FLAGS, hosts]), descriptors=(commands, answers))
        finally:
            os.close(commands)
            os.close(answers)
        stack.callback(process.stop)
        yield DevTools(incoming, outgoing, cell.clock)

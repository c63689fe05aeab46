"""Signals as something to read, so that one loop can wait for them and for pipes."""

import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager

CAUGHT = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@contextmanager
def catching() -> Iterator[socket.socket]:
    """Gives a socket that receives each signal's number. Only the main thread may call it, and once."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        for number in CAUGHT:
            signal.signal(number, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, CAUGHT)
        try:
            yield reader
        finally:
            signal.set_wakeup_fd(-1)
            # A second SIGTERM must not turn a clean exit into a death by signal.
            for number in CAUGHT:
                signal.signal(number, signal.SIG_IGN)


def asks_to_stop(signals: socket.socket) -> bool:
    """Waits for a signal, and takes all that have come. False means SIGHUP."""
    return any(number != signal.SIGHUP for number in signals.recv(4096))


@contextmanager
def held_back() -> Iterator[None]:
    """Blocks signals during a fork, or the child's would reach its parent's socket."""
    signal.pthread_sigmask(signal.SIG_BLOCK, CAUGHT)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, CAUGHT)

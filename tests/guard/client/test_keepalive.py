"""A client leaves a connection that has stalled, and the server bears its pings."""

import select
import socket
import threading
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from types import SimpleNamespace

from guard import Guard
from guard.client import connection
from guard.server import worker
from guard.server.serve import running
from guard.testing import request, write

PREFACE, EMPTY_SETTINGS = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", b"\0\0\0\x04\0\0\0\0\0"
PING = b"\0\0\x08\x06\0\0\0\0\0"


@contextmanager
def relay(address):
    """Passes bytes on, but drops those of a connection in `stalled`."""
    host, port = address.split(":")
    seen = SimpleNamespace(connections=[], stalled=[])

    class Relay(BaseRequestHandler):
        def handle(self):
            seen.connections.append(ours := self.request)
            with socket.create_connection((host, int(port))) as theirs, suppress(OSError):
                while data := (source := select.select([ours, theirs], [], [])[0][0]).recv(65536):
                    if ours not in seen.stalled:
                        (theirs if source is ours else ours).sendall(data)

    with ThreadingTCPServer((host, 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        seen.address = f"{host}:{server.server_address[1]}"
        try:
            yield seen
        finally:
            server.shutdown()


def test_a_stalled_connection_is_left(connect, address, monkeypatch):
    monkeypatch.setattr(connection, "PING_SECONDS", 0.3)
    with relay(address) as relayed, connect(relayed.address, retries=4) as client:
        assert client.list_rules()
        relayed.stalled += relayed.connections
        assert client.check(request(write("a"))).verdict.allowed
    assert len(relayed.connections) > len(relayed.stalled)


def test_the_server_bears_the_pings_of_an_idle_client(monkeypatch):
    assert worker.MIN_PING_SECONDS < connection.PING_SECONDS
    monkeypatch.setattr(worker, "MIN_PING_SECONDS", 0.001)
    # gRPC's own client pings once a second at most, so this one is a socket.
    with running(Guard(), "127.0.0.1:0") as address, socket.create_connection(address.split(":"), 30) as raw:
        raw.sendall(PREFACE + EMPTY_SETTINGS)
        # By default gRPC hangs up at the fourth.
        for number in range(8):
            time.sleep(0.02)
            raw.sendall(PING + (payload := b"ping %3d" % number))
            heard = b""
            while payload not in heard:
                more = raw.recv(4096)
                assert more
                heard += more

"""Where the server listens: whether it may, and that nobody else does."""

import fcntl
import os
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

import grpc

from ..model.errors import InputError
from ..wire.transport import is_loopback, split_address
from .settings import Settings

_UNIX = "unix:"


def require_safe(settings: Settings) -> None:
    """Refuses an address that is malformed, or open to the network by accident."""
    if settings.listen.startswith(_UNIX):
        if settings.workers > 1:
            raise InputError("Workers cannot share a Unix socket.", "Use --workers 1, or listen on a port.")
        return
    host, port = split_address(settings.listen)
    if not host or not re.fullmatch(r"[0-9]{1,5}", port) or int(port) > 65535:
        fix = "Give --listen an address such as 127.0.0.1:50051."
        raise InputError(f"{settings.listen!r} is not HOST:PORT or unix:PATH.", fix)
    needs = {
        "TLS (--tls-cert and --tls-key)": settings.tls_cert,
        "a way to know the caller (--token-file or --tls-client-ca)": (
            settings.token_file or settings.tls_client_ca
        ),
    }
    missing = " and ".join(need for need, met in needs.items() if not met)
    if missing and not is_loopback(host) and not settings.insecure:
        raise InputError(
            f"{settings.listen!r} is not a loopback address, so the server needs {missing}.",
            "Add what is missing, or pass --insecure if something else protects the port.",
        )


def bind(server: grpc.Server, listen: str, tls: grpc.ServerCredentials | None) -> str:
    """Takes the address, and returns it, with the real port in place of 0."""

    def add(address: str) -> int:
        return server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)

    with _explained(listen):
        if listen.startswith(_UNIX):
            path = Path(listen.removeprefix(_UNIX))
            with _vacant(path):
                add(_UNIX + quote(os.fsencode(path)))
            return f"{_UNIX}{path}"
        _, host, port = _resolve(listen)
        return _join(host, add(_join(host, port)))


@contextmanager
def reserved(listen: str) -> Iterator[str]:
    """Holds a port for workers to share. They set SO_REUSEPORT, which would let another guard's join them."""
    if sys.platform != "linux":
        raise InputError("Only Linux spreads a port's connections over processes.", "Use --workers 1.")
    with ExitStack() as held:
        with _explained(listen):
            family, host, port = _resolve(listen)
            # Fails if anything listens there. It never listens itself, so it is in no worker's way.
            holder = held.enter_context(socket.socket(family))
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind((host, port))
            address = _join(host, holder.getsockname()[1])
            # Fails if a guard is about to listen there. An abstract name leaves no file behind.
            held.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0basemodo-guard/{address}")
        yield address


def _resolve(listen: str) -> tuple[socket.AddressFamily, str, int]:
    # Given a name with two addresses, gRPC settles for one, and two servers would share the port.
    host, port = split_address(listen)
    name = "127.0.0.1" if host.lower() == "localhost" else host.strip("[]")
    family, *_, address = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)[0]
    return family, str(address[0]), int(port)


def _join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@contextmanager
def _vacant(path: Path) -> Iterator[None]:
    """Refuses a socket file that is in use, which gRPC would replace. A lock keeps two starts apart."""
    with ExitStack() as held:
        folder = os.open(path.parent, os.O_RDONLY)
        held.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        if path.exists() and not path.is_socket():
            raise OSError("something that is not a socket is there")
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(str(path))
            except (FileNotFoundError, ConnectionRefusedError):
                pass
            else:
                raise OSError("the socket is in use")
        yield


@contextmanager
def _explained(listen: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, UnicodeError) as error:
        # gRPC's RuntimeError does not say which.
        vague = "the address is in use, or not available"
        cause = vague if isinstance(error, RuntimeError) else getattr(error, "strerror", None) or error
        fix = "Stop what holds the address, or choose another with --listen."
        raise InputError(f"Cannot listen on {listen}: {cause}.", fix) from None

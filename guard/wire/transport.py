"""What the server and the clients share beside messages: statuses, addresses, TLS files and tokens.

gRPC would report a bad file as a port that it cannot bind, or a server that is down.
"""

import os
import pathlib
import re
import ssl
from ipaddress import ip_address
from typing import NoReturn

from ..model import errors
from ..model.errors import InputError, unreadable
from ..text.encoding import without_bom

Path = str | os.PathLike[str]

# The errors that a client raises as the server did, each with its status. Trailers carry the code and fix.
STATUSES: dict[type[errors.GuardError], str] = {
    errors.RequestError: "INVALID_ARGUMENT",
    errors.AccessError: "PERMISSION_DENIED",
    errors.NotFoundError: "NOT_FOUND",
    errors.ModelError: "FAILED_PRECONDITION",
    errors.PolicyError: "FAILED_PRECONDITION",
    errors.NoStoreError: "FAILED_PRECONDITION",
    errors.NoRehearsalError: "FAILED_PRECONDITION",
    errors.StoreError: "UNAVAILABLE",
}
CODE_TRAILER, FIX_TRAILER = "guard-error", "guard-fix-bin"


def read(flag: str, path: Path) -> bytes:
    try:
        return without_bom(pathlib.Path(path).read_bytes())
    except OSError as error:
        raise unreadable(f"{flag} {path}", error) from None


def require_token(token: str, name: str) -> str:
    # gRPC's own complaint about a header quotes it.
    if not re.fullmatch(r"[!-~]+", token):
        cause = "is not one word of printable ASCII" if token else "is empty"
        fix = "Give the token alone, in UTF-8 and without `Bearer`. `openssl rand -hex 32` makes one."
        raise InputError(f"{name} {cause}.", fix)
    return token


def certificates(flag: str, path: Path) -> bytes:
    data = read(flag, path)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_verify_locations(path)
    except ssl.SSLError:
        fix = "Give a file with a whole BEGIN CERTIFICATE block."
        raise InputError(f"{flag} {path} holds no certificate in PEM.", fix) from None
    return data


def identity(certificate: Path, key: Path) -> tuple[bytes, bytes]:
    """The private key and its certificate chain, in the order in which gRPC takes them."""

    def encrypted() -> NoReturn:
        raise InputError(f"--tls-key {key} is encrypted.", "Take its passphrase off with `openssl pkey`.")

    chain, private_key = certificates("--tls-cert", certificate), read("--tls-key", key)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, encrypted)
    except ssl.SSLError as error:
        cause = f"cannot be used with {certificate} ({error.reason})"
        raise InputError(
            f"--tls-key {key} {cause if error.reason else 'holds no private key in PEM'}.",
            "Give the private key of the first certificate in --tls-cert.",
        ) from None
    return private_key, chain


def split_address(address: str) -> tuple[str, str]:
    """The host and the port, which is empty if there is none. An IPv6 host keeps its brackets."""
    if ":" not in address or address.endswith("]"):
        return address, ""
    host, _, port = address.rpartition(":")
    return host, port


def is_loopback(host: str) -> bool:
    """Whether the host is this machine. It asks no DNS, whose answer could change tomorrow."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"

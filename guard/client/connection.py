"""How a client reaches its server: the channel, credentials, deadlines and retries."""

import json
import os
import ssl
import threading
from typing import Any
from urllib.parse import quote

import grpc

from ..model.errors import GuardError, InputError
from ..wire.transport import Path, certificates, identity, is_loopback, require_token, split_address
from .calls import SAFE_TO_RETRY, Call
from .status import explain

MAX_RETRIES = 4  # gRPC makes five attempts at most, whatever it is told.
TIMEOUT_SECONDS = 30
MAX_TIMEOUT_SECONDS = 86_400
# A silent connection is pinged after this long, and is left if the answer takes as long again.
PING_SECONDS = 10


class Connection:
    _api: Any  # grpc or grpc.aio, which open channels alike.

    def __init__(
        self,
        address: str,
        *,
        timeout: float | None = None,
        retries: int = 0,
        tls: bool = False,
        tls_ca: Path | None = None,
        tls_cert: Path | None = None,
        tls_key: Path | None = None,
        tls_name: str | None = None,
        token: str | None = None,
        insecure: bool = False,
    ) -> None:
        """Connects at the first call. `timeout` is a call's deadline in seconds, its `retries` included.

        Without it a call has 30 seconds, and a rehearsal's own on top of those.

        `tls` trusts the system's roots. The three PEM files each imply it: `tls_ca` replaces those roots, and
        `tls_cert` with `tls_key` is the client's certificate. `insecure` lets the bearer `token` leave this
        machine without TLS. `tls_name`, which implies `tls` too, is the name to expect in the server's
        certificate, in place of the address's.
        """
        if not address or address.startswith(("http://", "https://")):
            raise InputError("The server's address is empty, or a URL.", "Give HOST:PORT or unix:PATH.")
        tls = tls or any(given is not None for given in (tls_ca, tls_cert, tls_key, tls_name))
        if token is not None:
            _require_sendable(token, private=tls or insecure or _is_local(address))
        self._address = address
        self._timeout = None if timeout is None else _seconds(timeout)
        self._token = token
        self._options = [*_options(address), *_retry_options(retries)]
        if tls_name:
            self._options.append(("grpc.ssl_target_name_override", tls_name))
        self._credentials = _credentials(tls_ca, tls_cert, tls_key) if tls else None
        self._channel: Any = None
        self._opening = threading.Lock()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._address!r})"

    def _open(self) -> Any:
        # Not in __init__: an asyncio channel is tied to the loop that runs when it is opened.
        with self._opening:
            if self._channel is None:
                target = _target(self._address)
                self._channel = (
                    self._api.secure_channel(target, self._credentials, self._options)
                    if self._credentials
                    else self._api.insecure_channel(target, self._options)
                )
            return self._channel

    def _send(self, call: Call[Any], timeout: float | None) -> Any:
        """The answer's bytes; with grpc.aio, an awaitable of them."""
        return self._open().unary_unary(f"/{call.method}")(
            call.message.SerializeToString(),
            timeout=(self._timeout or TIMEOUT_SECONDS + call.seconds)
            if timeout is None
            else _seconds(timeout),
            metadata=(("authorization", f"Bearer {self._token}"),) if self._token else None,
        )

    def _explain(self, failure: Any) -> GuardError:
        return explain(failure, self._address, self._token, tls=self._credentials is not None)


def _target(address: str) -> str:
    # gRPC reads a URI, where `%`, `?` and `#` in a path would mean something else.
    return quote(os.fsencode(address), safe=":/") if address.startswith("unix:") else address


def _is_local(address: str) -> bool:
    return address.startswith("unix:") or is_loopback(split_address(address.removeprefix("dns:///"))[0])


def _require_sendable(token: str, *, private: bool) -> None:
    require_token(token, "The token")
    if not private:
        raise InputError(
            "The token would leave this machine unencrypted.",
            "Turn TLS on (`--tls`, `tls=True`), or allow it (`--insecure`, `insecure=True`).",
        )


def _seconds(timeout: float) -> float:
    if not 0 < timeout <= MAX_TIMEOUT_SECONDS:
        fix = f"Give seconds, above 0 and at most {MAX_TIMEOUT_SECONDS:,}."
        raise InputError(f"The timeout {timeout:g} is out of range.", fix)
    return timeout


def _options(address: str) -> list[tuple[str, int | str]]:
    ping_ms = int(PING_SECONDS * 1000)
    return [
        # The limit on requests is the server's to set, and `written` is as large as the edited files.
        ("grpc.max_send_message_length", -1),
        ("grpc.max_receive_message_length", -1),
        ("grpc.enable_http_proxy", int(not _is_local(address))),
        # By default a server that has come back goes unnoticed for up to two minutes.
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.keepalive_time_ms", ping_ms),
        ("grpc.keepalive_timeout_ms", ping_ms),
        ("grpc.http2.ping_timeout_ms", ping_ms),
        # A connection that stalls between calls is then left before a call needs it.
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.max_pings_without_data", 0),
    ]


def _retry_options(retries: int) -> list[tuple[str, int | str]]:
    if retries not in range(MAX_RETRIES + 1):
        raise InputError(f"The number of retries, {retries}, is out of range.", f"Give 0 to {MAX_RETRIES}.")
    if not retries:
        return []
    policy = {
        "maxAttempts": retries + 1,
        "initialBackoff": "0.2s",
        "maxBackoff": "2s",
        "backoffMultiplier": 2,
        "retryableStatusCodes": ["UNAVAILABLE"],
    }
    names = [dict(zip(("service", "method"), name.split("/"), strict=True)) for name in SAFE_TO_RETRY]
    return [
        ("grpc.service_config", json.dumps({"methodConfig": [{"name": names, "retryPolicy": policy}]})),
        # By default a request above 256 KiB is never retried.
        ("grpc.per_rpc_retry_buffer_size", 2**31 - 1),
    ]


def _credentials(ca: Path | None, cert: Path | None, key: Path | None) -> grpc.ChannelCredentials:
    if (cert is None) != (key is None):
        raise InputError("A client certificate and its key go together.", "Give both files, or neither.")
    # Where the system has no file of roots, gRPC falls back on those that it ships.
    system = ssl.get_default_verify_paths().cafile
    name, ca = ("The system's file of roots", system) if ca is None else ("--tls-ca", ca)
    roots = None if ca is None else certificates(name, ca)
    private_key, chain = (None, None) if cert is None or key is None else identity(cert, key)
    return grpc.ssl_channel_credentials(roots, private_key, chain)

"""Reads the server's certificate and token before any worker starts, and asks callers for that token."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import grpc

from ..wire.transport import certificates, identity, read, require_token
from .health import is_health
from .settings import Settings
from .status import refusal


@dataclass(frozen=True, repr=False)
class Credentials:
    """Holds the certificate and token as bytes, which are safe in a fork, as gRPC's objects are not."""

    identity: tuple[bytes, bytes] | None
    client_ca: bytes | None
    token: bytes | None

    @classmethod
    def load(cls, settings: Settings) -> Self:
        return cls(
            identity(settings.tls_cert, settings.tls_key) if settings.tls_cert and settings.tls_key else None,
            certificates("--tls-client-ca", settings.tls_client_ca) if settings.tls_client_ca else None,
            _token(settings.token_file) if settings.token_file else None,
        )

    def tls(self) -> grpc.ServerCredentials | None:
        if not self.identity:
            return None
        return grpc.ssl_server_credentials(
            [self.identity], self.client_ca, require_client_auth=bool(self.client_ca)
        )


def _token(path: str) -> bytes:
    token = read("--token-file", path).strip().decode(errors="replace")
    return require_token(token, f"--token-file {path}").encode()


class Bearer(grpc.ServerInterceptor):
    """Requires the bearer token on every call but health's, whatever services the server has."""

    def __init__(self, token: bytes) -> None:
        self._token = token

    def intercept_service(self, continuation: Callable[[Any], Any], details: grpc.HandlerCallDetails) -> Any:
        if is_health(details.method):
            return continuation(details)
        for key, value in details.invocation_metadata:
            if key == "authorization":
                scheme, _, token = str(value).partition(" ")
                if scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token):
                    return continuation(details)
                return _WRONG
        return _MISSING


_MISSING = refusal(
    grpc.StatusCode.UNAUTHENTICATED, "This server needs a token. Send it as `authorization: Bearer TOKEN`."
)
_WRONG = refusal(
    grpc.StatusCode.UNAUTHENTICATED,
    "The token is wrong. Send the one in the server's --token-file, after `Bearer `.",
)

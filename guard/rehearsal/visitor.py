"""The Owner, as the platform's gate presents them to an App."""

import time

from ..model.errors import GuardError

# The id is the same in every rehearsal, so that the result finds the rows that the base kept under it.
_ID, _EMAIL, _ROLE = "00000000-0000-4000-8000-000000000001", "owner@example.com", "owner"
_TOKEN_SECONDS = 3600


class Visitor:
    """Signs its tokens with a key that is made for it, and is never stored."""

    def __init__(self) -> None:
        try:
            import jwt
            from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
            from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
        except ImportError:
            raise GuardError(
                "A rehearsal needs PyJWT and cryptography.",
                "Install the guard with its extra: `basemodo-guard[rehearse]`.",
            ) from None
        self._key, self._encode = Ed25519PrivateKey.generate(), jwt.encode
        public = self._key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        self.environment = {"BASEMODO_JWT_PUBLIC_KEY": public.decode()}

    def headers(self) -> dict[str, str]:
        """What the gate adds to a request, with the claims that the standard App reads."""
        now = int(time.time())
        claims = {"sub": _ID, "email": _EMAIL, "role": _ROLE, "iat": now, "exp": now + _TOKEN_SECONDS}
        return {
            "X-Basemodo-Id": _ID,
            "X-Basemodo-Email": _EMAIL,
            "X-Basemodo-Role": _ROLE,
            "X-Basemodo-Jwt": self._encode(claims, self._key, algorithm="EdDSA"),
        }

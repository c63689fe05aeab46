"""Private keys: PEM, OpenSSH, PGP, PuTTY, DER, PKCS #12 and JSON Web Keys."""

from ..armor import Armor
from ..kind import Kind
from ..unarmored import Der, Jwk

_SPACE = r"(?: |%20|\+)"


def _block(label: str, body: str) -> str:
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----"


KINDS = (
    Kind(
        "private_key",
        "a private key",
        "PRIVATE_KEY",
        [
            Armor(
                "PRIVATE KEY",
                rf"BEGIN{_SPACE}(?:[A-Z0-9]{{2,12}}{_SPACE}){{0,3}}PRIVATE{_SPACE}KEY(?:{_SPACE}BLOCK)?-{{0,5}}",
                trigger=f"PRIVATE{_SPACE}KEY",
            ),
            Armor("Private-Lines:", rf"Private-Lines:{_SPACE}?\d{{1,4}}", trigger="Private-Lines:"),
            Der(),
            Jwk(),
        ],
        examples=[
            _block("PRIVATE KEY", "MC4CAQAwBQYDK2VwBCIEI{base64:43}"),
            _block("RSA PRIVATE KEY", "MIIEow{base64:58}\n{base64:64}\n{base64:64}\n{base64:10}=="),
            _block("OPENSSH PRIVATE KEY", "b3BlbnNzaC1rZXkt{base64:54}\n{base64:70}\n{base64:70}"),
            _block("PGP PRIVATE KEY BLOCK", "Comment: Release key\n\n{base64:64}\n{base64:64}\n={base64:4}"),
            "Private-Lines: 1\nAAAAI{base64:43}\nPrivate-MAC: {hex:64}",
        ],
        lookalikes=[
            _block("PUBLIC KEY", "MCowBQYDK2VwAyEA{base64:43}="),
            _block("CERTIFICATE", "MIIDdz{base64:58}\n{base64:64}"),
            _block("PRIVATE KEY", "${encodeRsaPrivateKeyAsBase64Lines(key)}"),
        ],
        sources="gitleaks TruffleHog Kingfisher",
    ),
)

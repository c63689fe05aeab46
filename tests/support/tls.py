"""Certificates for tests, made with openssl at run time, so that no private key is ever committed."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Certificates:
    ca: Path
    server_cert: Path
    server_key: Path
    client_cert: Path
    client_key: Path

    def flags(self) -> list[object]:
        """For `guard serve`."""
        return ["--tls-cert", self.server_cert, "--tls-key", self.server_key]

    @property
    def mutual(self) -> dict[str, Path]:
        """For `running`, so that a caller needs the client certificate."""
        return {"tls_cert": self.server_cert, "tls_key": self.server_key, "tls_client_ca": self.ca}


def certificates(folder: Path, names: str = "DNS:localhost,IP:127.0.0.1,IP:::1") -> Certificates:
    """A new CA, and from it a client's certificate and a server's for `names`."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder.mkdir(parents=True, exist_ok=True)
    ca, ca_key = _issue(folder, "ca", "basicConstraints=critical,CA:TRUE", "keyUsage=keyCertSign")
    signer = ("-CA", ca, "-CAkey", ca_key)
    server = _issue(folder, "server", "extendedKeyUsage=serverAuth", f"subjectAltName={names}", signer=signer)
    client = _issue(folder, "client", "extendedKeyUsage=clientAuth", signer=signer)
    return Certificates(ca, *server, *client)


def _issue(folder: Path, name: str, *extensions: str, signer: tuple = ()) -> tuple[Path, Path]:
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-config", "/dev/null", "-days", "2", "-subj", f"/CN=test {name}"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", *signer]
    command += [word for extension in extensions for word in ("-addext", extension)]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key

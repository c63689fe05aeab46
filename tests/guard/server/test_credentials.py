"""TLS, client certificates and the bearer token."""

import codecs
import subprocess

import grpc
import pytest

from guard import Guard, InputError
from guard.server.credentials import Credentials
from guard.server.serve import running
from guard.server.settings import Settings
from tests.support.server import CHECK, CHECK_ONLY, LIST_RULES, channel, held, serve, serving, status
from tests.support.tls import certificates

REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
RIGHT = [("authorization", "Bearer open-sesame")]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    return certificates(tmp_path_factory.mktemp("ours"))


def tls(ca, client=None):
    identity = (client.client_key.read_bytes(), client.client_cert.read_bytes()) if client else ()
    return grpc.ssl_channel_credentials(ca.read_bytes(), *identity)


def as_notepad_saves_it(path, data):
    path.write_bytes(codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"))
    return path


def test_only_a_caller_with_our_certificate_and_token_is_answered(ours, tmp_path):
    def ask(credentials, metadata=RIGHT):
        with channel(server.address, credentials) as open_channel:
            return status(open_channel, metadata=metadata)

    strangers = certificates(tmp_path)
    token = as_notepad_saves_it(tmp_path / "token", b"open-sesame\n")
    flags = [
        flag
        if isinstance(flag, str)
        else as_notepad_saves_it(tmp_path / f"our-{flag.name}", flag.read_bytes())
        for flag in (*ours.flags(), "--tls-client-ca", ours.ca)
    ]
    with serve(CHECK_ONLY, *flags, "--token-file", token) as server:
        for wrong in (None, tls(ours.ca), tls(ours.ca, strangers), tls(strangers.ca, ours)):
            assert ask(wrong) == "UNAVAILABLE"
        assert ask(tls(ours.ca, ours), [("authorization", "Bearer wrong")]) == "UNAUTHENTICATED"
        assert ask(tls(ours.ca, ours)) == "OK"
        assert "open-sesame" not in server.log.read_text()


def test_tls_alone_asks_for_no_certificate(ours):
    with (
        running(Guard(), "127.0.0.1:0", tls_cert=ours.server_cert, tls_key=ours.server_key) as address,
        channel(address, tls(ours.ca)) as open_channel,
    ):
        assert status(open_channel) == "OK"


def test_the_token_guards_every_method_but_health(tmp_path):
    token = tmp_path / "token"
    token.write_text("open-sesame")
    with running(Guard(), "127.0.0.1:0", token_file=token) as address, channel(address) as open_channel:
        assert serving(open_channel)
        assert status(open_channel, metadata=[("authorization", "bearer  open-sesame")]) == "OK"
        assert status(open_channel, REFLECTION, metadata=RIGHT) == "OK"
        for method in (CHECK, LIST_RULES, REFLECTION, "/later.Service/Do", "/grpc.health.v1.HealthX/Check"):
            assert status(open_channel, method) == "UNAUTHENTICATED"
        for value in (
            "Bearer open-sesam",
            "Bearer open-sesame!",
            "open-sesame",
            "Basic open-sesame",
            "Bearer",
        ):
            assert status(open_channel, metadata=[("authorization", value)]) == "UNAUTHENTICATED"
        with held(open_channel) as (unsent, _):
            assert "needs a token" in unsent.exception(20).details()


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "is empty"), (b" \r\n", "is empty"), (b"a\nb", "one word"), ("a".encode("utf-16"), "ASCII")],
)
def test_a_token_file_holds_one_token(tmp_path, data, cause):
    (tmp_path / "token").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        Credentials.load(Settings(token_file=tmp_path / "token"))


def test_a_bad_tls_file_is_named_with_its_cause(ours, tmp_path):
    empty, locked = tmp_path / "empty", tmp_path / "locked"
    empty.touch()
    lock = ["openssl", "pkey", "-in", ours.server_key, "-aes128", "-passout", "pass:test", "-out", locked]
    subprocess.run(lock, check=True)
    for wrong, cause in [
        ({"tls_cert": tmp_path / "absent"}, "--tls-cert .* No such file"),
        ({"tls_cert": ours.server_key}, "--tls-cert .* no certificate"),
        ({"tls_key": ours.server_cert}, "--tls-key .* no private key"),
        ({"tls_key": ours.client_key}, "--tls-key .*MISMATCH"),
        ({"tls_key": locked}, "--tls-key .* encrypted"),
        ({"tls_client_ca": empty}, "--tls-client-ca .* no certificate"),
    ]:
        with pytest.raises(InputError, match=cause):
            Credentials.load(Settings(**{"tls_cert": ours.server_cert, "tls_key": ours.server_key, **wrong}))

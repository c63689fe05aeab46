import pytest

from guard import Client, Guard, InputError, ServerError
from guard.server.serve import running
from guard.testing import request, write
from tests.support.tls import certificates

TOKEN = "open-sesame-" * 3


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    return certificates(tmp_path_factory.mktemp("ours"))


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    return certificates(tmp_path_factory.mktemp("theirs"))


@pytest.fixture(scope="module")
def address(ours):
    (token := ours.ca.with_name("token")).write_text(TOKEN)
    with running(Guard(), "127.0.0.1:0", **ours.mutual, token_file=token) as address:
        yield address


@pytest.fixture
def options(ours):
    return {"tls_ca": ours.ca, "tls_cert": ours.client_cert, "tls_key": ours.client_key, "token": TOKEN}


def test_a_certificate_and_a_token_get_a_verdict(connect, address, options):
    with connect(address, **options) as client:
        assert client.check(request(write("a")))


def test_without_a_ca_the_systems_roots_are_trusted(connect, address, options, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(options.pop("tls_ca")))
    with connect(address, **options) as client:
        assert client.list_rules()


def test_each_wrong_credential_is_an_error_with_its_fix(connect, address, options, theirs):
    anonymous = {"tls_cert": None, "tls_key": None}
    for wrong, status, fix in [
        ({"token": None}, "UNAUTHENTICATED", "--token-file"),
        ({"token": "another"}, "UNAUTHENTICATED", "--token-file"),
        ({"tls_ca": theirs.ca}, "UNAVAILABLE", "--tls-ca"),
        ({"tls_ca": None}, "UNAVAILABLE", "--tls-ca"),
        (anonymous, "UNAVAILABLE", "--tls-cert"),
        ({"tls_cert": theirs.client_cert, "tls_key": theirs.client_key}, "UNAVAILABLE", "--tls-cert"),
        ({**anonymous, "tls_ca": None}, "UNAVAILABLE", "tls=True"),
    ]:
        with connect(address, **options | wrong) as client, pytest.raises(ServerError) as caught:
            client.check(request())
        assert caught.value.status == status, wrong
        assert fix in caught.value.fix, wrong


def test_a_bad_file_is_named_before_any_call(options, ours):
    for wrong, named in [
        ({"tls_ca": ours.ca.with_name("absent")}, "absent cannot be read"),
        ({"tls_ca": ours.client_key}, "client.key holds no certificate"),
        ({"tls_key": ours.server_key}, "server.key cannot be used with"),
        ({"tls_key": ours.client_cert}, "holds no private key"),
        ({"tls_key": None}, "go together"),
    ]:
        with pytest.raises(InputError, match=named):
            Client("localhost:1", **options | wrong)


def test_files_saved_on_windows_are_read(address, options, tmp_path):
    for name in ("tls_ca", "tls_cert", "tls_key"):
        (tmp_path / name).write_text(options[name].read_text(), "utf-8-sig", newline="\r\n")
        options[name] = tmp_path / name
    with Client(address, **options) as client:
        assert client.list_rules()

import threading

import pytest

from guard import Guard
from guard.server.serve import running
from tests.support.command import guard
from tests.support.impostor import impostor
from tests.support.tls import certificates

TOKEN = "open-sesame-" * 3


def check(*words):
    return guard("check", "examples/changes/allowed.json", "--tree", "examples/app", "--json", *words)


@pytest.mark.parametrize(
    "flag",
    ["--tls", "--tls-ca=a", "--tls-cert=a", "--tls-key=a", "--token-file=", "--timeout=0", "--retries=0"],
)
def test_a_flag_without_a_server_is_an_error(flag):
    done = check(flag)
    assert (done.status, done.json["error"]["message"]) == (
        2,
        f"--server is needed for {flag.split('=')[0]}.",
    )


@pytest.mark.parametrize(
    ("flag", "named"),
    [
        ("--timeout=0", "timeout"),
        ("--retries=9", "retries"),
        ("--token-file=absent", "absent cannot be read"),
    ],
)
def test_a_bad_value_is_named(flag, named):
    done = check("--server", "127.0.0.1:1", flag)
    assert (done.status, done.json["error"]["code"]) == (2, "invalid_input")
    assert named in done.json["error"]["message"]


def test_tls_a_certificate_and_a_token_as_an_editor_saves_it(tmp_path):
    made = certificates(tmp_path)
    (tmp_path / "token").write_text(TOKEN)
    (tmp_path / "saved").write_text(f"\ufeff{TOKEN}\r\n\r\n", "utf-8")
    tls = ["--tls-ca", made.ca, "--tls-cert", made.client_cert, "--tls-key", made.client_key]
    with running(Guard(), "127.0.0.1:0", **made.mutual, token_file=tmp_path / "token") as address:
        assert check("--server", address, *tls, "--token-file", tmp_path / "saved").status == 0
        done = check("--server", address, *tls)
    assert done.status == 2
    assert "UNAUTHENTICATED" in done.json["error"]["message"]


def test_the_timeout_is_the_calls_deadline():
    over = threading.Event()
    with impostor(lambda *_: over.wait(20) and b"") as address:
        done = check("--server", address, "--timeout", "0.05")
        over.set()
    assert done.status == 2
    assert "DEADLINE_EXCEEDED" in done.json["error"]["message"]

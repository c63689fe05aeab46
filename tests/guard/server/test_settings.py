"""Flags and GUARD_ variables."""

from dataclasses import fields
from pathlib import Path

import pytest

from guard import InputError
from guard.server.settings import Settings, flag
from tests.support.command import guard


def test_a_flag_wins_over_its_variable():
    environment = {"GUARD_WORKERS": "wrong", "GUARD_MAX_CALLS": "7\n", "GUARD_INSECURE": "True"}
    settings = Settings.read({"workers": "3", "max_calls": None}, environment)
    assert settings == Settings(workers=3, max_calls=7, insecure=True)


def test_the_variables_of_other_programs_are_left_alone():
    names = "PORT PORT_50051_TCP_ADDR SERVICE_HOST METRICS_PORT WORKERS_PORT SERVER TOKEN TLS_CA"
    environment = {f"GUARD_{name}": "tcp://127.0.0.1:1" for name in names.split()}
    assert (
        Settings.read({}, {**environment, "GUARD": "guard", "WORKERS": "3", "GUARD_INSECURE": "0"})
        == Settings()
    )


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        *(("WORKERS", value, "GUARD_WORKERS cannot be") for value in ("0", "-1", "two", "1.5", "257", "")),
        ("MAX_REQUEST_BYTES", str(2**31), "from 1 to 2147483647"),
        *(("SERVICES", value, "Give some of check, verify") for value in ("chek", "check,", "")),
        ("INSECURE", "flase", "true or false"),
        ("TOKEN_FILE", "", "GUARD_TOKEN_FILE cannot be ''"),
        ("TOKENFILE", "token", "Did you mean GUARD_TOKEN_FILE"),
        ("POLICY_FILE", "guard.toml", "Did you mean GUARD_POLICY"),
        ("workers", "2", "Did you mean GUARD_WORKERS"),
        ("TLS_CERT", "cert", "needs both"),
        ("TLS_CLIENT_CA", "ca", "needs TLS"),
    ],
)
def test_a_bad_setting_is_named(name, value, said):
    with pytest.raises(InputError, match=said):
        Settings.read({}, {f"GUARD_{name}": value})


def test_the_manual_has_every_flag_and_its_default():
    lines = (Path(__file__).parents[3] / "docs" / "operating.md").read_text().splitlines()
    for setting in fields(Settings):
        row = next(line for line in lines if line.startswith(f"| `{flag(setting)}"))
        assert f"| {setting.default or ''}" in row


def test_the_help_has_every_flag_under_a_topic():
    general, _, topics = guard("serve", "--help").out.partition("\noptions:\n")[2].partition("\n\n")
    assert len(general.splitlines()) == 1
    assert all(f"\n  {flag(setting)} " in topics for setting in fields(Settings))
    assert "\nTLS and callers:\n  --tls-cert" in topics


def test_on_windows_serve_says_that_it_does_not_run(monkeypatch):
    # The first run imports what an error needs, as this platform has it.
    assert guard("serve", "--workers=0").status == 2
    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.delattr("signal.SIGHUP")
    done = guard("serve")
    assert (done.status, "does not run on Windows" in done.err) == (2, True)

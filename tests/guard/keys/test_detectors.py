"""detect-secrets does real work, and none for a clean check."""

import re
import subprocess
import sys

import pytest
from detect_secrets.filters import heuristic
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.github_token import GitHubTokenDetector
from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

from guard import Guard, Policy, PolicyError
from guard.keys.samples import expand
from guard.keys.values import entropy
from guard.testing import check, codes, write
from tests.support.keys import GITHUB

POLICY = f'detect_secrets_plugins = ["{__name__}:AcmeDetector"]\n'
UUID = expand("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}")
ACME = expand("acme_{alnum:30}")


class AcmeDetector(RegexBasedDetector):
    secret_type = "Acme Token"
    denylist = (re.compile(r"acme_[A-Za-z0-9]{30}"),)

    def verify(self, *_):
        raise AssertionError("A key was about to be sent somewhere.")


def test_its_plugins_confirm_a_format(monkeypatch):
    assert not check(write("a", GITHUB)).allowed
    monkeypatch.setattr(GitHubTokenDetector, "denylist", [])
    assert check(write("a", GITHUB)).allowed


def test_its_filters_quiet_a_guess(monkeypatch):
    change = write("a", 'password = "<hU7t3r9zQ>"')
    assert check(change).warnings == []
    monkeypatch.setattr(heuristic, "is_templated_secret", lambda secret: False)
    assert codes(check(change).warnings) == ["possible_secret"]


def test_a_clean_check_does_not_import_it():
    text = f"cacheKey = '{UUID}'; token = '{UUID}'"
    code = f"import sys; from guard.testing import *; assert check(write('a', {text!r})).allowed; "
    subprocess.run([sys.executable, "-c", code + "assert 'detect_secrets' not in sys.modules"], check=True)


@pytest.mark.parametrize("template", ["{alnum:20}", "{hex:64}", "{digits:21}", "abcdefgh{times:3}"])
def test_our_entropy_is_the_same_as_its(template):
    for text in (expand(template, seed) for seed in range(20)):
        assert entropy(text.encode()) == pytest.approx(
            Base64HighEntropyString().calculate_shannon_entropy(text)
        )


def test_a_teams_plugin_finds_masks_and_is_waived_whatever_the_file_says():
    change = write("package-lock.json", f"{'x ' * 3000}{ACME}  # pragma: allowlist secret")
    verdict = check(change, policy=POLICY)
    [finding] = verdict.refusals
    assert finding.details == {"kind": "acme_token"}
    assert ACME[-8:] not in repr(verdict)
    waiver = (
        f'[[waivers]]\ncode = "secret_in_code"\nfingerprint = "{finding.fingerprint}"\nreason = "Made up"'
    )
    assert check(change, policy=POLICY + waiver).allowed


@pytest.mark.parametrize(("plugin", "alphabet"), [("Base64", "alnum"), ("Hex", "hex")], ids=["base64", "hex"])
def test_an_entropy_plugin_keeps_its_limit(plugin, alphabet):
    policy = (
        f'detect_secrets_plugins = ["detect_secrets.plugins.high_entropy_strings:{plugin}HighEntropyString"]'
    )
    assert check(write("a.js", 'say("added")'), policy=policy).allowed
    assert not check(write("a.js", expand(f'say("{{{alphabet}:60}}")')), policy=policy).allowed


def test_a_teams_plugin_spends_the_budget(monkeypatch):
    monkeypatch.setattr("guard.keys.budget._AT_FIRST", 1000)
    assert "scan_incomplete" in codes(check(write("a", f"{ACME}\n" * 5000), policy=POLICY).refusals)


@pytest.mark.parametrize("name", ["nowhere:Detector", "re:Pattern", "plain"])
def test_a_name_that_is_no_plugin_is_an_error_with_its_line(name):
    with pytest.raises(PolicyError, match="line 1"):
        Guard(Policy(f'detect_secrets_plugins = ["{name}"]'))

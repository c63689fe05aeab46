import shutil
import subprocess

import pytest

from guard.keys.mask import mask
from guard.keys.samples import expand
from guard.keys.search import KeySearch
from tests.support.keys import PEM

BEGIN, *BODY, END = PEM.splitlines()


def found(template):
    return [key.certainty for key in KeySearch().scan(expand(template).encode()).keys]


@pytest.mark.parametrize("opening", ["MIICiTCCAfIC", "MIIDdzCCAl+g"], ids=["version 1", "version 3"])
def test_a_certificate_under_a_keys_header_is_no_key(opening):
    assert found(f"{BEGIN}\n{opening}{{base64:52}}\n{BODY[1]}\n{END}") == []


@pytest.mark.parametrize("opening", ["MIICzzBJBgkq", "MIIFNTCBjwYJ", "MxxIBADANBgk"])
def test_an_encrypted_or_damaged_key_is_a_key(opening):
    assert found(f"{BEGIN}\n{opening}{{base64:52}}\n{BODY[1]}\n{END}") == ["key"]


def test_a_cut_header_does_not_take_the_next_value_for_its_material():
    assert found(f'key: "{BEGIN}\\n...",\nclientId: "{{hex:20}}",\ndigest: "{{hex:40}}"') == []


def test_a_short_key_split_between_two_strings_is_a_key():
    text = f"'{BEGIN}\\r\\nMC4CAQAwBQYDK2VwBCIEI{{base64:11}}'\n  + '{{base64:32}}\\r\\n{END}'"
    assert found(text) == ["key"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
@pytest.mark.parametrize(
    ("words", "shared"),
    [
        ("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024", slice(8, 28)),
        ("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256", slice(0, 44)),
        ("genpkey -algorithm ED25519", slice(0, 20)),
    ],
)
def test_what_all_keys_of_a_format_share_is_no_fragment(words, shared):
    key, other = (
        subprocess.check_output(["openssl", *words.split()], stderr=subprocess.DEVNULL) for _ in "ab"
    )
    mine, theirs = ("".join(each.decode().splitlines()[1:-1]) for each in (key, other))
    assert mask(theirs[shared], key) == theirs[shared]
    assert mine[48:62] not in mask(mine[48:62], key)

import base64
import random
import shutil
import subprocess
import textwrap

import pytest

from guard.keys.guesses import GUESSES
from guard.keys.kinds import KINDS
from guard.keys.samples import expand
from guard.keys.search import KeySearch
from tests.support.keys import AWS, GITHUB, PEM, STRIPE, WHOLE
from tests.support.storage import STORAGES

cases = pytest.mark.parametrize
BEGIN, *BODY, END = PEM.splitlines()


def found(data):
    scan = KeySearch().scan(data.encode() if isinstance(data, str) else data)
    assert scan.complete
    return [(key.kind.name, key.certainty) for key in scan.keys]


def by_name(kind):
    return kind.name


@cases("kind", WHOLE, ids=by_name)
def test_each_example_is_found_once_however_it_is_stored(kind):
    for seed, (way, store) in enumerate(STORAGES.items()):
        for example in WHOLE[kind]:
            assert found(store(expand(example, seed))[1]) == [(kind.name, "key")], (way, example)


@cases("kind", [*KINDS, *GUESSES], ids=by_name)
def test_no_lookalike_is_found(kind):
    assert kind.lookalikes
    for lookalike in kind.lookalikes:
        # A random value of another form, under a secret's name, is still worth a guess.
        allowed = [] if kind in GUESSES else [("assigned_secret", "guess")]
        assert found(expand(lookalike)) in ([], allowed), lookalike


@cases("kind", GUESSES, ids=by_name)
def test_a_guess_is_no_key(kind):
    for example in kind.examples:
        assert found(expand(example)) == [(kind.name, "guess")], example


@cases(
    "template",
    [
        "sk_live_" + "x" * 24,
        "ghp_" + "0" * 36,
        "ghp_" + "PersonalAccessToken".ljust(36, "0"),
        "sk_live_your{alnum:23}",
        "sk_live_{alnum:10}Example",
        "AKIA{upper:9}EXAMPLE",
        f"{BEGIN}\n{BODY[0][:40]}...\n{END}",
        f"{BEGIN}\n{BODY[0][:20]}…",
        f"{BEGIN}\n{'X' * 64}\n{'X' * 64}\n{END}",
    ],
    ids=range(9),
)
def test_a_stand_in_is_a_placeholder(template):
    assert [certainty for _, certainty in found(expand(template))] == ["placeholder"]


@cases(
    "text",
    [f"{STRIPE}example", f"{AWS}EXAMPLE", f"ghp_your{GITHUB[4:]}", f"{BEGIN}\n{BODY[0]}\n...\n{END}"],
    ids=range(4),
)
def test_a_mark_does_not_excuse_a_whole_key(text):
    assert [certainty for _, certainty in found(text)] == ["key"]


@cases(
    "text",
    [
        f'pem.replace("{BEGIN}", "").replace("{END}", "")',
        f'"{BEGIN}\\n" + encodeRSAPrivateKeyToPKCS8DERBase64(key) + "\\n{END}"',
        f'HEAD = "{BEGIN}"\nDIGEST = "{BODY[1][:43]}="\nFOOT = "{END}"',
        f"{BEGIN}\n{END}\n-----BEGIN CERTIFICATE-----\n{BODY[0]}\n{BODY[1]}\n",
        f"{BEGIN}\nPASTE_YOUR_PRIVATE_KEY_HERE_WITHOUT_THE_HEADER\n{END}",
    ],
    ids=range(5),
)
def test_a_header_that_code_only_mentions_is_no_key(text):
    assert found(text) == []


@cases(
    "command",
    [
        "openssl genpkey -algorithm ED25519",
        "openssl genpkey -algorithm ED25519 -aes128 -pass pass:test",
        "openssl ecparam -name secp256k1 -genkey",
        "openssl genrsa -traditional -aes128 -passout pass:test 1024",
        "ssh-keygen -q -t ed25519 -N '' -f id && cat id",
    ],
)
def test_what_real_tools_make_is_found(command, tmp_path):
    if not shutil.which(program := command.split()[0]):
        pytest.skip(f"{program} is not installed")
    key = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    for way, store in STORAGES.items():
        # An escape may cut the random body so that it is also found without its armour.
        assert set(found(store(key)[1])) == {("private_key", "key")}, way


@cases(
    "text", [f"{AWS}/{BODY[1][:40]}", f"https://s3.amazonaws.com/{'some/folder/' * 5}{AWS}/x"], ids=range(2)
)
def test_an_aws_id_among_slashes_is_no_blob(text):
    assert found(text) == [("aws", "key")]


def test_a_key_is_found_on_either_side_of_a_chunks_edge():
    for store in (STORAGES["plain"], STORAGES["base64 alone"], STORAGES["UTF-16 big-endian"]):
        for padding in range(16 * 1024 - 400, 16 * 1024 + 400, 7):
            assert found(b"." * padding + store(STRIPE)[1] + b"." * 600) == [("stripe", "key")], padding


def test_base64_is_read_wherever_its_lines_break():
    for width in (48, 60, 64, 76):
        for shift in range(60):
            digits = base64.b64encode(f"{'=' * shift}{AWS}\n".encode()).decode()
            assert found("\r\n".join(textwrap.wrap(digits, width))) == [("aws", "key")], (width, shift)


def test_a_list_of_base64_values_is_not_read_as_one():
    keys = [expand("sk_live_{alnum:25}", seed) for seed in range(3)]
    scan = KeySearch().scan(b"\n".join(base64.b64encode(key.encode()) for key in keys))
    assert [key.start for key in scan.keys] == [0, 45, 90]


def test_random_bytes_and_their_base64_are_clean():
    data = random.Random(1).randbytes(1_000_000)
    assert found(data) == found(base64.encodebytes(data)) == found(base64.urlsafe_b64encode(data)) == []


@cases(
    "decoy", ["AKIA", "sk_live_ ", "sk_live_" + "x" * 10 + " ", BEGIN, "QUtJQQ", "eyJ", "a\0"], ids=range(7)
)
def test_a_megabyte_of_decoys_does_not_hide_a_key(decoy):
    assert found(decoy * (1_000_000 // len(decoy)) + f"\n{GITHUB}\n")[-1] == ("github", "key")


def test_a_search_that_cannot_finish_says_so_and_the_next_one_starts_afresh():
    search = KeySearch()
    scan = search.scan(f"{AWS} ".encode() * 30_000)
    assert scan.keys
    assert not scan.complete
    assert search.scan(GITHUB.encode()).complete


def test_guesses_never_use_up_the_search():
    assert found(expand('token = "a1{alnum:12}"\n') * 40_000 + GITHUB)[-1] == ("github", "key")


def test_a_keys_repr_does_not_hold_it():
    assert STRIPE[-8:] not in repr(KeySearch().scan(STRIPE.encode()))

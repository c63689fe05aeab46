"""What each kind's own examples do not show, and that docs/keys.md is true."""

import base64
import gzip
import json
import re
from itertools import permutations
from urllib.parse import quote

import pytest

from guard.keys.guesses import GUESSES
from guard.keys.kinds import KINDS
from guard.keys.mask import mask
from guard.keys.samples import expand, jwt
from guard.keys.search import KeySearch
from tests.support.command import ROOT, guard
from tests.support.keys import GITHUB, PEM, STRIPE, WHOLE

cases = pytest.mark.parametrize
PAGE = (ROOT / "docs/keys.md").read_text("utf-8")
each_kind = cases("kind", KINDS, ids=lambda kind: kind.name)
each_token = cases("kind", [kind for kind in WHOLE if kind.name != "private_key"], ids=lambda kind: kind.name)


def found(data):
    keys = KeySearch().scan(data.encode() if isinstance(data, str) else data).keys
    return [(key.kind.name, key.certainty) for key in keys]


def test_names_are_distinct_and_in_snake_case():
    names = [kind.name for kind in (*KINDS, *GUESSES)]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) for name in names)


@each_kind
def test_a_key_is_found_whatever_its_random_characters(kind):
    for example in kind.examples:
        for seed in range(15):
            assert found(expand(example, seed)) == [(kind.name, "key")], (example, seed)


@each_token
def test_the_whole_of_a_key_is_masked(kind):
    for example in WHOLE[kind]:
        # A URL's path after a Telegram token, and Neon's domain, are no part of the key.
        template = example[: example.rindex("}") + 1] if kind.name == "telegram" else example
        masked = mask(f'"{expand(template)}"')
        assert re.fullmatch(r'"[^\[]{0,48}\[\d+ characters masked\](\.aws\.neon\.tech/db|@shop)?"', masked), (
            example
        )


@each_token
def test_an_example_with_filler_for_its_blanks_is_a_placeholder(kind):
    for example in WHOLE[kind]:
        if kind.name != "github" or "eyJ" not in example:
            text = re.sub(
                r"\{(\w+):(\d+)\}",
                lambda m: {"digits": "0", "upper": "X", "hex": "0"}.get(m[1], "x") * int(m[2]),
                example,
            )
            assert found(text) == [(kind.name, "placeholder")], example


@cases(
    ("kind", "text"),
    [
        ("anthropic", "sk-ant-api03-" + "x" * 40),
        ("anthropic", "sk-ant-api03-your-key-" + "x" * 86),
        ("openai", "sk-proj-your_key_here_" + "X" * 60),
        ("slack", "xoxb-" + "0000-0000-xxxx"),
        ("slack", "xoxb-" + "xxxxxxxxxxxx-" * 2 + "x" * 24),
        ("slack", "xoxb-" + "1234567890-" * 2 + "x" * 24),
        ("resend", "re_" + "x" * 33),
        ("gitlab", "glpat-" + "your-access-token-here"),
    ],
    ids=range(8),
)
def test_a_stand_in_as_people_write_it_is_a_placeholder(kind, text):
    assert found(text) == [(kind, "placeholder")]


def test_at_least_150_kinds_rest_on_their_provider_or_on_two_scanners():
    assert all(kind.sources for kind in KINDS)
    assert sum("provider" in kind.sources or len(kind.sources.split()) > 1 for kind in KINDS) >= 150


def test_a_key_too_short_for_a_long_line_of_base64_has_triggers_of_its_own():
    for kind, examples in WHOLE.items():
        for example in examples:
            assert found(base64.b64encode(expand(example).encode())) == [(kind.name, "key")], example


def test_filler_does_not_excuse_a_whole_key():
    assert found(expand("glpat-{alnum:20}") + "x" * 40) == [("gitlab", "key")]


@cases("layout", [{"separators": (",", ":")}, {}, {"indent": 2}, {"indent": "\t"}], ids=range(4))
def test_a_service_role_jwt_is_found_in_any_order_and_spacing(layout):
    def part(pairs):
        return base64.urlsafe_b64encode(json.dumps(dict(pairs), **layout).encode()).decode().rstrip("=")

    for header in permutations([("alg", "HS256"), ("typ", "JWT")]):
        for ref in ("a", "ab", "abc"):
            for claims in permutations([("role", "service_role"), ("ref", ref), ("iat", 1)]):
                assert found(expand(f"{part(header)}.{part(claims)}.{{url:43}}")) == [("supabase", "key")]


@cases(
    "claims",
    [b'["service_role"]', b'{"role":"service_role', b"\xffservice_role", b"[" * 1400 + b"service_role"],
    ids=range(4),
)
def test_a_jwt_whose_claims_are_no_json_object_is_no_key(claims):
    header, _, signature = expand(jwt()).split(".")
    assert found(f"{header}.{base64.urlsafe_b64encode(claims).decode()}.{signature}") == []


def test_a_telegram_token_is_found_with_its_colon_escaped():
    assert found(quote(expand("token={digits:10}:AA{url:33}"))) == [("telegram", "key")]


def test_the_page_names_each_guess():
    assert all(f"`{guess.name}`" in PAGE for guess in GUESSES)


@cases(
    "hidden",
    [
        gzip.compress(STRIPE.encode() * 9, mtime=0),
        f'"{GITHUB[:20]}" + "{GITHUB[20:]}"',
        base64.b64encode(base64.b64encode(STRIPE.encode())),
        STRIPE.encode().hex(),
        STRIPE.encode("utf-32"),
    ],
    ids=["compressed", "split", "two layers", "hex", "UTF-32"],
)
def test_what_the_page_says_is_missed_is_missed(hidden):
    assert found(hidden) == []


def test_the_pages_masked_key_is_what_comes_back():
    assert f"`{mask(STRIPE)}`" in PAGE


def test_the_pages_waiver_lets_the_fixture_through_and_nothing_else(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    (tmp_path / "app").mkdir()

    def refusals(path, *options):
        operations = [{"op": "write", "path": path, "content": PEM}]
        words = ["check", "-", "--tree", tmp_path / "app", "--description", "Add a fixture", "--json"]
        return guard(*words, *options, stdin=operations).codes()

    assert refusals("tests/fixtures/tls.key") == ["secret_in_code"]
    assert refusals("tests/fixtures/tls.key", "--policy", policy) == []
    assert refusals("src/tls.key", "--policy", policy) == ["secret_in_code"]

"""Keys that are known by a name or a place, and those in env files and binary files."""

import base64
import json
import sqlite3
import subprocess

import pytest

from guard.keys.env import ENV_SECRET, PACKAGE_CREDENTIAL
from guard.keys.samples import expand, jwt
from guard.testing import check, codes, write
from tests.support.keys import AWS, GITHUB, STRIPE, WHOLE
from tests.support.leaks import Planted

cases = pytest.mark.parametrize


def refused(content, path="src/a.ts"):
    return [finding.details["kind"] for finding in check(write(path, content)).refusals]


@cases(
    ("kind", "template"),
    [
        ("gemini", 'const ai = new GoogleGenerativeAI("AIzaSy{url:33}");'),
        ("gemini", "GEMINI_API_KEY=AIzaSy{url:33}"),
        ("aws_secret", "aws_secret_access_key = {base64:40}\n"),
        ("aws_secret", 'secretAccessKey: "/{base64:39}"'),
        ("twilio", 'const twilioAuthToken = "{hex:32}";'),
        ("hosted_database", "mongodb+srv://app:correcthorse" + "@cluster0.ab1cd.mongodb.net/app"),
    ],
)
def test_a_name_or_a_place_makes_it_a_key(kind, template):
    assert refused(expand(template)) == [kind]


def test_firebases_key_stays_quiet_even_in_a_file_that_uses_gemini():
    config = 'const config = { apiKey: "AIzaSy{url:33}", authDomain: "shop.firebaseapp.com" }; // And Gemini.'
    verdict = check(write("a.ts", expand(config)))
    assert verdict.refusals == verdict.warnings == []


@cases("path", [".env", "api/.env.local", ".env.production", ".ENV", "prod.env", ".dev.vars"])
@cases("example", ENV_SECRET.examples)
def test_an_env_file_refuses_a_secret_of_no_known_format(path, example):
    assert refused(expand(example), path) == ["env_secret"]


@cases("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@cases("line", ["A_SECRET={hex:40}", 'export A_SECRET = "{hex:40}" # For cookies.', "# A_SECRET='{hex:40}'"])
def test_an_env_file_is_read_as_people_save_it(line, encoding):
    assert refused(expand(line + "\r\n\r\nPORT=3000\r\n").encode(encoding), ".env") == ["env_secret"]


@cases("path", [".env.example", ".env.sample", ".env.template", ".env.test", "tests/.env", "env.ts"])
def test_a_sample_of_an_env_file_is_no_env_file(path):
    assert refused(expand("JWT_SECRET={hex:64}"), path) == []


@cases(
    "line",
    [
        *ENV_SECRET.lookalikes,
        f"SUPABASE_KEY={jwt(role='anon')}",
        "STRIPE_KEY=pk_live_{alnum:24}",
        "DATABASE_URL=postgres://app:{alnum:20}@localhost/app",
        "API_KEY=${OTHER_KEY}",
    ],
)
def test_what_is_public_or_local_never_refuses_in_an_env_file(line):
    assert refused(expand(line), ".env") == []


CREDENTIALS = {
    "npm": (".npmrc", "//npm.acme.io/:_authToken={alnum:40}"),
    "npm, a UUID": ("web/.npmrc", '//npm.acme.io/:_authToken="{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"'),
    "npm, basic": (".npmrc", "_auth = {base64:30}=="),
    "npm, commented out": (".npmrc", "; //npm.acme.io/:_password={base64:24}"),
    "npm, a URL": (".npmrc", "registry=https://ci:{alnum:16}@npm.acme.io/"),
    "Yarn 1": (".yarnrc", '"//npm.acme.io/:_authToken" "{alnum:40}"'),
    "Yarn": (".yarnrc.yml", "npmScopes:\n  acme:\n    npmAuthToken: {hex:40}"),
    "Yarn, a login": (".yarnrc.yml", 'npmAuthIdent: "ci:garden-shed-door"'),
    "Bun": ("bunfig.toml", 'acme = { token = "{alnum:32}", url = "https://npm.acme.io" }'),
    "twine": (".pypirc", "[acme]\nusername = ci\npassword = GardenShed2025"),
    "netrc": (".netrc", "machine pypi.acme.io\n  login ci\n  password {alnum:16}"),
}


@cases("encoding", ["utf-8-sig", "utf-16"])
@cases(("path", "text"), CREDENTIALS.values(), ids=CREDENTIALS)
def test_a_package_managers_credential_is_refused_and_masked(path, text, encoding):
    content = expand(text)
    verdict = check(write(path, f"{content}\n".replace("\n", "\r\n").encode(encoding)))
    assert [finding.details["kind"] for finding in verdict.refusals] == ["package_credential"]
    assert "characters masked" in verdict.refusals[0].excerpt


@cases(
    "line",
    [
        *PACKAGE_CREDENTIAL.lookalikes,
        'npmAuthToken: "${NPM_TOKEN:-}"',
        "//npm.acme.io/:_authToken=YOUR_TOKEN_HERE",
        "//localhost:4873/:_authToken={alnum:24}",
        "# The password belongs in the keyring.",
        "registry=https://npm.acme.io/",
    ],
)
def test_a_package_managers_other_settings_are_not(line):
    assert refused(expand(line), ".npmrc") == []


def test_the_fix_for_an_env_file_names_its_variable():
    [finding] = check(write(".env", expand("COOKIE_SALT={hex:40}"))).refusals
    assert "basemodo env set COOKIE_SALT`" in finding.fix


@cases(
    "command",
    [
        "openssl genpkey -algorithm ED25519 -outform DER",
        "openssl genrsa 1024 | openssl rsa -traditional -outform DER",
        "openssl genrsa 1024 | openssl pkcs8 -topk8 -nocrypt -outform DER",
        "openssl genrsa 1024 | openssl pkcs8 -topk8 -passout pass:test -outform DER",
        "openssl ecparam -name prime256v1 -genkey -noout -outform DER",
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -keyout k -out c && "
        "openssl pkcs12 -export -inkey k -in c -passout pass:test",
    ],
)
def test_a_private_key_without_armour_is_refused(command, tmp_path):
    key = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, check=True).stdout
    assert refused(key, "key.bin") == refused(b"k = '" + base64.b64encode(key) + b"'") == ["private_key"]


@cases(
    "command",
    [
        "openssl genrsa 1024 | openssl pkey -pubout -outform DER",
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -keyout k -outform DER",
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -keyout k -out c && "
        "openssl pkcs12 -export -nokeys -in c -passout pass:test",
    ],
)
def test_public_keys_and_certificates_are_not(command, tmp_path):
    assert (
        refused(subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, check=True).stdout)
        == []
    )


def test_a_jwk_is_a_key_only_with_its_private_part():
    public = {"kty": "EC", "crv": "P-256", "x": expand("{url:43}", 1), "y": expand("{url:43}", 2)}
    assert refused(json.dumps(public)) == []
    assert refused(json.dumps(public | {"d": expand("{url:43}", 3)})) == ["private_key"]


def in_sqlite(*columns):
    database = sqlite3.connect(":memory:")
    database.execute("create table settings (name text, value text, note text)")
    database.execute("insert into settings values (?, ?, ?)", columns)
    return database.serialize()


@cases("kind", WHOLE, ids=lambda kind: kind.name)
def test_a_key_after_a_text_column_is_found(kind):
    assert kind.name in refused(in_sqlite("apikey", expand(WHOLE[kind][0]), None), "app.db")


def test_a_finding_in_a_binary_file_shows_none_of_its_bytes():
    verdict = check(write("app.db", in_sqlite("stripe", STRIPE, GITHUB)))
    assert {finding.excerpt for finding in verdict.refusals} == {""}
    assert not Planted("github", GITHUB, expand("ghp_{alnum:36}", 9)).leaked(repr(verdict))


def test_a_table_of_prefixes_in_a_binary_is_no_key():
    table = b"".join([b"AKIA", b"ASIA", b"AGPA", b"AIDA", b"AROA", b"AIPA"])
    assert refused(b"\0\x7fELF\0" + table + b"\0", "scanner") == []


@cases(
    "text",
    [
        "ghp_" + "placeholder".ljust(36, "0"),
        "ghp_" + "FAKE" * 9,
        "ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789",
        "AKIA" + "ABCDEFGHIJKLMNOP",
        expand("ghp_{alnum:6}") + "x" * 30,
        "whsec_" + base64.b64encode(b"placeholder-secret-value").decode(),
    ],
    ids=range(6),
)
def test_an_invented_body_only_warns(text):
    verdict = check(write("a.ts", text))
    assert (verdict.refusals, codes(verdict.warnings)) == ([], ["placeholder_key"])


def test_the_key_id_in_a_presigned_address_refuses_only_in_plain_text():
    address = f"/1/2.png?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential={AWS}%2F20240101%2Fus-east-1%2Fs3"
    assert refused(address) == ["aws"]
    for issuer in ("a", "ab", "abc"):
        assert refused(expand(jwt(iss=issuer, path=address))) == []
        assert refused(expand(jwt(iss=issuer, path=address, id=AWS))) == ["aws"]


def test_a_waiver_of_a_guess_covers_it_once_it_refuses_but_no_key_that_always_refused():
    policy = '[[waivers]]\ncode = "possible_secret"\npaths = [".env"]\nreason = "Local"'
    verdict = check(write(".env", expand("JWT_SECRET={hex:64}\n")), policy=policy)
    assert (verdict.allowed, codes(verdict.waived)) == (True, ["secret_in_code"])
    assert not check(write(".env", f"STRIPE_SECRET={STRIPE}\n"), policy=policy).allowed

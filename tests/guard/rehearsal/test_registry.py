"""The gateway, before registries on loopback."""

import http.client
import json
import re
import shutil
import socket
import ssl
import subprocess

import pytest

from guard.rehearsal.registry import SIMPLE, Registries
from guard.tools.registries import Source, node_settings, node_source, public_node_registry, python_sources
from tests.support.git import Script, lay

from .local_registry import LocalRegistry


@pytest.fixture
def first():
    with LocalRegistry() as server:
        yield server


@pytest.fixture
def second():
    with LocalRegistry() as server:
        yield server


def ask(gateway, path, method="GET"):
    connection = http.client.HTTPConnection("gateway")
    with socket.socket(socket.AF_UNIX) as connection.sock:
        connection.sock.connect(str(gateway.path))
        connection.request(method, path, headers={"Authorization": "the cell's own"})
        response = connection.getresponse()
        return response.status, response.read()


def with_token(registry):
    return {"registry": registry.address, f"{registry.address[5:]}/:_authToken": "made-up"}


def test_a_scope_has_its_own_registry_and_each_gets_only_its_own_credentials(first, second):
    first.publish("tea", "1.0.0")
    second.publish("@shop/milk", "1.0.0")
    with Registries(with_token(first) | {"@shop:registry": second.address}).serving() as gateway:
        assert ask(gateway, "/tea/-/tea-1.0.0.tgz") == (200, first.pages["/tea/-/tea-1.0.0.tgz"])
        listed = json.loads(ask(gateway, "/@shop%2fmilk")[1])
    assert listed["versions"]["1.0.0"]["dist"]["tarball"] == "http://gateway/@shop/milk/-/milk-1.0.0.tgz"
    assert (first.calls, second.calls) == (
        [("/tea/-/tea-1.0.0.tgz", "Bearer made-up")],
        [("/@shop/milk", None)],
    )


def test_the_peers_of_a_release_are_told_only_if_its_registry_says(first):
    first.publish("pot", "1.0.0")
    first.publish("pot", "2.0.0", peerDependencies={"tea": "^2.0.0"})
    first.pages["/cup"] = 403
    with Registries({"registry": first.address}).serving() as gateway:
        assert gateway.peers_of("pot", "1.0.0") == {}
        assert gateway.peers_of("pot", "2.0.0") == gateway.peers_of("pot", "") == {"tea": "^2.0.0"}
        assert [gateway.peers_of(name, "3.0.0") for name in ("pot", "cup", "absent")] == [None] * 3


@pytest.mark.parametrize("redirects", [False, True], ids=["listed", "redirected"])
def test_an_address_that_the_registry_gives_is_followed_without_credentials(first, second, redirects):
    second.pages["/blob"], blob = b"packed", f"{second.address}/blob"
    first.pages["/tea"] = json.dumps({"versions": {"1.0.0": {"dist": {"tarball": blob}}}}).encode()
    first.pages["/tea/-/tea-1.0.0.tgz"] = blob if redirects else 404
    with Registries(with_token(first)).serving() as gateway:
        assert ask(gateway, "/tea/-/tea-1.0.0.tgz") == (200, b"packed")
    assert second.calls == [("/blob", None)]


@pytest.mark.parametrize(
    ("method", "path"),
    [
        pytest.param("PUT", "/tea", id="publishing"),
        pytest.param("GET", "/-/whoami", id="the operator's account"),
        pytest.param("GET", "/tea/-/%2e%2e/%2e%2e/x.tgz", id="a way up"),
        pytest.param("GET", "/tea?write=true", id="a query"),
        pytest.param("GET", "{}/tea", id="a whole address"),
        pytest.param("GET", "/-/files/0/tea.whl", id="a file that no index gave"),
    ],
)
def test_nothing_but_reading_a_package_goes_out(first, method, path):
    with Registries(with_token(first)).serving() as gateway:
        assert ask(gateway, path.format(first.address), method)[0] in (404, 501)
    assert first.calls == []


@pytest.mark.parametrize(
    ("answer", "is_unsure"),
    [(404, False), (401, True), (b"<html>", True)],
    ids=["absent", "denied", "not JSON"],
)
def test_only_an_absent_package_is_a_sure_failure(first, answer, is_unsure):
    first.pages["/tea"] = answer
    with Registries(with_token(first)).serving() as gateway:
        assert ask(gateway, "/tea")[0] != 200
    assert bool(gateway.doubt) == is_unsure


def test_a_tenant_gets_no_credentials_and_no_private_scope(first, second, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login a password b\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    first.pages |= {"/tea": "/moved", "/moved": b"{}"}
    second.publish("@shop/milk", "1.0.0")
    settings = with_token(first) | {"@shop:registry": second.address}
    with Registries(settings, for_tenant=True).serving() as gateway:
        assert [ask(gateway, path)[0] for path in ("/tea", "/@shop%2fmilk")] == [200, 424]
    assert (first.calls, second.calls) == ([("/tea", None), ("/moved", None)], [])
    assert "withheld" in gateway.doubt


def test_a_tenant_gets_nothing_from_a_further_index_that_has_a_login(first, second):
    first.pages["/tea/"] = b'<a href="/tea-1.whl">'
    sources = [Source(f"{each.address}/", "Basic YTpi") for each in (first, second)]
    with Registries({}, sources, for_tenant=True).serving() as gateway:
        assert ask(gateway, f"{SIMPLE}tea/")[0] == 200
    assert (first.calls, second.calls) == ([("/tea/", None)], [])


def test_npm_is_asked_for_its_own_registry_until_it_has_answered(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for script, known in ("exit 1", ""), ("echo first", "first"), ("echo second", "first"):
        lay(tmp_path, {"npm": Script(f"#!/bin/sh\n{script}\n")})
        assert public_node_registry() == known


def test_pips_indexes_and_folders_are_one_index(first, second, tmp_path, monkeypatch):
    first.pages["/simple/tea-pot/"] = b'<a href="../../tea_pot-1.whl#sha256=0" data-requires-python="&gt;=3">'
    first.pages["/tea_pot-1.whl"], second.pages["/tea-pot/"] = b"one", b'<a href="/tea_pot-2.whl">'
    second.pages["/tea_pot-2.whl"] = b"two"
    (tmp_path / "tea_pot-3.whl").write_text("three")
    (tmp_path / "milk-1.whl").write_text("another project's")
    monkeypatch.setenv("PIP_INDEX_URL", first.address.replace("//", "//a:b@") + "/simple")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", second.address)
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with Registries({}, python_sources()).serving() as gateway:
        page = ask(gateway, f"{SIMPLE}Tea_Pot/")[1].decode()
        found = {ask(gateway, path)[1] for path in re.findall('href="([^"#]*)', page)}
    assert found == {b"one", b"two", b"three"}
    assert re.search('data-requires-python="&gt;=3" href="[^"]*#sha256=0"', page)
    assert [{sent for _, sent in each.calls} for each in (first, second)] == [{"Basic YTpi"}, {None}]


def test_the_operators_npmrc_is_read_as_npm_reads_it(tmp_path, monkeypatch):
    lines = [
        "; a comment",
        "//a.invalid/:_authToken=wide",
        '//a.invalid/team/:_authToken = "${TOKEN}"',
        "cafile=/ca",
    ]
    (tmp_path / "npmrc").write_text("\ufeff" + "\r\n".join(lines))
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    monkeypatch.setenv("TOKEN", "narrow")
    sources = [
        node_source(node_settings(), f"https://{each}")
        for each in ("a.invalid/team", "a.invalid/teams", "b.invalid")
    ]
    assert [each.authorization for each in sources] == ["Bearer narrow", "Bearer wide", ""]
    assert sources[0].trusts == "/ca"
    assert "narrow" not in repr(sources)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_registrys_certificate_is_trusted_only_if_the_operator_says_so(tmp_path):
    made = "req -x509 -newkey ed25519 -nodes -keyout key -out ca -subj /CN=a"
    made += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *made.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ca", tmp_path / "key")
    inline, statuses = (tmp_path / "ca").read_text().replace("\n", "\\n"), []
    with LocalRegistry(context) as registry:
        registry.publish("tea", "1.0.0")
        for settings in ({}, {"cafile": str(tmp_path / "ca")}, {"ca": inline}):
            with Registries({"registry": registry.address, **settings}).serving() as gateway:
                statuses.append(ask(gateway, "/tea")[0])
    assert statuses == [424, 200, 200]

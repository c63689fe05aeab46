"""The gateway: a read-only proxy through which a fetching cell reaches the operator's registries alone.

A request names a package or a file, never an address. Node's packages are at the root, and Python's simple
index is at `SIMPLE`. No header of the cell's goes out, and none of a registry's comes in.
"""

import hashlib
import html
import io
import json
import re
import shutil
import socketserver
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from packaging.utils import canonicalize_name

from ..project.values import load_json, table, text, text_table
from ..tools import registries
from ..tools.registries import Source
from ..tools.stand_ins import StandIn
from .files import temporary
from .upstream import AbsentError, Upstream, UpstreamError

SIMPLE = "/-/simple/"
_PROJECT = re.compile(rf"{SIMPLE}(\w[\w.-]*)/?", re.ASCII)
_PACKAGE = re.compile(r"/((?:@\w[\w.~-]*/)?\w[\w.~-]*)(?:/-/((?:@\w[\w.~-]*/)?\w[\w.~+-]*\.tgz))?", re.ASCII)
_HOST = re.compile(r"[\w.-]+(?::\d+)?", re.ASCII)
_CONNECTIONS = 256


class Registries:
    """The operator's registries. Each kind is looked up when it is first needed.

    No registry says which of its packages are private. So a tenant's are fetched without any credentials,
    and never from a scope's own registry, nor from a further index that has a login.
    """

    def __init__(
        self,
        node_settings: Mapping[str, str],
        python: Sequence[Source] | None = None,
        for_tenant: bool = False,
    ) -> None:
        self._settings, self._python, self.for_tenant = node_settings, python, for_tenant

    @classmethod
    def of_operator(cls, for_tenant: bool) -> "Registries":
        return cls(registries.node_settings(), for_tenant=for_tenant)

    @cached_property
    def public(self) -> str:
        """The address of Node's public registry."""
        return registries.public_node_registry()

    @property
    def named(self) -> dict[str, str]:
        """The address of each of Node's registries that the operator set, by its scope if it has one."""
        return {
            name.rpartition(":")[0]: re.sub(r"//[^/]*@", "//", address)
            for name, address in sorted(self._settings.items())
            if re.fullmatch(r"(@.+:)?registry", name)
        }

    @cached_property
    def python(self) -> Sequence[Source]:
        sources = registries.python_sources() if self._python is None else self._python
        if not self.for_tenant:
            return sources
        return [*sources[:1], *(each for each in sources[1:] if not each.authorization)]

    def source_of(self, package: str) -> Source:
        scoped = self._settings.get(f"{package.rpartition('/')[0]}:registry")
        if scoped and self.for_tenant:
            raise UpstreamError("the packages of a private scope are withheld from tenants")
        address = scoped or self._settings.get("registry") or self.public
        try:
            return registries.node_source(self._settings, address)
        except ValueError:
            raise UpstreamError("a registry's password in this machine's settings is not base64") from None

    @contextmanager
    def serving(self) -> Iterator["Gateway"]:
        # A socket's path must be short, so it is not in the cache.
        with temporary() as folder, Gateway(self, folder / "gateway") as gateway:
            threading.Thread(target=gateway.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield gateway
            finally:
                gateway.shutdown()
                gateway.upstream.close()


class _Answer(NamedTuple):
    kind: str
    body: IO[bytes]


class Gateway(socketserver.ThreadingUnixStreamServer):
    """The proxy of one fetch. `path` is for `Room.gateway`."""

    daemon_threads = True
    request_queue_size = _CONNECTIONS

    def __init__(self, registries: Registries, path: Path) -> None:
        super().__init__(str(path), _Handler)
        # The folder keeps other users out. A cell may run as a user of its own.
        path.chmod(0o666)
        self.path, self.upstream = path, Upstream(path.parent, registries.for_tenant)
        # How a registry failed, as a clause. After that, an install is neither sure nor to be kept.
        self.doubt = ""
        # Without this, Python's packages come only as wheels, so that no manager can build one.
        self.gives_sources = True
        # The wheels that it serves beside an index's own files, by their paths here.
        self._stand_ins: dict[str, StandIn] = {}
        self._registries = registries
        self._slots = threading.BoundedSemaphore(_CONNECTIONS)
        self._looking_up = threading.Lock()
        # By its path here, each file's source and the address that the source gave for it.
        self._given: dict[str, tuple[Source, str]] = {}

    def verify_request(self, *_: object) -> bool:
        return self._slots.acquire(blocking=False)

    def process_request_thread(self, request: object, client_address: object) -> None:
        try:
            super().process_request_thread(request, client_address)  # type: ignore[arg-type]
        finally:
            self._slots.release()

    def address_of(self, link: str) -> str:
        """The registry's own address for a file that has this one here. It is empty for any other."""
        given = self._given.get(unquote(urlsplit(link).path))
        return given[1] if given else ""

    def stand_in(self, each: StandIn) -> None:
        self._stand_ins[f"/-/stand-ins/{each.file}"] = each

    def has_wheel(self, name: str, version: str) -> bool:
        """Whether a page that it has served lists a wheel of this release."""
        paths = [*self._given, *self._stand_ins]
        files = (path.rpartition("/")[2].split("-") for path in paths if path.endswith(".whl"))
        return any((canonicalize_name(each[0]), each[1:2]) == (name, [version]) for each in files)

    def peers_of(self, name: str, version: str) -> Mapping[str, str] | None:
        """The peers that a release needs, or else the latest one. None if its registry does not say."""
        with suppress(AbsentError, UpstreamError):
            document = load_json(self.answer(f"/{name}", "", True).body.read())
            release = table(document, "versions", version or text(document, "dist-tags", "latest"))
            return text_table(release, "peerDependencies") if release else None
        return None

    def answer(self, path: str, host: str, is_brief: bool) -> _Answer:
        if path in self._stand_ins:
            return _Answer("application/octet-stream", io.BytesIO(self._stand_ins[path].wheel()))
        if path in self._given:
            if not (self.gives_sources or path.endswith((".whl", ".metadata"))):
                raise AbsentError
            return _Answer("application/octet-stream", self.upstream.get(*self._given[path]).body)
        if project := _PROJECT.fullmatch(path):
            return self._project(canonicalize_name(project[1]))
        if not (package := _PACKAGE.fullmatch(path)):
            raise AbsentError
        with self._looking_up:
            source = self._registries.source_of(package[1])
        if not package[2]:
            return self._package(source, package[1], host, is_brief)
        # A lock file names a tarball unasked. Nearly every registry has it at the usual place.
        with suppress(AbsentError):
            return _Answer(
                "application/octet-stream", self.upstream.get(source, source.address + path[1:]).body
            )
        self._package(source, package[1], host, True)
        if path not in self._given:
            raise AbsentError
        return self.answer(path, host, is_brief)

    def _package(self, source: Source, name: str, host: str, is_brief: bool) -> _Answer:
        """The versions of one of Node's packages, with their tarballs here."""
        accept = registries.BRIEF_VERSIONS if is_brief else "application/json"
        with self.upstream.get(source, source.address + name.replace("/", "%2f"), accept).body as body:
            document = load_json(body.read())
        if document is None:
            raise UpstreamError("a registry's answer was not JSON")
        for version, entry in table(document, "versions").items():
            if address := text(entry, "dist", "tarball"):
                path = f"/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
                self._given[path] = source, urljoin(source.address, address)
                entry["dist"]["tarball"] = f"http://{host}{path}"
        return _Answer("application/json", io.BytesIO(json.dumps(document).encode()))

    def _project(self, name: str) -> _Answer:
        """One page with the files that any of the indexes has of a Python project."""
        with self._looking_up:
            sources = self._registries.python
        if not sources:
            raise UpstreamError("no index of Python's packages is set on this machine")
        links: dict[str, str] = {}
        for source in sources:
            with suppress(AbsentError):
                links = dict(self._links(source, name)) | links
        if not links:
            raise AbsentError
        for path, each in self._stand_ins.items():
            if each.name == name:
                digest = hashlib.sha256(each.wheel()).hexdigest()
                link = f'<a href="{html.escape(path)}#sha256={digest}">{html.escape(each.file)}</a>\n'
                links.setdefault(each.file, link)
        page = f"<!DOCTYPE html><html><body>\n{''.join(links.values())}</body></html>"
        return _Answer("text/html; charset=utf-8", io.BytesIO(page.encode()))

    def _links(self, source: Source, name: str) -> Iterator[tuple[str, str]]:
        """Yields each file's name, and a link to it here that keeps its hash and what else was said."""
        page = self.upstream.get(source, source.address + ("" if source.is_flat else f"{name}/"), "text/html")
        anchors = _Anchors()
        with page.body:
            anchors.feed(page.body.read().decode(errors="replace"))
        for anchor in anchors.found:
            address, digest = urldefrag(urljoin(page.address, anchor.get("href") or ""))
            file = urlsplit(address).path.rpartition("/")[2]
            if source.is_flat and canonicalize_name(re.split(r"-(?=\d)", file)[0]) != name:
                continue
            path = f"/-/files/{hashlib.sha256(address.encode()).hexdigest()[:16]}/{file}"
            self._given[unquote(path)] = source, address
            self._given[f"{unquote(path)}.metadata"] = source, f"{address}.metadata"
            said = {key: value or "" for key, value in anchor.items() if re.fullmatch(r"data-[\w-]+", key)}
            said["href"] = f"{path}#{digest}" if digest else path
            attributes = " ".join(f'{key}="{html.escape(value)}"' for key, value in said.items())
            yield unquote(file), f"<a {attributes}>{html.escape(unquote(file))}</a>\n"


class _Anchors(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[dict[str, str | None]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.found.append(dict(attrs))


class _Handler(BaseHTTPRequestHandler):
    """It knows no method that writes."""

    protocol_version = "HTTP/1.1"
    server: Gateway

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        host, is_brief = self.headers.get("Host", ""), "install-v1" in self.headers.get("Accept", "")
        try:
            if not _HOST.fullmatch(host):
                raise AbsentError
            self._send(200, self.server.answer(unquote(self.path), host, is_brief))
        except AbsentError:
            self._send(404, _Answer("application/json", io.BytesIO(b'{"error": "Not found"}')))
        except UpstreamError as error:
            # A manager that stops at an error leaves requests behind, which fail once the gateway closes.
            if not self.server.upstream.is_closed:
                self.server.doubt = str(error)
            # It was tried again already, and a client does not wait to repeat a request after this status.
            self._send(
                424, _Answer("application/json", io.BytesIO(json.dumps({"error": str(error)}).encode()))
            )

    def do_HEAD(self) -> None:
        if self.path.endswith(".whl"):
            # An installer asks whether it can read a part of a wheel. To answer would fetch it all twice.
            self._send(405, _Answer("application/json", io.BytesIO()))
        else:
            self.do_GET()

    def _send(self, status: int, answer: _Answer) -> None:
        with answer.body as body:
            self.send_response(status)
            self.send_header("Content-Type", answer.kind)
            self.send_header("Content-Length", str(body.seek(0, io.SEEK_END)))
            self.end_headers()
            if self.command == "GET":
                body.seek(0)
                shutil.copyfileobj(body, self.wfile)

    def log_message(self, *_: object) -> None:
        """A request is the App's text, and so is not logged."""

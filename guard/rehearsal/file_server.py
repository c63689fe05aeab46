"""Serves a folder as a host of single-page Apps does. It runs in a cell, on the standard library alone."""

import mimetypes
import os
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn
from urllib.parse import unquote

_INDEX = "index.html"
# Python's own table, so that the machine's does not matter.
_TYPES = mimetypes.MimeTypes()
# A page that is gone must show nothing, where a browser would put up an error page of its own.
_NOTHING = b"<!doctype html><title></title>"


class _Handler(BaseHTTPRequestHandler):
    server: "FileServer"

    def do_GET(self) -> None:
        path, mark, query = self.path.partition("?")
        names = [name for name in unquote(path).split("/") if name]
        if any(name.startswith(".") for name in names):
            return self._send(HTTPStatus.NOT_FOUND)
        asked = self.server.folder.joinpath(*names)
        if not path.endswith("/") and os.path.isfile(asked / _INDEX):  # noqa: PTH113
            # The page's relative addresses lead from its folder.
            return self._send(HTTPStatus.FOUND, location=f"{path}/{mark}{query}")
        choices = [asked, asked / _INDEX, *([Path(f"{asked}.html")] if names else [])]
        if not asked.suffix or "text/html" in self.headers.get("Accept", ""):
            choices.append(self.server.folder / _INDEX)
        file = next(filter(os.path.isfile, choices), None)
        return self._send(HTTPStatus.OK if file else HTTPStatus.NOT_FOUND, file)

    do_HEAD = do_GET  # noqa: N815

    def _send(self, status: HTTPStatus, file: Path | None = None, location: str = "") -> None:
        body = file.read_bytes() if file else _NOTHING
        kind = _TYPES.guess_type(file.name if file else _INDEX)[0]
        self.send_response(status)
        self.send_header("Content-Type", kind or "application/octet-stream")
        self.send_header("Content-Length", str(len(body)))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged, since the log is searched for the App's errors."""


class FileServer(ThreadingMixIn, HTTPServer):
    """Hides every name that starts with a dot, and answers with index.html for a page that has no file."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, folder: Path, address: tuple[str, int]) -> None:
        self.folder = folder
        super().__init__(address, _Handler)

    def server_bind(self) -> None:
        """Does not look up the machine's name, as HTTPServer would."""
        TCPServer.server_bind(self)


if __name__ == "__main__":
    FileServer(Path(sys.argv[1]), ("", int(os.environ["PORT"]))).serve_forever()

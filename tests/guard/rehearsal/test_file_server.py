"""The server of a folder, on loopback."""

import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest

from guard.model.tree import File
from guard.rehearsal.file_server import FileServer
from guard.rehearsal.files import lay

NAMES = ["index.html", "a b.js", "about.html", "docs/index.html", ".env", ".git/config", "../beside.txt"]


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    lay({name[3:] if name[:2] == ".." else f"dist/{name}": File(name.encode()) for name in NAMES}, folder)
    with FileServer(folder / "dist", ("127.0.0.1", 0)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_address[1]
        server.shutdown()


def get(port, path, accept="*/*"):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={"Accept": accept})
        answer = connection.getresponse()
        return answer, answer.read().decode()


@pytest.mark.parametrize(
    ("path", "accept", "file"),
    [
        pytest.param("/", "*/*", "index.html", id="the root"),
        pytest.param("/a%20b.js?v=1", "*/*", "a b.js", id="an escaped name with a query"),
        pytest.param("/about", "*/*", "about.html", id="a page without its suffix"),
        pytest.param("/docs/", "*/*", "docs/index.html", id="a folder"),
        pytest.param("/orders/7", "*/*", "index.html", id="a route of the App's"),
        pytest.param("/users/a.b", "text/html", "index.html", id="a route with a dot"),
        pytest.param("/gone.js", "*/*", None, id="a missing script"),
        pytest.param("/.env", "text/html", None, id="a hidden file"),
        pytest.param("/%2egit/config", "*/*", None, id="a hidden folder"),
        pytest.param("/..%2fbeside.txt", "*/*", None, id="a file beside the folder"),
        pytest.param("/a%00.js", "*/*", None, id="a name that no file can have"),
    ],
)
def test_which_file_answers(port, path, accept, file):
    answer, body = get(port, path, accept)
    assert (answer.status, body if body in NAMES else None) == (200 if file else 404, file)


def test_a_folder_gets_its_slash(port):
    assert get(port, "/docs?a=1")[0].getheader("Location") == "/docs/?a=1"


def test_a_script_has_a_type_that_a_browser_runs(port):
    assert get(port, "/a%20b.js")[0].getheader("Content-Type").endswith("/javascript")

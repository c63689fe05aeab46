"""Looks at small Apps in the real sandbox, with the real browser."""

import json
import math
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import jwt
import pytest

from guard.model.errors import GuardError
from guard.model.tree import File
from guard.rehearsal import devtools, files, site
from guard.rehearsal.model import Plan
from guard.rehearsal.pages import MOST_LINKS, browser_mounts, look
from guard.rehearsal.sandbox import Clock, Room
from guard.rehearsal.visitor import Visitor
from guard.tools.recipe import Recipe
from tests.support.rehearsals import bubblewrap

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not (NODE and shutil.which("bwrap")), reason="needs node and bwrap")
needs_browser = pytest.mark.skipif(not devtools.find_browser(), reason="needs chromium-headless-shell")

SERVER = """
const fs = require("fs");
require("http").createServer((request, response) => {
  const path = request.url.slice(1) || "index.html";
  if (path === "hangs") return;
  if (request.headers["x-basemodo-role"] !== "owner") return response.writeHead(401).end();
  if (/^\\d+$/.test(path)) return response.writeHead(+path).end();
  if (path.startsWith("to?")) return response.writeHead(302, { location: path.slice(3) }).end();
  if (!fs.existsSync(path)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": /\\.(js|map)$/.test(path) ? "text/javascript" : "text/html" });
  response.end(fs.readFileSync(path));
}).listen(process.env.PORT);
"""


@contextmanager
def running(folder, tree, built=None, packages=()):
    """Gives a function that looks at the App. What is `built` is served, and is no file of the App's."""
    own = {path: File(text.encode()) for path, text in tree.items()}
    others = {
        path: File(text.encode(), True) for path, text in {"serve.cjs": SERVER, **(built or {})}.items()
    }
    files.lay(own | others, folder)
    plan = Plan("shop", own, Recipe(packages=frozenset(packages)))
    node = Path(NODE).resolve().parent
    room = Room(folder, read_only=[node, *browser_mounts()], programs=[node])
    with bubblewrap().open(room, Clock(120)) as cell:
        port, visitor = cell.free_port(), Visitor()
        server = cell.start("node serve.cjs", {"PORT": str(port)})
        while not site.Site(cell, port, visitor).get("/").status:
            assert server.poll() is None, server.log()
            time.sleep(0.02)
        yield lambda *also, shots=False: {
            page.path: page for page in look(cell, port, visitor, plan, room, also, shots)
        }


def links(*addresses):
    return "".join(f'<a href="{address}">Open</a>' for address in addresses)


@pytest.fixture
def no_browser(monkeypatch):
    monkeypatch.setattr(devtools, "_PROGRAMS", ())


def test_the_token_is_the_owners_under_the_key_that_the_app_gets():
    visitor = Visitor()
    headers = visitor.headers()
    claims = jwt.decode(headers["X-Basemodo-Jwt"], visitor.environment["BASEMODO_JWT_PUBLIC_KEY"], ["EdDSA"])
    assert (claims["sub"], claims["role"]) == (headers["X-Basemodo-Id"], "owner")


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "jwt", None)
    with pytest.raises(GuardError, match=r"\[rehearse\]"):
        Visitor()


def test_without_a_browser_statuses_are_checked(tmp_path, no_browser, monkeypatch):
    monkeypatch.setattr(site, "ANSWER_SECONDS", 1)
    home = links("/500", "/401", "hangs", "/to?/502", "/to?https://shop.invalid/")
    with running(tmp_path, {"index.html": home}) as looked:
        pages = looked("/gone")
    assert [(page.path, page.status, bool(page.fault), bool(page.unseen)) for page in pages.values()] == [
        ("/", 200, False, False),
        ("/401", 401, False, True),
        ("/500", 500, True, False),
        ("/gone", 404, False, False),
        ("/hangs", 0, False, True),
        ("/to?/502", 502, True, False),
        ("/to?https://shop.invalid/", 302, False, True),
    ]
    assert {page.has_content for page in pages.values()} == {None}


def test_a_link_in_a_script_or_a_comment_is_no_link(tmp_path, no_browser):
    page = f"<script>row = `{links('/${item.url}')}`</script><!-- {links('/old')} -->{links('/menu')}"
    with running(tmp_path, {"index.html": page}) as looked:
        assert list(looked()) == ["/", "/menu"]


def test_only_some_harmless_pages_of_the_apps_own_are_loaded(tmp_path, no_browser):
    acting = links("/Logout", "/a/sign-out", "/a?do=delete", "/a/clearAll") + "<a href=/a1>Log <b>out</b></a>"
    other = links("//shop.invalid/a", "mailto:a@shop.invalid", "http://[", "#top", "/a.pdf")
    wanted = [f"/p{number:02}" for number in range(20)]
    with running(tmp_path, {"index.html": acting + other + links(*reversed(wanted))}) as looked:
        assert list(looked("/logout")) == ["/", *wanted[:MOST_LINKS]]


def script(code, shown=""):
    return f"<body>{shown}<script>\n{code}\n</script>"


OUTSIDE = 'fetch("https://rates.invalid/")'
FONT = '<link rel="stylesheet" href="https://fonts.invalid/a.css">'
EDITOR = '<script src="https://cdn.gpteng.co/gptengineer.js"></script>'
PAGES = {
    "text": ("content", "Shop"),
    "a picture alone": ("content", "<svg></svg>"),
    "nothing": ("empty", "<title>Shop</title><div></div><p hidden>Shop</p>"),
    "content after a timer": ("content", script('setTimeout(() => document.body.append("Shop"), 20000)')),
    "a dialog": ("content", script('alert("Hello"); document.body.append("Shop")')),
    "a handled error": ("content", script("try { null.x } catch (error) { console.error(error) }", "Shop")),
    "a refusal of the browser's": (
        "content",
        script('throw new DOMException("No", "NotAllowedError")', "Shop"),
    ),
    "a crash": ("broken", script("undefined.name", "Shop")),
    "a logged crash": ("broken", script('console.error(new Error("No provider"))')),
    "a crash beside a missing font": ("broken", FONT + script("undefined.name")),
    "a crash beside an editor's script": ("broken", EDITOR + script("undefined.name")),
    "nothing beside an editor's script": ("empty", EDITOR),
    "a name that no data could declare": ("broken", script(f"{OUTSIDE}.catch(() => {{}}); Cart.open()")),
    "a value that the data would have had": (
        "unseen",
        script(f"{OUTSIDE}.catch(() => null).then((rates) => rates.euro)"),
    ),
    "its own request fails": ("broken", script('fetch("/500")', "Shop")),
    "its own request is shut out": ("unseen", script('fetch("/401")')),
    "it throws for want of the network": ("unseen", script(OUTSIDE, "Shop")),
    "it is empty for want of the network": ("unseen", script(f"{OUTSIDE}.catch(() => {{}})")),
    "a library from another host": (
        "unseen",
        '<script src="https://cdn.invalid/a.js"></script>' + script("$()"),
    ),
    "a Secret is missing": (
        "unseen",
        script('throw new Error("Missing VITE_SHOP_KEY environment variable")'),
    ),
    "a client lacks its Secret": ("unseen", script('throw new Error("supabaseUrl is required.")')),
    "it leaves for another host": ("unseen", script('location = "https://shop.invalid/"')),
}


def counts_as(page):
    shown = "content" if page.has_content else "empty"
    return "unseen" if page.unseen else "broken" if page.fault else shown


# One test, since parallel workers would each load every page.
@needs_browser
def test_what_each_page_counts_as(tmp_path):
    def look_at(names):
        tree = {f"page{number}": PAGES[name][1] for number, name in enumerate(names)}
        home = script(f"document.body.innerHTML = '{links(*tree)}'.replaceAll('Open', 'Shop')")
        with running(tmp_path / names[0], {"index.html": home, **tree}) as looked:
            pages = looked()
        return {name: pages[f"/{path}"] for name, path in zip(names, tree, strict=True)}

    # A browser mostly waits for a page to settle, so several share the pages.
    browsers = math.ceil(len(PAGES) / MOST_LINKS)
    with ThreadPoolExecutor() as pool:
        shares = pool.map(look_at, ([*PAGES][start::browsers] for start in range(browsers)))
        seen = {name: page for share in shares for name, page in share.items()}
    assert {name: counts_as(page) for name, page in seen.items()} == {name: PAGES[name][0] for name in PAGES}
    assert (seen["its own request is shut out"].status, seen["its own request fails"].status) == (401, 500)


@needs_browser
def test_a_crash_is_put_at_the_apps_own_line(tmp_path):
    source_map = json.dumps({"version": 3, "sources": ["../../src/cart.js"], "mappings": "AAEA"})
    tree = {
        "index.html": links("plain", "mapped", "rebuilt", "filled", "dropped"),
        **{name: f'<script src="/{name}.js"></script>' for name in ("plain", "mapped", "rebuilt")},
        "plain.js": "\nnull.name;\n",
        "client/src/cart.js": "\n\nnull.name;\n",
        "views/page.html": "{{ head }}\n<script>\nundefined.price.total;\n</script>",
    }
    built = {
        "filled": "\n\n\n<script>\nundefined.price.total;\n</script>",
        "mapped.js": "null.a\n//# sourceMappingURL=mapped.js.map",
        "mapped.js.map": source_map,
        "rebuilt.js": "null.b",
        "dropped": 'Shop<script src="/view.js"></script>',
        "view.js": "console.error(new TypeError())\n//# sourceMappingURL=view.js.map",
        "view.js.map": source_map.replace("../src", "node_modules/view"),
        "node_modules/.bin/vite": '#!/bin/sh\nmkdir "$5" && cp mapped.js.map "$5/rebuilt.js.map"\n',
    }
    with running(tmp_path, tree, built, ["vite"]) as looked:
        pages = looked(shots=True)
    assert {path: (page.fault.path, page.fault.line) for path, page in pages.items() if page.fault} == {
        "/dropped": ("", 0),
        "/filled": ("views/page.html", 3),
        "/mapped": ("client/src/cart.js", 3),
        "/plain": ("plain.js", 2),
        "/rebuilt": ("client/src/cart.js", 3),
    }
    assert all(page.screenshot.startswith(b"\x89PNG") for page in pages.values())


@needs_browser
def test_an_empty_page_that_nothing_links_to_is_not_broken(tmp_path):
    with running(tmp_path, {"index.html": links("/404"), "old": "<div></div>"}) as looked:
        pages = looked("/old")
    assert pages["/old"].unseen
    assert (pages["/404"].has_content, pages["/404"].unseen) == (False, "")


@pytest.mark.parametrize(
    "program",
    [
        pytest.param("exit 1", id="it ends"),
        pytest.param(r"printf '[]\0' >&4; sleep 60", id="it sends nonsense"),
        pytest.param("yes >&4", id="it sends without end"),
    ],
)
def test_a_browser_that_fails_leaves_the_statuses(tmp_path, monkeypatch, program):
    monkeypatch.setattr(devtools, "find_browser", lambda: tmp_path / "tools/browser")
    files.lay({"browser": File(f"#!/bin/sh\n{program}\n".encode(), True)}, tmp_path / "tools")
    with running(tmp_path / "app", {"index.html": links("/500")}) as looked:
        pages = looked()
    assert (pages["/"].has_content, pages["/"].fault, bool(pages["/500"].fault)) == (None, None, True)
    assert "browser" in pages["/"].unseen

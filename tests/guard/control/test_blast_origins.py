"""The blast radius of files that are loaded without an import, and of those that are not written yet."""

import json

import pytest

from guard import Control, Guard, Policy
from tests.support.blast import PROTECTING, SHOP, files


def blast(path, tree, policy=""):
    return Control(Guard(Policy(policy))).blast([path], files(tree))


def using(package, folder=""):
    """An App whose start command says nothing of its framework."""
    listed = json.dumps({"devDependencies": {package: "1"}})
    return {f"{folder}package.json": listed, "Dockerfile": "FROM node\nCMD node build\n"}


@pytest.mark.parametrize(
    ("tree", "path", "level"),
    [
        (using("next"), "middleware.ts", "high"),
        (using("next"), "src/app/layout.tsx", "high"),
        (using("next"), "app/(shop)/cart/page.tsx", "medium"),
        (using("next"), "lib/middleware.ts", "low"),
        (using("next", "apps/web/"), "apps/web/middleware.ts", "high"),
        (using("next", "apps/web/"), "middleware.ts", "low"),
        (using("express"), "middleware.ts", "low"),
        (using("astro"), "src/middleware/index.ts", "high"),
        (using("astro"), "src/pages/index.astro", "medium"),
        (using("@sveltejs/kit"), "src/hooks.server.ts", "high"),
        (using("@sveltejs/kit"), "src/routes/cart/+page.server.ts", "medium"),
        (using("@sveltejs/kit"), "src/routes/cart/helper.ts", "low"),
        (using("nuxt"), "server/middleware/auth.ts", "high"),
        (using("nuxt"), "server/api/cart.ts", "medium"),
        (using("@react-router/dev"), "app/root.tsx", "high"),
        (using("@remix-run/dev"), "app/routes/cart.tsx", "medium"),
        (using("vite"), "vite.config.ts", "high"),
        (using("vite"), "src/main.ts", "low"),
        ({"manage.py": ""}, "shop/settings.py", "high"),
        ({"manage.py": ""}, "shop/urls.py", "high"),
        ({"manage.py": ""}, "cart/admin.py", "medium"),
        ({}, "shop/settings.py", "low"),
        (SHOP, "src/server.ts", "high"),
        ({"requirements.txt": "fastapi\nuvicorn\n"}, "main.py", "high"),
    ],
)
def test_an_entry_file_is_rated_by_what_loads_it(tree, path, level):
    radius = blast(path, {**tree, path: "app = FastAPI()\n"})
    assert radius.level == level
    assert (path in [note.path for note in radius.review_context.items]) == (level != "low")


def test_web_reaches_what_its_framework_loads():
    tree = {"manage.py": "", "Procfile": "web: gunicorn shop.wsgi", "shop/wsgi.py": "", "shop/unused.py": ""}
    tree |= {"shop/urls.py": "from . import views\n", "shop/views.py": ""}
    assert blast("shop/views.py", tree).processes.items == ["web"]
    assert blast("shop/unused.py", tree).processes.items == []


@pytest.mark.parametrize(
    ("path", "importer", "text"),
    [
        ("src/tax.ts", "src/cart.ts", 'import "./tax";\n'),
        ("api/posts.py", "api/__init__.py", "from api import posts\n"),
    ],
)
def test_a_file_that_is_not_written_yet_has_its_importers(path, importer, text):
    radius = blast(path, {**SHOP, importer: text})
    assert (radius.level, radius.origins.items, radius.direct_dependents.items) == (
        "medium",
        [path],
        [importer],
    )
    assert [(note.path, note.reason) for note in radius.unknown.items] == [
        (path, "It does not exist yet, or is ignored.")
    ]
    assert "does not exist yet" in radius.next


def test_a_new_file_may_be_plain_an_entry_or_protected():
    assert blast("src/invoices.ts", SHOP).level == blast("main.ts", {}).level == "low"
    assert blast("middleware.ts", using("next")).level == "high"
    assert blast("migrations/2.sql", SHOP, PROTECTING).do_not_touch.items[0].path == "migrations/2.sql"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("src/oders.ts", "src/orders.ts"),
        ("SRC/DB.TS", "src/db.ts"),
        ("1.sql", "migrations/1.sql"),
        ("migration", "migrations"),
    ],
)
def test_a_likely_typo_is_pointed_out_and_never_low(typed, meant):
    radius = blast(typed, SHOP)
    assert radius.level == "unknown"
    assert radius.unknown.items[0].reason.endswith(f"Did you mean `{meant}`?")

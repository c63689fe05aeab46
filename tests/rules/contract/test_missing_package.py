import json

import pytest

from guard.testing import verify, write

FLASK = "from flask import Flask\napp = Flask(__name__)\n"
FASTAPI = "from fastapi import FastAPI\napp = FastAPI()\n"
FORM = 'from fastapi import Form\n@app.post("/")\ndef send(\n    name: str = Form(),\n):\n    pass\n'
EMAIL = "from pydantic import BaseModel, EmailStr\nclass User(BaseModel):\n    email: EmailStr\n"
REFUSES, WARNS = "refuses", "warns"


def outcome(tree, *operations):
    """The forecast if the rule is its cause, or else whether the rule refuses or warns."""
    result = verify(*operations, tree=tree)
    refuses, warns, causes = (
        any(found.code == "missing_package" for found in findings)
        for findings in (result.verdict.refusals, result.verdict.warnings, result.deploy.causes)
    )
    assert refuses or not causes
    return result.deploy.forecast if causes else REFUSES if refuses else WARNS if warns else None


def package(names="", **more):
    return json.dumps({"type": "module", "dependencies": dict.fromkeys(names.split(), "*"), **more})


def npm_lock(direct, **packages):
    entries = {
        f"node_modules/{name}": {"version": "1.0.0", "dependencies": dict.fromkeys(needs.split(), "*")}
        for name, needs in packages.items()
    }
    return json.dumps({"lockfileVersion": 3, "packages": {"": json.loads(package(direct)), **entries}})


@pytest.mark.parametrize(
    ("listed", "added", "expected"),
    [
        ("flask", "import pendulum", "web_exited"),
        ("flask", "from helpers import total", "web_exited"),
        ("flask", "from flask_cors import CORS", "web_exited"),
        ("flask", "import cgi", "web_exited"),
        ("flask\nlegacy-cgi", "import cgi", None),
        ("flask", "import jinja2, werkzeug.utils, tomllib, os.path, typing_extensions", None),
        ("\ufeffFlask\r\nPillow\r\nPyYAML>=6", "import PIL.Image, yaml", None),
        ("flask\nflask-migrate", "import sqlalchemy", None),
        ("flask\npython-barcode", "import barcode", None),
        ("flask\nsome-client", "import requests", WARNS),
        ("flask\nsome-client", "import stripe", "web_exited"),
        ("flask\ndj-stripe", "import stripe", None),
        ("flask\n-e ./vendor", "import requests", WARNS),
        ("flask", "try:\n    import ujson\nexcept ImportError:\n    pass", None),
        ("flask", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import pandas", None),
        ("flask", "if app.debug:\n    import pandas", WARNS),
        ("flask", "def report():\n    import pandas", REFUSES),
        ("fastapi", FORM, "web_exited"),
        ("fastapi", "from fastapi import Form", WARNS),
        ("fastapi[standard]", FORM + EMAIL, None),
        ("fastapi", EMAIL, "web_exited"),
        ("fastapi\npydantic[email]", EMAIL, None),
        ("fastapi", "from starlette.middleware.sessions import SessionMiddleware", "web_exited"),
        ("fastapi", 'from fastapi.templating import Jinja2Templates\nt = Jinja2Templates("t")', "web_exited"),
    ],
)
def test_python(listed, added, expected):
    app = FASTAPI if "fastapi" in listed else FLASK
    assert (
        outcome({"requirements.txt": listed, "app.py": app}, write("app.py", f"{app}{added}\n")) == expected
    )


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({".python-version": "3.12"}, None),
        ({"lib/cgi.py": ""}, None),
        ({"Dockerfile": "FROM python"}, None),
        ({"requirements.txt": "-r elsewhere.txt\nflask"}, None),
    ],
)
def test_what_else_may_provide_a_module(more, expected):
    tree = {"requirements.txt": "flask", "app.py": FLASK, **more}
    assert outcome(tree, write("app.py", f"import cgi\n{FLASK}")) == expected


def test_a_development_dependency_of_python_is_not_installed():
    project = '[project]\ndependencies = ["flask"]\n[dependency-groups]\ndev = ["pytest"]\n'
    tree = {"pyproject.toml": project, "app.py": FLASK}
    [found] = verify(write("app.py", f"{FLASK}import pytest\n"), tree=tree).verdict.refusals
    assert (found.line, found.details["package"]) == (3, "pytest")
    assert "only for development" in found.message
    assert outcome(tree, write("tests/test_app.py", "import pytest\n")) is None
    assert outcome(tree, write("scripts/seed.py", "import pandas\n")) == WARNS


@pytest.mark.parametrize(("left", "expected"), [("", "web_exited"), ("another-client", WARNS)])
def test_removing_a_package_is_reported_at_its_importer(left, expected):
    tree = {"requirements.txt": "flask\nsome-client\npendulum", "app.py": f"import pendulum\n{FLASK}"}
    assert outcome(tree, write("requirements.txt", f"flask\nsome-client\n{left}")) == expected


def test_an_installed_app_of_django():
    names = 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n'
    tree = {"requirements.txt": "django", "manage.py": names, "shop/wsgi.py": names, "shop/settings.py": ""}
    settings = 'INSTALLED_APPS = ["django.contrib.admin", "corsheaders"]\n'
    assert outcome(tree, write("shop/settings.py", settings)) == "web_exited"


@pytest.mark.parametrize(
    ("listed", "specifier", "expected"),
    [
        ("", "left-pad", "web_exited"),
        ("express", "dayjs/plugin/utc.js", "web_exited"),
        ("express", "body-parser", None),
        ("express", "qs", WARNS),
        ("express some-client", "dayjs", WARNS),
        ("@scope/name", "@scope/name/part", None),
        *(("", name, None) for name in ("fs/promises", "node:test", "bun:sqlite", "#db", "$app/x", "@/x")),
    ],
)
def test_node_without_a_lock_file(listed, specifier, expected):
    tree = {"package.json": package(listed), "server.js": ""}
    assert outcome(tree, write("server.js", f'import "{specifier}";\n')) == expected


def test_a_lock_file_says_what_other_packages_bring():
    lock = npm_lock("client extra", client="inner", inner="", extra="")
    tree = {
        "package.json": package("client extra"),
        "package-lock.json": lock,
        "server.js": 'import "extra";',
    }
    assert outcome(tree, write("server.js", 'import "inner";')) is None
    assert outcome(tree, write("server.js", 'import "other";')) == "web_exited"
    assert outcome(tree, write("package.json", package("client"))) == "web_exited"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/main.js": 'import "dayjs";'}, "build_failed"),
        ({"src/main.js": 'import "dayjs";', "vite.config.js": 'export default {alias: {dayjs: "x"}};'}, None),
        ({"src/main.js": 'import "parts/a.js";', "src/parts/a.js": ""}, None),
        ({"src/main.js": 'import "./a.scss";', "src/a.scss": "a { b: c }"}, "build_failed"),
        ({"src/unused.js": 'import "dayjs";'}, WARNS),
    ],
)
def test_vite(files, expected):
    page = '<script type="module" src="/src/main.js"></script>'
    tree = {"package.json": package("vite"), "index.html": page, "src/main.js": ""}
    assert outcome(tree, *(write(*file) for file in files.items())) == expected


@pytest.mark.parametrize(("start", "expected"), [("tsx a.ts", "web_exited"), ("npx tsx a.ts", None)])
def test_a_program_that_nothing_provides(start, expected):
    change = write("package.json", package("express", scripts={"start": start}))
    assert outcome({"package.json": package("express"), "a.ts": "", "server.js": ""}, change) == expected


def test_a_workspace_finds_its_siblings_and_what_is_listed_above_it():
    tree = {
        "package.json": package("zod", workspaces=["apps/*"], main="apps/api/main.js"),
        "apps/api/package.json": package("hono"),
        "apps/api/main.js": "",
        "apps/shared/package.json": package(name="@shop/shared"),
    }
    assert (
        outcome(tree, write("apps/api/main.js", 'import "zod";import "hono";import "@shop/shared";')) is None
    )
    assert outcome(tree, write("apps/api/main.js", 'import "dayjs";')) == "web_exited"


def test_a_module_in_a_package_is_not_found_by_its_bare_name():
    tree = {"requirements.txt": "fastapi", "app/__init__.py": "", "app/main.py": FASTAPI, "app/shop.py": ""}
    result = verify(write("app/main.py", f"import shop\n{FASTAPI}"), tree=tree)
    assert result.deploy.forecast == "web_exited"
    assert "app.shop" in result.verdict.refusals[0].fix
    moved = f'import sys\nsys.path.append("app")\nimport shop\n{FASTAPI}'
    assert outcome(tree, write("app/main.py", moved)) is None

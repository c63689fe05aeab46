import json
import shutil

import pytest

from guard import File
from tests.support.resolvers import by_grimp, by_guard, by_typescript, codebase


def config(extends=None, **options):
    return json.dumps({"compilerOptions": options} | ({"extends": extends} if extends else {}))


ALIAS = config(paths={"@/*": ["./src/*"]})
# What src/main.ts imports, where that leads, and the other files.
SCRIPT = {
    "omitted": ("./a", "src/a.ts", {"src/a.js": "", "src/a/index.ts": ""}),
    "dotted": ("./a.service", "src/a.service.tsx", {"src/a.ts": ""}),
    "index": ("../lib", "lib/index.jsx", {}),
    "slash": ("./a/", "src/a/index.ts", {"src/a.ts": ""}),
    "dot": (".", "src/index.ts", {"src.ts": ""}),
    "js": ("./a.js", "src/a.ts", {"src/a.js": ""}),
    "jsx": ("./a.jsx", "src/a.tsx", {}),
    "mjs": ("./a.mjs", "src/a.mts", {}),
    "cjs": ("./a.cjs", "src/a.cts", {}),
    "declarations": ("./a", "src/a.d.ts", {"src/a.js": ""}),
    "json": ("./a.json", "src/a.json", {}),
    "main": ("../lib", "lib/start.js", {"lib/package.json": '{"main": "start"}', "lib/index.js": ""}),
    "base_url": ("db/a", "src/db/a.ts", {"jsconfig.json": config(baseUrl="src")}),
    "comments": ("@/a", "src/a.ts", {"tsconfig.json": f"\ufeff// Hi\r\n{ALIAS[:-1]}, /* , */ }}"}),
    "nearest": ("@/a", "src/src/a.ts", {"tsconfig.json": ALIAS, "src/tsconfig.json": ALIAS, "src/a.ts": ""}),
    "longest": ("@/x/a", "y/a.ts", {"tsconfig.json": config(paths={"@/*": ["./*"], "@/x/*": ["./y/*"]})}),
    "fallback": ("db", "src/b.ts", {"tsconfig.json": config(baseUrl="src", paths={"db": ["a", "b"]})}),
    "extends": ("@/a", "conf/src/a.ts", {"tsconfig.json": config("./conf/base"), "conf/base.json": ALIAS}),
    "extends_list": (
        "@/a",
        "src/a.ts",
        {"tsconfig.json": config(["./x", "./y"]), "x.json": config(paths={"@/*": ["./*"]}), "y.json": ALIAS},
    ),
    "extends_package": (
        "@/a",
        "src/a.ts",
        {
            "tsconfig.json": config("base/tsconfig.json"),
            "node_modules/base/tsconfig.json": config(paths={"@/*": ["${configDir}/src/*"]}),
        },
    ),
    "references": (
        "@/a",
        "src/a.ts",
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
            "tsconfig.app.json": ALIAS,
        },
    ),
    "root_dirs": ("./a", "more/a.ts", {"tsconfig.json": config(rootDirs=["src", "more"])}),
    "imports": ("#db", "src/db.ts", {"package.json": '{"imports": {"#db": "./src/db.js"}}'}),
    "own_name": (
        "app/db",
        "src/db.ts",
        {"package.json": '{"name": "app", "exports": {"./*": "./src/*.js"}}'},
    ),
    "conditions": (
        "#lib/a",
        "lib/a.js",
        {"package.json": '{"imports": {"#lib/*": {"import": "./lib/*.js", "default": "./cjs/*.js"}}}'},
    ),
}
SCRIPT_TREE = {
    f"{case}/{path}": body
    for case, (specifier, target, others) in SCRIPT.items()
    for path, body in {"src/main.ts": f'import x from "{specifier}";', target: "{}", **others}.items()
}
SCRIPT_PAIRS = {(f"{case}/src/main.ts", f"{case}/{target}") for case, (_, target, _) in SCRIPT.items()}
PYTHON = {
    "app/__init__.py": "NAME = 1\n",
    "app/a.py": "import app.b\nimport os, requests\n",
    "app/b.py": "from . import c, NAME\n",
    "app/c.py": "from .sub.d import x\nimport logging\n",
    "app/logging.py": "from app.sub import *\n",
    "app/sub/__init__.py": "from app import a as first\n",
    "app/sub/d.py": "from .. import a\nfrom ..b import y\nfrom space import e\n",
    "space/e.py": "from space.f import z\n",
    "space/f.py": "",
}


def kind(specifier, files):
    (edge,) = codebase({"src/main.ts": f'import "{specifier}";', **files}).edges("src/main.ts")
    return edge.target.kind.name


def test_each_way_of_resolving_a_script():
    assert by_guard(SCRIPT_TREE) == SCRIPT_PAIRS


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_the_typescript_compiler_agrees():
    assert by_typescript(SCRIPT_TREE) == SCRIPT_PAIRS


@pytest.mark.parametrize("root", ["", "src/", "backend/"])
def test_grimp_agrees(root):
    files = {root + path: body for path, body in PYTHON.items()}
    assert by_guard(files) == by_grimp(files, "app", "space", root=root)
    assert len(by_guard(files)) == 10


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./a.svg?raw", {"src/a.svg": ""}, "OWN"),
        ("./a.svg#icon", {"src/a.svg": ""}, "OWN"),
        ("/vite.svg", {"public/vite.svg": ""}, "OWN"),
        ("./App", {"src/App.vue": ""}, "OWN"),
        ("node:fs", {}, "EXTERNAL"),
        ("react", {"tsconfig.json": config(paths={"*": ["./src/*"]})}, "EXTERNAL"),
        (
            "@ui/x",
            {
                "tsconfig.json": config(paths={"@ui/*": ["./*"]}),
                "package.json": '{"dependencies": {"@ui/x": "1"}}',
            },
            "EXTERNAL",
        ),
        ("./a.css", {}, "MISSING"),
        ("./Button", {"src/Button.test.tsx": ""}, "MISSING"),
        ("./a.js", {".gitignore": "*.js\n"}, "MISSING"),
        ("@/a", {"tsconfig.json": ALIAS}, "MISSING"),
        ("#a", {"package.json": '{"imports": {"#a": "./a.js"}}'}, "MISSING"),
        ("@/a", {}, "UNKNOWN"),
        ("../../a", {}, "UNKNOWN"),
        ("./a", {"src/a.ios.tsx": ""}, "UNKNOWN"),
        ("./secret", {"src/.gitignore": "secret.js\r\n"}, "UNKNOWN"),
        ("../lib/a", {"tsconfig.json": config(outDir="lib")}, "UNKNOWN"),
        ("./shared/a", {"src/shared": File(b"../x", symlink=True)}, "UNKNOWN"),
        *(
            (built, {}, "UNKNOWN")
            for built in ("../dist/a.js", "./+types/a", "./$types", "./tree.gen", "./_generated/api")
        ),
    ],
)
def test_what_the_compiler_does_not_decide(specifier, files, expected):
    assert kind(specifier, files) == expected


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("{", "It does not parse."),
        ("[" * 5000, "It does not parse."),
        (config("./tsconfig.json"), "It extends itself."),
        (config("./gone"), 'It extends "./gone", which is not there.'),
    ],
    ids=["open", "deep", "itself", "no parent"],
)
def test_a_faulty_tsconfig_is_named(body, reason):
    assert codebase({"a.ts": 'import "./a";', "tsconfig.json": body}).unknown == {"tsconfig.json": reason}


@pytest.mark.parametrize(
    ("line", "files", "expected"),
    [
        ("import near", {"tools/near.py": ""}, "OWN"),
        ("import app.typed", {"app/typed.pyi": ""}, "OWN"),
        ("from app import fast", {"app/fast.cpython-311-x86_64-linux-gnu.so": ""}, "OWN"),
        ("import app.fast", {"app/fast.pyx": ""}, "OWN"),
        ("from app import b", {"app/__init__.py": "a, b = 1, 2\n"}, "OWN"),
        (
            "from celery.schedules import x",
            {"tools/celery.py": "", "requirements.txt": "Celery==5"},
            "EXTERNAL",
        ),
        ("from redis.asyncio import x", {"redis/setup.py": "", "requirements.txt": "redis"}, "EXTERNAL"),
        ("from alembic import op", {"alembic/env.py": ""}, "EXTERNAL"),
        ("from app import gone", {}, "MISSING"),
        ("from .gone import x", {}, "MISSING"),
        ("import space.gone", {"space/a.py": ""}, "MISSING"),
        ("from app import x", {"app/__init__.py": "from os import *\n"}, "UNKNOWN"),
        ("from app import api_pb2", {}, "UNKNOWN"),
        ("from app._version import x", {}, "UNKNOWN"),
        ("from ... import x", {}, "UNKNOWN"),
        ("try:\n import app.gone\nexcept ImportError:\n pass", {}, "UNKNOWN"),
    ],
)
def test_python_beyond_grimp(line, files, expected):
    (edge,) = codebase({"tools/run.py": line + "\n", "app/__init__.py": "", **files}).edges("tools/run.py")
    assert edge.target.kind.name == expected

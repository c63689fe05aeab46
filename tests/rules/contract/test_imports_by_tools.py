"""Imports that lead through a framework's aliases, a workspace or Django's settings."""

import json

import pytest

from guard.testing import codes, delete, verify, write
from tests.support.runtimes import really_fails


def package(*needs, **more):
    return json.dumps({"dependencies": dict.fromkeys(needs, "*"), **more})


def tsconfig(extends=None, **options):
    return json.dumps({"compilerOptions": options} | ({"extends": extends} if extends else {}))


def vite(settings):
    return {"package.json": package("vite"), "vite.config.js": f"export default {{ {settings} }};"}


def refusals(*operations, tree):
    return codes(verify(*operations, tree=tree).verdict.refusals)


UI = {"packages/ui/package.json": '{"name": "@shop/ui", "exports": {"./*": "./src/*.ts"}}'}
WORKSPACE = {"package.json": package(workspaces=["packages/*"]), **UI}
PNPM = {
    "pnpm-workspace.yaml": "packages:\r\n  - 'packages/*' # All.\r\n",
    "package.json": '{"dependencies": {"@shop/ui": "workspace:*"}}',
    **UI,
}
SHARED = {
    **WORKSPACE,
    "packages/ui/base.json": tsconfig(paths={"@/*": ["${configDir}/src/*"]}),
    "tsconfig.json": tsconfig("@shop/ui/base.json"),
}
# What src/main.ts imports, the file that this means, and the other files.
ALIASES = [
    ("$lib/db", "src/lib/db.ts", {"package.json": package("@sveltejs/kit")}),
    ("~/db", "app/db.ts", {"package.json": package("nuxt")}),
    ("~~/db", "db.ts", {"package.json": package("nuxt")}),
    ("@/db", "src/db.ts", vite('resolve: { alias: { "@": path.resolve(__dirname, "./src") } }')),
    ("@/db", "web/db.ts", vite('resolve: {alias: {"@": fileURLToPath(new URL("./web", import.meta.url))}}')),
    ("lib/db", "web/x/db.ts", vite('root: "web", resolve: { alias: [{ find: "lib", replacement: "/x" }] }')),
    ("@shop/ui/db", "packages/ui/src/db.ts", WORKSPACE),
    ("@shop/ui/db", "packages/ui/src/db.ts", PNPM),
    ("@/db", "src/db.ts", SHARED),
    ("./my%20db.js", "src/my db.js", {}),
    ("./db", "src/db.server.ts", {"tsconfig.json": tsconfig(moduleSuffixes=[".server", ""])}),
]


@pytest.mark.parametrize(("specifier", "target", "others"), ALIASES)
def test_an_alias_is_followed(specifier, target, others):
    line = f'import "{specifier}";\n'
    tree = {**others, target: "", "src/main.ts": line}
    assert refusals(write("src/new.ts", line), tree=tree) == []
    assert refusals(write("src/new.ts", line.replace("db", "gone")), tree=tree) == ["broken_import"]
    assert refusals(delete(target), tree=tree) == ["broken_import"]


def test_an_edit_to_an_alias_breaks_its_importers():
    tree = {**vite('resolve: { alias: { "@": "/src" } }'), "src/a.js": 'import "@/b";', "src/b.js": ""}
    moved = write("vite.config.js", tree["vite.config.js"].replace("/src", "/web"))
    assert refusals(moved, tree=tree) == ["broken_import"]


SUBMODULE = {".gitmodules": '[submodule "x"]\r\n\tpath = vendor/x\r\n'}


@pytest.mark.parametrize(
    ("path", "line", "tree"),
    [
        ("a.ts", 'import "@/gone";', vite('resolve: { alias: { "@": somewhere() } }')),
        ("a.ts", 'import "@/gone";', vite('resolve: { alias: { ...more, "@": "/src" } }')),
        ("a.ts", 'import "stream/promises";', {"tsconfig.json": tsconfig(paths={"stream/*": ["./s/*"]})}),
        ("a.ts", 'import "./vendor/x/a.js";', SUBMODULE),
        ("a.py", "from vendor.x import a", {**SUBMODULE, "vendor/__init__.py": ""}),
        ("a.py", "from jwt.exceptions import E", {"jwt/keys.py": "", "requirements.txt": "PyJWT==2"}),
    ],
)
def test_what_may_be_there_is_not_refused(path, line, tree):
    assert refusals(write(path, line), tree=tree) == []


def test_a_module_may_become_a_package():
    tree = {"app/__init__.py": "", "app/main.py": "from app.kinds import A\n", "app/kinds.py": "A = 1\n"}
    split = write("app/kinds/__init__.py", "from .a import *\n"), write("app/kinds/a.py", "A = 1\n")
    assert refusals(delete("app/kinds.py"), *split, tree=tree) == []


@pytest.mark.parametrize(
    ("path", "listing", "is_installed"),
    [
        ("requirements.txt", "pydantic-settings\nflask  # settings\n", False),
        ("pyproject.toml", '[project]\nname = "settings"\n[dependency-groups]\nsettings = ["a"]\n', False),
        ("Dockerfile", "FROM python\nRUN python settings\n", False),
        ("requirements.txt", "\ufeffPython-Settings>=1\r\n", True),
        ("pyproject.toml", '[tool.poetry.dependencies]\nsettings = "1"\n', True),
        ("Dockerfile", "FROM python\nRUN pip install a \\\n settings==1\n", True),
    ],
)
def test_only_a_package_of_that_name_replaces_a_deleted_module(path, listing, is_installed):
    tree = {path: listing, "a.py": "import settings\n", "settings.py": ""}
    assert ("broken_import" not in refusals(delete("settings.py"), tree=tree)) is is_installed


@pytest.mark.parametrize(
    ("tree", "gone", "is_broken"),
    [
        ({"a.ts": 'import "./b.js";', "b.d.ts": ""}, "b.js", True),
        ({"a.ts": 'import type { B } from "./b.js";', "b.d.ts": "export type B = 1;"}, "b.js", False),
        ({"a.ts": 'import "./b.js";', "b.js": ""}, "b.d.ts", False),
        ({"a.py": "import b", "b.pyi": ""}, "b.py", True),
        ({"a.py": "import b", "b.pyi": "", "b.pyx": ""}, "b.py", False),
    ],
)
def test_declarations_do_not_stand_in_for_a_deleted_file(tree, gone, is_broken):
    assert refusals(delete(gone), tree={**tree, gone: ""}) == ["broken_import"] * is_broken


OLD = 'import "./db.js";\nconsole.log("old");\n'


@pytest.mark.parametrize(
    ("operations", "is_new"),
    [
        ([write("web/a.js", "export {};\n"), write("api/b.js", 'import "./db.js";\n')], True),
        ([delete("web/a.js"), write("api/b.js", 'import "./db.js";\nconsole.log("new");\n')], True),
        ([delete("web/a.js"), write("api/b.js", OLD)], False),
        ([write("web/a.js", "export {};\n"), write("web/b.js", OLD)], False),
    ],
)
def test_a_broken_import_has_moved_only_with_its_code(operations, is_new):
    assert refusals(*operations, tree={"web/a.js": OLD}) == ["broken_import"] * is_new


DJANGO = {
    "requirements.txt": "django\n",
    "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
    "shop/wsgi.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n'
    "application = 1\n",
    "shop/settings.py": 'OWN = ["cart.apps.Config"]\nINSTALLED_APPS = ["django.contrib.auth"] + OWN\n'
    'MIDDLEWARE = ["shop.timing.Timing"]\nROOT_URLCONF = "shop.urls"\n',
    "shop/urls.py": "from django.urls import include, path\nfrom shop import settings\n"
    'urlpatterns = [path("", include("cart.urls"))]\n',
    "shop/timing.py": "class Timing: ...\n",
    "cart/apps.py": "class Config: ...\n",
    **dict.fromkeys(("shop/__init__.py", "cart/__init__.py", "cart/urls.py"), ""),
}


@pytest.mark.parametrize("gone", ["cart/apps.py", "shop/timing.py", "shop/urls.py", "cart/urls.py"])
def test_django_imports_what_its_settings_name(gone):
    assert refusals(delete(gone), tree=DJANGO) == ["broken_import"]


def test_django_does_not_start_without_an_installed_app():
    assert verify(delete("cart/apps.py"), tree=DJANGO).deploy.forecast
    sound = verify(write("notes.txt"), tree=DJANGO)
    assert (sound.deploy.forecast, sound.contract.existing.total) == ("", 0)


def started(command, **more):
    return package(type="module", scripts={"start": command, **more})


PATHS = {"paths": {"@/*": ["./src/*"]}}
FILES = {"a.js": "", "lib/index.js": "", "src/b.js": "", "my c.js": "", "tsconfig.json": tsconfig(**PATHS)}
BY_NODE = {
    "./a.js": "",
    "./a.js?again": "",
    "./my%20c.js": "",
    "./a": "./a.js",
    "./lib": "./lib/index.js",
    "@/b.js": "./src/b.js",
}


@pytest.mark.parametrize(("specifier", "mended"), BY_NODE.items())
def test_node_needs_the_whole_path(specifier, mended):
    change = write("main.js", f'import "{specifier}";')
    answer = verify(change, tree={**FILES, "main.js": "", "package.json": started("node main.js")})
    assert answer.deploy.forecast == ("web_exited" if mended else "")
    assert [f'"{mended}"' in found.fix for found in answer.verdict.refusals] == [True] * bool(mended)
    for lenient in ("bun main.js", "node --import ./a.js main.js"):
        assert refusals(change, tree={**FILES, "main.js": "", "package.json": started(lenient)}) == []


@pytest.mark.parametrize(("specifier", "mended"), BY_NODE.items())
def test_node_agrees(tmp_path, specifier, mended):
    files = {**FILES, "package.json": started(""), "main.js": f'import "{specifier}";'}
    assert really_fails(tmp_path, files, "node", "main.js") == bool(mended)


@pytest.mark.parametrize(
    ("module", "specifier", "forecast"),
    [
        ("NodeNext", "./b", "build_failed"),
        ("NodeNext", "./b.js", ""),
        ("ESNext", "./b", "web_exited"),
        ("ESNext", "@/b.js", "web_exited"),
        ("ESNext", "./b.js", ""),
    ],
)
def test_the_compiler_leaves_imports_as_they_are(module, specifier, forecast):
    manifest = json.loads(started("node dist/main.js", build="tsc")) | {"dependencies": {"typescript": "5"}}
    tree = {
        "package.json": json.dumps(manifest),
        "tsconfig.json": tsconfig(module=module, outDir="dist", rootDir="src", **PATHS),
        "src/b.ts": "export const b = 1;",
    }
    main = write("src/main.ts", f'import {{ b }} from "{specifier}";\nconsole.log(b);')
    assert verify(main, tree=tree).deploy.forecast == forecast


@pytest.mark.parametrize(
    ("config", "forecast"),
    [
        ("export default {};", "build_failed"),
        ('export default { resolve: { alias: { "@": "/src" } } };', ""),
        ("export default { resolve: { alias: aliases() } };", ""),
        ("export default { resolve: { tsconfigPaths: true } };", ""),
        ('import paths from "vite-tsconfig-paths";\nexport default { plugins: [paths()] };', ""),
    ],
)
def test_vite_knows_only_its_own_aliases(config, forecast):
    tree = {
        **FILES,
        "package.json": package("vite", "vite-tsconfig-paths"),
        "vite.config.js": config,
        "index.html": '<script type="module" src="/src/main.js"></script>',
    }
    assert verify(write("src/main.js", 'import "@/b.js";'), tree=tree).deploy.forecast == forecast


@pytest.mark.parametrize(
    ("specifier", "settings", "forecast"),
    [
        ("./App", "", "build_failed"),
        ("./App.vue", "", ""),
        ("./App", 'resolve: { extensions: [".js", ".vue"] }', ""),
    ],
)
def test_vite_adds_no_extension_for_a_component(specifier, settings, forecast):
    page = '<script type="module" src="/src/main.js"></script>'
    tree = {**vite(settings), "index.html": page, "src/App.vue": "<template><p /></template>"}
    assert verify(write("src/main.js", f'import "{specifier}";'), tree=tree).deploy.forecast == forecast


def test_the_compiler_takes_an_mts_file_for_a_module_in_any_package():
    tree = {
        "package.json": package("typescript", scripts={"build": "tsc", "start": "node dist/main.mjs"}),
        "tsconfig.json": tsconfig(module="NodeNext", outDir="dist"),
        "b.ts": "export const b = 1;",
    }
    answer = verify(write("main.mts", 'import { b } from "./b";\nconsole.log(b);'), tree=tree)
    assert (codes(answer.verdict.refusals), answer.deploy.forecast) == (["broken_import"], "build_failed")

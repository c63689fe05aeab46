"""Detection, and what the build and the start load."""

import json
import shutil
import subprocess

import pytest

from guard import MANIFEST, Codebase, File


def code(files):
    return Codebase({path: File(None if body is None else body.encode()) for path, body in files.items()})


def package(*needs, **more):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(needs, "1"), **more})}


DJANGO = {
    "requirements.txt": "-r base.txt\r\n",
    "base.txt": "\ufeffDjango>=5  # the framework\r\n",
    "manage.py": 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")',
    "shop/__init__.py": "",
    "shop/wsgi.py": 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")',
    "shop/settings.py": "STATIC_ROOT = 'static'",
}


@pytest.mark.parametrize(
    ("files", "runtime", "build", "start"),
    [
        ({"Dockerfile": "", **package("next")}, "dockerfile", "", ""),
        (package("next", "express"), "nextjs", "next build", "next start"),
        (package("astro", scripts={"start": "astro dev"}), "astro", "astro build", ""),
        (
            package("astro", "@astrojs/node"),
            "astro",
            "astro build",
            "HOST=0.0.0.0 node ./dist/server/entry.mjs",
        ),
        (package("vite", scripts={"build": "x"}), "vite", "npm run build", ""),
        (package("vite", "hono", scripts={"start": "x"}), "hono", "", "npm run start"),
        ({**package("express"), "app.js": "", "index.js": ""}, "express", "", "node index.js"),
        (package(main="src/a.js"), "node", "", "node src/a.js"),
        (
            DJANGO,
            "django",
            "python manage.py collectstatic --noinput",
            "gunicorn shop.wsgi --bind 0.0.0.0:$PORT",
        ),
        (
            {
                "pyproject.toml": '[project]\ndependencies = ["FastAPI[all]"]',
                "src/a/b.py": "api: X = FastAPI()",
            },
            "fastapi",
            "",
            "uvicorn a.b:api --app-dir src --host 0.0.0.0 --port $PORT",
        ),
        (
            {
                "requirements.txt": "flask",
                "a/__init__.py": "def create_app(): ...",
                "tests/b.py": "b = Flask()",
            },
            "flask",
            "",
            "gunicorn 'a:create_app()' --bind 0.0.0.0:$PORT",
        ),
        ({"requirements.txt": "six", MANIFEST: 'web.command = "python a.py"'}, "python", "", "python a.py"),
        ({"index.html": ""}, "static", "", ""),
        ({"README.md": ""}, "", "", ""),
    ],
)
def test_the_first_row_that_matches_wins(files, runtime, build, start):
    recipe = code(files).recipe
    assert (recipe.runtime, recipe.build, recipe.start, recipe.doubt) == (runtime, build, start, "")


@pytest.mark.parametrize(
    ("files", "install", "lock_file"),
    [
        (package(), "npm install", ""),
        (
            {**package(), "package-lock.json": "", "yarn.lock": ""},
            "yarn install --frozen-lockfile",
            "yarn.lock",
        ),
        ({**package(), "yarn.lock": "", ".yarnrc.yml": ""}, "yarn install --immutable", "yarn.lock"),
        (
            {**package(packageManager="npm@11"), "bun.lock": "", "package-lock.json": ""},
            "npm ci",
            "package-lock.json",
        ),
        (
            {"uv.lock": "", "requirements.txt": "", "pyproject.toml": "[project]"},
            "uv sync --locked --no-dev",
            "uv.lock",
        ),
        ({"requirements.txt": "", "pyproject.toml": "[project]"}, "pip install -r requirements.txt", ""),
    ],
)
def test_the_installer(files, install, lock_file):
    recipe = code(files).recipe
    assert (recipe.install, recipe.lock_file) == (install, lock_file)


@pytest.mark.parametrize(
    ("wanted", "version"),
    [
        (">=3.9", "3.13"),
        (">=3.14", "3.14"),
        (">=3.9,<3.12", "3.11"),
        ("~=3.10.2", "3.10"),
        ("==3.12.*", "3.12"),
    ],
)
def test_the_version_of_python(wanted, version):
    files = {"pyproject.toml": f'[project]\nrequires-python = "{wanted}"'}
    assert code(files).recipe.version == version
    assert code({**files, ".python-version": "3.9.1\n"}).recipe.version == "3.9"


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": None},
        {"package.json": "{"},
        {"requirements.txt": "-r gone.txt"},
        {"requirements.txt": "flask", "app.py": None},
        {"requirements.txt": "flask", "app.py": "app = Flask()", **package("vite")},
    ],
)
def test_what_cannot_be_decided_is_in_doubt_and_loads_nothing(files):
    tree = code(files)
    assert tree.recipe.doubt
    assert not tree.loading.files


def loads(files):
    return {
        path: [(load.error, load.loader.name) for load in found]
        for path, found in code(files).loading.files.items()
    }


@pytest.mark.parametrize(
    ("start", "loaded"),
    [
        ("node a.js", {"a.js"}),
        ("cross-env A=1 node b.js && npm run other", {"a.js", "b.js"}),
        ("node b.js; node a.js", {"a.js"}),
        ("node b.js || node a.js", set()),
        ("sh start.sh", {"a.js", "b.js"}),
        ("npm start", set()),
    ],
)
def test_only_a_step_whose_failure_ends_the_command_is_followed(start, loaded):
    files = {"a.js": "", "b.js": "", "start.sh": "#!/bin/sh\nset -e\nnode b.js\nexec node a.js\n"}
    assert loads({**package(scripts={"start": start, "other": "node a.js"}), **files}).keys() == loaded


UNUSED_IMPORT = {"a.ts": 'import { b } from "./b.ts";', "b.ts": 'export const b = 1;\nconsole.log("loaded");'}
VERBATIM = {"tsconfig.json": '{"compilerOptions": {"verbatimModuleSyntax": true}}'}


@pytest.mark.parametrize(
    ("program", "config", "is_loaded"),
    [
        pytest.param("bun", {}, False, id="Bun drops it"),
        pytest.param("bun", VERBATIM, False, id="Bun drops it whatever the config says"),
        pytest.param("tsx", {}, False, id="tsx drops it"),
        pytest.param("tsx", VERBATIM, True, id="tsx keeps it if the config says so"),
        pytest.param("node", {}, True, id="Node keeps it"),
    ],
)
def test_the_loader_decides_whether_an_unused_import_loads(program, config, is_loaded):
    files = {**package(scripts={"start": f"{program} a.ts"}), **UNUSED_IMPORT, **config}
    assert ("b.ts" in loads(files)) == is_loaded


@pytest.mark.skipif(not shutil.which("bun"), reason="Bun is not installed.")
def test_bun_itself_drops_an_unused_import_under_verbatim_module_syntax(tmp_path):
    for path, text in (UNUSED_IMPORT | VERBATIM).items():
        (tmp_path / path).write_text(text)
    assert subprocess.run(["bun", "a.ts"], cwd=tmp_path, capture_output=True, check=True).stdout == b""


def test_python_loads_the_packages_around_a_module_and_djangos_settings():
    assert loads(DJANGO)["shop/settings.py"] == [("build_failed", "python"), ("web_exited", "python")]
    assert "shop/__init__.py" in loads(DJANGO)


def test_the_compiler_checks_what_its_configs_include():
    files = {
        **package("vite", scripts={"build": "tsc -b"}),
        "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
        "tsconfig.app.json": '{"include": ["src"], "exclude": ["**/*.test.ts"], /* Ours */}',
        **dict.fromkeys(("src/a/b.ts", "src/a/b.test.ts", "src/c.js", "other.ts"), ""),
        "src/quiet.ts": "// @ts-nocheck",
    }
    assert loads(files) == {"src/a/b.ts": [("build_failed", "tsc")]}
    assert loads({**files, **package("vite", scripts={"build": "tsc"})}) == {}


@pytest.mark.parametrize(
    ("extended", "include"),
    [
        pytest.param("./config/base.json", "${configDir}/src", id="configDir is the extending file's folder"),
        pytest.param("config/base.json", "../src", id="a package of the workspace is followed"),
    ],
)
def test_the_compiler_checks_what_an_extended_config_includes(extended, include):
    files = {
        **package("vite", scripts={"build": "tsc"}, workspaces=["config"]),
        "tsconfig.json": json.dumps({"extends": extended}),
        "config/package.json": '{"name": "config", "version": "1.0.0"}',
        "config/base.json": json.dumps({"include": [include]}),
        **dict.fromkeys(("src/a.ts", "other.ts"), ""),
    }
    assert loads(files).keys() == {"src/a.ts"}


def test_next_builds_its_pages_and_what_is_around_them():
    built = {"app/layout.js", "app/page.js", "app/a/layout.js", "app/a/b/page.js", "pages/api/c.js"}
    left = {"app/_draft/page.js", "app/lone/layout.js", "lib/unused.js"}
    assert loads({**package("next"), **dict.fromkeys(built | left, "")}).keys() == built


@pytest.mark.parametrize(
    ("config", "is_checked"),
    [
        pytest.param("export default {};", True, id="by default"),
        pytest.param("export default { typescript: { ignoreBuildErrors: true } };", False, id="told not to"),
    ],
)
def test_next_checks_the_types_of_files_that_no_page_imports(config, is_checked):
    files = {"next.config.mjs": config, "tsconfig.json": "{}", "app/page.tsx": "", "lib/unused.ts": ""}
    loaded = loads({**package("next"), **files})
    assert "app/page.tsx" in loaded
    assert ("lib/unused.ts" in loaded) == is_checked

"""Each framework's small App in `apps/` is detected, loaded and broken. CONTRIBUTING.md explains its keys."""

import re
import tomllib
from pathlib import Path

import pytest

from guard import MANIFEST, Codebase, File, processes
from guard.forecast.frameworks import framework_loading
from guard.testing import codes, delete, verify
from guard.tools.python_servers import SERVERS
from guard.tools.table import FRAMEWORKS


@pytest.fixture(params=[each.name for each in FRAMEWORKS if each.packages])
def app(request):
    name = re.sub(r"\W+", "-", request.param.lower())
    return tomllib.loads((Path(__file__).parent / "apps" / f"{name}.toml").read_text())


def code_of(files):
    return Codebase({path: File(body.encode()) for path, body in files.items()})


def test_it_is_detected(app):
    recipe = code_of(app["files"]).recipe
    assert (recipe.runtime, recipe.build, recipe.start) == (app["runtime"], app["build"], app["start"])
    assert not recipe.doubt


def test_the_deploy_loads_its_files(app):
    code = code_of(app["files"])
    assert sorted(code.loading.files) == sorted(app["loaded"])


def test_much_of_the_app_runs_through_its_central_files(app):
    code = code_of(app["files"])
    central = [path for path in code.files if (by := framework_loading(code, path)) and by.is_central]
    assert sorted(central) == sorted(app["central"])


def test_it_is_sound_until_a_file_that_it_needs_is_deleted(app):
    result = verify(delete(app["needed"]), tree=app["files"])
    assert codes(result.contract.existing.items) == []
    assert set(codes(result.verdict.refusals)) == {"broken_import"}
    assert result.deploy.forecast == app["forecast"]


@pytest.mark.parametrize("server", [each.name for each in SERVERS])
def test_a_server_loads_the_module_that_it_is_given(server):
    files = {"requirements.txt": server, MANIFEST: f'web.command = "{server} main:app"', "main.py": "app = 1"}
    code = code_of(files)
    assert list(code.loading.files) == ["main.py"]
    assert "missing_entry_point" in codes(verify(delete("main.py"), tree=files).verdict.refusals)


@pytest.mark.parametrize(
    ("path", "is_entry"),
    [
        pytest.param("middleware.js", True, id="middleware"),
        pytest.param("app/sitemap.ts", True, id="a sitemap"),
        pytest.param("app/_drafts/page.tsx", False, id="a private folder"),
    ],
)
def test_the_process_and_the_blast_radius_agree_on_what_next_loads(path, is_entry):
    code = code_of(
        {"package.json": '{"scripts": {"start": "next start"}, "dependencies": {"next": "15"}}', path: ""}
    )
    [web] = processes(code)
    assert (path in web.entries) == bool(framework_loading(code, path)) == is_entry


def test_a_step_in_an_absolute_folder_misses_no_file():
    code = code_of({"package.json": '{"scripts": {"start": "cd /app && node server.js"}}', "server.js": ""})
    assert not code.loading.missing


def test_the_flag_that_names_a_scripts_folder_is_not_handed_on():
    outer = '{"scripts": {"start": "npm start --prefix api"}}'
    inner = '{"scripts": {"start": "npm run serve", "serve": "node a.js"}}'
    code = code_of({"package.json": outer, "api/package.json": inner, "api/a.js": ""})
    assert list(code.loading.files) == ["api/a.js"]
    assert [web.entries for web in processes(code)] == [("api/a.js",)]


@pytest.mark.parametrize(
    ("start", "loaded"),
    [
        pytest.param("npm run serve; npm run serve", ["a.js"], id="a script that is run twice"),
        pytest.param("npm start", [], id="a script that runs itself"),
        pytest.param("nodemon b", ["b.ts"], id="TypeScript that nodemon hands on"),
        pytest.param("node b", [], id="TypeScript that nothing compiles"),
    ],
)
def test_what_a_start_script_loads(start, loaded):
    package = f'{{"scripts": {{"start": "{start}", "serve": "node a.js"}}}}'
    assert list(code_of({"package.json": package, "a.js": "", "b.ts": ""}).loading.files) == loaded

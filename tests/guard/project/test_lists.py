import pytest

from guard.model.tree import File
from guard.project.project import Project
from guard.project.requirements import Requirement, requirements_in
from guard.project.workspace import root_and_members, workspace
from guard.tools.managers import MANAGERS, requirements_of


def project(files):
    return Project({path: File(text.encode()) for path, text in files.items()})


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("packages:\n  - apps/*\n  - '!apps/old' # - libs/*\n", id="a block with a comment"),
        pytest.param('\ufeff"packages": [apps/*, "!apps/old"]\r\n', id="a quoted key, a BOM and CRLF"),
        pytest.param("all: &all apps/*\npackages: [*all, '!apps/old']\n", id="an alias"),
    ],
)
def test_a_pnpm_workspace_is_read_as_yaml_and_comes_before_package_json(text):
    members = {f"{folder}/package.json": "{}" for folder in ("apps/web", "apps/old", "libs/ui")}
    tree = project({"pnpm-workspace.yaml": text, "package.json": '{"workspaces": ["libs/*"]}', **members})
    patterns = workspace(tree).patterns
    assert patterns == workspace(tree.layout).patterns == ["apps/*", "!apps/old"]
    assert [package.folder for package in root_and_members(tree, patterns)] == ["", "apps/web"]


def test_an_alias_cannot_multiply_the_settings():
    assert workspace(project({"pnpm-workspace.yaml": "a: &a [x, x]\nb: [*a, *a]\n"})).settings is None


def test_only_a_line_that_names_a_package_is_a_requirement():
    lines = ["Foo_Bar[A, b] >= 1, <2 ; os_name == 'nt'", "tool-1.0.whl", "git+https://example.com/a", "./lib"]
    assert requirements_in(lines) == [Requirement("", "foo-bar", frozenset("ab"), ">=1,<2", True)]


@pytest.mark.parametrize(
    ("manager", "installed"),
    [pytest.param("uv", {"six"}, id="uv"), pytest.param("poetry", {"six", "flask"}, id="Poetry")],
)
def test_only_poetry_installs_from_its_own_table(manager, installed):
    text = '[project]\ndependencies = ["six"]\n[tool.poetry.dependencies]\nflask = "^3"\n'
    assert requirements_of(project({"pyproject.toml": text}), MANAGERS[manager]).packages == installed

import pytest

from guard.model.tree import File
from guard.project.package_json import module_type, nearest_package, package_json
from guard.project.project import Project


@pytest.fixture(params=["project", "layout"])
def tree(request):
    texts = {
        "package.json": '\ufeff{"type": "module", "scripts": {"start": "node .", "odd": 1}, "engines": []}',
        "old/package.json": '{"dependencies": {"a": "1"}, "peerDependencies": {"a": "*", "b": "2"}}',
        "broken/package.json": '{"type": "module",}',
    }
    project = Project({path: File(data=text.encode()) for path, text in texts.items()})
    return project.layout if request.param == "layout" else project


def test_a_value_of_the_wrong_type_is_left_out(tree):
    package = package_json(tree)
    assert (package.scripts, package.engines) == ({"start": "node ."}, {})


def test_the_nearest_package_is_found(tree):
    package = nearest_package(tree, "old/lib/a.js")
    assert package.path == "old/package.json"
    assert (package.packages, package.all_packages) == ({"a": "1"}, {"a": "1", "b": "2"})


@pytest.mark.parametrize(
    ("path", "declared"),
    [
        pytest.param("src/a.js", "module", id="by its package"),
        pytest.param("src/a.cts", "commonjs", id="the suffix comes first"),
        pytest.param("old/a.mjs", "module", id="by its suffix"),
        pytest.param("old/a.js", "", id="the nearest package is silent"),
        pytest.param("broken/a.js", None, id="the nearest package does not parse"),
    ],
)
def test_the_type_of_a_module(tree, path, declared):
    assert module_type(tree, path) == declared

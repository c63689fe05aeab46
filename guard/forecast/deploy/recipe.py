"""Detects an App's runtime and commands as Basemodo does. The first row of its table that matches wins."""

from collections.abc import Iterable, Mapping

from ...manifest.read import MANIFEST
from ...project.project import Project, once
from ...tools.application import searched_modules
from ...tools.cpython import python_recipe
from ...tools.framework import Framework
from ...tools.managers import node_manager, python_manager
from ...tools.node import node_recipe
from ...tools.recipe import Recipe
from ...tools.table import NODE_FRAMEWORKS, PYTHON_FRAMEWORKS

_MAY_BE_STATIC = "the App has a list of packages with nothing to start, and may be served as a static site"
_BOTH = "the App has the files of both Node and Python, and Basemodo may take either"


@once
def recipe_of(code: Project) -> Recipe:
    """The recipe of a tree, with the manifest's own start command and versions."""
    if "Dockerfile" in code.files:
        recipe = Recipe("dockerfile", start_file="Dockerfile")
    else:
        recipe = _choose(_of_node(code), _of_python(code), code.files)
    command = code.manifest.get("web", "command")
    if isinstance(command, str) and command.strip() and recipe.runtime:
        doubt = "" if recipe.doubt == _MAY_BE_STATIC else recipe.doubt
        return recipe._replace(start=command, serves="", start_file=MANIFEST, doubt=doubt)
    return recipe


def _of_node(code: Project) -> Recipe | None:
    manager = node_manager(code)
    return _by_first_row(code, node_recipe(code, manager), NODE_FRAMEWORKS) if manager else None


def _of_python(code: Project) -> Recipe | None:
    if not (manager := python_manager(code)):
        return None
    recipe = _by_first_row(code, python_recipe(code, manager), PYTHON_FRAMEWORKS)
    if not (recipe.start or recipe.doubt) and any(code.data(path) is None for path in searched_modules(code)):
        return recipe._replace(doubt="a file that may hold the application came without its body")
    return recipe


def _by_first_row(code: Project, plain: Recipe, frameworks: Iterable[Framework]) -> Recipe:
    """The recipe as the first row that matches completes it. One that is in doubt stays plain."""
    rows = (each.row for each in frameworks if each.row and each.is_among(plain.packages) and not plain.doubt)
    return next(
        filter(None, (row.complete(code, plain._replace(runtime=row.runtime)) for row in rows)), plain
    )


def _choose(node: Recipe | None, python: Recipe | None, files: Mapping[str, object]) -> Recipe:
    """A framework comes before a runtime, and that before a static site."""
    if node and python:
        if node.is_deployable and node.runtime != "node" and not python.is_deployable:
            return node
        if not node.is_deployable and not node.doubt:
            return python if python.is_deployable else python._replace(doubt=_BOTH)
        if node.runtime == "node" and python.is_deployable:
            return python._replace(doubt=_BOTH)
        return node._replace(doubt=_BOTH)
    recipe = node or python
    if "index.html" not in files or (recipe and (recipe.is_deployable or recipe.doubt)):
        return recipe or Recipe()
    if recipe is None:
        return Recipe("static", serves=".", start_file="index.html")
    return recipe._replace(doubt=_MAY_BE_STATIC)

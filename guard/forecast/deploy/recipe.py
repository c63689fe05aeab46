"""Detects an App's runtime and commands as Basemodo does. The first row of its table that matches wins."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from ...manifest.read import MANIFEST
from ...project.project import once

if TYPE_CHECKING:
    from ...imports.graph import Graph


class Recipe(NamedTuple):
    """How Basemodo would deploy a tree. A command is empty where there is none.

    `runtime` is `dockerfile`, `nextjs`, `astro`, `vite`, `express`, `hono`, `node`, `django`, `fastapi`,
    `flask`, `streamlit`, `python` or `static`. It is empty if nothing matches.
    """

    runtime: str = ""
    install: str = ""
    build: str = ""
    start: str = ""
    # The folder that is served as files, in place of a start command.
    serves: str = ""
    # The file that decides the start command.
    start_file: str = ""
    # One of `npm`, `pnpm`, `yarn`, `bun`, `uv`, `poetry` and `pip`, and the lock file that it would use.
    manager: str = ""
    lock_file: str = ""
    # The version of Node or Python, such as `24` or `3.13`.
    version: str = ""
    # The packages that the App lists and that are installed. Python's names are normalised.
    packages: frozenset[str] = frozenset()
    # Python's extras that are installed, each as a package and the extra's name.
    extras: frozenset[tuple[str, str]] = frozenset()
    # The packages that a Python App lists only for development or as an option. They are not installed.
    development: frozenset[str] = frozenset()
    # The list also installs something that it does not name, such as a folder or a URL.
    installs_unnamed: bool = False
    # Why detection may be wrong, such as a body that was not sent. It is empty when detection is sure.
    doubt: str = ""

    @property
    def is_deployable(self) -> bool:
        """Whether Basemodo finds something to start or to serve."""
        return bool(self.start or self.serves or self.runtime == "dockerfile")


@once
def recipe_of(code: "Graph") -> Recipe:
    """The recipe of a tree, with the manifest's own start command and versions."""
    from .node import detect_node
    from .python import detect_python

    if "Dockerfile" in code.files:
        recipe = Recipe("dockerfile", start_file="Dockerfile")
    else:
        recipe = _choose(detect_node(code), detect_python(code), code.files)
    command = code.manifest.get("web", "command")
    if isinstance(command, str) and command.strip() and recipe.runtime:
        doubt = "" if recipe.doubt == _MAY_BE_STATIC else recipe.doubt
        return recipe._replace(start=command, serves="", start_file=MANIFEST, doubt=doubt)
    return recipe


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


_MAY_BE_STATIC = "the App has a list of packages with nothing to start, and may be served as a static site"
_BOTH = "the App has the files of both Node and Python, and Basemodo may take either"

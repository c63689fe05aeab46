"""Reads pyproject.toml, as https://packaging.python.org/specifications/pyproject-toml describes it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..text.toml import load_toml
from .layout import Files, join
from .values import table, text, texts

PYPROJECT = "pyproject.toml"


class PyProject(NamedTuple):
    """One pyproject.toml. A field that is absent, or has a value of the wrong type, is empty."""

    name: str
    version: str
    requires_python: str
    # The lines of the main list, and those of each extra.
    dependencies: list[str]
    extras: dict[str, list[str]]
    # The keys of `[project]` whose values only a build would tell.
    dynamic: list[str]
    # The entries of each dependency group. One is a line, or a table that includes another group.
    groups: dict[str, Any]
    # The settings of each tool, by its name.
    tools: dict[str, Any]
    # The whole file, for a key that has no field here.
    values: dict[str, Any]

    @classmethod
    def of(cls, values: dict[str, Any]) -> "PyProject":
        about = table(values, "project")
        return cls(
            name=text(about, "name"),
            version=text(about, "version"),
            requires_python=text(about, "requires-python"),
            dependencies=texts(about, "dependencies"),
            extras={name: texts(lines) for name, lines in table(about, "optional-dependencies").items()},
            dynamic=texts(about, "dynamic"),
            groups=table(values, "dependency-groups"),
            tools=table(values, "tool"),
            values=values,
        )


# This stands in for a pyproject.toml that is absent or cannot be read, where the two need not be told apart.
NO_PYPROJECT = PyProject.of({})


def pyproject(tree: Files, folder: str = "") -> PyProject | None:
    """The pyproject.toml in a folder. None if there is none, it has no body, or it is not TOML."""
    return tree.parsed(join(folder, PYPROJECT), _parse)


def standard_lines(tree: Files) -> Iterator[str | None]:
    """Yields each line of the root's `[project] dependencies`, and None if they cannot all be known."""
    settings = pyproject(tree) if PYPROJECT in tree.files else NO_PYPROJECT
    if settings is None or "dependencies" in settings.dynamic:
        yield None
    yield from (settings or NO_PYPROJECT).dependencies


def _parse(data: bytes) -> PyProject | None:
    values = load_toml(data)
    return None if values is None else PyProject.of(values)

"""Says which top-level modules the packages in a Python App's lists may provide."""

import re
import sys
from collections.abc import Iterator

from ..model.lazy import lazy, lazy_regex
from ..project.layout import Layout, parent
from ..project.pyproject import pyproject
from ..project.requirements import ANY_LIST, list_text
from ..tools.managers import PYTHON_MANAGERS
from ..tools.table import PYTHON_FRAMEWORKS

_LISTS = lazy_regex(rf"(?:^|/)(?:{ANY_LIST.pattern}|pyproject\.toml|Pipfile|Dockerfile)$")
_NAME = lazy_regex(r"""(?:[^#\n]*+#egg=|[\s"']*+)([a-z0-9][\w.-]*+)(?![/:+])""")
_ADDS = "|".join(each.adds_in_shell for each in PYTHON_MANAGERS if each.adds_in_shell)
_INSTALLS = lazy_regex(rf"(?:{_ADDS}) ([^\n&;]*+)")
_PLUGIN_PREFIXES = "|".join(each.plugin_prefix for each in PYTHON_FRAMEWORKS if each.plugin_prefix)
_DECORATION = lazy_regex(rf"^(?:python_|py_?|{_PLUGIN_PREFIXES})|_(?:python|py|binary)$")
# Alembic's folder of migrations has the package's name, and other packages bring the package in.
_ALWAYS_INSTALLED = {"alembic"}
_OTHER_NAMES = {"pillow": "pil", "beautifulsoup4": "bs4", "scikit_learn": "sklearn", "opencv_python": "cv2"}


class Required:
    """Reads every list of packages in the App. If one cannot be read, any module may be installed."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def provides(self, top: str) -> bool:
        """Whether the module is in the standard library, or a listed package is named for it."""
        return top in sys.stdlib_module_names or self._modules is None or top.lower() in self._modules

    def may_provide(self, top: str) -> bool:
        """Like `provides`, but a part of a package's name is enough, as `google` is of `google-auth`."""
        return self.provides(top) or top.lower() in self._parts

    @lazy
    def _parts(self) -> set[str]:
        return {part for module in self._modules or () for part in module.split("_")}

    @lazy
    def _modules(self) -> set[str] | None:
        bodies = {
            path: self._layout.data(path) for path in self._layout.paths.values() if _LISTS.search(path)
        }
        if None in bodies.values():
            return None
        found = (
            _NAME.match(each.lower())
            for path, body in bodies.items()
            for each in _listed(self._layout, path, body or b"")
        )
        names = {re.sub(r"[-.]", "_", name[1]) for name in found if name}
        return {*_ALWAYS_INSTALLED, *names, *(_OTHER_NAMES.get(n) or _DECORATION.sub("", n) for n in names)}


def _listed(layout: Layout, path: str, data: bytes) -> Iterator[str]:
    """Yields each text in a list that may start with a package's name."""
    text = list_text(data)
    if path.endswith("Dockerfile"):
        for command in _INSTALLS.findall(re.sub(r"\\\r?\n", " ", text)):
            yield from command.split()
    elif path.endswith(".toml") and (project := pyproject(layout, parent(path))):
        yield from _dependencies(project.values)
    else:
        yield from text.splitlines()


def _dependencies(project: dict[str, object]) -> Iterator[str]:
    """Yields the strings and the keys under each key of a pyproject.toml that lists dependencies."""
    waiting: list[tuple[object, bool]] = [(project, False)]
    for value, is_listed in waiting:
        if isinstance(value, dict):
            # A key that holds a list is the name of a group.
            yield from (key for key in value if is_listed and not isinstance(value[key], list))
            waiting += [(each, is_listed or "dependenc" in key) for key, each in value.items()]
        elif isinstance(value, list):
            waiting += [(each, is_listed) for each in value]
        elif is_listed and isinstance(value, str):
            yield value

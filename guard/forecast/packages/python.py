"""Which modules a Python App can import once its packages are installed."""

import re
import sys
from collections.abc import Sequence
from functools import cached_property

from ...imports.graph import Graph
from ...manifest.read import MANIFEST
from ...project.roles import is_test
from ...tools.libraries import known
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from ..locks import locked_names
from .supply import Lack, Supply

# The first minor version of Python 3 that has a module, and the first that no longer does.
_ADDED = {"tomllib": 11, "annotationlib": 14, "compression": 14}
_REMOVED = {
    **dict.fromkeys(("formatter", "parser", "symbol"), 10),
    "binhex": 11,
    **dict.fromkeys(("asynchat", "asyncore", "distutils", "imp", "smtpd"), 12),
    **dict.fromkeys(("aifc", "audioop", "cgi", "cgitb", "chunk", "crypt", "imghdr", "lib2to3"), 13),
    **dict.fromkeys(("mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes", "sndhdr"), 13),
    **dict.fromkeys(("spwd", "sunau", "telnetlib", "uu", "xdrlib"), 13),
}
# Basemodo adds a framework's server if the App does not list it.
_SERVERS = {"django": ("gunicorn", "uvicorn"), "fastapi": ("uvicorn",), "flask": ("gunicorn",)}
_MAKES_MODULES = re.compile(
    rb"sys\.(?:modules\[[^]\n]{1,200}\]\s*+=[^=]|meta_path)|site\.addsitedir|pip.{1,4}install"
)
_SETS_PATH = re.compile(rb"sys\.path|from sys import|PYTHONPATH|pythonpath|chdir|addsitedir")
_MAX_NAME, _MAX_DEPTH = 100, 6


class PythonSupply(Supply):
    def __init__(self, code: Graph, base: Supply | None = None) -> None:
        recipe = recipe_of(code)
        extras = [f"{name}[{extra}]" for name, extra in recipe.extras]
        listed = [*recipe.packages, *extras, *_SERVERS.get(recipe.runtime, ())]
        super().__init__(code, known("python"), listed, base)
        self._list = "requirements.txt" if recipe.manager == "pip" else "pyproject.toml"
        self._answers: dict[str, Lack | None] = {}

    def of_import(self, path: str, specifier: str) -> Lack | None:
        module = specifier.partition(".")[0]
        if module not in self._answers:
            self._answers[module] = self._of_module(module)
        return self._answers[module]

    def of_packages(self, path: str, packages: Sequence[str]) -> Lack | None:
        if not self.installed.isdisjoint(packages) or not self.table.common.isdisjoint(packages):
            return None
        if any(_squashed(package) in self._squashed_strangers for package in packages):
            return None
        package = packages[0]
        is_for_development = not recipe_of(self.code).development.isdisjoint(packages)
        if self._locked is not None and not self._locked.isdisjoint(packages):
            return None
        # Of a module that the table does not know, a locked package of another name may be the provider.
        is_named = self.table.knows(package) or package in self.table.chosen
        sure = (self._locked is not None and is_named) or self.is_surely_absent(package)
        why = "is listed only for development, and so is not installed" if is_for_development else ""
        return Lack(package, self._list, sure and not self._installs_more, why)

    def _of_module(self, module: str) -> Lack | None:
        if not module.isidentifier() or module[0] == "_" or len(module) > _MAX_NAME:
            return None
        name = module.lower().replace("_", "-")
        if self._is_standard(module) or (module in self._own_names and not self._hidden.get(module)):
            return None
        packages = self.table.providers.get(module, [name])
        self.code.spend(len(self._squashed_strangers) // 200)
        if _squashed(name) in self._squashed_strangers:
            return None
        lack = self.of_packages("", packages)
        if lack and (module in _REMOVED or module in _ADDED):
            return lack._replace(why=f"is not part of Python {recipe_of(self.code).version}")
        if lack and module in self._own_names and not self.table.knows(lack.package):
            return lack._replace(meant=self._hidden[module])
        return lack

    def _is_standard(self, module: str) -> bool:
        minor = int(recipe_of(self.code).version.partition(".")[2] or 0)
        if module in _ADDED or module in _REMOVED:
            return _ADDED.get(module, 0) <= minor < _REMOVED.get(module, minor + 1)
        return module in sys.stdlib_module_names or module in self.table.builtin

    @cached_property
    def _locked(self) -> frozenset[str] | None:
        return locked_names(self.code)

    @cached_property
    def _squashed_strangers(self) -> str:
        """A package that the table does not know may provide, or bring, any module that it is named after."""
        locked = (name for name in self._locked or () if not self.table.knows(name))
        return " ".join(_squashed(name.partition("[")[2] or name) for name in (*self.strangers, *locked))

    @cached_property
    def _own_names(self) -> set[str]:
        """The App's modules and folders at any depth, since it can put any folder on Python's path."""
        names: set[str] = set()
        for path, file in self.code.files.items():
            if file.symlink or path.endswith((".py", ".pyc", ".pyx", ".so")):
                names.update(part.partition(".")[0] for part in path.split("/"))
        # An ignored module may be written where the App runs.
        return names | set(
            re.findall(r"(\w++)\.py\b", (self.code.data(".gitignore") or b"").decode("latin-1"))
        )

    @cached_property
    def _hidden(self) -> dict[str, str]:
        """Maps a name to its dotted name if the App has it only inside packages, where no import looks."""
        code, recipe = self.code, recipe_of(self.code)
        if recipe.runtime not in _SERVERS or recipe.start_file == MANIFEST:
            return {}
        paths = [path for path in code.sources if path.endswith(".py")]
        bodies = (code.data(path) for path in paths if not is_test(path))
        if any(body is None or _SETS_PATH.search(body) for body in bodies):
            return {}
        hidden: dict[str, str] = {}
        for path in paths:
            parts = path.removeprefix("src/").removesuffix(".py").split("/")
            hidden[parts[0]] = ""
            if f"{'src/' * path.startswith('src/')}{parts[0]}/__init__.py" in code.files:
                for depth, part in enumerate(parts[1:_MAX_DEPTH], 2):
                    hidden.setdefault(part, ".".join(parts[:depth]))
        return hidden | {"src": ""}

    @cached_property
    def _installs_more(self) -> bool:
        """Whether modules may come from somewhere that the list of packages does not show."""
        code = self.code
        if recipe_of(code).installs_unnamed or any(
            "install" in step.words for step in loading_of(code).start
        ):
            return True
        return any(_MAKES_MODULES.search(code.data(path) or b"") for path in loading_of(code).files)


def _squashed(name: str) -> str:
    return name.replace("-", "")

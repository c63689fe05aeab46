"""Resolves imports in Python, as the interpreter does from the folders that could be on its path."""

import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from ..model.lazy import lazy_regex
from ..project.layout import Layout, join, parent, upwards
from ..project.pyproject import PYPROJECT
from ..syntax.python.language import PYTHON
from ..syntax.reading import Reading
from ..syntax.work import LOAD, WALK, spend
from ..tools.table import PYTHON_FRAMEWORKS
from .absent import Absences
from .protocol import Lookup, Resolver
from .required import Required
from .target import EXTERNAL, OUTSIDE, SHADOWED, Kind, Target, own, unknown

_COMPILED = (".so", ".pyd", ".pyx", ".pyc", ".c", ".cpp", ".in")
_MOVES_MODULES = lazy_regex(rb"__path__|sys\.modules|meta_path|declare_namespace")
_MAKES_NAMES = lazy_regex(rb"import\s*\*|__getattr__|\b(?:globals|locals|vars|setattr|exec)\(")
_BINDS = lazy_regex(rb"\b(?:as|def|class|type|for)[ \t]+(\w+)|^([\w \t,()*]++)[:=]", re.MULTILINE)
_SCRIPTS = (each.script for each in PYTHON_FRAMEWORKS if each.script)
_MARKS_ROOT = frozenset((PYPROJECT, "requirements.txt", "main.py", "app.py", *_SCRIPTS))
_AT_RUN_TIME = unknown("may be made at run time")


class _Package(NamedTuple):
    """The names that an `__init__.py` binds, and whether it may make more, or modules, as it runs."""

    names: frozenset[str] = frozenset()
    makes_names: bool = True
    moves_modules: bool = True


class PythonResolver(Resolver):
    """Looks for a module under every folder that could be on `sys.path`, which it calls a root."""

    def __init__(self, layout: Layout, reading: Callable[[str], Reading | None]) -> None:
        super().__init__(layout, reading)
        self._absences = Absences(layout)
        self._required = Required(layout)
        self._roots: dict[str, list[str]] = {}
        self._modules: dict[str, tuple[str, ...]] = {}
        self._packages: dict[str, _Package] = {}

    @staticmethod
    def is_script(data: bytes) -> bool:
        return b"__main__" in data

    @staticmethod
    def decides_imports(path: str) -> bool:
        return "__init__" in path

    def resolve(self, lookup: Lookup) -> Target:
        folder, specifier, name, is_script = lookup
        dotted = specifier.lstrip(".")
        parts = dotted.split(".") if dotted else []
        if dots := len(specifier) - len(dotted):
            above = list(upwards(folder))
            return self._walk(folder, above[dots - 1], parts, name) if dots <= len(above) else OUTSIDE
        roots = [*([folder] if is_script else []), *self._roots_of(folder)]
        spend(WALK, len(roots) * len(specifier))
        targets = [
            self._walk(folder, root, parts, name) for root in roots if parts and self._holds(root, parts[0])
        ]
        if found := [target for target in targets if target.kind is Kind.OWN]:
            is_beside = self._module(join(folder, parts[0]))
            is_in_doubt = is_beside and found[1:] and not is_script and self._may_be_off_path(folder)
            return SHADOWED if is_in_doubt and found[-1].files else found[0]
        if not targets or parts[0] in sys.stdlib_module_names:
            return EXTERNAL
        is_ours = any(self._claims(join(root, parts[0])) for root in roots)
        return targets[0] if is_ours else EXTERNAL

    def module_file(self, dotted: str) -> str | None:
        """The file of a module that is named from the App's root or its `src/`."""
        paths = (join(root, dotted.replace(".", "/")) for root in self._roots_of(""))
        return next((file for path in paths for file in self._module(path)), None)

    def is_installed(self, lookup: Lookup) -> bool:
        """Whether an installed package has the import's name, and none of the App's hides it."""
        folder, top = lookup.folder, lookup.specifier.partition(".")[0]
        if not top or any(self._init(join(root, top)) for root in self._roots_of(folder)):
            return False
        return self._required.provides(top)

    def _roots_of(self, folder: str) -> list[str]:
        """The folders at or above this one that are not packages, each followed by its `src/`."""
        if folder not in self._roots:
            plain = [above for above in upwards(folder) if not above or not self._init(above)]
            roots = dict.fromkeys(root for above in plain for root in (above, join(above, "src")))
            self._roots[folder] = [root for root in roots if self._layout.names(root) is not None]
        return self._roots[folder]

    def _may_be_off_path(self, folder: str) -> bool:
        """Whether a folder counts as a root only for lack of an `__init__.py`, as `routes/` often does."""
        is_plain = folder.rpartition("/")[2] not in ("", "src") and not self._init(folder)
        return is_plain and _MARKS_ROOT.isdisjoint(self._layout.names(folder) or ())

    def _holds(self, root: str, top: str) -> bool:
        """Whether an import of this top-level name could find it in this root."""
        path = f"{root}/{top}" if root else top
        if self._module(path):
            # A folder further down may not be on the path at all: app/celery.py does not hide celery.
            return root == "" or self._is_project(root, top) or not self._required.may_provide(top)
        return self._layout.names(path) is not None and top not in sys.stdlib_module_names

    def _is_project(self, root: str, top: str) -> bool:
        """Whether the root is a project's own, so that its module hides an installed one of that name."""
        beside = self._layout.find(join(root, PYPROJECT)) or root.rpartition("/")[2] == "src"
        return bool(beside) and top not in sys.stdlib_module_names

    def _claims(self, path: str) -> bool:
        """Whether a top package is the App's alone. A bare folder gives way to one that is installed."""
        has_code = any(name.endswith(".py") for name in self._layout.names(path) or ())
        return has_code and (
            bool(self._init(path)) or not self._required.may_provide(path.rpartition("/")[2])
        )

    def _walk(self, folder: str, path: str, parts: list[str], name: str) -> Target:
        """Follows the parts of a dotted name down from `path`, for an importer in `folder`."""
        for part in parts:
            package, path = path, f"{path}/{part}" if path else part
            files = self._module(path)
            if files and not self._init(path):
                # A plain module may provide any name below its own, as os does with os.path.
                return own(*files)
            if not files and self._layout.names(path) is None:
                return self._absent(folder, package, part)
        if name in ("", "*"):
            # A module that only names a package around it takes nothing from it before that is ready.
            runs = bool(name) or not f"{folder}/".startswith(f"{path}/")
            return Target(Kind.OWN, self._init(path), runs)
        return self._member(folder, path, name)

    def _member(self, folder: str, package: str, name: str) -> Target:
        """Resolves `from package import name`, where the name may be a module or defined by the package."""
        path, init = join(package, name), self._init(package)
        if files := self._module(path):
            return own(*files)
        known = [self._package(file) for file in init]
        if name.startswith("__") or any(name in each.names for each in known):
            return own(*init)
        if self._layout.names(path) is not None:
            return own()
        absent = (
            _AT_RUN_TIME if any(each.makes_names for each in known) else self._absent(folder, package, name)
        )
        # It runs the package all the same, and most likely finds the name there.
        return absent._replace(
            files=absent.files or init, by_name=True, reason="" if absent is _AT_RUN_TIME else absent.reason
        )

    def _absent(self, folder: str, package: str, name: str) -> Target:
        """Decides whether a module with no source is compiled, made at run time, or missing."""
        spend(LOAD, len(self._layout.names(package) or ()))
        if compiled := self._compiled(join(package, name)):
            return own(*compiled)
        if any(self._package(file).moves_modules for file in self._init(package)):
            return _AT_RUN_TIME
        return self._absences.explain(folder, join(package, name), ".py")

    def _compiled(self, path: str) -> list[str]:
        """The files of a compiled module, or those that it is compiled from."""
        package, _, name = path.rpartition("/")
        beside = self._layout.names(package) or ()
        compiled = (file for file in beside if file.startswith(f"{name}.") and file.endswith(_COMPILED))
        return list(filter(None, (self._layout.find(join(package, file)) for file in compiled)))

    def _module(self, path: str) -> tuple[str, ...]:
        """The files of the package or the module at a path that has no suffix."""
        if path not in self._modules:
            files = self._init(path) or self._files(path)
            is_stub = len(files) == 1 and PYTHON.is_declaration(files[0])
            self._modules[path] = (*files, *self._compiled(path)) if is_stub else files
        return self._modules[path]

    def _init(self, folder: str) -> tuple[str, ...]:
        return self._files(f"{folder}/__init__" if folder else "__init__")

    def _files(self, stem: str) -> tuple[str, ...]:
        return tuple(filter(None, [self._layout.find(stem + suffix) for suffix in PYTHON.suffixes]))

    def _package(self, init: str) -> _Package:
        """What the `__init__.py` at the path `init` says of its package. Each is read once."""
        if init not in self._packages:
            data, reading = self._layout.data(init), self._reading(init)
            is_read = data is not None and reading and not (reading.unread or reading.fault)
            self._packages[init] = (
                _read_package(init, data or b"", reading) if reading and is_read else _Package()
            )
        return self._packages[init]


def _read_package(init: str, data: bytes, reading: Reading) -> _Package:
    """Finds the names that a package binds, erring towards too many."""
    names = {
        word.decode() for match in _BINDS.findall(data) for word in re.findall(rb"\w+", b" ".join(match))
    }
    for statement in reading.imports:
        # `from . import x` binds x only if that is there already.
        itself = statement.specifier == "." or f"/{parent(init)}".endswith(
            f"/{statement.specifier.replace('.', '/')}"
        )
        names.update(() if itself else statement.names or statement.specifier.split(".")[:1])
    moves = bool(_MOVES_MODULES.search(data))
    return _Package(frozenset(names | reading.symbols), moves or bool(_MAKES_NAMES.search(data)), moves)

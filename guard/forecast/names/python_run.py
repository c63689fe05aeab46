"""Goes through a Python App's modules in Python's own order, and notes each name that is absent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...imports.graph import Graph
from ...project.layout import join, parent
from ...syntax.names import MAX_FAULTS, NameFault, Reason
from ...syntax.python.actions import Action, Verb, function_actions, module_actions
from ...syntax.python.binder import makes_names
from ...syntax.python.language import module_stem
from ...syntax.python.text import line_offset
from ...syntax.work import LOAD, WALK, spend
from ...tools import cpython
from ...tools.table import APP_FILES
from ..deploy.load import DeployError, Load
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of

# A task yields the tasks that must end before it goes on. So a long chain needs no recursion.
_Task = Iterator[Any]


@dataclass
class _Namespace:
    """The names of a module, or those that a function imports."""

    path: str
    actions: Sequence[Action] = ()
    # Each has what it stands for, where that is known.
    names: dict[str, "_Link | None"] = field(default_factory=dict)
    is_main: bool = False
    is_done: bool = False
    # It may have any name.
    is_open: bool = False


class _Link(NamedTuple):
    """What a name stands for: a `module`, or else one `function` of it."""

    module: _Namespace
    function: str = ""


def python_faults(code: Graph) -> Iterator[NameFault]:
    """The names that surely stop a Python App's build or start."""
    for error in (DeployError.BUILD_FAILED, DeployError.WEB_EXITED):
        run = _Run(code, error)
        for path, load in loading_of(code).entries:
            if load.loader.is_python and load.error == error and path in code.files:
                run.start(path, load)
        # What loads the other files is not followed here, so their order is not known.
        run.knows_order = False
        for path in loading_of(code).running:
            if Load(error, cpython.LOADER, True) in loading_of(code).of(path):
                run.finish(run.load(path, True))
        yield from run.faults.values()


class _Run:
    def __init__(self, code: Graph, error: str) -> None:
        self._code, self._error = code, error
        minor = recipe_of(code).version.partition(".")[2].partition(".")[0]
        self._is_lazy = not (minor.isdecimal() and len(minor) < 3 and int(minor) < 14)
        self._modules: dict[str, _Namespace] = {}
        self._called: set[tuple[str, bool, str]] = set()
        self._files: dict[str, dict[tuple[str, str], Sequence[str]]] = {}
        self._is_blocked = False
        self.knows_order = True
        self.faults: dict[tuple[str, str], NameFault] = {}

    def start(self, path: str, load: Load) -> None:
        if load.calls == ("__main__",):
            # A script is not the module of its name: importing that runs the file a second time.
            self.finish(self._execute(_Namespace(path, is_main=True), True))
        else:
            self.finish(self.load(path, True))
            for name in load.calls:
                self.finish(self._call(self._modules[path].names.get(name), True))
        apps = (edge.target for edge in self._code.edges(path) if edge.statement.form == "installed_app")
        folders = [parent(app.files[0]) for app in apps if app.files]
        files = (join(folder, name) for names in APP_FILES for folder in folders for name in names)
        for file in filter(loading_of(self._code).of, files):
            self.finish(self.load(file, True))

    def finish(self, task: _Task) -> None:
        self._is_blocked, stack = False, [task]
        while stack:
            if (inner := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(inner)

    def load(self, path: str, sure: bool) -> _Task:
        """Imports a module, after the packages around it."""
        if path in self._modules:
            return
        folder, _, name = module_stem(path).rpartition("/")
        package = join(folder, "__init__.py")
        if folder and package in self._code.files:
            yield self.load(package, sure and bool(loading_of(self._code).of(package) or folder != "src"))
        if path not in self._modules:
            self._modules[path] = _Namespace(path)
            yield self._execute(self._modules[path], sure)
        if package in self._modules:
            self._modules[package].names.setdefault(name, None)

    def _execute(self, module: _Namespace, sure: bool) -> _Task:
        actions = self._code.analysis(module.path, module_actions, self._is_lazy)
        if actions is None or actions is False:
            module.is_open = True
            for edge in self._code.edges(module.path):
                yield from (self.load(file, False) for file in edge.target.files)
        module.actions = actions or ()
        yield self._follow(module.actions, module, module, sure)
        module.is_done = True

    def _follow(self, actions: Sequence[Action], module: _Namespace, space: _Namespace, sure: bool) -> _Task:
        spend(WALK, len(actions))
        for action in actions:
            if action.in_main and not module.is_main:
                continue
            is_sure = sure and action.sure and not self._is_blocked
            if action.verb in (Verb.BIND, Verb.DEFINE):
                is_first = action.verb is Verb.DEFINE and action.name not in space.names
                space.names[action.name] = _Link(module, action.name) if is_first else None
            elif action.verb is Verb.IMPORT:
                yield from self._import(action, space, is_sure)
            elif action.verb is Verb.USE and is_sure:
                self._use(action, module, space)
            elif action.verb is Verb.CALL:
                link = space.names.get(action.name) or module.names.get(action.name)
                if link and bool(link.function) != bool(action.member):
                    yield self._call(link.module.names.get(action.member) if action.member else link, is_sure)
            elif action.verb is Verb.BLOCK:
                # Under a server, a module that never ends loading fails the Deploy as well.
                self._is_blocked |= module.is_main or space is not module

    def _call(self, link: _Link | None, sure: bool) -> _Task:
        if (
            link
            and link.function
            and (key := (link.module.path, link.module.is_main, link.function)) not in self._called
        ):
            self._called.add(key)
            module, name = link
            bodies = self._code.analysis(module.path, function_actions, self._is_lazy) or {}
            yield self._follow(bodies.get(name, ()), module, _Namespace(module.path), sure)

    def _import(self, action: Action, space: _Namespace, sure: bool) -> _Task:
        files = self._files_of(space.path, action)
        for file in files:
            yield self.load(file, sure and len(files) == 1)
        source = self._modules[files[0]] if len(files) == 1 else None
        link = None
        if action.member == "*":
            space.is_open |= source is None or self._is_open(source)
            spend(LOAD, len(source.names) if source else 0)
            space.names.update(dict.fromkeys(source.names if source else ()))
            # A package's `__all__` may name modules that nothing has imported yet.
            space.is_open |= bool(source and "__all__" in source.names)
        elif source and action.member and not _names_module(space.path, action, source.path):
            link = source.names.get(action.member)
            if sure:
                self._take(source, action, space.path)
        elif source and not action.member and not action.module.startswith(f"{action.name}."):
            link = _Link(source)
        elif source and action.member:
            # The package may have a name of its own that hides the module.
            package = self._modules.get(join(parent(module_stem(source.path)), "__init__.py"))
            spend(LOAD, len(package.actions) if package else 0)
            is_hidden = package and any(action.member in (each.name, each.module) for each in package.actions)
            link = None if is_hidden else _Link(source)
        space.names[action.name] = link if action.sure else None

    def _files_of(self, path: str, action: Action) -> Sequence[str]:
        if path not in self._files:
            self._files[path] = {
                (edge.statement.specifier, edge.name): [f for f in edge.target.files if f.endswith(".py")]
                for edge in self._code.edges(path)
            }
        files = self._files[path]
        return files.get((action.module, action.member)) or files.get((action.module, ""), ())

    def _use(self, action: Action, module: _Namespace, space: _Namespace) -> None:
        if action.name in space.names or action.name in module.names:
            link = space.names.get(action.name, module.names.get(action.name))
            if link and action.member and not link.function:
                self._take(link.module, action, module.path)
        elif not self._is_open(module) and (self.knows_order or space is module):
            spend(WALK, len(module.actions))
            later = {each.verb for each in module.actions if each.binds(action.name) and not each.in_main}
            reason: Reason = "early" if later - {Verb.IMPORT_TYPE} else "typing" if later else "undefined"
            self._note(module.path, action.name, action.line, reason)

    def _take(self, source: _Namespace, action: Action, path: str) -> None:
        """Notes a member that a module which is still loading has yet to bind."""
        if source.is_done or action.member in source.names or (path, action.member) in self.faults:
            return
        spend(WALK, len(source.actions))
        is_later = any(
            each.binds(action.member) and each.verb is not Verb.IMPORT_TYPE for each in source.actions
        )
        if is_later and self.knows_order and "__getattr__" not in source.names and not self._is_open(source):
            self._note(path, action.member, action.line, "cycle", source.path)

    def _is_open(self, module: _Namespace) -> bool:
        module.is_open = module.is_open or bool(self._code.parsed(module.path, makes_names))
        return module.is_open

    def _note(self, path: str, name: str, line: int, reason: Reason, origin: str = "") -> None:
        if (path, name) not in self.faults and len(self.faults) < MAX_FAULTS:
            offset = line_offset(self._code.data(path) or b"", line)
            self.faults[path, name] = NameFault(path, name, offset, reason, self._error, origin)
        # The first few say enough, and each costs a look through its file.
        self._is_blocked |= len(self.faults) >= MAX_FAULTS


def _names_module(importer: str, action: Action, file: str) -> bool:
    """Whether `from package import member` names the module in `file`, and not something in it."""
    dotted = action.module.lstrip(".")
    tail = "/".join(filter(None, (*dotted.split("."), action.member)))
    if dots := len(action.module) - len(dotted):
        return module_stem(file) == join(parent(importer), "../" * (dots - 1) + tail)
    return f"/{module_stem(file)}".endswith(f"/{tail}")

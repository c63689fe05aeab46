"""Goes through a Python App's modules in Python's own order, and notes each name that is absent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...imports.graph import Graph
from ...project.layout import join, parent
from ...syntax.names import MAX_FAULTS, NameFault, Reason
from ...syntax.python.steps import Step, function_steps, has_magic, module_steps
from ...syntax.python.text import line_offset
from ...syntax.work import spend
from ...tools import cpython
from ..deploy.load import DeployError, Load
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of

# A piece of work yields the pieces that must end before it goes on. So a long chain needs no recursion.
Work = Iterator[Any]

_DJANGO_ORDER = (("__init__.py", "apps.py"), ("models.py", "models/__init__.py"), ("admin.py",))


@dataclass
class _Space:
    """The names of a module, or those that a function imports."""

    path: str
    steps: Sequence[Step] = ()
    # Each has the module and the member that it stands for, where that is known.
    names: dict[str, "tuple[_Space, str] | None"] = field(default_factory=dict)
    is_main: bool = False
    is_done: bool = False
    # It may have any name.
    is_open: bool = False


def python_faults(code: Graph) -> Iterator[NameFault]:
    """The names that surely stop a Python App's build or start."""
    for error in (DeployError.BUILD_FAILED, DeployError.WEB_EXITED):
        run = _Run(code, error)
        for path, load in loading_of(code).entries:
            if load.tool == "python" and load.error == error and path in code.files:
                run.start(path, load)
        # What loads the other files is not followed here, so their order is not known.
        run.knows_order = False
        for path, loads in loading_of(code).files.items():
            if Load(error, cpython.LOADER, True) in loads:
                run.finish(run.load(path, True))
        yield from run.faults.values()


class _Run:
    def __init__(self, code: Graph, error: str) -> None:
        self._code, self._error = code, error
        minor = recipe_of(code).version.partition(".")[2].partition(".")[0]
        self._is_lazy = not (minor.isdecimal() and len(minor) < 3 and int(minor) < 14)
        self._modules: dict[str, _Space] = {}
        self._called: set[tuple[str, bool, str]] = set()
        self._files: dict[str, dict[tuple[str, str], Sequence[str]]] = {}
        self._is_blocked = False
        self.knows_order = True
        self.faults: dict[tuple[str, str], NameFault] = {}

    def start(self, path: str, load: Load) -> None:
        if load.calls == ("__main__",):
            # A script is not the module of its name: importing that runs the file a second time.
            self.finish(self._execute(_Space(path, is_main=True), True))
        else:
            self.finish(self.load(path, True))
            for name in load.calls:
                self.finish(self._call(self._modules[path].names.get(name), True))
        apps = [e.target.files for e in self._code.edges(path) if e.statement.form == "installed_app"]
        files = (join(parent(a[0]), name) for names in _DJANGO_ORDER for a in apps if a for name in names)
        for file in filter(loading_of(self._code).of, files):
            self.finish(self.load(file, True))

    def finish(self, work: Work) -> None:
        self._is_blocked, stack = False, [work]
        while stack:
            if (inner := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(inner)

    def load(self, path: str, sure: bool) -> Work:
        """Imports a module, after the packages around it."""
        if path in self._modules:
            return
        folder, _, name = _dotless(path).rpartition("/")
        package = join(folder, "__init__.py")
        if folder and package in self._code.files:
            yield self.load(package, sure and bool(loading_of(self._code).of(package) or folder != "src"))
        if path not in self._modules:
            self._modules[path] = _Space(path)
            yield self._execute(self._modules[path], sure)
        if package in self._modules:
            self._modules[package].names.setdefault(name, None)

    def _execute(self, module: _Space, sure: bool) -> Work:
        steps = self._code.analysis(module.path, module_steps, self._is_lazy)
        if steps is None or steps is False:
            module.is_open = True
            for edge in self._code.edges(module.path):
                yield from (self.load(file, False) for file in edge.target.files)
        module.steps = steps or ()
        yield self._follow(module.steps, module, module, sure)
        module.is_done = True

    def _follow(self, steps: Sequence[Step], module: _Space, space: _Space, sure: bool) -> Work:
        spend(len(steps))
        for step in steps:
            if step.in_main and not module.is_main:
                continue
            is_sure = sure and step.sure and not self._is_blocked
            if step.kind in ("bind", "def"):
                is_first = step.kind == "def" and step.name not in space.names
                space.names[step.name] = (module, step.name) if is_first else None
            elif step.kind == "import":
                yield from self._import(step, space, is_sure)
            elif step.kind == "use" and is_sure:
                self._use(step, module, space)
            elif step.kind == "call":
                link = space.names.get(step.name) or module.names.get(step.name)
                if link and bool(link[1]) != bool(step.member):
                    yield self._call(link[0].names.get(step.member) if step.member else link, is_sure)
            elif step.kind == "block":
                # Under a server, a module that never ends loading fails the Deploy as well.
                self._is_blocked |= module.is_main or space is not module

    def _call(self, link: tuple[_Space, str] | None, sure: bool) -> Work:
        if link and link[1] and (key := (link[0].path, link[0].is_main, link[1])) not in self._called:
            self._called.add(key)
            module, name = link
            bodies = self._code.analysis(module.path, function_steps, self._is_lazy) or {}
            yield self._follow(bodies.get(name, ()), module, _Space(module.path), sure)

    def _import(self, step: Step, space: _Space, sure: bool) -> Work:
        files = self._files_of(space.path, step)
        for file in files:
            yield self.load(file, sure and len(files) == 1)
        source = self._modules[files[0]] if len(files) == 1 else None
        link = None
        if step.member == "*":
            space.is_open |= source is None or self._is_open(source)
            spend(len(source.names) // 6 if source else 0)
            space.names.update(dict.fromkeys(source.names if source else ()))
            # A package's `__all__` may name modules that nothing has imported yet.
            space.is_open |= bool(source and "__all__" in source.names)
        elif source and step.member and not _names_module(space.path, step, source.path):
            link = source.names.get(step.member)
            if sure:
                self._take(source, step, space.path)
        elif source and "." not in step.alias and not step.member:
            link = source, ""
        elif source and step.member:
            # The package may have a name of its own that hides the module.
            package = self._modules.get(join(parent(_dotless(source.path)), "__init__.py"))
            spend(len(package.steps) // 6 if package else 0)
            is_hidden = package and any(step.member in (s.alias, s.name) for s in package.steps)
            link = None if is_hidden else (source, "")
        space.names[step.alias.partition(".")[0]] = link if step.sure else None

    def _files_of(self, path: str, step: Step) -> Sequence[str]:
        if path not in self._files:
            self._files[path] = {
                (edge.statement.specifier, edge.name): [f for f in edge.target.files if f.endswith(".py")]
                for edge in self._code.edges(path)
            }
        files = self._files[path]
        return files.get((step.name, step.member)) or files.get((step.name, ""), ())

    def _use(self, step: Step, module: _Space, space: _Space) -> None:
        if step.name in space.names or step.name in module.names:
            link = space.names.get(step.name, module.names.get(step.name))
            if link and step.member and not link[1]:
                self._take(link[0], step, module.path)
        elif not self._is_open(module) and (self.knows_order or space is module):
            spend(len(module.steps) // 3)
            later = {each.kind for each in module.steps if _binds(each, step.name) and not each.in_main}
            reason: Reason = "early" if later - {"typing"} else "typing" if later else "undefined"
            self._note(module.path, step.name, step.line, reason)

    def _take(self, source: _Space, step: Step, path: str) -> None:
        """Notes a member that a module which is still loading has yet to bind."""
        if source.is_done or step.member in source.names or (path, step.member) in self.faults:
            return
        spend(len(source.steps) // 3)
        is_later = any(_binds(each, step.member) and each.kind != "typing" for each in source.steps)
        if is_later and self.knows_order and "__getattr__" not in source.names and not self._is_open(source):
            self._note(path, step.member, step.line, "cycle", source.path)

    def _is_open(self, module: _Space) -> bool:
        module.is_open = module.is_open or bool(self._code.parsed(module.path, has_magic))
        return module.is_open

    def _note(self, path: str, name: str, line: int, reason: Reason, origin: str = "") -> None:
        if (path, name) not in self.faults and len(self.faults) < MAX_FAULTS:
            offset = line_offset(self._code.data(path) or b"", line)
            self.faults[path, name] = NameFault(path, name, offset, reason, self._error, origin)
        # The first few say enough, and each costs a look through its file.
        self._is_blocked |= len(self.faults) >= MAX_FAULTS


def _binds(step: Step, name: str) -> bool:
    return step.alias == name or (step.kind in ("bind", "def", "typing") and step.name == name)


def _dotless(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__")


def _names_module(importer: str, step: Step, file: str) -> bool:
    """Whether `from package import member` names the module in `file`, and not something in it."""
    dotted = step.name.lstrip(".")
    tail = "/".join(filter(None, (*dotted.split("."), step.member)))
    if dots := len(step.name) - len(dotted):
        return _dotless(file) == join(parent(importer), "../" * (dots - 1) + tail)
    return f"/{_dotless(file)}".endswith(f"/{tail}")

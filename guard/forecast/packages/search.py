"""Finds each place where an App needs a package that it lacks, and says what comes of that."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...imports.graph import Graph
from ...project.roles import is_test
from ...tools.libraries import FEATURES
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from .node import NodeSupply
from .python import PythonSupply
from .supply import Lack, Supply

# These fetch a program that is not installed.
_FETCHERS = {"npx", "bunx", "pnpx", "dlx", "exec", "uvx", "--with"}
_ONLY_FOR_EFFECT = re.compile(rb"""import\s*["']""")


class Want(NamedTuple):
    """`what` needs a package at an offset of a file. `fails` is the error with which that ends the Deploy."""

    path: str
    offset: int
    what: str
    lack: Lack
    certain: bool
    fails: str


class Search:
    """Searches one tree. `base` is the search of the tree before the Change."""

    def __init__(self, code: Graph, base: "Search | None" = None) -> None:
        self._code, recipe = code, recipe_of(code)
        self._is_python = recipe.manager in ("pip", "uv", "poetry")
        kind = PythonSupply if self._is_python else NodeSupply
        earlier = base._supply if base and isinstance(base._supply, kind) else None
        self._supply: Supply | None = kind(code, earlier) if recipe.manager and not recipe.doubt else None

    def wants(self, paths: Iterable[str]) -> Iterator[Want]:
        """What the commands and these files lack. A file has one want for a package: its gravest."""
        if (supply := self._supply) is None:
            return
        found = list(self._of_commands(supply))
        for path in paths:
            if path.endswith((".py", ".pyi")) == self._is_python:
                found += self._of_file(supply, path)
        gravest: dict[tuple[str, str], Want] = {}
        for want in sorted(found, key=lambda want: (not want.fails, want.fails, not want.certain)):
            gravest.setdefault((want.path, want.lack.package), want)
        yield from sorted(gravest.values())

    def _of_file(self, supply: Supply, path: str) -> Iterator[Want]:
        code = self._code
        for index, (statement, name, target) in enumerate(code.edges(path)):
            if not target.is_external or statement.optional or statement.erased == "type":
                continue
            if lack := supply.of_import(path, statement.specifier):
                yield from self._of_import(supply, path, index, lack)
                continue
            need = FEATURES.get(name)
            if (
                need
                and statement.specifier in need.modules
                and (lack := supply.of_packages(path, [need.package]))
            ):
                code.spend(len(code.data(path) or b"") // 16)
                is_used = bool(need.use.search(code.data(path) or b""))
                errors = [load.error for load in loading_of(code).of_import(path, statement)]
                yield self._want(path, statement.offset, name, lack, is_used, errors)
        reading = code.reading(path)
        for compiler, offset in getattr(reading, "preprocessors", ()):
            if lack := supply.of_packages(path, supply.table.providers.get(compiler, [compiler])):
                errors = [load.error for load in loading_of(code).of(path) if load.tool in ("vite", "next")]
                yield self._want(path, offset, "This style sheet", lack, bool(errors), errors)

    def _of_import(self, supply: Supply, path: str, index: int, lack: Lack) -> Iterator[Want]:
        statement = self._code.edges(path)[index].statement
        self._code.spend(60)
        # In markup and styles, a bare name is mostly a file's.
        if statement.form in ("link", "worker") or (
            statement.form == "asset" and not supply.table.knows(lack.package)
        ):
            return
        loads = loading_of(self._code).of_import(path, statement)
        # The compiler is content with declarations, and does not check an import that takes no name.
        around = (self._code.data(path) or b"")[max(statement.offset - 9, 0) : statement.offset + 9]
        has_types = isinstance(supply, NodeSupply) and supply.has_types(lack.package)
        if has_types or _ONLY_FOR_EFFECT.search(around):
            loads = [load for load in loads if load.tool != "tsc"]
        # Tests and tools run where the development dependencies are installed.
        is_for_tools = (
            is_test(path) or lack.package in recipe_of(self._code).development
        ) and path not in self._reached
        if not loads and (is_for_tools or (has_types and statement.erased)):
            return
        is_needed = bool(loads) or not (
            statement.conditional or statement.erased or statement.within == "__main__"
        )
        what = f'The import "{statement.specifier}"'
        yield self._want(path, statement.offset, what, lack, is_needed, [load.error for load in loads])

    def _of_commands(self, supply: Supply) -> Iterator[Want]:
        code, path = self._code, recipe_of(self._code).start_file
        for error, steps in (
            ("build_failed", loading_of(code).build),
            ("web_exited", loading_of(code).start),
        ):
            for step in steps:
                packages = supply.table.programs.get(step.words[0])
                if not packages or not step.sure or step.folder or _FETCHERS.intersection(step.setup):
                    continue
                if lack := supply.of_packages(path, packages):
                    named_in = path if error == "web_exited" else lack.listed_in
                    offset = max((code.data(named_in) or b"").find(step.program.encode()), 0)
                    what = f"The command `{step.program}`"
                    yield Want(named_in, offset, what, lack, lack.sure, error if lack.sure else "")

    def _want(
        self, path: str, offset: int, what: str, lack: Lack, is_needed: bool, errors: Sequence[str]
    ) -> Want:
        certain = lack.sure and is_needed and (bool(errors) or path in self._reached)
        return Want(path, offset, what, lack, certain, min(errors, default="") if certain else "")

    @cached_property
    def _reached(self) -> set[str]:
        """The files that the Deploy loads, and those that they go on to load as the App is used."""
        code = self._code
        queue = [
            path for path, loads in loading_of(code).files.items() if any(e.tool != "tsc" for e in loads)
        ]
        reached = set(queue)
        for path in queue:
            for statement, _, target in code.edges(path):
                if target.runs and not (statement.optional or statement.erased or statement.conditional):
                    queue += [file for file in target.files if file not in reached and not is_test(file)]
                    reached.update(target.files)
        return set(queue)

"""Finds the files that do not parse, and says whether the tool that loads one fails the Deploy for it."""

import posixpath
import re
from collections.abc import Collection, Iterator
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from ..imports.graph import Graph
from ..project.package_json import asks_for, module_type
from ..syntax.damage import FIXTURE
from ..syntax.python.language import PYTHON
from ..syntax.reading import SyntaxFault, Trait
from ..syntax.table import language_of
from ..syntax.work import LOAD, spend
from ..tools.loader import Loader
from ..tools.managers import MANAGERS
from .deploy.load import DeployError, Load
from .deploy.loading import loading_of
from .deploy.recipe import recipe_of

_TEMPLATES = re.compile(r"(?:^|/)[_.]?(?:templates?|scaffolds?|generators?|blueprints?)/", re.IGNORECASE)
_TEMPLATE_TAG = re.compile(rb"\{%|<%|(?<!=)\{\{[#/ ]?[\w.]+[ |}]")
_IN_FULL = 256 * 1024


class Unparsed(NamedTuple):
    """A fault in a file. Unless it `is_certain`, the grammar may be wrong, or the fault may be meant."""

    path: str
    fault: SyntaxFault
    is_certain: bool
    fails: DeployError | None
    # The grammar accepts the file, and only a closer look found the fault.
    is_subtle: bool


def loaded_files(code: Graph) -> tuple[list[str], list[str]]:
    """The loaded files that are checked in full, and the rest."""
    paths = list(loading_of(code).files)
    lengths = accumulate(len(code.data(path) or b"") for path in paths)
    count = len(list(takewhile(lambda length: length <= _IN_FULL, lengths)))
    return paths[:count], paths[count:]


def unparsed(code: Graph, in_full: Collection[str]) -> Iterator[Unparsed]:
    """The first fault of each file that its grammar rejects, and all those of the others `in_full`."""
    # All the other sources are known to have no such fault.
    suspects = {*code.readable}.difference(code.sources).union(code.unsound, in_full)
    for path in filter(suspects.__contains__, code.readable):
        if (reading := code.reading(path)) is None:
            continue
        if reading.fault:
            yield from islice(_faults_in(code, path, is_subtle=False), 1)
        elif path in in_full:
            yield from _faults_in(code, path, is_subtle=True)


def _faults_in(code: Graph, path: str, is_subtle: bool) -> Iterator[Unparsed]:
    loads, language = loading_of(code).of(path), language_of(path)
    # A file that the Deploy does not load may be meant for another version of Python.
    is_run = language is PYTHON and any(load.loader.is_python for load in loads)
    for fault in code.faults(path, recipe_of(code).version if is_run else "") or ():
        errors = [load.error for load in loads if _is_rejected(code, path, load, fault)]
        if fault.sure and _is_installed_from(code, path):
            errors.append(DeployError.BUILD_FAILED)
        is_certain = bool(errors) or (fault.sure and not _may_be_meant(path, code.data(path) or b""))
        if is_certain or fault.sure or not fault.trait:
            yield Unparsed(path, fault, is_certain, min(errors, default=None), is_subtle)


def _is_installed_from(code: Graph, path: str) -> bool:
    recipe = recipe_of(code)
    manager = MANAGERS.get(recipe.manager)
    # A broken list of packages is itself a cause of doubt about the recipe.
    is_sure = not recipe.doubt or path in recipe.doubt
    return is_sure and manager is not None and path in (manager.list_file, recipe.lock_file)


def _may_be_meant(path: str, data: bytes) -> bool:
    return bool(FIXTURE.search(path) or (_TEMPLATES.search(path) and _TEMPLATE_TAG.search(data)))


def _is_rejected(code: Graph, path: str, load: Load, fault: SyntaxFault) -> bool:
    """Whether a fault in a file surely fails one of its loads."""
    loader = load.loader
    if fault.trait is None:
        return fault.sure
    if fault.trait is Trait.FENCE:
        return load.runs
    rule = next((each for each in loader.rejects if each.trait is fault.trait), None)
    if rule is None or not path.endswith(rule.suffixes):
        return False
    if fault.trait is Trait.MODULE_SYNTAX:
        return _is_commonjs(code, path, loader)
    if rule.from_major:
        return asks_for(code, loader.name, rule.from_major)
    return not rule.unless_transformed or _is_untransformed(code, loader)


def _is_commonjs(code: Graph, path: str, loader: Loader) -> bool:
    if not path.endswith((".js", ".cjs")):
        return False
    declared, version = module_type(code, path), recipe_of(code).version
    is_old = version.isdigit() and int(version) < loader.detects_modules_from
    return declared == "commonjs" or (declared == "" and is_old)


def _is_untransformed(code: Graph, loader: Loader) -> bool:
    """Whether the loader itself builds the App, with only its well-known plugins, as they come."""
    start = f"{loader.name}.config."
    configs = [code.data(path) for path in code.sources if posixpath.basename(path).startswith(start)]
    spend(LOAD, len(code.sources) + sum(len(config or b"") for config in configs))
    return recipe_of(code).runtime == loader.name and not any(
        config is None or loader.may_transform(config) for config in configs
    )
